// The Tiles view's table of configs against GPUs, and the buttons that copy the pruned list.
import { css, html } from 'lit';
import { KERNEL_KEYS } from '../../lib/kernel.js';
import { formatConfig } from '../../tiles/format-config.js';
import {
  describeCell,
  describeFailures,
  formatCellParts,
  formatFittingCount,
  formatGpuTitle,
  formatPruneResult,
  getConfigColumns,
  LEGEND,
  listFootnotes,
} from '../../tiles/format-matrix.js';
import { countFitting, fitsAllColumns, pruneByColumns } from '../../tiles/matrix.js';
import { formatNumber } from '../../util/format.js';
import { formatValue } from '../../util/parse.js';
import { copyToClipboard } from '../controls/clipboard.js';
import { createPageUrl, LAUNCH_KEYS } from '../state/links.js';

/** @import { TileMatrix } from '../../tiles/matrix.js' */
/** @import { TileColumn, TileConfig, TileList } from '../../tiles/types.js' */
/** @import { PartContext } from '../context.js' */

const MAX_ROWS = 300;
export const ROW_FILTERS = { fitting: 'Fit every GPU', failing: 'Miss a GPU' };

export const matrixStyles = css`
  .matrix-frame { max-height: 34em }
  .matrix { border-collapse: separate; border-spacing: 0; white-space: nowrap }
  .matrix :is(th, td) { padding: 0.2em 0.45em }
  .matrix :is(thead, tfoot) { position: sticky; z-index: 1; background: var(--surface) }
  .matrix thead { top: 0; vertical-align: bottom }
  .matrix tfoot { bottom: 0 }
  .matrix small { display: block; font-size: inherit; font-weight: 400 }
  .matrix .link { padding: 0.15em 0.3em }
  .matrix tfoot .link { display: block; padding-inline: 0 }
  .matrix .cell { display: flex; gap: 0.35em; width: 100%; min-height: 1.8em; padding: 0.2em 0; border: 0; background: none; color: inherit; text-decoration: none }
  .matrix :is(a, button).cell:hover { text-decoration: underline }
  .matrix .failing { color: var(--error); background: color-mix(in srgb, #ef4444 7%, transparent) }
  :is(.matrix, .matrix-actions) :disabled { opacity: 0.6; cursor: default }
  .matrix-actions { display: flex; flex-wrap: wrap; gap: 0.8em 2em; align-items: end; justify-content: space-between }
  .matrix-actions gpu-occupancy-picker { flex: 0 1 18em }
  .matrix-actions p { flex: 1 1 14em }
  .footnotes { gap: 0.25em; overflow-wrap: anywhere }
`;

/**
 * A cell is a button if the element shows the calculator, and else a link to the page.
 * @type {(config: TileConfig, column: TileColumn, row: number, context: PartContext) => unknown}
 */
function renderCell(config, { device, at }, row, { setInputs, isPartVisible, isFullLayout, page }) {
  const result = at(row);
  const [marker, bytes, detail] = formatCellParts(result);
  const content = html`${marker} ${bytes} <span class="muted">${detail}</span>`;
  // The title is set on demand, since finding the alternatives of every cell would delay rendering.
  const setTitle = (/** @type {Event} */ { currentTarget }) => {
    /** @type {HTMLElement} */ (currentTarget).title = describeCell(config, device, result);
  };
  const kernelEntries = Object.entries(result.refusal ? {} : result.kernel);
  const values = Object.fromEntries(kernelEntries.map(([key, value]) => [key, formatValue(value)]));
  const state = { device: device.id, name: formatConfig(config), ...values };
  /** @param {Event} event */
  const openInCalculator = ({ currentTarget }) => {
    const cleared = [...KERNEL_KEYS, ...LAUNCH_KEYS, 'limits'].map((key) => [key, '']);
    setInputs({ ...Object.fromEntries(cleared), ...state });
    /** @type {HTMLElement} */ (currentTarget).closest('.root')?.scrollIntoView({ block: 'start' });
  };
  const href = createPageUrl(page, state);
  let control = html`<span class="cell">${content}</span>`;
  if (!result.refusal && (isFullLayout || isPartVisible('verdict'))) {
    control = html`<button class="cell" @click=${openInCalculator}>${content}</button>`;
  } else if (!result.refusal && href) {
    control = html`<a class="cell" target="_blank" rel="noopener" href=${href}>${content}</a>`;
  }
  return html`<td class=${result.fits === false ? 'failing' : ''} @pointerenter=${setTitle} @focusin=${setTitle}>${control}</td>`;
}

/**
 * @param {TileList} list
 * @param {TileColumn[]} columns Those that the copied configs have to fit.
 */
const createCopyHandler = (list, columns) => (/** @type {Event} */ event) => {
  const button = /** @type {HTMLElement} */ (event.currentTarget);
  const result = pruneByColumns(list, columns);
  const status = button.closest('.stack')?.querySelector('.matrix-actions p');
  status?.replaceChildren(formatPruneResult(list, result));
  copyToClipboard(button, result.text);
};

/**
 * @param {TileMatrix} matrix
 * @param {number[]} rows
 * @param {PartContext} context
 * @param {(index: number) => void} [removeGpu]
 */
function renderTable({ list, columns }, rows, context, removeGpu) {
  const configColumns = getConfigColumns(list.entries);
  const headers = columns.map(
    ({ device, limit }, index) =>
      html`<th scope="col">${formatGpuTitle(device)}${
        removeGpu &&
        html`<button class="link" aria-label="Remove ${device.name}" @click=${() => removeGpu(index)}>×</button>`
      }<small>${formatNumber(limit)} B</small></th>`,
  );
  const body = rows.map((row) => {
    const entry = list.entries[row];
    return html`<tr>${configColumns.map(({ getValue }) => html`<td>${getValue(entry)}</td>`)}
      ${columns.map((column) => renderCell(entry.config, column, row, context))}</tr>`;
  });
  const footers = columns.map(
    (column) => html`<td>${formatFittingCount(list, [column])}<button class="link"
      aria-label="Copy these configs, which fit ${column.device.name}" ?disabled=${!countFitting([column])}
      @click=${createCopyHandler(list, [column])}>Copy these</button></td>`,
  );
  return html`<div class="scroll matrix-frame" role="group" aria-label="Configs against GPUs" tabindex="0"><table class="matrix">
    <thead><tr>${configColumns.map(({ title }) => html`<th scope="col">${title}</th>`)}${headers}</tr></thead>
    <tbody>${body}</tbody>
    <tfoot><tr><th scope="row" colspan=${configColumns.length}>Fit</th>${footers}</tr></tfoot>
  </table></div>`;
}

/** @type {(matrix: TileMatrix, gpus: string[], context: PartContext) => unknown} */
export function renderMatrix(matrix, gpus, context) {
  const { state, setInputs, canEdit } = context;
  const { list, columns } = matrix;
  const isFiltered = Object.hasOwn(ROW_FILTERS, state.tileRows);
  const selectedRows = [...list.entries.keys()].filter(
    (row) => !isFiltered || fitsAllColumns(columns, row) === (state.tileRows === 'fitting'),
  );
  const rows = selectedRows.slice(0, MAX_ROWS);
  const footnotes = listFootnotes(matrix, rows).map((text) => html`<p class="muted">${text}</p>`);
  if (!list.entries.length) return footnotes;

  const isEditable = canEdit('tileGpus');
  const addGpu = (/** @type {string} */ name) => setInputs({ tileGpus: [...gpus, name].join() });
  const removeGpu = (/** @type {number} */ i) =>
    setInputs({ tileGpus: gpus.toSpliced(i, 1).join() });
  return html`${renderTable(matrix, rows, context, isEditable && gpus.length > 1 ? removeGpu : undefined)}
    ${rows.length < selectedRows.length ? html`<p>Only the first ${MAX_ROWS} of ${formatNumber(selectedRows.length)} rows are shown. The counts and the copies cover all.</p>` : ''}
    <div class="matrix-actions">
      <button class="apply" ?disabled=${!countFitting(columns)} @click=${createCopyHandler(list, columns)}>Copy those that fit every GPU (${formatFittingCount(list, columns)})</button>
      <p role="status"></p>
      ${isEditable ? html`<gpu-occupancy-picker label="Add a GPU" .onSelect=${addGpu}></gpu-occupancy-picker>` : ''}
    </div>
    <div class="stack footnotes">
      ${describeFailures(matrix).map((text) => html`<p>${text}</p>`)}
      <p class="muted">${LEGEND}</p>${footnotes}
    </div>`;
}
