// The device of a state: its name in `device`, and its edited limits as text in `limits`.
import { DEVICE_LIMITS, getDevice } from '../../lib/devices.js';
import { getVendorTerms } from '../../lib/messages/terms.js';
import { formatCount, toCamelCase, toKebabCase } from '../../util/format.js';
import { ignoreError } from './errors.js';

/** @import { Device } from '../../lib/types.js' */

/**
 * Undefined if `name` is unknown or ambiguous.
 * @param {string} [name]
 */
export const findDevice = (name = '') => ignoreError(() => getDevice(name));

/**
 * Such as "sm_90 · 132 SMs".
 * @param {Device} device
 */
export function formatDeviceDetail(device) {
  const { name, arch, family, multiProcessorCount: count, provisional } = device;
  const size = count && formatCount(count, getVendorTerms(device).unit);
  return [name === arch ? family : arch, size, provisional && 'provisional']
    .filter(Boolean)
    .join(' · ');
}

/** @param {string} [text] Such as "max-warps-per-sm:48;cluster-groups:18 18 16". */
export const splitLimits = (text = '') =>
  text
    .split(';')
    .filter((entry) => entry.trim())
    .map((entry) => {
      const [name, ...value] = entry.split(':');
      return [toCamelCase(name.trim()), value.join(':')];
    });

/** @param {Record<string, unknown>} limits Empty strings are omitted. */
export const formatLimits = (limits) =>
  Object.entries(limits)
    .filter(([, text]) => text !== '')
    .map(([key, text]) => `${toKebabCase(key)}:${`${text}`.replaceAll(';', '')}`)
    .join(';');

/**
 * Converts a device object to the `device` and `limits` keys of a state.
 * @param {Partial<Device> | null} device
 * @param {string} [editedLimits] These override the object's.
 */
export function toDeviceState(device, editedLimits) {
  const name = device?.id ?? device?.arch ?? device?.name ?? '';
  const base = findDevice(name) ?? {};
  // A misspelled limit is included, so that it is reported.
  const overrides = Object.entries(device ?? {})
    .filter(([key]) => key in DEVICE_LIMITS || !(key in base))
    .filter(([key, value]) => value !== undefined && `${value}` !== `${Reflect.get(base, key)}`)
    .map(([key, value]) => [key, [value ?? 'none'].flat().join(' ')]);
  const limits = formatLimits(Object.fromEntries([...overrides, ...splitLimits(editedLimits)]));
  return { device: name, ...(limits && { limits }) };
}
