// A list of configs against some GPUs. The Tiles view and the tiles command only render it.
import { diagnoseErrors } from './diagnose.js';
import { fitTiles } from './fit.js';
import { createListWarning } from './messages.js';

/** @import { DeviceInput } from '../lib/types.js' */
/** @import { Diagnosis } from './diagnose.js' */
/** @import { Prediction, Rejection, TileColumn, TileList } from './types.js' */

/** @typedef {{ list: TileList, columns: TileColumn[], diagnoses: Diagnosis[] }} TileMatrix */

/** One GPU for each of the most common sets of rules and limits. */
export const DEFAULT_TILE_GPUS = ['A100', 'RTX 4090', 'H100', 'B200', 'MI300X'];

/** @param {TileList} list */
export const isEmptyList = ({ entries, errors, unread }) =>
  !entries.length && !errors.length && !unread.length;

/** @type {(devices: readonly DeviceInput[], list: TileList) => TileColumn[]} */
function fitList(devices, { entries }) {
  const configs = entries.map(({ config }) => config);
  return fitTiles(devices, configs);
}

/**
 * Applies the type or variant that an error implies to the configs. Otherwise the matrix would show
 * that a config fits the GPU on which it failed.
 * @param {TileList} list
 * @param {readonly Diagnosis[]} diagnoses
 * @returns {TileList}
 */
function applyInferredVariant(list, diagnoses) {
  const match = diagnoses.find(({ suspect }) => suspect?.matches && suspect.isGuess)?.suspect;
  if (!match) return list;
  const { operation, type, ieee, persistent, headDim } = match.config;
  const variant = {
    ...(ieee && { ieee }),
    ...(persistent && { persistent }),
    ...(headDim && { headDim }),
  };
  const entries = list.entries.map((entry) => {
    if (entry.hasRun || entry.config.operation !== operation) return entry;
    const config = { ...variant, ...entry.config, ...(entry.typeIsAssumed && { type }) };
    return { ...entry, config };
  });
  const isAssumed = entries.some((entry) => entry.typeIsAssumed && entry.config.type === 'fp16');
  const notes = list.notes.filter(({ code }) => isAssumed || code !== 'assumed-type');
  return { ...list, entries, notes: [createListWarning('inferred-kind'), ...notes] };
}

/**
 * @param {TileList} input
 * @param {readonly DeviceInput[]} [devices] One for each column.
 * @param {readonly DeviceInput[]} [errorDevices] Those that the list's errors may have come from.
 * @returns {TileMatrix}
 */
export function buildMatrix(input, devices = DEFAULT_TILE_GPUS, errorDevices = []) {
  const diagnoses = diagnoseErrors(input, errorDevices);
  const list = applyInferredVariant(input, diagnoses);
  return { list, columns: fitList(devices, list), diagnoses };
}

/** @type {(columns: readonly TileColumn[], row: number) => boolean} */
export const fitsAllColumns = (columns, row) =>
  columns.every(({ blocksPerSm }) => blocksPerSm[row]);

/** @param {readonly TileColumn[]} columns A config counts if it fits all of them. */
export const countFitting = (columns) =>
  columns[0]?.blocksPerSm.filter((_, row) => fitsAllColumns(columns, row)).length ?? 0;

/**
 * Whether the rules cannot establish that a config fails, so that pruning has to keep it.
 * @param {Prediction | Rejection} result
 */
export const isUndetermined = (result) =>
  result.refusal
    ? result.fits === null
    : result.cautions.some(({ code }) => code === 'unusual-loop');

/**
 * @param {TileList} list
 * @param {readonly TileColumn[]} columns The predictions for `list`.
 */
export const pruneByColumns = (list, columns) =>
  list.prune((_, i) =>
    columns.every(({ blocksPerSm, at }) => blocksPerSm[i] || isUndetermined(at(i))),
  );

/**
 * The text of `list`, in its original format, without the configs that do not fit every device.
 * @param {TileList} list
 * @param {readonly DeviceInput[]} devices
 */
export const pruneTiles = (list, devices) => pruneByColumns(list, fitList(devices, list));
