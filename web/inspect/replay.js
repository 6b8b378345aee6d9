// Random access to a stream in bounded memory: the latest blocks are cached, and the stream restarts
// when an earlier one is requested.
import { createLimitError, MAX_FILE_BYTES } from './limits.js';
import { BLOCK_BYTES, CachedSource, concatBytes, FILE_CHANGED, ReadError } from './sources.js';

const MAX_CACHED_BLOCKS = 128;

/** @param {AsyncIterable<Uint8Array>} chunks Regrouped, so that every block but the last is full. */
async function* splitIntoBlocks(chunks) {
  /** @type {Uint8Array[]} */
  const pending = [];
  let missingBytes = BLOCK_BYTES;
  for await (let chunk of chunks) {
    while (chunk.length >= missingBytes) {
      yield concatBytes([...pending.splice(0), chunk.subarray(0, missingBytes)]);
      chunk = chunk.subarray(missingBytes);
      missingBytes = BLOCK_BYTES;
    }
    if (chunk.length) pending.push(chunk);
    missingBytes -= chunk.length;
  }
  if (pending.length) yield concatBytes(pending);
}

/** @param {() => AsyncIterable<Uint8Array>} openStream Starts a pass. */
export async function createReplaySource(openStream) {
  let stream = splitIntoBlocks(openStream());
  let nextIndex = 0;
  /** @type {Map<number, Uint8Array>} By block index, the oldest first. */
  const blocks = new Map();

  /** Returns undefined at the end of the stream. */
  async function readNextBlock() {
    const { done, value } = await stream.next();
    if (done) return undefined;
    if (blocks.set(nextIndex++, value).size > MAX_CACHED_BLOCKS) {
      // Block 0 is never evicted, because parsers return to a file's header.
      const [, oldestIndex] = blocks.keys();
      blocks.delete(oldestIndex);
    }
    return value;
  }

  /** @type {import('./sources.js').Source['read']} */
  async function readRange(offset, size) {
    const chunks = [];
    for (let copied = 0; copied < size; copied += chunks[chunks.length - 1].length) {
      const index = Math.floor((offset + copied) / BLOCK_BYTES);
      if (!blocks.has(index) && index < nextIndex) {
        await stream.return();
        stream = splitIntoBlocks(openStream());
        nextIndex = 0;
      }
      while (!blocks.has(index) && (await readNextBlock()));
      const [block, start] = [blocks.get(index), (offset + copied) % BLOCK_BYTES];
      if (!block || start >= block.length) throw new ReadError(FILE_CHANGED);
      chunks.push(block.subarray(start, start + size - copied));
    }
    return concatBytes(chunks);
  }

  // The first pass finds the size, and leaves the end cached, where ELF and zip files have their tables.
  let totalBytes = 0;
  for (let block = await readNextBlock(); block; block = await readNextBlock()) {
    totalBytes += block.length;
    if (totalBytes > MAX_FILE_BYTES) throw createLimitError('fileTooLarge');
  }
  /** @type {Promise<any>} Reads are serialized, since they share the stream. */
  let lastRead = Promise.resolve();
  return new CachedSource(totalBytes, (offset, size) => {
    lastRead = lastRead.then(() => readRange(offset, size));
    return lastRead;
  });
}
