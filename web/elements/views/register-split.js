// Whether the setmaxnreg counts of a block's warpgroups fit in its register pool.
import { html } from 'lit';
import { formatKernel } from '../../charts/labels.js';
import { createSplitChart } from '../../charts/register-split.js';
import { registerSplit } from '../../lib/register-split.js';
import { formatCount, formatNumber } from '../../util/format.js';
import { parseList } from '../../util/parse.js';
import { renderChart } from '../chart-view.js';
import { renderField } from '../controls/field.js';
import { ignoreError } from '../state/errors.js';
import { createViewForm, renderProperties } from './shared.js';

/** @import { ResultContext } from '../context.js' */

export { viewStyles as styles } from '../controls/view-styles.js';

/** The split of CUTLASS's GEMM for Hopper. */
const DEFAULT_SPLIT = '40, 232, 232';

/** @type {(context: ResultContext, counts: number[]) => unknown} */
function renderSplit(context, counts) {
  const { device, kernel, gpu, terms, setInputs, canEdit } = context;
  const kernelSplit = ignoreError(() => registerSplit(device, kernel, counts));
  // If the kernel does not match `counts`, as before it is entered, the core infers a block.
  const split = kernelSplit ?? registerSplit(device, {}, counts);
  const { blockSize, registers, largestConsumer } = split;
  const blockText = `${formatCount(blockSize, 'thread')} with ${formatNumber(registers)} registers`;
  const changes = { blockSize, registers, reallocatesRegisters: true };
  const button = Object.keys(changes).every(canEdit)
    ? html`<button class="apply" part="apply" @click=${() => setInputs(changes)}>Use ${blockText}</button>`
    : '';
  const assumption = html`<p><span class="warning">The kernel's block has no warpgroup for some of these counts, so this assumes ${blockText}.</span> ${button}</p>`;
  const kernelText = kernelSplit
    ? context.kernelText
    : formatKernel({ blockSize, registers }, terms);
  return html`<div class="stack" role="status">
      <p class=${split.fits ? '' : 'error'}><b>${split.fits ? '✓' : '✗'} ${split.message}</b></p>
      ${kernelSplit ? '' : assumption}
    </div>
    <div class="columns">
      ${renderProperties([
        ['The block starts as', blockText],
        ['Pool', `${formatNumber(split.pool)}, for ${formatCount(split.warpgroups, 'warpgroup')}`],
        ['Requested', formatNumber(split.used)],
        largestConsumer !== null && ['Largest consumer count', formatNumber(largestConsumer)],
      ])}
      ${renderChart(createSplitChart({ gpu, kernelText }, split, counts), context, 'short')}
    </div>`;
}

/** @param {ResultContext} context */
export function renderView(context) {
  const form = createViewForm(context);
  const counts = form.parseField('split', parseList, DEFAULT_SPLIT) ?? [];
  const output = form.tryCompute(() => renderSplit(context, counts));
  // A kernel with a split uses setmaxnreg, so the verdict must stop suggesting fewer registers.
  const implied = context.canEdit('reallocatesRegisters') ? { reallocatesRegisters: true } : {};
  /** @type {ResultContext['setInputs']} */
  const setInputs = (changes, options) => context.setInputs({ ...changes, ...implied }, options);
  return html`<div class="stack">
    <div class="inputs">${renderField({ key: 'split', label: 'Registers by warpgroup', hint: DEFAULT_SPLIT }, { ...form.context, setInputs })}</div>
    <p class="muted">Give the count that each warpgroup of 128 threads requests with setmaxnreg. The assembler
      accepts a split that exceeds the block's register pool, and the kernel then deadlocks.</p>
    ${form.renderOtherErrors(['split'])}${output}
  </div>`;
}
