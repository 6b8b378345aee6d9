// What changed between two builds.
import { createComparer } from './comparison.js';
import { pairKernels } from './pairing.js';

/** @import { Comparison } from './comparison.js' */
/** @import { Pair } from './pairing.js' */
/** @import { Row } from './row.js' */

/**
 * @typedef {object} KernelChange
 * @property {'regression' | 'gain' | 'changed' | 'new' | 'removed'} kind
 * @property {string} name
 * @property {string | null} target
 * @property {Row} row `after`, or `before` if the kernel was removed.
 * @property {Row | null} before
 * @property {Row | null} after
 * @property {Comparison | null} comparison Null for a new or a removed kernel.
 */

/** @typedef {{ changes: KernelChange[], unchanged: number }} Diff */
/** @typedef {Pair & { comparison: Comparison }} ComparedPair */

/** @type {readonly KernelChange['kind'][]} */
const KIND_ORDER = ['regression', 'gain', 'changed', 'new', 'removed'];

/**
 * Adds its comparison to each pair. Copies of a kernel that changed equally count once.
 * @type {(pairs: readonly Pair[], compare: (before: Row, after: Row) => Comparison) => ComparedPair[]}
 */
export const comparePairs = (pairs, compare) =>
  pairs
    .filter(
      ({ before, after }, i) => before !== pairs[i - 1]?.before || after !== pairs[i - 1].after,
    )
    .map(({ before, after, alternative }) => ({
      before,
      after,
      alternative,
      comparison: compare(before, after),
    }));

/** @type {(kind: KernelChange['kind'], row: Row, before: Row | null, comparison?: Comparison) => KernelChange} */
const createChange = (kind, row, before, comparison) => ({
  kind,
  get name() {
    return row.name;
  },
  target: row.target,
  row,
  before,
  after: kind === 'removed' ? null : row,
  comparison: comparison ?? null,
});

/** @param {KernelChange} change */
function getOccupancyDelta({ kind, comparison }) {
  const sample = kind === 'regression' ? comparison?.decreases[0] : comparison?.increases[0];
  return sample ? Math.abs(sample.after - sample.before) : 0;
}

/** @type {(a: KernelChange, b: KernelChange) => number} */
const compareLargestFirst = (a, b) =>
  KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind) ||
  getOccupancyDelta(b) - getOccupancyDelta(a) ||
  Math.abs(b.comparison?.spillGrowth ?? 0) - Math.abs(a.comparison?.spillGrowth ?? 0);

/** @type {(pairs: readonly ComparedPair[], added: readonly Row[], removed: readonly Row[]) => Diff} */
export function createDiff(pairs, added, removed) {
  const changed = pairs.flatMap(({ before, after, comparison }) =>
    comparison.kind === 'unchanged' ? [] : createChange(comparison.kind, after, before, comparison),
  );
  const changes = changed.concat(
    [...new Set(added)].map((row) => createChange('new', row, null)),
    [...new Set(removed)].map((row) => createChange('removed', row, row)),
  );
  return { changes: changes.sort(compareLargestFirst), unchanged: pairs.length - changed.length };
}

/**
 * Regressions first, the largest at the top; then improvements, other changes, new and removed
 * kernels. Two builds that are each for one architecture are compared even if the two differ.
 * @param {readonly Row[]} before
 * @param {readonly Row[]} after
 * @param {{ only?: readonly Row[] }} [options] Keeps the kernels that are among these on either side.
 * @returns {Diff}
 */
export function diffRows(before, after, { only } = {}) {
  const [earlier, later] = [before, after].map((rows) => [
    ...new Set(rows.map((row) => row.architecture)),
  ]);
  const isAcrossGpus = earlier.length === 1 && later.length === 1 && earlier[0] !== later[0];
  const pairing = pairKernels(before, after, isAcrossGpus);
  const selected = only && new Set(only);
  const isSelected = (/** @type {Row} */ row) => selected?.has(row) ?? true;
  const pairs = pairing.pairs.filter((pair) => isSelected(pair.before) || isSelected(pair.after));
  const compared = comparePairs(pairs, createComparer(isAcrossGpus));
  return createDiff(compared, pairing.after.filter(isSelected), pairing.before.filter(isSelected));
}
