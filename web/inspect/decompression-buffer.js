// Decompresses a part of a binary into the reader's memory, where the C reads it without a copy.
import { CODEC } from './generated/layout.js';
import { createLimitError } from './limits.js';
import { readChunks, sliceSource } from './sources.js';
import { inflateChunks } from './streams.js';

/** Holds one part at a time. */
export class DecompressionBuffer {
  #wasm;
  #capacity = 0;
  address = 0;
  /** The file offset of the compressed part, so that diagnostics report an offset near it. */
  baseOffset = 0;

  /** @param {import('./wasm-instance.js').WasmInstance} wasm */
  constructor(wasm) {
    this.#wasm = wasm;
  }

  /**
   * @param {import('./sources.js').Source} source With the part's range prefetched.
   * @param {import('./generated/layout.js').PartRecord} part
   * @returns {Promise<boolean>} False if the data is corrupt.
   */
  async decompressPart(source, { offset, size, codec, expandedSize }) {
    const { exports, getBytes } = this.#wasm;
    if (expandedSize + size > this.#capacity) {
      this.releaseMemory();
      this.address = this.#wasm.allocateBytes(expandedSize + size);
      this.#capacity = expandedSize + size;
    }
    this.baseOffset = offset;
    if (CODEC[codec] === 'zstd') {
      if (!exports.startZstd()) throw createLimitError('outOfMemory');
      const frameAddress = this.address + expandedSize;
      if (!source.copy(offset, getBytes(frameAddress, size))) return false;
      return Boolean(exports.decodeZstd(frameAddress, size, this.address, expandedSize));
    }
    const compressedChunks = readChunks(sliceSource(source, offset, size));
    let writtenBytes = 0;
    // DecompressionStream rejects trailing padding, so only the output size is validated.
    for await (const chunk of inflateChunks(compressedChunks, 'deflate', () => {})) {
      if (chunk.length > expandedSize - writtenBytes) return false;
      getBytes(this.address + writtenBytes, chunk.length).set(chunk);
      writtenBytes += chunk.length;
    }
    return writtenBytes === expandedSize;
  }

  releaseMemory() {
    this.#wasm.exports.freeMemory(this.address);
    this.address = this.#capacity = 0;
  }
}
