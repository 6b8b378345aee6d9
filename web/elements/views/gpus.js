// The Which GPUs view: the calculator's kernel on every architecture.
import { css, html } from 'lit';
import { getVendorName } from '../../lib/which-gpus/families.js';
import { whichGpus } from '../../lib/which-gpus/index.js';
import { formatAssumptions, formatGpusSummary, GPU_COLUMNS } from '../../lib/which-gpus/table.js';
import { groupBy } from '../../util/collections.js';
import { viewStyles } from '../controls/view-styles.js';

/** @import { GpuRow } from '../../lib/which-gpus/index.js' */
/** @import { ResultContext } from '../context.js' */

export const styles = css`${viewStyles}
  .gpus { min-width: 46em }
  .gpus :is(th, td) { padding-block: 0.2em }
  .gpus td:nth-child(2) { width: 10.5em }
  .gpus td:is(:nth-child(3), :nth-child(4)) { white-space: nowrap }
  .gpus [scope=rowgroup] { padding-top: 1em; font-size: 1em; color: inherit }
  .gpus .link { padding: 0.15em 0 }
  .gpus .failing td:nth-child(3) { color: var(--error) }
`;

/**
 * @param {GpuRow} row
 * @param {ResultContext} context
 */
function renderRow(row, { setInputs, canEdit }) {
  const [family, ...cells] = Object.values(GPU_COLUMNS).map((formatCell) => formatCell(row));
  const device = row.products[0] ?? row.archs[0];
  const name = canEdit('device')
    ? html`<button class="link" title="Show it on ${device}" @click=${() => setInputs({ device })}>${family}</button>`
    : family;
  return html`<tr class=${row.status === 'launches' ? '' : 'failing'}>
    <th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
}

/** @param {ResultContext} context */
export function renderView(context) {
  const rows = whichGpus(context.kernel);
  const titles = Object.keys(GPU_COLUMNS);
  const vendors = [...groupBy(rows, getVendorName)].map(
    ([vendor, vendorRows]) => html`<tbody>
      <tr><th scope="rowgroup" colspan=${titles.length}>${vendor}</th></tr>
      ${vendorRows.map((row) => renderRow(row, context))}</tbody>`,
  );
  return html`<div class="stack">
    <p><b>${formatGpusSummary(rows)}</b> <span class="muted">${formatAssumptions(context.kernel)}</span></p>
    <div class="scroll" role="group" aria-label="The kernel on each architecture" tabindex="0"><table class="gpus">
      <thead><tr>${titles.map((title) => html`<th>${title}</th>`)}</tr></thead>${vendors}
    </table></div>
  </div>`;
}
