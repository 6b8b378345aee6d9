// Loads the largest views where the bundler or the browser does the code splitting.
export const loadTiles = () => import('../views/tiles.js');
export const loadGpus = () => import('../views/gpus.js');
