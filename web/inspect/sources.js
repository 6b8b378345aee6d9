// Random access to a file's bytes. The C requests small ranges of them synchronously.

/**
 * @typedef {object} Source
 * @property {number} size
 * @property {(offset: number, out: Uint8Array) => boolean} copy False if the range is not loaded.
 * @property {(offset: number, size: number) => Promise<Uint8Array>} read
 * @property {() => Promise<void>} [loadMissing] Loads the range of the last failed `copy`.
 * @property {(offset: number, size: number) => Promise<unknown> | undefined} [prefetch] Loads the
 *   range that will be copied next, and may evict earlier ones.
 */

/** An I/O failure, which becomes an `unreadable` warning. */
export class ReadError extends Error {
  name = 'ReadError';

  /** @param {unknown} cause */
  constructor(cause) {
    super(cause instanceof Error ? cause.message : String(cause), { cause });
  }
}

export const FILE_CHANGED = 'it changed while it was being read';

/** @type {(bytes: Uint8Array) => Source} */
export const createBytesSource = (bytes) => ({
  size: bytes.length,
  copy(offset, out) {
    out.set(bytes.subarray(offset, offset + out.length));
    return true;
  },
  read: async (offset, size) => bytes.subarray(offset, offset + size),
});

/** @type {(source: Source, start: number, size: number) => Source} */
export const sliceSource = (source, start, size) => ({
  size,
  copy: (offset, out) => source.copy(start + offset, out),
  read: (offset, length) => source.read(start + offset, length),
  loadMissing: async () => source.loadMissing?.(),
  prefetch: (offset, length) => source.prefetch?.(start + offset, length),
});

export const BLOCK_BYTES = 1 << 20;
const MAX_CACHED_BLOCKS = 12;
/** During sequential access, these load while earlier blocks are being decompressed. */
const READ_AHEAD_BLOCKS = 4;

/** A block cache over an asynchronous `read`. @implements {Source} */
export class CachedSource {
  /** @type {Map<number, Uint8Array>} By block index, the oldest first. */
  #blocks = new Map();
  /** @type {Map<number, Promise<void>>} */
  #pendingLoads = new Map();
  #missingRange = { offset: 0, size: 0 };

  /**
   * @param {number} size
   * @param {Source['read']} read
   */
  constructor(size, read) {
    this.size = size;
    this.read = read;
  }

  /** @type {Source['copy']} */
  copy(offset, out) {
    for (let copied = 0; copied < out.length; ) {
      const block = this.#blocks.get(Math.floor((offset + copied) / BLOCK_BYTES));
      if (!block) {
        this.#missingRange = { offset, size: out.length };
        return false;
      }
      const start = (offset + copied) % BLOCK_BYTES;
      const chunk = block.subarray(start, start + out.length - copied);
      out.set(chunk, copied);
      copied += chunk.length;
    }
    return true;
  }

  async loadMissing() {
    await this.#loadRange(this.#missingRange.offset, this.#missingRange.size);
  }

  /** @type {(offset: number, size: number) => Promise<unknown> | undefined} */
  prefetch(offset, size) {
    for (const index of this.#blocks.keys()) {
      if (this.#blocks.size <= MAX_CACHED_BLOCKS) break;
      this.#blocks.delete(index);
    }
    return this.#loadRange(offset, size);
  }

  /** @type {(offset: number, size: number) => Promise<unknown> | undefined} */
  #loadRange(offset, size) {
    const first = Math.floor(offset / BLOCK_BYTES);
    const end = Math.ceil((offset + size) / BLOCK_BYTES);
    const isSequential = this.#blocks.has(first - 1);
    const requiredLoads = [];
    for (let index = first; index < end + (isSequential ? READ_AHEAD_BLOCKS : 0); index++) {
      if (this.#blocks.has(index) || index * BLOCK_BYTES >= this.size) continue;
      const load = this.#pendingLoads.get(index) ?? this.#loadBlock(index);
      if (index < end) requiredLoads.push(load);
    }
    return requiredLoads.length ? Promise.all(requiredLoads) : undefined;
  }

  /** @param {number} index */
  #loadBlock(index) {
    const start = index * BLOCK_BYTES;
    const load = this.read(start, Math.min(BLOCK_BYTES, this.size - start)).then((bytes) => {
      this.#blocks.set(index, bytes);
      this.#pendingLoads.delete(index);
    });
    load.catch(() => {}); // A failed read-ahead matters only once its block is required.
    this.#pendingLoads.set(index, load);
    return load;
  }
}

export class BlobSource extends CachedSource {
  /** @param {Blob} blob */
  constructor(blob) {
    super(blob.size, async (offset, size) => {
      const slice = blob.slice(offset, offset + size);
      const buffer = await slice.arrayBuffer().catch((error) => {
        throw new ReadError(error);
      });
      if (buffer.byteLength !== size) throw new ReadError(FILE_CHANGED);
      return new Uint8Array(buffer);
    });
    this.blob = blob;
  }
}

/**
 * Each iteration restarts at the first byte.
 * @param {Source} source
 * @param {(fraction: number) => unknown} [reportProgress] Awaited before each chunk.
 * @returns {AsyncIterable<Uint8Array>}
 */
export const readChunks = (source, reportProgress) => ({
  async *[Symbol.asyncIterator]() {
    for (let offset = 0; offset < source.size; offset += BLOCK_BYTES) {
      const chunk = await source.read(offset, Math.min(BLOCK_BYTES, source.size - offset));
      await reportProgress?.(offset / source.size);
      yield chunk;
    }
  },
});

/** @param {Uint8Array[]} chunks */
export function concatBytes(chunks) {
  if (chunks.length === 1) return chunks[0];
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}
