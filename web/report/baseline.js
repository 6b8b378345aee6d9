// The baseline file: JSON with a kernel on each line, sorted, and without paths or dates.
import { getVolume, groupBy } from '../util/collections.js';
import { OccupancyError } from '../util/error.js';
import { getTypeTag, quoteValue } from '../util/format.js';
import { formatJsonLine, JsonList, parseJson, serializeJson } from './json.js';
import { listKeys, selectKeys } from './kernel-keys.js';

/** @import { Kernel } from '../lib/index.js' */
/** @import { Row } from './row.js' */
/** @import { PlainRecord } from './types.js' */

/**
 * @typedef {object} BaselineKernel
 * @property {string | null} name As the input has it.
 * @property {string} target
 * @property {string} [device] The architecture that loads it, if that is not the target's.
 * @property {number} occupancy From 0 to 1. Informational: a comparison recalculates it.
 * @property {number | null} spills
 * @property {'bytes' | 'registers'} [spillUnit]
 * @property {number | null} [stack] Absent from the files of release 0.1.0.
 * @property {number} [copies]
 * @property {Kernel} kernel The values of the input and of the kernel's entries in the config file.
 */

/** @typedef {{ blockSize?: number, dynamicShared?: number }} Assumed The defaults for all kernels. */
/** @typedef {{ assumed: Assumed, records: PlainRecord[] }} Baseline */

const FORMAT = 'gpu-occupancy-baseline';
const VERSION = 1;
/** More than any build holds of one kernel. */
const MAX_COPIES = 1e5;

/** Release 0.1.0 read none of these keys, so their absence from its files means unknown. */
const KEYS_ADDED_LATER = ['usesTensorMemory', 'tensorMemory', 'maxWavesPerSimd', 'archSpecific'];

/** @param {string} text */
export const isBaseline = (text) => /^\s*\{/.test(text) && text.includes(`"${FORMAT}"`);

/** @type {(defaults: Kernel) => Assumed} */
export const toAssumed = ({ blockSize, dynamicShared }) => ({
  blockSize: blockSize === undefined ? undefined : getVolume(blockSize),
  dynamicShared,
});

/** @param {Row} row */
const toBaselineKernel = ({
  record,
  target,
  architecture,
  occupancy,
  spills,
  spillUnit,
  stack,
  assessment,
}) => ({
  name: record.name,
  target,
  device: target?.startsWith(architecture ?? '') ? undefined : architecture,
  occupancy: occupancy ?? 0,
  spills,
  spillUnit: spills ? spillUnit : undefined,
  stack: record.cannotTell === KEYS_ADDED_LATER ? undefined : stack,
  kernel: selectKeys(assessment.specified, listKeys(assessment.specified).sort()),
});

/**
 * The text of a baseline, in chunks.
 * @param {readonly Row[]} rows A gate's `record`, which has a row for each copy.
 * @param {Assumed} assumed
 */
export function baselinePieces(rows, { blockSize, dynamicShared }) {
  const kernels = [...groupBy(rows.map(toBaselineKernel), formatJsonLine)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, copies]) => (copies.length > 1 ? { ...copies[0], copies: copies.length } : copies[0]));
  return serializeJson({
    format: FORMAT,
    version: VERSION,
    assumed: { blockSize: blockSize ?? null, dynamicShared: dynamicShared ?? null },
    kernels: new JsonList(kernels),
  });
}

/** @param {any} value */
const isObject = (value) => getTypeTag(value) === 'Object';
/** @param {any} value */
const isCount = (value) => Number.isInteger(value) && value >= 0;
/** @param {any} value */
const isOptionalCount = (value) => value == null || isCount(value);
/** @param {any} value */
const isKernelValue = (value) =>
  isCount(value) || typeof value === 'boolean' || (Array.isArray(value) && value.every(isCount));

/** @type {[key: keyof BaselineKernel, expected: string, isValid: (value: any) => boolean][]} */
const FIELDS = [
  ['name', 'text', (value) => value === null || typeof value === 'string'],
  ['target', 'text', (value) => typeof value === 'string'],
  ['device', 'text', (value) => value === undefined || typeof value === 'string'],
  [
    'occupancy',
    'a number from 0 to 1',
    (value) => typeof value === 'number' && value >= 0 && value <= 1,
  ],
  ['spills', 'an integer or null', isOptionalCount],
  ['stack', 'an integer or null', isOptionalCount],
  [
    'copies',
    'an integer from 1 to 100,000',
    (value = 1) => isCount(value) && value > 0 && value <= MAX_COPIES,
  ],
  [
    'kernel',
    'an object of integers',
    (value) => isObject(value) && Object.values(value).every(isKernelValue),
  ],
];

/** @param {string} message */
const createBaselineError = (message) => new OccupancyError('invalid-baseline', message);

/** @type {(entry: BaselineKernel, index: number) => PlainRecord} */
function toRecord(entry, index) {
  for (const [key, expected, isValid] of FIELDS) {
    if (isValid(entry?.[key])) continue;
    throw createBaselineError(
      `it needs ${expected} for "${key}" of kernel ${index + 1}, not ${quoteValue(entry?.[key])}`,
    );
  }
  const { name, target, device, spills, spillUnit, stack, copies, kernel } = entry;
  const isInRegisters = spillUnit
    ? spillUnit === 'registers'
    : kernel.scalarRegisters !== undefined;
  return /** @type {PlainRecord} */ ({
    name,
    arch: target,
    reported: {
      [isInRegisters ? 'vgprSpills' : 'spillStores']: spills ?? undefined,
      stack: stack ?? undefined,
    },
    kernel,
    copies,
    loadedBy: device ? [device] : undefined,
    cannotTell: stack === undefined ? KEYS_ADDED_LATER : undefined,
  });
}

/**
 * @param {string} text
 * @returns {Baseline} Its records are for `reportRows`, with a `nameOf` that demangles.
 * @throws {OccupancyError}
 */
export function parseBaseline(text) {
  const baseline = parseJson(text, 'invalid-baseline');
  if (baseline?.format !== FORMAT)
    throw createBaselineError('it was not written by --save-baseline');
  const { version, assumed, kernels } = baseline;
  if (isCount(version) && version > VERSION) {
    throw createBaselineError(
      `it has format version ${version}, and this release reads only ${VERSION}; update gpu-occupancy`,
    );
  }
  if (version !== VERSION)
    throw createBaselineError(`it needs "version": ${VERSION}, not ${quoteValue(version)}`);
  const sizes = [assumed?.blockSize, assumed?.dynamicShared];
  if (!isObject(assumed) || !sizes.every(isOptionalCount) || !Array.isArray(kernels)) {
    throw createBaselineError('it needs "assumed", with integers or null, and a list of "kernels"');
  }
  const [blockSize, dynamicShared] = sizes.map((size) => size ?? undefined);
  return { assumed: { blockSize, dynamicShared }, records: kernels.map(toRecord) };
}
