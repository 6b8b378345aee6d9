// Every kernel in a log, binary or profile: the state of the view, and the requests to the worker.
import { html, LitElement, nothing } from 'lit';
import { defineElement } from '../../elements/controls/define.js';
import { downloadFile } from '../../elements/controls/download.js';
import { controlStyles } from '../../elements/controls/styles.js';
import { tableStyles } from '../../elements/controls/view-styles.js';
import { formatCount, formatList } from '../../util/format.js';
import { countVisibleRows } from './grid.js';
import { renderInputPanel } from './input-panel.js';
import { toItems } from './items.js';
import { renderDetails, renderMessages, renderResults, renderTitle } from './results.js';
import { styles } from './styles.js';
import { WorkerClient, WorkerError } from './worker-client.js';

/** @import { State } from '../../elements/state/links.js' */
/** @import { Input, Page } from '../types.js' */
/** @import { Grid, GridRow, GridSource } from './grid.js' */
/** @import { Actions, DisplayedTable } from './results.js' */
/** @import { Session, ViewState } from './worker/session.js' */
/** @import { Details } from './worker/table-model.js' */

export class KernelTable extends LitElement {
  static styles = [controlStyles, tableStyles, styles];

  #page;
  /** @type {WorkerClient | undefined} */
  #worker;
  /** @type {ViewState} */
  #view = { fields: {}, tab: 'kernels' };
  /** @type {DisplayedTable | undefined} */
  #displayed;
  /** @type {Details | undefined} */
  #details;
  /** @type {Input} The latest one, which is kept for a retry. */
  #input = '';
  /** @type {string[]} About that input. */
  #messages = [];
  #mayRetry = false;
  /** @type {number | undefined} From 0 to 1 while reading. */
  #progress;
  /** @type {number | undefined} The row that opened the calculator. */
  #openedRowIndex;
  /** Sequence numbers, so that an outdated response can be dropped. */
  #readId = 0;
  #viewId = 0;
  #pendingRefresh = Promise.resolve();

  /** @param {Page} page */
  constructor(page) {
    super();
    this.#page = page;
  }

  /** @param {boolean} isVisible */
  setVisible(isVisible) {
    this.hidden = !isVisible;
    if (!isVisible) return;
    const grid = /** @type {Grid | null} */ (this.renderRoot.querySelector('gpu-occupancy-grid'));
    grid?.restoreScroll(this.#openedRowIndex);
    this.#openedRowIndex = undefined;
  }

  /** @param {string} device */
  selectDevice(device) {
    if (this.#displayed) this.#actions.editFields({ device });
    else this.#page.selectDevice({ device }, '');
  }

  /** @param {Input} input */
  async readInput(input) {
    const readId = ++this.#readId;
    this.#input = input;
    this.#showMessages([], 0);
    this.#worker ??= new WorkerClient((fraction) => this.#showMessages(this.#messages, fraction));
    try {
      const result = await this.#worker.callSession('readItems', await toItems(input));
      if (readId === this.#readId) await this.#applyReadResult(result);
    } catch (error) {
      if (readId === this.#readId) this.#showError(/** @type {Error} */ (error));
    }
  }

  /** @param {Awaited<ReturnType<Session['readItems']>>} result */
  async #applyReadResult({ hasKernels, hasConfig, isComparison, gpus, warnings }) {
    const messages = [...warnings];
    // The fields of one input do not apply to the next.
    if (hasKernels) this.#view = { fields: {}, tab: isComparison ? 'changes' : 'kernels' };
    const hasTable = hasKernels || this.#displayed;
    if (hasConfig && !hasTable)
      messages.push(
        'The config file is ready. Add the logs, binaries or profiles that it describes.',
      );
    if (gpus.length) {
      const [first, ...others] = gpus.map(({ name }) => name);
      const message = `Chose ${first} from the listing.${others.length ? ` It also has ${formatList(others, 'and')}.` : ''}`;
      if (hasTable) this.#view.fields = { ...this.#view.fields, device: first };
      else this.#page.selectDevice(gpus[0].state, message);
      messages.push(message);
    }
    await this.#refreshTable();
    this.#showMessages(messages);
  }

  /**
   * @param {string[]} messages
   * @param {number} [progress]
   */
  #showMessages(messages, progress) {
    this.#messages = messages;
    this.#progress = progress;
    this.#mayRetry = false;
    this.requestUpdate();
  }

  /** @param {Error} error */
  #showError(error) {
    this.#showMessages([error.message]);
    this.#mayRetry = error instanceof WorkerError;
  }

  /** A worker caches a failed import, so a retry needs a new worker. */
  #retryRead = () => {
    this.#worker?.terminate();
    this.#worker = this.#displayed = undefined;
    this.readInput(this.#input);
  };

  #cancelRead = () => {
    this.#readId++;
    this.#worker?.cancelRead();
    // Naming a GPU reads the input again, so that edit is undone too.
    this.#view = this.#displayed?.view ?? this.#view;
    this.#showMessages(['Reading was cancelled.']);
  };

  /** Requests run one at a time, and one that a later one has superseded is skipped. */
  #refreshTable() {
    const viewId = ++this.#viewId;
    const isCurrent = () => viewId === this.#viewId;
    const readId = this.#readId;
    this.#pendingRefresh = this.#pendingRefresh
      .then(() => (isCurrent() ? this.#fetchTable(isCurrent) : undefined))
      .catch((error) => (readId === this.#readId ? this.#showError(error) : undefined));
    this.requestUpdate();
    return this.#pendingRefresh;
  }

  /** @param {() => boolean} isCurrent */
  async #fetchTable(isCurrent) {
    const worker = this.#worker;
    const view = this.#view;
    const { order } = view;
    const table = await worker?.callSession('buildTable', view);
    if (!worker || !table) return;
    /** @type {GridSource} */
    const source = {
      layout: table,
      order,
      rows: await worker.callSession('getRows', 0, countVisibleRows()),
      fetchRows: async (first, count) =>
        isCurrent() ? worker.callSession('getRows', first, count) : undefined,
      sortBy: (key) =>
        this.#updateView({ order: { key, descending: key === order?.key && !order.descending } }),
      openRow: (row) => this.#openRow(row),
      showDetails: (row) => this.#showDetails(row),
    };
    this.#displayed = { table, view, source };
    this.#progress = undefined;
    this.requestUpdate();
  }

  /** @param {Partial<ViewState>} changes */
  #updateView(changes) {
    this.#view = { ...this.#view, ...changes };
    this.#refreshTable();
  }

  /** @param {GridRow} row */
  #openRow({ destination, index }) {
    if (typeof destination === 'object') {
      this.#openedRowIndex = index;
      this.#page.openState(destination);
    } else {
      const fields = { ...this.#view.fields, query: destination };
      this.#updateView({ fields, tab: 'kernels', order: undefined });
    }
  }

  /** @param {GridRow} row */
  async #showDetails({ index }) {
    this.#details = await this.#worker?.callSession('getDetails', index);
    this.requestUpdate();
    await this.updateComplete;
    this.renderRoot.querySelector('dialog')?.showModal();
  }

  /** @type {Actions} */
  #actions = {
    editFields: (changes) =>
      this.#updateView({ fields: /** @type {State} */ ({ ...this.#view.fields, ...changes }) }),
    showTab: (tab) => this.#updateView({ tab, order: undefined }),
    changeInputs: async (change) => {
      await this.#worker?.callSession('changeInputs', change);
      if (change === 'remove-previous') this.#actions.showTab('kernels');
      else this.#refreshTable();
      if (change !== 'swap') this.renderRoot.querySelector('button')?.focus();
    },
    saveCsv: async () => {
      const file = await this.#worker?.callSession('exportCsv');
      if (file) downloadFile(`${this.#displayed?.view.tab}.csv`, 'text/csv', file);
    },
  };

  render() {
    const displayed = this.#displayed;
    const { untargetedCount = 0, warnings = [] } = displayed?.table ?? {};
    const targetHint = `The input names no target for ${formatCount(untargetedCount, 'kernel')}. Type your GPU in the GPU field to get the occupancy.`;
    const messages = this.#messages.concat(untargetedCount ? targetHint : [], warnings);
    const text = typeof this.#input === 'string' ? this.#input : '';
    const progress = html`<div class="row"><progress aria-label="Reading" value=${this.#progress}></progress>
      <button @click=${this.#cancelRead}>Cancel</button></div>`;
    const retry = html`<div class="row"><button @click=${this.#retryRead}>Try again</button></div>`;
    return html`<div class="stack">
      ${renderInputPanel(this.#page, text, displayed && renderTitle(displayed.table, this.#actions))}
      ${this.#progress === undefined ? nothing : progress}
      ${messages.length ? html`<div role="alert">${renderMessages(messages, 'Warnings')}</div>` : nothing}
      ${this.#mayRetry ? retry : nothing}
      ${displayed && renderResults(displayed, this.#view.fields, this.#actions)}
      <dialog aria-labelledby="details-name" closedby="any">
        <div class="stack">${this.#details && renderDetails(this.#details)}
          <form method="dialog" class="row"><button autofocus>Close</button></form></div></dialog>
    </div>`;
  }
}

defineElement('gpu-occupancy-kernels', KernelTable);
