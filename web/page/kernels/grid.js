// A virtualized table. Only the rows in view exist in the page; the worker holds the rest.
import { html, nothing } from 'lit';
import { styleMap } from 'lit/directives/style-map.js';
import { defineElement, LightDomElement } from '../../elements/controls/define.js';
import { formatNumber } from '../../util/format.js';
import { ROW_HEIGHT } from './styles.js';

/** @import { SortOrder, TableModel } from './worker/table-model.js' */

/** @typedef {TableModel['layout']} GridLayout */
/** @typedef {GridLayout['columns'][number]} GridColumn */
/** @typedef {ReturnType<TableModel['getRows']>[number]} GridRow */

/**
 * @typedef {object} GridSource
 * @property {GridLayout} layout
 * @property {SortOrder} order
 * @property {GridRow[]} rows The first ones, so that headings and rows always change together.
 * @property {(first: number, count: number) => Promise<GridRow[] | undefined>} fetchRows Undefined if outdated.
 * @property {(key: string) => void} sortBy
 * @property {(row: GridRow) => void} openRow
 * @property {(row: GridRow) => void} showDetails
 */

/** Browsers cannot scroll an element much taller than this. */
const MAX_HEIGHT = 8e6;
/** What the page needs above and below the table, in pixels. */
const RESERVED_HEIGHT = 330;
/** A column with longer texts than this shares the remaining width, and wraps once. */
const MAX_UNWRAPPED_LENGTH = 18;

export const countVisibleRows = () =>
  Math.max(8, Math.floor((innerHeight - RESERVED_HEIGHT) / ROW_HEIGHT));

/** @param {GridColumn} column */
const isElastic = ({ key, numeric, longest }) =>
  key === 'name' || (!numeric && longest.length > MAX_UNWRAPPED_LENGTH);

/** @param {GridColumn} column */
const getColumnClasses = (column) =>
  `is-${column.key} ${column.numeric ? 'numeric' : ''} ${isElastic(column) ? 'elastic' : ''}`;

/**
 * An invisible row with each column's longest text, which keeps the widths constant during scrolling.
 * @param {GridColumn[]} columns
 */
const renderSizingRow = (columns) =>
  html`<tfoot aria-hidden="true"><tr>${columns.map(
    (column) => html`<td class=${getColumnClasses(column)}><span>${column.longest}</span></td>`,
  )}</tr></tfoot>`;

/** @param {number} rows */
const formatHeight = (rows) => `${Math.min((rows + 1) * ROW_HEIGHT + 2, MAX_HEIGHT)}px`;

export class Grid extends LightDomElement {
  static properties = { source: {}, rows: { state: true } };

  /** A hidden element loses its scroll position. */
  #scrollTop = 0;

  constructor() {
    super();
    this.source = /** @type {GridSource} */ ({});
    /** @type {GridRow[]} */
    this.rows = [];
  }

  get #scroller() {
    return /** @type {HTMLElement} */ (this.firstElementChild);
  }

  /** @param {Map<PropertyKey, unknown>} changed */
  willUpdate(changed) {
    if (!changed.has('source')) return;
    this.rows = this.source.rows;
    this.#scrollTop = 0;
    this.#scroller?.scrollTo({ top: 0 });
  }

  /**
   * Restores the scroll position from before the grid was hidden.
   * @param {number} [index] The row to focus.
   */
  restoreScroll(index) {
    this.#scroller.scrollTop = this.#scrollTop;
    if (index !== undefined) this.#findRowButton(index)?.focus();
  }

  /** @param {number} index */
  #findRowButton(index) {
    const button = this.querySelector(`[aria-rowindex="${index + 2}"] .open`);
    return /** @type {HTMLElement | null} */ (button);
  }

  async #handleScroll() {
    const { source } = this;
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    if (!clientHeight) return;
    this.#scrollTop = scrollTop;
    const count = source.rows.length;
    const scrolled = Math.min(Math.max(scrollTop / (scrollHeight - clientHeight || 1), 0), 1);
    const first = Math.round(scrolled * (source.layout.count - count));
    const rows = await source.fetchRows(first, count);
    if (rows && source === this.source) this.rows = rows;
  }

  /** @param {GridColumn} column */
  #renderHeading(column) {
    const { order, sortBy } = this.source;
    const { key, title, help } = column;
    const direction = order?.descending ? 'descending' : 'ascending';
    return html`<th class=${getColumnClasses(column)} aria-sort=${key === order?.key ? direction : nothing}>
      <button class="link" title=${help ?? nothing} @click=${() => sortBy(key)}>${title}</button></th>`;
  }

  /** @param {GridRow} row */
  #renderRow(row) {
    const { layout, openRow, showDetails } = this.source;
    const cells = row.cells.map(({ text, fraction, className }, i) => {
      const column = layout.columns[i];
      const bar = html`<span class="bar"><i style=${styleMap({ width: `${100 * Number(fraction)}%` })}></i></span>`;
      const label = html`<span>${text}</span>`;
      const content =
        column.key === 'name' ? html`<button class="link open">${label}</button>` : label;
      return html`<td class="${getColumnClasses(column)} ${className}" title=${isElastic(column) ? text : nothing}>${content}${fraction === null ? nothing : bar}</td>`;
    });
    /** @param {MouseEvent} event The second click of two would land on whatever the first one opened. */
    const handleClick = (event) => {
      const isDetails = /** @type {Element} */ (event.target).closest('.more');
      if (event.detail <= 1) (isDetails ? showDetails : openRow)(row);
    };
    const name = row.cells[layout.columns.findIndex(({ key }) => key === 'name')]?.text;
    return html`<tr aria-rowindex=${row.index + 2} @click=${handleClick}>${cells}
      <td class="more"><button class="link" aria-label="Details of row ${row.index + 1}" title="Details of ${name}">•••</button></td></tr>`;
  }

  /** Scroll bars are often hidden, so this is the only sign that there are more rows. */
  #renderCaption() {
    const { rows, source } = this;
    if (rows.length >= source.layout.count) return nothing;
    return html`<caption class="muted">Rows ${formatNumber(rows[0].index + 1)} to ${formatNumber(rows[0].index + rows.length)} of ${formatNumber(source.layout.count)}; scroll for the rest.</caption>`;
  }

  render() {
    const { columns, count } = this.source.layout;
    return html`<div class="scroll" role="group" aria-label="Kernels" tabindex="0" @scroll=${this.#handleScroll}
      style=${styleMap({ maxHeight: formatHeight(this.rows.length + 0.75) })}>
      <div style=${styleMap({ height: formatHeight(count > this.rows.length ? count + 1 : count) })}>
        <table aria-rowcount=${count + 1}>
          ${this.#renderCaption()}
          <thead><tr aria-rowindex="1">${columns.map((column) => this.#renderHeading(column))}<td class="more"></td></tr></thead>
          <tbody>${this.rows.map((row) => this.#renderRow(row))}</tbody>
          ${renderSizingRow(columns)}
        </table>
      </div></div>`;
  }
}

defineElement('gpu-occupancy-grid', Grid);
