// How the classic script finds the views in its secondary bundle.
export const SECONDARY_BUNDLE_FILE = 'gpu-occupancy-tiles.js';

/** The bundle publishes its views under this global, since a classic script has no exports. */
export const VIEWS_GLOBAL = Symbol.for('gpu-occupancy.views');
