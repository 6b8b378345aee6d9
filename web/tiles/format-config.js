// Formats a config as text, and as Python.
import { formatCount, formatList } from '../util/format.js';
import { TILE_SIZE_KEYS, TILE_SIZES } from './options.js';

/** @import { TileConfig } from './types.js' */

const MAX_LISTED_ALTERNATIVES = 3;

/**
 * Such as "128×256×64", or "128×64, D=128" for attention.
 * @param {TileConfig} config
 */
export function formatTileShape({ operation, blockM, blockN, blockK, headDim }) {
  if (blockM == null || blockN == null) return `${operation}`.replace('-', ' ');
  return `${blockM}×${blockN}${headDim ? `, D=${headDim}` : blockK ? `×${blockK}` : ''}`;
}

/**
 * Such as "fp16 128×256×64, 8 warps, 3 stages".
 * @param {TileConfig} config
 */
export function formatConfig(config) {
  const { type = 'fp16', numWarps, numStages, persistent, ieee } = config;
  const parts = [
    `${type}${ieee && type === 'fp32' ? ' (ieee)' : ''} ${formatTileShape(config)}`,
    numWarps != null && formatCount(numWarps, 'warp'),
    numStages != null && formatCount(numStages, 'stage'),
    persistent && 'persistent',
  ];
  return parts.filter(Boolean).join(', ');
}

/**
 * Such as "It fits with num_stages=2, or with BLOCK_K=32."
 * @param {TileConfig} config
 * @param {TileConfig[]} alternatives
 */
export function formatAlternatives(config, alternatives) {
  const changes = alternatives.slice(0, MAX_LISTED_ALTERNATIVES).map((alternative) => {
    const changedKeys = TILE_SIZE_KEYS.filter((key) => alternative[key] !== config[key]);
    const settings = changedKeys.map((key) => `${TILE_SIZES[key][0]}=${alternative[key]}`);
    return formatList(settings, 'and');
  });
  return changes.length
    ? `It fits with ${changes.join(', or with ')}.`
    : 'No smaller config fits either.';
}

/** @param {TileConfig} config */
export function formatConfigCall(config) {
  const keys = TILE_SIZE_KEYS.filter((key) => config[key] != null);
  const isOption = (/** @type {string} */ key) => key.startsWith('num');
  const sizes = keys
    .filter((key) => !isOption(key))
    .map((key) => `'${TILE_SIZES[key][0]}': ${config[key]}`);
  const options = keys.filter(isOption).map((key) => `, ${TILE_SIZES[key][0]}=${config[key]}`);
  return `triton.Config({${sizes.join(', ')}}${options.join('')})`;
}
