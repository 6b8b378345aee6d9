// Synchronizes the element with the URL. embed.html runs this too, without the header and the footer.
import '../elements/index.js';
import { useWasmModule } from '../lib/index.js';
import { formatList, quoteValue } from '../util/format.js';
import { acceptInput } from './accept-input.js';
import { coreModule } from './core.js';
import { EXAMPLE } from './example.js';
import { showLoadError } from './load-error.js';
import { registerServiceWorker } from './offline.js';
import { endHistoryEntry, KERNELS_VIEW, readUrlState, writeUrlState } from './url-state.js';

/** @import { GpuOccupancy } from '../elements/index.js' */
/** @import { KernelTable } from './kernels/kernel-table.js' */
/** @import { Page } from './types.js' */

const DEFERRED_LOAD_DELAY_MS = 500;

const { body, documentElement } = document;
const isEmbedded = body.classList.contains('embedded');
const getElement = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (document.getElementById(id));
const calculator = /** @type {GpuOccupancy} */ (document.querySelector('gpu-occupancy'));
/** @type {Promise<KernelTable> | undefined} */
let tablePromise;

/** @type {Page} */
const page = {
  calculator,
  isTableVisible: () => body.classList.contains('table-mode'),
  showNotice(message) {
    getElement('notice').textContent = message;
  },
  openState(state) {
    writeUrlState(state);
    applyUrlState();
  },
  readInput(input) {
    import('./route-input.js')
      .then(({ routeInput }) => routeInput(input, page))
      .catch(showLoadError);
  },
  selectDevice({ device, limits = '' }, message) {
    page.showCalculator();
    calculator.edit({ device, limits });
    page.showNotice(message);
  },
  showCalculator() {
    if (page.isTableVisible()) page.openState(calculator.state);
  },
  showTable() {
    if (!page.isTableVisible()) page.openState({ ...calculator.state, view: KERNELS_VIEW });
    return loadTable();
  },
};

function loadTable() {
  tablePromise ??= import('./kernels/kernel-table.js').then(({ KernelTable }) => {
    const table = new KernelTable(page);
    calculator.after(table);
    return table;
  });
  return tablePromise;
}

/** @param {boolean} isTableMode */
function setMode(isTableMode) {
  const wasTableMode = page.isTableVisible();
  body.classList.toggle('table-mode', isTableMode);
  getElement('to-calculator').ariaCurrent = isTableMode ? 'false' : 'page';
  getElement('to-kernels').ariaCurrent = isTableMode ? 'page' : 'false';
  if (isTableMode === wasTableMode) return;
  scrollTo(0, 0);
  // The focused element is now hidden. The table restores the focus to the row that was opened.
  if (!body.querySelector('header :focus') && !isTableMode) getElement('to-calculator').focus();
  loadTable().then((table) => table.setVisible(page.isTableVisible()), showLoadError);
}

function applyUrlState() {
  const { state, invalidEntries } = readUrlState(isEmbedded ? ['show', 'editable', 'theme'] : []);
  const isTableMode = state.view === KERNELS_VIEW;
  // The calculator keeps its open view while the table is visible.
  const view = isTableMode ? calculator.state.view : state.view;
  const hasInputs = Object.keys(state).some((key) => key !== 'view');
  calculator.state = { ...(hasInputs ? state : EXAMPLE), view };
  const invalidText = formatList(invalidEntries.map(quoteValue), 'and');
  const notice = `This link is malformed. Could not parse ${invalidText}; the rest is shown.`;
  page.showNotice(invalidText && notice);
  documentElement.classList.remove('has-fragment');
  if (isEmbedded) {
    Object.assign(calculator, { show: state.show, editable: state.editable });
    documentElement.style.colorScheme = state.theme ?? '';
    return;
  }
  setMode(isTableMode);
}

/**
 * Switches the mode without navigation, unless a modifier key opens the link in another tab.
 * @param {string} id
 * @param {() => unknown} showMode
 */
function interceptLink(id, showMode) {
  getElement(id).addEventListener('click', (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    showMode();
  });
}

function addListeners() {
  calculator.addEventListener('change', (event) => {
    const { keys, isTyping } = /** @type {CustomEvent} */ (event).detail;
    writeUrlState(calculator.state, isTyping ? keys.join() : '');
    page.showNotice('');
  });
  interceptLink('to-calculator', page.showCalculator);
  interceptLink('to-kernels', () => page.showTable().catch(showLoadError));
  for (const button of body.querySelectorAll('button')) {
    if (!button.dataset.copy) continue;
    button.addEventListener('click', () => {
      endHistoryEntry();
      import('./share.js').then(({ copyState }) => copyState(button, page), showLoadError);
    });
  }
  acceptInput(page.readInput);
}

/** The first result needs none of these, so they load after it has been rendered. */
async function loadDeferredFeatures() {
  registerServiceWorker();
  // Safari allows a clipboard write only if no fetch precedes it in the click handler.
  const [{ enableLocalGpuButton }] = await Promise.all([
    import('./local-gpu.js'),
    import('./share.js'),
  ]);
  enableLocalGpuButton(getElement('local-gpu'), page);
}

useWasmModule(coreModule);
if (location.hash || isEmbedded) applyUrlState();
addEventListener('popstate', applyUrlState);
// A browser may cache a failed import until the page is reloaded.
addEventListener('retry-load', (event) => {
  event.preventDefault();
  location.reload();
});
if (!isEmbedded) {
  addListeners();
  if (calculator.state.view) calculator.revealView();
  setTimeout(() => loadDeferredFeatures().catch(() => {}), DEFERRED_LOAD_DELAY_MS);
}
