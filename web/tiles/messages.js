// The diagnostics of lists and predictions, by code.
import { formatList, toKebabCase } from '../util/format.js';

/** @import { TILE_REJECTIONS, TILE_WARNINGS } from '../lib/tiles.js' */
/** @import { Diagnostic } from '../util/diagnostic.js' */
/** @import { Rejection, TileConfig } from './types.js' */

/** @typedef {Omit<TileConfig, 'operation'> & { operation: string, arch: string }} Context */

export const NO_CONFIGS =
  "found no config and no Triton error; give triton.Config calls, vLLM's JSON, or a log with BLOCK_M and BLOCK_N";

const CACHE_HINT = 'For its actual resource usage, run it once and read ~/.triton/cache.';

const LIST_WARNINGS = {
  'assumed-type': 'The input type is not specified, so fp16 or bf16 is assumed.',
  'inferred-kind': 'The configs are assumed to be for the kernel variant that explains the error.',
  'ignored-condition':
    "A comprehension's condition was not evaluated, so every combination is listed.",
  'other-kernels': `A kernel that is not a matmul or attention has no rule. ${CACHE_HINT}`,
};

const UNCOVERED_FEATURES = {
  tensorDescriptors: 'tensor descriptors',
  warpSpecialized: 'warp specialization',
  scaled: 'scales',
  mixedTypes: 'mixed input types',
};

/** @param {Context} config */
function formatUncoveredFeatures(config) {
  const features = Object.entries(UNCOVERED_FEATURES).filter(([key]) => Reflect.get(config, key));
  const names = features.map(([, name]) => name);
  return formatList((config.numCtas ?? 1) > 1 ? [...names, 'num_ctas above 1'] : names, 'or');
}

/** @type {Record<typeof TILE_WARNINGS[number], (context: Context) => string>} */
const PREDICTION_WARNINGS = {
  newerTriton: ({ arch }) =>
    `Later versions of Triton copy asynchronously on ${arch}, which takes one more buffer.`,
  smallTile: () => 'Triton may not pipeline a tile that gives a thread under 4 bytes.',
  singleStage: () => 'With one stage, Triton may keep a narrow tile in registers.',
  byteLayout: () => '8-bit inputs may need less if B is not transposed.',
  noMatrixInstructions: () =>
    'Where it multiplies without matrix instructions, Triton may need less.',
  similarTarget: ({ arch }) => `The rule for ${arch} is that of a similar architecture.`,
  uncheckedTarget: ({ arch, operation }) =>
    `The rule for ${operation} on ${arch} was fitted to a few samples only.`,
  uncheckedSize: () => 'A size, or the number of warps or stages, is outside the checked range.',
  uncheckedType: () => 'The rule was not checked for these input and output types.',
  convertedType: ({ arch }) =>
    `${arch} has no fp8 instructions, so Triton converts the inputs, or rejects some formats.`,
  persistent: () => 'The rule for persistent kernels was checked on a few fp16 matmuls only.',
  asyncCopy: () => 'Asynchronous copies add up to 3% of padding, which is not counted.',
  unaligned: () =>
    'Unaligned tensors can lose their pipeline and need less, or need twice as much.',
  uncoveredFeature: (config) =>
    `The rules do not cover ${formatUncoveredFeatures(config)}, which can change the allocation.`,
  unusualLoop: ({ operation }) =>
    `A kernel in the text is not one loop around ${operation === 'matmul' ? 'one tl.dot of two loaded tiles' : 'two calls of tl.dot'}, so it may need far more or far less, and pruning keeps its configs. ${CACHE_HINT}`,
};

/** @type {Record<Exclude<typeof TILE_REJECTIONS[number], 'none'>, (context: Context) => string>} */
const REJECTIONS = {
  outOfRange: () =>
    'the limits are 1,048,576 elements in a tile, 1,024 warps, 64 stages and 4 bytes of output',
  missingSize: ({ operation }) =>
    operation === 'matmul'
      ? 'a matmul needs BLOCK_M, BLOCK_N and BLOCK_K'
      : 'attention needs BLOCK_M, BLOCK_N and a head dimension; a matmul needs BLOCK_K',
  notPowerOfTwo: () => 'block sizes, the padded head dimension and num_warps must be powers of two',
  operation: ({ operation }) =>
    `there is no rule for ${operation.replace('-', ' ')}, only for matmuls and attention's forward pass`,
  target: ({ arch }) => `there is no rule for Triton on ${arch}`,
  type: ({ arch, type }) => `Triton does not compile tl.dot on ${type} for ${arch}`,
  depth: ({ arch }) =>
    `on ${arch}, Triton compiles tl.dot only with a depth of 16 or more, or 32 for 8-bit inputs`,
};

/** @type {(code: keyof typeof LIST_WARNINGS) => Diagnostic} */
export const createListWarning = (code) => ({
  code,
  severity: 'warning',
  message: LIST_WARNINGS[code],
});

/** @type {(name: keyof typeof PREDICTION_WARNINGS, context: Context) => Diagnostic} */
export const createPredictionWarning = (name, context) => ({
  code: toKebabCase(name),
  severity: 'warning',
  message: PREDICTION_WARNINGS[name](context),
});

/** @type {(name: keyof typeof REJECTIONS, context: Context) => Rejection} */
export function createRejection(name, context) {
  const severity = name === 'operation' || name === 'target' ? 'warning' : 'error';
  const isCompileError = name === 'type' || name === 'depth';
  return {
    refusal: { code: toKebabCase(name), severity, message: REJECTIONS[name](context) },
    fits: isCompileError ? false : null,
  };
}
