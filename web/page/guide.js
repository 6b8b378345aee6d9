// The script of guide.html.
import { registerServiceWorker } from './offline.js';

registerServiceWorker();
