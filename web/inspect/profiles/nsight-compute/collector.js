// Converts Nsight Compute's launches, from any of its formats, to records.
import { getVolume } from '../../../util/collections.js';
import { quoteKernelName } from '../../diagnostics.js';
import { MAX_NOTES_OF_A_KIND } from '../../generated/layout.js';
import { callOrUndefined, createGpuResolver } from '../gpus.js';
import { LaunchList } from '../launches.js';
import { NO_DURATIONS } from '../messages.js';
import { toCount, toDuration } from '../numbers.js';
import { inferKernel, listSizeCandidates } from './infer-kernel.js';

/** @import { Dimensions, SpecifiedKernel } from '../../types.js' */
/** @import { Description } from '../launches.js' */
/** @import { MetricValues } from './metrics.js' */

/**
 * @typedef {object} NsightLaunch
 * @property {string} name
 * @property {Dimensions} [grid]
 * @property {Dimensions} [block]
 * @property {number} [capability]
 * @property {string} [deviceName]
 * @property {number} [invocations] A summary's launch count.
 * @property {boolean} [hasVaryingResources] They differ in registers or shared memory.
 * @property {MetricValues} metrics
 */

export const NO_NSIGHT_LAUNCHES =
  "Nsight Compute profiled no launch; check its errors, and ncu's --kernel-name and --launch-skip";
const LAUNCH_STATS_HINT = 'run ncu with --section LaunchStats';
const SHARED_KEYS = /** @type {const} */ (['staticShared', 'dynamicShared']);

/** @param {NsightLaunch} launch */
function getArch({ capability, metrics: { major, minor } }) {
  const version = capability || Number(major?.value) + Number(minor?.value) / 10;
  return version >= 1 && version < 100 ? `sm_${Math.round(version * 10)}` : undefined;
}

/** @type {(launch: NsightLaunch) => SpecifiedKernel} */
const createKernel = ({ block, metrics }) => ({
  blockSize: toCount(block ? getVolume(block) : metrics.blockSize?.value) || undefined,
  registers: toCount(metrics.registers?.value),
  staticShared: toCount(listSizeCandidates(metrics.staticShared)[0]),
  dynamicShared: toCount(listSizeCandidates(metrics.dynamicShared)[0]),
  barriers: toCount(metrics.barriers?.value),
  clusterSize: toCount(metrics.clusterSize?.value) || undefined,
});

export class NsightCollector {
  #job;
  #resolveGpu;
  /** @type {LaunchList<{ index: number }>} Achieved occupancy makes each launch a variant. */
  #launches = new LaunchList();
  /** @type {Description[]} */
  #descriptions = [];

  /** @param {import('../../job.js').Job} job */
  constructor(job) {
    this.#job = job;
    this.#resolveGpu = createGpuResolver(job, 'nvidia');
  }

  /**
   * Caps the number of warnings, because every launch of a report can cause one.
   * @type {(code: import('../../diagnostics.js').WarningCode, message: string) => void}
   */
  addWarning(code, message) {
    const { file } = this.#job;
    if (file.warnings.length < MAX_NOTES_OF_A_KIND) file.addWarning(code, message);
  }

  /**
   * The launch's kernel, or undefined if required metrics are missing. Adds the launch's warnings.
   * @type {(launch: NsightLaunch, arch: string | null) => SpecifiedKernel | undefined}
   */
  #resolveKernel(launch, arch) {
    const { metrics, block, hasVaryingResources } = launch;
    const name = quoteKernelName(launch.name);
    const kernel = createKernel(launch);
    if (metrics.registers === null && !block && !metrics.blockSize) {
      this.addWarning(
        'failed-launch',
        `${name} is skipped, because its launch failed under ncu, which then has no metrics for it; see ncu's ==ERROR== lines, or read the binary`,
      );
      return undefined;
    }
    const unknownSizes = SHARED_KEYS.filter((key) => kernel[key] === undefined);
    if (
      !kernel.blockSize ||
      kernel.registers === undefined ||
      unknownSizes.some((key) => key in metrics)
    ) {
      this.addWarning(
        'incomplete-profile',
        `${name} is skipped, because its block size, registers or shared memory are missing or malformed; ${LAUNCH_STATS_HINT}`,
      );
      return undefined;
    }
    if (unknownSizes.length)
      this.addWarning(
        'incomplete-profile',
        `the report omits the shared memory of some launches, so their occupancy is a best case; ${LAUNCH_STATS_HINT}`,
      );
    if (hasVaryingResources)
      this.addWarning(
        'incomplete-profile',
        `the launches of ${name} differ in registers or shared memory, and all get the maximum; run ncu without --print-summary`,
      );
    const activeWarps = metrics.activeWarps?.value;
    if (!arch || !activeWarps || hasVaryingResources) return kernel;
    const inferred = callOrUndefined(() => inferKernel(kernel, metrics, arch));
    if (inferred === null)
      this.addWarning(
        'profile-differs',
        `${name} has ${activeWarps} active warps according to Nsight Compute, which its block size and resource usage do not explain`,
      );
    return inferred ?? kernel;
  }

  /** @param {NsightLaunch} launch */
  add(launch) {
    const { name, grid, block, deviceName, invocations, metrics } = launch;
    const gpu = this.#resolveGpu({
      name: deviceName,
      arch: getArch(launch),
      multiProcessorCount: toCount((metrics.smCount ?? metrics.deviceSmCount)?.value),
    });
    const kernel = this.#resolveKernel(launch, gpu.arch);
    if (!kernel) return;
    const percent = metrics.achievedPercent?.value;
    const reported = {
      registers: kernel.registers,
      staticShared: kernel.staticShared,
      dynamicShared: kernel.dynamicShared,
      sharedIsRounded: SHARED_KEYS.some((key) => metrics[key]?.error) || undefined,
      barriers: toCount(metrics.barriers?.value),
      block,
      activeWarps: metrics.activeWarps?.value,
      // The counters come from different passes, so their ratio can slightly exceed 100%.
      achievedOccupancy: percent && Math.min(Number((percent / 100).toPrecision(12)), 1),
      waves: metrics.waves?.value,
    };
    const index = this.#descriptions.push({ gpu, reported, kernel }) - 1;
    const blockCount = toCount(metrics.gridSize?.value);
    const execution = {
      grid: grid ?? (blockCount ? /** @type {Dimensions} */ ([blockCount, 1, 1]) : undefined),
      duration: toDuration(metrics.duration?.value),
    };
    for (let remaining = invocations || 1; remaining > 0; remaining--)
      this.#launches.add(name, { index }, execution);
  }

  addRecords() {
    const launches = this.#launches;
    const hasRecords = launches.addRecords(this.#job, ({ index }) => this.#descriptions[index]);
    if (hasRecords && !launches.hasDurations)
      this.#job.file.addWarning(
        'no-durations',
        `${NO_DURATIONS}; add --metrics gpu__time_duration.sum to ncu`,
      );
  }
}
