/** @param {unknown} value */
function formatCsvCell(value) {
  // A leading apostrophe keeps a spreadsheet from running text as a formula.
  const text =
    typeof value === 'string' ? value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'") : `${value ?? ''}`;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {unknown[][]} rows */
export const formatCsv = (rows) =>
  rows.map((row) => `${row.map(formatCsvCell).join(',')}\n`).join('');
