// Wave quantization: a grid's full waves, and its tail.
import { formatCount, formatNumber } from '../util/format.js';
import { createChart } from './chart.js';
import { drawHatch, drawRect, drawText, estimateWidth, flattenShapes } from './shapes.js';

/** @import { VendorTerms } from '../lib/messages/terms.js' */
/** @import { Plan } from '../lib/types.js' */
/** @import { ChartContext } from './context.js' */

/**
 * Gives the full waves and the tail separately, since a rounded "1.00" would hide a one-block tail.
 * @param {Plan} plan With `residentBlocks` above 0.
 * @param {VendorTerms} terms
 */
export function formatWaveSummary({ blocks, residentBlocks, tailBlocks }, { block }) {
  const tail = tailBlocks ?? 0;
  const fullWaves = (blocks - tail) / residentBlocks;
  const waveSize = formatCount(residentBlocks, block);
  if (!fullWaves) return `less than one wave: ${formatNumber(tail)} of the ${waveSize} that fit`;
  const tailText = tail ? `then a tail of ${formatNumber(tail)}` : 'and no tail';
  return `${formatCount(fullWaves, 'full wave')} of ${waveSize}, ${tailText}`;
}

/**
 * @param {ChartContext} context
 * @param {Plan} plan With `residentBlocks` above 0.
 */
export function createWavesChart(context, plan) {
  const { terms, gpu } = context;
  const { blocks, residentBlocks } = plan;
  const tail = plan.tailBlocks ?? 0;
  const fullWaves = (blocks - tail) / residentBlocks;
  return createChart(context, {
    title: 'Waves across the device',
    summary: `${gpu}: ${formatWaveSummary(plan, terms)}.`,
    createDrawing(width, height) {
      // If the waves outnumber the slots, the first bar spans half the slots and merges the excess.
      const slotCount = Math.min(fullWaves, Math.floor(width / 36));
      const hiddenWaves = fullWaves - slotCount;
      const firstSpan = hiddenWaves ? Math.ceil(slotCount / 2) : 1;
      const slotWidth = Math.min((width - 1) / (slotCount + Math.sign(tail)), 160);
      const barHeight = height - 22;
      /** @type {(slot: number, span: number, fraction: number, text: string) => unknown[]} */
      const drawBar = (slot, span, fraction, text) => {
        const [x, barWidth] = [slot * slotWidth, span * slotWidth - 3];
        const idleHeight = barHeight * (1 - fraction);
        const color = fraction < 1 ? 'sharedMemory' : 'curve';
        return [
          fraction < 1 && drawHatch('', x, 2, barWidth, idleHeight),
          drawRect(`band ${color}`, x, 2 + idleHeight, barWidth, barHeight - idleHeight),
          estimateWidth(text) < barWidth + 6 &&
            drawText('faint', x + barWidth / 2, height - 5, text),
        ];
      };
      const firstText = firstSpan > 1 ? `1 to ${formatNumber(hiddenWaves + firstSpan)}` : '1';
      const bars = slotCount ? [drawBar(0, firstSpan, 1, firstText)] : [];
      for (let slot = firstSpan; slot < slotCount; slot++)
        bars.push(drawBar(slot, 1, 1, formatNumber(hiddenWaves + slot + 1)));
      const tailText = fullWaves ? 'tail' : 'the whole grid';
      if (tail) bars.push(drawBar(slotCount, 1, tail / residentBlocks, tailText));
      return { shapes: flattenShapes(bars) };
    },
    buildTable: () => [
      ['waves', `${terms.block}s in each`],
      ...(fullWaves ? [[fullWaves, residentBlocks]] : []),
      ...(tail ? [[1, tail]] : []),
    ],
  });
}
