// One SM's warp slots, registers and memories, block by block.
import { formatOutcome } from '../lib/messages/outcome.js';
import { formatLimiter } from '../lib/messages/terms.js';
import { capitalize, formatNumber } from '../util/format.js';
import { createChart } from './chart.js';
import { assessVariant } from './context.js';
import { drawHatch, drawRect, drawText, estimateWidth, flattenShapes } from './shapes.js';

/** @import { Limiter } from '../lib/types.js' */
/** @import { ChartContext } from './context.js' */

/**
 * `pool` is per SM; `allocated` and `used` are per block.
 * @typedef {{ name: string, limiter: Limiter, pool: number, allocated: number, used: number }} Resource
 */

/** @type {(resource: Resource, blockCount: number) => string} */
function formatCaption({ allocated, used }, blockCount) {
  if (!allocated) return 'none used';
  if (!blockCount) return `one would take ${formatNumber(allocated)}`;
  const unused = Math.round(blockCount * (allocated - used) * 100) / 100;
  return `${blockCount} × ${formatNumber(allocated)}${unused ? `; ${formatNumber(unused)} unused inside them (hatched)` : ''}`;
}

/** @type {(resource: Resource, blockCount: number, top: number, width: number, height: number) => unknown[]} */
function drawBar(resource, blockCount, top, width, height) {
  const { name, limiter, pool, allocated, used } = resource;
  const scale = width / (pool || 1);
  const hasCaption = height > 52;
  const [y, barHeight] = [top + 18, Math.min(height - (hasCaption ? 42 : 18), 48)];
  const textY = y + barHeight / 2 + 4;
  const blockWidth = allocated * scale - (allocated * scale > 6 ? 2 : 0.5);
  const usedWidth = (blockWidth * used) / allocated;
  const unusedWidth = blockWidth - usedWidth;
  const blocks = Array.from({ length: allocated && blockCount }, (_, i) => {
    const x = i * allocated * scale;
    return [
      drawRect(`band ${limiter}`, x, y, usedWidth, barHeight),
      unusedWidth > 0.5 && drawHatch('', x + usedWidth, y, unusedWidth, barHeight),
      usedWidth > 16 && drawText('', x + usedWidth / 2, textY, `${i + 1}`),
    ];
  });
  const total = blockCount * allocated;
  const freeText = `${formatNumber(pool - total)} free`;
  const freeWidth = width - total * scale;
  return [
    drawText('strong', 0, top + 13, name, 'start'),
    drawText('faint', width, top + 13, `${formatNumber(total)} of ${formatNumber(pool)}`, 'end'),
    drawRect('free', total * scale, y, freeWidth, barHeight),
    blocks,
    freeWidth > estimateWidth(freeText) &&
      drawText('faint', width - freeWidth / 2, textY, freeText),
    hasCaption &&
      drawText('faint', 0, y + barHeight + 14, formatCaption(resource, blockCount), 'start'),
  ];
}

/** @param {ChartContext} context Its kernel must have a block size. */
export function createFillChart(context) {
  const { terms, breakdown, gpu } = context;
  const verdict = context.verdict ?? assessVariant(context, {});
  const { blocksPerSm, result } = verdict;
  const { threads, warpSize, registerPool, sharedPool, tensorMemoryPool } = breakdown;
  const columns = breakdown.tensorMemoryPerBlock ?? 0;
  const columnPool = result.limits.tensorMemory === null ? null : tensorMemoryPool;
  /** @type {[Limiter, suffix: string, pool: number | null, allocated: number, used: number][]} */
  const rows = [
    ['warps', '', result.maxWarps, breakdown.warpsPerBlock, threads / warpSize],
    ['registers', '', registerPool, result.allocatedRegisters, breakdown.requestedRegisters],
    ['sharedMemory', ', bytes', sharedPool, result.allocatedShared, breakdown.requestedShared],
    ['tensorMemory', ', columns', columnPool, columns, columns],
  ];
  const resources = rows.flatMap(([limiter, suffix, pool, allocated, used]) => {
    const name = capitalize(formatLimiter(limiter, terms)) + suffix;
    return pool === null ? [] : { name, limiter, pool, allocated, used };
  });
  const totals = resources.map(
    ({ name, allocated, pool }) =>
      `${name}: ${formatNumber(blocksPerSm * allocated)} of ${formatNumber(pool)}.`,
  );
  const { unit, block } = terms;
  return createChart(context, {
    title: `One ${unit}, ${block} by ${block}`,
    summary: `${gpu}: ${formatOutcome(verdict, terms)}. ${totals.join(' ')}`,
    createDrawing(width, height) {
      const rowHeight = height / resources.length;
      const bars = resources.map((resource, i) =>
        drawBar(resource, blocksPerSm, i * rowHeight, width, rowHeight),
      );
      return { shapes: flattenShapes(bars) };
    },
    buildTable: () => [
      ['resource', `per ${unit}`, `allocated per ${block}`, `used per ${block}`],
      ...resources.map(({ name, pool, allocated, used }) => [name, pool, allocated, used]),
    ],
  });
}
