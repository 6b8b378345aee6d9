import { queryRecord } from './bridge/call.js';
import { BREAKDOWN, LIMITER } from './bridge/generated/layout.js';
import { queryCurve, queryOccupancy } from './bridge/occupancy.js';
import { resolveDevice } from './devices.js';
import { copyKernel, resolveInputs } from './kernel.js';
/** @import { Breakdown, CurvePoint, DeviceInput, Kernel, KernelKey, Result } from './types.js' */

export const LIMITERS = LIMITER;

/**
 * How many blocks of a kernel are resident on one SM, and what limits them.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @returns {Result}
 */
export const occupancy = (device, kernel) =>
  queryOccupancy(resolveDevice(device), copyKernel(kernel));

/**
 * The intermediate values of `occupancy`, for showing the arithmetic.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @returns {Breakdown}
 */
export function explain(device, kernel) {
  const record = queryRecord('occ_explain', resolveInputs(device, kernel), BREAKDOWN);
  const breakdown = /** @type {Record<string, number | null>} */ (record);
  for (const key in breakdown) if (breakdown[key] === -1) breakdown[key] = null;
  return /** @type {Breakdown} */ (breakdown);
}

/**
 * Occupancy over the range of one kernel key, ascending, with a point on each side of every step.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {KernelKey} key
 * @returns {CurvePoint[]}
 */
export const occupancyCurve = (device, kernel, key) =>
  queryCurve(resolveDevice(device), copyKernel(kernel), key);
