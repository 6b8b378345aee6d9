// rocprofv3's JSON: one line, often above the maximum string length.
import { readJsonItems } from '../json-items.js';
import { NO_ROCPROF_DISPATCHES } from '../messages.js';
import { DispatchCollector, SYMBOL_FIELDS } from './collector.js';

const ITEM_FILTER = {
  keys: ['agents', 'kernel_symbols', 'kernel_dispatch', 'counter_collection'],
  markers: ['cu_count', 'kernel_name', 'dispatch_info'],
};

/** @param {unknown} value */
const toNumber = (value) => (typeof value === 'number' ? value : Number.NaN);
/** @param {any} size */
const getAxes = (size) => [size?.x, size?.y, size?.z];

/**
 * @param {import('../../job.js').Job} job
 * @param {AsyncIterable<Uint8Array>} chunks
 */
export async function readRocprofJson(job, chunks) {
  const dispatches = new DispatchCollector(job);
  /** IDs are unique only within a process, and a repeated array key starts the next process. */
  let processIndex = 0;
  /** @type {string[]} The array keys seen in the current process. */
  let keys = [];
  /** @type {Set<number>} A dispatch with counters is listed twice if it is also traced. */
  const seenDispatchIds = new Set();
  const qualifyId = (/** @type {unknown} */ number) => `${processIndex} ${toNumber(number)}`;

  /** @param {any} dispatch */
  function addDispatch({ dispatch_info: info, start_timestamp, end_timestamp }) {
    if (seenDispatchIds.has(info?.dispatch_id)) return;
    if (typeof info?.dispatch_id === 'number') seenDispatchIds.add(info.dispatch_id);
    const start = toNumber(start_timestamp);
    dispatches.addDispatch(qualifyId(info?.kernel_id), qualifyId(info?.agent_id?.handle), {
      workItems: getAxes(info?.grid_size),
      workgroup: getAxes(info?.workgroup_size),
      totalShared: info?.group_segment_size,
      scratch: info?.private_segment_size,
      start,
      nanoseconds: toNumber(end_timestamp) - start,
    });
  }

  await readJsonItems(job, chunks, ITEM_FILTER, (item, key) => {
    if (key !== keys.at(-1)) {
      if (keys.includes(key)) {
        processIndex++;
        keys = [];
        seenDispatchIds.clear();
      }
      keys.push(key);
    }
    if (key === 'agents') {
      dispatches.addAgent(qualifyId(item.id?.handle), item.name, item.product_name, item.cu_count);
    } else if (key === 'kernel_symbols') {
      const values = SYMBOL_FIELDS.map((field) => item[field]);
      dispatches.addSymbol(qualifyId(item.kernel_id), values);
    } else {
      addDispatch(item.dispatch_data ?? item);
    }
  });
  if (!job.file.warnings.length) job.file.emptyReason = NO_ROCPROF_DISPATCHES;
  dispatches.addRecords();
}
