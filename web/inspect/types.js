/** @import { DeviceInput, Kernel } from '../lib/index.js' */
/** @import { Diagnostic } from '../util/diagnostic.js' */

/**
 * A kernel's resource usage as the input reports it. A key that it does not report is absent.
 * @typedef {object} Reported
 * @property {number} [registers] Per thread. On AMD with AGPRs, unless `registersExcludeAgprs`.
 * @property {number} [staticShared] Bytes per block, without those that the driver reserves.
 * @property {number} [barriers]
 * @property {number} [stack] Bytes per thread.
 * @property {number} [spillStores] Bytes per thread.
 * @property {number} [spillLoads] Bytes per thread.
 * @property {number} [calleeSpills] The part of `spillStores` or `vgprSpills` in called functions.
 * @property {number} [exceededLimit] From an error: the bytes of shared memory that are allowed.
 * @property {number} [maxThreads]
 * @property {Dimensions} [requiredThreads]
 * @property {Dimensions} [clusterDims]
 * @property {number} [agprs]
 * @property {number} [sgprs]
 * @property {number} [waveSize]
 * @property {boolean} [cuMode]
 * @property {number} [vgprSpills] A count.
 * @property {number} [sgprSpills] A count.
 * @property {number} [allocatedRegisters] What AMD's kernel descriptor requests.
 * @property {number} [compilerOccupancy] LLVM's waves per SIMD.
 * @property {number} [grfMode]
 * @property {number} [subGroupSize]
 * @property {number} [sharedArguments] Intel: how many SLM arguments get their size at launch.
 * @property {number} [scratch] Intel: bytes per hardware thread.
 * @property {number} [spillSize] Intel: bytes per hardware thread.
 * @property {number} [grfSpills] Intel: the count in IGC's warning.
 * @property {true} [registersExcludeAgprs]
 * @property {true} [unlinked] The device link may still change the values.
 * @property {true} [sharedMayIncludeReserved] Pass the target as `arch` to resolve it.
 * @property {Dimensions} [block] A launch's block.
 * @property {number} [dynamicShared] Bytes per block.
 * @property {number} [totalShared] Static plus dynamic, where a trace does not separate them.
 * @property {true} [sharedIsRounded] The profiler printed it in kilobytes or megabytes.
 * @property {number} [achievedOccupancy] What Nsight Compute measured, from 0 to 1.
 * @property {number} [printedRegisters] AMD's profiler printed this, half of `registers`.
 * @property {number} [numWarps] Triton's, with those that warp specialisation adds.
 * @property {number} [numStages] Triton's.
 * @property {number} [activeWarps] Nsight Compute's theoretical value for one SM.
 * @property {number} [waves] Nsight Compute's waves per SM.
 */

/** @typedef {[number, number, number]} Dimensions */

/**
 * The keys of a kernel for `occupancy` that the input specifies.
 * @typedef {Omit<Kernel, 'blockSize' | 'requiredBlockSize' | 'clusterSize'>
 *   & { blockSize?: number, requiredBlockSize?: Dimensions, clusterSize?: number | Dimensions }} SpecifiedKernel
 */

/**
 * One compiled kernel, or one launch in a profile.
 * @typedef {object} KernelRecord
 * @property {string | null} name As the input has it, which is usually mangled.
 * @property {string | null} displayName The name, demangled when first read.
 * @property {string | null} arch Such as `sm_90a` or `gfx942`.
 * @property {Reported} reported
 * @property {SpecifiedKernel} kernel
 * @property {string} [file] In an archive, `archive/member`.
 * @property {string} [member] The path inside the archive.
 * @property {true} [uncertain] The values may be wrong; a warning gives the reason.
 * @property {readonly DeviceInput[]} [loadedBy] The entries of the `device` option that load it.
 * @property {readonly ('usesTensorMemory' | 'reallocatesRegisters')[]} [cannotTell] Keys that may
 *   be true on this target, and that are undetectable in a log.
 * @property {number} [copies] The count of identical records in the file, if more than one.
 * @property {Dimensions} [grid]
 * @property {string | { arch: string, multiProcessorCount?: number }} [device]
 * @property {number} [durationMicroseconds]
 */

/** @typedef {Diagnostic & WarningFields} Warning */

/**
 * @typedef {object} WarningFields
 * @property {string} [file]
 * @property {DeviceInput} [device] The entry of the `device` option that has no code.
 * @property {number} [count] The count of fatbins, bundles or logged kernels without that code.
 * @property {true} [isSummary] It only summarizes the other warnings about its file.
 */

/**
 * A GPU in the output of deviceQuery, rocminfo or nvidia-smi.
 * @typedef {object} ListedGpu
 * @property {string | null} name As printed.
 * @property {string | null} arch
 * @property {number} [multiProcessorCount] As printed.
 * @property {KernelRecord['device']} [device] Absent if the GPU is unknown.
 * @property {number} copies The count of identical GPUs or MIG slices in the listing.
 * @property {string} [file]
 */

/** @typedef {{ kernels: KernelRecord[], warnings: Warning[], gpus?: ListedGpu[] }} InspectResult */

/**
 * @typedef {object} InspectOptions
 * @property {string | readonly string[]} [arch] The targets to keep. Records that name no target
 *   take this one, if it is the only one of their vendor.
 * @property {DeviceInput | readonly DeviceInput[]} [device] Keeps the code that these GPUs load.
 * @property {() => WebWorker} [startWorker] Starts a worker whose script calls `helpInspect`.
 * @property {AbortSignal} [signal]
 * @property {(progress: { done: number, total: number }) => void} [onProgress] In bytes.
 */

/**
 * The subset of the Web Worker interface that is used.
 * @typedef {object} WebWorker
 * @property {(message: any) => void} postMessage
 * @property {(type: string, listener: (event: any) => void) => void} addEventListener
 * @property {() => void} terminate
 */

export {};
