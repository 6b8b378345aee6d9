// Loads the largest views for the classic script, which cannot be code-split, from a secondary bundle.
import { OccupancyError } from '../../util/error.js';
import { SECONDARY_BUNDLE_FILE, VIEWS_GLOBAL } from './constants.js';

/** `document.currentScript` is set only during the script's initial evaluation. */
const scriptUrl = /** @type {HTMLScriptElement | null} */ (document.currentScript)?.src;
let attemptCount = 0;

/** @param {'tiles' | 'gpus'} name */
async function loadView(name) {
  // The page may have loaded the bundle with a <script> tag, as it must on file://.
  if (!(VIEWS_GLOBAL in globalThis)) {
    // A browser caches a failed import by URL, so each attempt has its own fragment.
    const file = `${SECONDARY_BUNDLE_FILE}#${attemptCount++}`;
    await import(new URL(file, scriptUrl || document.baseURI).href).catch(() => {
      const message = `This view could not be loaded. It needs ${SECONDARY_BUNDLE_FILE}, in the same directory as gpu-occupancy.js.`;
      throw new OccupancyError('missing-file', message);
    });
  }
  return Reflect.get(globalThis, VIEWS_GLOBAL)[name];
}

export const loadTiles = () => loadView('tiles');
export const loadGpus = () => loadView('gpus');
