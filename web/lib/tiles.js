// The core's Triton tile rules, for web/tiles. The main entry point does not import this file.
import { encodeTiles, queryTileAlternatives, queryTileNeeds } from './bridge/tiles.js';
import { resolveDevice } from './devices.js';

/** @import { DeviceInput } from './types.js' */

export {
  TILE_CERTAINTY as TILE_CERTAINTIES,
  TILE_DOUBT as TILE_WARNINGS,
  TILE_REFUSAL as TILE_REJECTIONS,
  TILE_TYPE as TILE_TYPES,
  TRITON_MAJOR,
  TRITON_MINOR,
} from './bridge/generated/layout.js';
export { checkTileConfig, encodeTiles, getOperation } from './bridge/tiles.js';

/** @type {(device: DeviceInput, tiles: Int32Array) => ReturnType<typeof queryTileNeeds>} */
export const predictTiles = (device, tiles) => queryTileNeeds(resolveDevice(device), tiles);

/** @type {(device: DeviceInput, config: {}) => ReturnType<typeof queryTileAlternatives>} */
export const findNearestTiles = (device, config) =>
  queryTileAlternatives(resolveDevice(device), encodeTiles([config]));
