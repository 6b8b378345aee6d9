// The page's three tables of a report: its kernels, their summary, and the diff.
import { columnsFor } from '../../../report/columns.js';
import { diffColumnsFor, diffHeadline, diffNotes } from '../../../report/diff-table.js';
import { reportCsv } from '../../../report/export.js';
import { tableNotes } from '../../../report/footnotes.js';
import { summarise } from '../../../report/summary.js';
import { formatCount, formatNumber } from '../../../util/format.js';
import { createTableModel } from './table-model.js';

/** @import { Diff, KernelChange } from '../../../report/diff.js' */
/** @import { Row } from '../../../report/row.js' */
/** @import { CellClass, SortOrder } from './table-model.js' */

/** @type {(rows: Row[], allRows: Row[]) => string} */
const formatRowCount = ({ length }, allRows) =>
  `${length < allRows.length ? `${formatNumber(length)} of ` : ''}${formatCount(allRows.length, 'kernel')}`;

/**
 * @param {Row[]} rows Those that the filter keeps.
 * @param {Row[]} allRows They determine the columns, which then do not change while a filter is typed.
 */
export function createKernelsTable(rows, allRows) {
  const columns = columnsFor(allRows);
  // A profile has many columns, and the footnotes name a single target.
  const hidesTarget = allRows.every((row) => row.launches && row.target === allRows[0].target);
  const table = createTableModel(columns, rows, {
    getTarget: (row) => row,
    visibleColumns: columns.filter(({ key }) => key !== 'target' || !hidesTarget),
    getNamePrefix: (row) => (row.doubt ? '* ' : ''),
    getClasses: ({ status }) => (status && status !== 'launches' ? { occupancy: 'bad' } : {}),
    formatCsv: reportCsv,
  });
  const notes = tableNotes(rows, { marked: allRows });
  return { table, status: formatRowCount(rows, allRows), notes };
}

/**
 * @param {Row[]} rows Those that the filter keeps.
 * @param {Row[]} allRows
 * @param {SortOrder} order
 */
export function createSummaryTable(rows, allRows, order) {
  const { columns, groups } = summarise(rows);
  const table = createTableModel(columns, groups, { getTarget: ({ query }) => query, order });
  return { table, status: formatRowCount(rows, allRows), notes: tableNotes(rows) };
}

/** @type {(isWorse: boolean, isBetter: boolean) => CellClass} */
const selectClass = (isWorse, isBetter) => (isWorse ? 'bad' : isBetter ? 'good' : '');

/**
 * A kernel can gain occupancy by spilling, so each cell has its own class.
 * @param {KernelChange} change
 */
function getChangeClasses({ kind, comparison }) {
  if (!comparison) return {};
  const { decreases, increases, spillMetric, spillGrowth } = comparison;
  return {
    change: selectClass(kind === 'regression', kind === 'gain'),
    occupancy: selectClass(decreases.length > 0, increases.length > 0),
    [spillMetric ?? 'spills']: selectClass(spillGrowth > 0, spillGrowth < 0),
  };
}

/**
 * @param {Diff} diff
 * @param {SortOrder} order
 */
export function createChangesTable(diff, order) {
  const table = createTableModel(diffColumnsFor(diff.changes), diff.changes, {
    getTarget: ({ row }) => row,
    getClasses: getChangeClasses,
    order,
  });
  return { table, status: diffHeadline(diff), notes: diffNotes(diff.changes) };
}
