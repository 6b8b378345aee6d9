// Distributes a large binary's GPU images between the calling thread and workers.
import { getReadersModule } from './wasm-instance.js';

/** @import { Part, Reader, ReaderDiagnostic } from './reader.js' */
/** @import { BatchRequest, BatchResult } from './serve-batches.js' */
/** @import { Source } from './sources.js' */

/**
 * The parts of a worker pool that differ between Node and a browser.
 * @typedef {object} WorkerPlatform
 * @property {number} coreCount
 * @property {(source: Source) => unknown} getFileHandle A value that can be posted to a worker to
 *   open `source`, or false.
 * @property {() => import('./types.js').WebWorker} startWorker
 * @property {() => Promise<unknown>} [yieldToEventLoop] Lets messages arrive, if reads are synchronous.
 */

/**
 * The batches of one file.
 * @typedef {object} BatchQueue
 * @property {Omit<BatchRequest, 'images'>} request
 * @property {Part[][]} batches
 * @property {number} nextIndex The first unassigned batch.
 * @property {[batchIndex: number, BatchResult][]} results Received from workers, and not yet appended.
 */

/** Each thread adds about 50 MB, and beyond this count the serial work dominates. */
const MAX_THREADS = 4;
/** With fewer bytes of images, the work is nearly done before a worker has started. */
const MIN_PARALLEL_BYTES = 160e6;
/** A batch takes a few milliseconds, so that all threads finish together. */
const BATCH_BYTES = 4e6;
/** A worker has several batches queued, since its results are received only between local batches. */
const MAX_PENDING_BATCHES = 3;

/** @param {Part} image */
export const getImageBytes = ({ size, expandedSize }) => size + expandedSize;

/** @param {Part[]} images */
function createBatches(images) {
  /** @type {Part[][]} */
  const batches = [];
  let batchBytes = BATCH_BYTES;
  for (const image of images) {
    if (batchBytes >= BATCH_BYTES) {
      batches.push([]);
      batchBytes = 0;
    }
    batches[batches.length - 1].push(image);
    batchBytes += getImageBytes(image);
  }
  return batches;
}

/**
 * @param {WorkerPlatform} platform
 * @param {() => BatchQueue | undefined} getQueue The queue that the worker takes batches from.
 */
function startPoolWorker(platform, getQueue) {
  const worker = platform.startWorker();
  let isReady = false;
  /** @type {[BatchQueue, batchIndex: number][]} In the order posted. */
  const pending = [];
  function assignBatches() {
    const queue = getQueue();
    while (isReady && queue && pending.length < MAX_PENDING_BATCHES) {
      // Near the end it queues no extra batch, which the calling thread could be reading.
      if (queue.batches.length - queue.nextIndex <= pending.length) return;
      worker.postMessage({ ...queue.request, images: queue.batches[queue.nextIndex] });
      pending.push([queue, queue.nextIndex++]);
    }
  }
  function terminate() {
    isReady = false;
    worker.terminate();
  }
  worker.addEventListener('message', ({ data }) => {
    const [queue, batchIndex = 0] = pending.shift() ?? [];
    if (data.isReady) isReady = true;
    else if (data.result) queue?.results.push([batchIndex, data.result]);
    else if (queue === getQueue()) terminate();
    assignBatches();
  });
  for (const type of ['error', 'messageerror']) worker.addEventListener(type, terminate);
  return { assignBatches, terminate };
}

export class WorkerPool {
  #platform;
  /** @type {ReturnType<typeof startPoolWorker>[]} */
  #workers = [];
  /** @type {BatchQueue | undefined} Set during `readImages`. */
  #queue;

  /** @param {WorkerPlatform} platform */
  constructor(platform) {
    this.#platform = platform;
  }

  /** @param {Source} source */
  canShare(source) {
    return Boolean(this.#platform.getFileHandle(source));
  }

  /**
   * Starts the workers if `imageBytes` justifies them, and returns whether to use them.
   * @param {number} imageBytes
   */
  startWorkers(imageBytes) {
    if (imageBytes < MIN_PARALLEL_BYTES) return false;
    const workerCount = Math.min(this.#platform.coreCount, MAX_THREADS) - 1;
    while (this.#workers.length < workerCount) {
      this.#workers.push(startPoolWorker(this.#platform, () => this.#queue));
    }
    return workerCount > 0;
  }

  /**
   * Appends the records of `images` to `reader`, in file order.
   * @param {Source} source
   * @param {Part[]} images
   * @param {Reader} reader
   * @param {(images: Part[]) => Promise<void>} readLocally
   * @returns {Promise<ReaderDiagnostic[]>} Those from the workers.
   */
  async readImages(source, images, reader, readLocally) {
    const batches = createBatches(images);
    const fileHandle = this.#platform.getFileHandle(source);
    const request = { module: getReadersModule(), fileHandle, filter: reader.filter };
    /** @type {BatchQueue} */
    const queue = { request, batches, nextIndex: 0, results: [] };
    /** @type {ReaderDiagnostic[][]} */
    const diagnostics = [];
    /** @type {{ start: number, end: number }[]} Each finished batch's records in `reader`. */
    const ranges = [];

    /** @param {number} batchIndex Read on this thread, unless a worker's result has arrived. */
    const finishBatch = async (batchIndex) => {
      await this.#platform.yieldToEventLoop?.();
      for (const [index, result] of queue.results.splice(0)) {
        if (ranges[index]) continue;
        const start = reader.kernelCount;
        reader.appendSnapshot(result.snapshot);
        diagnostics[index] = result.diagnostics;
        ranges[index] = { start, end: reader.kernelCount };
      }
      if (ranges[batchIndex]) return;
      const start = reader.kernelCount;
      await readLocally(batches[batchIndex]);
      ranges[batchIndex] = { start, end: reader.kernelCount };
    };
    try {
      this.#queue = queue;
      for (const worker of this.#workers) worker.assignBatches();
      while (queue.nextIndex < batches.length) await finishBatch(queue.nextIndex++);
      // This thread never waits, so a slow or failed worker cannot block it.
      for (let index = batches.length - 1; index >= 0; index--) {
        if (!ranges[index]) await finishBatch(index);
      }
    } finally {
      this.#queue = undefined;
    }
    reader.reorderKernels(ranges);
    return diagnostics.flat();
  }

  terminate() {
    for (const worker of this.#workers) worker.terminate();
  }
}
