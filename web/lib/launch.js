// The public functions on a launch: its problems, its plan, its advice and its verdict.
import {
  checkExtent,
  checkFlag,
  checkOptionalInteger,
  copyOptions,
  createValueError,
} from '../util/checks.js';
import { OccupancyError } from '../util/error.js';
import { createMissingLimitError, createTooLargeError } from './bridge/call.js';
import { MAX_COUNT } from './bridge/generated/layout.js';
import {
  queryAdvice,
  queryPlan,
  queryProblems,
  queryVerdict,
  queryVerdictCurve,
} from './bridge/launch.js';
import { resolveDevice } from './devices.js';
import { copyKernel } from './kernel.js';

/** @import { ResolvedDevice } from './bridge/catalogue.js' */
/** @import { LaunchRequest } from './bridge/launch.js' */
/** @import { Advice, Device, DeviceInput, Extent, Kernel, KernelKey, LaunchOptions, Plan, Problem, Verdict, VerdictPoint } from './types.js' */

const CHECK_OPTIONS = ['grid', 'cooperative', 'nonPortableCluster', 'memoryBytes'];
const ALL_OPTIONS = [...CHECK_OPTIONS, 'items', 'blockSizeIsGuess'];

/** @param {unknown} value */
const isBeyond3d = (value) => Array.isArray(value) && value.length > 3;

/** @param {Extent} size */
const exceedsMaxCount = (size) =>
  [size]
    .flat()
    .reduce((product, axis) => (product > MAX_COUNT ? product : product * BigInt(axis)), 1n) >
  MAX_COUNT;

/**
 * Checks the arguments. If the block or the work has four or more dimensions, both are flattened.
 * @param {DeviceInput} deviceInput
 * @param {Kernel} kernelInput
 * @param {LaunchOptions} optionsInput
 * @param {string[]} optionKeys
 * @param {boolean} [needsPlan] A plan needs `items` or `grid`, of 1 to MAX_COUNT in total.
 * @returns {[ResolvedDevice, Kernel, LaunchRequest]}
 */
function resolveLaunch(deviceInput, kernelInput, optionsInput, optionKeys, needsPlan) {
  const device = resolveDevice(deviceInput);
  const options = copyOptions(optionsInput, optionKeys);
  const { grid, items, cooperative, nonPortableCluster } = options;
  const kernel = copyKernel(kernelInput);
  const work = items ?? grid;
  if ((items != null && grid != null) || (needsPlan && work == null)) {
    const reason = `give either items or grid${work == null ? '' : ', not both'}`;
    throw new OccupancyError('invalid-value', reason, 'items');
  }
  if (cooperative && work == null)
    throw createValueError('grid', 'given for a cooperative launch', grid);
  const flatten = isBeyond3d(work) || isBeyond3d(kernel.blockSize);
  if (flatten && kernel.blockSize)
    kernel.blockSize = checkExtent('blockSize', kernel.blockSize, 1, true);
  const launch = {
    grid: grid == null ? undefined : checkExtent('grid', grid, needsPlan ? 1 : 0, flatten),
    items: items == null ? undefined : checkExtent('items', items, 1, flatten),
    cooperative: checkFlag('cooperative', cooperative),
    nonPortableCluster:
      nonPortableCluster == null ? undefined : checkFlag('nonPortableCluster', nonPortableCluster),
    memoryBytes: checkOptionalInteger('memoryBytes', options.memoryBytes),
    blockSizeIsGuess: checkFlag('blockSizeIsGuess', options.blockSizeIsGuess),
  };
  // Flattening saturates at MAX_COUNT, which suffices for a check but not for a plan.
  const plannedWork = needsPlan ? work : items;
  if (flatten && plannedWork && exceedsMaxCount(plannedWork)) {
    throw createTooLargeError(items == null ? 'grid' : 'items', plannedWork);
  }
  return [device, kernel, launch];
}

/**
 * Every reason why a launch would fail. It assumes no opt-in that is not specified.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {Omit<LaunchOptions, 'items' | 'blockSizeIsGuess'>} [options]
 * @returns {{ ok: boolean, problems: Problem[] }}
 */
export function checkLaunch(device, kernel, options = {}) {
  const problems = queryProblems(...resolveLaunch(device, kernel, options, CHECK_OPTIONS));
  return { ok: !problems.length, problems };
}

/**
 * The grid for a problem size (or a given grid), split where the device's limits require, and how
 * it fills the device.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {{ items: Extent, grid?: undefined } | { grid: Extent, items?: undefined }} work
 * @returns {Plan}
 */
export const planLaunch = (device, kernel, work) =>
  queryPlan(...resolveLaunch(device, kernel, work, ['items', 'grid'], true));

/**
 * Throws if the device's name leaves its SM count open, and a product's name would determine it.
 * @param {Device} device
 */
export function validateSmCount(device) {
  const { multiProcessorCount, candidates, name, arch } = device;
  if (multiProcessorCount === null && (candidates || name.startsWith(arch))) {
    throw createMissingLimitError(device, 'multiProcessorCount');
  }
}

/**
 * Whether the kernel compiles and launches, its blocks per SM, the assumptions behind that result,
 * and suggested changes.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {LaunchOptions} [options]
 * @returns {Verdict}
 */
export const assess = (device, kernel, options = {}) =>
  queryVerdict(...resolveLaunch(device, kernel, options, ALL_OPTIONS));

/**
 * The verdict over the range of one kernel key, ascending, with a point on each side of every step
 * in occupancy or launch status.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {KernelKey} key
 * @param {LaunchOptions} [options]
 * @returns {VerdictPoint[]}
 */
export const assessCurve = (device, kernel, key, options = {}) =>
  queryVerdictCurve(...resolveLaunch(device, kernel, options, ALL_OPTIONS), key);

/**
 * The smallest changes that add a block per SM or make the kernel launch, each an alternative to
 * the others, and the headroom of each resource.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @returns {Advice}
 */
export const advise = (device, kernel) => queryAdvice(resolveDevice(device), copyKernel(kernel));
