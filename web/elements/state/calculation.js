// Evaluates a state: parses its text to a device, a kernel and a launch, and assesses them.
import { buildChartContext } from '../../charts/context.js';
import { DEVICE_LIMITS, getDevice } from '../../lib/devices.js';
import { KERNEL_KEYS } from '../../lib/kernel.js';
import { assess } from '../../lib/launch.js';
import { hasFlagType, parseKernelValue } from '../../lib/messages/keys.js';
import { parseBytes, parseExtent, parseFlag, parseLimit } from '../../util/parse.js';
import { splitLimits } from './device.js';
import { captureError } from './errors.js';

/** @import { ChartContext } from '../../charts/context.js' */
/** @import { Device, Kernel, LaunchOptions, Result, Verdict } from '../../lib/types.js' */
/** @import { Errors } from './errors.js' */
/** @import { State } from './links.js' */

/**
 * `result` is the verdict's, with 0 resident blocks unless the kernel launches.
 * @typedef {ChartContext & { verdict: Verdict, result: Result }} Calculation
 */

/**
 * `calculation` is present only without errors. `properties` omit the edited limits if one is invalid.
 * @typedef {{ errors: Errors, properties?: Device, calculation?: Calculation }} Evaluation
 */

/**
 * An empty value is unset, except for a flag: as in HTML, a bare attribute is true.
 * @template T
 * @param {State} state
 * @param {Errors} errors
 * @param {string} key
 * @param {(text: string) => T} parseText
 */
export function parseKey(state, errors, key, parseText) {
  const isSpecified =
    parseText === parseFlag || hasFlagType(key) ? key in state : state[key]?.trim();
  return isSpecified ? captureError(errors, key, () => parseText(state[key])) : undefined;
}

/** @type {<T extends object>(object: T) => T} */
const omitUndefined = (object) =>
  /** @type {any} */ (
    Object.fromEntries(Object.entries(object).filter(([, v]) => v !== undefined))
  );

/** @type {(state: State, errors: Errors) => Kernel} Omits the invalid keys. */
export function parseKernelKeys(state, errors) {
  const entries = KERNEL_KEYS.map((key) => [
    key,
    parseKey(state, errors, key, (text) => parseKernelValue(key, text)),
  ]);
  return omitUndefined(Object.fromEntries(entries));
}

/** @type {(state: State, errors: Errors) => LaunchOptions} */
function parseLaunch(state, errors) {
  const items = parseKey(state, errors, 'items', parseExtent);
  const grid = parseKey(state, errors, 'grid', parseExtent);
  const cooperative = parseKey(state, errors, 'cooperative', parseFlag);
  return omitUndefined({
    items,
    grid,
    // `assess` rejects `cooperative` without `items` or `grid`.
    cooperative: (items ?? grid) === undefined ? undefined : cooperative,
    nonPortableCluster: parseKey(state, errors, 'nonPortableCluster', parseFlag),
    memoryBytes: parseKey(state, errors, 'memory', parseBytes),
  });
}

/** @type {(text: string, errors: Errors) => Partial<Device>} */
function parseLimits(text, errors) {
  const entries = splitLimits(text).map(([key, value]) =>
    captureError(errors, key, () => parseLimit(key, value, DEVICE_LIMITS)),
  );
  return Object.fromEntries(entries.filter((entry) => entry !== undefined));
}

/** @type {(state: State) => Evaluation} */
export function evaluateState(state) {
  /** @type {Errors} */
  const errors = Object.create(null);
  if (!state.device) errors.device = 'choose a GPU';
  const base = captureError(errors, 'device', () => getDevice(state.device ?? ''));
  const kernel = parseKernelKeys(state, errors);
  const options = parseLaunch(state, errors);
  if (!base) return { errors };
  const device = state.limits
    ? { id: base.candidates ? state.device : base.id, ...parseLimits(state.limits, errors) }
    : state.device;
  const properties = captureError(errors, 'limits', () => getDevice(device));
  const workKey = 'grid' in options ? 'grid' : 'items';
  const verdict =
    properties && captureError(errors, workKey, () => assess(device, kernel, options));
  if (!verdict || Object.keys(errors).length) return { errors, properties: properties ?? base };
  const { blocksPerSm, occupancy, activeWarps } = verdict;
  const result = { ...verdict.result, blocksPerSm, occupancy, activeWarps };
  const context = buildChartContext({ device, kernel, options, name: state.name }, verdict);
  return { errors, properties, calculation: { ...context, verdict, result } };
}
