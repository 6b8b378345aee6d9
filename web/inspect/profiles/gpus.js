// Identifies the GPU of a launch from the name, architecture and SM count in a profile.
import { devices, getDevice } from '../../lib/devices.js';
import { occupancy } from '../../lib/occupancy.js';
import { memoizeBy } from '../../util/collections.js';
import { OccupancyError, tryCall } from '../../util/error.js';
import { toCount } from './numbers.js';

/** @import { KernelRecord, SpecifiedKernel } from '../types.js' */

/** @typedef {{ name?: string, arch?: string, multiProcessorCount?: number }} ReportedGpu */
/** @typedef {{ arch: string | null, device?: KernelRecord['device'], unknownName?: string }} Gpu */

/**
 * The result of `call`, or undefined if the core rejects the device or the kernel.
 * @template T
 * @param {() => T} call
 */
export function callOrUndefined(call) {
  const result = tryCall(call);
  return result instanceof OccupancyError ? undefined : result;
}

/** @param {string | null | undefined} name */
export const findDevice = (name) => (name ? callOrUndefined(() => getDevice(name)) : undefined);

/** @type {(arch: string | null | undefined, kernel: SpecifiedKernel) => number | undefined} */
export const computeBlocksPerSm = (arch, kernel) =>
  arch ? callOrUndefined(() => occupancy(arch, kernel).blocksPerSm) : undefined;

/**
 * The architecture that runs `target`, such as sm_90 for sm_90a.
 * @param {string} target
 */
export const getTargetArch = (target) => findDevice(target)?.arch ?? target;

/**
 * @param {unknown} major
 * @param {unknown} minor
 * @returns {string | undefined} Such as sm_90, if both form a valid compute capability.
 */
export const formatSmArch = (major, minor) =>
  toCount(major) && toCount(minor) !== undefined ? `sm_${major}${minor}` : undefined;

/**
 * The value that all of `values` equal, or undefined.
 * @template T
 * @param {T[]} values
 */
export const getCommonValue = (values) => (new Set(values).size === 1 ? values[0] : undefined);

/**
 * `device` is the product's name if the SM count matches the product's. For a partition or an
 * unknown product, it is the architecture and the SM count.
 * @param {ReportedGpu} reportedGpu
 * @returns {Gpu}
 */
export function identifyGpu({ name, arch, multiProcessorCount }) {
  const device = findDevice(name);
  const isProduct = device && device.name !== device.arch && device.arch === (arch ?? device.arch);
  if (isProduct && (!multiProcessorCount || multiProcessorCount === device.multiProcessorCount)) {
    return { arch: device.arch, device: structuredClone(name) };
  }
  const target = arch ?? device?.arch;
  if (!target) return { arch: null, unknownName: name };
  return {
    arch: target,
    device: { arch: target, ...(multiProcessorCount && { multiProcessorCount }) },
  };
}

/**
 * Returns a memoized GPU lookup. An unidentified GPU falls back to the `device` or `arch` option,
 * if that selects exactly one architecture of `vendor`.
 * @param {import('../job.js').Job} job
 * @param {string} [vendor] The vendor that the profiler supports.
 * @returns {(reportedGpu: ReportedGpu) => Gpu}
 */
export function createGpuResolver({ selection }, vendor) {
  const requested = selection.requested.filter((target) => !vendor || target.vendor === vendor);
  const arch = getCommonValue(requested.map((target) => getTargetArch(target.arch)));
  const name = getCommonValue(requested.map((target) => target.name));
  return memoizeBy(JSON.stringify, (/** @type {ReportedGpu} */ reportedGpu) => {
    const gpu = identifyGpu(reportedGpu);
    return gpu.arch || !arch ? gpu : identifyGpu({ ...reportedGpu, name, arch });
  });
}

/** @param {string} name */
const normalizeGpuName = (name) => name.toLowerCase().replace(/^nvidia /, '');

/**
 * The properties common to all GPUs that match a truncated name, such as "GeForce GTX 108".
 * @param {string} prefix
 * @returns {ReportedGpu}
 */
export function findGpuByPrefix(prefix) {
  const products = devices().filter(({ name }) =>
    normalizeGpuName(name).startsWith(normalizeGpuName(prefix)),
  );
  if (!products.length) return { name: prefix };
  const arch = getCommonValue(products.map((product) => product.arch));
  const multiProcessorCount = arch
    ? getCommonValue(products.map((product) => product.multiProcessorCount))
    : null;
  return multiProcessorCount ? { name: prefix, arch, multiProcessorCount } : { arch };
}
