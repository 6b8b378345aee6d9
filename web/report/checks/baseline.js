// The findings against a baseline, and the kernels of the next baseline.
import { groupBy } from '../../util/collections.js';
import { formatCount, formatList, formatNumber, formatPercent } from '../../util/format.js';
import { createComparer } from '../comparison.js';
import { comparePairs, createDiff } from '../diff.js';
import { createNote, createUnknown, createViolation } from '../gate.js';
import { listKernels, pairKernels } from '../pairing.js';
import { formatCause, formatDecrease } from './budgets.js';

/** @import { Comparison } from '../comparison.js' */
/** @import { ComparedPair } from '../diff.js' */
/** @import { Finding } from '../gate.js' */
/** @import { Pair } from '../pairing.js' */
/** @import { Row } from '../row.js' */

const MAX_NAMED = 3;

/**
 * A note that counts `rows` and names the first few, or none if there are no rows.
 * @type {(rows: readonly Row[], predicate: string) => Finding[]}
 */
export function createKernelNotes(rows, predicate) {
  const distinct = [...new Set(rows)];
  if (!distinct.length) return [];
  const names = distinct
    .slice(0, MAX_NAMED)
    .map(({ shortName, target }) => (target ? `${shortName} for ${target}` : shortName));
  if (distinct.length > MAX_NAMED) names.push(`${formatNumber(distinct.length - MAX_NAMED)} more`);
  return [
    createNote(
      `${formatCount(distinct.length, 'kernel')} ${predicate}: ${formatList(names, 'and')}`,
    ),
  ];
}

/** @type {(pair: ComparedPair) => Generator<Finding>} */
function* listRegressions({ before, after, comparison }) {
  const { decreases, assessment, spillMetric, spillGrowth } = comparison;
  if (decreases.length) {
    const [{ after: occupancy, blockSize }, ...others] = decreases;
    const sizes = others.map((sample) => sample.blockSize ?? 0).sort((a, b) => a - b);
    const elsewhere = sizes.length ? `, and is lower at ${formatList(sizes, 'and')} too` : '';
    const message = `occupancy is ${formatPercent(occupancy)}, ${formatDecrease(comparison)}${blockSize ? `, at ${blockSize} threads${elsewhere}` : ''}${assessment ? formatCause(assessment) : ''}`;
    yield { ...createViolation('drop', message, after), isRegression: true };
  }
  if (spillMetric && spillGrowth > 0) {
    const growth = `grew from ${formatNumber(before[spillMetric] ?? 0)} to ${formatNumber(after[spillMetric] ?? 0)}`;
    const message =
      spillMetric === 'spills'
        ? `spills ${growth} ${after.spillUnit}`
        : `the stack ${growth} bytes, which may be spills; the compiler's log shows whether it is`;
    yield { ...createViolation('spills', message, after), isRegression: true };
  }
}

/**
 * Why a pair that shows no regression may still have one.
 * @type {(pair: ComparedPair, compare: (before: Row, after: Row) => Comparison) => string | null}
 */
function findUnknownReason({ after, alternative, comparison }, compare) {
  if (comparison.assessment?.problem) return comparison.assessment.problem;
  if (alternative && compare(alternative, after).kind === 'regression') {
    return 'the baseline has more kernels of this name than the input, and it is worse than one of them; gate on a complete build, or save the baseline again';
  }
  /** @param {string} key */
  const getKeyGrowth = (key) => {
    const cause = comparison.causes.find((each) => each.key === key);
    return Number(cause?.after) - Number(cause?.before);
  };
  const isSum =
    after.record.reported.totalShared ||
    after.entries.some(({ launch }) => launch.sharedIncludesStatic);
  return isSum && getKeyGrowth('staticShared') > 0 && getKeyGrowth('dynamicShared') < 0
    ? 'static shared memory grew, and the launch gives only the sum with the dynamic part; give dynamicShared alone, or profile this build'
    : null;
}

/**
 * Whether one side may spill, and the other has no value to compare that with.
 * @param {Pair} pair
 */
function hasIncomparableSpills({ before, after }) {
  if (after.spills !== null)
    return before.spills === null && before.stack === null && after.spills > 0;
  return after.stack === null ? before.spills !== null : before.stack === null && after.stack > 0;
}

/**
 * @param {readonly Row[]} rows Those to evaluate.
 * @param {readonly Row[]} baseline
 * @param {readonly Row[]} allRows All are paired, so that a filtered or exempt kernel is not missing.
 */
export function compareWithBaseline(rows, baseline, allRows) {
  const evaluated = new Set(rows);
  const pairing = pairKernels(baseline, rows.concat(allRows.filter((row) => !evaluated.has(row))));
  const pairs = pairing.pairs.filter(({ after }) => evaluated.has(after));
  const added = pairing.after.filter((row) => evaluated.has(row));
  const compare = createComparer();
  const compared = comparePairs(pairs, compare);

  /** @type {Map<Row, ComparedPair>} */
  const regressions = new Map();
  /** @type {Finding[]} */
  const findings = [];
  for (const pair of compared) {
    if (pair.comparison.kind === 'regression') {
      regressions.set(pair.after, pair);
      findings.push(...listRegressions(pair));
    } else if (pair.alternative || pair.comparison.kind !== 'unchanged') {
      const reason = findUnknownReason(pair, compare);
      if (reason) findings.push(createUnknown(reason, pair.after));
    }
  }
  const selectRows = (/** @type {(pair: ComparedPair) => boolean} */ isSelected) =>
    compared.filter(isSelected).map(({ after }) => after);
  const improved = selectRows(({ comparison }) => comparison.kind === 'gain');
  findings.push(
    ...createKernelNotes(added, 'not in the baseline, and so not compared'),
    ...createKernelNotes(pairing.before, 'of the baseline not found'),
    ...createKernelNotes(improved, 'above the baseline, which --save-baseline would raise'),
    ...createKernelNotes(
      selectRows(hasIncomparableSpills),
      'whose spills were not compared, since one side states neither them nor a stack (save the baseline again from this kind of input)',
    ),
  );
  const comparedRows = new Set(compared.map(({ after }) => after));
  return {
    pairs,
    diff: createDiff(compared, added, pairing.before),
    comparedRows,
    regressions,
    findings,
  };
}

/**
 * The current kernels, and those of the baseline that none of them replaces, so that a partial build
 * or a filter removes no kernel from the ratchet.
 * @type {(rows: readonly Row[], baseline: readonly Row[], pairs: readonly Pair[]) => Row[]}
 */
export function updateBaseline(rows, baseline, pairs) {
  const current = listKernels(
    rows.filter((row) => row.target && row.occupancy !== null && !row.record.uncertain),
  );
  const recorded = new Set(current);
  const replaced = groupBy(
    pairs.filter(
      ({ before, after }) => recorded.has(after) && before.architecture === after.architecture,
    ),
    ({ before }) => before,
  );
  const retained = baseline.flatMap((row) => {
    const remainingCopies = (row.record.copies ?? 1) - (replaced.get(row)?.length ?? 0);
    return Array(Math.max(remainingCopies, 0)).fill(row);
  });
  return current.concat(retained);
}
