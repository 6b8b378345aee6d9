// gpu-occupancy calculate
import { resolveBlockSize } from '../../web/lib/block-size.js';
import { getDevice } from '../../web/lib/devices.js';
import { assess, validateSmCount } from '../../web/lib/launch.js';
import { parseExtent, parsePercent } from '../../web/util/parse.js';
import { createInputError, EXIT_CODES } from '../exit.js';
import { isStdinRedirected } from '../files.js';
import { formatJson, getOutputWidth, printToStderr, writeOutput } from '../output/streams.js';
import { formatCalculation } from '../output/verdict.js';

/** @import { DeviceInput, Kernel, LaunchOptions } from '../../web/lib/index.js' */
/** @import { Request } from '../flags.js' */
/** @import { Calculation } from '../output/verdict.js' */

/** @type {(device: DeviceInput, input: Kernel, launch: LaunchOptions) => Calculation} */
function calculateKernel(device, input, launch) {
  const properties = getDevice(device);
  if ((launch.grid ?? launch.items) !== undefined) validateSmCount(properties);
  const { blockSize, recommendation } = resolveBlockSize(device, input, { items: launch.items });
  const kernel = { ...input, blockSize };
  return { ...assess(device, kernel, launch), recommendation, kernel, device: properties };
}

/**
 * The documented JSON: the keys of the result and of the verdict, and `advice` as `advise` returns it.
 * @param {Calculation} calculation
 */
function toJsonData(calculation) {
  const { blocksPerSm, changes, headroom, requirements } = calculation;
  const advice = { blocksPerSm, changes, headroom, code: requirements.map(({ line }) => line) };
  return { ...calculation.result, ...calculation, advice };
}

/** @param {Request} request */
export async function run({ flags, isNamed }) {
  const { devices, kernel } = flags;
  const minimum = flags.parse('min-occupancy', parsePercent);
  const format = flags.getChoice('format', ['text', 'json']);
  const path = flags.getText('output');
  if (flags.has('items') && flags.has('grid'))
    throw createInputError('give --items or --grid, not both');
  if (flags.has('cooperative') && !flags.has('items') && !flags.has('grid')) {
    throw createInputError('--cooperative needs --grid or --items');
  }
  const launch = {
    items: flags.parse('items', parseExtent),
    grid: flags.parse('grid', parseExtent),
    cooperative: flags.has('cooperative'),
    nonPortableCluster: !flags.has('no-non-portable-cluster'),
  };
  const calculations = devices.map((device) => calculateKernel(device, kernel, launch));
  const text =
    format === 'json'
      ? formatJson(
          calculations.length > 1 ? calculations.map(toJsonData) : toJsonData(calculations[0]),
        )
      : calculations
          .map((calculation) => formatCalculation(calculation, getOutputWidth(path)))
          .join('\n\n');
  await writeOutput([text], path);

  if (!isNamed && !flags.has('registers') && isStdinRedirected()) {
    printToStderr(
      'This is a calculation from the options alone. To report on standard input, add "-".',
    );
  }
  if (minimum === undefined) return EXIT_CODES.ok;
  const [{ evaluateCalculations }, { printGateVerdict }] = await Promise.all([
    import('../../web/report/checks/calculation.js'),
    import('../gate.js'),
  ]);
  return printGateVerdict(evaluateCalculations(calculations, minimum, launch.cooperative));
}
