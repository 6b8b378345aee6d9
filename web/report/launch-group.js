// A profile's launches of one kernel in one shape, and how they fill the device.
import { planLaunch } from '../lib/launch.js';
import { groupBy, sumBy } from '../util/collections.js';
import { OccupancyError, tryCall } from '../util/error.js';
import { serializeKernel } from './kernel-keys.js';

/** @import { DeviceInput, Kernel, Plan } from '../lib/index.js' */
/** @import { PlainRecord } from './types.js' */

/** A launch has a tail if its partial last wave brings its utilisation below this. */
const TAIL_UTILISATION = 0.8;

/** @param {PlainRecord} record */
export const isLaunch = ({ grid, device, durationMicroseconds, reported }) =>
  (grid ?? device ?? durationMicroseconds ?? reported.block) !== undefined;

/** @param {PlainRecord} record */
const getDuration = (record) => record.durationMicroseconds;

/**
 * The mean of the achieved occupancies, weighted by duration if every launch has one.
 * @param {readonly PlainRecord[]} records
 */
function computeMeanAchieved(records) {
  const measured = records.filter(({ reported }) => reported.achievedOccupancy !== undefined);
  if (!measured.length) return null;
  const getWeight = measured.every(getDuration) ? getDuration : () => 1;
  const total = sumBy(
    measured,
    (record) => (record.reported.achievedOccupancy ?? 0) * (getWeight(record) ?? 0),
  );
  return total / sumBy(measured, getWeight);
}

export class LaunchGroup {
  /** @type {Plan | null} Null if the grid or the number of SMs is unknown. */
  plan = null;
  /** Whether the kernel was also found in a build. */
  hasBuild = false;

  /**
   * @param {readonly PlainRecord[]} records Of one kernel and shape.
   * @param {number} profileMicroseconds The GPU time of their entire profile.
   */
  constructor(records, profileMicroseconds) {
    this.firstRecord = records[0];
    this.grid = records[0].grid ?? null;
    this.count = records.length;
    /** The GPU time of all these launches. */
    this.microseconds = records.some((record) => getDuration(record) !== undefined)
      ? sumBy(records, getDuration)
      : null;
    /** Of the GPU time in their profile, from 0 to 1. */
    this.share =
      profileMicroseconds && this.microseconds !== null
        ? this.microseconds / profileMicroseconds
        : null;
    /** The occupancy that the profiler measured, from 0 to 1. */
    this.achieved = computeMeanAchieved(records);
  }

  /**
   * @param {DeviceInput | null} device
   * @param {Kernel} kernel
   */
  computePlan(device, kernel) {
    const { grid } = this;
    const plan = grid && device && tryCall(() => planLaunch(device, kernel, { grid }));
    this.plan = !plan || plan instanceof OccupancyError ? null : plan;
  }

  get hasTail() {
    return (this.plan?.utilisation ?? 1) < TAIL_UTILISATION;
  }
}

/** @param {PlainRecord} record */
function getShapeKey({ device, arch, kernel, grid, reported, uncertain }) {
  const gpu = typeof device === 'object' ? Object.values(device) : device;
  return `${gpu} ${arch} ${grid} ${reported.block} ${uncertain} ${serializeKernel(kernel)}`;
}

/**
 * Groups launches by profile, kernel and shape.
 * @param {readonly PlainRecord[]} records
 */
export const groupLaunches = (records) =>
  [...groupBy(records, (record) => record.file).values()].flatMap((profile) => {
    const total = sumBy(profile, getDuration);
    return [...groupBy(profile, (record) => record.name).values()].flatMap((kernel) =>
      [...groupBy(kernel, getShapeKey).values()].map((shape) => new LaunchGroup(shape, total)),
    );
  });
