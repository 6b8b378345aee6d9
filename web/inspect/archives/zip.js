// Zip files, including wheels and .conda packages.
import { readChunks } from '../sources.js';
import { inflateChunks } from '../streams.js';
import { openEntryData, readEntries } from './zip-directory.js';

/** @import { Job } from '../job.js' */
/** @import { Source } from '../sources.js' */

const METHOD = { stored: 0, deflated: 8 };

/** @param {unknown} error I/O errors and aborts are rethrown. */
function ignoreRangeError(error) {
  if (!(error instanceof RangeError)) throw error;
  return undefined;
}

/** @type {(job: Job, source: Source, entry: Awaited<ReturnType<typeof readEntries>>[0]) => Promise<void>} */
async function readEntry(job, source, entry) {
  if (entry.isEncrypted || !Object.values(METHOD).includes(entry.method)) {
    const feature = entry.isEncrypted ? 'encrypted' : `compressed with method ${entry.method}`;
    const message = `cannot read a zip member that is ${feature}; extract the archive with 7z x FILE`;
    return job.file.addWarning('unsupported', message);
  }
  const onCorrupt = () =>
    job.file.addWarning('damaged', 'the zip member is corrupt; its kernels may be missing');
  const data = await openEntryData(source, entry).catch(ignoreRangeError);
  if (!data) return onCorrupt();
  if (entry.method === METHOD.stored) {
    if (data.size !== entry.size) return onCorrupt();
    // Entries can overlap, so stored ones count towards the decompression limit too.
    job.countDecompressedBytes(data.size);
    return job.readSource(data);
  }
  return job.readStream(async function* () {
    const compressedChunks = readChunks(data, job.reportProgress);
    let size = 0;
    for await (const chunk of inflateChunks(compressedChunks, 'deflate-raw', onCorrupt)) {
      size += chunk.length;
      job.countDecompressedBytes(chunk.length);
      yield chunk;
    }
    if (size !== entry.size) onCorrupt();
  });
}

/** @type {(job: Job, source: Source) => Promise<void>} */
export async function readZip(job, source) {
  const entries = await readEntries(source).catch(ignoreRangeError);
  if (!entries) {
    return job.file.addWarning(
      'damaged',
      "the zip file's central directory is corrupt or truncated; download it again, or repair it with zip -FF FILE --out repaired.zip",
    );
  }
  job.file.memberCount = 0;
  let doneBytes = 0;
  for (const entry of entries.filter(({ size }) => size)) {
    /** @param {number} fraction */
    const reportProgress = (fraction) =>
      job.reportProgress((doneBytes + fraction * entry.compressedSize) / source.size);
    await job.readMember({ ...entry, reportProgress }, (member) =>
      readEntry(member, source, entry),
    );
    doneBytes += entry.compressedSize;
  }
}
