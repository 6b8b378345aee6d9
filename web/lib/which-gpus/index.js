// "Which GPUs can run this?": one kernel on every architecture.
import { formatList } from '../../util/format.js';
import { getDefaultBlockSize } from '../block-size.js';
import { adaptKernel, findMissingFeatures } from '../kernel.js';
import { assess } from '../launch.js';
import { formatLimiters, listCauses } from '../messages/outcome.js';
import { getVendorTerms } from '../messages/terms.js';
import { groupByFamily, listChips } from './families.js';

/** @import { VendorTerms } from '../messages/terms.js' */
/** @import { Device, Kernel, Verdict } from '../types.js' */
/** @import { GpuGroup } from './families.js' */

/**
 * @typedef {object} GpuResult
 * @property {Verdict['status'] | 'needs-porting'} status `needs-porting` if the kernel uses a feature
 *   that these GPUs lack.
 * @property {number} blocksPerSm
 * @property {number} occupancy
 * @property {boolean} isUpperBound A kernel key, such as `registers`, is unknown.
 * @property {string} unit The vendor's term for an SM.
 * @property {string} reason The limiters, or why the kernel does not launch.
 * @property {Kernel} kernel As it was assessed.
 */
/** @typedef {GpuGroup & GpuResult} GpuRow */

/** @type {Record<string, string>} */
const FEATURE_NAMES = {
  clusterSize: 'clusters',
  tensorMemory: 'tensor memory',
  usesTensorMemory: 'tensor memory',
  reallocatesRegisters: 'setmaxnreg',
};

/**
 * @param {Verdict} verdict
 * @param {string[]} missing The keys of the features that the GPU lacks.
 * @param {VendorTerms} terms
 */
function formatReason({ status, result, problems, requirements }, missing, terms) {
  const absences = new Set(missing.map((key) => `no ${FEATURE_NAMES[key]}`));
  if (absences.size) return formatList([...absences], 'and');
  if (status !== 'launches') return formatList(listCauses(problems), 'and');
  return formatLimiters(result, terms) + (requirements.length ? '; needs opt-in' : '');
}

/**
 * @param {Device} device
 * @param {Kernel} input
 * @returns {GpuResult}
 */
function assessOnChip(device, input) {
  const { kernel } = adaptKernel(device.id, input);
  if (!kernel.blockSize && !kernel.requiredBlockSize)
    kernel.blockSize = getDefaultBlockSize(device.id, kernel);
  const verdict = assess(device.id, kernel);
  const missing = findMissingFeatures(device.id, input);
  const terms = getVendorTerms(device, kernel);
  const { status, blocksPerSm, occupancy } = missing.length
    ? { status: /** @type {const} */ ('needs-porting'), blocksPerSm: 0, occupancy: 0 }
    : verdict;
  const isUpperBound = verdict.cautions.some(({ code }) => code === 'best-case');
  const reason = formatReason(verdict, missing, terms);
  return { status, blocksPerSm, occupancy, isUpperBound, unit: terms.unit, reason, kernel };
}

/**
 * Assesses `kernel` on every architecture. Those of one family with equal results share a row.
 * Without a block size, each gets its default one.
 * @param {Kernel} kernel
 * @returns {GpuRow[]}
 */
export const whichGpus = (kernel) =>
  groupByFamily(listChips(), (chip) => assessOnChip(chip, kernel));
