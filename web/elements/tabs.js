// The views and their tabs. Every view but the curves loads on demand.
import { html } from 'lit';
import { loadGpus, loadTiles } from '#largest-views';
import { kernelKeysFor } from '../lib/kernel.js';
import { renderResult } from './context.js';
import { renderWhenLoaded } from './controls/loader.js';
import { renderCurves } from './curves.js';

/** @import { LitElement } from 'lit' */
/** @import { KernelKey } from '../lib/types.js' */
/** @import { PartContext } from './context.js' */

/**
 * @typedef {object} View
 * @property {string} label
 * @property {() => Promise<{ renderView: (context: any) => unknown }>} [load]
 * @property {'device' | 'nothing'} [requires] By default it requires a calculation, and fades with it.
 * @property {KernelKey} [feature] It has a tab only on a device that supports this key.
 */

/** @type {Record<string, View>} By the value of `view`, in the order of the tabs. */
export const VIEWS = {
  curves: { label: 'Curves' },
  fill: { label: 'How it fills', load: () => import('./views/fill.js') },
  'heat-map': { label: 'Heat map', load: () => import('./views/heat-map.js') },
  launch: { label: 'Launch', load: () => import('./views/launch.js'), requires: 'device' },
  compare: { label: 'Compare GPUs', load: () => import('./views/compare.js') },
  gpus: { label: 'Which GPUs', load: loadGpus },
  tiles: { label: 'Tiles', load: loadTiles, requires: 'nothing' },
  'register-split': {
    label: 'Register split',
    load: () => import('./views/register-split.js'),
    feature: 'reallocatesRegisters',
  },
  models: { label: 'Launch models', load: () => import('./views/models.js') },
  device: { label: 'Device', load: () => import('./views/device.js'), requires: 'device' },
};
export const VIEW_NAMES = Object.keys(VIEWS);

/** @type {(host: LitElement, name: string, context: PartContext) => unknown} */
export function renderNamedView(host, name, context) {
  const { load, requires } = VIEWS[name];
  if (!load) return renderResult(context, renderCurves);
  const renderContent = () => renderWhenLoaded(host, load, (module) => module.renderView(context));
  if (!requires) return renderResult(context, renderContent);
  return requires === 'nothing' || context.properties ? renderContent() : '';
}

/** @param {PartContext} context */
export const getOpenView = ({ state }) =>
  VIEW_NAMES.includes(state.view) ? state.view : VIEW_NAMES[0];

/** @type {(host: LitElement, context: PartContext) => unknown} */
export function renderTabs(host, context) {
  const { properties, setInputs } = context;
  const openView = getOpenView(context);
  const unsupported = properties ? kernelKeysFor(properties).filter((key) => !key.hasFeature) : [];
  const names = VIEW_NAMES.filter(
    (name) => name === openView || !unsupported.some(({ key }) => key === VIEWS[name].feature),
  );
  /** @param {KeyboardEvent} event */
  const handleKey = (event) => {
    const index = names.indexOf(openView);
    const target = { ArrowRight: index + 1, ArrowLeft: index - 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    setInputs({ view: names.at(target % names.length) });
  };
  return html`<div class="views">
    <div role="tablist" part="tabs" aria-label="Views" @keydown=${handleKey}>
      ${names.map(
        (name) => html`<button role="tab" id="${name}-tab" aria-selected=${name === openView}
          tabindex=${name === openView ? 0 : -1} @click=${() => setInputs({ view: name })}>${VIEWS[name].label}</button>`,
      )}
    </div>
    <div role="tabpanel" aria-labelledby="${openView}-tab" tabindex="-1">${renderNamedView(host, openView, context)}</div>
  </div>`;
}
