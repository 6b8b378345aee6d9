// Reads a binary file, and distributes its GPU images to the worker pool if there is one.
import { createBinaryWalker, isImage } from './binary-walker.js';
import { PART, PART_KIND } from './generated/layout.js';
import { addReaderDiagnostics } from './reader-diagnostics.js';
import { getImageBytes } from './worker-pool.js';

/** @import { Part, ReaderDiagnostic } from './reader.js' */

const MAX_QUEUED_IMAGES = 10000;
const ZERO_PART = /** @type {Part} */ (
  Object.fromEntries(Object.keys(PART).map((key) => [key, 0]))
);

/**
 * @param {import('./job.js').Job} job
 * @param {import('./sources.js').Source} source
 * @returns {Promise<boolean>} False if the C does not recognize the format.
 */
export async function readBinary(job, source) {
  const { reader } = job;
  const walker = createBinaryWalker(reader, source);
  const pool = job.workerPool?.canShare(source) ? job.workerPool : undefined;
  /** @type {Part[]} */
  const queue = [];
  let imageBytes = 0;
  let isQueuing = false;
  /** @type {ReaderDiagnostic[][]} */
  const workerDiagnostics = [];

  /** @param {Part[]} images */
  async function readLocally(images) {
    for (const image of images) {
      await job.reportProgress(image.offset / source.size);
      await walker.walkPart(image, (part) => {
        if (part !== image) job.countDecompressedBytes(part.expandedSize);
      });
    }
  }
  async function flushQueue() {
    const images = queue.splice(0);
    if (!pool?.startWorkers(imageBytes)) return readLocally(images);
    workerDiagnostics.push(await pool.readImages(source, images, reader, readLocally));
  }

  const root = { ...ZERO_PART, kind: PART_KIND.indexOf('file'), size: source.size };
  await walker.walkPart(root, async (part) => {
    // Workers are useful only for a container, whose parts have a nonzero offset.
    if (pool && part.offset) isQueuing = true;
    job.countDecompressedBytes(part.expandedSize);
    await job.reportProgress(isQueuing ? 0 : part.offset / source.size);
    if (!isQueuing || !isImage(part)) return true;
    imageBytes += getImageBytes(part);
    pool?.startWorkers(imageBytes); // They load while the remaining images are listed.
    if (queue.push(part) === MAX_QUEUED_IMAGES) await flushQueue();
    return false;
  });
  await flushQueue();
  const diagnostics = [walker.getDiagnostics(), ...workerDiagnostics].flat();
  if (diagnostics.some(({ kind }) => kind === 'unknownFormat')) return false;
  addReaderDiagnostics(job.file, diagnostics, 'byte');
  job.file.missingCode = reader.getMissingCode();
  return true;
}
