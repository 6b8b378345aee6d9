// Formats the values that appear in several tables and in the gate's messages.
import { formatCount, formatNumber, formatPercent } from '../util/format.js';
import { formatValue } from '../util/parse.js';

/** @import { Row } from './row.js' */

/** One marks each suggested change that has a condition, which a footnote gives. */
const FOOTNOTE_MARKERS = ['†', '‡', '§', '¶'];

/** @param {number} microseconds */
export function formatTime(microseconds) {
  if (microseconds >= 1e6) return `${(microseconds / 1e6).toFixed(2)} s`;
  return microseconds >= 1e3
    ? `${(microseconds / 1e3).toFixed(2)} ms`
    : `${microseconds.toFixed(1)} µs`;
}

/** @param {Parameters<typeof formatValue>[0]} size Trailing axes of 1 are omitted. */
export const formatExtent = (size) => formatValue(size).replace(/(x1)+$/, '');

/** @param {number} share From 0 to 1. */
export const formatShare = (share) => `${(100 * share).toFixed(1)}%`;

/** @type {(amount: number | null, unit: string | null) => string} */
export function formatSpills(amount, unit) {
  if (!amount) return amount === null ? '?' : '0';
  return unit === 'bytes' ? `${formatNumber(amount)} B` : formatCount(amount, 'reg');
}

/** @param {Row} row */
export function formatOccupancy({ occupancy, isBestCase, isEstimate }) {
  if (occupancy === null) return '?';
  return `${isEstimate ? '~' : isBestCase ? '≤' : ''}${formatPercent(occupancy)}`;
}

/**
 * Maps each condition of these rows' suggested changes to a marker. A register cut shows its risk.
 * @param {readonly Row[]} rows
 */
export function assignMarkers(rows) {
  /** @type {Map<string, string>} */
  const markers = new Map();
  for (const { gain } of rows) {
    if (!gain?.warning || gain.spillRisk || markers.has(gain.warning)) continue;
    markers.set(gain.warning, FOOTNOTE_MARKERS[markers.size] ?? `[${markers.size + 1}]`);
  }
  return markers;
}

/** @type {(row: Row, markers?: Map<string, string>) => string} */
export function formatGain({ gain, blockSize, bestBlockSize }, markers) {
  if (!gain) return '';
  const { summary, occupancy, spillRisk, warning } = gain;
  const marker = warning ? ` ${markers?.get(warning) ?? FOOTNOTE_MARKERS[0]}` : '';
  // Without a block size, a fix has no occupancy to show.
  const outcome = (blockSize ?? bestBlockSize) ? ` → ${formatPercent(occupancy)}` : '';
  return `${summary}${outcome}${spillRisk ? ` (${spillRisk} spill risk)` : marker}`;
}
