// Collects a profile's launches, and converts them to records.
import { needsSpecificTarget } from '../../lib/kernel.js';
import { memoizeBy } from '../../util/collections.js';
import { quoteKernelName } from '../diagnostics.js';
import { MAX_TEXT_BYTES } from '../generated/layout.js';
import { createLimitError, pushWithinLimit } from '../limits.js';
import { callOrUndefined, getTargetArch } from './gpus.js';

/** @import { Dimensions, Reported, SpecifiedKernel } from '../types.js' */

/**
 * The fields that all launches of one variant share.
 * @typedef {object} Description
 * @property {string | null} [name] Overrides the variant's, for a profile that stores names by ID.
 * @property {import('./gpus.js').Gpu} gpu
 * @property {Reported} reported
 * @property {SpecifiedKernel} kernel
 * @property {boolean} [uncertain]
 */

/**
 * @template {object} T
 * @param {T} object
 */
function omitUndefined(object) {
  const defined = /** @type {T} */ ({});
  for (const key in object) if (object[key] !== undefined) defined[key] = object[key];
  return defined;
}

/**
 * A profile does not name the target, but a kernel that needs one such as sm_90a did compile.
 * @type {(arch: string | null, kernel: SpecifiedKernel) => boolean | undefined}
 */
const isArchSpecific = (arch, kernel) =>
  arch && kernel.staticShared ? callOrUndefined(() => needsSpecificTarget(arch, kernel)) : false;

/** @param {string} [name] */
const formatUnknownGpu = (name) =>
  name
    ? `the profile's GPU, ${quoteKernelName(name)}, is unknown; name a device with its architecture`
    : 'the profile does not say which GPU ran some launches; name the device';

/**
 * A million launches are mostly repeats of a few hundred variants (distinct pairs of a name and
 * attributes). So names, grids and variants are interned, and the records share them.
 * @template {object} Attributes Scalars and arrays, always with the same keys.
 */
export class LaunchList {
  /** @type {Map<string, { name: string, variants: Map<string, number> }>} */
  #names = new Map();
  #totalNameLength = 0;
  #internGrid = memoizeBy(
    (/** @type {Dimensions} */ grid) => grid.join(),
    (grid) => grid,
  );
  /** @type {{ variantIndex: number, grid?: Dimensions, start: number, duration?: number }[]} */
  #launches = [];
  /** @type {{ name: string | null, attributes: Attributes }[]} */
  variants = [];
  hasDurations = false;

  get count() {
    return this.#launches.length;
  }

  /** @param {string} name */
  #getNameEntry(name) {
    let entry = this.#names.get(name);
    if (!entry) {
      this.#totalNameLength += name.length;
      if (this.#totalNameLength > MAX_TEXT_BYTES) throw createLimitError('tooMuchText');
      // A sliced string would retain the entire profile's text.
      entry = { name: structuredClone(name), variants: new Map() };
      this.#names.set(entry.name, entry);
    }
    return entry;
  }

  /**
   * Returns the interned copy of `name`, for a reader that stores it before calling `add`.
   * @param {string} name
   */
  internName(name) {
    return this.#getNameEntry(name).name;
  }

  /**
   * @param {string} name Empty if unknown.
   * @param {Attributes} attributes
   * @param {{ grid?: Dimensions, start?: number, duration?: number }} launch `start` is the sort
   *   key, in any unit. `duration` is in microseconds.
   */
  add(name, attributes, { grid, start, duration }) {
    const entry = this.#getNameEntry(name);
    const key = Object.values(attributes).join('|');
    let variantIndex = entry.variants.get(key);
    if (variantIndex === undefined) {
      variantIndex = this.variants.push({ name: entry.name || null, attributes }) - 1;
      entry.variants.set(key, variantIndex);
    }
    this.hasDurations ||= duration !== undefined;
    pushWithinLimit(this.#launches, {
      variantIndex,
      grid: grid && this.#internGrid(grid),
      start: start || 0,
      duration,
    });
  }

  /**
   * Adds a record to the file for each launch on a selected target, in start order.
   * @param {import('../job.js').Job} job
   * @param {(attributes: Attributes, name: string | null, index: number) => Description} describeVariant
   *   Called once for each item of `variants`.
   * @param {string} [unknownGpuMessage] Replaces the default message of `unknown-gpu`.
   * @returns {boolean} Whether any record was added.
   */
  addRecords({ file, selection }, describeVariant, unknownGpuMessage) {
    const selectedArchs = selection.targets.map(getTargetArch);
    const descriptions = this.variants.map(({ name, attributes }, index) => {
      const description = describeVariant(attributes, name, index);
      const { gpu, reported, kernel } = description;
      if (!gpu.arch) {
        file.addWarning('unknown-gpu', unknownGpuMessage ?? formatUnknownGpu(gpu.unknownName));
      } else if (selectedArchs.length && !selectedArchs.includes(gpu.arch)) {
        file.otherTargets.add(gpu.arch);
        return undefined;
      }
      return {
        name,
        ...description,
        reported: omitUndefined(reported),
        kernel: omitUndefined({
          ...kernel,
          archSpecific: isArchSpecific(gpu.arch, kernel) || undefined,
        }),
      };
    });
    const launches = this.#launches.splice(0).sort((a, b) => a.start - b.start);
    for (const { variantIndex, grid, duration } of launches) {
      const description = descriptions[variantIndex];
      if (!description) continue;
      const { name, gpu, reported, kernel, uncertain } = description;
      const record = file.addRecord(name, gpu.arch, reported, kernel);
      if (grid) record.grid = grid;
      if (gpu.device) record.device = gpu.device;
      if (duration !== undefined) record.durationMicroseconds = duration;
      if (uncertain) record.uncertain = true;
    }
    return descriptions.some(Boolean);
  }
}
