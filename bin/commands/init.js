// gpu-occupancy init
import { dirname, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CONFIG_FILE_NAME } from '../../web/report/config.js';
import { settingsFromProfile } from '../../web/report/config-from-profile.js';
import { JsonList, serializeJson } from '../../web/report/json.js';
import { formatCount } from '../../web/util/format.js';
import { createInputError, EXIT_CODES } from '../exit.js';
import { getFileStats } from '../files.js';
import { printToStderr, writeOutput } from '../output/streams.js';
import { readRows } from '../report-input.js';

/** @import { Request } from '../flags.js' */

const SCHEMA_PATH = fileURLToPath(new URL('../../gpu-occupancy.schema.json', import.meta.url));

/**
 * Undefined unless this package is inside the project, since any other path is valid on one machine only.
 * @param {string} configPath
 */
function getRelativeSchemaPath(configPath) {
  const segments = relative(dirname(configPath), SCHEMA_PATH).split(sep);
  return segments[0] === '..' || segments[0].endsWith(':') ? undefined : `./${segments.join('/')}`;
}

/** @param {Request} request */
export async function run({ positionals, flags }) {
  const path = flags.getText('output') ?? CONFIG_FILE_NAME;
  const existing = getFileStats(path);
  if (existing?.isFile() && existing.size) {
    throw createInputError(
      `${path} exists already; give --output another file name, or - to see the entries`,
    );
  }
  const { rows } = await readRows(positionals, flags, { usesConfig: false });
  const { devices, kernels } = settingsFromProfile(rows);
  if (!kernels.length) {
    throw createInputError(
      'no launches were found; give a profile, such as a report from Nsight Compute or a PyTorch trace',
    );
  }
  const config = {
    $schema: getRelativeSchemaPath(path),
    devices: flags.get('device') ?? devices,
    kernels: new JsonList(kernels),
  };
  await writeOutput(serializeJson(config), path);
  if (path !== '-') {
    printToStderr(
      `Wrote the launches of ${formatCount(kernels.length, 'kernel')} to ${path}.`,
      'To gate on them, add "minOccupancy" or "maxSpills" to it, or run with --save-baseline.',
    );
  }
  return EXIT_CODES.ok;
}
