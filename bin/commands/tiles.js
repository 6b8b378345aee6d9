// gpu-occupancy tiles
import { formatPruneResult, listFootnotes } from '../../web/tiles/format-matrix.js';
import { evaluateTileGate } from '../../web/tiles/gate.js';
import { buildMatrix, pruneByColumns } from '../../web/tiles/matrix.js';
import { createInputError, EXIT_CODES } from '../exit.js';
import { printGateVerdict } from '../gate.js';
import { parseLayout, writeDocument } from '../output/document.js';
import { printToStderr, writeOutput } from '../output/streams.js';
import { createTilesDocument } from '../output/tiles-document.js';
import { isDirectory, parseInput, readInputs, selectNonEmptyInputs } from '../tiles-input.js';

/** @import { TileMatrix } from '../../web/tiles/matrix.js' */
/** @import { Flags, Request } from '../flags.js' */
/** @import { TileInput } from '../tiles-input.js' */

/** @param {Request} request */
function checkFlags({ positionals, flags }) {
  const deviceFlag = ['check', 'prune', 'set'].find((name) => flags.has(name));
  if (deviceFlag && !flags.has('device'))
    throw createInputError(`--${deviceFlag} needs a GPU, such as --device H100`);
  if (flags.has('allow-unknown') && !flags.has('check'))
    throw createInputError('--allow-unknown needs --check');
  if (flags.has('prune') && flags.has('format'))
    throw createInputError("--prune keeps the input's format, so it takes no --format");
  if (flags.has('prune') && (positionals.length > 1 || positionals.some(isDirectory)))
    throw createInputError('--prune takes one file at a time');
}

/**
 * @param {TileMatrix} matrix
 * @param {string} [path]
 */
async function writePruned(matrix, path) {
  const { list, columns } = matrix;
  const result = pruneByColumns(list, columns);
  if (result.removed && result.removed === list.entries.length)
    throw createInputError('no config fits, so nothing was written');
  await writeOutput([result.text], path);
  printToStderr(formatPruneResult(list, result), ...listFootnotes(matrix));
}

/**
 * @param {TileInput[]} inputs
 * @param {Flags} flags
 */
async function runOnInputs(inputs, flags) {
  const layout = parseLayout(flags);
  const isGated = flags.has('check');
  const devices = flags.has('device') ? flags.devices : undefined;
  const matrices = inputs.map(({ file, list }) => ({
    file,
    ...buildMatrix(list, devices, devices),
  }));
  if (flags.has('prune')) await writePruned(matrices[0], layout.path);
  else await writeDocument(createTilesDocument(matrices, isGated, layout.width), layout);
  if (!isGated) return EXIT_CODES.ok;
  return printGateVerdict(evaluateTileGate(matrices, flags.has('allow-unknown')));
}

/** @param {Request} request */
export async function run(request) {
  checkFlags(request);
  return runOnInputs(await readInputs(request), request.flags);
}

/**
 * Runs the command on a text that the report command has read and detected as Triton's.
 * @param {string} text
 * @param {Request} request
 */
export function runOnText(text, { positionals, flags }) {
  const input = parseInput(text, positionals[0] ?? '-', flags);
  return runOnInputs(selectNonEmptyInputs([input], positionals), flags);
}
