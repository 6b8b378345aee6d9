// One kernel on one device, with the core's verdict. Rows with equal values share an assessment.
import { getDefaultBlockSize } from '../lib/block-size.js';
import { assess } from '../lib/launch.js';
import { getVendorTerms } from '../lib/messages/terms.js';
import { memoizeBy } from '../util/collections.js';
import { OccupancyError, tryCall } from '../util/error.js';
import { adaptLaunch, applyDefaults, serializeKernel } from './kernel-keys.js';

/** @import { Kernel, Verdict } from '../lib/index.js' */
/** @import { Target } from './target.js' */
/** @import { PlainRecord } from './types.js' */

/** @typedef {'target' | 'blockSize' | 'dynamicShared' | 'registers' | 'barriers' | 'usesTensorMemory' | 'cuMode'} UnknownKey */

/**
 * @typedef {object} AssessmentOptions
 * @property {Kernel} [defaults] The values that were specified for all kernels.
 * @property {PlainRecord} [record] The source of the kernel, which determines what it can omit.
 * @property {boolean} [blockSizeIsGuess] If so, no advice sets a launch bound at that size.
 */

/** A kernel with an unknown block size is evaluated at each of these. */
const COMMON_BLOCK_SIZES = [128, 256, 512, 1024];

/**
 * The common block sizes that the launch bounds of all `kernels` allow, and the smallest bound.
 * @param {...Kernel} kernels
 */
export function listLikelyBlockSizes(...kernels) {
  const maxSize = Math.max(...COMMON_BLOCK_SIZES);
  const bound = Math.min(maxSize, ...kernels.map(({ maxThreads }) => maxThreads || maxSize));
  return [...COMMON_BLOCK_SIZES.filter((size) => size < bound), bound];
}

/**
 * CUDA 12.4 and cuobjdump print no barrier count. A profiled launch is taken as it was recorded.
 * @param {PlainRecord} [record]
 */
const mayOmitBarriers = (record) => record?.kernel.dynamicShared === undefined;

/** @param {PlainRecord} [record] */
const mayOmitTensorMemory = (record) => record?.cannotTell?.includes('usesTensorMemory') ?? false;

export class Assessment {
  /** @type {{ kernel: Kernel, verdict: Verdict | null, problem: string | null } | undefined} */
  #result;
  /** @type {UnknownKey[] | undefined} */
  #unknown;
  /** @type {Map<string, Assessment> | undefined} */
  #variants;
  #record;
  #blockSizeIsGuess;

  /**
   * @param {Target} target
   * @param {Kernel} specified By the record and its entries in the config file. A baseline stores it.
   * @param {AssessmentOptions} [options]
   */
  constructor(target, specified, { defaults = {}, record, blockSizeIsGuess } = {}) {
    this.target = target;
    this.specified = specified;
    this.defaults = defaults;
    /** Every known value. */
    this.input = applyDefaults(specified, defaults);
    this.#record = record;
    this.#blockSizeIsGuess = blockSizeIsGuess ?? this.input.blockSize === undefined;
  }

  /** Lazy, because a comparison with a baseline needs no verdict on an unchanged kernel. */
  #getResult() {
    if (this.#result) return this.#result;
    const { device, problem } = this.target;
    const kernel = Object.assign({}, this.input);
    this.#result = { kernel, verdict: null, problem };
    if (!device || problem) return this.#result;
    const verdict = tryCall(() => {
      kernel.blockSize ??= getDefaultBlockSize(device, kernel);
      return assess(device, kernel, { blockSizeIsGuess: this.#blockSizeIsGuess });
    });
    if (verdict instanceof OccupancyError) this.#result.problem = verdict.reason;
    else this.#result.verdict = verdict;
    return this.#result;
  }

  /** `input`, with the default block size if it has none. */
  get kernel() {
    return this.#getResult().kernel;
  }

  get verdict() {
    return this.#getResult().verdict;
  }

  /** Why there is no verdict. */
  get problem() {
    return this.#getResult().problem;
  }

  get occupancy() {
    return this.verdict?.occupancy ?? null;
  }

  get terms() {
    const { properties } = this.target;
    return properties && getVendorTerms(properties, this.input);
  }

  /** The keys that can affect the result, and have no value. */
  get unknown() {
    if (this.#unknown) return this.#unknown;
    const { target, input } = this;
    const isUnknown = {
      target: !target.device,
      blockSize: input.blockSize === undefined,
      dynamicShared: input.dynamicShared === undefined,
      registers: input[target.registerKey] === undefined,
      barriers:
        target.hasBarrierLimit && mayOmitBarriers(this.#record) && input.barriers === undefined,
      usesTensorMemory:
        mayOmitTensorMemory(this.#record) &&
        (input.usesTensorMemory ?? input.tensorMemory) === undefined,
      cuMode: this.occupancyInCuMode !== null,
    };
    this.#unknown = /** @type {UnknownKey[]} */ (Object.keys(isUnknown)).filter(
      (key) => isUnknown[key],
    );
    return this.#unknown;
  }

  /** Null unless WGP mode is only assumed, and CU mode would hold fewer waves. */
  get occupancyInCuMode() {
    if (!this.target.hasCuMode || this.input.cuMode !== undefined) return null;
    const { occupancy } = this.applyChanges({ cuMode: true });
    return occupancy !== null && occupancy < (this.occupancy ?? 0) ? occupancy : null;
  }

  /**
   * The assessment of the same kernel with some keys changed.
   * @param {Kernel} changes
   */
  applyChanges(changes) {
    this.#variants ??= new Map();
    const key = serializeKernel(changes);
    const variant =
      this.#variants.get(key) ??
      new Assessment(
        this.target,
        { ...this.input, ...changes },
        { blockSizeIsGuess: this.#blockSizeIsGuess },
      );
    this.#variants.set(key, variant);
    return variant;
  }
}

/**
 * Returns a function that gives equal kernels on a target the same `Assessment`.
 * @param {Kernel} [defaults]
 * @returns {(target: Target, kernel: Kernel, record?: PlainRecord) => Assessment}
 */
export function createAssessmentCache(defaults = {}) {
  const getTargetCache = memoizeBy(
    (/** @type {Target} */ target) => target,
    (target) => ({ adapted: adaptLaunch(defaults, target), assessments: new Map() }),
  );
  return (target, kernel, record) => {
    const { adapted, assessments } = getTargetCache(target);
    const key = `${+mayOmitBarriers(record)}${+mayOmitTensorMemory(record)}${serializeKernel(kernel)}`;
    let assessment = assessments.get(key);
    if (!assessment) {
      assessment = new Assessment(target, kernel, { defaults: adapted, record });
      assessments.set(key, assessment);
    }
    return assessment;
  };
}
