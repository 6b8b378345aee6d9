// Batches and grids, passed through the transfer buffer a chunk at a time.
import { checkInteger } from '../../util/checks.js';
import { createStatusError, isFlagKey, writeKernel } from './call.js';
import { writeDevice } from './catalogue.js';
import { STATUS } from './generated/layout.js';
import { bytes, DEVICE_SLOT, getPointer, KERNEL_SLOT, OUT_SLOT, wasm, words } from './memory.js';
import { queryOccupancy } from './occupancy.js';

/** @import { Kernel } from '../types.js' */
/** @import { ResolvedDevice } from './catalogue.js' */

const CHUNK_ROWS = 8192;
const TILE_POINTS = 2 ** 17;
/** The size of each of a function's two outputs, which precede its columns in the buffer. */
const OUTPUT_BYTES = { occ_batch: CHUNK_ROWS, occ_grid: TILE_POINTS };
const INTEGER_ARRAYS = [Int32Array, Uint32Array, Uint16Array, Uint8Array, Int16Array];

/** @typedef {{ key: string, index: number, values: ArrayLike<number | boolean> }} Column */
/** @typedef {{ column: Column, start: number, count: number }} Slice */

/**
 * Copies values into the buffer. Unless `validate`, an integer array is copied unchecked, since C
 * rejects its invalid values.
 * @param {Slice} slice
 * @param {number} wordIndex Destination index in `words`.
 * @param {boolean} validate
 */
function writeSlice({ column: { key, index, values }, start, count }, wordIndex, validate) {
  const target = words;
  if (!validate && INTEGER_ARRAYS.some((type) => values instanceof type)) {
    target.set(/** @type {Int32Array} */ (values).subarray(start, start + count), wordIndex);
    return;
  }
  for (let i = 0; i < count; i++) {
    const value = values[start + i];
    if (typeof value === 'number' && (value & 0x7fffffff) === value) target[wordIndex + i] = value;
    else if (typeof value === 'boolean' && isFlagKey(index)) target[wordIndex + i] = Number(value);
    // No device has a limit near 2^31, so a larger value gives the same result.
    else target[wordIndex + i] = Math.min(checkInteger(`${key}[${start + i}]`, value), 0x7fffffff);
  }
}

/** @type {(name: keyof typeof OUTPUT_BYTES, slices: Slice[], validate: boolean) => number} */
function invokeOnSlices(name, slices, validate) {
  let wordIndex = 2 * OUT_SLOT + OUTPUT_BYTES[name] / 2;
  let series = 0;
  slices.forEach((slice, i) => {
    writeSlice(slice, wordIndex, validate);
    series = wasm.set_series(i, slice.column.index, getPointer(0) + 4 * wordIndex, slice.count);
    wordIndex += slice.count;
  });
  const [device, kernel, out] = [DEVICE_SLOT, KERNEL_SLOT, OUT_SLOT].map(getPointer);
  return wasm[name](device, kernel, series, slices.length, out, out + OUTPUT_BYTES[name]);
}

/**
 * @param {keyof typeof OUTPUT_BYTES} name
 * @param {Slice[]} slices
 * @param {ResolvedDevice} device
 * @param {Kernel} kernel
 */
function evaluateSlices(name, slices, device, kernel) {
  // After a failure, a validating pass names the index of a negative value, and clamps a large one.
  const status = invokeOnSlices(name, slices, false) && invokeOnSlices(name, slices, true);
  if (!status) return;
  if (STATUS[status] !== 'invalidKernel') throw createStatusError(status, device);
  // Single calls find the value that C rejected, and throw the error that names it.
  /** @type {Record<string, unknown>} */
  const base = { ...kernel, blockSize: 1 };
  for (const { column } of slices) base[column.key] = column.key === 'blockSize' ? 1 : null;
  for (const { column, start, count } of slices) {
    for (let i = start; i < start + count; i++) {
      const value = column.values[i];
      const isBit = isFlagKey(column.index) && (value === 0 || value === 1);
      queryOccupancy(device, { ...base, [column.key]: isBit ? Boolean(value) : value });
    }
  }
  throw createStatusError(status, device);
}

/**
 * @param {ResolvedDevice} device
 * @param {Kernel} kernel
 * @param {Column[]} columns Of equal lengths.
 */
export function queryBatch(device, kernel, columns) {
  writeDevice(device);
  writeKernel(kernel);
  const { length } = columns[0].values;
  const blocksPerSm = new Uint8Array(length);
  const limiters = new Uint8Array(length);
  const out = 8 * OUT_SLOT;
  for (let start = 0; start < length; start += CHUNK_ROWS) {
    const count = Math.min(CHUNK_ROWS, length - start);
    const slices = columns.map((column) => ({ column, start, count }));
    evaluateSlices('occ_batch', slices, device, kernel);
    blocksPerSm.set(bytes.subarray(out, out + count), start);
    limiters.set(bytes.subarray(out + CHUNK_ROWS, out + CHUNK_ROWS + count), start);
  }
  return { blocksPerSm, limiters };
}

/**
 * @param {ResolvedDevice} device
 * @param {Kernel} kernel
 * @param {Column[]} columns
 */
export function queryGrid(device, kernel, columns) {
  writeDevice(device);
  writeKernel(kernel);
  // strides[i] is the number of points for each value of axis i - 1.
  const strides = [1];
  for (const { values } of columns.toReversed()) strides.unshift(strides[0] * values.length);
  const blocksPerSm = new Uint8Array(strides[0]);

  // A tile has one value of each slow axis, some of the next, and all of each faster one.
  for (let offset = 0; offset < blocksPerSm.length; ) {
    let points = 1;
    const slices = columns.map((column, i) => {
      const { length } = column.values;
      const start = Math.floor(offset / strides[i + 1]) % length;
      const count = Math.min(length - start, Math.floor(TILE_POINTS / strides[i + 1]) || 1);
      points *= count;
      return { column, start, count };
    });
    evaluateSlices('occ_grid', slices, device, kernel);
    blocksPerSm.set(bytes.subarray(8 * OUT_SLOT, 8 * OUT_SLOT + points), offset);
    offset += points;
  }
  return { blocksPerSm };
}
