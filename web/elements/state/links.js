// A calculator's state is text, as it was typed: the same in fields, attributes and links.
import { KERNEL_KEYS } from '../../lib/kernel.js';
import { toKebabCase } from '../../util/format.js';

/** @typedef {Record<string, string>} State */

/** The launch options, which the verdict also depends on. */
export const LAUNCH_KEYS = ['items', 'grid', 'cooperative', 'nonPortableCluster', 'memory'];

export const STATE_KEYS = [
  'device',
  ...KERNEL_KEYS,
  ...['limits', 'view', 'name', 'unknown', 'compare'],
  ...LAUNCH_KEYS,
  ...['floor', 'depth', 'maxDepth', 'workGroups'],
  ...['segments', 'format', 'operation', 'mapping', 'order', 'threadsPerSegment', 'elements'],
  ...['minThreadsPerSegment', 'maxThreadsPerSegment', 'segmentBlockSize', 'sliceSize'],
  ...['valueBytes', 'workItems', 'indexList', 'withArgument'],
  'split',
  ...['tileGpus', 'tileType', 'tileVariant', 'tileRows'],
  ...['blockM', 'blockN', 'blockK', 'headDim', 'numWarps', 'numStages', 'tiles'],
];

/**
 * The URL fragment, without its "#", which browsers never send to a server.
 * @param {State} state
 */
export function formatFragment(state) {
  const entries = STATE_KEYS.filter((key) => key in state).map((key) => [
    toKebabCase(key),
    state[key],
  ]);
  // These characters are valid in a fragment, and more readable unescaped.
  return `${new URLSearchParams(entries)}`.replace(/%(2C|3A|3B|40)/g, decodeURIComponent);
}

/**
 * The URL that opens `state` in the calculator at `page`, or undefined if `page` is invalid.
 * @param {string | undefined} page
 * @param {State} state
 */
export function createPageUrl(page, state) {
  // Rejects other schemes, such as javascript:.
  if (!page || /^(?!https?:|file:)[^/#?]*:/i.test(page.trim())) return undefined;
  return `${page.split('#')[0]}#${formatFragment(state)}`;
}

/**
 * @param {string} fragment
 * @param {string[]} [extraKeys]
 */
export function parseFragment(fragment, extraKeys = []) {
  /** @type {State} */
  const state = {};
  const invalidEntries = [];
  for (const [name, text] of new URLSearchParams(fragment.replace(/^#/, ''))) {
    const key = [...STATE_KEYS, ...extraKeys].find((known) => toKebabCase(known) === name);
    if (key && !(key in state)) state[key] = text;
    else invalidEntries.push(text ? `${name}=${text}` : name);
  }
  return { state, invalidEntries };
}
