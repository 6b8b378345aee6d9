// The profilers' entries in the format table. Each reader is imported on first use.

/** @import { Format, Job } from '../job.js' */

const NSYS_TRACE_COMMAND = 'nsys stats --report cuda_gpu_trace --format csv:mem=B FILE.nsys-rep';
// Each report's signature is tested on the entire text, and by a table's reader on each line.
/** The comma is in a lookbehind, because starting a match at every comma of a long log is slow. */
const NCU_TEXT = /Context\s+\d+,\s+Stream\s|nvocations(?<=,\s+(?:I|\d+\s+i)nvocations)/;
const NCU_CSV = /metric[ _]*name|launch[ _]+(?:registers|block)|gpu[ _]+time[ _]+duration/i;
const GPU_TRACE = /Reg\/Trd|Regs\*|Static[ _]*SMem/i;
const ROCPROF_CSV = /\bwgr\b|\bworkgroup[ _]*size|gfx[ _]*target[ _]*version|workload[ _]*name/i;
/** Pasted JSON may follow a code fence or a comment. */
const JSON_START = /^(?:\s*(?:```|\/\/|#).*\r?\n){0,3}\s*[{[]\s*["{]/;
const TRACE_KEY = /"(?:traceEvents|deviceProperties|baseTimeNanoseconds|displayTimeUnit|ph)"\s*:/;

/** @type {(text: string, key: RegExp) => boolean} */
const isJsonWithKey = (text, key) => JSON_START.test(text) && key.test(text);

/** @type {(key: RegExp, read: (job: Job, chunks: AsyncIterable<Uint8Array>) => unknown) => Format} */
const createJsonFormat = (key, read) => ({
  inputType: 'chunks',
  matches: (head) => isJsonWithKey(head.text, key),
  read,
});

/** @type {(signatures: RegExp[], read: (job: Job, text: string) => unknown) => Format} */
const createTextReportFormat = (signatures, read) => ({
  inputType: 'text',
  matches: (text) => signatures.some((signature) => signature.test(text)),
  read,
});

/** @type {[signature: RegExp, reason: string][]} Output that lists no launches, and what to read instead. */
const SUMMARIES = [
  [/>\s*Reg\/Trd\s*</, `it is Nsight Systems' trace as HTML; run ${NSYS_TRACE_COMMAND}`],
  [
    /Total Time.{0,20}Instances/,
    `it is an Nsight Systems summary, which has no registers or shared memory; read the .sqlite export, or run ${NSYS_TRACE_COMMAND}`,
  ],
  [
    /==\d+== (?:Profiling|Metric|Event) result:/,
    "it is nvprof's summary, which has no registers or shared memory; run nvprof --print-gpu-trace",
  ],
  [
    /Calls"?,"?TotalDurationNs/,
    "it is rocprof's statistics, which have no registers or LDS; read the kernel_trace.csv, results.csv or .db of the same run",
  ],
];

/** @type {Format[]} */
export const PROFILE_FORMATS = [
  {
    inputType: 'source',
    matches: (head) => head.text.startsWith('NVR\0'),
    read: async (job, source) =>
      (await import('./nsight-compute/report.js')).readNcuReport(job, source),
  },
  {
    inputType: 'source',
    matches: (head) => head.text.startsWith('SQLite format 3\0'),
    read: async (job, source) => (await import('./databases.js')).readDatabase(job, source),
  },
  createJsonFormat(/"rocprofiler-sdk-tool"\s*:/, async (job, chunks) =>
    (await import('./rocprof/json.js')).readRocprofJson(job, chunks),
  ),
  createJsonFormat(/"(?:nbformat|cell_type)"\s*:/, async (job, chunks) =>
    (await import('./notebook.js')).readNotebook(job, chunks),
  ),
  createJsonFormat(/"Reg\/Trd"\s*:/, async (job, chunks) =>
    (await import('./nsight-systems/trace.js')).readGpuTraceJson(job, chunks),
  ),
  createJsonFormat(TRACE_KEY, async (job, chunks) =>
    (await import('./pytorch.js')).readPytorchTrace(job, chunks),
  ),
  {
    // A trace whose leading metadata is longer than the head.
    inputType: 'text',
    matches: (text) => isJsonWithKey(text, /"traceEvents"\s*:/),
    async read(job, text) {
      await (await import('./pytorch.js')).readPytorchTrace(job, [new TextEncoder().encode(text)]);
      return true;
    },
  },
  {
    inputType: 'text',
    matches: (text) => isJsonWithKey(text, /"num_warps"/),
    read: async ({ file }, text) => (await import('./triton.js')).readMetadata(file, text),
    finish: async (files) => (await import('./triton.js')).applyMetadata(files),
  },
  createTextReportFormat([/PROF==/, NCU_TEXT, NCU_CSV], async (job, text) =>
    (await import('./nsight-compute/cli-output.js')).readCliOutput(job, text, NCU_CSV, NCU_TEXT),
  ),
  createTextReportFormat([GPU_TRACE], async (job, text) =>
    (await import('./nsight-systems/trace.js')).readGpuTrace(job, text, GPU_TRACE),
  ),
  {
    ...createTextReportFormat([ROCPROF_CSV], async (job, text) =>
      (await import('./rocprof/csv.js')).readRocprofCsv(job, text, ROCPROF_CSV),
    ),
    finish: async (files) => (await import('./rocprof/csv.js')).addCsvRecords(files),
  },
  {
    inputType: 'text',
    matches: (_, { file }) => !file.isLog && !file.warnings.length,
    read({ file }, text) {
      file.emptyReason ??= SUMMARIES.find(([signature]) => signature.test(text))?.[1];
    },
  },
];
