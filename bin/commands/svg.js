// gpu-occupancy svg
import { comparisonSvg, curveSvg, heatMapSvg } from '../../web/charts/svg.js';
import { resolveBlockSize } from '../../web/lib/block-size.js';
import { KEY_DESCRIPTIONS } from '../../web/lib/messages/keys.js';
import { toKebabCase } from '../../web/util/format.js';
import { parseCount } from '../../web/util/parse.js';
import { createInputError, EXIT_CODES } from '../exit.js';
import { printToStderr, writeOutput } from '../output/streams.js';
/** @import { KernelKey } from '../../web/lib/types.js' */

/** @param {import('../flags.js').Request} request */
export async function run({ flags }) {
  const { devices } = flags;
  const keys = /** @type {KernelKey[]} */ (Object.keys(KEY_DESCRIPTIONS));
  const axisNames = keys.map(toKebabCase);
  const key = keys[axisNames.indexOf(flags.getChoice('over', axisNames))];
  const options = {
    theme: flags.getChoice('theme', /** @type {const} */ (['auto', 'light', 'dark'])),
    width: flags.parse('width', parseCount),
    height: flags.parse('height', parseCount),
  };
  const isHeatMap = flags.has('heat-map');
  if (isHeatMap && (devices.length > 1 || flags.has('over'))) {
    throw createInputError('--heat-map takes one --device and no --over');
  }
  const { blockSize, recommendation } = resolveBlockSize(devices[0], flags.kernel);
  const kernel = { ...flags.kernel, blockSize };

  let svg;
  if (isHeatMap) svg = heatMapSvg(devices[0], kernel, options);
  else if (devices.length > 1) svg = comparisonSvg(devices, kernel, key, options);
  else svg = curveSvg(devices[0], kernel, key, options);
  await writeOutput([`${svg.trimEnd()}\n`], flags.getText('output'));
  if (recommendation)
    printToStderr(
      `With no --block-size, the chart is for the ${recommendation.blockSize ? 'recommended' : 'default'} ${blockSize}.`,
    );
  return EXIT_CODES.ok;
}
