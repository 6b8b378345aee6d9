// The calculator's state as a link, an embed tag, an iframe or a call.
import { escapeXml } from '../charts/svg-document.js';
import { copyToClipboard } from '../elements/controls/clipboard.js';
import { evaluateState } from '../elements/state/calculation.js';
import { formatFragment } from '../elements/state/links.js';
import { toKebabCase } from '../util/format.js';
import { splitState } from './url-state.js';

/** @import { Calculation } from '../elements/state/calculation.js' */
/** @import { State } from '../elements/state/links.js' */
/** @import { Page } from './types.js' */

/** @param {string} file */
const resolveUrl = (file) => new URL(file, location.href).href;
const getPageUrl = () => location.href.split('#')[0];

/**
 * An embed shows the inputs, the verdict and the view that is open.
 * @param {State} state
 * @returns {State}
 */
const toEmbedState = ({ view, ...inputs }) =>
  view && view !== 'curves' ? { ...inputs, show: `inputs verdict ${view}` } : inputs;

/** @param {State} state */
function formatTag(state) {
  const attributes = Object.entries({ ...toEmbedState(state), page: getPageUrl() }).map(
    ([key, value]) => ` ${toKebabCase(key)}="${escapeXml(value)}"`,
  );
  return `<script src="${escapeXml(resolveUrl('gpu-occupancy.js'))}"></script>
<gpu-occupancy${attributes.join('')}></gpu-occupancy>`;
}

/** @param {State} state */
function formatIframe(state) {
  const { show, ...inputs } = toEmbedState(state);
  const fragment = formatFragment(inputs) + (show ? `&${new URLSearchParams({ show })}` : '');
  const source = escapeXml(`${resolveUrl('embed.html')}#${fragment}`);
  return `<iframe src="${source}" title="GPU occupancy" width="100%" height="${show ? 800 : 560}" style="border: 0" loading="lazy" allow="clipboard-write"></iframe>`;
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function formatLiteral(value) {
  if (Array.isArray(value)) return `[${value.join(', ')}]`;
  if (typeof value !== 'object' || !value) return JSON.stringify(value);
  const entries = Object.entries(value).map(
    ([key, property]) => `${key}: ${formatLiteral(property)}`,
  );
  return `{ ${entries.join(', ')} }`;
}

/** @param {Calculation} calculation */
function formatCall({ device, kernel, options }) {
  const values = Object.keys(options).length ? [device, kernel, options] : [device, kernel];
  return `import { assess } from 'gpu-occupancy';

assess(${values.map(formatLiteral).join(', ')});`;
}

/**
 * @param {HTMLElement} button Its `data-copy` selects the format.
 * @param {Page} page
 */
export function copyState(button, { calculator, showNotice }) {
  const { state } = calculator;
  const { linked, omitted } = splitState(state);
  const { calculation } = evaluateState(state);
  const kind = button.dataset.copy ?? '';
  // A link is available even with invalid inputs, so that the error can be shared.
  /** @type {Record<string, string | undefined>} */
  const texts = {
    link: `${getPageUrl()}#${formatFragment(linked)}`,
    ...(calculation && {
      tag: formatTag(state),
      iframe: formatIframe(linked),
      call: formatCall(calculation),
    }),
  };
  copyToClipboard(button, texts[kind]);
  if (['link', 'iframe'].includes(kind) && Object.keys(omitted).length)
    showNotice('The pasted configs are too long for a link, so the copy omits them.');
}
