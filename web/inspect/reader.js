// The C library's reader, with objects instead of pointers.
import { DecompressionBuffer } from './decompression-buffer.js';
import {
  CODE_GAPS,
  COMPILED_KERNEL,
  NOTE,
  NOTE_KIND,
  PART,
  READ_STATUS,
  UNSTATED,
} from './generated/layout.js';
import { createLimitError } from './limits.js';
import { WasmInstance } from './wasm-instance.js';

/** @typedef {import('./generated/layout.js').PartRecord} Part */
/** @typedef {import('./generated/layout.js').CodeGapsRecord} MissingCode */
/** @typedef {{ kind: typeof NOTE_KIND[number], text?: string, position: number }} ReaderDiagnostic */
/** @typedef {{ kernels: Uint8Array, text: Uint8Array, missingCode: Uint32Array }} Snapshot */
/** @typedef {{ targets: string[], devices: string[] }} CodeFilter Both hold target names. */

const PART_FIELDS = /** @type {(keyof Part)[]} */ (Object.keys(PART).slice(0, -1));
const KERNEL_BYTES = COMPILED_KERNEL.end * 4;
/** An instance's memory never shrinks, so a larger one is not reused. */
const MAX_IDLE_BYTES = 128 << 20;
const SIGNATURE_BYTES = 64;

/** @param {number} code A READ_STATUS. Returns false if the source must load bytes first. */
function checkStatus(code) {
  const status = READ_STATUS[code];
  if (status === 'tooManyDevices') throw new RangeError(status); // `resolveSelection` prevents it.
  if (status !== 'ok' && status !== 'unavailable') throw createLimitError(status);
  return status === 'ok';
}

export class Reader {
  /** @type {Reader | undefined} */
  static #idleReader;
  /** @type {import('./sources.js').Source | undefined} */
  #source;
  #wasm = new WasmInstance({ copy: (offset, out) => Boolean(this.#source?.copy(offset, out)) });
  #exports = this.#wasm.exports;
  decompressionBuffer = new DecompressionBuffer(this.#wasm);
  /** @type {CodeFilter} */
  filter = { targets: [], devices: [] };

  /**
   * Calls `callback` with an empty reader. If `callback` throws, that reader is never reused.
   * @template T
   * @param {CodeFilter} filter
   * @param {(reader: Reader) => Promise<T>} callback
   * @returns {Promise<T>}
   */
  static async withReader(filter, callback) {
    const reader = Reader.#idleReader ?? new Reader();
    Reader.#idleReader = undefined;
    const wasm = reader.#wasm;
    const { resetReader, keepTarget, addDevice } = wasm.exports;
    if (!resetReader()) throw createLimitError('outOfMemory');
    for (const target of filter.targets) checkStatus(wasm.withString(target, keepTarget));
    for (const target of filter.devices) checkStatus(wasm.withString(target, addDevice));
    reader.filter = filter;
    const result = await callback(reader);
    if (wasm.memoryBytes <= MAX_IDLE_BYTES) Reader.#idleReader = reader;
    return result;
  }

  /** @param {number} fileIndex Stored in each of the file's records. */
  startFile(fileIndex) {
    this.#exports.startFile(fileIndex);
  }

  /** @param {Uint8Array} head A file's first bytes. */
  isBinary(head) {
    const bytes = head.subarray(0, SIGNATURE_BYTES);
    return !!this.#wasm.withBytes(bytes, (address) =>
      this.#exports.isBinary(address, bytes.length),
    );
  }

  /** @type {(chunk: string, isLast: boolean) => void} */
  readLog(chunk, isLast) {
    const { readLog } = this.#exports;
    checkStatus(this.#wasm.withString(chunk, (address, size) => readLog(address, size, +isLast)));
  }

  /**
   * @param {import('./sources.js').Source} source
   * @param {Part} part
   * @param {boolean} isDecompressed Whether `part` is inside the decompression buffer, not `source`.
   * @returns {Part[] | undefined} The nested parts, or undefined if `source` must load bytes first.
   */
  readPart(source, part, isDecompressed) {
    const { readPart, readDecompressedPart } = this.#exports;
    const { address: buffer, baseOffset } = this.decompressionBuffer;
    this.#source = source;
    const status = this.#wasm.withMemory(PART.end * 8, (address) => {
      const words = this.#wasm.getWords(address, PART.end * 2);
      PART_FIELDS.forEach((field, index) => {
        words[2 * index] = part[field];
        words[2 * index + 1] = part[field] / 2 ** 32;
      });
      return isDecompressed ? readDecompressedPart(address, buffer, baseOffset) : readPart(address);
    });
    this.#source = undefined;
    return checkStatus(status) ? this.#readStructs('parts', PART) : undefined;
  }

  /** @returns {ReaderDiagnostic[]} Those of the current file. */
  getDiagnostics() {
    return this.#readStructs('notes', NOTE).map(({ kind, text, position }) => ({
      kind: NOTE_KIND[kind],
      text: this.readString(text),
      position,
    }));
  }

  /**
   * Reads one of the C's arrays of structs with 64-bit fields.
   * @type {<T>(name: 'parts' | 'notes', layout: { end: number, record?: T }) => T[]}
   */
  #readStructs(name, layout) {
    const fields = Object.keys(layout).slice(0, -1);
    const length = this.#exports[`${name}Length`]();
    const words = this.#wasm.getWords(this.#exports[name](), 2 * layout.end * length);
    let offset = 0;
    return Array.from({ length }, () => {
      /** @type {any} */
      const struct = {};
      for (const field of fields) struct[field] = words[offset++] + words[offset++] * 2 ** 32;
      return struct;
    });
  }

  /** @param {number} offset Into the string table, from a record or a diagnostic. */
  readString(offset) {
    return offset === UNSTATED ? undefined : this.#wasm.readString(this.#exports.text() + offset);
  }

  get kernelCount() {
    return this.#exports.kernelsLength();
  }

  get #missingCodeWords() {
    return this.#wasm.getWords(this.#exports.gaps(), this.#exports.gapsLength() * CODE_GAPS.end);
  }

  get #kernelBytes() {
    return this.#wasm.getBytes(this.#exports.kernels(), this.kernelCount * KERNEL_BYTES);
  }

  /** @returns {MissingCode[]} One for each device. */
  getMissingCode() {
    const words = this.#missingCodeWords;
    return this.filter.devices.map((_, index) => ({
      compiled: words[index * CODE_GAPS.end + CODE_GAPS.compiled],
      missing: words[index * CODE_GAPS.end + CODE_GAPS.missing],
    }));
  }

  /** @returns {Snapshot} A copy of the results, for `appendSnapshot` on another thread. */
  createSnapshot() {
    return {
      kernels: this.#kernelBytes.slice(),
      text: this.#wasm.getBytes(this.#exports.text(), this.#exports.textLength()).slice(),
      missingCode: this.#missingCodeWords.slice(),
    };
  }

  /** @param {Snapshot} snapshot */
  appendSnapshot({ kernels, text, missingCode }) {
    const status = this.#wasm.withBytes(text, (textAddress) =>
      this.#wasm.withBytes(kernels, (address) =>
        this.#exports.appendKernels(address, kernels.length / KERNEL_BYTES, textAddress),
      ),
    );
    checkStatus(status);
    const words = this.#missingCodeWords;
    words.set(words.map((count, index) => count + missingCode[index]));
  }

  /** @param {{ start: number, end: number }[]} ranges A partition of the last records, in their new order. */
  reorderKernels(ranges) {
    const first = ranges.reduce((min, { start }) => Math.min(min, start), this.kernelCount);
    const target = this.#kernelBytes.subarray(first * KERNEL_BYTES);
    const copy = target.slice();
    let offset = 0;
    for (const { start, end } of ranges) {
      const bytes = copy.subarray((start - first) * KERNEL_BYTES, (end - first) * KERNEL_BYTES);
      target.set(bytes, offset);
      offset += bytes.length;
    }
  }

  /** Ends the reading. Returns the records' words, in the layout of COMPILED_KERNEL. */
  mergeKernels() {
    this.decompressionBuffer.releaseMemory();
    checkStatus(this.#exports.mergeKernels());
    return this.#wasm.getWords(this.#exports.kernels(), this.kernelCount * COMPILED_KERNEL.end);
  }
}
