// A file's bytes as a head, as chunks or as a source, whether or not the file is compressed.
import { createReplaySource } from './replay.js';
import { BLOCK_BYTES, concatBytes, createBytesSource, readChunks } from './sources.js';

/** @import { Source } from './sources.js' */

/**
 * @typedef {object} Content
 * @property {Uint8Array} head The first HEAD_BYTES.
 * @property {number} [size] Unknown for a large stream.
 * @property {AsyncIterable<Uint8Array>} chunks Each iteration restarts at the first byte.
 * @property {() => Promise<Source>} getSource
 * @property {() => Promise<unknown>} [close]
 */

export const HEAD_BYTES = 1 << 16;

/** @type {(source: Source, reportProgress?: (fraction: number) => unknown) => Promise<Content>} */
export const createSourceContent = async (source, reportProgress) => ({
  head: await source.read(0, Math.min(HEAD_BYTES, source.size)),
  size: source.size,
  chunks: readChunks(source, reportProgress),
  getSource: async () => source,
});

/** @param {AsyncIterator<Uint8Array>} stream Left open after at least BLOCK_BYTES, or its end. */
async function readFirstBlock(stream) {
  const chunks = [];
  for (let size = 0; size < BLOCK_BYTES; ) {
    const { done, value } = await stream.next();
    if (done) break;
    chunks.push(value);
    size += value.length;
  }
  return concatBytes(chunks);
}

/**
 * Content that is decompressed as it is read. Most files need one pass over the stream, and a large
 * binary two.
 * @param {() => AsyncGenerator<Uint8Array>} openStream Starts a pass.
 * @returns {Promise<Content>}
 */
export async function createStreamContent(openStream) {
  /** @type {AsyncGenerator<Uint8Array>[]} */
  const passes = [];
  const startPass = () => passes[passes.push(openStream()) - 1];
  const close = () => Promise.all(passes.map((pass) => pass.return(undefined)));

  const firstBlock = await readFirstBlock(startPass());
  if (firstBlock.length < BLOCK_BYTES) {
    return { ...(await createSourceContent(createBytesSource(firstBlock))), close };
  }
  let isFirstPassUsed = false;
  // Chunks are not regrouped here, so that the next one is decompressed while one is parsed.
  async function* iterateChunks() {
    if (isFirstPassUsed) return yield* startPass();
    isFirstPassUsed = true;
    yield firstBlock;
    yield* passes[0];
  }
  /** @type {Promise<Source> | undefined} */
  let source;
  return {
    head: firstBlock.subarray(0, HEAD_BYTES),
    chunks: { [Symbol.asyncIterator]: iterateChunks },
    getSource: () => (source ??= createReplaySource(iterateChunks)),
    close,
  };
}
