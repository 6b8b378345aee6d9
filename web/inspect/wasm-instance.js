// An instance of the readers module, and marshalling to and from its memory.
import { OccupancyError } from '../util/error.js';
import { getWasmBytes } from './generated/wasm.js';
import { createLimitError } from './limits.js';

const PAGE_BYTES = 1 << 16;
const MAX_HEADROOM_BYTES = 1 << 27;

/** @type {WebAssembly.Module | undefined} */
let readersModule;

/** @param {WebAssembly.Module} [sharedModule] Another thread's, to use instead of compiling one. */
export function getReadersModule(sharedModule) {
  readersModule ??= sharedModule ?? new WebAssembly.Module(getWasmBytes());
  return readersModule;
}

/** @param {WebAssembly.Imports} imports */
function instantiateModule(imports) {
  try {
    return new WebAssembly.Instance(getReadersModule(), imports);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new OccupancyError(
      'out-of-memory',
      'WebAssembly could not reserve the 10 GB of address space that it needs, though it uses little of it; raise ulimit -v, or run Node with --disable-wasm-trap-handler',
    );
  }
}

export class WasmInstance {
  #memory;
  #bytes;
  #decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  #encoder = new TextEncoder();

  /**
   * @param {object} [options]
   * @param {(offset: number, out: Uint8Array) => boolean} [options.copy] Implements `occ_source`.
   * @param {number} [options.maxBytes] A call that needs more memory throws.
   */
  constructor({ copy, maxBytes = Number.POSITIVE_INFINITY } = {}) {
    const { exports } = instantiateModule({
      source: {
        /** @type {(offset: number, size: number, out: number) => unknown} */
        copy: (offset, size, out) => copy?.(offset, this.getBytes(out, size)),
      },
      env: { emscripten_notify_memory_growth: () => this.#handleGrowth(maxBytes) },
      wasi_snapshot_preview1: {
        proc_exit: () => {
          throw createLimitError('outOfMemory');
        },
      },
    });
    this.exports = /** @type {Record<string, (...numbers: number[]) => number>} */ (exports);
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.#bytes = new Uint8Array(this.#memory.buffer);
    this.exports._initialize();
  }

  /**
   * The module grows by only the bytes that it needs, and each growth can cost a garbage collection.
   * This adds headroom, which costs nothing until it is written.
   * @param {number} maxBytes
   */
  #handleGrowth(maxBytes) {
    const { byteLength } = this.#memory.buffer;
    if (byteLength > maxBytes) throw createLimitError('outOfMemory');
    try {
      this.#memory.grow(Math.min(byteLength, MAX_HEADROOM_BYTES) / PAGE_BYTES);
    } catch {
      // The memory is near its maximum, and already has the requested size.
    }
    this.#bytes = new Uint8Array(this.#memory.buffer);
  }

  get memoryBytes() {
    return this.#bytes.length;
  }

  /** @type {(address: number, size: number) => Uint8Array} A view, valid until the next call. */
  getBytes = (address, size) => this.#bytes.subarray(address, address + size);

  /** @type {(address: number, count: number) => Uint32Array} A view, valid until the next call. */
  getWords = (address, count) => new Uint32Array(this.#bytes.buffer, address, count);

  /** @param {number} address Of a NUL-terminated string. */
  readString(address) {
    return this.#decoder.decode(this.#bytes.subarray(address, this.#bytes.indexOf(0, address)));
  }

  /** @param {number} size */
  allocateBytes(size) {
    const address = this.exports.allocateMemory(size || 1);
    if (!address) throw createLimitError('outOfMemory');
    return address;
  }

  /**
   * Allocates `size` bytes for the duration of `callback`.
   * @template T
   * @param {number} size
   * @param {(address: number) => T} callback
   */
  withMemory(size, callback) {
    const address = this.allocateBytes(size);
    const result = callback(address);
    this.exports.freeMemory(address);
    return result;
  }

  /**
   * @template T
   * @param {Uint8Array} bytes
   * @param {(address: number) => T} callback
   */
  withBytes(bytes, callback) {
    return this.withMemory(bytes.length, (address) => {
      this.#bytes.set(bytes, address);
      return callback(address);
    });
  }

  /**
   * Passes `text` as NUL-terminated UTF-8.
   * @template T
   * @param {string} text
   * @param {(address: number, size: number) => T} callback
   */
  withString(text, callback) {
    const capacity = text.length * 3;
    return this.withMemory(capacity + 1, (address) => {
      const { written } = this.#encoder.encodeInto(text, this.getBytes(address, capacity));
      this.#bytes[address + written] = 0;
      return callback(address, written);
    });
  }
}
