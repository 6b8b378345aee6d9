// Reads tables that are embedded in other text, such as program output or other reports.
import { dsvFormat } from 'd3-dsv';
import { forEachLine } from './lines.js';
import { TRUNCATED_PROFILE } from './messages.js';
import { parseCount, toDimensions } from './numbers.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** Spaces around a quoted cell. The second group consumes other runs, to avoid quadratic time. */
const PADDING = / *("[^"]*") *|( +)/g;
const UNIT = /[([]([^()[\]]*)[)\]]$/;
const HORIZONTAL_RULE = /^[-=+|\s]+$/;

/**
 * Removes case and separators, which spreadsheets and manual edits change.
 * @param {string} heading
 */
export const normalizeHeading = (heading) => heading.toLowerCase().replace(/[\s_*-]+/g, '');

/** @param {string} cell */
export const startsWithDigit = (cell) => /^\+?\d/.test(cell);

/** A table's columns. A `heading` parameter lists alternative headings, separated by `|`. */
export class Header {
  /** @type {Map<string, number>} Cached, because every row looks up the same headings. */
  #columnByHeading = new Map();

  /** @param {string[]} cells */
  constructor(cells) {
    this.names = cells.map((cell) => normalizeHeading(cell.replace(UNIT, '')));
    this.units = cells.map((cell) => UNIT.exec(cell)?.[1] ?? '');
  }

  /** @param {string[]} row A row of units, which apply to the columns that have none yet. */
  addUnits(row) {
    this.units = this.units.map(
      (unit, column) => unit || (UNIT.exec(row[column])?.[1] ?? row[column] ?? ''),
    );
  }

  /**
   * The index of the first alternative that the table has, or -1.
   * @param {string} heading
   */
  findColumn(heading) {
    let column = this.#columnByHeading.get(heading);
    if (column === undefined) {
      const columns = heading.split('|').map((name) => this.names.indexOf(normalizeHeading(name)));
      column = columns.find((index) => index >= 0) ?? -1;
      this.#columnByHeading.set(heading, column);
    }
    return column;
  }

  /** @param {string} heading */
  hasColumn(heading) {
    return this.findColumn(heading) >= 0;
  }

  /** @type {(row: string[], heading: string) => string} Empty if the column or cell is missing. */
  getCell(row, heading) {
    const column = this.findColumn(heading);
    return column < 0 ? '' : (row[column] ?? '');
  }

  /** @type {(row: string[], axisHeadings: string[]) => import('../types.js').Dimensions | undefined} */
  parseDimensions(row, axisHeadings) {
    return toDimensions(axisHeadings.map((heading) => parseCount(this.getCell(row, heading))));
  }
}

/** @typedef {{ headings: string[], splitCells: (line: string) => string[] }} Layout */

/**
 * @param {string} headerLine
 * @returns {Layout | undefined}
 */
function createDelimitedLayout(headerLine) {
  const counts = DELIMITERS.map((delimiter) => headerLine.split(delimiter).length - 1);
  const maxCount = Math.max(...counts);
  if (maxCount < 2) return undefined;
  const format = dsvFormat(DELIMITERS[counts.indexOf(maxCount)]);
  // d3-dsv recognizes a quote only directly after the delimiter.
  const splitCells = (/** @type {string} */ line) =>
    format
      .parseRows(/[,;\t|] +"/.test(line) ? line.replace(PADDING, '$1$2') : line)[0]
      .map((cell) => cell.trim());
  return { headings: splitCells(headerLine), splitCells };
}

/**
 * @callback RowReader
 * @param {string[]} row
 * @returns {'read' | 'skipped' | 'malformed'} Titles, totals and memory copies are skipped.
 */

/**
 * @typedef {object} TableFormat
 * @property {RegExp} signature Matches every header line of this format.
 * @property {(header: Header) => RowReader | undefined} createRowReader
 * @property {(headerLine: string) => Layout} [createSpacedLayout] For a header with no delimiter.
 */

/**
 * Returns a function that parses the lines after one table's header.
 * @param {Layout} layout
 * @param {RowReader} readRow
 * @returns {(line: string, isUnterminated: boolean) => ReturnType<RowReader> | 'truncated'}
 */
function createLineReader({ headings, splitCells }, readRow) {
  /** The minimum cell count of the header and the valid rows so far. */
  let minCellCount = headings.length;
  let hasRows = false;
  let hasEnded = false;
  /** True from a header with another cell count until the next row with this table's. */
  let isInOtherTable = false;
  return (line, isUnterminated) => {
    if (hasEnded || HORIZONTAL_RULE.test(line)) {
      // A rule after the rows underlines the next report's header.
      hasEnded = hasRows;
      return 'skipped';
    }
    const row = splitCells(line);
    if (row.length > 3 && row.slice(1, -1).every(Boolean) && !row.some(startsWithDigit)) {
      isInOtherTable = row.length !== headings.length;
    } else if (row.length === minCellCount) {
      isInOtherTable = false;
    }
    if (isInOtherTable) return 'skipped';
    const isShort = row.length > 2 && row.length < minCellCount;
    if (isUnterminated && isShort && row.slice(0, 2).some(startsWithDigit)) return 'truncated';
    const outcome = readRow(row);
    if (outcome === 'read') {
      hasRows = true;
      minCellCount = Math.min(minCellCount, row.length);
    }
    return outcome;
  };
}

/**
 * Reads every table of `format`. Lines are parsed separately, so a stray quote affects one row.
 * @param {import('../job.js').Job} job
 * @param {string} text
 * @param {TableFormat} format
 * @returns {Promise<boolean>} Whether `text` has such a table.
 */
export async function readTables(job, text, { signature, createRowReader, createSpacedLayout }) {
  /** @type {ReturnType<typeof createLineReader> | undefined} */
  let readLine;
  let firstMalformedLine = 0;
  let malformedCount = 0;
  await forEachLine(job, text, (line, lineNumber, isUnterminated) => {
    const layout = signature.test(line)
      ? (createDelimitedLayout(line) ?? createSpacedLayout?.(line))
      : undefined;
    const readRow = layout && createRowReader(new Header(layout.headings));
    if (readRow) {
      readLine = createLineReader(layout, readRow);
    } else if (readLine) {
      const outcome = readLine(line, isUnterminated);
      if (outcome === 'truncated') job.file.addWarning('cut-off', TRUNCATED_PROFILE);
      if (outcome === 'malformed' && malformedCount++ === 0) firstMalformedLine = lineNumber;
    }
  });
  if (malformedCount) {
    const subject = `the launch on line ${firstMalformedLine}${malformedCount > 1 ? ` and ${malformedCount - 1} more are` : ' is'}`;
    job.file.addWarning(
      'damaged',
      `${subject} skipped, because a value or its unit is missing or malformed`,
    );
  }
  return readLine !== undefined;
}
