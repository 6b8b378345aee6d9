// The text for each kernel key. Fields, flags, attributes and links are all generated from this table.
import { capitalize, formatCount, formatNumber } from '../../util/format.js';
import { parseBytes, parseCount, parseExtent, parseFlag } from '../../util/parse.js';

/** @import { KernelKey } from '../types.js' */
/** @import { VendorTerms } from './terms.js' */

/**
 * @typedef {object} KeyDescription
 * @property {'count' | 'bytes' | 'percent' | 'extent' | 'flag'} type The syntax of a typed value.
 * @property {(terms: VendorTerms) => string} label Of a field or an axis.
 * @property {string} help One line, for every vendor.
 * @property {(value: number, terms: VendorTerms) => string} formatValue Such as "128 registers".
 */

/** @type {Record<KernelKey, KeyDescription>} */
export const KEY_DESCRIPTIONS = {
  blockSize: {
    type: 'extent',
    label: ({ block }) => `${capitalize(block)} size`,
    help: 'Threads per block, such as 256 or 16x16',
    formatValue: (value, { thread, block }) => `${formatCount(value, thread)} per ${block}`,
  },
  registers: {
    type: 'count',
    label: ({ thread, vendor }) => (vendor === 'AMD' ? 'VGPRs' : `Registers per ${thread}`),
    help: 'Registers per thread; on AMD, VGPRs without AGPRs',
    formatValue: (value, { registers }) => `${formatNumber(value)} ${registers}`,
  },
  staticShared: {
    type: 'bytes',
    label: ({ shared }) => `Static ${shared}`,
    help: 'Static shared memory, LDS or SLM, such as 4096 or 4k',
    formatValue: (value, { shared }) => `${formatNumber(value)} B of static ${shared}`,
  },
  dynamicShared: {
    type: 'bytes',
    label: ({ shared }) => `Dynamic ${shared}`,
    help: 'Dynamic shared memory per block',
    formatValue: (value, { shared }) => `${formatNumber(value)} B of dynamic ${shared}`,
  },
  dynamicSharedPerThread: {
    type: 'bytes',
    label: ({ shared, thread }) => `${capitalize(shared)} per ${thread}`,
    help: 'Dynamic shared memory that grows with the block',
    formatValue: (value, { shared, thread }) =>
      `${formatNumber(value)} B of ${shared} per ${thread}`,
  },
  barriers: {
    type: 'count',
    label: () => 'Barriers',
    help: 'Barriers used (default 1)',
    formatValue: (value) => formatCount(value, 'barrier'),
  },
  maxThreads: {
    type: 'count',
    label: () => 'Launch bound',
    help: 'The launch bound',
    formatValue: (value) => `a launch bound of ${formatNumber(value)}`,
  },
  requiredBlockSize: {
    type: 'extent',
    label: () => 'Required size',
    help: 'The only block size that the kernel allows',
    formatValue: (value) => `a required size of ${formatNumber(value)}`,
  },
  optIn: {
    type: 'flag',
    label: () => 'Opt-in',
    help: 'NVIDIA: opted in to more shared memory',
    formatValue: (value) => `${value ? 'the' : 'no'} shared memory opt-in`,
  },
  carveout: {
    type: 'percent',
    label: () => 'Carve-out',
    help: 'NVIDIA: preferred shared memory carve-out',
    formatValue: (value) => `a ${value}% carve-out`,
  },
  clusterSize: {
    type: 'extent',
    label: () => 'Cluster size',
    help: 'NVIDIA: blocks per cluster',
    formatValue: (value) =>
      value > 1 ? `a cluster of ${formatNumber(value)}` : 'a cluster size of 1',
  },
  accumulationRegisters: {
    type: 'count',
    label: () => 'AGPRs',
    help: 'AMD: AGPRs',
    formatValue: (value) => `${formatNumber(value)} AGPRs`,
  },
  scalarRegisters: {
    type: 'count',
    label: () => 'SGPRs',
    help: 'AMD: SGPRs',
    formatValue: (value) => `${formatNumber(value)} SGPRs`,
  },
  waveSize: {
    type: 'count',
    label: () => 'Wave size',
    help: 'AMD: 32 or 64',
    formatValue: (value) => `waves of ${value}`,
  },
  cuMode: {
    type: 'flag',
    label: () => 'CU mode',
    help: 'AMD: CU mode in place of WGP mode',
    formatValue: (value) => `${value ? 'CU' : 'WGP'} mode`,
  },
  grfMode: {
    type: 'count',
    label: () => 'GRF mode',
    help: 'Intel: registers per thread (default 128)',
    formatValue: (value, { registers }) => `${formatNumber(value)} ${registers}`,
  },
  subGroupSize: {
    type: 'count',
    label: () => 'Sub-group size',
    help: 'Intel: sub-group size (default 32)',
    formatValue: (value) => `sub-groups of ${value}`,
  },
  tensorMemory: {
    type: 'count',
    label: () => 'Tensor memory columns',
    help: 'NVIDIA: columns of tensor memory that a block holds',
    formatValue: (value) => `${formatCount(value, 'column')} of tensor memory`,
  },
  usesTensorMemory: {
    type: 'flag',
    label: () => 'Uses tensor memory',
    help: 'NVIDIA: it uses tensor memory; without a count, all of it',
    formatValue: (value) => (value ? 'tensor memory' : 'doing without tensor memory'),
  },
  paddedRegisters: {
    type: 'count',
    label: () => 'VGPRs allocated',
    help: 'AMD: the VGPRs that the descriptor allocates, if more than are in use',
    formatValue: (value) => `${formatNumber(value)} VGPRs allocated`,
  },
  maxWavesPerSimd: {
    type: 'count',
    label: () => 'Waves per SIMD allowed',
    help: "AMD: the Occupancy value in the compiler's report",
    formatValue: (value) => `at most ${formatCount(value, 'wave')} per SIMD`,
  },
  gridInClusters: {
    type: 'flag',
    label: () => 'Grid counts clusters',
    help: 'NVIDIA: the grid counts clusters, not blocks',
    formatValue: (value) => `a grid in ${value ? 'clusters' : 'blocks'}`,
  },
  archSpecific: {
    type: 'flag',
    label: () => 'Specific target',
    help: 'NVIDIA: compiled for a target such as sm_90a',
    formatValue: (value) => `a ${value ? 'specific' : 'plain'} target`,
  },
  reallocatesRegisters: {
    type: 'flag',
    label: () => 'Uses setmaxnreg',
    help: 'NVIDIA: it moves registers between warpgroups with setmaxnreg',
    formatValue: (value) => (value ? 'setmaxnreg' : 'no setmaxnreg'),
  },
  hasSpills: {
    type: 'flag',
    label: () => 'Spills already',
    help: 'It spills already, so no register cut is advised',
    formatValue: (value) => (value ? 'spills' : 'no spills'),
  },
  hasStack: {
    type: 'flag',
    label: () => 'Has a stack',
    help: 'It has a stack, which at the maximum registers counts as spills',
    formatValue: (value) => (value ? 'a stack' : 'no stack'),
  },
  isTriton: {
    type: 'flag',
    label: () => 'Triton kernel',
    help: "It is a Triton kernel, so advice names Triton's options",
    formatValue: (value) => (value ? 'Triton' : 'C++'),
  },
  stages: {
    type: 'count',
    label: () => 'Triton stages',
    help: "Triton's num_stages",
    formatValue: (value) => formatCount(value, 'stage'),
  },
};

/** @param {string} key */
const getKeyType = (key) => KEY_DESCRIPTIONS[/** @type {KernelKey} */ (key)]?.type;

/** @param {string} key */
export const hasFlagType = (key) => getKeyType(key) === 'flag';

/**
 * Parses the value of a kernel key, as typed in a field, a link, an attribute or a flag.
 * @param {string} key
 * @param {string} text
 */
export function parseKernelValue(key, text) {
  const type = getKeyType(key);
  if (type === 'flag') return parseFlag(text);
  if (type === 'extent') return parseExtent(text);
  if (type === 'bytes') return parseBytes(text);
  return parseCount(type === 'percent' ? text.replace(/%\s*$/, '') : text);
}

/** @type {(key: KernelKey, value: number, terms: VendorTerms) => string} */
export const formatKeyValue = (key, value, terms) =>
  KEY_DESCRIPTIONS[key].formatValue(value, terms);
