// Validates the options of `inspect`, and resolves `arch` and `device` to targets.
import { OccupancyError } from '../util/error.js';
import { formatList, quoteValue } from '../util/format.js';
import { MAX_DEVICES } from './generated/layout.js';

/** @import { DeviceInput } from '../lib/index.js' */
/** @import { InspectOptions } from './types.js' */

/** @typedef {{ name: string, arch: string, vendor: 'nvidia' | 'amd' | 'intel' }} NamedTarget */

/**
 * The code that the caller requested.
 * @typedef {object} Selection
 * @property {string[]} targets From the `arch` option.
 * @property {(NamedTarget & { input: DeviceInput })[]} devices From the `device` option.
 * @property {NamedTarget[]} requested Both, for messages.
 */

const OPTION_KEYS = ['arch', 'device', 'signal', 'onProgress', 'startWorker'];
/** Each vendor's target names, including those that are newer than the core's tables. */
const TARGET_PATTERNS = /** @type {const} */ ([
  ['nvidia', /^(sm_\d+[af]?)(?::.*)?$/],
  ['amd', /^(gfx\d[\da-z-]*)(?::.*)?$/],
]);

/** @type {(key: string, expected: string, value: unknown) => OccupancyError} */
const createOptionError = (key, expected, value) =>
  new OccupancyError('invalid-option', `${key} must be ${expected}, not ${quoteValue(value)}`);

/** @param {InspectOptions} options */
export function checkOptions(options) {
  if (typeof options !== 'object' || options === null) {
    throw createOptionError('options', 'an object', options);
  }
  const unknownKey = Object.keys(options).find((key) => !OPTION_KEYS.includes(key));
  if (unknownKey) {
    const message = `unknown option ${quoteValue(unknownKey)}; use ${formatList(OPTION_KEYS, 'or')}`;
    throw new OccupancyError('invalid-option', message);
  }
  if (options.signal !== undefined && typeof options.signal?.throwIfAborted !== 'function') {
    throw createOptionError('signal', 'an AbortSignal', options.signal);
  }
  for (const key of /** @type {const} */ (['onProgress', 'startWorker'])) {
    if (options[key] !== undefined && typeof options[key] !== 'function') {
      throw createOptionError(key, 'a function', options[key]);
    }
  }
  for (const name of [options.arch ?? []].flat()) {
    if (typeof name !== 'string') throw createOptionError('arch', 'a target such as "sm_90"', name);
  }
}

/** @type {(input: DeviceInput) => Promise<NamedTarget>} */
async function resolveTarget(input) {
  for (const [vendor, pattern] of typeof input === 'string' ? TARGET_PATTERNS : []) {
    const [, arch] = pattern.exec(String(input).trim().toLowerCase()) ?? [];
    if (arch) return { name: arch, arch, vendor };
  }
  // Loaded on demand, since most calls do not need the core.
  const { name, arch, vendor } = (await import('../lib/devices.js')).getDevice(input);
  return { name, arch, vendor };
}

/** @type {(options: InspectOptions) => Promise<Selection>} */
export async function resolveSelection({ arch, device }) {
  /** @type {Map<string, NamedTarget>} */
  const targets = new Map();
  for (const name of [arch ?? []].flat()) {
    const target = await resolveTarget(name);
    targets.set(target.arch, { ...target, name: target.arch });
  }
  const devices = [];
  for (const input of new Set([device ?? []].flat())) {
    devices.push({ input, ...(await resolveTarget(input)) });
  }
  if (devices.length > MAX_DEVICES) {
    throw createOptionError('device', `at most ${MAX_DEVICES} GPUs`, devices);
  }
  return { targets: [...targets.keys()], devices, requested: [...targets.values(), ...devices] };
}
