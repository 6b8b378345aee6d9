// Triton tile configs, as arrays of occ_tile.
import {
  checkFlag,
  checkInteger,
  checkObject,
  createKeyError,
  createValueError,
} from '../../util/checks.js';
import { formatList, toKebabCase } from '../../util/format.js';
import { writeDevice } from './catalogue.js';
import { TILE, TILE_FIT, TILE_NEEDS, TILE_OPERATION, TILE_TYPE } from './generated/layout.js';
import {
  getPointer,
  OUT_SLOT,
  readInt64,
  readRecord,
  readRecordArray,
  wasm,
  words,
} from './memory.js';

/** @import { ResolvedDevice } from './catalogue.js' */
/** @import { TileNeedsRecord, TileRecord } from './generated/layout.js' */

/** @typedef {Partial<Record<keyof TileRecord, unknown>>} TileInput */

/** Above every size that the rules accept, and small enough for a 32-bit word. */
const MAX_FIELD_VALUE = 2 ** 30;
const CHUNK_TILES = 1024;
const TILE_WORDS = 2 * TILE.end;
/** Results follow one chunk of tiles in the transfer buffer. */
const RESULT_SLOT = OUT_SLOT + CHUNK_TILES * TILE.end;

/** @type {Record<string, readonly string[]>} */
const CHOICES = { operation: TILE_OPERATION.map(toKebabCase), type: TILE_TYPE };
const OFFSETS = new Map(/** @type {[string, number][]} */ (Object.entries(TILE).slice(0, -1)));
const NEEDS_FIELDS = Object.keys(TILE_NEEDS).slice(0, -1);

/** @param {TileInput} config */
export const getOperation = ({ operation, headDim }) =>
  String(operation ?? (headDim == null ? 'matmul' : 'attention'));

/**
 * Returns the integer that the field `key` holds for `value`, or -1 if `value` is unset.
 * @param {string} key
 * @param {unknown} value
 * @param {number | undefined} offset That of `key`, which is undefined for an unknown key.
 */
function checkField(key, value, offset) {
  if (offset === undefined) throw createKeyError('config key', key, [...OFFSETS.keys()]);
  if (value == null) return -1;
  if (offset >= TILE.transposedB) return checkFlag(key, value);
  if (offset >= TILE.blockM) return Math.min(checkInteger(key, value), MAX_FIELD_VALUE);
  const index = CHOICES[key].indexOf(/** @type {string} */ (value));
  if (index < 0) throw createValueError(key, formatList(CHOICES[key], 'or'), value);
  return index;
}

/** @param {Record<string, unknown>} config */
export function checkTileConfig(config) {
  checkObject('config', config);
  for (const key in config) checkField(key, config[key], OFFSETS.get(key));
}

/**
 * Checks `configs`, and encodes them once for any number of devices.
 * @param {readonly Record<string, unknown>[]} configs
 */
export function encodeTiles(configs) {
  const tiles = new Int32Array(TILE_WORDS * configs.length).fill(-1);
  /** @type {(slot: number, value: number) => void} */
  const setField = (slot, value) => {
    tiles[2 * slot] = value;
    tiles[2 * slot + 1] = 0;
  };
  for (const [index, config] of configs.entries()) {
    checkObject('config', config);
    for (const key in config) {
      const offset = OFFSETS.get(key);
      const value = checkField(key, config[key], offset);
      if (value >= 0) setField(index * TILE.end + Number(offset), value);
    }
    setField(index * TILE.end + TILE.operation, CHOICES.operation.indexOf(getOperation(config)));
  }
  return tiles;
}

/**
 * Each field of occ_tile_needs, as a column with one value for each tile.
 * @param {ResolvedDevice} device
 * @param {Int32Array} tiles From `encodeTiles`.
 */
export function queryTileNeeds(device, tiles) {
  const tileCount = tiles.length / TILE_WORDS;
  const columns = NEEDS_FIELDS.map(() => new Int32Array(tileCount));
  for (let first = 0; first < tileCount; first += CHUNK_TILES) {
    const count = Math.min(CHUNK_TILES, tileCount - first);
    words.set(tiles.subarray(first * TILE_WORDS, (first + count) * TILE_WORDS), 2 * OUT_SLOT);
    wasm.predict_tiles(writeDevice(device), getPointer(OUT_SLOT), count, getPointer(RESULT_SLOT));
    for (const [field, column] of columns.entries()) {
      const start = 2 * RESULT_SLOT + field * count;
      column.set(words.subarray(start, start + count), first);
    }
  }
  const byName = Object.fromEntries(NEEDS_FIELDS.map((name, field) => [name, columns[field]]));
  return /** @type {Record<keyof TileNeedsRecord, Int32Array>} */ (byName);
}

/**
 * The nearest tiles that fit, with -1 for unset fields. Empty if `tile` fits or has no prediction.
 * @param {ResolvedDevice} device
 * @param {Int32Array} tile From `encodeTiles`.
 */
export function queryTileAlternatives(device, tile) {
  words.set(tile, 2 * OUT_SLOT);
  wasm.occ_fit_tile(writeDevice(device), getPointer(OUT_SLOT), getPointer(RESULT_SLOT));
  const count = readInt64(RESULT_SLOT + TILE_FIT.alternativeCount);
  const firstSlot = RESULT_SLOT + TILE_FIT.alternatives;
  return readRecordArray(count, firstSlot, TILE, (slot) => readRecord(TILE, slot));
}
