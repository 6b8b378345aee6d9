// The entry point gpu-occupancy/tiles: which Triton configs fit which GPUs, before compilation.
export { TILE_TYPES } from '../lib/tiles.js';
export { whichGpus } from '../lib/which-gpus/index.js';
export { diagnoseErrors } from './diagnose.js';
export { fitTile, fitTiles, TRITON_VERSION } from './fit.js';
export { pruneTiles } from './matrix.js';
export { MAX_TEXT_LENGTH, parseTiles, readTiles } from './read/read-tiles.js';
export { sweepTiles } from './sweep.js';
export * from './types.js';
