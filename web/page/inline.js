// Inlined in the HTML, so it runs before the first paint even if the other scripts fail to load.
import { showLoadError } from './load-error.js';

// A fragment specifies other inputs, so the prerendered example is hidden.
document.documentElement.classList.toggle('has-fragment', location.hash.length > 1);

addEventListener(
  'error',
  ({ target }) => target instanceof HTMLScriptElement && showLoadError(),
  true,
);
