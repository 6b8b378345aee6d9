// A list of items under its columns, as the plain data that the page renders.
import { toDeviceState } from '../../../elements/state/device.js';
import { tableCsv } from '../../../report/export.js';
import { shortenName } from '../../../report/names.js';
import { sortBy } from '../../../report/query.js';
import { escapeControls } from '../../../util/escape.js';
import { toKebabCase } from '../../../util/format.js';
import { formatValue } from '../../../util/parse.js';
import { EXAMPLE } from '../../example.js';

/** @import { State } from '../../../elements/state/links.js' */
/** @import { Row } from '../../../report/row.js' */
/** @import { TableColumn } from '../../../report/types.js' */

/** @typedef {{ key: string, descending: boolean } | undefined} SortOrder Undefined for the default order. */
/** @typedef {'bad' | 'good' | ''} CellClass */
/** @typedef {ReturnType<typeof createDetails>} Details */
/** @typedef {ReturnType<typeof createTableModel>} TableModel */
/**
 * @template T
 * @typedef {object} TableOptions
 * @property {(item: T) => Row | string} getTarget The item's kernel, which a click opens in the
 *   calculator, or the query that lists its kernels.
 * @property {readonly TableColumn<T>[]} [visibleColumns] By default, all.
 * @property {(item: T) => string} [getNamePrefix]
 * @property {(item: T) => Partial<Record<string, CellClass>>} [getClasses] By column key.
 * @property {(items: T[]) => Iterable<string>} [formatCsv]
 * @property {SortOrder} [order]
 */

/** Column widths are estimated from this many rows, spread over the table. */
const SAMPLE_SIZE = 200;
const MAX_CELL_LENGTH = 300;
const MAX_NAME_LENGTH_IN_LINK = 200;
/** The columns that a phone shows without horizontal scrolling. */
const LEADING_KEYS = ['name', 'change', 'occupancy', 'achieved'];

/**
 * The calculator's inputs for a row. `unknown` lists the keys that the input omits.
 * @type {(row: Row) => State}
 */
function toCalculatorState({ device, kernel, name, launches, unknown }) {
  const values = Object.entries(kernel).filter(([, value]) => value !== undefined);
  return {
    ...(typeof device === 'string' ? { device } : toDeviceState(device)),
    blockSize: EXAMPLE.blockSize,
    ...Object.fromEntries(values.map(([key, value]) => [key, formatValue(value)])),
    ...(launches?.grid && { grid: formatValue(launches.grid) }),
    name: shortenName(name).slice(0, MAX_NAME_LENGTH_IN_LINK),
    ...(unknown.length && { unknown: unknown.map(toKebabCase).join() }),
  };
}

/**
 * The columns in the page's order, with names that omit parameters and anonymous namespaces.
 * @template {{ name: string }} T
 * @param {readonly TableColumn<T>[]} columns
 * @param {(item: T) => string} [getNamePrefix]
 */
function toPageColumns(columns, getNamePrefix = () => '') {
  /** @param {TableColumn<T>} column */
  const getRank = ({ key }) =>
    LEADING_KEYS.includes(key) ? LEADING_KEYS.indexOf(key) : LEADING_KEYS.length;
  const formatName = (/** @type {T} */ item) =>
    getNamePrefix(item) + shortenName(item.name).replaceAll('(anonymous namespace)::', '');
  return columns
    .map((column) => (column.key === 'name' ? { ...column, text: formatName } : column))
    .sort((a, b) => getRank(a) - getRank(b));
}

/**
 * @template {{ name: string }} T
 * @param {readonly TableColumn<T>[]} columns
 * @param {T} item
 * @param {Row | string} target
 */
function createDetails(columns, item, target) {
  const row = typeof target === 'string' ? undefined : target;
  const cells = columns
    .filter(({ key }) => key !== 'name')
    .map(({ title, text }) => [title, text(item)]);
  const symbol = row?.record.name === item.name ? '' : row?.record.name;
  const facts = Object.entries({ ...Object.fromEntries(cells), File: row?.place, Symbol: symbol });
  const optIns = row?.verdict?.requirements.map(({ line }) => line) ?? [];
  return {
    name: escapeControls(item.name),
    facts: facts.flatMap(([label, value]) =>
      value ? { label, value: escapeControls(value) } : [],
    ),
    notes: row?.notes ?? [],
    code: [...new Set([...optIns, ...(row?.gainCode ?? [])])],
  };
}

/**
 * @template {{ name: string }} T
 * @param {readonly TableColumn<T>[]} allColumns
 * @param {T[]} unsortedItems
 * @param {TableOptions<T>} options
 */
export function createTableModel(allColumns, unsortedItems, options) {
  const { getTarget, getClasses, formatCsv, order } = options;
  const columns = toPageColumns(options.visibleColumns ?? allColumns, options.getNamePrefix);
  const sortColumn = columns.find(({ key }) => key === order?.key);
  const items = sortColumn ? sortBy(unsortedItems, sortColumn, order?.descending) : unsortedItems;
  const stride = Math.ceil(items.length / SAMPLE_SIZE);
  const sample = items.filter((_, i) => i % stride === 0);
  const layoutColumns = columns.map(({ key, title, help, numeric, text }) => {
    const longest = sample.map(text).reduce((a, b) => (b.length > a.length ? b : a), '');
    return { key, title, help, numeric, longest: longest.slice(0, MAX_CELL_LENGTH) };
  });
  return {
    layout: { columns: layoutColumns, count: items.length },
    /**
     * @param {number} first
     * @param {number} count
     */
    getRows: (first, count) =>
      items.slice(first, first + count).map((item, i) => {
        const cells = columns.map(({ key, text, fraction }) => ({
          text: escapeControls(text(item).slice(0, MAX_CELL_LENGTH)),
          fraction: fraction?.(item) ?? null,
          className: getClasses?.(item)[key] ?? '',
        }));
        const target = getTarget(item);
        const destination = typeof target === 'string' ? target : toCalculatorState(target);
        return { index: first + i, cells, destination };
      }),
    /** @param {number} index */
    getDetails: (index) =>
      items[index] && createDetails(allColumns, items[index], getTarget(items[index])),
    formatCsv: () => formatCsv?.(items) ?? [tableCsv(columns, items)],
  };
}
