// Pipes sequential bytes through web streams.

/** A decompressor may emit all the output of one write at once, up to 1,000 times its size. */
const MAX_WRITE_BYTES = 1 << 17;

const ignoreError = () => {};

/**
 * Pipes `input` through a transform. If the transform fails, it calls `onCorrupt` and ends early.
 * `pipeThrough` is unsuitable: in Node it queues up to a gigabyte of a decompressor's input.
 * @template T
 * @param {AsyncIterable<Uint8Array>} input
 * @param {ReadableWritablePair<T, Uint8Array<ArrayBuffer>>} transform
 * @param {() => void} onCorrupt
 * @returns {AsyncGenerator<T>}
 */
export async function* transformChunks(input, { readable, writable }, onCorrupt) {
  const chunks = input[Symbol.asyncIterator]();
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  /** @type {{ error: unknown } | undefined} */
  let inputFailure;
  const readChunk = () =>
    chunks.next().catch((error) => {
      inputFailure = { error };
      writer.abort(error).catch(ignoreError);
      throw error;
    });
  async function writeChunks() {
    for (let next = await readChunk(); !next.done; next = await readChunk()) {
      for (let start = 0; start < next.value.length; start += MAX_WRITE_BYTES) {
        // Copied, since web streams do not accept shared memory.
        await writer.write(new Uint8Array(next.value.subarray(start, start + MAX_WRITE_BYTES)));
      }
    }
    await writer.close();
  }
  writeChunks().catch(ignoreError); // The readable side fails too.
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } catch {
    if (inputFailure) throw inputFailure.error;
    onCorrupt();
  } finally {
    reader.cancel().catch(ignoreError);
    await chunks.return?.();
  }
}

/** @type {(chunks: AsyncIterable<Uint8Array>, format: CompressionFormat, onCorrupt: () => void) => AsyncGenerator<Uint8Array>} */
export const inflateChunks = (chunks, format, onCorrupt) =>
  transformChunks(chunks, new DecompressionStream(format), onCorrupt);
