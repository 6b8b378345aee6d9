// The parts around the grid: the fields, the tabs, the gate's verdict, the footnotes and a row's details.
import { html, nothing } from 'lit';
import { renderCodeSnippet } from '../../elements/controls/clipboard.js';
import { renderFields } from '../../elements/controls/field.js';
import { formatNumber } from '../../util/format.js';

/** @import { State } from '../../elements/state/links.js' */
/** @import { GridSource } from './grid.js' */
/** @import { Session, Tab, ViewState } from './worker/session.js' */
/** @import { Details } from './worker/table-model.js' */

/** @typedef {NonNullable<Awaited<ReturnType<Session['buildTable']>>>} TableData */
/** @typedef {{ table: TableData, view: ViewState, source: GridSource }} DisplayedTable */

/**
 * @typedef {object} Actions
 * @property {(changes: Record<string, unknown>) => void} editFields
 * @property {(tab: Tab) => void} showTab
 * @property {(change: Parameters<Session['changeInputs']>[0]) => void} changeInputs
 * @property {() => void} saveCsv
 */

const MAX_MESSAGES = 200;

const FILTER_FIELD = {
  key: 'query',
  label: 'Filter',
  hint: 'gemm sm_90 registers>64 occupancy<50 limiter:shared',
};
const DEFAULT_FIELDS = [
  { key: 'blockSize', label: 'Block size, if unknown', hint: 'best possible' },
  { key: 'dynamicShared', label: 'Dynamic shared, if unknown', hint: '0', type: 'bytes' },
];

/**
 * @param {string[]} messages
 * @param {string} label
 * @param {string} [className]
 */
export function renderMessages(messages, label, className = '') {
  if (!messages.length) return nothing;
  const visible = messages.slice(0, MAX_MESSAGES);
  if (messages.length > visible.length)
    visible.push(`And ${formatNumber(messages.length - visible.length)} more.`);
  return html`<ul class="messages ${className}" tabindex="0" aria-label=${label}>${visible.map((text) => html`<li>${text}</li>`)}</ul>`;
}

/**
 * Names the inputs of the table.
 * @param {TableData} table
 * @param {Actions} actions
 */
export function renderTitle({ name, configName, previousName }, { changeInputs }) {
  /** @type {(label: string, change: Parameters<Actions['changeInputs']>[0]) => unknown} */
  const renderAction = (label, change) =>
    html`<button class="link" @click=${() => changeInputs(change)}>${label}</button>`;
  return html`<div class="title"><h2>${name}</h2>
    ${previousName && html`<span>compared with <b>${previousName}</b> ${renderAction('Swap', 'swap')}${renderAction('Stop comparing', 'remove-previous')}</span>`}
    ${configName && html`<span>with the config file <b>${configName}</b> ${renderAction('Remove', 'remove-config')}</span>`}
  </div>`;
}

/**
 * @param {TableData} table
 * @param {Tab} activeTab
 * @param {Actions} actions
 */
function renderTabs({ isProfile, previousName }, activeTab, { showTab }) {
  const labels = {
    kernels: 'Kernels',
    summary: isProfile ? 'Totals by kernel' : 'By template',
    changes: previousName && 'Changes',
  };
  const buttons = Object.entries(labels).map(
    ([tab, label]) =>
      label &&
      html`<button aria-current=${tab === activeTab} @click=${() => showTab(/** @type {Tab} */ (tab))}>${label}</button>`,
  );
  return html`<div class="tabs" role="group" aria-label="Table">${buttons}</div>`;
}

/**
 * @param {DisplayedTable} displayed
 * @param {State} fields
 * @param {Actions} actions
 */
export function renderResults({ table, view, source }, fields, actions) {
  const { errors, hasUnknownKeys, untargetedCount, gate, status, notes } = table;
  const context = { state: fields, errors, setInputs: actions.editFields, canEdit: () => true };
  const hint = untargetedCount ? 'name or target' : 'every target';
  const defaultFields = DEFAULT_FIELDS.filter(({ key }) => hasUnknownKeys || key in fields);
  return html`<div class="inputs">${renderFields([FILTER_FIELD, { key: 'device', label: 'GPU', hint }, ...defaultFields], context)}</div>
    ${renderMessages(gate?.lines ?? [], 'Gate', gate?.passed ? 'good' : 'bad')}
    <div>
      <div class="heading">${renderTabs(table, view.tab, actions)}
        <span role="status">${status}</span>
        <button class="link" @click=${actions.saveCsv}>Export CSV</button></div>
      <gpu-occupancy-grid .source=${source}></gpu-occupancy-grid>
    </div>
    <div class="muted notes">${notes.map((note) => html`<p>${note}</p>`)}</div>`;
}

/**
 * The content of the dialog for one row: its full name, its values, its notes and its code snippets.
 * @param {Details} details
 */
export const renderDetails = ({ name, facts, notes, code }) =>
  html`<h2 id="details-name"><code>${name}</code></h2>
    <dl>${facts.map(({ label, value }) => html`<dt class="muted">${label}</dt><dd>${value}</dd>`)}</dl>
    ${notes.map((note) => html`<p>${note}</p>`)}
    ${code.length ? html`<div class="row">${code.map(renderCodeSnippet)}</div>` : nothing}`;
