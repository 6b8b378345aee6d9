// Wraps, truncates and aligns text.

export const COLUMN_GAP = '  ';

/**
 * Breaks at spaces. A word longer than `width` is not split.
 * @param {string} text
 * @param {number} width
 * @param {string} [indent] Of the lines after the first.
 */
export function wrapText(text, width, indent = '') {
  if (text.length <= width) return [text];
  const [leadingSpaces] = /^ */.exec(text) ?? [''];
  const [first, ...words] = text.slice(leadingSpaces.length).split(' ');
  const lines = [leadingSpaces + first];
  for (const word of words) {
    if (lines[lines.length - 1].length + word.length < width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(indent + word);
  }
  return lines;
}

/**
 * Removes the middle, because the ends of a name distinguish the instances of a template.
 * @param {string} text
 * @param {number} width
 */
export function truncateMiddle(text, width) {
  if (text.length <= width) return text;
  const tail = Math.floor(width / 4);
  return `${text.slice(0, width - tail - 1)}…${text.slice(text.length - tail)}`;
}

/**
 * The length of the longest cell in each column.
 * @param {readonly string[][]} rows
 */
export function getColumnWidths(rows) {
  const widths = rows[0]?.map(() => 0) ?? [];
  for (const cells of rows) {
    for (let i = 0; i < cells.length; i++) widths[i] = Math.max(widths[i], cells[i].length);
  }
  return widths;
}

/** @type {(text: string, width: number, numeric?: boolean) => string} */
export const padCell = (text, width, numeric) =>
  numeric ? text.padStart(width) : text.padEnd(width);

/**
 * @param {readonly string[][]} rows
 * @param {readonly (boolean | undefined)[]} numeric Which columns are aligned to the right.
 */
export function alignColumns(rows, numeric) {
  const widths = getColumnWidths(rows);
  return rows.map((cells) =>
    cells
      .map((cell, i) => padCell(cell, widths[i], numeric[i]))
      .join(COLUMN_GAP)
      .trimEnd(),
  );
}
