// Copies and validates kernels, and describes their keys on a device.
import { copyObject, copyObjectAndArrays } from '../util/checks.js';
import { invokeCore, queryKeyInfo } from './bridge/call.js';
import { KEY } from './bridge/generated/layout.js';
import { decodeBitmask, toNullable } from './bridge/memory.js';
import { resolveDevice } from './devices.js';

/** @import { Inputs } from './bridge/call.js' */
/** @import { ResolvedDevice } from './bridge/catalogue.js' */
/** @import { DeviceInput, Kernel, KernelKey, KeyInfo } from './types.js' */

export const KERNEL_KEYS = KEY;

/** @param {Kernel} kernel */
export function copyKernel(kernel) {
  const copy = copyObject('kernel', kernel, KERNEL_KEYS);
  // Testing every key for an array would add 7% to the time of `occupancy`.
  const mayHaveArrays =
    typeof copy.blockSize === 'object' || copy.requiredBlockSize || copy.clusterSize;
  return mayHaveArrays ? copyObjectAndArrays('kernel', copy, KERNEL_KEYS) : copy;
}

/** @type {(device: DeviceInput, kernel: Kernel) => { device: ResolvedDevice, kernel: Kernel }} */
export const resolveInputs = (device, kernel) => ({
  device: resolveDevice(device),
  kernel: copyKernel(kernel),
});

/** @type {(name: string, inputs?: Inputs) => KernelKey[]} Calls a C function that returns a key set. */
const queryKeys = (name, inputs) => decodeBitmask(invokeCore(name, inputs), KEY);

/**
 * What each kernel key means on a device, for building a form.
 * @param {DeviceInput} device
 * @returns {KeyInfo[]}
 */
export function kernelKeysFor(device) {
  const resolved = resolveDevice(device);
  return KERNEL_KEYS.map((key) => {
    const info = queryKeyInfo(resolved, key);
    return {
      key,
      applies: info.applies > 0,
      hasFeature: info.hasFeature > 0,
      isMain: info.isMain > 0,
      defaultValue: toNullable(info.defaultValue),
      choices: info.choices.length ? info.choices : null,
      step: info.step,
      least: info.least,
      most: info.most,
    };
  });
}

/**
 * Adapts a kernel to another device. It drops the keys that a compiler chose for one chip and that
 * this one lacks or rejects, such as AGPRs or a wave size.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @returns {{ kernel: Kernel, dropped: KernelKey[] }}
 */
export function adaptKernel(device, kernel) {
  const copy = copyKernel(kernel);
  const dropped = queryKeys('occ_adapt_kernel', { device: resolveDevice(device), kernel: copy });
  for (const key of dropped) delete copy[key];
  return { kernel: copy, dropped };
}

/** The keys that a kernel's caller sets at launch, as opposed to its compiler. */
export const getLaunchKeys = () => queryKeys('occ_get_launch_keys');

/** The keys of which a compiler's report has exactly those that apply to its vendor. */
export const getReportedKeys = () => queryKeys('occ_get_reported_keys');

/** @type {(device: DeviceInput) => KernelKey} The key that holds the registers per thread. */
export const getRegisterKey = (device) =>
  KERNEL_KEYS[invokeCore('occ_get_register_key', { device: resolveDevice(device) })];

/** @type {(device: DeviceInput) => boolean} Whether a kernel's barrier count can limit occupancy. */
export const hasBarrierLimit = (device) =>
  invokeCore('occ_counts_barriers', { device: resolveDevice(device) }) > 0;

/**
 * The keys of the features that `kernel` uses and `device` lacks, so that it needs porting.
 * @type {(device: DeviceInput, kernel: Kernel) => KernelKey[]}
 */
export const findMissingFeatures = (device, kernel) =>
  queryKeys('occ_find_missing_features', resolveInputs(device, kernel));

/**
 * Whether `staticShared` compiles only for a target such as `sm_90a`. A kernel that ran with it is
 * therefore `archSpecific`.
 * @type {(device: DeviceInput, kernel: Kernel) => boolean}
 */
export const needsSpecificTarget = (device, { staticShared }) =>
  invokeCore('occ_requires_specific_target', resolveInputs(device, { staticShared })) > 0;
