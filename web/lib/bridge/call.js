// Writes the arguments of a C function, calls it, and converts its status to an error.
import {
  checkExtent,
  checkFlag,
  checkInteger,
  createKeyError,
  createValueError,
} from '../../util/checks.js';
import { sumBy } from '../../util/collections.js';
import { OccupancyError } from '../../util/error.js';
import { formatList, formatNumber } from '../../util/format.js';
import { formatCandidates, writeDevice } from './catalogue.js';
import { KERNEL, KEY, KEY_INFO, MAX_COUNT, STATUS } from './generated/layout.js';
import {
  getFields,
  getPointer,
  initializeWasm,
  KERNEL_SLOT,
  OUT_SLOT,
  readInt64,
  readRecord,
  wasm,
  words,
  writeField,
  writeInt64,
  writeRequest,
} from './memory.js';

/** @import { Device, Extent, Kernel, KernelKey } from '../types.js' */
/** @import { ResolvedDevice } from './catalogue.js' */
/** @import { KeyInfoRecord } from './generated/layout.js' */
/** @import { Layout } from './memory.js' */

/**
 * The key's `occ_key` value.
 * @param {string} key
 */
export function getKeyIndex(key) {
  const index = KEY.indexOf(/** @type {KernelKey} */ (key));
  if (index < 0) throw createKeyError('kernel key', key, KEY);
  return index;
}

/**
 * The offset of one of the most common keys, or -1. A Map lookup would add a tenth to the time of
 * `occupancy`.
 * @param {string} key
 */
function getCommonKeyOffset(key) {
  switch (key) {
    case 'blockSize':
      return KERNEL.blockSize;
    case 'registers':
      return KERNEL.registers;
    case 'dynamicShared':
      return KERNEL.dynamicShared;
    case 'staticShared':
      return KERNEL.staticShared;
    default:
      return -1;
  }
}

/** @param {number} index An `occ_key`. */
export const isFlagKey = (index) => wasm.is_flag_key(index) > 0;

/** @type {(key: string, value: unknown) => void} */
function writeKey(key, value) {
  const index = getKeyIndex(key);
  if (value == null) return;
  const [, offset, length] = getFields(KERNEL)[index];
  if (length > 1) writeField(KERNEL_SLOT + offset, length, checkExtent(key, value, 1));
  else if (isFlagKey(index)) writeInt64(KERNEL_SLOT + offset, checkFlag(key, value));
  else writeInt64(KERNEL_SLOT + offset, checkInteger(key, value));
}

/**
 * Writes the kernel to KERNEL_SLOT, and returns its pointer.
 * @param {Kernel} kernel
 */
export function writeKernel(kernel) {
  const fields = words;
  wasm.clear_kernel(getPointer(KERNEL_SLOT));
  for (const key in kernel) {
    const value = kernel[/** @type {KernelKey} */ (key)];
    const offset = getCommonKeyOffset(key);
    if (offset >= 0 && typeof value === 'number' && (value & 0x3fffffff) === value) {
      fields[2 * (KERNEL_SLOT + offset)] = value;
      fields[2 * (KERNEL_SLOT + offset) + 1] = 0;
    } else {
      writeKey(key, value);
    }
  }
  return getPointer(KERNEL_SLOT);
}

/** @type {(device: Device, limit: 'multiProcessorCount' | 'globalMemCapacityBytes') => OccupancyError} */
export function createMissingLimitError({ name, arch, candidates }, limit) {
  const quantity = limit === 'multiProcessorCount' ? 'number of multiprocessors' : 'memory size';
  const reason = `this needs the ${quantity}, which "${name}" does not determine`;
  const hint = candidates
    ? formatCandidates(candidates)
    : `${name.startsWith(arch) ? 'name a product or ' : ''}give ${limit}`;
  const code = candidates ? 'ambiguous-device' : 'incomplete-device';
  return Object.assign(new OccupancyError(code, reason, 'device', hint), { limit });
}

/**
 * @param {string} key
 * @param {Extent} value
 * @param {string} [predicate] How `value` exceeds the limit.
 */
export function createTooLargeError(key, value, predicate = 'above the maximum of 2^53') {
  const sizes = [value].flat().map((size) => {
    const exponent = Math.round(Math.log2(size));
    return exponent >= 20 && 2 ** exponent === size ? `2^${exponent}` : formatNumber(size);
  });
  return new OccupancyError('too-large', `${key} is ${sizes.join(' x ')}, ${predicate}`, key);
}

/**
 * The error for a status that concerns the device or the kernel. The caller handles those that
 * concern its other arguments, since only it can name them.
 * @param {number} status Not 0.
 * @param {ResolvedDevice} device
 */
export function createStatusError(status, device) {
  const { properties } = device;
  switch (STATUS[status]) {
    case 'invalidKernel': {
      const key = KEY[wasm.occ_invalid_key(writeDevice(device), getPointer(KERNEL_SLOT))];
      const { choices, least: min, most: max } = queryKeyInfo(device, key);
      const range = max < MAX_COUNT ? `from ${min} to ${max}` : `${min} or more`;
      const expected = choices.length
        ? `${formatList(choices, 'or')} on ${properties.arch}`
        : range;
      return createValueError(key, expected, readInt64(KERNEL_SLOT + KERNEL[key]));
    }
    case 'missingBlockSize':
      return new OccupancyError('missing-block-size', 'the kernel needs a blockSize', 'blockSize');
    case 'missingSmCount':
      return createMissingLimitError(properties, 'multiProcessorCount');
    case 'missingMemory':
      return createMissingLimitError(properties, 'globalMemCapacityBytes');
    default:
      return new OccupancyError('invalid-value', `unexpected core status "${STATUS[status]}"`);
  }
}

/**
 * The inputs of a C function, in the order of its parameters. Null is passed as NULL.
 * @typedef {object} Inputs
 * @property {ResolvedDevice | null} [device]
 * @property {Kernel | null} [kernel]
 * @property {[layout: Layout<object>, values: object]} [request]
 * @property {(number | bigint)[]} [scalars] An `int64_t` is a bigint.
 */

/**
 * Calls `name(...inputs, ...outputs)`, and returns its result.
 * @type {(name: string, inputs?: Inputs, ...outputs: number[]) => number}
 */
export function invokeCore(name, { device, kernel, request, scalars = [] } = {}, ...outputs) {
  initializeWasm();
  const pointers = [];
  if (device !== undefined) pointers.push(device ? writeDevice(device) : 0);
  if (kernel !== undefined) pointers.push(kernel ? writeKernel(kernel) : 0);
  if (request) pointers.push(writeRequest(...request));
  return wasm[name](...pointers, ...scalars, ...outputs);
}

/**
 * Calls `name(...inputs, ...outputs)`, and returns its status and an output for each layout.
 * @type {<T extends unknown[]>(name: string, inputs: Inputs, ...layouts: { [I in keyof T]: Layout<T[I]> }) => [status: number, ...outputs: T]}
 */
export function queryRecords(name, inputs, ...layouts) {
  initializeWasm();
  const slots = layouts.map((_, i) => OUT_SLOT + sumBy(layouts.slice(0, i), ({ end }) => end));
  const status = invokeCore(name, inputs, ...slots.map(getPointer));
  return /** @type {any} */ ([status, ...layouts.map((layout, i) => readRecord(layout, slots[i]))]);
}

/**
 * Calls `name(...inputs, output)` and returns the output. It throws unless the status is OK.
 * @type {<T>(name: string, inputs: Inputs & { device: ResolvedDevice }, layout: Layout<T>) => T}
 */
export function queryRecord(name, inputs, layout) {
  const status = invokeCore(name, inputs, getPointer(OUT_SLOT));
  if (status) throw createStatusError(status, inputs.device);
  return readRecord(layout, OUT_SLOT);
}

/**
 * Calls `name(device, kernel, argument, output)`, and returns the output integer.
 * @type {(name: string, inputs: { device: ResolvedDevice, kernel: Kernel }, argument: number) => number}
 */
export function queryInteger(name, { device, kernel }, argument) {
  const inputs = [writeDevice(device), writeKernel(kernel), BigInt(argument)];
  const status = wasm[name](...inputs, getPointer(OUT_SLOT));
  if (status) throw createStatusError(status, device);
  return readInt64(OUT_SLOT);
}

/** @type {(device: ResolvedDevice, key: KernelKey) => KeyInfoRecord} */
export const queryKeyInfo = (device, key) =>
  queryRecords('occ_describe_key', { device, scalars: [getKeyIndex(key)] }, KEY_INFO)[1];
