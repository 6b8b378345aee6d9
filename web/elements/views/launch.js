// From a problem size to a grid: its waves and tail, its limits, and whether it launches.
import { html } from 'lit';
import { findRecommendation } from '../../charts/context.js';
import { createWavesChart, formatWaveSummary } from '../../charts/waves.js';
import { assess, planLaunch } from '../../lib/launch.js';
import { getVendorTerms } from '../../lib/messages/terms.js';
import { formatCount, formatList, formatNumber, formatPercent } from '../../util/format.js';
import { renderChart } from '../chart-view.js';
import { renderResult } from '../context.js';
import { renderFields } from '../controls/field.js';
import { ignoreError } from '../state/errors.js';
import { renderProblems, renderRequirements, renderWarnings } from '../verdict.js';
import { renderProperties } from './shared.js';

/** @import { VendorTerms } from '../../lib/messages/terms.js' */
/** @import { Device, Kernel, Plan } from '../../lib/types.js' */
/** @import { PartContext, ResultContext } from '../context.js' */
/** @import { Field } from '../controls/field.js' */
/** @import { PropertyRows } from './shared.js' */

export { viewStyles as styles } from '../controls/view-styles.js';

/** The problem size to plan until the user enters one. It does not affect the verdict. */
const EXAMPLE_ITEMS = 1_000_000;

/** @param {ResultContext} context */
const hasWork = ({ options }) => (options.items ?? options.grid) !== undefined;

/** @type {(kernel: Kernel | undefined, terms: VendorTerms) => string} */
const getGridUnit = (kernel, { block }) => (kernel?.gridInClusters ? 'cluster' : block);

/** @param {ResultContext} context */
function formatStatus(context) {
  const { status, requirements, cautions } = context.verdict;
  if (status === 'fails') return '✗ This launch would fail.';
  if (status === 'does-not-compile') return '✗ This kernel does not compile.';
  const condition = requirements.length ? ', given its opt-in' : '';
  if (!hasWork(context)) return `✓ This kernel launches${condition}. No grid has been checked.`;
  return cautions.length
    ? `No error was found in this launch${condition}, within what is known.`
    : `✓ This launch is valid${condition}.`;
}

/** @param {ResultContext} context */
function renderStatus(context) {
  const { verdict, isPartVisible } = context;
  const details = html`<ul>${renderProblems(verdict.problems)}${renderRequirements(verdict)}</ul>${renderWarnings(context)}`;
  return html`<div role="status">
    <p><b>${formatStatus(context)}</b></p>${isPartVisible('verdict') ? '' : details}
  </div>`;
}

/** @param {number[]} grid Trailing dimensions of 1 are omitted. */
const formatGrid = (grid) =>
  grid
    .slice(0, grid.findLastIndex((size, axis) => size > 1 || !axis) + 1)
    .map(formatNumber)
    .join(' × ');

/**
 * A fraction strictly between 0 and 1 never rounds to 0% or 100%.
 * @param {number} fraction
 */
const formatUtilization = (fraction) =>
  formatPercent(fraction === 1 ? 1 : Math.min(fraction, 0.9999)).replace(/^0%/, 'under 0.01%');

/** @type {(plan: Plan, unit: string) => PropertyRows} */
const describeGrid = ({ grid, launches, lastGrid }, unit) => [
  ['Grid', `${formatGrid(grid)} ${unit}${formatGrid(grid) === '1' ? '' : 's'}`],
  launches > 1 && [
    'Split',
    `${formatNumber(launches)} launches; the last is ${formatGrid(lastGrid)}`,
  ],
];

/** @type {(plan: Plan, terms: VendorTerms) => PropertyRows} */
function describeWaves(plan, terms) {
  const { tailBlocks, utilisation, maxClusters, fillsDevice } = plan;
  const bound = plan.clustersAreUpperBound ? 'at most ' : '';
  const taillessSizes = [plan.noTailBelow, plan.noTailAbove].filter((size) => size !== null);
  const usage = `${formatUtilization(Number(utilisation))} of the ${terms.block} capacity`;
  const clusters = `${bound}${formatNumber(maxClusters ?? 0)}${bound && "; this chip's cluster groups are unknown"}`;
  return [
    ['Waves', formatWaveSummary(plan, terms)],
    [
      'Device use',
      fillsDevice ? `${usage}, averaged over the waves` : `${usage}; it is never full`,
    ],
    !!tailBlocks && [
      'No tail at',
      `${taillessSizes.map(formatNumber).join(' or ')} ${terms.block}s`,
    ],
    ['Cooperative limit', bound + formatCount(plan.maxCooperativeBlocks, terms.block)],
    maxClusters !== null && ['Resident clusters', clusters],
  ];
}

/** @type {(device: Device, terms: VendorTerms) => PropertyRows[number]} If it is unknown or has a note. */
function describeSmCount({ multiProcessorCount: count, candidates, note }, { unit }) {
  if (count !== null) return !!note && ['Counted for', `${formatCount(count, unit)}. ${note}.`];
  const products = candidates ? formatList(candidates, 'or') : 'a product whose count is known';
  const text = `They depend on the number of ${unit}s. Choose ${products}, or enter it among the limits.`;
  return ['Waves', text];
}

/** @param {ResultContext} context */
function renderPlan(context) {
  const { device, kernel, options, properties, verdict, terms } = context;
  const { items, grid } = hasWork(context) ? options : { items: EXAMPLE_ITEMS, grid: undefined };
  const work = grid === undefined ? { items: items ?? 0 } : { grid };
  const hasSmCount = properties.multiProcessorCount !== null;
  // The grid does not depend on the SM count, so 1 substitutes for an unknown count.
  const plan = ignoreError(() =>
    hasSmCount
      ? (hasWork(context) ? verdict : assess(device, kernel, work)).plan
      : planLaunch({ ...properties, multiProcessorCount: 1 }, kernel, work),
  );
  const recommendation = findRecommendation(context, hasSmCount ? items : undefined);
  const hasWaves = hasSmCount && verdict.status === 'launches' && plan?.residentBlocks;
  return html`<div class="columns">
    <div class="stack">
      ${hasWork(context) ? '' : html`<b>For example, with ${formatCount(EXAMPLE_ITEMS, 'item')}</b>`}
      ${renderProperties([
        ...(plan ? describeGrid(plan, getGridUnit(kernel, terms)) : []),
        ...(hasWaves ? describeWaves(plan, terms) : []),
        describeSmCount(properties, terms),
        !!recommendation && [
          'Recommended size',
          `${recommendation.blockSize}. ${recommendation.reason}`,
        ],
      ])}
    </div>
    ${hasWaves ? renderChart(createWavesChart(context, plan), context) : ''}
  </div>`;
}

/** @param {PartContext & { properties: Device }} context */
export function renderView(context) {
  const { state, properties, kernel } = context;
  const terms = getVendorTerms(properties);
  /** @type {Field[]} */
  const specs = [
    { key: 'items', label: 'Problem size', hint: 'none' },
    { key: 'grid', label: `Grid, in ${getGridUnit(kernel, terms)}s`, hint: 'none' },
    { key: 'memory', label: 'Memory needed', type: 'bytes', hint: 'any' },
    { key: 'cooperative', label: 'Cooperative', type: 'flag' },
  ];
  if (state.clusterSize || 'nonPortableCluster' in state) {
    const label = 'Non-portable clusters';
    specs.push({ key: 'nonPortableCluster', label, type: 'flag', hint: 'If needed' });
  }
  return html`<div class="stack">
    <div class="inputs">${renderFields(specs, context)}</div>
    <p class="muted">Give a problem size, at one item per ${terms.thread}, or a grid. 1920x1080 has two dimensions.</p>
    ${renderResult(context, (resultContext) => [renderStatus(resultContext), renderPlan(resultContext)])}
  </div>`;
}
