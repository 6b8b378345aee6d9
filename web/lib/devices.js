// Resolves names and overrides to devices. A lookup costs far more than a result, so it is cached.
import { checkInteger, copyObjectAndArrays, createValueError } from '../util/checks.js';
import { memoizeBy } from '../util/collections.js';
import { OccupancyError } from '../util/error.js';
import { invokeCore, queryRecords } from './bridge/call.js';
import { LIMIT_FIELDS, resolveEntry, resolveName, resolveOverrides } from './bridge/catalogue.js';
import { AXIS_LIMITS } from './bridge/generated/layout.js';

/** @import { ResolvedDevice } from './bridge/catalogue.js' */
/** @import { Device, DeviceInput } from './types.js' */

/** @type {Record<string, 'count' | 'list'>} The limits that a caller may override. */
export const DEVICE_LIMITS = Object.fromEntries(
  LIMIT_FIELDS.map(([name, , length]) => [name, length > 1 ? 'list' : 'count']),
);

const MAX_CACHED_NAMES = 1024;
const MAX_DIMENSIONS = 1024;
const DEVICE_KEYS = ['id', 'arch', 'name', ...Object.keys(DEVICE_LIMITS)];

/** @type {Map<string, ResolvedDevice>} */
const nameCache = new Map();
/** @typedef {{ keys: string[], values: unknown[], resolved: ResolvedDevice }} OverrideEntry */
/** @type {WeakMap<object, OverrideEntry>} */
const overrideCache = new WeakMap();
/** @type {OverrideEntry | undefined} For a caller that passes an equal literal in each call. */
let lastOverrideEntry;
const resolveCachedEntry = memoizeBy(Number, resolveEntry);

/** @param {string} name */
function resolveCachedName(name) {
  let resolved = nameCache.get(name);
  if (!resolved) {
    resolved = resolveName(name);
    if (nameCache.size === MAX_CACHED_NAMES) nameCache.clear();
    nameCache.set(name, resolved);
  }
  return resolved;
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
const isEqualValue = (a, b) =>
  a === b ||
  (Array.isArray(a) &&
    Array.isArray(b) &&
    a.length === b.length &&
    a.every((item, i) => item === b[i]));

/** @param {Record<string, unknown>} device */
function resolveBaseDevice({ id, arch, name }) {
  const [first, second] = [id, arch, name].filter((text) => typeof text === 'string');
  if (!first) {
    const message = "a custom device needs an arch to start from, such as { arch: 'sm_90' }";
    throw new OccupancyError('invalid-device', message, 'arch');
  }
  const base = resolveCachedName(first);
  const archConflicts = first === id && second === arch && second && arch !== base.properties.arch;
  return archConflicts ? resolveCachedName(second) : base;
}

/** @type {(device: Record<string, unknown>, cached: OverrideEntry) => boolean} */
function isUnchanged(device, { keys, values }) {
  let matchCount = 0;
  for (const key in device) {
    if (key !== keys[matchCount] || !isEqualValue(device[key], values[matchCount])) return false;
    matchCount++;
  }
  return matchCount === keys.length;
}

/** @param {Record<string, unknown>} device Its caller may have changed it since the last call. */
function resolveCustomDevice(device) {
  const cached = overrideCache.get(device) ?? lastOverrideEntry;
  if (cached && device.constructor === Object && isUnchanged(device, cached))
    return cached.resolved;
  const copy = copyObjectAndArrays('device', device, DEVICE_KEYS);
  const resolved = resolveOverrides(resolveBaseDevice(copy), copy);
  lastOverrideEntry = { keys: Object.keys(copy), values: Object.values(copy), resolved };
  overrideCache.set(device, lastOverrideEntry);
  return resolved;
}

/**
 * The result is cached and shared, so callers must not mutate its properties.
 * @param {DeviceInput} device
 */
export function resolveDevice(device) {
  if (typeof device === 'string') return resolveCachedName(device);
  if (typeof device === 'object' && device) return resolveCustomDevice(device);
  throw createValueError('device', "a name such as 'H100', or an object of limits", device);
}

/** @param {ResolvedDevice} device */
const copyProperties = ({ properties }) => copyObjectAndArrays('device', properties, []);

/**
 * The properties of a product, an architecture or a custom device.
 * @param {DeviceInput} device
 * @returns {Device}
 */
export const getDevice = (device) => copyProperties(resolveDevice(device));

/**
 * Products come first in the catalogue, and architectures follow.
 * @type {(first: number, end: number) => Device[]}
 */
const listCatalogueEntries = (first, end) =>
  Array.from({ length: end - first }, (_, i) => copyProperties(resolveCachedEntry(first + i)));

/** Every product. */
export const devices = () => listCatalogueEntries(0, invokeCore('occ_product_count'));

/** Every architecture. */
export const architectures = () =>
  listCatalogueEntries(invokeCore('occ_product_count'), invokeCore('occ_catalogue_count'));

/**
 * Per-axis limits, slowest axis first. Beyond three dimensions a launch is flattened onto x, so
 * every position holds the limit of the total.
 * @param {DeviceInput} device
 * @param {number} dimensions
 * @returns {{ maxThreadsPerBlock: number[], maxBlocksPerGrid: number[] }}
 */
export function dimensionLimits(device, dimensions) {
  const resolved = resolveDevice(device);
  if (checkInteger('dimensions', dimensions, 1) > MAX_DIMENSIONS) {
    throw createValueError('dimensions', `at most ${MAX_DIMENSIONS}`, dimensions);
  }
  const axes = Array.from({ length: dimensions }, (_, position) => {
    const inputs = { device: resolved, scalars: [dimensions, position] };
    return queryRecords('occ_dimension_limits', inputs, AXIS_LIMITS)[1];
  });
  return {
    maxThreadsPerBlock: axes.map((axis) => axis.maxThreadsPerBlock),
    maxBlocksPerGrid: axes.map((axis) => axis.maxBlocksPerGrid),
  };
}
