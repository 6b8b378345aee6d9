// The kernel and the device that a chart shows, and the verdicts of variants of that kernel.
import { getDefaultBlockSize, recommendBlockSize } from '../lib/block-size.js';
import { getDevice } from '../lib/devices.js';
import { kernelKeysFor } from '../lib/kernel.js';
import { assess, assessCurve } from '../lib/launch.js';
import { hasFlagType } from '../lib/messages/keys.js';
import { formatDeviceName } from '../lib/messages/outcome.js';
import { getVendorTerms } from '../lib/messages/terms.js';
import { explain } from '../lib/occupancy.js';
import { getVolume } from '../util/collections.js';
import { OccupancyError, tryCall } from '../util/error.js';
import { formatKernel } from './labels.js';

/** @import { VendorTerms } from '../lib/messages/terms.js' */
/** @import { Breakdown, Device, DeviceInput, Extent, Kernel, KernelKey, LaunchOptions, Verdict, VerdictPoint } from '../lib/types.js' */

/** @typedef {{ device: DeviceInput, kernel: Kernel, options?: LaunchOptions, name?: string }} ChartInput */

/**
 * @typedef {object} ChartContext
 * @property {DeviceInput} device
 * @property {Device} properties
 * @property {Kernel} kernel With the verdict's block size, which may come from its launch bound.
 * @property {LaunchOptions} options
 * @property {string} [name] Of the kernel.
 * @property {Verdict | null} verdict Null without a block size, which a chart over block sizes allows.
 * @property {Breakdown} breakdown
 * @property {VendorTerms} terms
 * @property {string} gpu The device's display name.
 * @property {string} kernelText
 */

/** @param {Kernel} kernel */
const hasBlockSize = (kernel) => (kernel.blockSize ?? kernel.requiredBlockSize) != null;

/** @param {ChartInput} input */
function findVerdict({ device, kernel, options }) {
  if (hasBlockSize(kernel)) return assess(device, kernel, options);
  const verdict = tryCall(() => assess(device, kernel, options));
  return verdict instanceof OccupancyError ? null : verdict;
}

/**
 * @param {ChartInput} input
 * @param {Verdict | null} [verdict] Of `input`, if the caller already has it.
 * @returns {ChartContext}
 */
export function buildChartContext(input, verdict = findVerdict(input)) {
  const { device, options = {}, name } = input;
  const kernel = { ...input.kernel };
  if (verdict && !hasBlockSize(kernel)) kernel.blockSize = verdict.blockSize;
  const properties = getDevice(device);
  const terms = getVendorTerms(properties, kernel);
  const sizedKernel = verdict
    ? kernel
    : { ...kernel, blockSize: getDefaultBlockSize(device, kernel) };
  const breakdown = explain(device, sizedKernel);
  const caption = {
    gpu: formatDeviceName(properties),
    kernelText: formatKernel(kernel, terms, name),
  };
  return { device, properties, kernel, options, name, verdict, breakdown, terms, ...caption };
}

/**
 * A value on an axis, as a kernel override. A flag's axis runs from 0 to 1.
 * @type {(key: KernelKey, value: unknown) => Kernel}
 */
export const toOverride = (key, value) => ({ [key]: hasFlagType(key) ? !!value : value });

/**
 * @param {ChartInput} input
 * @param {Kernel} overrides
 */
export function assessVariant({ device, kernel, options }, overrides) {
  const variant = { ...kernel, ...overrides };
  const verdict = tryCall(() => assess(device, variant, options));
  // With small blocks, a large `items` overflows the block count; the kernel alone has a verdict.
  return verdict instanceof OccupancyError ? assess(device, variant) : verdict;
}

/** @type {(input: ChartInput, key: KernelKey) => VerdictPoint[]} */
export const computeCurve = ({ device, kernel, options }, key) =>
  assessCurve(device, kernel, key, options);

/**
 * The recommended block size, or null if it does not launch or the kernel's tile fixes the size.
 * @param {ChartInput} input
 * @param {Extent} [items]
 */
export function findRecommendation(input, items) {
  const recommendation = recommendBlockSize(input.device, input.kernel, { items });
  const { blockSize, tileMayOverrule } = recommendation;
  const isUsable = blockSize && !tileMayOverrule && assessVariant(input, { blockSize }).blocksPerSm;
  return isUsable ? recommendation : null;
}

/** @type {(device: DeviceInput, key: KernelKey) => number | null} */
export const getDefaultValue = (device, key) =>
  kernelKeysFor(device).find((entry) => entry.key === key)?.defaultValue ?? null;

/**
 * The kernel's value of `key` or its default, or null if the value is unknown.
 * @param {ChartContext} context
 * @param {KernelKey} key
 */
export function getCurrentValue({ device, kernel, verdict, breakdown }, key) {
  if (!verdict) return null;
  if (key === 'blockSize') return breakdown.threads;
  if (kernel[key] === undefined && verdict.result.assumptions.includes(key)) return null;
  const value = kernel[key] ?? getDefaultValue(device, key);
  return value === null ? null : getVolume(value);
}
