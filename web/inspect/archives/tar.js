// Tar files, read as a stream, since most are compressed.
import { createTarDecoder } from 'modern-tar';
import { transformChunks } from '../streams.js';

/** @import { Job } from '../job.js' */

/** Each holds a decompressor, whose window can be 128 MB. */
const MAX_IDLE_CURSORS = 2;

/** One forward pass over the archive's entries. */
class TarCursor {
  #entries;
  /** @type {ReadableStreamDefaultReader<Uint8Array> | undefined} */
  #bodyReader;
  /** Of the current entry. */
  index = -1;
  isCorrupt = false;

  /**
   * @param {AsyncIterable<Uint8Array>} chunks
   * @param {boolean} strict Whether to stop at the first corrupt header.
   */
  constructor(chunks, strict) {
    this.#entries = transformChunks(chunks, createTarDecoder({ strict }), () => {
      this.isCorrupt = true;
    });
  }

  /**
   * Advances to the entry at `index`. Returns its header, or undefined if the archive ends first.
   * @param {number} index
   */
  async seekEntry(index) {
    for (;;) {
      // The decoder reads ahead, so cancelling one body could truncate a later one.
      while (await this.#readChunk());
      const { done, value } = await this.#entries.next();
      if (done) return undefined;
      this.#bodyReader = value.body.getReader();
      if (++this.index === index) return value.header;
    }
  }

  /** A body that fails ends early. `#entries` then fails too, with the cause. */
  async #readChunk() {
    const next = await this.#bodyReader?.read().catch(() => undefined);
    return next?.value;
  }

  async *readBody() {
    for (let chunk = await this.#readChunk(); chunk; chunk = await this.#readChunk()) yield chunk;
  }

  close = () => this.#entries.return(undefined);
}

/**
 * Rereads a large member. A cursor is reused for later members, which keeps the time linear.
 * @param {AsyncIterable<Uint8Array>} chunks
 * @param {number} index Of the entry.
 * @param {Set<TarCursor>} idleCursors
 */
async function* rereadBody(chunks, index, idleCursors) {
  const cursor =
    [...idleCursors].find((idle) => idle.index < index) ?? new TarCursor(chunks, false);
  idleCursors.delete(cursor);
  try {
    if (await cursor.seekEntry(index)) yield* cursor.readBody();
  } finally {
    if (idleCursors.size < MAX_IDLE_CURSORS) idleCursors.add(cursor);
    else await cursor.close();
  }
}

/** @type {(job: Job, header: import('modern-tar').TarHeader, openBody: (pass: number) => AsyncIterable<Uint8Array>) => Promise<void>} */
function readEntry(job, header, openBody) {
  let passCount = 0;
  return job.readMember(header, ({ file, readStream }) =>
    readStream(async function* () {
      let size = 0;
      for await (const chunk of openBody(passCount++)) {
        size += chunk.length;
        yield chunk;
      }
      if (size < header.size) {
        file.addWarning('damaged', 'the tar member is truncated; its kernels may be missing');
      }
    }),
  );
}

/** @type {(job: Job, chunks: AsyncIterable<Uint8Array>) => Promise<void>} */
export async function readTar(job, chunks) {
  job.file.memberCount = 0;
  let index = 0;
  // Only a strict pass detects corruption, and only a lenient one continues after it.
  for (const strict of [true, false]) {
    const cursor = new TarCursor(chunks, strict);
    /** @type {Set<TarCursor>} */
    const idleCursors = new Set();
    const openBody = (/** @type {number} */ pass) =>
      pass ? rereadBody(chunks, index, idleCursors) : cursor.readBody();
    try {
      for (; ; index++) {
        const header = await cursor.seekEntry(index);
        if (!header) break;
        if (header.type === 'file' && header.size) await readEntry(job, header, openBody);
      }
    } finally {
      await Promise.all([cursor, ...idleCursors].map(({ close }) => close()));
    }
    if (!cursor.isCorrupt) return;
    job.file.addWarning('damaged', 'the tar file is corrupt or truncated; members may be missing');
  }
}
