import { closeSync, openSync, readSync } from 'node:fs';
import { ReadError } from '../sources.js';

/** @import { Source } from '../sources.js' */

/** Parsing a small image takes dozens of `copy` calls, which one system call can serve. */
const WINDOW_BYTES = 1 << 16;

/**
 * An open file. Any thread can read it, through a FileSource with the same descriptor.
 * @implements {Source}
 */
export class FileSource {
  /** @type {Uint8Array | undefined} */
  #buffer;
  /** @type {{ offset: number, bytes: Uint8Array }} */
  #window = { offset: 0, bytes: new Uint8Array() };
  /** @type {unknown} Stored for `loadMissing`, so that it does not unwind through the C. */
  #readError;

  /**
   * @param {number} descriptor
   * @param {number} size
   */
  constructor(descriptor, size) {
    this.descriptor = descriptor;
    this.size = size;
  }

  /** @type {(path: import('node:fs').PathLike, size: number) => FileSource} */
  static open(path, size) {
    try {
      return new FileSource(openSync(path, 'r'), size);
    } catch (error) {
      throw new ReadError(error);
    }
  }

  /** @type {Source['copy']} */
  copy(offset, out) {
    const start = offset - this.#window.offset;
    if (start >= 0 && start + out.length <= this.#window.bytes.length) {
      out.set(this.#window.bytes.subarray(start, start + out.length));
      return true;
    }
    try {
      for (let copied = 0, count = 0; copied < out.length; copied += count) {
        count = readSync(this.descriptor, out, copied, out.length - copied, offset + copied);
        if (!count)
          throw new Error(`it ends at byte ${offset + copied}, before its size of ${this.size}`);
      }
    } catch (error) {
      this.#readError = error;
      return false;
    }
    return true;
  }

  async loadMissing() {
    throw new ReadError(this.#readError);
  }

  /** @type {(offset: number, size: number) => undefined} */
  prefetch(offset, size) {
    if (size > WINDOW_BYTES) return;
    this.#buffer ??= new Uint8Array(WINDOW_BYTES);
    const bytes = this.#buffer.subarray(0, size);
    this.#window = { offset, bytes: bytes.subarray(0, 0) };
    if (this.copy(offset, bytes)) this.#window.bytes = bytes;
  }

  /** @type {Source['read']} */
  async read(offset, size) {
    const bytes = new Uint8Array(size);
    if (!this.copy(offset, bytes)) await this.loadMissing();
    return bytes;
  }

  close() {
    closeSync(this.descriptor);
  }
}
