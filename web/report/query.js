// Filtering and sorting.
import { groupBy, memoizeBy } from '../util/collections.js';
import { OccupancyError } from '../util/error.js';
import { formatList, quoteValue } from '../util/format.js';
import { parseBytes } from '../util/parse.js';
import { findSimilarName } from '../util/similar-names.js';
import { COLUMNS } from './columns.js';
import { listNameAliases, normalizeName } from './names.js';

/** @import { Column } from './columns.js' */
/** @import { Row } from './row.js' */
/** @import { TableColumn } from './types.js' */

/** @typedef {(row: Row) => boolean} Predicate */

/** @type {Record<string, string>} */
const COLUMN_ALIASES = {
  kernel: 'name',
  arch: 'target',
  regs: 'registers',
  vgprs: 'registers',
  smem: 'shared',
  lds: 'shared',
  blocksize: 'block',
  'block-size': 'block',
};

/** @type {Record<string, (a: number, b: number) => boolean>} */
const OPERATORS = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '=': (a, b) => a === b,
  '==': (a, b) => a === b,
  ':': (a, b) => a === b,
};

/** @type {Record<string, number>} In microseconds. */
const TIME_UNITS = { us: 1, µs: 1, ms: 1e3, s: 1e6 };

/** @param {string} message */
const createQueryError = (message) => new OccupancyError('invalid-query', message);

/** @param {string} name */
function findColumn(name) {
  const key = name.toLowerCase();
  return COLUMNS.find((column) => column.key === key || column.key === COLUMN_ALIASES[key]);
}

/**
 * @param {string} name A column's key or alias.
 * @throws {OccupancyError} If there is no such column.
 */
export function getColumn(name) {
  const column = findColumn(name);
  if (column) return column;
  const keys = COLUMNS.map(({ key }) => key);
  const similar = findSimilarName(name, keys);
  throw createQueryError(
    `unknown column ${quoteValue(name)}; ${similar ? `did you mean ${similar}?` : `use ${formatList(keys, 'or')}`}`,
  );
}

/**
 * Caches a function of a column's cell, where many rows have the same cell.
 * @type {<T>(column: Column, compute: (row: Row) => T) => (row: Row) => T}
 */
function memoizeByCell({ key, isPerAssessment }, compute) {
  if (key === 'name' || key === 'template') return memoizeBy((row) => row.record.name, compute);
  if (key === 'target') return memoizeBy((row) => row.target, compute);
  return isPerAssessment ? memoizeBy((row) => row.assessment, compute) : compute;
}

/** @type {(column: Column, text: string) => number} */
function parseOperand({ key }, text) {
  const [, digits, unit] = /^(\d*\.?\d+)(%|[uµm]?s)?$/.exec(text) ?? [];
  if (!digits) return parseBytes(text);
  if (key === 'occupancy' && !unit && Number(digits) > 0 && Number(digits) < 1) {
    throw createQueryError(`occupancy is in percent, such as 50; for ${digits}%, write the sign`);
  }
  return Number(digits) * (key === 'time' ? (TIME_UNITS[unit] ?? 1) : 1);
}

/**
 * A term that matches the rows whose cell in the column `key` is exactly `text`.
 * @type {(key: string, text: string) => string}
 */
export const formatExactTerm = (key, text) =>
  /^[^\s"]+$/.test(text) ? `${key}==${text}` : `${key}=="${text.replaceAll('"', '')}"`;

/** @type {WeakMap<Row, string[]>} A config file tests each row once for each entry. */
const aliasCache = new WeakMap();

/**
 * A name matches without its parameters, and as any profiler prints it.
 * @type {(column: Column, text: string) => Predicate}
 */
function createExactPredicate(column, text) {
  if (column.key !== 'name') return (row) => column.text(row).replaceAll('"', '') === text;
  const expected = normalizeName(text);
  return (row) => {
    if (!aliasCache.has(row)) aliasCache.set(row, listNameAliases(row.name.replaceAll('"', '')));
    return row.record.name === text || Boolean(aliasCache.get(row)?.includes(expected));
  };
}

/** @type {(column: Column, operator: string, text: string) => Predicate} */
function createPredicate(column, operator, text) {
  const { key, getValue, getSearchText = column.text } = column;
  if (operator === '==' && !getValue) return createExactPredicate(column, text);
  if (operator !== ':' && operator !== '=') {
    if (!getValue) throw createQueryError(`${key} is not a number; write ${key}:${text}`);
  } else if (!getValue || !/^[\d.]/.test(text)) {
    const literal = text.replace(/[^\w\s]/g, '\\$&');
    const isCompleteTarget = key === 'target' && /\d[af]?$/.test(text);
    const pattern = new RegExp(isCompleteTarget ? `${literal}[af]?$` : literal, 'i');
    if (key === 'name' && text.startsWith('_Z'))
      return (row) => pattern.test(row.record.name ?? '');
    return (row) => pattern.test(getSearchText(row));
  }
  const [operand, compare] = [parseOperand(column, text), OPERATORS[operator]];
  return (row) => compare(getValue(row) ?? Number.NaN, operand);
}

/** @type {(term: string) => { column: Column, isMatch: Predicate }} */
function parseTerm(term) {
  const [, negation, body] = /^([-!]?)(.+)$/s.exec(term) ?? [];
  const [, key = '', sign = ':', value = ''] =
    /^([a-z-]+)(<=|>=|!=|==|[<>=]|:(?!:))(.*)$/is.exec(body) ?? [];
  // Names contain < and :: too, so only a column's key starts a comparison.
  const isTemplate = sign === '<' && /[,>]$/.test(value);
  const hasColumn = sign === '<' ? !isTemplate && findColumn(key) : key;
  const column = getColumn(hasColumn ? key : /^(sm_|gfx)\d[\w-]*$/i.test(body) ? 'target' : 'name');
  if (hasColumn && !value) throw createQueryError(`${quoteValue(term)} needs a value after it`);
  const operator = hasColumn ? sign.replace('!', '') : ':';
  const isMatch = createPredicate(column, operator, (hasColumn ? value : body).replaceAll('"', ''));
  const expected = Boolean(negation) === (sign === '!=');
  if (body.toLowerCase() === 'tail') {
    // "tail" is both a marker in the table and a likely part of a name.
    return {
      column: getColumn('waves'),
      isMatch: (row) => (row.launches?.hasTail || isMatch(row)) === expected,
    };
  }
  return { column, isMatch: memoizeByCell(column, (row) => isMatch(row) === expected) };
}

/** @param {string} query */
function parseQuery(query) {
  const compact = query.replace(/("[^"]*")|\s*(<=|>=|!=|==|[<>=])\s*(?=[\d.])/g, '$1$2');
  return (compact.match(/(?:"[^"]*"?|[^\s"])+/g) ?? []).map(parseTerm);
}

/**
 * Returns `query`, or throws an `OccupancyError` that names its invalid term.
 * @param {string} query
 */
export const validateQuery = (query) => parseQuery(query) && query;

/**
 * Whether a query has the same result for all rows of one name.
 * @param {string} query
 */
export const isNameQuery = (query) =>
  parseQuery(query).every(({ column }) => column.key === 'name');

/**
 * The rows that match every term of a query such as `gemm sm_90 registers>64 limiter:shared`. A bare
 * term is a target or part of a name, `-` negates a term, and quotes keep spaces in one.
 * @param {readonly Row[]} rows
 * @param {string} query
 * @throws {OccupancyError} If a term is invalid.
 */
export function filterRows(rows, query) {
  // Demangling and advice cost the most, so those terms are tested last.
  const getCost = (/** @type {Column} */ { key }) => Number(key === 'name' || key === 'gain');
  return parseQuery(query)
    .sort((a, b) => getCost(a.column) - getCost(b.column))
    .reduce((matching, { isMatch }) => matching.filter(isMatch), [...rows]);
}

/** @type {<T>(column: TableColumn<T>) => (row: T) => number | string | null} */
const getSortFunction = (column) => column.getSortKey ?? column.getValue ?? column.text;

/**
 * A stable sort into a copy. Unknown values come last in either direction.
 * @param {readonly Row[]} rows
 * @param {string} key A column's.
 * @param {boolean} [descending]
 */
export function sortRows(rows, key, descending) {
  const column = getColumn(key);
  return sortBy(
    rows,
    { ...column, getSortKey: memoizeByCell(column, getSortFunction(column)) },
    descending,
  );
}

/**
 * As `sortRows`, for the rows of a summary or a diff.
 * @template T
 * @param {readonly T[]} rows
 * @param {TableColumn<T>} column
 * @param {boolean} [descending]
 */
export function sortBy(rows, column, descending = false) {
  // Most columns have few distinct values, so those are sorted instead of the rows.
  const groups = groupBy(rows, getSortFunction(column));
  const direction = descending ? -1 : 1;
  const values = [...groups.keys()].filter((value) => value !== null);
  const sorted = [];
  for (const value of [...values.sort((a, b) => (a < b ? -direction : direction)), null]) {
    for (const row of groups.get(value) ?? []) sorted.push(row);
  }
  return sorted;
}
