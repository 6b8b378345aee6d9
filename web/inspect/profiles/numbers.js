// Parses and validates numbers and units in any locale, as profilers and spreadsheets write them.
import { getVolume } from '../../util/collections.js';

/** @import { Dimensions } from '../types.js' */

/** @typedef {{ value: number, error: number }} Quantity `error` is the maximum rounding error. */

/** In Windows-1252, the no-break space and the curly apostrophe are decoded as U+FFFD. */
const GROUP_SEPARATORS = /(?<=\d)[.,'’\s\ufffd](?=\d{2})/g;

/** Factors that convert to bytes or to microseconds. */
const UNIT_SCALES = new Map(
  Object.entries({
    kbyte: 1e3,
    mbyte: 1e6,
    gbyte: 1e9,
    kb: 1e3,
    mb: 1e6,
    gb: 1e9,
    kib: 2 ** 10,
    mib: 2 ** 20,
    gib: 2 ** 30,
    ns: 1e-3,
    nsec: 1e-3,
    nsecond: 1e-3,
    ms: 1e3,
    msec: 1e3,
    msecond: 1e3,
    s: 1e6,
    sec: 1e6,
    second: 1e6,
  }),
);

/** @param {unknown} value */
export const toCount = (value) =>
  typeof value === 'number' && Number.isInteger(value) && value >= 0 && value < 2 ** 32
    ? value
    : undefined;

/** @param {unknown} value */
export const toDimensions = (value) =>
  Array.isArray(value) && value.length === 3 && value.every(toCount)
    ? /** @type {Dimensions} */ (value)
    : undefined;

/** @param {Dimensions | undefined} block */
export const countThreads = (block) => block && toCount(getVolume(block));

/** @param {unknown} value */
export const toDuration = (value) =>
  typeof value === 'number' && value >= 0 && value < Infinity ? value : undefined;

/** @param {string} separator */
export const getOtherSeparator = (separator) => (separator === ',' ? '.' : ',');

/**
 * The decimal separator of `text`, or undefined if it is absent or ambiguous, as in 1.024.
 * @param {string} text
 */
export function detectDecimalSeparator(text) {
  const index = Math.max(text.lastIndexOf('.'), text.lastIndexOf(','));
  if (index < 0) return undefined;
  const [before, separator, after] = [text.slice(0, index), text[index], text.slice(index + 1)];
  if (before.includes(separator)) return getOtherSeparator(separator);
  return /^[1-9]\d{0,2}$/.test(before) && /^\d{3}$/.test(after) ? undefined : separator;
}

/**
 * @param {string} text
 * @param {string} [defaultSeparator] The decimal separator for an ambiguous `text`. If it is
 *   omitted, 1.024 and 1,024 are both integers.
 * @returns {string | undefined} The number in JavaScript syntax.
 */
export function normalizeNumber(text, defaultSeparator) {
  if (/^\d+$/.test(text)) return text;
  const separator = detectDecimalSeparator(text) ?? defaultSeparator;
  const [integerPart, ...fraction] = separator ? text.split(separator) : [text];
  const normalized = [integerPart.replace(GROUP_SEPARATORS, ''), ...fraction].join('.');
  return /^\+?\d+(?:\.\d*)?(?:e[+-]?\d+)?$/i.test(normalized) ? normalized : undefined;
}

/** @param {string} text */
export const parseCount = (text) => toCount(Number(normalizeNumber(text)));

/** @param {string} unit Such as "Kbyte/block". Bytes, microseconds and counts have a scale of 1. */
export const getUnitScale = (unit) => UNIT_SCALES.get(unit.trim().toLowerCase().split('/')[0]) ?? 1;

/**
 * @param {string | undefined} normalized
 * @param {number} scale
 * @param {number} minDecimals The decimals that the profiler prints; a spreadsheet drops trailing zeros.
 * @returns {Quantity | undefined}
 */
export function createQuantity(normalized, scale, minDecimals) {
  if (normalized === undefined) return undefined;
  const printedDecimals = /\.(\d*)/.exec(normalized)?.[1].length ?? 0;
  const scaled = Number(normalized) * scale;
  return {
    // toPrecision is slow, and leaves a 32-bit integer unchanged.
    value: toCount(scaled) ?? Number(scaled.toPrecision(12)),
    error: Math.floor(scale / 2 / 10 ** Math.max(printedDecimals, minDecimals)),
  };
}

/**
 * The exact sizes that may have been rounded to `value`. The most likely is a multiple of
 * `alignment` within the rounding error, or else the printed value.
 * @type {(value: number, error: number, alignment: number) => [likely: number, min: number, max: number]}
 */
export function computeSizeRange(value, error, alignment) {
  const aligned = Math.round(value / alignment) * alignment;
  return [
    Math.abs(aligned - value) <= error ? aligned : value,
    Math.max(value - error, 0),
    value + error,
  ];
}

/**
 * AMD's grids count work-items, and the last block on each axis may be partly empty.
 * @param {Dimensions | undefined} workItems
 * @param {Dimensions | undefined} block
 */
export const toGridInBlocks = (workItems, block) =>
  block && toDimensions(workItems?.map((count, axis) => Math.ceil(count / block[axis])));
