// Rows as plain data, for JSON and for spreadsheets.
import { formatCsv } from '../util/csv.js';
import { escapeControls } from '../util/escape.js';
import { formatValue } from '../util/parse.js';

/** @import { Row } from './row.js' */
/** @import { TableColumn } from './types.js' */

/** @type {Record<string, (row: Row) => unknown>} New fields go last, so that CSV columns keep their positions. */
const FIELDS = {
  name: (row) => row.name,
  symbol: (row) => row.record.name,
  target: (row) => row.target,
  file: (row) => row.place,
  registers: (row) => row.registers,
  staticShared: (row) => row.kernel.staticShared,
  dynamicShared: (row) => row.kernel.dynamicShared,
  spills: (row) => row.spills,
  spillUnit: (row) => row.spillUnit,
  stack: (row) => row.stack,
  blockSize: (row) => row.blockSize,
  bestBlockSize: (row) => row.bestBlockSize,
  blocksPerSm: (row) => row.verdict?.blocksPerSm ?? row.occupancy,
  occupancy: (row) => row.occupancy,
  isBestCase: (row) => row.isBestCase,
  limiters: (row) => row.limiters,
  gain: (row) => row.gain?.summary,
  gainOccupancy: (row) => row.gain?.occupancy,
  unknown: (row) => row.unknown,
  filled: (row) => row.filled,
  provisional: (row) => row.assessment.target.properties?.provisional,
  problem: (row) => row.problem ?? row.doubt ?? row.failure,
  launches: (row) => row.launches?.count,
  microseconds: (row) => row.launches?.microseconds,
  share: (row) => row.launches?.share,
  grid: (row) => row.launches?.grid,
  waves: (row) => row.launches?.plan?.waves,
  tail: ({ launches }) => launches?.plan && launches.hasTail,
  device: (row) => row.assessment.target.properties?.name,
  member: (row) => row.record.member,
  status: (row) => row.status,
  limit: (row) => row.record.reported.exceededLimit,
  gainRisk: (row) => row.gain?.spillRisk,
  gainWarning: (row) => row.gain?.warning,
  gainCode: (row) => row.gainCode.join('\n') || null,
  achievedOccupancy: (row) => row.achieved,
  compilerWavesPerSimd: (row) => row.compilerWaves,
  subGroupSize: (row) => row.kernel.subGroupSize,
  numWarps: (row) => row.record.reported.numWarps,
  numStages: (row) => row.record.reported.numStages,
  ignored: (row) => row.isIgnored,
};
const FIELD_NAMES = Object.keys(FIELDS);

/** A CSV file is read without the manual, so each row gives its units. */
const CSV_UNITS = { sizeUnit: 'bytes', occupancyUnit: 'fraction' };

/** @type {(row: Row, names: readonly string[]) => Record<string, unknown>} */
export function selectFields(row, names) {
  /** @type {Record<string, unknown>} */
  const data = {};
  for (const name of names) data[name] = FIELDS[name](row) ?? null;
  return data;
}

/**
 * Sizes are bytes, fractions run from 0 to 1, and null means unknown.
 * @param {Row} row
 */
export const rowData = (row) => selectFields(row, FIELD_NAMES);

/** @param {unknown} value */
function toCsvValue(value) {
  if (Array.isArray(value))
    return typeof value[0] === 'number' ? formatValue(value) : value.join(' ');
  return typeof value === 'string' ? escapeControls(value) : value;
}

/**
 * The lines of a CSV file with the fields of `rowData`, header first. They are generated lazily,
 * because a library's take tens of megabytes.
 * @param {readonly Row[]} rows
 */
export function* reportCsv(rows) {
  yield formatCsv([Object.keys({ ...FIELDS, ...CSV_UNITS })]);
  const units = Object.values(CSV_UNITS);
  for (const row of rows)
    yield formatCsv([[...FIELD_NAMES.map((name) => toCsvValue(FIELDS[name](row))), ...units]]);
}

/**
 * A summary or a diff as CSV, with the cells that its table shows.
 * @template T
 * @param {readonly TableColumn<T>[]} columns
 * @param {readonly T[]} rows
 */
export const tableCsv = (columns, rows) =>
  formatCsv([
    columns.map(({ title }) => title),
    ...rows.map((row) => columns.map(({ text }) => escapeControls(text(row)))),
  ]);
