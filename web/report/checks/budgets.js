// The minimum occupancy and the spill budget of one kernel.
import { formatLimiters, listCauses, STATUS_LABELS } from '../../lib/messages/outcome.js';
import { getVolume } from '../../util/collections.js';
import {
  formatCount,
  formatList,
  formatNumber,
  formatPercent,
  toKebabCase,
  toPercent,
} from '../../util/format.js';
import { formatValue } from '../../util/parse.js';
import { listLikelyBlockSizes } from '../assessment.js';
import { formatSpills } from '../cells.js';
import { createUnknown, createViolation } from '../gate.js';
import { formatExactTerm } from '../query.js';
import { formatChangeDetails } from '../row.js';

/** @import { Kernel, Verdict } from '../../lib/index.js' */
/** @import { VendorTerms } from '../../lib/messages/terms.js' */
/** @import { Comparison } from '../comparison.js' */
/** @import { ComparedPair } from '../diff.js' */
/** @import { Finding } from '../gate.js' */
/** @import { Row } from '../row.js' */

/**
 * Compares the displayed value, so that a minimum of 66.67 admits two thirds.
 * @type {(occupancy: number | null, minimum: number) => boolean}
 */
export const isBelowMinimum = (occupancy, minimum) => !occupancy || toPercent(occupancy) < minimum;

/**
 * What limits a kernel and what to change, as clauses that end a finding's message.
 * @param {{ verdict: Verdict | null, terms: VendorTerms | null, kernel: Kernel }} assessment
 */
export function formatCause({ verdict, terms, kernel }) {
  if (!verdict || !terms) return '';
  const { status, occupancy, result, problems, nextStep } = verdict;
  const cause = occupancy
    ? `limited by ${formatLimiters(result, terms)}`
    : `${STATUS_LABELS[status]} because of ${formatList(listCauses(problems), 'and')}`;
  const fixes = [
    problems.some(({ code }) => code === 'launch-bounds') &&
      `raise the bound to ${formatNumber(getVolume(kernel.blockSize ?? 0))}`,
    nextStep && formatChangeDetails(nextStep, kernel),
  ].filter(Boolean);
  return `; ${cause}${fixes.length ? `; ${fixes.join(', or change the launch: ')}` : ''}`;
}

/** @param {Comparison} comparison One with a decrease. */
export function formatDecrease({ decreases, causes }) {
  const changes = causes.map(({ key, before, after }) => {
    const values = [before, after].map((value) => formatValue(value ?? []) || 'unset');
    return `${toKebabCase(key).replaceAll('-', ' ')} ${values.join(' → ')}`;
  });
  return `down from ${formatPercent(decreases[0].before)} (${changes.join(', ')})`;
}

/**
 * With no block size, the minimum must hold at each likely size at which the kernel launches.
 * @type {(row: Row, minimum: number, regression?: ComparedPair) => Finding | null}
 */
export function checkMinimum(row, minimum, regression) {
  const { occupancy, assessment } = row;
  if (occupancy === null) return null;
  if (isBelowMinimum(occupancy, minimum)) {
    const [decrease] = regression?.comparison.decreases ?? [];
    const covered =
      decrease?.after === occupancy && !decrease.blockSize ? regression?.comparison : undefined;
    const message = `occupancy is ${row.isBestCase ? 'at best ' : ''}${formatPercent(occupancy)}, below the minimum of ${minimum}%${covered ? ` and ${formatDecrease(covered)}` : ''}${formatCause(assessment) || `; ${row.failure}`}`;
    return { ...createViolation('min-occupancy', message, row), covers: covered && 'drop' };
  }
  if (row.blockSize !== null || !minimum) return null;

  const getOccupancy = (/** @type {number} */ blockSize) =>
    assessment.applyChanges({ blockSize }).occupancy;
  const sizes = listLikelyBlockSizes(assessment.input).filter(getOccupancy);
  const failing = sizes.filter((size) => isBelowMinimum(getOccupancy(size), minimum));
  if (!failing.length) return null;
  const passing = sizes.filter((size) => !failing.includes(size));
  const match = JSON.stringify(formatExactTerm('name', row.shortName));
  const hint = `give the real size in gpu-occupancy.json, such as {"match": ${match}, "blockSize": ${passing[0] ?? row.bestBlockSize}}`;
  if (passing.length) {
    const message = `the minimum of ${minimum}% holds at ${formatList(passing, 'and')} threads, but not at ${formatList(failing, 'or')}; ${hint}`;
    return createUnknown(message, row, 'block size');
  }
  const message = `occupancy is below the minimum of ${minimum}% at ${formatList(failing, 'and')} threads; if it is launched with another number, ${hint}`;
  return createViolation('min-occupancy', message, row);
}

/** @param {Row} row */
function describeSpills({ record: { reported }, spills, spillUnit }) {
  const { spillStores, spillLoads = 0, vgprSpills, sgprSpills = 0, calleeSpills } = reported;
  const callees = calleeSpills
    ? `, ${formatNumber(calleeSpills)} of them in functions that it calls`
    : '';
  if (spillStores !== undefined) {
    return `${formatNumber(spillStores)} B per thread${callees}, and loads ${formatNumber(spillLoads)} B back`;
  }
  if (vgprSpills === undefined) return `${formatNumber(spills ?? 0)} ${spillUnit}`;
  return `${formatCount(vgprSpills, 'VGPR')}${callees && `${callees},`} and ${formatCount(sgprSpills, 'SGPR')}`;
}

/** @type {(row: Row, budget: number, regression?: ComparedPair) => Finding | null} */
export function checkSpills(row, budget, regression) {
  if (row.spills === null) {
    // Spills go to the stack, so a kernel without a stack has none.
    if (row.stack === 0) return null;
    return createUnknown(
      "the input does not state spills; gate on the compiler's log (nvcc -Xptxas -v)",
      row,
    );
  }
  if (row.spills <= budget) return null;
  const { spillMetric, spillGrowth = 0 } = regression?.comparison ?? {};
  const before = spillMetric === 'spills' && spillGrowth > 0 ? regression?.before : undefined;
  const clauses = [
    `spills ${describeSpills(row)}`,
    budget && `its budget is ${formatNumber(budget)}`,
    before && `the baseline has ${formatSpills(before.spills, before.spillUnit)}`,
  ];
  return {
    ...createViolation('spills', clauses.filter(Boolean).join('; '), row),
    covers: before && 'spills',
  };
}
