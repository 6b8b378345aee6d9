// Compares two versions of one kernel, on the same GPU and for the same launch.
import { memoizeBy } from '../util/collections.js';
import { createAssessmentCache, listLikelyBlockSizes } from './assessment.js';
import { applyDefaults, findDifferentKeys, selectKeys } from './kernel-keys.js';

/** @import { Kernel, KernelKey } from '../lib/index.js' */
/** @import { Assessment } from './assessment.js' */
/** @import { Row } from './row.js' */

/**
 * Both occupancies at one block size, which is null if the kernel's real size is known.
 * @typedef {{ blockSize: number | null, before: number, after: number }} Sample
 */

/**
 * @typedef {object} Comparison
 * @property {'regression' | 'gain' | 'changed' | 'unchanged'} kind
 * @property {Sample[]} samples Empty if the values are the same, or give no occupancy.
 * @property {Sample[]} decreases The largest that still launches comes first.
 * @property {Sample[]} increases The largest comes first.
 * @property {{ key: KernelKey, before: Kernel[KernelKey], after: Kernel[KernelKey] }[]} causes
 * @property {'spills' | 'stack' | null} spillMetric The value that shows whether it spills more.
 * @property {number} spillGrowth Of `spillMetric`.
 * @property {Assessment | null} assessment Of the later version, at its largest decrease.
 */

/** @type {readonly KernelKey[]} One input often has these where another omits them. */
const OFTEN_UNSET_KEYS = ['blockSize', 'dynamicShared', 'barriers'];
/** @type {readonly KernelKey[]} An AMD binary has these, and the compiler's remarks do not. */
const BUILD_MODE_KEYS = ['cuMode', 'waveSize'];

/** @type {Comparison} */
const UNCHANGED = {
  kind: 'unchanged',
  samples: [],
  decreases: [],
  increases: [],
  causes: [],
  spillMetric: null,
  spillGrowth: 0,
  assessment: null,
};

/**
 * The kernel of `row`, with the values of `other` for the keys that its own input could not have.
 * @type {(row: Row, other: Row) => Kernel}
 */
function fillUnknownKeys({ assessment: { specified, defaults }, record }, other) {
  const otherKernel = other.assessment.specified;
  const keys = [
    ...OFTEN_UNSET_KEYS,
    ...BUILD_MODE_KEYS.filter((key) => defaults[key] === undefined),
    ...(record.cannotTell ?? []),
    ...findDifferentKeys(other.record.kernel, otherKernel),
  ];
  return applyDefaults(specified, { ...defaults, ...selectKeys(otherKernel, keys) });
}

/** @type {(earlier: Assessment, later: Assessment) => Sample[]} */
function sampleOccupancies(earlier, later) {
  const sizes =
    later.input.blockSize === undefined ? listLikelyBlockSizes(earlier.input, later.input) : [null];
  const samples = sizes.flatMap((blockSize) => {
    const [before, after] = [earlier, later].map(
      (side) => (blockSize ? side.applyChanges({ blockSize }) : side).occupancy,
    );
    return before === null || after === null || (blockSize && !before && !after)
      ? []
      : { blockSize, before, after };
  });
  // A size at which the earlier version did not launch was not its real one, unless none launched.
  const launching = samples.filter((sample) => sample.before);
  return launching.length ? launching : samples;
}

/**
 * Spills go to the stack, so the stack is compared if an input does not report them.
 * @type {(before: Row, after: Row) => Comparison['spillMetric']}
 */
function selectSpillMetric(before, after) {
  if (before.spills !== null && after.spills !== null) return 'spills';
  return before.stack !== null && after.stack !== null ? 'stack' : null;
}

/** @type {(a: number | null, b: number | null) => boolean} */
const mayBeEqual = (a, b) => a === null || b === null || a === b;

/** @param {Sample} sample */
const getGrowth = ({ before, after }) => after - before;

/**
 * Returns a function that compares two rows. It recalculates both occupancies, so that a correction
 * in this tool is never reported as a change in a kernel.
 * @param {boolean} [isAcrossGpus] Leaves each row on its own GPU.
 * @returns {(before: Row, after: Row) => Comparison}
 */
export function createComparer(isAcrossGpus) {
  const getAssessment = createAssessmentCache();
  const getInputKey = memoizeBy(
    (/** @type {Row} */ row) => row.assessment,
    ({ assessment }) => `${Object.entries(assessment.input).sort()}`,
  );
  return (before, after) => {
    const hasSameCode =
      before.target === after.target &&
      mayBeEqual(before.spills, after.spills) &&
      mayBeEqual(before.stack, after.stack);
    if (hasSameCode && getInputKey(before) === getInputKey(after)) return UNCHANGED;

    const earlier = getAssessment(
      (isAcrossGpus ? before : after).assessment.target,
      fillUnknownKeys(before, after),
    );
    const later = getAssessment(after.assessment.target, fillUnknownKeys(after, before));
    const keys = findDifferentKeys(earlier.input, later.input).filter(
      (key) => key !== 'hasSpills' && key !== 'hasStack',
    );
    if (hasSameCode && !keys.length) return UNCHANGED;

    const samples = sampleOccupancies(earlier, later);
    const ranked = samples.toSorted((a, b) => getGrowth(a) - getGrowth(b));
    // A size that no longer launches is the least likely to be the real one.
    const decreases = ranked
      .filter((sample) => getGrowth(sample) < 0)
      .sort((a, b) => Number(!a.after) - Number(!b.after));
    const increases = ranked.filter((sample) => getGrowth(sample) > 0).reverse();
    const spillMetric = selectSpillMetric(before, after);
    const spillGrowth = spillMetric ? (after[spillMetric] ?? 0) - (before[spillMetric] ?? 0) : 0;
    const blockSize = decreases[0]?.blockSize;

    /** @type {Comparison['kind']} */
    let kind = 'changed';
    if (decreases.length || spillGrowth > 0) kind = 'regression';
    else if (increases.length || spillGrowth < 0) kind = 'gain';
    return {
      kind,
      samples,
      decreases,
      increases,
      causes: keys.map((key) => ({ key, before: earlier.input[key], after: later.input[key] })),
      spillMetric,
      spillGrowth,
      assessment: blockSize ? later.applyChanges({ blockSize }) : later,
    };
  };
}
