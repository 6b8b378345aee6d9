// Resource budgets: the maximum of a resource for a number of resident blocks.
import { checkInteger, createValueError } from '../util/checks.js';
import { OccupancyError } from '../util/error.js';
import { queryInteger, queryRecords } from './bridge/call.js';
import { REGISTER_CAP, STATUS } from './bridge/generated/layout.js';
import { toNullable } from './bridge/memory.js';
import { resolveDevice } from './devices.js';
import { resolveInputs } from './kernel.js';

/** @import { DeviceInput, Kernel } from './types.js' */

/** @type {(name: string, device: DeviceInput, kernel: Kernel, blocks: number) => number | null} */
const queryBudget = (name, device, kernel, blocks) =>
  toNullable(queryInteger(name, resolveInputs(device, kernel), checkInteger('blocks', blocks, 1)));

/**
 * The maximum `dynamicShared` that leaves `blocks` resident, or null if no size does.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {number} blocks
 * @returns {number | null}
 */
export const availableShared = (device, kernel, blocks) =>
  queryBudget('occ_available_shared', device, kernel, blocks);

/**
 * The maximum `registers` (on Intel, the largest `grfMode`) that leaves `blocks` resident, or null.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {number} blocks
 * @returns {number | null}
 */
export const registerBudget = (device, kernel, blocks) =>
  queryBudget('occ_register_budget', device, kernel, blocks);

/**
 * The registers that ptxas allows under `__launch_bounds__(maxThreads, minBlocks)`. Where
 * `minBlocks` is absent or not `honoured`, the cap is only an upper bound.
 * @param {DeviceInput} device
 * @param {number} maxThreads
 * @param {number} [minBlocks]
 * @returns {{ registers: number | null, honoured: boolean }}
 */
export function launchBoundsCap(device, maxThreads, minBlocks = 0) {
  const resolved = resolveDevice(device);
  const bounds = [checkInteger('maxThreads', maxThreads, 1), checkInteger('minBlocks', minBlocks)];
  const inputs = { device: resolved, scalars: bounds.map(BigInt) };
  const [status, cap] = queryRecords('occ_launch_bounds_cap', inputs, REGISTER_CAP);
  const { arch, maxThreadsPerBlock } = resolved.properties;
  if (STATUS[status] === 'unsupported') {
    const reason = `ptxas does not compile for ${arch}`;
    throw new OccupancyError('unsupported', reason, 'device', 'use registerBudget');
  }
  if (status) throw createValueError('maxThreads', `at most ${maxThreadsPerBlock}`, maxThreads);
  return { registers: toNullable(cap.registers), honoured: cap.honoured > 0 };
}
