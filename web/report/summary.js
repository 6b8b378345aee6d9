// Rows in groups: by template and target for a build, and by kernel for a profile.
import { groupBy, sumBy } from '../util/collections.js';
import { formatNumber, formatPercent } from '../util/format.js';
import { formatShare, formatTime } from './cells.js';
import { getTemplateName, memoizeByName, shortenPath } from './names.js';
import { formatExactTerm } from './query.js';

/** @import { Row } from './row.js' */
/** @import { TableColumn } from './types.js' */

/** @typedef {{ min: number, max: number } | null} ValueRange Null if no row has a value. */
/** @typedef {ReturnType<typeof createGroup>} Group */
/** @typedef {{ title: string, columns: TableColumn<Group>[], groups: Group[] }} Summary */

/** @type {(rows: readonly Row[], key: 'registers' | 'shared' | 'occupancy') => ValueRange} */
function computeRange(rows, key) {
  const values = rows.flatMap((row) => row[key] ?? []).sort((a, b) => a - b);
  return values.length ? { min: values[0], max: values[values.length - 1] } : null;
}

/** @type {(rows: readonly Row[], key: 'spills' | 'stack') => number | null} */
const countNonzero = (rows, key) =>
  rows.some((row) => row[key] !== null) ? rows.filter((row) => row[key]).length : null;

/**
 * @param {string} name
 * @param {string[]} terms With the target, a query that selects the rows.
 * @param {Row[]} rows
 */
function createGroup(name, [nameTerm, ...terms], rows) {
  const [{ target, place, launches }] = rows;
  const hasTimes = rows.some((row) => row.launches?.microseconds != null);
  return {
    name,
    target,
    file: launches ? place : null,
    query: [nameTerm, formatExactTerm('target', target ?? '?'), ...terms].join(' '),
    rows,
    count: rows.length,
    registers: computeRange(rows, 'registers'),
    shared: computeRange(rows, 'shared'),
    occupancy: computeRange(rows, 'occupancy'),
    isBestCase: rows.some((row) => row.isBestCase),
    withSpills: countNonzero(rows, 'spills'),
    withStack: countNonzero(rows, 'stack'),
    launches: launches ? sumBy(rows, (row) => row.launches?.count) : null,
    microseconds: hasTimes ? sumBy(rows, (row) => row.launches?.microseconds) : null,
    share: hasTimes ? sumBy(rows, (row) => row.launches?.share) : null,
  };
}

/**
 * A group as plain data.
 * @param {Group} group
 */
export const groupData = ({ rows, ...data }) => data;

/** @type {(range: ValueRange, format?: (value: number) => string) => string} */
const formatRange = (range, format = formatNumber) =>
  range ? [...new Set([range.min, range.max])].map(format).join('–') : '?';

/** @type {(key: string, title: string, getValue: (group: Group) => number | null, format?: (value: number) => string) => TableColumn<Group>} */
const createValueColumn = (key, title, getValue, format = formatNumber) => ({
  key,
  title,
  numeric: true,
  getValue,
  text(group) {
    const value = getValue(group);
    return value === null ? '?' : format(value);
  },
});

/** @type {(key: 'registers' | 'shared', title: string) => TableColumn<Group>} */
const createRangeColumn = (key, title) => ({
  ...createValueColumn(key, title, (group) => group[key]?.max ?? null),
  text: (group) => formatRange(group[key]),
});

/** @type {TableColumn<Group>} */
const TARGET_COLUMN = { key: 'target', title: 'Target', text: ({ target }) => target ?? '?' };

/** @type {TableColumn<Group>} */
const OCCUPANCY_COLUMN = {
  ...createValueColumn('occupancy', 'Occupancy', ({ occupancy }) => occupancy?.min ?? null),
  fraction: ({ occupancy }) => occupancy?.min ?? null,
  text: ({ occupancy, isBestCase }) =>
    (isBestCase ? '≤' : '') + formatRange(occupancy, formatPercent),
};

/** @type {TableColumn<Group>[]} */
const TEMPLATE_COLUMNS = [
  { key: 'name', title: 'Template', text: ({ name }) => name },
  TARGET_COLUMN,
  createValueColumn('count', 'Kernels', ({ count }) => count),
  createRangeColumn('registers', 'Registers'),
  createRangeColumn('shared', 'Shared'),
  createValueColumn('spills', 'With spills', ({ withSpills }) => withSpills),
  createValueColumn('stack', 'With stack', ({ withStack }) => withStack),
  OCCUPANCY_COLUMN,
];

/** @type {TableColumn<Group>[]} */
const KERNEL_COLUMNS = [
  { key: 'name', title: 'Kernel', text: ({ name }) => name },
  TARGET_COLUMN,
  createValueColumn('time', 'GPU time', ({ microseconds }) => microseconds, formatTime),
  {
    ...createValueColumn('share', 'Share', ({ share }) => share, formatShare),
    fraction: ({ share }) => share,
  },
  createValueColumn('launches', 'Launches', ({ launches }) => launches),
  createValueColumn('count', 'Shapes', ({ count }) => count),
  createRangeColumn('registers', 'Registers'),
  OCCUPANCY_COLUMN,
  { key: 'file', title: 'File', text: ({ file }) => shortenPath(file ?? '') },
];

/** @type {(rows: readonly Row[], ...keyGetters: ((row: Row) => unknown)[]) => Row[][]} */
const partitionRows = (rows, ...keyGetters) =>
  [...keyGetters, (/** @type {Row} */ row) => row.target].reduce(
    (groups, getKey) => groups.flatMap((group) => [...groupBy(group, getKey).values()]),
    [[...rows]],
  );

/**
 * The instances of each template on each target, the largest group first.
 * @param {readonly Row[]} rows
 * @returns {Summary}
 */
export function summaryByTemplate(rows) {
  const getTemplate = memoizeByName(({ name }) => getTemplateName(name));
  const groups = partitionRows(rows, getTemplate).map((members) => {
    const name = getTemplate(members[0]);
    return createGroup(name, [formatExactTerm('template', name)], members);
  });
  groups.sort((a, b) => b.count - a.count || (a.occupancy?.min ?? 1) - (b.occupancy?.min ?? 1));
  return { title: 'By template and target', columns: TEMPLATE_COLUMNS, groups };
}

/**
 * Each profiled kernel over all its launch shapes, the slowest first.
 * @param {readonly Row[]} rows
 * @returns {Summary}
 */
export function totalsByKernel(rows) {
  const launched = rows.filter((row) => row.launches);
  const hasSeveralFiles = launched.some((row) => row.place !== launched[0].place);
  const groups = partitionRows(
    launched,
    (row) => row.place,
    (row) => row.record.name,
  ).map((members) => {
    const [{ name, shortName, place }] = members;
    const fileTerms = hasSeveralFiles ? [formatExactTerm('file', place ?? '')] : [];
    return createGroup(name, [formatExactTerm('name', shortName), ...fileTerms], members);
  });
  groups.sort((a, b) => (b.microseconds ?? 0) - (a.microseconds ?? 0));
  const columns = KERNEL_COLUMNS.filter(({ key }) => key !== 'file' || hasSeveralFiles);
  return { title: 'Totals per kernel', columns, groups };
}

/**
 * Totals per kernel if any row is from a profile, and otherwise the summary by template.
 * @param {readonly Row[]} rows
 */
export const summarise = (rows) =>
  rows.some((row) => row.launches) ? totalsByKernel(rows) : summaryByTemplate(rows);
