/** @import { Device, Kernel, Limiter } from '../lib/types.js' */
/** @import { Diagnostic } from '../util/diagnostic.js' */

/** @typedef {'fp16' | 'bf16' | 'fp32' | 'fp8' | 'int8'} TileType */
/** @typedef {'exact' | 'at-most' | 'estimate'} Certainty */

/**
 * One Triton config, and the known properties of its kernel.
 * @typedef {object} TileConfig
 * @property {'matmul' | 'attention' | 'attention-backward' | 'convolution'} [operation] Default:
 *   attention if there is a `headDim`, else a matmul. The last two have no rules.
 * @property {TileType} [type] Of the inputs. Default fp16.
 * @property {number} [blockM]
 * @property {number} [blockN]
 * @property {number} [blockK] For a matmul.
 * @property {number} [headDim] For attention.
 * @property {number} [valueHeadDim] If V's differs from that of Q and K.
 * @property {number} [numWarps] Default 4.
 * @property {number} [numStages] Default 3, or 2 on AMD.
 * @property {number} [numCtas] Default 1.
 * @property {number} [outputBytes] Of one stored element. Default: an input's, but at least 2.
 * @property {boolean} [transposedB] B is contiguous along K. Default true.
 * @property {boolean} [ieee] fp32 is multiplied in full precision, not as tf32.
 * @property {boolean} [persistent]
 * @property {boolean} [asyncCopy] `TRITON_HIP_USE_ASYNC_COPY` is set.
 * @property {boolean} [unaligned] A tensor's size or stride is not a multiple of 16.
 * @property {boolean} [tensorDescriptors]
 * @property {boolean} [warpSpecialized]
 * @property {boolean} [scaled]
 * @property {boolean} [mixedTypes]
 * @property {boolean} [unusualLoop] The loop has other calls of `tl.dot`, or computes an operand.
 */

/**
 * One config on one GPU.
 * @typedef {object} Prediction
 * @property {null} refusal
 * @property {Kernel} kernel Ready for `assess`.
 * @property {boolean} fits
 * @property {Certainty} certainty
 * @property {number} shared Bytes.
 * @property {number} limit The maximum bytes of shared memory per block.
 * @property {number} tensorMemory Columns.
 * @property {number} blocksPerSm An upper bound, because the registers are not known.
 * @property {Limiter} limiter
 * @property {Diagnostic[]} cautions The assumptions behind `shared` and `certainty`.
 */

/**
 * A config with no prediction. `fits` is false if Triton would not compile it, and null if unknown.
 * @typedef {{ refusal: Diagnostic, fits: false | null }} Rejection
 */

/** @typedef {Prediction & { alternatives: TileConfig[], tritonVersion: string, basis: string }} TileFit */

/**
 * Many configs on one GPU. The arrays hold 0 for a config with no prediction.
 * @typedef {object} TileColumn
 * @property {Device} device
 * @property {number} limit
 * @property {Int32Array} shared
 * @property {Int32Array} tensorMemory
 * @property {Uint8Array} blocksPerSm
 * @property {(index: number) => Prediction | Rejection} at
 */

/**
 * A config and its location in a text.
 * @typedef {object} TileEntry
 * @property {TileConfig} config
 * @property {number} line
 * @property {string | null} label A candidate's or a kernel's name, or the key of its JSON object.
 * @property {boolean} typeIsAssumed
 * @property {boolean} hasRun The text shows that it was timed.
 */

/**
 * @typedef {object} TritonError
 * @property {'sharedMemory' | 'tensorMemory' | 'threads'} resource
 * @property {number} required
 * @property {number} limit
 * @property {string | null} kernelName
 * @property {boolean} isHarmless An autotuner skipped the candidate and continued.
 * @property {number} line
 */

/**
 * The configs, diagnostics and errors of a text or a sweep.
 * @typedef {object} TileList
 * @property {TileEntry[]} entries
 * @property {(Diagnostic & { line: number })[]} unread Configs that could not be evaluated.
 * @property {Diagnostic[]} notes The reader's assumptions.
 * @property {TritonError[]} errors
 * @property {(keep: (entry: TileEntry, index: number) => boolean) => PruneResult} prune
 */

/**
 * @typedef {object} PruneResult
 * @property {string} text The remaining list, in its original format.
 * @property {number} removed
 * @property {number[]} stuckLines The lines of the configs that could not be removed safely.
 */

export {};
