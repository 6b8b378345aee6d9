// A diff as a table with its footnotes, and as plain data.
import { groupBy } from '../util/collections.js';
import { formatCount, formatList, formatNumber, formatPercent } from '../util/format.js';
import { formatOccupancy } from './cells.js';
import { selectFields } from './export.js';
import { getColumn } from './query.js';

/** @import { Diff, KernelChange } from './diff.js' */
/** @import { TableColumn } from './types.js' */

/** @type {Record<KernelChange['kind'], { label: string, formatTotal: (count: number) => string }>} */
const KINDS = {
  regression: { label: 'worse', formatTotal: (count) => formatCount(count, 'regression') },
  gain: { label: 'better', formatTotal: (count) => formatCount(count, 'gain') },
  changed: { label: 'changed', formatTotal: (count) => formatCount(count, 'other change') },
  new: { label: 'new', formatTotal: (count) => `${formatNumber(count)} new` },
  removed: { label: 'removed', formatTotal: (count) => `${formatNumber(count)} removed` },
};

/**
 * A column of the table of kernels, as "32 → 200" where the two builds differ.
 * @type {(key: string) => TableColumn<KernelChange>}
 */
function createChangeColumn(key) {
  const { title, numeric, text } = getColumn(key);
  return {
    key,
    title,
    numeric,
    text: ({ before, after }) =>
      [...new Set([before, after].flatMap((row) => (row ? text(row) : [])))].join(' → '),
  };
}

/** @param {KernelChange} change */
const getMainSample = ({ comparison }) => comparison?.decreases[0] ?? comparison?.increases[0];

/** @param {KernelChange} change */
function formatOccupancyChange(change) {
  const sample = getMainSample(change);
  if (!sample) return formatOccupancy(change.row);
  const { blockSize, before, after } = sample;
  return `${formatPercent(before)} → ${formatPercent(after)}${blockSize ? ` at ${blockSize}` : ''}`;
}

/** @type {readonly TableColumn<KernelChange>[]} */
const DIFF_COLUMNS = [
  { key: 'change', title: 'Change', text: ({ kind }) => KINDS[kind].label },
  { key: 'name', title: 'Kernel', text: ({ name }) => name },
  ...['target', 'registers', 'shared', 'spills', 'stack', 'block'].map(createChangeColumn),
  { key: 'occupancy', title: 'Occupancy', numeric: true, text: formatOccupancyChange },
];

/**
 * The columns that have content for these changes.
 * @param {readonly KernelChange[]} changes
 */
export function diffColumnsFor(changes) {
  const hasBlockSizes = changes.some(({ before, after }) => before?.blockSize ?? after?.blockSize);
  return DIFF_COLUMNS.filter(({ key }) => key !== 'block' || hasBlockSizes);
}

/** @param {Diff} diff */
export function diffHeadline({ changes, unchanged }) {
  if (!changes.length) return `No change in ${formatCount(unchanged, 'kernel')}.`;
  const byKind = groupBy(changes, ({ kind }) => kind);
  const totals = [...byKind].map(([kind, { length }]) => KINDS[kind].formatTotal(length));
  if (!byKind.has('regression')) totals.unshift('No regression');
  return `${formatList([...totals, `${formatNumber(unchanged)} unchanged`], 'and')}.`;
}

/**
 * The footnotes of the table.
 * @param {readonly KernelChange[]} changes
 * @param {number} [limit] The maximum number of rows in the table.
 */
export function diffNotes(changes, limit = Infinity) {
  const visible = changes.slice(0, limit);
  const notes = [];
  if (limit < changes.length)
    notes.push(
      `The table has the first ${formatNumber(limit)} of ${formatNumber(changes.length)}.`,
    );
  if (visible.some((change) => getMainSample(change)?.blockSize)) {
    notes.push(
      'Where the block size is unknown, "at" gives the one with the largest change, of 128, 256, 512, 1,024 and the launch bound.',
    );
  }
  if (visible.some(({ row }) => row.isBestCase))
    notes.push('≤ marks a best case, and ? what an input does not state.');
  const reasons = new Set(
    visible.flatMap(({ before, after }) => [before?.doubt, after?.doubt, after?.problem]),
  );
  for (const reason of reasons) if (reason) notes.push(`For some kernels, ${reason}.`);
  return notes;
}

/** The fields of `rowData` that each side of a change has. */
const SIDE_FIELDS = [
  ...['symbol', 'target', 'file', 'registers', 'staticShared', 'dynamicShared', 'spills'],
  ...['spillUnit', 'stack', 'blockSize', 'occupancy', 'isBestCase'],
];

/**
 * Sizes are bytes, fractions run from 0 to 1, and null means unknown.
 * @param {KernelChange} change
 */
export const changeData = ({ kind, name, target, before, after, comparison }) => ({
  kind,
  name,
  target,
  before: before && selectFields(before, SIDE_FIELDS),
  after: after && selectFields(after, SIDE_FIELDS),
  occupancies: comparison?.samples ?? [],
});
