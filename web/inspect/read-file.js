// Detects a file's format from its content, and reads it and the files inside it.
import { OccupancyError } from '../util/error.js';
import { createSourceContent, createStreamContent, HEAD_BYTES } from './content.js';
import { FORMATS } from './formats.js';
import { MAX_NESTING } from './generated/layout.js';
import { InputFile } from './input-file.js';
import {
  createDecompressionCounter,
  createLimitError,
  isFileLimitError,
  MAX_FILE_BYTES,
  MAX_STRING_BYTES,
  MEMBER_COST_BYTES,
} from './limits.js';
import { createBytesSource, ReadError, readChunks } from './sources.js';
import { decodeContent, decodeUtf8, hasUtf16Bom } from './text.js';

/** @import { Content } from './content.js' */
/** @import { FileEntry } from './input-file.js' */
/** @import { CallContext, FileContext, Format, FormatRow, Head, Job, Member } from './job.js' */
/** @import { Source } from './sources.js' */

/**
 * In a collection, source code is skipped unopened. Packages hold thousands of such files, and a
 * comment that quotes a compiler's message would otherwise become a kernel.
 */
const SOURCE_CODE_NAME = /\.(?:pyi?|c|cc|cpp|cu|hip|h|hpp|cuh)$/;

/** @type {(context: CallContext & FileContext) => Job} */
function createJob(context) {
  /** @type {Job} */
  const job = {
    ...context,
    readText: (text) => readText(job, text),
    readSource: (source) => readSource(createNestedJob(job), source),
    readStream: (openStream) => readStream(job, openStream),
    readMember: (member, read) => readMember(job, member, read),
  };
  return job;
}

/** @param {Job} job */
function createNestedJob(job, reportProgress = job.reportProgress) {
  if (job.depth === MAX_NESTING) throw createLimitError('nestedTooDeeply');
  return createJob({ ...job, depth: job.depth + 1, reportProgress });
}

/**
 * Tries the formats whose `inputType` is a key of `inputs`, and returns whether one accepted the file.
 * @param {Job} job
 * @param {Head | string} sample
 * @param {{ [type in Format['inputType']]?: () => unknown }} inputs Each opens a format's input.
 * @param {number} [size] Of the file, in bytes.
 */
async function tryFormats(job, sample, inputs, size = 0) {
  for (const format of /** @type {FormatRow<Format['inputType'], any, any>[]} */ (FORMATS)) {
    const openInput = inputs[format.inputType];
    if (!openInput || !format.matches(sample, job)) continue;
    if (size > MAX_FILE_BYTES) throw createLimitError('fileTooLarge');
    job.usedFormats.add(format);
    const isDone = await format.read(job, await openInput());
    if (isDone ?? format.inputType !== 'text') return true;
  }
  return false;
}

/** @type {(job: Job, text: string) => Promise<void>} */
async function readText(job, text) {
  if (text.length > MAX_STRING_BYTES) throw createLimitError('textTooLarge');
  const headText = text.slice(0, HEAD_BYTES);
  const head = { bytes: new TextEncoder().encode(headText), text: headText };
  const openChunks = () =>
    readChunks(createBytesSource(new TextEncoder().encode(text)), job.reportProgress);
  if (await tryFormats(job, head, { chunks: openChunks })) return;
  await tryFormats(job, text, { text: () => text });
}

/** @type {(job: Job, content: Content) => Promise<void>} */
async function readContent(job, content) {
  // Formats that read chunks require UTF-8, so `readText` transcodes UTF-16 for them.
  const isUtf16 = hasUtf16Bom(content.head);
  const head = { bytes: content.head, text: decodeUtf8(content.head) };
  const inputs = { source: content.getSource, chunks: () => content.chunks };
  if (!isUtf16 && (await tryFormats(job, head, inputs, content.size))) return;
  const text = await decodeContent(content, job.file.isInCollection);
  if (text === undefined) return;
  await (isUtf16 ? readText(job, text) : tryFormats(job, text, { text: () => text }));
}

/** @type {(job: Job, source: Source) => Promise<void>} */
const readSource = async (job, source) =>
  readContent(job, await createSourceContent(source, job.reportProgress));

/** @type {(job: Job, openStream: () => AsyncIterable<Uint8Array>) => Promise<void>} */
async function readStream(job, openStream) {
  // Progress is measured in compressed bytes, which `openStream` reports.
  const nestedJob = createNestedJob(job, () => job.reportProgress(0));
  const content = await createStreamContent(async function* () {
    for await (const chunk of openStream()) {
      await nestedJob.reportProgress(0);
      yield chunk;
    }
  });
  await readContent(nestedJob, content).finally(content.close);
}

/** @type {(job: Job, member: Member, read: (job: Job) => unknown) => Promise<void>} */
async function readMember(job, { name, size, reportProgress = () => job.reportProgress(0) }, read) {
  job.countDecompressedBytes(MEMBER_COST_BYTES);
  await runJob({ ...job, file: job.file.addMember(name, size), reportProgress }, read);
  // If the member exceeded the archive's decompression limit, this throws for the archive too.
  job.countDecompressedBytes(0);
}

/**
 * An I/O error becomes a warning, and so does a limit error for a file in a collection.
 * @type {(context: CallContext & FileContext, read: (job: Job) => unknown) => Promise<void>}
 */
async function runJob(context, read) {
  const { file, files, reader } = context;
  reader.startFile(files.push(file) - 1);
  const initialCount = reader.kernelCount;
  try {
    const isSkipped = file.isInCollection && SOURCE_CODE_NAME.test(file.name ?? '');
    if (!isSkipped) await read(createJob(context));
  } catch (error) {
    if (error instanceof ReadError) {
      file.addWarning('unreadable', `cannot read the file: ${error.message}`);
    } else if (file.isInCollection && isFileLimitError(error)) {
      file.addWarning(error.code, `kernels may be missing, because ${error.message}`);
    } else throw error;
  }
  file.isUsed ||= reader.kernelCount > initialCount;
  context.countLaunches(file.kernels.length);
}

/** @type {(call: CallContext, entry: FileEntry, reportProgress: Job['reportProgress']) => Promise<void>} */
export async function readFile(call, entry, reportProgress) {
  const file = new InputFile(entry);
  const countDecompressedBytes = createDecompressionCounter(file.size);
  const context = { ...call, file, depth: 0, reportProgress, countDecompressedBytes };
  try {
    await runJob(context, (job) => {
      const content = entry.open();
      if (typeof content === 'string') return readText(job, content);
      return readSource(job, content).finally(() => content.close?.());
    });
  } catch (error) {
    if (error instanceof OccupancyError && file.name) {
      error.message = `${file.name}: ${error.message}`;
    }
    throw error;
  }
}
