// Compares a GPU's measurements with the library's predictions.
import {
  availableShared,
  checkLaunch,
  occupancy,
  planLaunch,
  recommendBlockSize,
} from '../../web/lib/index.js';
import { createKernelFromRow } from './rows.js';

/** @import { DeviceInput, Kernel } from '../../web/lib/types.js' */
/** @import { Row } from './rows.js' */

/** @typedef {{ row: Row, column: string, ours: unknown }} Difference */

/**
 * Returns the name of the launch's expected error, or '' if it should succeed.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {Row} row
 */
function predictLaunchError(device, kernel, row) {
  const { problems } = checkLaunch(device, kernel, { nonPortableCluster: true });
  // With several problems the runtime reports only one, and any of them is a match.
  const reported = problems.find(({ runtimeError }) => runtimeError === row.launch_error);
  return problems.length ? ((reported ?? problems[0]).runtimeError ?? problems[0].code) : '';
}

/**
 * The library's prediction of each measured column, by file.
 * @satisfies {Record<string, (device: DeviceInput, kernel: Kernel, row: Row) => Row>}
 */
const PREDICTORS = {
  residency(device, kernel, row) {
    const { blocksPerSm, runtimeBlocksPerSm } = occupancy(device, kernel);
    return {
      runtime_blocks_per_sm: runtimeBlocksPerSm,
      measured_min: blocksPerSm,
      measured_max: blocksPerSm,
      launch_error: predictLaunchError(device, kernel, row),
    };
  },
  clusters(device, kernel, row) {
    const plan = planLaunch(device, kernel, { grid: row.cluster_size });
    return {
      runtime_blocks_per_sm: occupancy(device, kernel).runtimeBlocksPerSm,
      runtime_max_clusters: plan.runtimeMaxClusters,
      measured_clusters: plan.maxClusters,
      launch_error: predictLaunchError(device, kernel, row),
    };
  },
  advice(device, kernel, row) {
    const withAvailableShared = { ...kernel, dynamicShared: row.runtime_available_shared };
    return { measured_with_available: occupancy(device, withAvailableShared).blocksPerSm };
  },
};

export const PROBE_FILES = /** @type {(keyof typeof PREDICTORS)[]} */ (Object.keys(PREDICTORS));

/**
 * @param {DeviceInput} device
 * @param {keyof typeof PREDICTORS} file
 * @param {Row[]} rows
 * @returns {Difference[]}
 */
export const findDifferences = (device, file, rows) =>
  rows.flatMap((row) =>
    Object.entries(PREDICTORS[file](device, createKernelFromRow(row), row))
      .filter(([column, ours]) => ours !== row[column])
      .map(([column, ours]) => ({ row, column, ours })),
  );

/**
 * Counts the rows of advice.csv in which the runtime's available shared memory lost a block, and
 * those of them in which `availableShared` is at least as large.
 * @param {DeviceInput} device
 * @param {Row[]} rows
 */
export function countOverstatements(device, rows) {
  const runtime = rows.filter((row) => row.measured_with_available < row.wanted_blocks);
  const ours = runtime.filter(
    (row) =>
      (availableShared(device, createKernelFromRow(row), row.wanted_blocks) ?? -1) >=
      row.runtime_available_shared,
  );
  return { runtime: runtime.length, ours: ours.length };
}

/**
 * Fits the kernel of one series, whose shared memory is linear in the block size.
 * @param {Row[]} series
 * @returns {Kernel}
 */
function createTimedKernel([first, second]) {
  const perThread =
    (second.dynamic_shared - first.dynamic_shared) / (second.block_size - first.block_size);
  return {
    registers: first.registers,
    dynamicShared: first.dynamic_shared - perThread * first.block_size,
    dynamicSharedPerThread: perThread,
  };
}

/**
 * Scores each block size strategy by the ratio of its time to the best time, over timings.csv.
 * @param {DeviceInput} device
 * @param {Row[]} rows
 * @returns {Record<string, { mean: number, worst: number }>} The mean is geometric.
 */
export function scoreBlockSizes(device, rows) {
  /** @param {Row} row */
  const getSeriesName = (row) => `${row.kernel} ${row.items}`;
  const allSeries = [...new Set(rows.map(getSeriesName))].map((name) =>
    rows.filter((row) => getSeriesName(row) === name),
  );
  /** @param {(series: Row[]) => number} selectBlockSize */
  function scoreStrategy(selectBlockSize) {
    const ratios = allSeries.map((series) => {
      const size = selectBlockSize(series);
      const selectedTime = series.find((row) => row.block_size === size)?.microseconds ?? Infinity;
      return selectedTime / Math.min(...series.map((row) => row.microseconds));
    });
    const product = ratios.reduce((a, b) => a * b);
    return { mean: product ** (1 / ratios.length), worst: Math.max(...ratios) };
  }
  return {
    recommendBlockSize: scoreStrategy(
      (series) =>
        recommendBlockSize(device, createTimedKernel(series), { items: series[0].items }).blockSize,
    ),
    'always 256': scoreStrategy(() => 256),
    cudaOccupancyMaxPotentialBlockSize: scoreStrategy(
      (series) => series[0].runtime_best_block_size,
    ),
  };
}
