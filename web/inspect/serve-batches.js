// The worker's side of the pool: it reads batches of a binary's GPU images.
import { createBinaryWalker } from './binary-walker.js';
import { createDecompressionCounter } from './limits.js';
import { Reader } from './reader.js';
import { getReadersModule } from './wasm-instance.js';

/** @import { CodeFilter, Part, ReaderDiagnostic, Snapshot } from './reader.js' */
/** @import { Source } from './sources.js' */

/** @typedef {{ module: WebAssembly.Module, fileHandle: any, filter: CodeFilter, images: Part[] }} BatchRequest */
/** @typedef {{ snapshot: Snapshot, diagnostics: ReaderDiagnostic[] }} BatchResult */

/** @typedef {Omit<import('./types.js').WebWorker, 'terminate'>} WorkerPort A worker's global scope, or its `parentPort` in Node. */

/** @type {(request: BatchRequest, source: Source) => Promise<BatchResult>} */
function readBatch({ module, filter, images }, source) {
  getReadersModule(module);
  return Reader.withReader(filter, async (reader) => {
    const walker = createBinaryWalker(reader, source);
    const countDecompressedBytes = createDecompressionCounter(source.size);
    for (const image of images) {
      await walker.walkPart(image, (part) => countDecompressedBytes(part.expandedSize));
    }
    return { snapshot: reader.createSnapshot(), diagnostics: walker.getDiagnostics() };
  });
}

/**
 * Posts `isReady`, then one message for each request, in order. After a failure the message has no
 * `result`, and the calling thread reads that batch.
 * @param {WorkerPort} port
 * @param {(fileHandle: any) => Source} openSource
 */
export function serveBatches(port, openSource) {
  let lastBatch = Promise.resolve();
  port.addEventListener('message', ({ data }) => {
    lastBatch = lastBatch.then(async () => {
      const result = await readBatch(data, openSource(data.fileHandle)).catch(() => undefined);
      port.postMessage({ result });
    });
  });
  port.postMessage({ isReady: true });
}
