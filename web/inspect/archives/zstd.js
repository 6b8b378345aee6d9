// Streaming zstd, through the reference decoder that is linked into the readers module.
import { createLimitError } from '../limits.js';
import { WasmInstance } from '../wasm-instance.js';

const CHUNK_BYTES = 1 << 20;
/** The word offsets in zstd's ZSTD_inBuffer and ZSTD_outBuffer. */
const BUFFER = { address: 0, size: 1, position: 2, end: 3 };
const STREAM_STATE = { corrupt: -1, betweenFrames: 0 };

/** @param {WasmInstance} wasm */
function allocateBuffer(wasm) {
  const [header, address] = [wasm.allocateBytes(BUFFER.end * 4), wasm.allocateBytes(CHUNK_BYTES)];
  return {
    header,
    address,
    getPosition: () => wasm.getWords(header, BUFFER.end)[BUFFER.position],
    reset: (/** @type {number} */ size) =>
      wasm.getWords(header, BUFFER.end).set([address, size, 0]),
  };
}

/**
 * Decompresses any number of frames. On corrupt data it calls `onCorrupt`, and ends early.
 * @param {AsyncIterable<Uint8Array>} chunks
 * @param {() => void} onCorrupt
 * @returns {AsyncGenerator<Uint8Array>}
 */
export async function* decompressZstd(chunks, onCorrupt) {
  const wasm = new WasmInstance();
  if (!wasm.exports.startZstd()) throw createLimitError('outOfMemory');
  const [input, output] = [allocateBuffer(wasm), allocateBuffer(wasm)];
  let state = STREAM_STATE.betweenFrames;
  for await (const bytes of chunks) {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      const chunk = bytes.subarray(start, start + CHUNK_BYTES);
      wasm.getBytes(input.address, chunk.length).set(chunk);
      input.reset(chunk.length);
      // Once the input is consumed, a full output buffer inside a frame means that more is pending.
      do {
        output.reset(CHUNK_BYTES);
        state = wasm.exports.streamZstd(input.header, output.header);
        if (output.getPosition()) yield wasm.getBytes(output.address, output.getPosition()).slice();
        if (state === STREAM_STATE.corrupt) return onCorrupt();
      } while (
        input.getPosition() < chunk.length ||
        (state !== STREAM_STATE.betweenFrames && output.getPosition() === CHUNK_BYTES)
      );
    }
  }
  if (state !== STREAM_STATE.betweenFrames) onCorrupt();
}
