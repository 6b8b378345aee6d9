// Infers the exact kernel from Nsight Compute's rounded metrics and its theoretical occupancy.
import { getDevice } from '../../../lib/devices.js';
import { occupancy, occupancyCurve } from '../../../lib/occupancy.js';
import { computeSizeRange } from '../numbers.js';

/** @import { SpecifiedKernel } from '../../types.js' */
/** @import { MetricValues } from './metrics.js' */

/** A multiple of this many bytes within the rounding error is more likely than the printed size. */
const LIKELY_ALIGNMENT = 256;

/**
 * The exact sizes that may have been rounded to `size`, the most likely first.
 * @param {MetricValues['staticShared']} size
 */
export function listSizeCandidates(size) {
  // A fractional byte count means that the unit is missing.
  if (!size || !Number.isInteger(size.value)) return [undefined];
  const [likely, min, max] = computeSizeRange(size.value, size.error, LIKELY_ALIGNMENT);
  return [...new Set([likely, size.value, min, max])];
}

/**
 * The kernels that match the metrics, the most likely first. A report can omit the barrier count
 * and the carve-out, so these are derived from its barrier limit and shared memory configuration.
 * @param {SpecifiedKernel} reportedKernel
 * @param {MetricValues} metrics
 * @param {string} arch
 * @returns {Generator<SpecifiedKernel>}
 */
function* generateCandidates(reportedKernel, metrics, arch) {
  const kernels = listSizeCandidates(metrics.staticShared).flatMap((staticShared) =>
    listSizeCandidates(metrics.dynamicShared).map((dynamicShared) => ({
      ...reportedKernel,
      staticShared,
      dynamicShared,
    })),
  );
  yield* kernels;
  const barrierLimit = metrics.barrierLimit?.value;
  if (barrierLimit && reportedKernel.barriers === undefined) {
    for (const { value: barriers } of occupancyCurve(arch, kernels[0], 'barriers').reverse()) {
      const kernel = { ...kernels[0], barriers };
      if (barriers > 1 && occupancy(arch, kernel).limits.barriers === barrierLimit) yield kernel;
    }
  }
  const configSize = metrics.sharedConfigSize;
  if (!configSize) return;
  const fraction = (configSize.value - configSize.error) / getDevice(arch).sharedMemPerSmBytes;
  for (const kernel of kernels)
    yield { ...kernel, carveout: Math.min(Math.floor(100 * fraction), 100) };
}

/**
 * The first candidate whose active warps equal the report's, or null.
 * @type {(reportedKernel: SpecifiedKernel, metrics: MetricValues, arch: string) => SpecifiedKernel | null}
 */
export function inferKernel(reportedKernel, metrics, arch) {
  for (const kernel of generateCandidates(reportedKernel, metrics, arch)) {
    if (occupancy(arch, kernel).activeWarps === metrics.activeWarps?.value) return kernel;
  }
  return null;
}
