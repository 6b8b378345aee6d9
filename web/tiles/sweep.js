// Builds a list of configs from every combination of some lists of values.
import { checkTileConfig, getOperation } from '../lib/tiles.js';
import { checkObject } from '../util/checks.js';
import { OccupancyError } from '../util/error.js';
import { formatNumber } from '../util/format.js';
import { formatConfigCall } from './format-config.js';
import { createListWarning } from './messages.js';

/** @import { TileConfig, TileList } from './types.js' */

/** @typedef {{ [Key in keyof TileConfig]: TileConfig[Key] | NonNullable<TileConfig[Key]>[] }} Sweep */

const MAX_CONFIGS = 100_000;

/** @param {number} count */
export function checkConfigCount(count) {
  if (count <= MAX_CONFIGS) return;
  const message = `there are at least ${formatNumber(count)} configs, above the maximum of ${formatNumber(MAX_CONFIGS)}; use fewer values`;
  throw new OccupancyError('too-large', message);
}

/**
 * The Cartesian product of `lists`. The last list varies fastest.
 * @template T
 * @param {T[][]} lists
 */
export function computeProduct(lists) {
  checkConfigCount(lists.reduce((count, list) => count * list.length, 1));
  return lists.reduce(
    (/** @type {T[][]} */ rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])),
    [[]],
  );
}

/**
 * @param {Sweep} sweep A config in which any value may be a list. The last key varies fastest.
 * @returns {TileList}
 */
export function sweepTiles(sweep) {
  checkObject('sweep', sweep);
  const axes = Object.entries(sweep).filter(([, values]) => values != null);
  const typeIsAssumed = !sweep.type;
  const entries = computeProduct(axes.map(([, values]) => [values].flat())).map((row, index) => {
    const values = Object.fromEntries(axes.map(([key], axis) => [key, row[axis]]));
    checkTileConfig(values);
    const defaults = { operation: getOperation(values), type: 'fp16' };
    const config = /** @type {TileConfig} */ ({ ...defaults, ...values });
    return { config, line: index + 1, label: null, typeIsAssumed, hasRun: false };
  });
  return {
    entries,
    unread: [],
    notes: typeIsAssumed ? [createListWarning('assumed-type')] : [],
    errors: [],
    prune(keep) {
      const remaining = entries.filter(keep);
      const text = remaining.map(({ config }) => `${formatConfigCall(config)},\n`).join('');
      return { text, removed: entries.length - remaining.length, stuckLines: [] };
    },
  };
}
