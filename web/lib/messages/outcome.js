// Formats a result or a verdict as one line.
import { formatCount, formatList, formatPercent } from '../../util/format.js';
import { formatLimiterList } from './terms.js';

/** @import { Device, Result, Verdict } from '../types.js' */
/** @import { VendorTerms } from './terms.js' */

/**
 * A device's name, marked if its limits differ from those of the vendor's product.
 * @param {Device} device
 */
export const formatDeviceName = ({ name, edited }) => (edited ? `${name} (edited limits)` : name);

/**
 * @param {Result} result
 * @param {VendorTerms} terms
 */
export const formatLimiters = ({ limiter, limiters }, terms) =>
  // If the block size is rejected, the other limits are irrelevant.
  formatLimiterList(limiter === 'threadsPerBlock' ? [limiter] : limiters, terms);

/**
 * Such as "3 blocks per SM, 18.75%, limited by registers".
 * @param {Result} result
 * @param {VendorTerms} terms
 */
const formatResult = (result, terms) =>
  result.blocksPerSm
    ? `${formatCount(result.blocksPerSm, terms.block)} per ${terms.unit}, ${formatPercent(result.occupancy)}, limited by ${formatLimiters(result, terms)}`
    : `cannot launch (${formatLimiters(result, terms)})`;

/** @type {Record<Verdict['status'], string>} */
export const STATUS_LABELS = {
  launches: 'launches',
  fails: 'cannot launch',
  'does-not-compile': 'does not compile',
};

/**
 * The problems' distinct summaries.
 * @param {Verdict['problems']} problems
 */
export const listCauses = (problems) => [...new Set(problems.map(({ summary }) => summary))];

/**
 * Like `formatResult`, but a failure names its causes: "does not compile (static shared memory)".
 * @type {(verdict: Verdict, terms: VendorTerms) => string}
 */
export function formatOutcome({ status, result, problems }, terms) {
  if (status === 'launches') return formatResult(result, terms);
  return `${STATUS_LABELS[status]} (${formatList(listCauses(problems), 'and')})`;
}
