// The devices that rows are calculated on.
import { getDevice } from '../lib/devices.js';
import { getRegisterKey, hasBarrierLimit, kernelKeysFor } from '../lib/kernel.js';
import { memoizeBy } from '../util/collections.js';
import { OccupancyError, tryCall } from '../util/error.js';

/** @import { Device, DeviceInput, KernelKey } from '../lib/index.js' */

/** A device as the input or the caller names it, resolved once. */
export class Target {
  /** @type {Device | null} */
  properties = null;
  /** @type {string | null} Why there are no properties. */
  problem = 'the input does not name the target';
  /** @type {KernelKey} The key that holds the registers per thread. */
  registerKey = 'registers';
  /** Whether the number of barriers can limit a kernel. */
  hasBarrierLimit = false;
  /** Whether a kernel can be compiled for CU mode instead of WGP mode. */
  hasCuMode = false;

  /** @param {DeviceInput | null} device */
  constructor(device) {
    this.device = device;
    if (device === null) return;
    const properties = tryCall(() => getDevice(device));
    if (properties instanceof OccupancyError) {
      // A compiler's target is not a typo, so the "did you mean" hint is omitted.
      this.problem = properties.reason;
      return;
    }
    this.problem = null;
    this.properties = properties;
    this.registerKey = getRegisterKey(device);
    this.hasBarrierLimit = hasBarrierLimit(device);
    this.hasCuMode = kernelKeysFor(device).some(
      ({ key, hasFeature }) => key === 'cuMode' && hasFeature,
    );
  }
}

/** Returns a function that gives equal devices the same `Target`. */
export const createTargetCache = () =>
  memoizeBy(
    (/** @type {DeviceInput | null} */ device) =>
      typeof device === 'string' ? device : JSON.stringify(device),
    (device) => new Target(device),
  );
