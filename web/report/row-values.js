// The values of one row. Null means unknown.
import { getVolume } from '../util/collections.js';
import { listKeys } from './kernel-keys.js';
import { getTemplateName, shortenName } from './names.js';

/** @import { Assessment } from './assessment.js' */
/** @import { LaunchGroup } from './launch-group.js' */
/** @import { Entry, NameGetter, PlainRecord } from './types.js' */

export class RowValues {
  #getName;

  /**
   * @param {PlainRecord} record In a profile, the first launch.
   * @param {Assessment} assessment
   * @param {LaunchGroup | null} launches Only in a profile.
   * @param {readonly Entry[]} entries Those of the config file that match the row, in order.
   * @param {NameGetter} getName
   */
  constructor(record, assessment, launches, entries, getName) {
    this.record = record;
    this.assessment = assessment;
    this.launches = launches;
    this.entries = entries;
    this.#getName = getName;
    /** What the code was compiled for. */
    this.target = record.arch ?? assessment.target.properties?.arch ?? null;
    /** Its file; in an archive, with the member. */
    this.place = record.file ?? null;
    this.isIgnored = entries.findLast(({ ignore }) => ignore !== undefined)?.ignore ?? false;
    /** The occupancy that a profiler measured, from 0 to 1. */
    this.achieved = launches?.achieved ?? null;

    const {
      spillStores,
      spillSize,
      grfSpills,
      vgprSpills,
      sgprSpills = 0,
      stack,
    } = record.reported;
    const spillBytes = spillStores ?? spillSize;
    /** In `spillUnit`. */
    this.spills =
      spillBytes ?? grfSpills ?? (vgprSpills === undefined ? null : vgprSpills + sgprSpills);
    /** @type {'bytes' | 'registers' | null} */
    this.spillUnit = this.spills === null ? null : spillBytes === undefined ? 'registers' : 'bytes';
    /** Bytes per thread. */
    this.stack = stack ?? null;
  }

  /** The result of `assess`, or null if the target is unknown. */
  get verdict() {
    return this.assessment.verdict;
  }

  get name() {
    return this.#getName(this.record) ?? this.record.name ?? '(unnamed)';
  }

  /** Without its parameters. */
  get shortName() {
    return shortenName(this.name);
  }

  get template() {
    return getTemplateName(this.name);
  }

  /** The architecture that it is calculated on, which has no suffix. */
  get architecture() {
    return this.assessment.target.properties?.arch ?? this.target;
  }

  /** The name of the selected GPU that loads this code, if it differs from the target. */
  get loaderName() {
    const name = this.record.loadedBy && this.assessment.target.properties?.name;
    return name && name !== this.target ? name : null;
  }

  /** With `kernel`, the arguments of `assess`. Rows share both, so do not modify them. */
  get device() {
    return this.assessment.target.device;
  }

  get kernel() {
    return this.assessment.kernel;
  }

  get unknown() {
    return this.assessment.unknown;
  }

  /** The keys that come from the options or the config file. */
  get filled() {
    const { device, arch, kernel } = this.record;
    const keys = listKeys(this.assessment.input).filter((key) => !(key in kernel));
    return this.device && !(device ?? arch) ? /** @type {const} */ (['target', ...keys]) : keys;
  }

  /** Per thread, AGPRs included. */
  get registers() {
    const { registers, accumulationRegisters = 0, grfMode } = this.assessment.input;
    return registers === undefined ? (grfMode ?? null) : registers + accumulationRegisters;
  }

  /** The bytes per block that are known, static and dynamic. */
  get shared() {
    const { staticShared = 0, dynamicShared = 0 } = this.assessment.input;
    return staticShared + dynamicShared;
  }

  get blockSize() {
    const { blockSize } = this.assessment.input;
    return blockSize === undefined ? null : getVolume(blockSize);
  }

  /** Where the block size is unknown, the one that `occupancy` is for. */
  get bestBlockSize() {
    return this.blockSize === null && this.occupancy ? getVolume(this.kernel.blockSize ?? 0) : null;
  }

  /** Bytes of shared memory above the limit, according to a compiler's error. */
  get excessShared() {
    const { exceededLimit } = this.record.reported;
    return exceededLimit === undefined ? null : this.shared - exceededLimit;
  }

  /** As in `assess`. A compiler's error determines it even if the target is unknown. */
  get status() {
    if (this.verdict || this.excessShared === null) return this.verdict?.status ?? null;
    return this.record.kernel.dynamicShared ? 'fails' : 'does-not-compile';
  }

  /** From 0 to 1. */
  get occupancy() {
    return this.assessment.occupancy ?? (this.status ? 0 : null);
  }

  /** Whether `occupancy` is an upper bound, because some key is unknown. */
  get isBestCase() {
    return this.unknown.length > 0 && Boolean(this.occupancy) && !this.isEstimate;
  }

  /** Whether `occupancy` is an estimate, limited only by an assumed count of tensor memory columns. */
  get isEstimate() {
    const { assumptions = [], limiters = [] } = this.verdict?.result ?? {};
    return (
      Boolean(this.occupancy) &&
      limiters[0] === 'tensorMemory' &&
      assumptions.includes('tensorMemory')
    );
  }

  /** LLVM's waves per SIMD on AMD: as the input reports it, or else as LLVM would. */
  get compilerWaves() {
    return this.record.reported.compilerOccupancy ?? this.verdict?.compiler?.wavesPerSimd ?? null;
  }

  /** Every limit that allows no more blocks. */
  get limiters() {
    return this.verdict?.result.limiters ?? [];
  }

  /** The change to try first, or the fix for a kernel that cannot launch. */
  get gain() {
    return this.verdict?.nextStep ?? null;
  }
}
