// The core's memory. Records are marshalled through fixed slots of one buffer, as 64-bit integers.
// Only this directory knows pointers. Its callers pass plain copies, since a getter that called the
// API would overwrite the buffer.
import { getWasmBytes } from '#inlined-core';
import { memoizeBy } from '../../util/collections.js';
import { OccupancyError } from '../../util/error.js';
import { toKebabCase } from '../../util/format.js';
import { DEVICE, KERNEL, MAX_MATCHES } from './generated/layout.js';

// Slots, counted in 64-bit fields from the start of the transfer buffer.
export const KERNEL_SLOT = 0;
export const DEVICE_SLOT = KERNEL.end;
export const COUNT_SLOT = DEVICE_SLOT + DEVICE.end;
export const REQUEST_SLOT = COUNT_SLOT + 1;
export const OUT_SLOT = REQUEST_SLOT + 2 * MAX_MATCHES;

/** @typedef {Record<string, (...args: (number | bigint)[]) => number>} WasmExports */
/** @type {WasmExports} The module's exports, set by `initializeWasm`. */
export let wasm;
/** @type {Int32Array} The transfer buffer: each field is its low word, then its high one. */
export let words;
/** @type {Uint8Array} The same buffer. */
export let bytes;
let bufferAddress = 0;

/**
 * Supplies the compiled core, for runtimes that forbid compiling WebAssembly from bytes. The file
 * is `gpu-occupancy/core.wasm`. Once the core is running, this does nothing.
 * @param {WebAssembly.Module} module
 */
export function useWasmModule(module) {
  if (wasm) return;
  const { exports } = new WebAssembly.Instance(module);
  const { buffer } = /** @type {WebAssembly.Memory} */ (exports.memory);
  const functions = /** @type {WasmExports} */ (exports);
  bufferAddress = functions.get_transfer_buffer();
  bytes = new Uint8Array(buffer, bufferAddress, functions.get_transfer_size());
  words = new Int32Array(buffer, bufferAddress, bytes.length / 4);
  wasm = functions;
}

export function initializeWasm() {
  if (wasm) return;
  try {
    useWasmModule(new WebAssembly.Module(getWasmBytes()));
  } catch (error) {
    const hint =
      error instanceof RangeError
        ? 'There is too little memory or address space for it, as under a low ulimit -v.'
        : "If a content security policy blocks it, add 'wasm-unsafe-eval' to script-src; elsewhere, pass the module to useWasmModule.";
    throw new OccupancyError('wasm-blocked', `WebAssembly could not start. ${hint} (${error})`);
  }
}

/** @param {number} slot */
export const getPointer = (slot) => bufferAddress + slot * 8;

/**
 * @param {number} slot
 * @param {number} value An integer, or -1 for OCC_NONE.
 */
export function writeInt64(slot, value) {
  words[2 * slot] = value;
  words[2 * slot + 1] = (value | 0) === value ? value >> 31 : value / 2 ** 32;
}

/** @param {number} slot */
export function readInt64(slot) {
  const low = words[2 * slot];
  const high = words[2 * slot + 1];
  return high === low >> 31 ? low : high * 2 ** 32 + (low >>> 0);
}

/** @param {number} value */
export const toNullable = (value) => (value < 0 ? null : value);

/** @param {number} bits Not 0. */
export const findLowestBit = (bits) => 31 - Math.clz32(bits & -bits);

/**
 * The entries of `names` whose index is a set bit of `bits`.
 * @template T
 * @param {number} bits
 * @param {readonly T[]} names
 * @returns {T[]}
 */
export function decodeBitmask(bits, names) {
  if (!bits) return [];
  const decoded = [names[findLowestBit(bits)]];
  for (let rest = bits & (bits - 1); rest; rest &= rest - 1)
    decoded.push(names[findLowestBit(rest)]);
  return decoded;
}

/** Converts the name of a C enum value to its public code, in kebab case. */
export const toPublicCode = memoizeBy((/** @type {string} */ name) => name, toKebabCase);

/** Reads the `size_t` that the last call wrote to COUNT_SLOT. */
export const readCount = () => words[2 * COUNT_SLOT];

/**
 * A generated layout: each field's offset, then the record's `end`.
 * @template T The record's type.
 * @typedef {{ end: number, record?: T }} Layout
 */

/** @type {(layout: Layout<unknown>) => [name: string, offset: number, length: number][]} */
export const getFields = memoizeBy(Object, (layout) => {
  const entries = /** @type {[string, number][]} */ (Object.entries(layout));
  return entries
    .slice(0, -1)
    .map(([name, offset], i) => [name, offset, entries[i + 1][1] - offset]);
});

/**
 * @template T
 * @param {Layout<T>} layout
 * @param {number} slot
 */
export function readRecord(layout, slot) {
  /** @type {Record<string, number | number[]>} */
  const record = {};
  for (const [name, offset, length] of getFields(layout)) {
    record[name] = length > 1 ? readList(slot + offset, length) : readInt64(slot + offset);
  }
  return /** @type {T} */ (record);
}

/**
 * Reads an array of records.
 * @template T
 * @param {number} count
 * @param {number} slot
 * @param {{ end: number }} layout
 * @param {(slot: number) => T} readItem
 */
export function readRecordArray(count, slot, layout, readItem) {
  const items = [];
  for (let i = 0; i < count; i++) items.push(readItem(slot + i * layout.end));
  return items;
}

/**
 * A list ends at its first -1.
 * @param {number} slot
 * @param {number} capacity
 */
export function readList(slot, capacity) {
  const list = [];
  for (let i = 0; i < capacity && readInt64(slot + i) >= 0; i++) list.push(readInt64(slot + i));
  return list;
}

/**
 * @param {number} slot
 * @param {number} length
 * @param {number | number[] | null | undefined} value A missing element is written as -1.
 */
export function writeField(slot, length, value) {
  for (let i = 0; i < length; i++) {
    writeInt64(slot + i, (Array.isArray(value) ? value[i] : i ? null : value) ?? -1);
  }
}

/**
 * Fills the request slot and returns its pointer.
 * @template T
 * @param {Layout<T>} layout
 * @param {{ [K in keyof T]?: T[K] | number }} values
 */
export function writeRequest(layout, values) {
  for (const [name, offset, length] of getFields(layout)) {
    const value = /** @type {Record<string, number | number[]>} */ (values)[name];
    writeField(REQUEST_SLOT + offset, length, value);
  }
  return getPointer(REQUEST_SLOT);
}

/** @type {<T>(layout: Layout<T>) => T} Reads a request that the last call completed in place. */
export const readRequest = (layout) => readRecord(layout, REQUEST_SLOT);

/**
 * Writes a C string of up to `maxBytes` bytes into the out slot and returns its pointer.
 * @param {string} text
 * @param {number} maxBytes
 */
export function writeString(text, maxBytes) {
  const target = bytes.subarray(OUT_SLOT * 8, OUT_SLOT * 8 + maxBytes + 1);
  target[new TextEncoder().encodeInto(text, target.subarray(0, maxBytes)).written] = 0;
  return getPointer(OUT_SLOT);
}

/** @type {(address: number) => string} Reads a static C string. */
export const readString = memoizeBy(Number, (address) => {
  const memory = new Uint8Array(bytes.buffer, address);
  return new TextDecoder().decode(memory.subarray(0, memory.indexOf(0)));
});
