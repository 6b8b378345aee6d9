// Parses values as people type them in a field, a link, an attribute or a command line.
import { createKeyError } from './checks.js';
import { OccupancyError } from './error.js';
import { quoteValue, toCamelCase } from './format.js';

/**
 * @param {string} text
 * @param {string} reason
 */
const createParseError = (text, reason) =>
  new OccupancyError('unreadable-value', `${quoteValue(text)} ${reason}`);

const TIMES = /(?<!\b0)x|[×*]/i;
const TIMES_OR_COMMA = /(?<!\b0)x|[×*,]/i;
const GROUPED = /^[1-9]\d{0,2}([,_'’ ]\d{3})+(?![\d,])/;

/**
 * A size: `49152`, `49,152`, `0xC000`, `1e6`, `2^20`, `48k` or `1.5 MiB`. As in GPU documents, k, KB
 * and KiB all mean 1,024.
 * @param {string} text
 */
export function parseBytes(text) {
  // Normalising would turn 2² into 22.
  const input = text
    .replace(/\p{No}/gu, '?')
    .normalize('NFKC')
    .trim()
    .toLowerCase();
  if (/^[1-9]\d{0,2}(\.\d{3})+$/.test(input)) {
    throw createParseError(text, 'could be a fraction or thousands; omit the dot');
  }
  const ungrouped = input.replace(GROUPED, (digits) => digits.replace(/\D/g, ''));
  const [, digits, power = 1, prefix = ''] =
    /^(0x[\da-f]+|\d*\.?\d+(?:e\+?\d+)?)(?:\^(\d+))? *(?:([kmgt])i?)?(?:b|bytes?)?$/.exec(
      ungrouped,
    ) ?? [];
  const value = Number(digits) ** Number(power) * 1024 ** (prefix ? 'kmgt'.indexOf(prefix) + 1 : 0);
  if (!digits)
    throw createParseError(text, 'is not a number such as 128, 49,152, 48 KiB or 0xC000');
  // 2^53 + 1 would round down to 2^53, which is allowed.
  if (value > 2 ** 53 || digits === `${2n ** 53n + 1n}`)
    throw createParseError(text, 'is above the maximum of 2^53');
  if (!Number.isInteger(value)) throw createParseError(text, 'is not an integer');
  return value;
}

/**
 * A count is written like a size, but has no unit: `1B` may mean a billion.
 * @param {string} text
 */
export function parseCount(text) {
  const value = parseBytes(text);
  if (/(b|bytes?)\s*$/i.test(text) && !/^\s*0x/i.test(text)) {
    throw createParseError(text, 'is in bytes, and this is a count; write it as 1e9 or 48k');
  }
  return value;
}

/**
 * A count, or axes: `16x16`, `16 × 16`, `(16, 16, 1)`, `dim3(16,16)`.
 * @param {string} text
 * @returns {number | number[]}
 */
export function parseExtent(text) {
  const input = text.trim();
  const bracketed = /^(?:dim3)?\s*[([{](.*)[)\]}]$/i.exec(input)?.[1];
  // Commas group thousands only outside brackets, and only if all of them can: 2,2,128 is a list.
  const isGrouped = (/** @type {string} */ axis) => !axis.trim().replace(GROUPED, '').includes(',');
  const separator = !bracketed && input.split(TIMES).every(isGrouped) ? TIMES : TIMES_OR_COMMA;
  const axes = (bracketed ?? input).split(separator);
  if (axes.some((axis) => !axis.trim()))
    throw createParseError(text, 'is not a size such as 256 or 16x16');
  return axes.length > 1 ? axes.map(parseCount) : parseCount(axes[0]);
}

/**
 * An empty text is true, as in an HTML attribute.
 * @param {string} text
 */
export function parseFlag(text) {
  const input = text.trim();
  if (/^(|true|yes|on|1)$/i.test(input)) return true;
  if (/^(false|no|off|0)$/i.test(input)) return false;
  throw createParseError(text, 'is not true or false');
}

/**
 * Numbers separated by spaces, commas or semicolons. Without a space, every comma is a separator:
 * `100,132` is two numbers. With spaces, `1,024 2,048` is two as well.
 * @param {string} text
 */
export function parseList(text) {
  const input = text
    .trim()
    .replace(/^[([{](.*)[)\]}]$/, '$1')
    .replace(/(\d)\s+(?=[kmgtb])/gi, '$1')
    .trim();
  const whitespaceItems = input.split(/\s*;\s*|,?\s+/);
  const isGrouped = (/** @type {string} */ item) => !item.replace(GROUPED, '').includes(',');
  const items =
    whitespaceItems.length > 1 && whitespaceItems.every(isGrouped)
      ? whitespaceItems
      : input.split(/\s*[,;]\s*|\s+/);
  return items.map(parseBytes);
}

/**
 * One override of a device, as typed in a flag, a field or a link. "none" or nothing clears it.
 * @param {string} name In camel case, or with hyphens.
 * @param {string} text
 * @param {Record<string, 'count' | 'list'>} limits
 * @returns {[key: string, value: number | number[] | null]}
 */
export function parseLimit(name, text, limits) {
  const key = toCamelCase(name.trim());
  if (!Object.hasOwn(limits, key)) throw createKeyError('device limit', key, Object.keys(limits));
  if (/^\s*(none)?\s*$/i.test(text)) return [key, null];
  return [key, limits[key] === 'list' ? parseList(text) : parseBytes(text)];
}

/**
 * The text that `parseKernelValue` reads back as this value.
 * @param {number | boolean | readonly number[]} value
 */
export const formatValue = (value) => [value].flat().join('x');

/**
 * A percentage from 0 to 100, such as `50` or `0.5%`.
 * @param {string} text
 */
export function parsePercent(text) {
  const [, digits, sign] = /^\s*(\d+\.?\d*|\.\d+)\s*(%?)\s*$/.exec(text) ?? [];
  const value = Number(digits);
  if (!(value <= 100)) throw createParseError(text, 'is not a percentage from 0 to 100');
  // 0.5 probably means a half, and as half a percent it would pass any kernel.
  if (!sign && value > 0 && value <= 1) {
    const choices = `${Number((value * 100).toFixed(6))}% or ${value}%`;
    throw createParseError(text, `could be a fraction or a percentage; write ${choices}`);
  }
  return value;
}
