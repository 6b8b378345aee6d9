// Occupancy for every block size and register count.
import { occupancyGrid } from '../lib/bulk.js';
import { getRegisterKey } from '../lib/kernel.js';
import { formatKeyValue } from '../lib/messages/keys.js';
import { groupBy } from '../util/collections.js';
import { capitalize, formatNumber, formatPercent, toPercent } from '../util/format.js';
import { computeTicks, findAdjacent, mergeRuns } from './axes.js';
import { createChart } from './chart.js';
import { assessVariant, getCurrentValue } from './context.js';
import {
  formatAxisHeading,
  formatAxisName,
  formatCursorVerdict,
  formatVerdictCells,
  formatVerdictHeadings,
} from './labels.js';
import {
  drawHatch,
  drawPath,
  drawRect,
  drawText,
  drawVerticalText,
  flattenShapes,
  formatPath,
} from './shapes.js';

/** @import { Kernel, KernelKey } from '../lib/types.js' */
/** @import { Chart } from './chart.js' */
/** @import { ChartContext } from './context.js' */
/** @import { Shape } from './shapes.js' */

const MAX_COLUMNS = 32;
const MAX_ROWS = 64;

/**
 * At most `maxLength` evenly spaced multiples of `unit`, ending at `maxValue`.
 * @type {(unit: number, maxValue: number, maxLength: number) => number[]}
 */
function listMultiples(unit, maxValue, maxLength) {
  const step = unit * Math.ceil(maxValue / unit / maxLength);
  const length = Math.ceil(maxValue / step);
  return Array.from({ length }, (_, i) => Math.min((i + 1) * step, maxValue));
}

/** @type {(occupancy: number, x: number, y: number, width: number, height: number) => Shape} */
const drawShade = (occupancy, x, y, width, height) =>
  drawPath('solid curve', formatPath`M${x} ${y}h${width}v${height}H${x}`, {
    opacity: Math.round(4 + 56 * occupancy) / 100,
  });

/** @type {(right: number, y: number) => Shape[][]} */
const drawLegend = (right, y) =>
  [0, 0.25, 0.5, 0.75, 1].map((occupancy, i) => {
    const x = right - (5 - i) * 37;
    return [
      occupancy ? drawShade(occupancy, x, y, 36, 15) : drawHatch('refused', x, y, 36, 15),
      drawText('', x + 18, y + 11.5, occupancy ? formatPercent(occupancy) : 'fails'),
    ];
  });

/**
 * The cells of one block size. Register counts with equal residency share a verdict, unless the
 * launch is rejected at only one end of their range; then each is assessed.
 * @param {ChartContext} context
 * @param {number} blockSize
 * @param {KernelKey} key
 * @param {number[]} counts
 */
function computeColumn(context, blockSize, key, counts) {
  const kernel = { ...context.kernel, blockSize };
  const { blocksPerSm } = occupancyGrid(context.device, kernel, { [key]: counts });
  /** @param {number} row */
  const assessCell = (row) => assessVariant(context, { blockSize, [key]: counts[row] }).occupancy;
  return [...groupBy([...counts.keys()], (row) => blocksPerSm[row])].flatMap(([blocks, rows]) => {
    const first = blocks && assessCell(rows[0]);
    const isUniform = !blocks || rows.length === 1 || first === assessCell(rows[rows.length - 1]);
    return rows.map((row) => ({
      value: counts[row],
      occupancy: isUniform ? first : assessCell(row),
    }));
  });
}

/** @param {ChartContext} context */
export function createHeatMapChart(context) {
  const { device, properties, terms, breakdown, verdict, gpu } = context;
  const { grfModes, registerUnit, maxRegistersPerThread, maxThreadsPerBlock } = properties;
  const key = getRegisterKey(device);
  const sizes = listMultiples(breakdown.warpSize, maxThreadsPerBlock, MAX_COLUMNS);
  const unit = Math.ceil(Number(registerUnit) / breakdown.warpSize);
  const counts = grfModes ?? listMultiples(unit, Number(maxRegistersPerThread), MAX_ROWS);
  const maxCount = counts[counts.length - 1];
  const columns = sizes.map((blockSize) => computeColumn(context, blockSize, key, counts));
  const currentCount = getCurrentValue(context, key);
  /** @type {Kernel} */
  const start = {
    blockSize: breakdown.threads,
    ...(currentCount !== null && { [key]: currentCount }),
  };
  const [xName, yName] = [formatAxisName('blockSize', terms), formatAxisName(key, terms)];

  /** @type {Chart['createDrawing']} */
  function createDrawing(width, height) {
    const [left, right, top, bottom] = [44, width - 16, 8, height - 40];
    /** @param {number} size */
    const toX = (size) => left + (right - left) * Math.min(size / maxThreadsPerBlock, 1);
    /** @param {number} count */
    const toY = (count) => bottom - (bottom - top) * Math.min(count / maxCount, 1);
    const cells = columns.map((column, i) =>
      mergeRuns(column, (cell) => cell.occupancy).map(({ from, value, occupancy }) => {
        const [x, y] = [toX(sizes[i - 1] ?? 0), toY(value)];
        const [dx, dy] = [toX(sizes[i]) - x, toY(from) - y];
        if (!occupancy) return drawHatch('refused', x, y, dx, dy);
        const text = `${Math.round(100 * occupancy)}`;
        return [
          drawShade(occupancy, x, y + 1, dx - 1, dy - 1),
          dx > 19 && dy > 11 && drawText('', x + dx / 2, y + dy / 2 + 4.5, text),
        ];
      }),
    );
    /**
     * Around a cell, or around a column if the register count is unknown.
     * @param {Kernel} cursor
     * @param {string} className
     */
    function drawOutline(cursor, className) {
      const column = sizes.findIndex((size) => size >= Number(cursor.blockSize));
      const row = counts.findIndex((count) => count >= Number(cursor[key] ?? 0));
      if (column < 0 || row < 0) return [];
      const [x, y] = [toX(sizes[column - 1] ?? 0), key in cursor ? toY(counts[row]) : top];
      return [drawRect(className, x, y, toX(sizes[column]) - x, toY(counts[row - 1] ?? 0) - y)];
    }
    const xTicks = computeTicks(maxThreadsPerBlock, (right - left) / 48);
    const yTicks = grfModes ?? computeTicks(maxCount, (bottom - top) / 36);
    return {
      shapes: flattenShapes(
        xTicks.map((size) => drawText('faint', toX(size), bottom + 15, formatNumber(size))),
        yTicks.map((count) =>
          drawText('faint', left - 6, toY(count) + 4, formatNumber(count), 'end'),
        ),
        drawText('faint', left, height - 4, capitalize(xName), 'start'),
        drawVerticalText('faint', 10, (top + bottom) / 2, capitalize(yName)),
        drawLegend(right, height - 15),
        cells,
        currentCount !== null && drawOutline(start, 'ring'),
      ),
      findCursor: (x, y) => ({
        blockSize: sizes.find((size) => toX(size) >= x) ?? maxThreadsPerBlock,
        [key]: counts.find((count) => toY(count) <= y) ?? maxCount,
      }),
      drawCursor: (cursor) => drawOutline({ ...start, ...cursor }, 'ring sharedMemory'),
    };
  }

  const title = `Occupancy by ${xName} and ${yName}`;
  const sizeHeading = formatAxisHeading('blockSize', terms);
  const buildExportTable = () => [
    [sizeHeading, formatAxisHeading(key, terms), ...formatVerdictHeadings(terms)],
    ...sizes.flatMap((blockSize) =>
      counts.map((count) => {
        const cellVerdict = assessVariant(context, { blockSize, [key]: count });
        return [blockSize, count, ...formatVerdictCells(cellVerdict, terms)];
      }),
    ),
  ];
  /** @type {Parameters<typeof createChart>[1]} */
  const chart = {
    title,
    summary: `${title} on ${gpu}.${verdict ? ` ${formatCursorVerdict(start, verdict, terms)}.` : ''}`,
    createDrawing,
    buildTable: () => [
      [sizeHeading, ...counts.map((count) => `${formatKeyValue(key, count, terms)} (%)`)],
      ...columns.map((cells, i) => [sizes[i], ...cells.map((cell) => toPercent(cell.occupancy))]),
    ],
    cursorControl: {
      start,
      // An arrow key overrides one axis, and the other keeps the kernel's value.
      moveCursor(cursor, dx, dy) {
        const position = { ...start, ...cursor };
        return dx
          ? { ...cursor, blockSize: findAdjacent(sizes, Number(position.blockSize), dx) }
          : { ...cursor, [key]: findAdjacent(counts, Number(position[key] ?? counts[0]), dy) };
      },
      formatReadout: (cursor) =>
        formatCursorVerdict({ ...start, ...cursor }, assessVariant(context, cursor), terms),
    },
  };
  return createChart(context, chart, buildExportTable);
}
