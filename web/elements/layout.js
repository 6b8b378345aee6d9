// Lays out the parts that the `show` attribute selects.
import { html } from 'lit';
import { KERNEL_KEYS } from '../lib/kernel.js';
import { toKebabCase } from '../util/format.js';
import { renderResult } from './context.js';
import { SECOND_CLICK_GUARD, stopKeyPropagation } from './controls/event-guards.js';
import { CURVES, renderCurve } from './curves.js';
import { renderInputs } from './inputs.js';
import { createPageUrl, LAUNCH_KEYS } from './state/links.js';
import { getOpenView, renderNamedView, renderTabs, VIEW_NAMES, VIEWS } from './tabs.js';
import { renderCaption, renderHeadroom, renderVerdict } from './verdict.js';

/** @import { PartContext } from './context.js' */
/** @import { FormState } from './inputs.js' */
/** @import { LitElement } from 'lit' */

/**
 * The part that has the field for `key`. A key of neither the kernel nor the launch is a device limit.
 * @param {string} key
 */
function findPart(key) {
  if (key === 'device' || KERNEL_KEYS.some((kernelKey) => kernelKey === key)) return 'inputs';
  return LAUNCH_KEYS.includes(key) ? 'launch' : 'device';
}

/**
 * The errors whose field is hidden, each with a button that opens its view if there is one.
 * @param {PartContext} context
 */
function renderHiddenErrors(context) {
  const { errors, properties, isFullLayout, isPartVisible, canEdit, setInputs } = context;
  return Object.entries(errors).flatMap(([key, message]) => {
    const part = findPart(key);
    const hasForm = properties || key === 'device';
    const isOpen = isPartVisible(part) || (isFullLayout && getOpenView(context) === part);
    if (hasForm && isOpen && (part !== 'inputs' || canEdit(key))) return [];
    const button =
      hasForm && isFullLayout && part in VIEWS
        ? html`<button class="link" @click=${() => setInputs({ view: part })}>Correct it under ${VIEWS[part].label}</button>`
        : '';
    return html`${toKebabCase(key)}: ${message} ${button}`;
  });
}

/** @param {PartContext} context */
function renderPageLink({ state, page, isPartVisible }) {
  const view = VIEW_NAMES.find(isPartVisible);
  const href = createPageUrl(page, view ? { ...state, view } : state);
  return href
    ? html`<a class="page-link" part="link" target="_blank" rel="noopener" href=${href}>Open in the full calculator</a>`
    : '';
}

/**
 * @param {LitElement} host
 * @param {PartContext} context
 * @param {FormState} formState
 * @param {string[]} attributeErrors
 */
export function renderLayout(host, context, formState, attributeErrors) {
  const { state, isFullLayout, isPartVisible, isStale } = context;
  const messages = [...attributeErrors, ...renderHiddenErrors(context)];
  // Above pasted Triton configs, an unnamed kernel's verdict would be mistaken for theirs.
  const hidesVerdict =
    isFullLayout && getOpenView(context) === 'tiles' && !!state.tiles && !state.name;
  const result = renderResult(context, (resultContext) => [
    renderCaption(resultContext),
    isPartVisible('verdict') && !hidesVerdict ? renderVerdict(resultContext) : '',
    Object.keys(CURVES).map((name) =>
      isPartVisible(name) ? renderCurve(name, resultContext) : '',
    ),
  ]);
  const views = VIEW_NAMES.filter(isPartVisible).map(
    (name) => html`<div class="views" tabindex="-1">${renderNamedView(host, name, context)}</div>`,
  );
  return html`<div class="root ${isFullLayout ? 'full' : ''}" part="root"
    @keydown=${stopKeyPropagation} @click=${SECOND_CLICK_GUARD}>
    <div class="sidebar">
      ${isPartVisible('inputs') ? renderInputs(context, formState) : ''}
      ${isPartVisible('headroom') && !hidesVerdict ? renderResult(context, renderHeadroom) : ''}
    </div>
    <div class="body">
      <div class="output">
        ${messages.map((message) => html`<p class="error" part="error" role="alert">${message}</p>`)}
        ${isStale && !messages.length ? html`<p class="stale-notice" role="status">Correct the marked field to see the result.</p>` : ''}
        ${result}
      </div>
      ${views}${isFullLayout ? renderTabs(host, context) : ''}
    </div>
    ${renderPageLink(context)}
  </div>`;
}
