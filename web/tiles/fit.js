// Predicts the resource usage of configs, and whether they fit a device.
import { occupancyBatch } from '../lib/bulk.js';
import { getDevice } from '../lib/devices.js';
import { explain, LIMITERS } from '../lib/occupancy.js';
import {
  encodeTiles,
  findNearestTiles,
  getOperation,
  predictTiles,
  TILE_CERTAINTIES,
  TILE_REJECTIONS,
  TILE_WARNINGS,
  TRITON_MAJOR,
  TRITON_MINOR,
} from '../lib/tiles.js';
import { createValueError } from '../util/checks.js';
import { OccupancyError } from '../util/error.js';
import { formatList, toKebabCase } from '../util/format.js';
import { createPredictionWarning, createRejection } from './messages.js';
import { TILE_SIZE_KEYS } from './options.js';

/** @import { DeviceInput } from '../lib/types.js' */
/** @import { Certainty, TileColumn, TileConfig, TileFit } from './types.js' */

/** The version of Triton that the rules describe. */
export const TRITON_VERSION = `${TRITON_MAJOR}.${TRITON_MINOR}`;

const CERTAINTIES = /** @type {Certainty[]} */ (TILE_CERTAINTIES.map(toKebabCase));
const CERTAINTY_LABELS = { exact: 'Exact', 'at-most': 'An upper bound', estimate: 'An estimate' };
const ADJUSTABLE_KEYS = TILE_SIZE_KEYS.filter((key) => key !== 'headDim');
const INVALID_CONFIG_CODES = ['out-of-range', 'missing-size', 'not-power-of-two'];

/** @type {(column: Int32Array, value: number) => number[]} */
function findIndexes(column, value) {
  const indexes = [];
  for (let i = column.indexOf(value); i >= 0; i = column.indexOf(value, i + 1)) indexes.push(i);
  return indexes;
}

/**
 * The maximum bytes of shared memory per block, which is Triton's "Hardware limit".
 * @param {DeviceInput} device
 */
export const getSharedLimit = (device) => explain(device, { blockSize: 1 }).maxShared;

/**
 * @param {DeviceInput} input
 * @param {readonly TileConfig[]} configs
 * @param {Int32Array} tiles The same configs, encoded.
 * @returns {TileColumn}
 */
function createColumn(input, configs, tiles) {
  const device = getDevice(input);
  const limit = getSharedLimit(input);
  const needs = predictTiles(input, tiles);
  const { sharedBytes: shared, tensorMemory } = needs;
  // A rejected config has 0 threads, which is not a valid block size for the batch.
  const rejectedIndexes = findIndexes(needs.threads, 0);
  const blockSize = needs.threads;
  for (const i of rejectedIndexes) blockSize[i] = 1;
  const series = { blockSize, dynamicShared: shared, tensorMemory };
  const { blocksPerSm, limiters } = occupancyBatch(input, {}, series);
  for (const i of rejectedIndexes) blocksPerSm[i] = 0;

  /** @type {TileColumn['at']} */
  function getResult(i) {
    if (!configs[i]) throw createValueError('index', `below ${configs.length}`, i);
    const context = { ...configs[i], operation: getOperation(configs[i]), arch: device.arch };
    const rejection = TILE_REJECTIONS[needs.refusal[i]];
    if (rejection !== 'none') return createRejection(rejection, context);
    const warnings = TILE_WARNINGS.filter((_, bit) => needs.doubts[i] & (1 << bit));
    return {
      refusal: null,
      kernel: {
        blockSize: blockSize[i],
        dynamicShared: shared[i],
        ...(tensorMemory[i] && { tensorMemory: tensorMemory[i] }),
        isTriton: true,
        stages: needs.stages[i],
      },
      fits: blocksPerSm[i] > 0,
      certainty: CERTAINTIES[needs.certainty[i]],
      shared: shared[i],
      limit,
      tensorMemory: tensorMemory[i],
      blocksPerSm: blocksPerSm[i],
      limiter: LIMITERS.filter((_, bit) => limiters[i] & (1 << bit))[0],
      cautions: warnings.map((name) => createPredictionWarning(name, context)),
    };
  }
  return { device, limit, shared, tensorMemory, blocksPerSm, at: getResult };
}

/**
 * Every config on every device, as one column for each device.
 * @param {readonly DeviceInput[]} devices
 * @param {readonly TileConfig[]} configs
 * @returns {TileColumn[]}
 */
export function fitTiles(devices, configs) {
  if (!Array.isArray(devices)) throw createValueError('devices', 'a list', devices);
  if (!Array.isArray(configs)) throw createValueError('configs', 'a list', configs);
  const tiles = encodeTiles(configs);
  return devices.map((device) => createColumn(device, configs, tiles));
}

/** @type {(device: DeviceInput, config: TileConfig) => TileConfig[]} The nearest that fit first. */
export const findAlternatives = (device, config) =>
  findNearestTiles(device, config).map((tile) => {
    const specifiedKeys = ADJUSTABLE_KEYS.filter((key) => tile[key] >= 0);
    return { ...config, ...Object.fromEntries(specifiedKeys.map((key) => [key, tile[key]])) };
  });

/**
 * What Triton will allocate for an ordinary kernel with `config`, whether that fits `device`, and
 * if not, the nearest configs that do. It throws for a config that has no prediction.
 * @param {DeviceInput} device
 * @param {TileConfig} config
 * @returns {TileFit}
 */
export function fitTile(device, config) {
  const result = fitTiles([device], [config])[0].at(0);
  if (result.refusal) {
    const { code, message } = result.refusal;
    if (!INVALID_CONFIG_CODES.includes(code)) throw new OccupancyError('unsupported', message);
    const sizes = Object.entries(config).filter(([, value]) => typeof value === 'number');
    const settings = sizes.map((entry) => entry.join('='));
    const values = formatList(settings, 'and') || 'no size';
    throw new OccupancyError('invalid-value', `the config has ${values}, but ${message}`);
  }
  return {
    ...result,
    alternatives: result.fits ? [] : findAlternatives(device, config),
    tritonVersion: TRITON_VERSION,
    basis: `${CERTAINTY_LABELS[result.certainty]} for an ordinary ${getOperation(config)} kernel of this shape under Triton ${TRITON_VERSION}.`,
  };
}
