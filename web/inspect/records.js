// Decodes the C's structs into the records that `inspect` returns.
import { memoizeBy } from '../util/collections.js';
import { COMPILED_KERNEL as FIELD, UNSTATED } from './generated/layout.js';

/** @typedef {Exclude<keyof typeof FIELD, 'end' | 'record'>} Field */

/** In the C struct, the reported fields come last, and the booleans among them last of all. */
const REPORTED_FIELDS = /** @type {[string, number][]} */ (Object.entries(FIELD))
  .filter(([, offset]) => offset >= FIELD.registers && offset < FIELD.end)
  .map(([key]) => [key, key]);

/** @type {[keyof import('./types.js').SpecifiedKernel, Field][]} Each key of a record's `kernel`, and its C field. */
const KERNEL_FIELDS = [
  ['registers', 'chargedRegisters'],
  ['staticShared', 'staticShared'],
  ['dynamicShared', 'dynamicShared'],
  ['barriers', 'barriers'],
  ['maxThreads', 'maxThreads'],
  ['blockSize', 'blockSize'],
  ['requiredBlockSize', 'requiredThreads'],
  ['clusterSize', 'clusterDims'],
  ['accumulationRegisters', 'chargedAgprs'],
  ['scalarRegisters', 'sgprs'],
  ['waveSize', 'waveSize'],
  ['cuMode', 'cuMode'],
  ['paddedRegisters', 'paddedRegisters'],
  ['maxWavesPerSimd', 'compilerOccupancy'],
  ['grfMode', 'grfMode'],
  ['subGroupSize', 'subGroupSize'],
  ['usesTensorMemory', 'usesTensorMemory'],
  ['reallocatesRegisters', 'reallocatesRegisters'],
  ['gridInClusters', 'gridInClusters'],
  ['archSpecific', 'archSpecific'],
  ['isTriton', 'isTriton'],
  ['hasSpills', 'hasSpills'],
  ['hasStack', 'hasStack'],
];

const DIMENSION_OFFSETS = [FIELD.requiredThreads, FIELD.clusterDims];

/**
 * Returns a function that decodes the fields that are set in the struct at `words[base]`.
 * @param {string[][]} fields Each key, and its C field.
 */
function createDecoder(fields) {
  const keys = fields.map(([key]) => key);
  const offsets = fields.map(([, field]) => FIELD[/** @type {Field} */ (field)]);
  return (/** @type {Uint32Array} */ words, /** @type {number} */ base) => {
    /** @type {Record<string, unknown>} */
    const object = {};
    for (let index = 0; index < offsets.length; index++) {
      const offset = offsets[index];
      const value = words[base + offset];
      if (value === UNSTATED) continue;
      if (offset >= FIELD.cuMode || (offset >= FIELD.hasSpills && offset < FIELD.registers)) {
        object[keys[index]] = value === 1;
      } else if (DIMENSION_OFFSETS.includes(offset)) {
        object[keys[index]] = [value, words[base + offset + 1], words[base + offset + 2]];
      } else object[keys[index]] = value;
    }
    return object;
  };
}

const decodeReported = createDecoder(REPORTED_FIELDS);
const decodeKernel = createDecoder(KERNEL_FIELDS);

/**
 * Ends the reading, and adds each record to its file.
 * @param {import('./reader.js').Reader} reader
 * @param {import('./input-file.js').InputFile[]} files By the index passed to `startFile`.
 * @param {import('./options.js').Selection} selection
 */
export function collectRecords(reader, files, { devices }) {
  const words = reader.mergeKernels();
  const readString = memoizeBy(Number, (offset) => reader.readString(offset) ?? null);
  const getDevices = memoizeBy(Number, (mask) =>
    Object.freeze(devices.filter((_, index) => (mask >> index) & 1).map(({ input }) => input)),
  );
  for (let base = 0; base < words.length; base += FIELD.end) {
    const record = files[words[base + FIELD.file]].addRecord(
      readString(words[base + FIELD.name]),
      readString(words[base + FIELD.arch]),
      decodeReported(words, base),
      decodeKernel(words, base),
    );
    if (words[base + FIELD.uncertain] !== UNSTATED) record.uncertain = true;
    if (words[base + FIELD.copies] > 1) record.copies = words[base + FIELD.copies];
    if (devices.length) record.loadedBy = getDevices(words[base + FIELD.loadedBy]);
    if (words[base + FIELD.mayUseTensorMemory] !== UNSTATED) {
      record.cannotTell = ['usesTensorMemory'];
    }
    if (words[base + FIELD.mayReallocateRegisters] !== UNSTATED) {
      record.cannotTell = [...(record.cannotTell ?? []), 'reallocatesRegisters'];
    }
  }
}
