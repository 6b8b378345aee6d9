// Renders modules that load on demand.

import { html } from 'lit';
import { OccupancyError } from '../../util/error.js';

/** @import { CSSResult, LitElement } from 'lit' */

/** @typedef {() => Promise<unknown>} Loader */
/** @typedef {{ settled: Promise<unknown>, module?: any, errorMessage?: string }} LoadState */

const LOAD_ERROR = 'This part could not be loaded. Check the connection.';

/** @type {Map<Loader, LoadState>} */
const loadStates = new Map();

/** @param {Loader} loadModule */
function startLoad(loadModule) {
  /** @type {LoadState} */
  const state = {
    settled: loadModule().then(
      (module) => (state.module = module),
      (error) =>
        (state.errorMessage = error instanceof OccupancyError ? error.message : LOAD_ERROR),
    ),
  };
  loadStates.set(loadModule, state);
  return state;
}

/** @type {(host: LitElement, loadModule: Loader, message: string) => unknown} */
function renderLoadError(host, loadModule, message) {
  const retryLoad = () => {
    // A browser may cache a failed import until a reload, so the host may cancel this and reload.
    const event = new Event('retry-load', { bubbles: true, composed: true, cancelable: true });
    if (!host.dispatchEvent(event)) return;
    loadStates.delete(loadModule);
    host.requestUpdate();
  };
  return html`<p class="error" part="error" role="alert">${message}
    <button class="link" @click=${retryLoad}>Try again</button></p>`;
}

/** @type {<T>(loadModule: () => Promise<T>) => T | undefined} */
export const getLoadedModule = (loadModule) => loadStates.get(loadModule)?.module;

/**
 * Renders nothing until the module loads. Then `host` updates, and adopts the module's `styles`.
 * If the load fails, renders an error with a retry button.
 * @template T
 * @param {LitElement} host
 * @param {() => Promise<T>} loadModule
 * @param {(module: T) => unknown} renderModule
 */
export function renderWhenLoaded(host, loadModule, renderModule) {
  const { settled, module, errorMessage } = loadStates.get(loadModule) ?? startLoad(loadModule);
  if (errorMessage) return renderLoadError(host, loadModule, errorMessage);
  if (!module) {
    settled.then(() => host.requestUpdate());
    return '';
  }
  const sheet = module.styles?.styleSheet;
  const { adoptedStyleSheets } = /** @type {ShadowRoot} */ (host.renderRoot.getRootNode());
  if (sheet && adoptedStyleSheets?.includes(sheet) === false) adoptedStyleSheets.push(sheet);
  return renderModule(module);
}
