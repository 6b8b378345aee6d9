// gpu-occupancy/svg: the page's charts as self-contained SVG, with no DOM.
import { KERNEL_KEYS } from '../lib/kernel.js';
import { copyObjectAndArrays, createValueError } from '../util/checks.js';
import {
  createComparisonChart,
  createComparisonEntry,
  MAX_COMPARED_DEVICES,
} from './comparison.js';
import { buildChartContext } from './context.js';
import { createCurveChart } from './curve.js';
import { createFillChart } from './fill.js';
import { createHeatMapChart } from './heat-map.js';
import { formatSvgDocument } from './svg-document.js';

/** @import { DeviceInput, Kernel, KernelKey } from '../lib/types.js' */
/** @import { ChartContext } from './context.js' */

/** @typedef {import('./svg-document.js').SvgOptions} SvgOptions */

/**
 * Charts vary the kernel by spreading it, so it must be a plain object.
 * @param {Kernel} kernel
 */
const copyKernel = (kernel) => copyObjectAndArrays('kernel', kernel, KERNEL_KEYS);

/** @type {(device: DeviceInput, kernel: Kernel) => ChartContext} */
const createContext = (device, kernel) => buildChartContext({ device, kernel: copyKernel(kernel) });

/**
 * Occupancy against one kernel key.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {KernelKey} [key]
 * @param {SvgOptions} [options]
 * @returns {string}
 */
export const curveSvg = (device, kernel, key = 'blockSize', options = {}) =>
  formatSvgDocument(createCurveChart(createContext(device, kernel), key), options);

/**
 * Occupancy for every block size and register count.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {SvgOptions} [options]
 * @returns {string}
 */
export const heatMapSvg = (device, kernel, options = {}) =>
  formatSvgDocument(createHeatMapChart(createContext(device, kernel)), options);

/**
 * How the kernel's blocks fill one SM.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {SvgOptions} [options]
 * @returns {string}
 */
export const fillSvg = (device, kernel, options = {}) =>
  formatSvgDocument(createFillChart(createContext(device, kernel)), options);

/**
 * One kernel's curve on several GPUs. An entry `{ device, kernel }` overrides keys for that GPU.
 * @param {(DeviceInput | { device: DeviceInput, kernel?: Kernel })[]} devices
 * @param {Kernel} kernel
 * @param {KernelKey} [key]
 * @param {SvgOptions} [options]
 * @returns {string}
 */
export function comparisonSvg(devices, kernel, key = 'blockSize', options = {}) {
  if (!Array.isArray(devices) || !devices.length || devices.length > MAX_COMPARED_DEVICES) {
    throw createValueError('devices', `a list of 1 to ${MAX_COMPARED_DEVICES} devices`, devices);
  }
  const entries = devices.map((entry) => {
    const { device, kernel: overrides } =
      typeof entry === 'object' && entry && 'device' in entry ? entry : { device: entry };
    const input = { device, kernel: copyKernel(kernel) };
    return createComparisonEntry(input, copyKernel(overrides ?? {}));
  });
  return formatSvgDocument(createComparisonChart(entries, key), options);
}
