// Checks on arguments. WebAssembly would silently turn NaN, 1.5 or 2 ** 32 into something else.
import { OccupancyError } from './error.js';
import { formatList, getTypeTag, quoteValue } from './format.js';
import { findSimilarNames } from './similar-names.js';

/** A double represents every integer up to this. */
export const MAX_COUNT = 2 ** 53;

/**
 * @param {string} key
 * @param {string} expected
 * @param {unknown} value
 */
export function createValueError(key, expected, value) {
  const predicate = `must be ${expected}, not ${quoteValue(value)}`;
  const error = new OccupancyError('invalid-value', `${key} ${predicate}`, key);
  error.predicate = predicate;
  return error;
}

/**
 * @param {string} kind
 * @param {string} key
 * @param {readonly string[]} knownKeys
 */
export function createKeyError(kind, key, knownKeys) {
  const similarKeys = typeof key === 'string' ? findSimilarNames(key, knownKeys) : [];
  const hint = `use ${formatList(similarKeys.length && similarKeys.length < 4 ? similarKeys : knownKeys, 'or')}`;
  return new OccupancyError('unknown-key', `unknown ${kind} ${quoteValue(key)}`, key, hint);
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {number} [min]
 */
export function checkInteger(key, value, min = 0) {
  if (typeof value === 'number' && Number.isInteger(value) && value >= min) {
    if (value <= MAX_COUNT) return value;
    throw createValueError(key, 'at most 2^53', value);
  }
  throw createValueError(key, `an integer, ${min} or more`, value);
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {number} [min]
 */
export const checkOptionalInteger = (key, value, min) =>
  value == null ? undefined : checkInteger(key, value, min);

/**
 * @param {string} key
 * @param {unknown} value
 */
export function checkFlag(key, value) {
  if (value == null || typeof value === 'boolean') return value ? 1 : 0;
  throw createValueError(key, 'true or false', value);
}

/**
 * A number stays a scalar. A list becomes x, y, z; a longer one is flattened onto x.
 * @param {string} key
 * @param {unknown} value
 * @param {number} min
 * @param {boolean} [flatten]
 * @returns {number | number[]}
 */
export function checkExtent(key, value, min, flatten) {
  if (!Array.isArray(value)) return checkInteger(key, value, min);
  if (!value.length) throw createValueError(key, 'a number or [x, y, z]', value);
  const axes = Array.from(value, (size) => checkInteger(key, size, min));
  if (axes.length <= 3 && !flatten) return [axes[0], axes[1] ?? 1, axes[2] ?? 1];
  return [axes.reduce((product, size) => Math.min(product * size, MAX_COUNT)), 1, 1];
}

/**
 * A Map or a Promise has no enumerable keys, and would be read as an empty object.
 * @param {string} name
 * @param {unknown} value
 */
export function checkObject(name, value) {
  if (getTypeTag(value) !== 'Object') throw createValueError(name, 'an object', value);
}

/**
 * A plain copy, for which each getter runs once. It is made before the core is called, since a
 * getter may call the core too.
 * @template {object} T
 * @param {string} name
 * @param {T} value
 * @param {readonly string[]} knownKeys The keys to look for in a class, whose getters are not listed.
 * @returns {T}
 */
export function copyObject(name, value, knownKeys) {
  const source = /** @type {Record<string, unknown>} */ (value);
  const isPlain =
    source?.constructor === Object && Object.getPrototypeOf(source) === Object.prototype;
  return /** @type {T} */ (isPlain ? { ...source } : copyInheritedKeys(name, source, knownKeys));
}

/**
 * As `copyObject`, and copies the arrays in it too.
 * @type {typeof copyObject}
 */
export const copyObjectAndArrays = (name, value, knownKeys) => {
  const copy = copyObject(name, value, knownKeys);
  for (const key in copy) {
    const item = copy[key];
    if (typeof item === 'object' && Array.isArray(item)) Reflect.set(copy, key, [...item]);
  }
  return copy;
};

/** @type {(name: string, source: Record<string, unknown>, known: readonly string[]) => Record<string, unknown>} */
function copyInheritedKeys(name, source, knownKeys) {
  checkObject(name, source);
  const keys = new Set(knownKeys.filter((key) => key in source));
  for (const key in source) keys.add(key);
  return Object.fromEntries([...keys].map((key) => [key, source[key]]));
}

/**
 * @param {object} options
 * @param {readonly string[]} knownKeys
 */
export function checkOptions(options, knownKeys) {
  checkObject('options', options);
  for (const key in options)
    if (!knownKeys.includes(key)) throw createKeyError('option', key, knownKeys);
}

/**
 * A checked, plain copy of the options.
 * @template {object} T
 * @param {T} options
 * @param {readonly string[]} knownKeys
 */
export function copyOptions(options, knownKeys) {
  const copy = copyObjectAndArrays('options', options, knownKeys);
  checkOptions(copy, knownKeys);
  return copy;
}
