// The setmaxnreg counts of a block's warpgroups, stacked against its register pool.
import { formatNumber } from '../util/format.js';
import { createChart } from './chart.js';
import {
  drawHatch,
  drawPath,
  drawRect,
  drawText,
  estimateWidth,
  flattenShapes,
  formatPath,
} from './shapes.js';

/** @import { RegisterSplit } from '../lib/types.js' */
/** @import { Caption } from './chart.js' */

/**
 * @param {Caption} caption
 * @param {RegisterSplit} split
 * @param {number[]} requestedCounts A warpgroup without one keeps its initial count.
 */
export function createSplitChart(caption, split, requestedCounts) {
  const { pool, used, warpgroups, message } = split;
  const initialCount = pool / warpgroups;
  const counts = Array.from({ length: warpgroups }, (_, i) => requestedCounts[i] ?? initialCount);
  return createChart(caption, {
    title: 'Registers by warpgroup',
    summary: `${caption.gpu}: ${message}`,
    createDrawing(width, height) {
      const scale = (width - 1) / Math.max(pool, used, 1);
      const [top, barHeight] = [20, Math.min(height - 42, 56)];
      const bottom = top + barHeight;
      let x = 0;
      const bars = counts.map((count) => {
        const [left, barWidth, text] = [x, count * scale - 2, formatNumber(count)];
        const [role, color] =
          count < initialCount ? ['producer', 'sharedMemory'] : ['consumer', 'registers'];
        const center = left + barWidth / 2;
        x += count * scale;
        return [
          drawRect(`band ${color}`, left, top, barWidth, barHeight),
          estimateWidth(text) < barWidth + 6 &&
            drawText('strong', center, top + barHeight / 2 + 4, text),
          estimateWidth(role) < barWidth + 6 && drawText('faint', center, bottom + 15, role),
        ];
      });
      const poolX = pool * scale;
      const poolClass = x > poolX ? 'line refused' : 'line';
      const poolText = `pool of ${formatNumber(pool)}`;
      const shapes = flattenShapes(
        drawRect('free', x, top, poolX - x, barHeight),
        bars,
        x > poolX && drawHatch('refused', poolX, top, x - poolX, barHeight),
        drawPath(poolClass, formatPath`M${poolX} ${top - 4}V${bottom + 4}`),
        drawText('', Math.max(poolX, estimateWidth(poolText)), top - 8, poolText, 'end'),
      );
      return { shapes };
    },
    buildTable: () => [
      ['warpgroup', 'registers per thread'],
      ...counts.map((count, i) => [i + 1, count]),
    ],
  });
}
