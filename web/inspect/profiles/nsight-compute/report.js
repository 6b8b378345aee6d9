// Nsight Compute's report file, .ncu-rep: blocks of size-prefixed Protocol Buffers messages.
// The field numbers are those of ProfilerReport.proto, which comes with the tool.
import { PbfReader } from 'pbf';
import { MAX_NAME_BYTES } from '../../generated/layout.js';
import { toDimensions } from '../numbers.js';
import { NO_NSIGHT_LAUNCHES, NsightCollector } from './collector.js';
import { findMetric } from './metrics.js';

/** @import { Source } from '../../sources.js' */
/** @import { NsightLaunch } from './collector.js' */

/** @typedef {(import('./metrics.js').Metric | undefined)[]} MetricTable By string table index. */
/** @typedef {{ size: number, end: number, isComplete: boolean }} Message */

const BLOCK = { sources: 1, results: 2, strings: 4, payloadSize: 5 };
/** The fields that count ranges, command lists and graphs. */
const RANGE_COUNT_FIELDS = [7, 8, 9];
const RESULT = { mangledName: 5, grid: 10, block: 11, metric: 13 };
const METRIC = { name: 1, value: 2 };
const VALUE = { string: 1, float: 2, double: 3, uint32: 4, uint64: 5 };
const MAGIC_BYTES = 4;
const SIZE_BYTES = 4;
/** Results with every source line's counters reach tens of megabytes. */
const MAX_MESSAGE_BYTES = 500e6;

/** @type {(pbf: PbfReader, metrics: MetricTable) => { sources: number, results: number, rangeCount: number, payloadSize: number }} */
const parseBlockHeader = (pbf, metrics) =>
  pbf.readFields(
    (field, header) => {
      if (field === BLOCK.sources) header.sources = pbf.readVarint();
      else if (field === BLOCK.results) header.results = pbf.readVarint();
      else if (field === BLOCK.payloadSize) header.payloadSize = pbf.readVarint();
      else if (RANGE_COUNT_FIELDS.includes(field)) header.rangeCount += pbf.readVarint();
      // String indexes continue from the previous blocks.
      else if (field === BLOCK.strings)
        pbf.readMessage(() => metrics.push(findMetric(pbf.readString())), null);
    },
    { sources: 0, results: 0, rangeCount: 0, payloadSize: 0 },
  );

/** @param {PbfReader} pbf */
const parseDimensions = (pbf) =>
  toDimensions(
    pbf.readMessage(
      (field, sizes) => {
        if (field <= sizes.length) sizes[field - 1] = pbf.readVarint();
      },
      [0, 0, 0],
    ),
  );

/** @param {PbfReader} pbf */
function parseValue(pbf) {
  /** @type {string | number | undefined} */
  let value;
  pbf.readMessage((field) => {
    if (field === VALUE.string) value = pbf.readString();
    else if (field === VALUE.float) value = Number(pbf.readFloat().toPrecision(7));
    else if (field === VALUE.double) value = pbf.readDouble();
    else if (field === VALUE.uint32 || field === VALUE.uint64) value = pbf.readVarint();
  }, null);
  return value;
}

/** @type {(pbf: PbfReader, metrics: MetricTable, launch: NsightLaunch) => void} */
function parseMetric(pbf, metrics, launch) {
  const end = pbf.readVarint() + pbf.pos;
  // A result has thousands of metrics. Each starts with its name, so nearly all are skipped unparsed.
  const metric = pbf.nextField(end) === METRIC.name ? metrics[pbf.readVarint()] : undefined;
  if (metric) {
    const value = pbf.nextField(end) === METRIC.value ? parseValue(pbf) : undefined;
    if (metric === 'deviceName') launch.deviceName = String(value ?? '');
    else if (typeof value !== 'number' || !(value >= 0 && value < Infinity))
      launch.metrics[metric] = null;
    else launch.metrics[metric] = { value: metric === 'duration' ? value / 1000 : value, error: 0 };
  }
  pbf.pos = end;
}

/** @type {(pbf: PbfReader, metrics: MetricTable) => NsightLaunch} */
const parseResult = (pbf, metrics) =>
  pbf.readFields(
    (field, launch) => {
      if (field === RESULT.mangledName) launch.name = pbf.readString().slice(0, MAX_NAME_BYTES);
      else if (field === RESULT.grid) launch.grid = parseDimensions(pbf);
      else if (field === RESULT.block) launch.block = parseDimensions(pbf);
      else if (field === RESULT.metric) parseMetric(pbf, metrics, launch);
    },
    /** @type {NsightLaunch} */ ({ name: '', metrics: {} }),
  );

/**
 * The range of the size-prefixed message at `offset`. It can end after the source does.
 * @type {(source: Source, offset: number) => Promise<Message>}
 */
async function locateMessage(source, offset) {
  const start = offset + SIZE_BYTES;
  if (start > source.size) return { size: 0, end: start, isComplete: false };
  const bytes = await source.read(offset, SIZE_BYTES);
  const size = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return { size, end: start + size, isComplete: size > 0 && start + size <= source.size };
}

/**
 * Returns undefined if the message is corrupt or truncated.
 * @type {<T>(source: Source, message: Message, parse: (pbf: PbfReader) => T) => Promise<T | undefined>}
 */
async function parseMessage(source, { size, end, isComplete }, parse) {
  if (!isComplete || size > MAX_MESSAGE_BYTES) return undefined;
  const pbf = new PbfReader(await source.read(end - size, size));
  try {
    const parsed = parse(pbf);
    return pbf.pos === size ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {import('../../job.js').Job} job
 * @param {Source} source
 */
export async function readNcuReport(job, source) {
  const { file } = job;
  const launches = new NsightCollector(job);
  const warnCorrupt = (/** @type {number} */ offset) =>
    launches.addWarning(
      'damaged',
      `corrupt Nsight Compute report at byte ${offset}; launches there may be missing`,
    );
  /** @type {MetricTable} */
  const metrics = [];
  let rangeCount = 0;
  const fileHeader = await locateMessage(source, MAGIC_BYTES);
  if (!fileHeader.isComplete) warnCorrupt(0);

  /** @type {(offset: number, header: ReturnType<typeof parseBlockHeader>) => Promise<void>} */
  async function readBlock(offset, { sources, results, payloadSize }) {
    const end = offset + payloadSize;
    for (let entry = 0; entry < sources + results; entry++) {
      const message = await locateMessage(source, offset);
      if (!message.isComplete || message.end > end) return warnCorrupt(offset);
      // A block's results follow its sources.
      if (entry >= sources) {
        const launch = await parseMessage(source, message, (pbf) => parseResult(pbf, metrics));
        if (launch) launches.add(launch);
        else warnCorrupt(offset);
      }
      offset = message.end;
      await job.reportProgress(offset / source.size);
    }
  }

  for (let offset = fileHeader.end; offset < source.size; ) {
    const message = await locateMessage(source, offset);
    const header = await parseMessage(source, message, (pbf) => parseBlockHeader(pbf, metrics));
    if (!header) {
      // Only this header gives the next block's offset and first string index.
      warnCorrupt(offset);
      break;
    }
    rangeCount += header.rangeCount;
    await readBlock(message.end, header);
    offset = message.end + header.payloadSize;
  }
  if (rangeCount)
    file.addWarning(
      'skipped-ranges',
      `${rangeCount === 1 ? '1 result is' : `${rangeCount} results are`} for an entire range, graph or command list, which has no single occupancy; run ncu with --replay-mode kernel and --graph-profiling node`,
    );
  if (!file.warnings.length) file.emptyReason = NO_NSIGHT_LAUNCHES;
  launches.addRecords();
}
