// A table as aligned text. Kernel names come last, or on their own lines in a narrow terminal.
import { shortenName } from '../../web/report/names.js';
import { memoizeBy } from '../../web/util/collections.js';
import { escapeControls } from '../../web/util/escape.js';
import {
  alignColumns,
  COLUMN_GAP,
  getColumnWidths,
  padCell,
  truncateMiddle,
  wrapText,
} from './text.js';

/**
 * @template T
 * @typedef {object} Table
 * @property {readonly { key?: string, title: string, numeric?: boolean, text: (row: T) => string }[]} columns
 *   One with the key "name" holds kernel names.
 * @property {readonly T[]} rows
 * @property {string} [caption]
 * @property {boolean} [isVerbatim] Whether its cells need no escaping in Markdown.
 * @property {number} [maxNameLength] In Markdown.
 * @property {(row: T) => unknown} [getNameKey] Equal for rows with the same name.
 * @property {(row: T) => T} [getEqualRow] A row whose other cells are the same, to format them once.
 * @property {(row: T) => string[]} [getNotes] Sentences to print under a row.
 */

const MIN_NAME_WIDTH = 28;
/** The columns that move to a line of their own if the width requires it, in that order. */
const MOVABLE_KEYS = ['file', 'gain', 'limiter', 'device', 'grid', 'launches', 'stack', 'shared'];
/** @type {Record<string, string>} */
const SHORT_TITLES = { registers: 'Regs', launches: 'Runs' };

/** @type {(sentences: readonly string[], width: number) => string} */
const formatNotes = (sentences, width) =>
  sentences
    .flatMap((text) => wrapText(`    ${escapeControls(text)}`, width, '      '))
    .map((line) => `${line}\n`)
    .join('');

/** @type {<T>(table: Table<T>, width: number) => Generator<string | Uint8Array>} */
export function* renderTextTable(table, width) {
  const { rows, caption, getNameKey = (row) => row, getEqualRow = (row) => row, getNotes } = table;
  if (caption) yield `${wrapText(caption, width, COLUMN_GAP).join('\n')}\n`;
  const nameColumn = table.columns.find(({ key }) => key === 'name');
  const columns = table.columns.filter((column) => column !== nameColumn);
  const titles = columns.map(({ key = '', title }) => SHORT_TITLES[key] ?? escapeControls(title));
  const getCells = memoizeBy(getEqualRow, (row) =>
    columns.map(({ text }) => escapeControls(text(row))),
  );
  const cells = rows.map(getCells);
  if (!nameColumn) {
    const isNumeric = columns.map(({ numeric }) => numeric);
    for (const line of alignColumns([titles, ...cells], isNumeric)) yield `${line}\n`;
    return;
  }

  const widths = getColumnWidths([titles, ...new Set(cells)]);
  let alignedIndices = [...columns.keys()];
  /** @param {string[]} texts */
  const alignCells = (texts) =>
    alignedIndices
      .map((i) => padCell(texts[i], widths[i], columns[i].numeric) + COLUMN_GAP)
      .join('');
  /** @param {(typeof rows)[number]} row */
  const formatName = (row) => escapeControls(shortenName(nameColumn.text(row)));

  const nameWidth = width - alignCells(titles).length;
  if (nameWidth >= MIN_NAME_WIDTH || rows.every((row) => formatName(row).length <= nameWidth)) {
    // A library's table has tens of megabytes, most of them repeats, so each text is encoded once.
    const encodeCells = memoizeBy(
      (/** @type {string[]} */ texts) => texts,
      (texts) => Buffer.from(alignCells(texts)),
    );
    const encodeName = memoizeBy(getNameKey, (row) =>
      Buffer.from(`${truncateMiddle(formatName(row), nameWidth)}\n`),
    );
    yield `${alignCells(titles)}${nameColumn.title}\n`;
    for (let i = 0; i < rows.length; i++) {
      yield encodeCells(cells[i]);
      yield encodeName(rows[i]);
      if (getNotes) yield formatNotes(getNotes(rows[i]), width);
    }
    return;
  }

  for (const key of MOVABLE_KEYS) {
    if (alignCells(titles).length <= width) break;
    alignedIndices = alignedIndices.filter((i) => columns[i].key !== key);
  }
  yield `${nameColumn.title}\n${COLUMN_GAP}${alignCells(titles).trimEnd()}\n`;
  for (const [index, row] of rows.entries()) {
    const moved = cells[index].flatMap((text, i) =>
      text && !alignedIndices.includes(i) ? `${titles[i]}: ${text}` : [],
    );
    yield `${truncateMiddle(formatName(row), width)}\n${COLUMN_GAP}${alignCells(cells[index]).trimEnd()}\n`;
    yield formatNotes([moved.join('; '), ...(getNotes?.(row) ?? [])].filter(Boolean), width);
  }
}
