// GitHub's Markdown, in which text from the input stays text.
import { shortenName } from '../../web/report/names.js';
import { memoizeBy } from '../../web/util/collections.js';
import { escapeControls } from '../../web/util/escape.js';
import { truncateMiddle } from './text.js';

/** @import { Table } from './text-table.js' */

/** @param {string} text */
export const escapeMarkdown = (text) =>
  escapeControls(text).replace(/[\\`*_[\]<>&|~$@#!]|:(?=\S)/g, '\\$&');

/**
 * A code span for a table's cell. What could end the span or the cell is escaped.
 * @param {string} text
 */
export function formatCodeSpan(text) {
  const safe = escapeControls(text)
    .replaceAll('`', '\\u0060')
    .replace(/\\(?=\|)/g, '\\u005c')
    .replaceAll('|', '\\|');
  return safe && `\`${safe}\``;
}

/** @param {readonly string[]} cells */
const formatRow = (cells) => `| ${cells.join(' | ')} |\n`;

/** The cells of these columns are text from the input. */
const CODE_COLUMN_KEYS = ['target', 'device', 'file'];

/** @type {<T>(table: Table<T>) => Generator<string>} */
export function* renderMarkdownTable({
  columns,
  rows,
  caption,
  isVerbatim,
  maxNameLength = Infinity,
}) {
  const escapeText = isVerbatim ? String : escapeMarkdown;
  const formatName = memoizeBy(String, (/** @type {string} */ name) =>
    formatCodeSpan(truncateMiddle(shortenName(name), maxNameLength)),
  );
  /** @type {(text: string, key?: string) => string} */
  const formatCell = (text, key = '') => {
    if (key === 'name') return formatName(text);
    return CODE_COLUMN_KEYS.includes(key)
      ? formatCodeSpan(text)
      : escapeText(text.trim().replace(/ +/g, ' '));
  };
  if (caption) yield `${escapeText(caption)}:\n\n`;
  yield formatRow(columns.map(({ title }) => escapeText(title)));
  yield formatRow(columns.map(({ numeric }) => (numeric ? '--:' : '---')));
  for (const row of rows)
    yield formatRow(columns.map(({ key, text }) => formatCell(text(row), key)));
}
