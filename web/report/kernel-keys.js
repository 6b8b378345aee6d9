// Compares and merges the keys of kernels.
import { adaptKernel } from '../lib/kernel.js';
import { getVolume } from '../util/collections.js';

/** @import { Kernel, KernelKey } from '../lib/index.js' */
/** @import { Target } from './target.js' */
/** @import { Launch } from './types.js' */

/** @param {Kernel} kernel */
export const listKeys = (kernel) => /** @type {KernelKey[]} */ (Object.keys(kernel));

/** @type {(kernel: Kernel, keys: readonly KernelKey[]) => Kernel} */
export const selectKeys = (kernel, keys) =>
  Object.fromEntries(
    keys.flatMap((key) => (kernel[key] === undefined ? [] : [[key, kernel[key]]])),
  );

/**
 * A cache key, equal for kernels with the same values in the same order.
 * @param {Kernel} kernel
 */
export function serializeKernel(kernel) {
  let text = '';
  for (const key in kernel) text += `${key} ${kernel[/** @type {KernelKey} */ (key)]} `;
  return text;
}

/** @type {(a: Kernel, b: Kernel) => KernelKey[]} */
export const findDifferentKeys = (a, b) =>
  listKeys({ ...b, ...a }).filter((key) => a[key] !== b[key] && `${a[key]}` !== `${b[key]}`);

/**
 * One launch serves a build for several GPUs, so each GPU drops the keys that it does not support.
 * @type {(launch: Kernel, target: Target) => Kernel}
 */
export const adaptLaunch = (launch, { device, properties }) =>
  device && properties ? adaptKernel(device, launch).kernel : launch;

/**
 * Adds the keys of `launch` that `kernel` leaves unset.
 * @type {(kernel: Kernel, launch: Launch, target?: Target) => Kernel}
 */
export function applyLaunch(kernel, { sharedIncludesStatic, ...launch }, target) {
  if (sharedIncludesStatic && launch.dynamicShared) {
    launch.dynamicShared = Math.max(launch.dynamicShared - (kernel.staticShared ?? 0), 0);
  }
  return { ...(target ? adaptLaunch(launch, target) : launch), ...kernel };
}

/**
 * Adds the values that were specified for all kernels. A default block size is not meant for a
 * kernel with a smaller launch bound, which gets its bound.
 * @type {(kernel: Kernel, defaults: Kernel) => Kernel}
 */
export function applyDefaults(kernel, defaults) {
  const merged = Object.assign({}, defaults, kernel);
  const { maxThreads } = merged;
  if (
    kernel.blockSize === undefined &&
    maxThreads &&
    getVolume(merged.blockSize ?? 0) > maxThreads
  ) {
    merged.blockSize = maxThreads;
  }
  return merged;
}
