// A chart's data as an HTML table, and the chart as an SVG or CSV download.

import { html } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { formatSvgDocument } from '../charts/svg-document.js';
import { formatCsv } from '../util/csv.js';
import { downloadFile } from './controls/download.js';

/** @import { Chart } from '../charts/chart.js' */

export { viewStyles as styles } from './controls/view-styles.js';

/**
 * @param {Chart} chart
 * @param {'SVG' | 'CSV'} format
 */
export function saveChart(chart, format) {
  const name = chart.title.toLowerCase().replace(/\W+/g, '-');
  const size = { width: 900, height: 450 };
  if (format === 'CSV') downloadFile(`${name}.csv`, 'text/csv', formatCsv(chart.buildCsvTable()));
  else downloadFile(`${name}.svg`, 'image/svg+xml', formatSvgDocument(chart, size));
}

/**
 * Building the table assesses every point, so it is not repeated when only the cursor moves.
 * @param {Chart} chart
 */
export const renderTable = (chart) =>
  guard([chart], () => {
    const [headings, ...rows] = chart.buildTable();
    return html`<div class="scroll chart-table" role="group" aria-label="Numbers: ${chart.title}" tabindex="0"><table>
      <thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead>
      <tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
    </table></div>`;
  });
