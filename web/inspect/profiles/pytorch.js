// The PyTorch profiler's Chrome trace, from CUDA, ROCm or Intel's XPU.
import { architectures, devices } from '../../lib/devices.js';
import { MAX_KERNELS } from '../generated/layout.js';
import { pushWithinLimit } from '../limits.js';
import { createGpuResolver, findDevice, formatSmArch, getCommonValue } from './gpus.js';
import { readJsonItems } from './json-items.js';
import { LaunchList } from './launches.js';
import { ROCPROF_V1_FILE } from './messages.js';
import { countThreads, toCount, toDimensions, toDuration, toGridInBlocks } from './numbers.js';

/** @import { Dimensions, Reported } from '../types.js' */
/** @import { ReportedGpu } from './gpus.js' */

/** @typedef {{ grid?: Dimensions, block?: Dimensions, shared?: number }} Shape */
/** @typedef {Shape & { countsWorkItems: boolean }} HipCall */

const ITEM_FILTER = {
  keys: ['traceEvents', 'deviceProperties', ''],
  markers: ['kernel', 'Kernel', 'grid', 'computeMajor', 'maxComputeUnits', 'KernelName'],
};
const MAX_GPUS = 1024;
const CALLS_IN_WORK_ITEMS = /^hip(?:Ext|Hcc)ModuleLaunchKernel/;
/** A device property that only the ROCm build writes. */
const ROCM_PROPERTY = 'maxSharedMemoryPerMultiProcessor';

/**
 * ROCm's major and minor versions give only a prefix: 9 and 0 match gfx908, gfx90a and others.
 * @param {string} prefix
 * @param {ReportedGpu} reportedGpu
 */
function inferAmdArch(prefix, { name, multiProcessorCount }) {
  const hasPrefix = (/** @type {{ arch: string }} */ { arch }) => arch.slice(0, -1) === prefix;
  const device = findDevice(name);
  if (device && hasPrefix(device)) return device.arch;
  const products = devices().filter(
    (product) => product.multiProcessorCount === multiProcessorCount,
  );
  const [byVersion, bySmCount] = [architectures(), products].map((list) =>
    getCommonValue(list.filter(hasPrefix).map(({ arch }) => arch)),
  );
  return byVersion ?? bySmCount;
}

/**
 * @param {any} properties An item of `deviceProperties`.
 * @param {boolean} hasHipCalls
 * @returns {ReportedGpu & { vendor?: string }}
 */
function parseDeviceProperties(properties, hasHipCalls) {
  const name = typeof properties.name === 'string' && properties.name ? properties.name : undefined;
  const gpu = { name, multiProcessorCount: toCount(properties.numSms) };
  const [major, minor] = [toCount(properties.computeMajor), toCount(properties.computeMinor)];
  const isRocm =
    hasHipCalls ||
    ROCM_PROPERTY in properties ||
    properties.warpSize === 64 ||
    /\b(AMD|Radeon|Instinct)\b/i.test(name ?? '');
  if (isRocm) return { ...gpu, arch: inferAmdArch(`gfx${major}${minor}`, gpu), vendor: 'amd' };
  const arch = formatSmArch(major, minor);
  if (arch) return { ...gpu, arch, vendor: 'nvidia' };
  return { ...gpu, vendor: 'maxComputeUnits' in properties ? 'intel' : undefined };
}

/** @type {(args: any) => Shape} */
const parseShape = (args) => ({
  grid: toDimensions(args?.grid),
  block: toDimensions(args?.block),
  shared: toCount(args?.['shared memory']),
});

/** @param {unknown} value */
const toKey = (value) =>
  typeof value === 'number' || typeof value === 'string' ? value : undefined;

/** The devices, HIP calls and kernel events of a trace, which come in any order. */
class Trace {
  /** @type {LaunchList<Reported & { device: unknown }>} */
  launches = new LaunchList();
  /** @type {Map<unknown, object>} */
  gpus = new Map();
  /** @type {Map<unknown, HipCall>} By correlation ID. Only these have a ROCm launch's full shape. */
  hipCalls = new Map();
  /** rocprof v1 writes a Chrome trace too. */
  isFromRocprof = false;
  /** @type {(Shape & { name: string, device: unknown, correlation: unknown, registers?: number, start: number, duration?: number })[]} */
  #kernelEvents = [];

  /** @param {any} event */
  addEvent({ cat, name: rawName, args, ts, dur }) {
    const name = typeof rawName === 'string' ? rawName : '';
    const correlation = toKey(args?.correlation);
    this.isFromRocprof ||= Boolean(args?.KernelName);
    if (cat === 'kernel' || cat === 'Kernel') {
      pushWithinLimit(this.#kernelEvents, {
        name: this.launches.internName(name),
        device: toKey(args?.device),
        correlation,
        registers: toCount(args?.['registers per thread']),
        start: Number(toKey(ts)),
        duration: toDuration(dur),
        ...parseShape(args),
      });
    } else if (
      name.startsWith('hip') &&
      args?.grid &&
      correlation !== undefined &&
      this.hipCalls.size < MAX_KERNELS
    ) {
      this.hipCalls.set(correlation, {
        countsWorkItems: CALLS_IN_WORK_ITEMS.test(name),
        ...parseShape(args),
      });
    }
  }

  /** Adds each kernel event to `launches`, with the shape from its HIP call if there is one. */
  joinEventsWithCalls() {
    for (const event of this.#kernelEvents.splice(0)) {
      const { name, device, registers, shared, start, duration } = event;
      const call = this.hipCalls.get(event.correlation);
      const block = call?.block ?? event.block;
      const grid = call?.grid ?? event.grid;
      this.launches.add(
        name,
        { device, block, registers, totalShared: shared, dynamicShared: call?.shared },
        { grid: call?.countsWorkItems ? toGridInBlocks(grid, block) : grid, start, duration },
      );
    }
  }
}

/**
 * Returns a function that maps an event's device ID to its GPU. On ROCm the ID can be an agent
 * index, which counts CPUs too, and then identifies a GPU only if all GPUs are equal.
 * @type {(job: import('../job.js').Job, trace: Trace) => (device: unknown) => import('./gpus.js').Gpu}
 */
function createGpuLookup(job, { gpus, hipCalls, launches }) {
  const gpuById = new Map(
    [...gpus].map(([id, properties]) => [id, parseDeviceProperties(properties, hipCalls.size > 0)]),
  );
  const allGpus = [...gpuById.values()];
  const vendor = hipCalls.size ? 'amd' : getCommonValue(allGpus.map((gpu) => gpu.vendor));
  const resolveGpu = createGpuResolver(job, vendor);
  const commonGpu = getCommonValue(allGpus.map(resolveGpu));
  const areDeviceIds =
    vendor !== 'amd' || launches.variants.every(({ attributes }) => gpuById.has(attributes.device));
  return (device) => commonGpu ?? resolveGpu((areDeviceIds && gpuById.get(device)) || {});
}

/**
 * @param {import('../job.js').Job} job
 * @param {AsyncIterable<Uint8Array> | Uint8Array[]} chunks The JSON, in UTF-8.
 */
export async function readPytorchTrace(job, chunks) {
  const trace = new Trace();
  await readJsonItems(job, chunks, ITEM_FILTER, (item, key) => {
    if (key !== 'deviceProperties') trace.addEvent(item);
    else if (trace.gpus.size < MAX_GPUS) trace.gpus.set(item.id ?? trace.gpus.size, item);
  });
  trace.joinEventsWithCalls();
  job.file.emptyReason = trace.isFromRocprof
    ? ROCPROF_V1_FILE
    : 'the trace has no GPU launches; profile with activities=[ProfilerActivity.CUDA], or XPU on an Intel GPU';
  const getGpu = createGpuLookup(job, trace);
  trace.launches.addRecords(job, ({ device, block, registers, totalShared, dynamicShared }) => {
    const blockSize = countThreads(block);
    if (registers === undefined || !blockSize)
      job.file.addWarning(
        'lacks-registers',
        'the trace omits the registers or block size of some launches, so their occupancy is a best case; read the binary for those, or on AMD run rocprofv3 --kernel-trace',
      );
    return {
      gpu: getGpu(device),
      reported: { registers, totalShared, dynamicShared, block },
      // The total is passed as dynamic, because static shared memory cannot exceed 48 KiB.
      kernel: { blockSize, registers, dynamicShared: totalShared ?? dynamicShared },
    };
  });
}
