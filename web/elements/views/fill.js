// How one SM is filled, and the derivation of each limit. Every value comes from the core.
import { html } from 'lit';
import { createFillChart } from '../../charts/fill.js';
import { formatLimiter } from '../../lib/messages/terms.js';
import { LIMITERS } from '../../lib/occupancy.js';
import { capitalize, formatCount, formatNumber } from '../../util/format.js';
import { renderChart } from '../chart-view.js';

/** @import { Limiter } from '../../lib/types.js' */
/** @import { ResultContext } from '../context.js' */

export { viewStyles as styles } from '../controls/view-styles.js';

/** @type {(warpsPerPartition: number | null, context: ResultContext) => string} */
const formatPartitionSum = (warpsPerPartition, { breakdown, terms }) =>
  `holds ${formatCount(Number(warpsPerPartition), terms.warp)}: ${formatCount(breakdown.partitions, terms.partition)} × ${warpsPerPartition} ÷ ${formatNumber(breakdown.warpsPerBlock)}.`;

/** @param {ResultContext} context */
function formatRegisterDerivation(context) {
  const { properties, kernel, breakdown, terms } = context;
  const { registersPerThread, registerPool, warpSize, warpsPerPartition } = breakdown;
  const sum = formatPartitionSum(warpsPerPartition, context);
  if (!registerPool)
    return `With ${registersPerThread} ${terms.registers}, each ${terms.partition} ${sum}`;
  const exceedsInput = registersPerThread > (kernel.registers ?? Infinity);
  const total = exceedsInput ? `In all, ${formatNumber(registersPerThread)} are allocated. ` : '';
  const perWarp = `${formatNumber(registersPerThread)} × ${warpSize} ${terms.thread}s, in units of ${formatNumber(Number(properties.registerUnit))}, is ${formatNumber(breakdown.registersPerWarp)} per ${terms.warp}.`;
  const paddedWarps = breakdown.paddedWarpsPerPartition ?? Infinity;
  const padding =
    paddedWarps < Number(warpsPerPartition)
      ? ` With the compiler's padding, it ${formatPartitionSum(paddedWarps, context)}`
      : '';
  return `${total}${perWarp} A ${terms.partition}'s ${formatNumber(registerPool / breakdown.partitions)} ${sum}${padding}`;
}

/** @param {ResultContext} context */
function formatSharedDerivation({ properties, result: { allocatedShared }, breakdown, terms }) {
  const { requestedShared, sharedPool } = breakdown;
  const reserved = properties.reservedSharedBytes ?? 0;
  const request = `${formatNumber(requestedShared)} B${reserved ? ` + ${formatNumber(reserved)} reserved` : ''}`;
  const verb = allocatedShared > requestedShared + reserved ? 'rounds up to' : 'is';
  const total =
    allocatedShared > requestedShared ? ` ${verb} ${formatNumber(allocatedShared)}` : '';
  return `${request}${total} per ${terms.block}. A pool of ${formatNumber(sharedPool)} ÷ ${formatNumber(allocatedShared)}.`;
}

/**
 * For a limit above 0. A limit of 0 may come from a rule with no arithmetic.
 * @type {Partial<Record<Limiter, (context: ResultContext) => string>>}
 */
const DERIVATIONS = {
  warps: ({ breakdown, result, terms }) =>
    `${formatCount(breakdown.threads, terms.thread)} make ${formatCount(breakdown.warpsPerBlock, terms.warp)} of ${breakdown.warpSize}. ${result.maxWarps} slots ÷ ${formatNumber(breakdown.warpsPerBlock)}.`,
  registers: formatRegisterDerivation,
  scalarRegisters(context) {
    const { kernel, properties, breakdown, terms } = context;
    return `${kernel.scalarRegisters}, rounded and with ${properties.scalarTrapReserve} for the trap handler, is ${breakdown.scalarRegistersPerWarp}. A ${terms.partition}'s ${properties.scalarRegistersPerSimd} ${formatPartitionSum(breakdown.scalarWarpsPerPartition, context)}`;
  },
  sharedMemory: formatSharedDerivation,
  blocksPerSm: ({ kernel, terms }) =>
    `Fixed for the ${terms.unit}${kernel.clusterSize ? ', with this cluster size' : ''}.`,
  barriers: ({ breakdown, terms }) =>
    `${breakdown.barrierPool} per ${terms.unit} ÷ ${breakdown.barriersPerBlock} per ${terms.block}.`,
  tensorMemory: ({ kernel, breakdown, terms }) =>
    `${breakdown.tensorMemoryPool} columns ÷ ${breakdown.tensorMemoryPerBlock} per ${terms.block}${kernel.tensorMemory ? '' : ', which is assumed'}.`,
};

/** @type {(name: string, text: string | undefined, blocks: number, isLimiter: boolean) => unknown} */
const renderRow = (name, text, blocks, isLimiter) =>
  html`<tr><td><b>${capitalize(name)}</b> <p class="muted">${text}</p></td>
    <td>${isLimiter ? html`<b>${blocks}&nbsp;◂&nbsp;limit</b>` : blocks}</td></tr>`;

/** @param {ResultContext} context */
export function renderView(context) {
  const { verdict, terms } = context;
  const { limits, limiters } = verdict.result;
  const launches = verdict.status === 'launches';
  const rows = LIMITERS.map((limiter) => {
    const blocks = Reflect.get(limits, limiter) ?? null;
    // If the block size itself is rejected, a limit of 0 has no derivation.
    if (blocks === null || (!blocks && limiters.includes('threadsPerBlock'))) return '';
    const text = blocks
      ? DERIVATIONS[limiter]?.(context)
      : `Not even one ${terms.block} is allowed.`;
    const isLimiter = (launches || !blocks) && limiters.includes(limiter);
    return renderRow(formatLimiter(limiter, terms), text, blocks, isLimiter);
  });
  const problemText = verdict.problems.map(({ message }) => message).join(' ');
  return html`<div class="columns">
    ${renderChart(createFillChart(context), context, 'bars')}
    <table class="derivations">
      <thead><tr><th>Each limit, rounding down</th><th>${capitalize(terms.block)}s</th></tr></thead>
      <tbody>${launches ? '' : renderRow('rejected', problemText, 0, true)}${rows}</tbody>
    </table>
  </div>`;
}
