// Occupancy against one kernel key, with the limiter of each range.
import { STATUS_LABELS } from '../lib/messages/outcome.js';
import { formatLimiter } from '../lib/messages/terms.js';
import { groupBy } from '../util/collections.js';
import { formatPercent } from '../util/format.js';
import {
  CURVE_MARGINS,
  createPlot,
  findAdjacent,
  findNearest,
  MAX_COUNT_AXIS,
  mergeRuns,
} from './axes.js';
import { createChart } from './chart.js';
import {
  assessVariant,
  computeCurve,
  findRecommendation,
  getCurrentValue,
  toOverride,
} from './context.js';
import {
  formatAxisHeading,
  formatAxisName,
  formatCursorVerdict,
  formatVerdictCells,
  formatVerdictHeadings,
} from './labels.js';
import {
  drawCircle,
  drawHatch,
  drawPath,
  drawRect,
  drawText,
  drawVerticalText,
  estimateWidth,
  flattenShapes,
  formatPath,
} from './shapes.js';

/** @import { VendorTerms } from '../lib/messages/terms.js' */
/** @import { Kernel, KernelKey, VerdictPoint } from '../lib/types.js' */
/** @import { Chart, Table } from './chart.js' */
/** @import { ChartContext } from './context.js' */

/** @typedef {ReturnType<typeof createPlot>} Plot */

const RIBBON_HEIGHT = 16;
const FONT_SIZE = 11;

/** @param {VerdictPoint} point */
const getColorName = ({ blocksPerSm, limiter }) => (blocksPerSm ? limiter : 'refused');

/**
 * The area under the curve and the ribbon below it, colored by limiter.
 * @param {VerdictPoint[]} points
 * @param {Plot} plot
 * @param {VendorTerms} terms
 */
function drawRegions(points, { toX, toY, top }, terms) {
  const bottom = toY(0);
  const steps = mergeRuns(points, (point) => point.occupancy + getColorName(point));
  /** @param {typeof steps[number]} step */
  const formatArea = ({ from, value, occupancy }) =>
    formatPath`M${toX(from)} ${bottom}V${toY(occupancy)}H${toX(value)}V${bottom}`;
  const areas = [...groupBy(steps, getColorName)].map(([color, group]) =>
    drawPath(
      `tint ${color}`,
      group.map((step) => (step.occupancy ? formatArea(step) : '')).join(''),
    ),
  );
  const bands = mergeRuns(points, (point) => getColorName(point) + point.status).map((run) => {
    const name = run.blocksPerSm ? formatLimiter(run.limiter, terms) : STATUS_LABELS[run.status];
    const [left, width] = [toX(run.from), toX(run.value) - toX(run.from)];
    const isLow = steps.every(
      (step) => step.value <= run.from || step.from >= run.value || step.occupancy <= 0.5,
    );
    const fits = estimateWidth(name) < width;
    return { color: getColorName(run), name, left, width, isLow, fits };
  });
  const visibleNames = new Set(bands.filter((band) => band.fits).map((band) => band.name));
  const ribbon = bands.map(({ color, name, left, width, isLow, fits }) => {
    const center = left + width / 2;
    // A name that fits in no band is drawn vertically, clear of the curve, and never truncated.
    const isVertical =
      !visibleNames.has(name) && width > FONT_SIZE && estimateWidth(name) < bottom - top;
    if (isVertical) visibleNames.add(name);
    const y = isLow ? top + 5 : bottom - 5;
    return [
      color === 'refused' && width > 1 && drawHatch(color, left, top, width, bottom - top),
      drawRect(`band ${color}`, left, bottom + 3, width - 1, RIBBON_HEIGHT),
      fits && drawText('', center, bottom + 15, name),
      isVertical && drawVerticalText('faint', center + 4, y, name, isLow ? 'end' : 'start'),
    ];
  });
  return [areas, ribbon];
}

/**
 * The text anchor that keeps a label inside the plot.
 * @param {number} fraction The label's x, from 0 to 1.
 */
const selectAnchor = (fraction) => (fraction > 0.88 ? 'end' : fraction < 0.08 ? 'start' : 'middle');

/**
 * The label goes above the steps that it spans, or below the curve if they are near 100%.
 * @param {number} value
 * @param {number} occupancy
 * @param {VerdictPoint[]} points
 * @param {Plot} plot
 */
function drawCurrentPoint(value, occupancy, points, { toX, toY, toValue }) {
  const maxValue = points[points.length - 1].value;
  const isDecreasing = points[0].occupancy >= Math.max(...points.map((point) => point.occupancy));
  const anchor = isDecreasing && value < 0.88 * maxValue ? 'start' : selectAnchor(value / maxValue);
  const labelLeft = toX(value) - { start: 0, middle: 22, end: 44 }[anchor];
  const spannedSteps = mergeRuns(points, (point) => point.occupancy).filter(
    (run) => run.value >= toValue(labelLeft) && run.from <= toValue(labelLeft + 44),
  );
  const peak = Math.max(occupancy, ...spannedSteps.map((run) => run.occupancy));
  const labelY = peak > 0.9 && occupancy > 0.2 ? toY(occupancy) + 18 : toY(peak) - 8;
  return [
    drawCircle('solid', toX(value), toY(occupancy)),
    occupancy > 0 && drawText('strong', toX(value), labelY, formatPercent(occupancy), anchor),
  ];
}

/** @type {(context: ChartContext, key: KernelKey, points: VerdictPoint[]) => Table} */
export const buildCurveTable = (context, key, points) => [
  [formatAxisHeading(key, context.terms), ...formatVerdictHeadings(context.terms)],
  ...points.map(({ value }) => [
    value,
    ...formatVerdictCells(assessVariant(context, toOverride(key, value)), context.terms),
  ]),
];

/**
 * @param {ChartContext} context
 * @param {KernelKey} key
 */
export function createCurveChart(context, key) {
  const { terms, breakdown, verdict, gpu } = context;
  const points = computeCurve(context, key);
  const values = points.map((point) => point.value);
  const maxValue = values[values.length - 1] || 1;
  const isBlockSize = key === 'blockSize';
  const recommendedSize = isBlockSize ? findRecommendation(context)?.blockSize : 0;
  const currentValue = getCurrentValue(context, key);
  // The cursor snaps to multiples of the warp size, or to the last value of each step.
  const snapValues = isBlockSize
    ? values.filter((value) => !(value % breakdown.warpSize) || value === maxValue)
    : mergeRuns(points, (point) => point.occupancy).map((run) => run.value);
  /** @param {Kernel} cursor */
  const assessCursor = (cursor) =>
    (cursor[key] === currentValue && verdict) || assessVariant(context, cursor);
  /** @param {Kernel} cursor */
  const formatReadout = (cursor) => formatCursorVerdict(cursor, assessCursor(cursor), terms);

  /** @type {Chart['createDrawing']} */
  function createDrawing(width, height) {
    const plot = createPlot(maxValue, width, height, CURVE_MARGINS);
    const { toX, toY, top, drawRule } = plot;
    /** @param {number} size */
    const drawRecommendation = (size) => [
      drawRule(size),
      drawText('faint', toX(size), top - 6, `recommended ${size}`, selectAnchor(size / maxValue)),
    ];
    return {
      shapes: flattenShapes(
        plot.axes,
        drawRegions(points, plot, terms),
        drawPath('line curve', plot.formatSteps(points)),
        recommendedSize && drawRecommendation(recommendedSize),
        verdict &&
          currentValue !== null &&
          drawCurrentPoint(currentValue, verdict.occupancy, points, plot),
      ),
      findCursor(x) {
        const value = plot.toValue(x);
        const nearest = findNearest(snapValues, value);
        const shouldSnap = maxValue <= MAX_COUNT_AXIS || Math.abs(toX(nearest) - toX(value)) < 3;
        const roundedToKib = Math.min(Math.max(Math.round(value / 1024) * 1024, 0), maxValue);
        return { [key]: shouldSnap ? nearest : roundedToKib };
      },
      drawCursor: (cursor) => [
        drawRule(Number(cursor[key])),
        drawCircle('ring', toX(Number(cursor[key])), toY(assessCursor(cursor).occupancy)),
      ],
    };
  }

  const title = `Occupancy by ${formatAxisName(key, terms)}`;
  const peak = Math.max(...points.map((point) => point.occupancy));
  const peakText = peak ? `, peaking at ${formatPercent(peak)}` : '';
  const start = currentValue === null ? {} : { [key]: currentValue };
  return createChart(context, {
    title,
    summary: `${title} on ${gpu}${peakText}.${key in start ? ` ${formatReadout(start)}.` : ''}`,
    createDrawing,
    buildTable: () => buildCurveTable(context, key, points),
    cursorControl: {
      start,
      moveCursor(cursor, dx, dy) {
        const from = Number(cursor[key] ?? currentValue ?? -1);
        return { [key]: Math.max(findAdjacent(snapValues, from, dx + dy), values[0]) };
      },
      formatReadout,
    },
  });
}
