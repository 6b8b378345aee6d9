// gpu-occupancy registers
import { getDevice } from '../../web/lib/devices.js';
import { formatDeviceName } from '../../web/lib/messages/outcome.js';
import { registerSplit } from '../../web/lib/register-split.js';
import { parseList } from '../../web/util/parse.js';
import { createInputError, EXIT_CODES } from '../exit.js';
import { formatJson, getOutputWidth, writeOutput } from '../output/streams.js';
import { wrapText } from '../output/text.js';

/** @import { Request } from '../flags.js' */

/** @param {Request} request */
export async function run({ positionals, flags }) {
  if (!positionals.length)
    throw createInputError("give each warpgroup's registers, such as 40,232,232");
  const { devices, kernel } = flags;
  const format = flags.getChoice('format', ['text', 'json']);
  const counts = positionals.flatMap((text) => parseList(text.replace(/,$/, '')));
  const splits = devices.map((device) => registerSplit(device, kernel, counts));

  const path = flags.getText('output');
  const lines = splits.flatMap(({ message }, i) =>
    wrapText(`${formatDeviceName(getDevice(devices[i]))}: ${message}`, getOutputWidth(path)),
  );
  const data = splits.length > 1 ? splits : splits[0];
  await writeOutput([format === 'json' ? formatJson(data) : `${lines.join('\n')}\n`], path);
  return EXIT_CODES.ok;
}
