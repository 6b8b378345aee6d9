import { createHeatMapChart } from '../../charts/heat-map.js';
import { renderChart } from '../chart-view.js';

/** @import { ResultContext } from '../context.js' */

export { viewStyles as styles } from '../controls/view-styles.js';

/** @param {ResultContext} context */
export const renderView = (context) => renderChart(createHeatMapChart(context), context, 'tall');
