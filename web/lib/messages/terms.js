// Each vendor's terminology, and the limiters' names in it.
import { formatList } from '../../util/format.js';

/** @import { Device, Kernel, Limiter } from '../types.js' */

const VENDOR_TERMS = {
  nvidia: {
    vendor: 'NVIDIA',
    runtime: 'CUDA',
    unit: 'SM',
    block: 'block',
    warp: 'warp',
    thread: 'thread',
    partition: 'partition',
    registers: 'registers',
    shared: 'shared memory',
  },
  amd: {
    vendor: 'AMD',
    runtime: 'HIP',
    unit: 'CU',
    block: 'workgroup',
    warp: 'wave',
    thread: 'thread',
    partition: 'SIMD',
    registers: 'VGPRs',
    shared: 'LDS',
  },
  intel: {
    vendor: 'Intel',
    runtime: 'Level Zero',
    unit: 'Xe-core',
    block: 'work-group',
    warp: 'sub-group',
    thread: 'work-item',
    partition: 'XVE',
    registers: 'GRF registers',
    shared: 'SLM',
  },
};

/** @typedef {typeof VENDOR_TERMS.amd} VendorTerms */

/**
 * @param {Device} device
 * @param {Kernel} [kernel]
 * @returns {VendorTerms}
 */
export function getVendorTerms(device, kernel) {
  const isWgp = (device.computeUnitsPerSm ?? 1) > 1 && !kernel?.cuMode;
  return isWgp ? { ...VENDOR_TERMS.amd, unit: 'WGP' } : VENDOR_TERMS[device.vendor];
}

/** @type {Record<Limiter, (terms: VendorTerms) => string>} */
const LIMITER_NAMES = {
  threadsPerBlock: ({ block }) => `${block} size`,
  warps: ({ warp }) => `${warp} slots`,
  registers: ({ registers }) => registers,
  scalarRegisters: () => 'SGPRs',
  sharedMemory: ({ shared }) => shared,
  blocksPerSm: ({ block }) => `${block} slots`,
  barriers: () => 'barriers',
  tensorMemory: () => 'tensor memory',
};

/** @type {(limiter: Limiter, terms: VendorTerms) => string} */
export const formatLimiter = (limiter, terms) => LIMITER_NAMES[limiter](terms);

/** @type {(limiters: Limiter[], terms: VendorTerms) => string} */
export function formatLimiterList(limiters, terms) {
  const names = limiters.map((limiter) => formatLimiter(limiter, terms));
  return formatList(names, 'and');
}
