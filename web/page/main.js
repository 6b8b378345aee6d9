// The element renders as soon as it is defined, so the core is loaded first.
import { fetchCore } from './core.js';
import { showLoadError } from './load-error.js';

fetchCore()
  .then(() => import('./app.js'))
  .catch(showLoadError);
