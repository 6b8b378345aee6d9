// The verdict: the occupancy, the diagnostics, the suggested changes and the headroom.
import { html } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { formatKernel, formatKeyName } from '../charts/labels.js';
import { KERNEL_KEYS } from '../lib/kernel.js';
import { formatKeyValue } from '../lib/messages/keys.js';
import { formatOutcome } from '../lib/messages/outcome.js';
import { capitalize, formatCount, formatPercent, toKebabCase } from '../util/format.js';
import { renderCodeSnippet } from './controls/clipboard.js';

/** @import { VendorTerms } from '../lib/messages/terms.js' */
/** @import { Change, Verdict } from '../lib/types.js' */
/** @import { ResultContext } from './context.js' */

/** @type {(change: Change, context: ResultContext) => unknown} */
function renderChange(change, { verdict, terms, setInputs, canEdit }) {
  const { kernel, summary, code, warning, spillRisk, blocksPerSm, occupancy } = change;
  const isPrimary = summary === verdict.nextStep?.summary;
  const action = Object.keys(kernel).every(canEdit)
    ? html`<button class="apply ${isPrimary ? 'primary' : ''}" part="apply" @click=${() => setInputs(kernel)}>Use ${summary}</button>`
    : html`<b>${capitalize(summary)}</b>`;
  const severityClass = spillRisk && spillRisk !== 'low' ? 'warning' : 'muted';
  return html`<li>${action} <span>→ ${formatCount(blocksPerSm, terms.block)}, ${formatPercent(occupancy)}</span> ${code.map(renderCodeSnippet)}
    ${warning ? html`<span class=${severityClass} part="warning">${warning}</span>` : ''}</li>`;
}

/** @param {Verdict['problems']} problems */
export const renderProblems = (problems) =>
  problems.map(({ message }) => html`<li class="error">${message}</li>`);

/** @param {Verdict} verdict */
export const renderRequirements = ({ requirements }) =>
  requirements.map(
    ({ message, line }) => html`<li><span>${message}</span> ${renderCodeSnippet(line)}</li>`,
  );

/**
 * The keys in the `unknown` attribute, and the verdict's warnings.
 * @param {ResultContext} context
 */
export function renderWarnings({ state, verdict, terms }) {
  const messages = verdict.cautions.map(({ message }) => message);
  if (state.unknown) {
    // A name that is not a kernel key, as in a handwritten link, is displayed unchanged.
    const labels = state.unknown.split(',').map((name) => {
      const key = KERNEL_KEYS.find((known) => toKebabCase(known) === toKebabCase(name.trim()));
      return key ? formatKeyName(key, terms) : name.trim();
    });
    messages.unshift(`Not in the input, so check: ${labels.join(', ')}.`);
  }
  return messages.length
    ? html`<p class="warning notes" part="notes">${messages.join(' ')}</p>`
    : '';
}

/** @param {ResultContext} context */
function renderInfo({ verdict: { remarks }, isFullLayout, setInputs }) {
  const hasSplitLink = isFullLayout && remarks.some(({ code }) => code === 'reallocates-registers');
  return remarks.length
    ? html`<p class="muted notes" part="notes">${remarks.map(({ message }) => message).join(' ')}
        ${hasSplitLink ? html`<button class="link" @click=${() => setInputs({ view: 'register-split' })}>Check the register split</button>` : ''}</p>`
    : '';
}

/** @param {ResultContext} context */
function renderGauge({ verdict, result: { activeWarps, maxWarps }, terms }) {
  const { blocksPerSm, occupancy, compiler } = verdict;
  return html`<div class="gauge" part="gauge">
    <b>${blocksPerSm ? formatPercent(occupancy) : 'Fails'}</b>
    <svg viewBox="0 0 ${maxWarps} 1" preserveAspectRatio="none" aria-hidden="true">
      <path d="M0 .5h${maxWarps}" opacity=".2"/><path d="M0 .5h${activeWarps}"/>
    </svg>
    <p class="muted">${activeWarps} of ${maxWarps} ${terms.warp}s</p>
    ${compiler ? html`<p class="muted" part="compiler"><strong>${compiler.wavesPerSimd}</strong> ${terms.warp}s per ${terms.partition}, by LLVM</p>` : ''}
  </div>`;
}

/**
 * Such as "128 registers gives 4 (medium spill risk); 169 registers would reduce it to 2 blocks per SM."
 * @type {(verdict: Verdict, terms: VendorTerms) => string}
 */
function formatNextStep({ nextStep, headroom }, terms) {
  if (!nextStep || 'blockSize' in nextStep.kernel) return '';
  const { kernel, summary, blocksPerSm, spillRisk } = nextStep;
  const keys = Object.keys(kernel);
  const increase = `${capitalize(summary)} ${keys.length > 1 ? 'give' : 'gives'} ${blocksPerSm}`;
  const risk = spillRisk ? ` (${spillRisk} spill risk)` : '';
  const limit = headroom.find(({ key, blocksAfter }) => `${keys}` === key && blocksAfter !== null);
  if (!limit) return `${increase}${risk}.`;
  const blocks =
    limit.blocksAfter && `${formatCount(limit.blocksAfter, terms.block)} per ${terms.unit}`;
  const effect = blocks ? `would reduce it to ${blocks}` : 'cannot launch';
  return `${increase}${risk}; ${formatKeyValue(limit.key, limit.value + 1, terms)} ${effect}.`;
}

/** @param {ResultContext} context */
export function renderVerdict(context) {
  const { verdict, terms } = context;
  const [firstProblem, ...otherProblems] = verdict.problems;
  const changes = repeat(
    verdict.changes,
    (change) => change.summary,
    (change) => renderChange(change, context),
  );
  // If no change is recommended, the reason precedes the possible changes.
  const isInfoFirst = !firstProblem && !verdict.nextStep && verdict.changes.length > 0;
  const info = renderInfo(context);
  return html`<div class="verdict ${firstProblem ? 'failed' : ''}" part="verdict" tabindex="-1">
    ${renderGauge(context)}
    <div>
      <p class="summary" part="sentence" role="status"><b>${capitalize(formatOutcome(verdict, terms))}.</b> ${firstProblem?.message ?? formatNextStep(verdict, terms)}</p>
      ${isInfoFirst ? info : ''}
      <ul part="advice">${renderProblems(otherProblems)}${renderRequirements(verdict)}${changes}</ul>
      ${renderWarnings(context)}${isInfoFirst ? '' : info}
    </div>
  </div>`;
}

/** @param {ResultContext} context */
export function renderHeadroom({ verdict }) {
  const items = verdict.headroom.map(
    ({ message, code }) =>
      html`<li><span class="muted">${capitalize(message)}.</span> ${code.map(renderCodeSnippet)}</li>`,
  );
  return items.length
    ? html`<div class="headroom" part="headroom"><b>Headroom</b><ul>${items}</ul></div>`
    : '';
}

/**
 * Names the GPU and the kernel keys that have no field. It also lists the problems and the warnings
 * if no other part does.
 * @param {ResultContext} context
 */
export function renderCaption(context) {
  const { gpu, kernel, name, verdict, terms, isPartVisible, canEdit } = context;
  const hasField = (/** @type {string} */ key) => isPartVisible('inputs') && canEdit(key);
  const fixedValues = Object.fromEntries(Object.entries(kernel).filter(([key]) => !hasField(key)));
  const text = [!hasField('device') && gpu, formatKernel(fixedValues, terms, name)]
    .filter(Boolean)
    .join(' · ');
  const needsDiagnostics = !isPartVisible('verdict') && !isPartVisible('launch');
  return [
    text ? html`<p class="kernel-caption muted" part="caption" title=${text}>${text}</p>` : '',
    needsDiagnostics && verdict.problems.length
      ? html`<ul>${renderProblems(verdict.problems)}</ul>`
      : '',
    needsDiagnostics ? renderWarnings(context) : '',
  ];
}
