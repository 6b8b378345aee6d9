import { checkInteger, checkObject } from '../util/checks.js';
import { queryRecords } from './bridge/call.js';
import { ESTIMATE } from './bridge/generated/layout.js';
/** @import { Estimate } from './types.js' */

/**
 * A rough estimate: the entire grid on one SM, limited by its warps alone. `occupancy` is exact.
 * @param {{ workGroups: number, threadsPerGroup: number }} kernel Other keys are ignored.
 * @param {number} smWarpLimit
 * @param {number} warpSize
 * @returns {Estimate}
 */
export function estimateOccupancy(kernel, smWarpLimit, warpSize) {
  checkObject('kernel', kernel);
  const scalars = [
    checkInteger('workGroups', kernel.workGroups),
    checkInteger('threadsPerGroup', kernel.threadsPerGroup),
    checkInteger('smWarpLimit', smWarpLimit),
    checkInteger('warpSize', warpSize),
  ].map(BigInt);
  const [, estimate] = queryRecords('occ_estimate_occupancy', { scalars }, ESTIMATE);
  const { activeWarps, maxWarps, totalWarps, stalledWarps } = estimate;
  return {
    theoreticalOccupancy: activeWarps / maxWarps,
    activeWarps,
    maxWarps,
    stalledWarps,
    utilisation: totalWarps && activeWarps / totalWarps,
    note: 'A rough estimate: it puts the whole grid on one SM, and ignores registers, shared memory and block limits.',
  };
}
