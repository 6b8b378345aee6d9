// Adapts the inputs to another device. Values that it rejects are stashed, and restored on a device
// that accepts them.
import { adaptKernel } from '../../lib/kernel.js';
import { parseKernelKeys } from './calculation.js';
import { findDevice } from './device.js';
import { ignoreError } from './errors.js';

/** @import { KernelKey } from '../../lib/types.js' */
/** @import { State } from './links.js' */

/**
 * @typedef {object} Stash
 * @property {Map<string, string>} limits Edited limits, by device id.
 * @property {State} values Of kernel keys.
 * @property {(KernelKey | 'limits')[]} latestKeys What the latest switch stashed.
 */

/**
 * @param {State} state
 * @param {string} name Of the new device.
 * @param {Stash} stash Updated in place.
 * @returns {State} The changes; none if `name` is the current device.
 */
export function switchDevice(state, name, stash) {
  const [oldId, newId] = [findDevice(state.device)?.id, findDevice(name)?.id];
  if (oldId && oldId === newId) return {};
  /** @type {State} */
  const changes = { device: name };
  const oldLimits = state.limits ?? '';
  if (oldId) stash.limits.set(oldId, oldLimits);
  const newLimits = stash.limits.get(newId ?? '') ?? (oldId ? '' : oldLimits);
  if (newLimits !== oldLimits) changes.limits = newLimits;
  stash.latestKeys = [];
  if (!newId) return changes;

  const merged = { ...stash.values, ...state };
  const dropped = ignoreError(() => adaptKernel(newId, parseKernelKeys(merged, {})).dropped) ?? [];
  const values = Object.fromEntries(dropped.map((key) => [key, merged[key]]));
  for (const key in stash.values) if (!(key in state || key in values)) changes[key] = merged[key];
  stash.values = values;
  stash.latestKeys = dropped.filter((key) => key in state);
  for (const key of stash.latestKeys) changes[key] = '';
  if (oldId && oldLimits) stash.latestKeys.push('limits');
  return changes;
}
