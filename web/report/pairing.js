// Finds, for each kernel of a build, the same kernel in an earlier build.
import { groupBy, memoizeBy } from '../util/collections.js';
import { getTemplateName, memoizeByName, removeVersions, shortenName } from './names.js';
import { createTargetCache } from './target.js';

/** @import { Row } from './row.js' */

/**
 * @typedef {object} Pair
 * @property {Row} before
 * @property {Row} after
 * @property {Row} [alternative] A better kernel of that name that is missing, and may be the true `before`.
 */

/** @typedef {{ pairs: Pair[], before: Row[], after: Row[] }} Pairing With the unpaired rows. */
/** @typedef {(before: Row[], after: Row[]) => Pairing} PairingRule How to pair rows that share a key. */

/** @param {Row} row */
const getResourceKey = ({ target, spills, stack, assessment }) =>
  `${target} ${spills} ${stack} ${Object.entries(assessment.specified).sort()}`;

/**
 * A row for each compiled kernel, repeated for each copy in its file. Rows that differ only in their
 * grid, or in which GPU of an architecture they are for, count once.
 * @param {readonly Row[]} rows
 */
export function listKernels(rows) {
  const getFirstDevice = memoizeBy(
    (/** @type {Row} */ row) => row.architecture,
    (row) => row.device,
  );
  const getFirstLaunch = memoizeBy(
    (/** @type {Row} */ row) => `${row.architecture} ${getResourceKey(row)} ${row.record.name}`,
    (row) => row,
  );
  /** @type {Row[]} */
  const kernels = [];
  for (const row of rows) {
    const { loadedBy, copies = 1 } = row.record;
    if (row.launches) {
      if (getFirstLaunch(row) === row) kernels.push(row);
    } else if (!loadedBy || loadedBy.length === 1 || getFirstDevice(row) === row.device) {
      for (let copy = 0; copy < copies; copy++) kernels.push(row);
    }
  }
  return kernels;
}

/**
 * Applies `rule` to the unpaired rows that share a key.
 * @type {(pairing: Pairing, getKey: (row: Row) => unknown, rule: PairingRule) => Pairing}
 */
function pairByKey(pairing, getKey, rule) {
  if (!pairing.before.length || !pairing.after.length) return pairing;
  const earlier = groupBy(pairing.before, getKey);
  /** @type {Pairing} */
  const next = { pairs: [...pairing.pairs], before: [], after: [] };
  for (const [key, after] of groupBy(pairing.after, getKey)) {
    const before = earlier.get(key) ?? [];
    const part = before.length ? rule(before, after) : { pairs: [], before, after };
    for (const pair of part.pairs) next.pairs.push(pair);
    for (const row of part.after) next.after.push(row);
    if (part.before.length) earlier.set(key, part.before);
    else earlier.delete(key);
  }
  next.before = [...earlier.values()].flat();
  return next;
}

/** @type {(rows: Row[]) => Row[]} */
const sortWorstFirst = (rows) =>
  rows.toSorted(
    (a, b) =>
      (a.occupancy ?? 0) - (b.occupancy ?? 0) ||
      (b.spills ?? 0) - (a.spills ?? 0) ||
      (b.stack ?? 0) - (a.stack ?? 0) ||
      (b.registers ?? 0) - (a.registers ?? 0) ||
      b.shared - a.shared,
  );

/** @type {PairingRule} */
const pairInOrder = (before, after) => ({
  pairs: after.slice(0, before.length).map((row, i) => ({ before: before[i], after: row })),
  before: before.slice(after.length),
  after: after.slice(before.length),
});

/** @type {PairingRule} Pairs nothing unless both sides have the same number of rows. */
function pairByRank(before, after) {
  if (before.length !== after.length) return { pairs: [], before, after };
  const rest = pairByKey({ pairs: [], before, after }, getResourceKey, pairInOrder);
  const ranked = pairInOrder(sortWorstFirst(rest.before), sortWorstFirst(rest.after));
  return { ...ranked, pairs: rest.pairs.concat(ranked.pairs) };
}

/**
 * Every row of `after` gets a pair: the unchanged ones first, and the rest by rank. A surplus row
 * pairs with an equal one, or else with the worst of `before`.
 * @type {PairingRule}
 */
function pairSameName(before, after) {
  if (before.length === 1 && after.length === 1) {
    return { pairs: [{ before: before[0], after: after[0] }], before: [], after: [] };
  }
  const unchanged = pairByKey({ pairs: [], before, after }, getResourceKey, pairInOrder);
  const rest = pairByKey(
    unchanged,
    ({ target, blockSize }) => `${target} ${blockSize}`,
    pairByRank,
  );
  if (!rest.after.length) return rest;

  const changed = sortWorstFirst(rest.after);
  const surplus = changed.splice(0, Math.max(changed.length - rest.before.length, 0));
  const ranked = pairInOrder(sortWorstFirst(rest.before), changed);
  const byResources = groupBy(before, getResourceKey);
  const [worst] = sortWorstFirst(before);
  const pairs = rest.pairs.concat(
    ranked.pairs.map((pair) => ({ ...pair, alternative: ranked.before.at(-1) })),
    surplus.map((row) => ({
      before: byResources.get(getResourceKey(row))?.[0] ?? worst,
      after: row,
    })),
  );
  return { pairs, before: ranked.before, after: [] };
}

/**
 * Pairs by symbol, then by ever less of the name: without versions and hashes, without parameters,
 * and finally without template arguments, if as many instances were added as removed.
 * @returns {PairingRule}
 */
function createNameRule() {
  const getStableName = memoizeByName(({ name }) => removeVersions(name));
  const getShortName = memoizeByName((row) => shortenName(getStableName(row)));
  const getTemplate = memoizeByName((row) => getTemplateName(getStableName(row)));
  return (before, after) => {
    let pairing = pairByKey({ pairs: [], before, after }, (row) => row.record.name, pairSameName);
    pairing = pairByKey(pairing, getStableName, pairSameName);
    pairing = pairByKey(pairing, getShortName, pairSameName);
    return pairByKey(pairing, getTemplate, pairByRank);
  };
}

/**
 * Kernels pair on the architecture that they are calculated for, so that sm_90a follows sm_90.
 * @param {readonly Row[]} earlier
 * @param {readonly Row[]} later
 * @param {boolean} [isAcrossGpus] Pairs them regardless of architecture.
 * @returns {Pairing}
 */
export function pairKernels(earlier, later, isAcrossGpus) {
  const pairByName = createNameRule();
  const [before, after] = [listKernels(earlier), listKernels(later)];
  if (isAcrossGpus) return pairByName(before, after);
  const direct = pairByKey({ pairs: [], before, after }, (row) => row.architecture, pairByName);

  // The same code may have been recorded for another GPU that loads it, or for no GPU.
  const getTarget = createTargetCache();
  const getCodeArchitecture = (/** @type {Row} */ { target }) =>
    getTarget(target).properties?.arch ?? target;
  const indirect = [...groupBy(direct.after, (row) => row.architecture)].map(
    ([architecture, rows]) => {
      const others = before.filter((row) => row.architecture !== architecture);
      return pairByKey({ pairs: [], before: others, after: rows }, getCodeArchitecture, pairByName);
    },
  );
  const pairs = indirect.flatMap((pairing) => pairing.pairs);
  const paired = new Set(pairs.map((pair) => pair.before));
  return {
    pairs: direct.pairs.concat(pairs),
    before: direct.before.filter((row) => !paired.has(row)),
    after: indirect.flatMap((pairing) => pairing.after),
  };
}
