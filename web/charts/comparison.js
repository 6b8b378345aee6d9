// The curves of several GPUs on one pair of axes.
import { adaptKernel } from '../lib/kernel.js';
import { STATUS_LABELS } from '../lib/messages/outcome.js';
import { groupBy } from '../util/collections.js';
import { formatList, formatPercent, toPercent } from '../util/format.js';
import { CURVE_MARGINS, createPlot, findAdjacent, findNearest } from './axes.js';
import { addCaptionColumns, formatNotes } from './chart.js';
import {
  assessVariant,
  buildChartContext,
  computeCurve,
  getCurrentValue,
  toOverride,
} from './context.js';
import { buildCurveTable } from './curve.js';
import { formatAxisHeading, formatAxisName, formatKernelValue, formatKeyName } from './labels.js';
import { drawPath, drawText, estimateWidth, flattenShapes, formatPath } from './shapes.js';

/** @import { Kernel, KernelKey, Verdict } from '../lib/types.js' */
/** @import { Chart } from './chart.js' */
/** @import { ChartContext, ChartInput } from './context.js' */
/** @import { Shape } from './shapes.js' */

/** @typedef {ChartContext & { dropped: KernelKey[] }} ComparisonEntry */

export const MAX_COMPARED_DEVICES = 16;

/** Curves often coincide, so each differs in its dash pattern as well as its color. */
const COLOR_NAMES = [
  'curve',
  'sharedMemory',
  'warps',
  'barriers',
  'blocksPerSm',
  'scalarRegisters',
  'refused',
];
const DASHES = ['none', '9 4', '2 3', '12 3 2 3', '5 5', '1 6', '16 6', '6 2 1 2 1 2'];
const LEGEND_ROW_HEIGHT = 18;

/**
 * Adapts a shared kernel to one device, by dropping the keys that only other devices accept.
 * @param {ChartInput} input
 * @param {Kernel} overrides Keys specified for this device, which are never dropped.
 * @returns {ComparisonEntry}
 */
export function createComparisonEntry(input, overrides) {
  const adapted = adaptKernel(input.device, input.kernel);
  const kernel = { ...adapted.kernel, ...overrides };
  const dropped = adapted.dropped.filter((key) => !(key in kernel));
  return { ...buildChartContext({ ...input, kernel }), dropped };
}

/**
 * Without a register count, the occupancy is an upper bound.
 * @param {Verdict} verdict
 */
export function formatOccupancyOrStatus({ status, blocksPerSm, occupancy, result }) {
  if (!blocksPerSm) return STATUS_LABELS[status];
  return (result.assumptions.includes('registers') ? '≤' : '') + formatPercent(occupancy);
}

/** @param {ComparisonEntry} entry */
export function formatDroppedKeys({ dropped, terms }) {
  const names = dropped.map((key) => formatKeyName(key, terms));
  return `without the ${formatList(names, 'and')}`;
}

/**
 * The other GPUs' warnings that the first does not have. `ignored-key` is expected in a comparison.
 * @param {ComparisonEntry[]} entries
 */
export function formatOtherWarnings([first, ...others]) {
  const firstMessages = first.verdict?.cautions.map(({ message }) => message) ?? [];
  const warnings = others.flatMap(({ gpu, verdict }) =>
    (verdict?.cautions ?? [])
      .filter(({ code, message }) => code !== 'ignored-key' && !firstMessages.includes(message))
      .map(({ message }) => ({ gpu, message })),
  );
  return [...groupBy(warnings, ({ message }) => message)].map(
    ([message, group]) => `${group.map(({ gpu }) => gpu).join(', ')}: ${message}`,
  );
}

/**
 * The first GPU's kernel, and how each other kernel differs from it.
 * @param {ComparisonEntry[]} entries
 */
function formatComparisonNotes(entries) {
  const [first] = entries;
  const differences = entries.flatMap((entry) => {
    const { gpu, kernel, dropped, terms } = entry;
    const values = /** @type {KernelKey[]} */ (Object.keys(kernel))
      .filter((key) => `${kernel[key]}` !== `${first.kernel[key]}`)
      .map((key) => formatKernelValue(key, kernel[key], terms));
    if (dropped.length) values.push(formatDroppedKeys(entry));
    return values.length ? `${gpu}: ${values.join(', ')}.` : [];
  });
  const otherNotes = [...differences, ...formatOtherWarnings(entries)].join(' ');
  return [...formatNotes(first), otherNotes].filter(Boolean);
}

/** @type {(index: number, path: string) => Shape} */
const drawSeries = (index, path) =>
  drawPath(`line ${COLOR_NAMES[index % COLOR_NAMES.length]}`, path, {
    dashes: DASHES[index % DASHES.length],
  });

/**
 * @param {string[]} names
 * @param {number} width
 */
function drawLegend(names, width) {
  const { left } = CURVE_MARGINS;
  let [x, y] = [left, 12];
  const shapes = names.map((name, i) => {
    const itemWidth = estimateWidth(name) + 52;
    if (i && x + itemWidth > width) [x, y] = [left, y + LEGEND_ROW_HEIGHT];
    const item = [
      drawSeries(i, formatPath`M${x} ${y - 4}h28`),
      drawText('', x + 33, y, name, 'start'),
    ];
    x += itemWidth;
    return item;
  });
  return { shapes, bottom: y };
}

/**
 * @param {ComparisonEntry[]} entries The first gives the current value of `key`.
 * @param {KernelKey} key
 * @returns {Chart}
 */
export function createComparisonChart(entries, key) {
  const [{ terms }] = entries;
  const names = entries.map(({ gpu }) => gpu);
  const curves = entries.map((entry) => computeCurve(entry, key));
  const values = [...new Set(curves.flat().map((point) => point.value))].sort((a, b) => a - b);
  const alignedSizes = values.filter((value) => !(value % 16));
  const snapValues = key === 'blockSize' && alignedSizes.length ? alignedSizes : values;
  const currentValue = getCurrentValue(entries[0], key);
  /** @param {unknown} value */
  const assessEntries = (value) =>
    entries.map((entry) => {
      if (key === 'blockSize' && value === currentValue && entry.verdict) return entry.verdict;
      return assessVariant(entry, adaptKernel(entry.device, toOverride(key, value)).kernel);
    });
  /** @param {Kernel} cursor */
  function formatReadout(cursor) {
    const results = assessEntries(cursor[key]).map(
      (verdict, i) => `${names[i]} ${formatOccupancyOrStatus(verdict)}`,
    );
    return `${formatKernelValue(key, cursor[key], terms)}: ${results.join(', ')}`;
  }

  const title = `Occupancy by ${formatAxisName(key, terms)} on each GPU`;
  const start = currentValue === null ? {} : { [key]: currentValue };
  return {
    title,
    summary: key in start ? `${title}. ${formatReadout(start)}.` : `${title}.`,
    notes: formatComparisonNotes(entries),
    createDrawing(width, height) {
      const legend = drawLegend(names, width);
      const margins = { ...CURVE_MARGINS, top: legend.bottom + 16, bottom: 22 };
      const plot = createPlot(values[values.length - 1] || 1, width, height, margins);
      const lines = curves.map((points, i) => drawSeries(i, plot.formatSteps(points)));
      const currentRule = currentValue !== null && plot.drawRule(currentValue);
      return {
        shapes: flattenShapes(legend.shapes, plot.axes, lines, currentRule),
        findCursor: (x) => ({ [key]: findNearest(snapValues, plot.toValue(x)) }),
        drawCursor: (cursor) => [plot.drawRule(Number(cursor[key]))],
      };
    },
    buildTable: () => [
      [formatAxisHeading(key, terms), ...names.map((name) => `${name} (%)`)],
      ...values.map((value) => [value, ...assessEntries(value).map((v) => toPercent(v.occupancy))]),
    ],
    // Only the first table keeps its row of headings.
    buildCsvTable: () =>
      entries.flatMap((entry, i) =>
        addCaptionColumns(buildCurveTable(entry, key, curves[i]), entry).slice(i ? 1 : 0),
      ),
    cursorControl: {
      start,
      moveCursor(cursor, dx, dy) {
        const from = Number(cursor[key] ?? currentValue ?? snapValues[0]);
        return { [key]: findAdjacent(snapValues, from, dx + dy) };
      },
      formatReadout,
    },
  };
}
