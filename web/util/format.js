// Formats numbers, lists and identifiers for messages.

/** @param {number} value An integer. */
export function formatNumber(value) {
  let digits = `${value}`;
  if (value >= 1e21) return digits;
  for (let index = digits.length - 3; index > 0 && value > 0; index -= 3) {
    digits = `${digits.slice(0, index)},${digits.slice(index)}`;
  }
  return digits;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const formatCount = (count, noun) =>
  `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;

/**
 * Rounded to two decimals, as it is displayed.
 * @param {number} fraction
 */
export const toPercent = (fraction) => Math.round(fraction * 1e4) / 100;

/** @param {number} fraction */
export const formatPercent = (fraction) => `${toPercent(fraction)}%`;

/**
 * A wave count with a tail is never formatted as an integer.
 * @param {number} waves
 */
export function formatWaves(waves) {
  const rounded = Number(waves < 1 ? waves.toPrecision(2) : waves.toFixed(2));
  if (rounded === waves || !Number.isInteger(rounded)) return `${rounded}`;
  return `just ${waves > rounded ? 'over' : 'under'} ${formatNumber(rounded)}`;
}

/**
 * @param {readonly (string | number)[]} items
 * @param {string} conjunction
 */
export const formatList = (items, conjunction) =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}` : `${items}`;

/** @param {string} text */
export const capitalize = (text) => text[0].toUpperCase() + text.slice(1);

/** @param {string} name In camel case. */
export const toKebabCase = (name) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** @param {string} name With hyphens, or already in camel case. */
export const toCamelCase = (name) => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/**
 * Such as 'Object', 'Array' or 'Map', whichever realm the value is from.
 * @param {unknown} value
 */
export const getTypeTag = (value) => Object.prototype.toString.call(value).slice(8, -1);

/**
 * A value as an error message quotes it.
 * @param {unknown} value
 * @returns {string}
 */
export function quoteValue(value) {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, 80));
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (typeof value !== 'object' || !value) return String(value);
  return getTypeTag(value) === 'Object' ? 'an object' : `a ${getTypeTag(value)}`;
}

/** @param {string} text A clause, or already a sentence. */
export const toSentence = (text) => capitalize(text.endsWith('.') ? text : `${text}.`);
