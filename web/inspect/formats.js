// The table of all formats, each detected by its content.
import { ARCHIVE_FORMATS } from './archives/formats.js';
import { PROFILE_FORMATS } from './profiles/index.js';
import { readBinary } from './read-binary.js';
import { addReaderDiagnostics } from './reader-diagnostics.js';
import { UNREADABLE_BINARIES, UNREADABLE_TEXT } from './unreadable.js';

/** @import { Format, Job } from './job.js' */
/** @import { ReaderDiagnostic } from './reader.js' */

const LOG_CHUNK_LENGTH = 1 << 18;
/** @type {ReaderDiagnostic['kind'][]} These identify a build log, even one without kernels. */
const BUILD_LOG_KINDS = ['deviceCode', 'otherTarget', 'ptx', 'lto'];
/** The output of deviceQuery, rocminfo or nvidia-smi. */
const GPU_LISTING_SIGNATURE =
  /CUDA Capability Major|Name:[ \t]+gfx\d|NVIDIA-SMI \d|GPU +Name +(?:Persistence|TCC|Driver)|NVSMI LOG|\(UUID: GPU-/;
const MAX_GPU_NAMES_LENGTH = 4096;

/** @type {(job: Job, text: string) => Promise<void>} */
async function readLog({ file, reader, reportProgress }, text) {
  const initialCount = reader.kernelCount;
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + LOG_CHUNK_LENGTH;
    if (Number(text.codePointAt(end - 1)) > 0xffff) end++; // Keeps a surrogate pair together.
    reader.readLog(text.slice(start, end), end >= text.length);
    await reportProgress(end / text.length);
  }
  const diagnostics = reader.getDiagnostics();
  file.isLog ||=
    reader.kernelCount > initialCount ||
    diagnostics.some(({ kind }) => BUILD_LOG_KINDS.includes(kind));
  // Other text in a collection, such as a minified script, can resemble a corrupt log.
  if (file.isLog || !file.isInCollection) addReaderDiagnostics(file, diagnostics, 'line');
  if (!file.isInCollection && /^\.version \d/m.test(text.slice(0, 4096))) file.hints.add('ptx');
}

/** @param {import('./input-file.js').InputFile} file */
const isRecognized = ({ isLog, emptyReason, kernels, gpus, warnings, otherTargets }) =>
  isLog || emptyReason || kernels.length || gpus.length || warnings.length || otherTargets.size;

/** @type {Format[]} In the order tried; those that read the entire text come after the others. */
export const FORMATS = [
  { inputType: 'text', matches: () => true, read: readLog },
  {
    inputType: 'text',
    // A package's documentation may quote a listing, which does not describe the user's machine.
    matches: (text, { file }) => !file.archive && GPU_LISTING_SIGNATURE.test(text),
    read: async ({ file }, text) =>
      (await import('./gpu-listings/read.js')).readListings(file, text),
  },
  ...UNREADABLE_BINARIES,
  ...ARCHIVE_FORMATS,
  UNREADABLE_TEXT,
  ...PROFILE_FORMATS,
  {
    inputType: 'text',
    // The output of `nvidia-smi --query-gpu` has no signature, so this is the fallback.
    matches: (text, { file }) =>
      text.length < MAX_GPU_NAMES_LENGTH && !file.isInCollection && !isRecognized(file),
    read: async ({ file }, text) =>
      (await import('./gpu-listings/read.js')).readGpuNames(file, text),
  },
  {
    inputType: 'source',
    matches: (head, job) => job.reader.isBinary(head.bytes),
    read: readBinary,
  },
];
