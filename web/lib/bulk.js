import { copyObject, createValueError } from '../util/checks.js';
import { getVolume } from '../util/collections.js';
import { OccupancyError } from '../util/error.js';
import { formatNumber } from '../util/format.js';
import { queryBatch, queryGrid } from './bridge/bulk.js';
import { getKeyIndex } from './bridge/call.js';
import { resolveDevice } from './devices.js';
import { copyKernel, KERNEL_KEYS } from './kernel.js';

/** @import { Column } from './bridge/bulk.js' */
/** @import { DeviceInput, Kernel, Series } from './types.js' */

const MAX_POINTS = 2 ** 30;

/**
 * @param {string} name
 * @param {Series} series
 * @returns {Column[]}
 */
function toColumns(name, series) {
  const entries = Object.entries(copyObject(name, series, KERNEL_KEYS)).filter(
    ([, values]) => values !== undefined,
  );
  if (!entries.length)
    throw createValueError(name, 'at least one kernel key with its values', series);
  return entries.map(([key, values]) => {
    const index = getKeyIndex(key);
    if (Array.isArray(values) || (ArrayBuffer.isView(values) && 'length' in values)) {
      return { key, index, values };
    }
    throw createValueError(key, 'an array or a typed array', values);
  });
}

/** @type {(name: string, points: number) => void} */
function checkPointCount(name, points) {
  if (points <= MAX_POINTS) return;
  const message = `${name} has ${formatNumber(points)} points, above the maximum of ${formatNumber(MAX_POINTS)} for one call`;
  throw new OccupancyError('too-large', message, name, 'split the work');
}

/**
 * Evaluates many kernels: row i is `kernel` with value i of each column.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {Series} columns
 * @returns {{ blocksPerSm: Uint8Array, limiters: Uint8Array }} Bit i of a limiter set is `LIMITERS[i]`.
 */
export function occupancyBatch(device, kernel, columns) {
  const resolved = resolveDevice(device);
  const series = toColumns('columns', columns);
  const { length } = series[0].values;
  for (const { key, values } of series) {
    if (values.length === length) continue;
    const message = `${key} has ${values.length} values but ${series[0].key} has ${length}; columns need equal lengths`;
    throw new OccupancyError('length-mismatch', message, key);
  }
  checkPointCount('columns', length);
  return queryBatch(resolved, copyKernel(kernel), series);
}

/**
 * Evaluates every combination of the axes, the last key varying fastest.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {Series} axes
 * @returns {{ blocksPerSm: Uint8Array }}
 */
export function occupancyGrid(device, kernel, axes) {
  const resolved = resolveDevice(device);
  const series = toColumns('axes', axes);
  const pointCount = getVolume(series.map(({ values }) => values.length));
  checkPointCount('axes', pointCount);
  return queryGrid(resolved, copyKernel(kernel), series);
}
