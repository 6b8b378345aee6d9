// One call of `inspect`: reads each file, then combines the results.
import { sumBy } from '../util/collections.js';
import { clearDisplayNames } from './demangle.js';
import { explainEmptyFiles } from './empty-files.js';
import { MAX_KERNELS } from './generated/layout.js';
import { createLimitError } from './limits.js';
import { createMissingCodeWarnings } from './missing-code.js';
import { resolveSelection } from './options.js';
import { readFile } from './read-file.js';
import { Reader } from './reader.js';
import { addRecordWarnings } from './record-warnings.js';
import { collectRecords } from './records.js';
import { WorkerPool } from './worker-pool.js';

/** @import { FileEntry, InputFile } from './input-file.js' */
/** @import { InspectOptions } from './types.js' */

/** Reading yields to the event loop this often, so that an abort or a repaint can happen. */
const YIELD_INTERVAL_MS = 50;

/**
 * Returns a function that passes the bytes read so far to `onProgress`, and checks `signal`.
 * @param {InspectOptions} options
 * @param {number} total The size of all files, in bytes.
 */
function createProgressReporter({ signal, onProgress }, total) {
  let done = 0;
  let lastYieldTime = performance.now();
  return async (/** @type {number} */ bytes) => {
    if (!signal && !onProgress) return;
    done = Math.min(Math.max(done, Math.floor(bytes)), total);
    if (performance.now() - lastYieldTime >= YIELD_INTERVAL_MS) {
      onProgress?.({ done, total });
      await new Promise((resolve) => setTimeout(resolve));
      lastYieldTime = performance.now();
    }
    signal?.throwIfAborted();
  };
}

/**
 * @param {() => FileEntry[] | Promise<FileEntry[]>} listEntries Called once `options` are valid.
 * @param {InspectOptions} options
 * @param {import('./worker-pool.js').WorkerPlatform} [platform] Without it, no worker is started.
 * @returns {Promise<import('./types.js').InspectResult>}
 */
export async function inspectFiles(listEntries, options, platform) {
  const selection = await resolveSelection(options);
  const entries = await listEntries();
  const totalBytes = sumBy(entries, ({ size }) => size);
  const reportBytes = createProgressReporter(options, totalBytes);
  options.signal?.throwIfAborted();
  const workerPool = platform && new WorkerPool(platform);
  /** @type {InputFile[]} */
  const files = [];
  /** @type {Set<import('./job.js').Format>} */
  const usedFormats = new Set();
  clearDisplayNames();

  const filter = { targets: selection.targets, devices: selection.devices.map(({ arch }) => arch) };
  const deviceWarnings = await Reader.withReader(filter, async (reader) => {
    let launchCount = 0;
    const countLaunches = (/** @type {number} */ count) => {
      launchCount += count;
      if (launchCount + reader.kernelCount > MAX_KERNELS) throw createLimitError('tooManyKernels');
    };
    const call = { reader, selection, files, usedFormats, countLaunches, workerPool };
    try {
      let offset = 0;
      for (const entry of entries) {
        await readFile(call, entry, (fraction) =>
          reportBytes(offset + Math.min(fraction, 1) * entry.size),
        );
        offset += entry.size;
        await reportBytes(offset);
      }
    } finally {
      workerPool?.terminate();
    }
    collectRecords(reader, files, selection);
    return createMissingCodeWarnings(files, selection, reader.getMissingCode());
  });

  for (const format of usedFormats) await format.finish?.(files);
  for (const file of files) {
    await addRecordWarnings(file);
    if (file.member) for (const record of file.kernels) record.member = file.member;
  }
  const gpus = files.flatMap((file) => file.gpus);
  const generalWarnings = explainEmptyFiles(files, selection);
  options.onProgress?.({ done: totalBytes, total: totalBytes });
  options.signal?.throwIfAborted();
  return {
    kernels: files.length === 1 ? files[0].kernels : files.flatMap((file) => file.kernels),
    warnings: [...files.flatMap((file) => file.warnings), ...deviceWarnings, ...generalWarnings],
    ...(gpus.length > 0 && { gpus }),
  };
}
