// Finds the GPUs that an "out of resource" error refers to, and the config that caused it.
import { getDevice } from '../lib/devices.js';
import { groupByFamily, listChips } from '../lib/which-gpus/families.js';
import { groupBy } from '../util/collections.js';
import { fitTile, fitTiles, getSharedLimit } from './fit.js';

/** @import { Device, DeviceInput } from '../lib/types.js' */
/** @import { GpuGroup } from '../lib/which-gpus/families.js' */
/** @import { Prediction, TileConfig, TileEntry, TileList, TritonError } from './types.js' */

/**
 * The config whose prediction equals an error's `required`, or else the one on the nearest line.
 * @typedef {object} ConfigMatch
 * @property {TileConfig} config
 * @property {number} line
 * @property {boolean} matches If false, the kernel is not an ordinary one.
 * @property {boolean} isGuess It matches only with a type or variant that the text does not specify.
 * @property {string[]} archs The architectures on which it needs `predicted`.
 * @property {number} predicted
 * @property {TileConfig[]} alternatives Empty unless it matches.
 */

/**
 * @typedef {object} DiagnosisFields
 * @property {number} over `required` minus `limit`.
 * @property {GpuGroup[]} gpusWithLimit
 * @property {GpuGroup[]} gpusWithRoom Those whose limit is at least `required`.
 * @property {ConfigMatch | null} suspect
 */
/** @typedef {TritonError & DiagnosisFields} Diagnosis */

/** A long log repeats a few errors many times, and their configs are on nearby lines. */
const MAX_ERRORS = 12;
const MAX_CANDIDATES = 500;
const HEAD_DIMS = [64, 128, 256];

/** @type {Record<TritonError['resource'], { getLimit: (device: Device) => number, getUsage: (prediction: Prediction) => number }>} */
const RESOURCES = {
  sharedMemory: { getLimit: ({ id }) => getSharedLimit(id), getUsage: ({ shared }) => shared },
  tensorMemory: {
    getLimit: ({ tensorMemoryColumns }) => tensorMemoryColumns ?? 0,
    getUsage: ({ tensorMemory }) => tensorMemory,
  },
  threads: {
    getLimit: ({ maxThreadsPerBlock }) => maxThreadsPerBlock,
    getUsage: ({ kernel }) => Number(kernel.blockSize),
  },
};

/**
 * The entry's config with other values for the keys that its text leaves unspecified.
 * @param {TileEntry} entry
 * @returns {TileConfig[]}
 */
function listVariants({ config, typeIsAssumed }) {
  if (config.operation === 'attention') {
    return config.headDim ? [] : HEAD_DIMS.map((headDim) => ({ ...config, headDim }));
  }
  /** @type {TileConfig[]} */
  const types = [{ type: 'fp32' }, { type: 'fp32', ieee: true }, { type: 'fp8' }, { type: 'int8' }];
  const variants = [...(typeIsAssumed ? types : []), { persistent: true }];
  return variants.map((variant) => ({ ...config, ...variant }));
}

/**
 * The configs that may have caused `error`, the most likely first.
 * @param {TritonError} error
 * @param {TileEntry[]} entries
 */
function listCandidates(error, entries) {
  /** @param {TileEntry} entry */
  const getDistance = ({ line }) => Math.abs(line - error.line);
  // A config that was timed is not the one that failed.
  const untimed = entries.filter(({ hasRun }) => !hasRun);
  untimed.sort((a, b) => getDistance(a) - getDistance(b));
  const sameLine = untimed.filter((entry) => !getDistance(entry));
  const nearby = (sameLine.length ? sameLine : untimed).slice(0, MAX_CANDIDATES);
  return [
    ...nearby.map(({ config, line }) => ({ config, line, isGuess: false })),
    ...nearby.flatMap((entry) =>
      listVariants(entry).map((config) => ({ config, line: entry.line, isGuess: true })),
    ),
  ];
}

/**
 * @param {TritonError} error
 * @param {TileEntry[]} entries
 * @param {Device[]} devices Those that `error` may have come from.
 * @returns {ConfigMatch | null}
 */
function findMatchingConfig(error, entries, devices) {
  const candidates = listCandidates(error, entries);
  const configs = candidates.map(({ config }) => config);
  const columns = fitTiles(devices, configs);
  let nearest = null;
  for (const [index, candidate] of candidates.entries()) {
    const usages = columns.flatMap(({ device, at }) => {
      const result = at(index);
      return result.refusal ? [] : { device, usage: RESOURCES[error.resource].getUsage(result) };
    });
    for (const [predicted, group] of groupBy(usages, ({ usage }) => usage)) {
      const archs = group.map(({ device }) => device.arch).reverse();
      nearest ??= { ...candidate, predicted, archs, matches: false, alternatives: [] };
      if (predicted !== error.required) continue;
      const fits = group.map(({ device }) => fitTile(device, candidate.config));
      const { alternatives } = fits.find(({ certainty }) => certainty === 'exact') ?? fits[0];
      return { ...candidate, predicted, archs, matches: true, alternatives };
    }
  }
  return nearest;
}

/**
 * Diagnoses up to `MAX_ERRORS` distinct errors of a list, the fatal ones first.
 * @param {Pick<TileList, 'errors' | 'entries'>} list
 * @param {readonly DeviceInput[]} [devices] Those with an error's limit are taken as its source.
 * @returns {Diagnosis[]}
 */
export function diagnoseErrors({ errors, entries }, devices = []) {
  const sorted = errors.toSorted((a, b) => Number(a.isHarmless) - Number(b.isHarmless));
  const groups = groupBy(sorted, (error) => `${error.resource} ${error.required} ${error.limit}`);
  const chips = errors.length ? listChips() : [];

  return [...groups.values()].slice(0, MAX_ERRORS).map(([error]) => {
    const { getLimit } = RESOURCES[error.resource];
    /** @param {Device} device */
    const hasLimit = (device) => getLimit(device) === error.limit;
    const preferred = devices.map(getDevice).filter(hasLimit);
    const withLimit = chips.filter(hasLimit);
    return {
      ...error,
      over: error.required - error.limit,
      gpusWithLimit: groupByFamily(withLimit),
      gpusWithRoom: groupByFamily(chips.filter((device) => getLimit(device) >= error.required)),
      suspect: findMatchingConfig(error, entries, preferred.length ? preferred : withLimit),
    };
  });
}
