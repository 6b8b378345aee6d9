// Stores the page's state in the URL fragment, and groups edits into history entries.
import { formatFragment, parseFragment } from '../elements/state/links.js';
import { VIEW_NAMES } from '../elements/tabs.js';

/** @import { State } from '../elements/state/links.js' */

/** The `view` of the kernel table, which belongs to the page and not to the element. */
export const KERNELS_VIEW = 'kernels';

/** A longer value, such as pasted Triton configs, is stored in `history.state` and not in the URL. */
const MAX_VALUE_LENGTH = 100_000;
const RETRY_DELAY_MS = 1000;

/** The keys of the latest keystroke. Consecutive keystrokes in one field share a history entry. */
let typingKeys = '';
/** @type {ReturnType<typeof setTimeout> | undefined} */
let retryTimer;

/** @param {State} state */
export function splitState(state) {
  /** @type {{ linked: State, omitted: State }} */
  const parts = { linked: {}, omitted: {} };
  for (const [key, value] of Object.entries(state)) {
    parts[value?.length > MAX_VALUE_LENGTH ? 'omitted' : 'linked'][key] = value;
  }
  return parts;
}

/** Makes the next edit push a new entry, so that Back returns to the current state. */
export function endHistoryEntry() {
  typingKeys = '';
}

/**
 * @param {State} state
 * @param {string} [typedKeys] The keys that changed, if a keystroke changed them.
 */
export function writeUrlState(state, typedKeys = '') {
  const { linked, omitted } = splitState(state);
  const fragment = `#${formatFragment(linked)}`;
  const isSameEntry = fragment === location.hash || (typedKeys && typedKeys === typingKeys);
  clearTimeout(retryTimer);
  try {
    history[isSameEntry ? 'replaceState' : 'pushState'](omitted, '', fragment);
  } catch {
    // Browsers rate-limit history updates, and key repeat exceeds the limit.
  }
  if (fragment === location.hash) typingKeys = typedKeys;
  else retryTimer = setTimeout(writeUrlState, RETRY_DELAY_MS, state, typedKeys);
}

/** @param {string[]} extraKeys Accepted in addition to `STATE_KEYS`. */
export function readUrlState(extraKeys) {
  clearTimeout(retryTimer);
  endHistoryEntry();
  const { state, invalidEntries } = parseFragment(location.hash, extraKeys);
  if (state.view && ![...VIEW_NAMES, KERNELS_VIEW].includes(state.view)) {
    invalidEntries.push(`view=${state.view}`);
    delete state.view;
  }
  return { state: /** @type {State} */ ({ ...state, ...history.state }), invalidEntries };
}
