// The public types. docs/api describes each field.
/** @import { Diagnostic } from '../util/diagnostic.js' */
/** @import { BreakdownRecord, DeviceRecord, LIMITER } from './bridge/generated/layout.js' */

/** @typedef {number | readonly number[]} Extent A count, or `[x, y, z]`. */

/** @typedef {typeof LIMITER[number]} Limiter */

/**
 * Sizes are bytes. Another vendor's keys are ignored.
 * @typedef {object} Kernel
 * @property {Extent} [blockSize] Threads.
 * @property {number} [registers] Per thread; on AMD, VGPRs without AGPRs.
 * @property {number} [staticShared]
 * @property {number} [dynamicShared]
 * @property {number} [dynamicSharedPerThread]
 * @property {number} [barriers] Default 1.
 * @property {number} [maxThreads] The launch bound.
 * @property {Extent} [requiredBlockSize]
 * @property {boolean} [optIn] NVIDIA: whether more than the default shared memory is allowed.
 * @property {number} [carveout] NVIDIA: preferred shared memory, in percent.
 * @property {Extent} [clusterSize] NVIDIA: blocks.
 * @property {number} [accumulationRegisters] AMD: AGPRs.
 * @property {number} [scalarRegisters] AMD: SGPRs.
 * @property {number} [waveSize] AMD.
 * @property {boolean} [cuMode] AMD: CU mode in place of WGP mode.
 * @property {number} [grfMode] Intel: default 128.
 * @property {number} [subGroupSize] Intel: default 32.
 * @property {number} [tensorMemory] NVIDIA: the columns that a block holds at once.
 * @property {boolean} [usesTensorMemory] NVIDIA: without a count, the block takes every column.
 * @property {number} [paddedRegisters] AMD: what the descriptor allocates, if more than is in use.
 * @property {number} [maxWavesPerSimd] AMD: the Occupancy value in the compiler's report.
 * @property {boolean} [gridInClusters] NVIDIA: the grid counts clusters.
 * @property {boolean} [archSpecific] NVIDIA: compiled for a target such as `sm_90a`.
 * @property {boolean} [reallocatesRegisters] NVIDIA: it uses `setmaxnreg`.
 * @property {boolean} [hasSpills]
 * @property {boolean} [hasStack]
 * @property {boolean} [isTriton]
 * @property {number} [stages] Triton's `num_stages`.
 */

/** @typedef {keyof Kernel} KernelKey */
/** @typedef {{ [K in KernelKey]?: ArrayLike<number | boolean> }} Series */

/**
 * @typedef {object} KeyInfo What a kernel key means on one device.
 * @property {KernelKey} key
 * @property {boolean} applies Whether it is this vendor's, or common to all.
 * @property {boolean} hasFeature Whether this chip also has what it describes.
 * @property {boolean} isMain Whether a typical kernel on this chip needs it.
 * @property {number | null} defaultValue The value in effect when it is absent.
 * @property {number[] | null} choices The only valid values, if there are few.
 * @property {number} step
 * @property {number} least
 * @property {number} most
 */

/**
 * @typedef {object} DeviceDescription
 * @property {string} id Stable; names the same device in every release.
 * @property {string} name
 * @property {'nvidia' | 'amd' | 'intel'} vendor
 * @property {string} arch
 * @property {string} family
 * @property {'established' | 'provisional' | 'generic'} status Of the architecture's limits.
 * @property {boolean} provisional
 * @property {boolean} edited Whether the caller has changed a limit.
 * @property {string[]} sources Of the architecture's limits.
 * @property {'device' | 'vendor' | 'report' | 'database' | 'recalled' | 'custom' | null} smCountSource
 * @property {'confirmed' | 'recalled' | 'shared' | null} memorySource
 * @property {string | null} note
 * @property {boolean} wellKnown One of the few products that stand for their architecture.
 * @property {string[] | null} candidates The products that the name fits, if several.
 */

/**
 * A limit that is unknown, or that the vendor does not have, is null.
 * @typedef {{ [K in Exclude<keyof DeviceRecord, 'entry' | 'vendor' | 'carveoutRule' | 'agprFile' | 'targetSuffix'
 *   | 'maturity' | 'edited' | 'enforcedGridYz' | 'hasSpecificTargets'>]:
 *   K extends 'warpSize' | 'maxThreadsPerBlock' | 'maxBlockDim' | 'maxGridDim' | 'maxBlocksPerGrid'
 *     | 'maxWarpsPerSm' | 'partitionsPerSm' | 'sharedMemPerSmBytes' | 'sharedMemPerBlockBytes'
 *     ? DeviceRecord[K] : DeviceRecord[K] | null }} DeviceLimits
 */
/** @typedef {DeviceDescription & DeviceLimits} Device */
/** @typedef {string | Partial<Device>} DeviceInput A name, a `getDevice` result, or overrides. */

/**
 * @typedef {object} Result
 * @property {number} blocksPerSm 0 if the kernel cannot launch.
 * @property {number} activeWarps
 * @property {number} maxWarps
 * @property {number} occupancy From 0 to 1.
 * @property {Limiter} limiter
 * @property {Limiter[]} limiters
 * @property {Record<Exclude<Limiter, 'threadsPerBlock'>, number | null>} limits
 * @property {number} allocatedRegisters Per block.
 * @property {number} allocatedShared Per block.
 * @property {boolean} needsOptIn
 * @property {KernelKey[]} assumptions The absent keys on which the result depends.
 * @property {number | null} runtimeBlocksPerSm What CUDA's or HIP's occupancy call returns.
 * @property {number | null} compilerWavesPerSimd What LLVM reports on AMD.
 */

/**
 * @typedef {{ [K in keyof BreakdownRecord]: K extends 'registerPool' | 'warpsPerPartition'
 *   | 'scalarRegistersPerWarp' | 'scalarWarpsPerPartition' | 'barrierPool' | 'paddedWarpsPerPartition'
 *   | 'tensorMemoryPool' | 'tensorMemoryPerBlock' ? number | null : number }} Breakdown
 */

/** @typedef {{ value: number, blocksPerSm: number, occupancy: number, limiter: Limiter }} CurvePoint */

/**
 * @typedef {object} Change
 * @property {Kernel} kernel The keys to change: spread it over the kernel.
 * @property {number} blocksPerSm
 * @property {number} occupancy
 * @property {string} summary Such as "128 registers".
 * @property {string} message
 * @property {string[]} code Code snippets.
 * @property {SpillRisk | null} spillRisk For a change that cuts registers.
 * @property {string | null} warning The risk or the condition, as text. Show it beside the change.
 * @property {number} distance The largest step in any key, as a fraction of its current value.
 */

/** @typedef {'low' | 'medium' | 'high'} SpillRisk */

/**
 * @typedef {object} Headroom
 * @property {KernelKey} key
 * @property {number} value Growing up to this loses no block.
 * @property {number} spare
 * @property {number | null} blocksAfter At `value + 1`; null if `value` is the device's maximum.
 * @property {string} message
 * @property {string[]} code For a kernel that spills, the snippets that raise its register cap.
 */

/** @typedef {Diagnostic & { key: KernelKey | null }} KernelDiagnostic */

/**
 * @typedef {object} Advice
 * @property {number} blocksPerSm
 * @property {Change[]} changes The risky ones come last.
 * @property {Change | null} nextStep The recommended change.
 * @property {Headroom[]} headroom
 * @property {KernelDiagnostic[]} remarks Why a possible change is not suggested.
 * @property {string[]} code
 */

/**
 * `summary` is the cause in a few words, such as "no clusters". `runtimeErrors` has every error that
 * some runtime version returns.
 * @typedef {Diagnostic & { summary: string, runtimeError: string | null, runtimeErrors: string[] }} Problem
 */

/**
 * @typedef {object} LaunchOptions
 * @property {Extent} [grid] In blocks.
 * @property {Extent} [items] One for each thread, in place of a grid.
 * @property {boolean} [cooperative]
 * @property {boolean} [nonPortableCluster]
 * @property {number} [memoryBytes]
 * @property {boolean} [blockSizeIsGuess] Advise nothing that a launch of another size would break.
 */

/** @typedef {Diagnostic & { line: string }} Requirement */

/**
 * @typedef {object} CompilerOccupancy What LLVM prints for an AMD kernel.
 * @property {number} wavesPerSimd
 * @property {number | null} maxThreads The bound that LLVM assumes, if the kernel has none.
 * @property {number} residentWavesPerSimd
 * @property {'otherSizes' | 'dynamicShared' | 'rounding' | null} gap Why fewer waves are resident.
 */

/**
 * @typedef {object} Verdict
 * @property {'launches' | 'fails' | 'does-not-compile'} status
 * @property {number} blocksPerSm 0 unless it launches.
 * @property {number} occupancy From 0 to 1; 0 unless it launches.
 * @property {number} activeWarps 0 unless it launches.
 * @property {number} blockSize The threads in the block that was evaluated.
 * @property {Result} result
 * @property {Plan | null} plan
 * @property {Problem[]} problems Empty exactly when it launches.
 * @property {Requirement[]} requirements Opt-ins that the launch needs.
 * @property {KernelDiagnostic[]} cautions The assumptions behind the result.
 * @property {Change[]} changes
 * @property {Change | null} nextStep
 * @property {Headroom[]} headroom
 * @property {KernelDiagnostic[]} remarks Why a change is not suggested; other tools' results.
 * @property {CompilerOccupancy | null} compiler
 */

/**
 * @typedef {CurvePoint & Pick<Verdict, 'status' | 'activeWarps'>
 *   & { limiters: Limiter[], problemCodes: string[] }} VerdictPoint
 */

/** @typedef {{ blockSize: number, reason: string, tileMayOverrule: boolean }} Recommendation */

/**
 * @typedef {object} RegisterSplit
 * @property {'fits' | 'hangs' | 'fails' | 'does-not-compile'} status
 * @property {boolean} fits
 * @property {number} blockSize
 * @property {number} warpgroups
 * @property {number} registers Per thread, at the kernel's start.
 * @property {number} pool The maximum sum of the warpgroups' counts.
 * @property {number} used
 * @property {number} consumers The warpgroups that release no registers.
 * @property {number | null} largestConsumer
 * @property {string} message
 */

/**
 * @typedef {object} Plan
 * @property {number[]} grid `[x, y, z]`; of the first launch, if there are several.
 * @property {number} launches
 * @property {number[]} lastGrid
 * @property {number[]} launchesPerAxis
 * @property {number} blocks In all launches.
 * @property {number} residentBlocks On the entire device: one wave.
 * @property {number | null} waves
 * @property {number | null} tailBlocks
 * @property {number | null} utilisation How full the device is, over all waves.
 * @property {boolean} fillsDevice Whether the grid has at least one full wave.
 * @property {number | null} noTailBelow The nearest grids with no tail, in blocks.
 * @property {number | null} noTailAbove
 * @property {number} maxCooperativeBlocks
 * @property {number | null} maxClusters
 * @property {number | null} runtimeMaxClusters
 * @property {boolean} clustersAreUpperBound True where the chip's `clusterGroups` are unknown.
 */

/**
 * @typedef {{ theoreticalOccupancy: number, activeWarps: number, maxWarps: number,
 *   stalledWarps: number, utilisation: number, note: string }} Estimate
 */

/** @typedef {{ multiProcessorCount?: number, computeUnits?: number, warpSize?: number }} PlainDevice */

/**
 * @template Depth
 * @typedef {object} PersistentOptions
 * @property {Extent} [blockSize] Default: the kernel's, else 256.
 * @property {number | Record<string, number>} [minBlocks] The launch bound's minimum blocks; default 1.
 * @property {Depth} [residentBlocks] The depth, in blocks per SM; default 4.
 * @property {number} [maxDepth] Default 10.
 * @property {Kernel} [kernel] To check that the depth is really resident.
 */

/**
 * @template Size
 * @typedef {object} PersistentGrid
 * @property {Size} gridBlocks
 * @property {Size} gridThreads
 * @property {number | Record<string, number>} minBlocks As specified, or the default.
 * @property {Size} residentBlocks As specified, or the default.
 * @property {boolean} clustersAreUpperBound Whether the depth was checked only against a bound.
 * @property {boolean} residentCoversFloor
 * @property {boolean | null} depthIsResident
 * @property {number | null} blocksPerSm
 * @property {(Diagnostic & { kernel: string | null })[]} problems
 */

/** @typedef {'default' | 'uniform' | 'per-element' | 'tiered' | 'adaptive'} SegmentMapping */

/**
 * @typedef {object} SegmentOptions
 * @property {number | [begin: number, end: number]} segments
 * @property {'csr' | 'adaptive-csr' | 'ellpack' | 'sliced-ellpack' | 'bi-ellpack' | 'chunked-ellpack'} [format]
 * @property {'traverse' | 'reduce'} [operation]
 * @property {SegmentMapping} [mapping]
 * @property {number | 'warp' | 'auto'} [threadsPerSegment]
 * @property {number} [blockSize]
 * @property {'column-major' | 'row-major'} [order]
 * @property {number} [elements] Stored elements, for the automatic choice.
 * @property {number} [minThreadsPerSegment]
 * @property {number} [maxThreadsPerSegment]
 * @property {number} [sliceSize]
 * @property {number} [valueBytes]
 * @property {number} [workItems]
 * @property {boolean} [indexList]
 * @property {boolean} [withArgument]
 * @property {unknown} [stream]
 * @property {boolean} [blockHostUntilFinished]
 */

/**
 * @typedef {object} SegmentLaunch
 * @property {SegmentMapping} mapping
 * @property {number | null} threadsPerSegment
 * @property {number[]} grid
 * @property {number} blockSize
 * @property {number} dynamicShared
 * @property {number} launches
 * @property {number[]} lastGrid
 * @property {number} blocks
 * @property {boolean} strided
 * @property {string[]} assumptions
 * @property {unknown} stream
 * @property {boolean} blockHostUntilFinished
 */

export {};
