// The axes of curves: a kernel key on x, and occupancy from 0 to 100% on y.
import { formatNumber } from '../util/format.js';
import { drawPath, drawText, formatPath } from './shapes.js';

/** In pixels, around the plot area, for the tick labels and the limiter ribbon. */
export const CURVE_MARGINS = { top: 18, right: 16, bottom: 38, left: 38 };

/** An axis with a larger maximum is in bytes, and is labelled in KiB. */
export const MAX_COUNT_AXIS = 4096;

/**
 * Ticks at multiples of a power of two. An axis that ends at 255 has its last tick there.
 * @param {number} maxValue
 * @param {number} maxIntervals
 */
export function computeTicks(maxValue, maxIntervals) {
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(maxValue / Math.max(maxIntervals, 1))));
  const lastIndex = Math.floor((maxValue + Number(step > 8)) / step);
  return Array.from({ length: lastIndex + 1 }, (_, i) => Math.min(i * step, maxValue));
}

/**
 * @param {number} maxValue At the right edge.
 * @param {number} width
 * @param {number} height
 * @param {typeof CURVE_MARGINS} margins
 */
export function createPlot(maxValue, width, height, margins) {
  const { left, top } = margins;
  const [right, bottom] = [width - margins.right, height - margins.bottom];
  const plotWidth = right - left;
  /** @param {number} value */
  const toX = (value) => left + (plotWidth * Math.min(Math.max(value, 0), maxValue)) / maxValue;
  /** @param {number} occupancy */
  const toY = (occupancy) => bottom - (bottom - top) * occupancy;
  const yAxis = (bottom - top > 70 ? [0, 25, 50, 75, 100] : [0, 50, 100]).map((percent) => [
    drawPath('grid', formatPath`M${left} ${toY(percent / 100)}H${right}`),
    drawText('faint', left - 6, toY(percent / 100) + 4, `${percent}%`, 'end'),
  ]);
  const isBytes = maxValue > MAX_COUNT_AXIS;
  const maxIntervals = isBytes ? Math.min(plotWidth / 60, 5) : Math.min(plotWidth / 36, 8);
  const xAxis = computeTicks(maxValue, maxIntervals).map((value) => {
    const text = isBytes && value ? `${Math.round(value / 1024)} KiB` : formatNumber(value);
    return drawText('faint', toX(value), height - 4, text);
  });
  return {
    top,
    toX,
    toY,
    axes: [yAxis, xAxis],
    /** @param {number} x */
    toValue: (x) => ((x - left) / plotWidth) * maxValue,
    /** @param {number} value */
    drawRule: (value) => drawPath('rule', formatPath`M${toX(value)} ${top - 2}V${bottom}`),
    /**
     * Path data in which each point covers the values above the previous point's.
     * @param {{ value: number, occupancy: number }[]} points
     */
    formatSteps: (points) =>
      mergeRuns(points, (point) => point.occupancy).reduce(
        (path, run) => path + formatPath`V${toY(run.occupancy)}H${toX(run.value)}`,
        formatPath`M${left} ${toY(points[0].occupancy)}`,
      ),
  };
}

/**
 * Merges consecutive points with equal keys. Each run covers the values in (`from`, `value`].
 * @template {{ value: number }} T
 * @param {T[]} points
 * @param {(point: T) => unknown} getKey
 */
export function mergeRuns(points, getKey) {
  const ends = points.filter(
    (point, i) => !points[i + 1] || getKey(points[i + 1]) !== getKey(point),
  );
  return ends.map((point, i) => ({ ...point, from: i ? ends[i - 1].value : 0 }));
}

/** @type {(values: number[], target: number) => number} */
export const findNearest = (values, target) =>
  values.reduce((best, value) =>
    Math.abs(value - target) < Math.abs(best - target) ? value : best,
  );

/**
 * The next of the ascending `values` in `direction` (-1, 0 or 1), or `from` if there is none.
 * @type {(values: number[], from: number, direction: number) => number}
 */
export const findAdjacent = (values, from, direction) =>
  (direction > 0
    ? values.find((value) => value > from)
    : values.findLast((value) => direction && value < from)) ?? from;
