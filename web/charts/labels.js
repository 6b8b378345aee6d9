// The titles, readouts and column headings that several charts and views share.
import { formatKeyValue, KEY_DESCRIPTIONS } from '../lib/messages/keys.js';
import { formatLimiters, formatOutcome } from '../lib/messages/outcome.js';
import { capitalize, toPercent } from '../util/format.js';

/** @import { VendorTerms } from '../lib/messages/terms.js' */
/** @import { Kernel, KernelKey, Verdict } from '../lib/types.js' */

/** @typedef {(key: KernelKey, terms: VendorTerms) => string} KeyFormatter */

/** @type {Record<string, string>} By the type of a key. */
const UNITS = { bytes: 'bytes', percent: '%' };

/**
 * Lowercases the first letter, except in an acronym such as "VGPRs".
 * @param {string} label
 */
export const uncapitalize = (label) => label.replace(/^[A-Z](?=[a-z])/, (c) => c.toLowerCase());

/** @type {KeyFormatter} For use inside a sentence. */
export const formatKeyName = (key, terms) => uncapitalize(KEY_DESCRIPTIONS[key].label(terms));

/** @type {KeyFormatter} */
export const formatAxisName = (key, terms) =>
  key === 'registers' ? terms.registers : formatKeyName(key, terms);

/** @type {KeyFormatter} With the unit. */
export function formatAxisHeading(key, terms) {
  const unit = key === 'blockSize' ? `${terms.thread}s` : UNITS[KEY_DESCRIPTIONS[key].type];
  return formatKeyName(key, terms) + (unit ? ` (${unit})` : '');
}

/** @type {(key: KernelKey, value: Kernel[KernelKey], terms: VendorTerms) => string} */
export const formatKernelValue = (key, value, terms) =>
  typeof value === 'object'
    ? `${formatKeyName(key, terms)} ${value.join('x')}`
    : formatKeyValue(key, Number(value), terms);

/**
 * Such as "gemm: 256 threads per block, 64 registers".
 * @type {(kernel: Kernel, terms: VendorTerms, name?: string) => string}
 */
export function formatKernel(kernel, terms, name) {
  const values = /** @type {KernelKey[]} */ (Object.keys(KEY_DESCRIPTIONS))
    .filter((key) => kernel[key] != null)
    .map((key) => formatKernelValue(key, kernel[key], terms));
  return [name, values.join(', ')].filter(Boolean).join(': ');
}

/** @type {(cursor: Kernel, verdict: Verdict, terms: VendorTerms) => string} */
export const formatCursorVerdict = (cursor, verdict, terms) =>
  `${capitalize(formatKernel(cursor, terms))}: ${formatOutcome(verdict, terms)}`;

/** @param {VendorTerms} terms */
export const formatVerdictHeadings = ({ block, unit }) => [
  `${block}s per ${unit}`,
  'occupancy (%)',
  'limited by',
];

/** @type {(verdict: Verdict, terms: VendorTerms) => (string | number)[]} */
export const formatVerdictCells = (verdict, terms) => [
  verdict.blocksPerSm,
  toPercent(verdict.occupancy),
  verdict.blocksPerSm ? formatLimiters(verdict.result, terms) : formatOutcome(verdict, terms),
];
