// The Nsight Compute metrics that are read, and their printed and parsed forms.
import { normalizeHeading } from '../tables.js';

/** The details page prints a metric's label, and the other formats its name. */
const METRIC_NAMES = {
  blockSize: ['Block Size', 'launch__block_size'],
  gridSize: ['Grid Size', 'launch__grid_size'],
  registers: ['Registers Per Thread', 'launch__registers_per_thread'],
  staticShared: ['Static Shared Memory Per Block', 'launch__shared_mem_per_block_static'],
  dynamicShared: ['Dynamic Shared Memory Per Block', 'launch__shared_mem_per_block_dynamic'],
  sharedConfigSize: ['Shared Memory Configuration Size', 'launch__shared_mem_config_size'],
  clusterSize: ['Cluster Size', 'launch__cluster_size'],
  barriers: ['launch__barrier_count'],
  barrierLimit: ['Block Limit Barriers', 'launch__occupancy_limit_barriers'],
  activeWarps: ['Theoretical Active Warps per SM', 'sm__maximum_warps_avg_per_active_cycle'],
  achievedPercent: ['Achieved Occupancy', 'sm__warps_active.avg.pct_of_peak_sustained_active'],
  waves: ['Waves Per SM', 'launch__waves_per_multiprocessor'],
  duration: ['Duration', 'gpu__time_duration.sum', 'gpu__time_duration'],
  smCount: ['# SMs', 'launch__sm_count'],
  deviceSmCount: ['device__attribute_multiprocessor_count'],
  deviceName: ['device__attribute_display_name'],
  major: ['device__attribute_compute_capability_major'],
  minor: ['device__attribute_compute_capability_minor'],
};

/** @typedef {keyof typeof METRIC_NAMES} Metric */

/**
 * Sizes are in bytes and times in microseconds. A metric that was collected and has no valid value
 * is null.
 * @typedef {Partial<Record<Metric, import('../numbers.js').Quantity | null>>} MetricValues
 */

/**
 * In a summary, `value` is the average, and `min` and `max` are set.
 * @typedef {{ value: string, unit: string, min?: string, max?: string }} PrintedMetric
 */

/**
 * @typedef {object} PrintedLaunch
 * @property {string} name
 * @property {string} [grid]
 * @property {string} [block]
 * @property {string} [capability]
 * @property {string} [invocations] A summary's launch count.
 * @property {Partial<Record<Metric, PrintedMetric>>} metrics
 */

const METRIC_BY_NAME = new Map(
  Object.entries(METRIC_NAMES).flatMap(([metric, names]) =>
    names.map((name) => [normalizeHeading(name), /** @type {Metric} */ (metric)]),
  ),
);

/** @param {string} label A label, a name, or "label (name)". */
export const findMetric = (label) =>
  METRIC_BY_NAME.get(normalizeHeading(/\(([^()]*)\)$/.exec(label)?.[1] ?? label));
