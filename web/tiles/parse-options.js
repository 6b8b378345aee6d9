// Parses the text of the Tiles view's fields and of the tiles command's flags.
import { TILE_TYPES } from '../lib/tiles.js';
import { OccupancyError } from '../util/error.js';
import { formatList, quoteValue } from '../util/format.js';
import { parseCount } from '../util/parse.js';
import { TILE_VARIANTS } from './options.js';
import { findTileType } from './read/context.js';

/** @import { TileConfig } from './types.js' */

/** @type {(text: string, choices: readonly string[]) => Error} */
const createChoiceError = (text, choices) =>
  new OccupancyError('unreadable-value', `${quoteValue(text)} is not ${formatList(choices, 'or')}`);

/** @param {string} text */
function splitItems(text) {
  const items = text.split(/[\s,;[\]()]+/).filter(Boolean);
  if (!items.length)
    throw new OccupancyError('unreadable-value', `${quoteValue(text)} is an empty list`);
  return items;
}

/**
 * Such as `64, 128` or `[64, 128]`.
 * @param {string} text
 */
export const parseSizes = (text) => [...new Set(splitItems(text).map(parseCount))];

/**
 * Such as `bf16`, `float16` or `torch.float8_e4m3fn`.
 * @param {string} text
 */
export function parseTileType(text) {
  const name = text.trim().toLowerCase();
  const type = findTileType(name.replace(/^(torch|tl)\./, ''));
  if (!type || /[\s,]/.test(name)) throw createChoiceError(text, TILE_TYPES);
  return type;
}

/**
 * Such as `persistent, ieee`.
 * @param {string} text
 * @returns {TileConfig}
 */
export function parseVariants(text) {
  const configs = splitItems(text.toLowerCase()).map((name) => {
    if (!Object.hasOwn(TILE_VARIANTS, name))
      throw createChoiceError(name, Object.keys(TILE_VARIANTS));
    return TILE_VARIANTS[name].config;
  });
  return Object.assign({}, ...configs);
}
