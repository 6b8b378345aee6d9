// The names and labels of a config's options. This imports no code, since the command's help loads it.
/** @import { TileConfig } from './types.js' */

/** The keys that can be swept, each with its Triton parameter name and its help text. */
export const TILE_SIZES = /** @type {const} */ ({
  blockM: ['BLOCK_M', 'Rows of a tile'],
  blockN: ['BLOCK_N', 'Columns of a tile; for attention, keys in each step'],
  blockK: ['BLOCK_K', 'Depth of each step of a matmul'],
  headDim: ['HEAD_DIM', 'Head dimension, for attention'],
  numWarps: ['num_warps', 'Warps (default 4)'],
  numStages: ['num_stages', 'Stages (default 3; on AMD, 2)'],
});

export const TILE_SIZE_KEYS = /** @type {(keyof typeof TILE_SIZES)[]} */ (Object.keys(TILE_SIZES));

/**
 * The differences from the ordinary kernel, by their values of --variant.
 * @type {Record<string, { config: TileConfig, label: string }>}
 */
export const TILE_VARIANTS = {
  persistent: { config: { persistent: true }, label: 'Persistent' },
  ieee: { config: { ieee: true }, label: 'fp32 without tf32' },
  'fp32-output': { config: { outputBytes: 4 }, label: '32-bit output' },
  'untransposed-b': { config: { transposedB: false }, label: '8-bit B, not transposed' },
  'async-copy': { config: { asyncCopy: true }, label: 'Asynchronous copy on AMD' },
  unaligned: { config: { unaligned: true }, label: 'Unaligned tensors' },
};
