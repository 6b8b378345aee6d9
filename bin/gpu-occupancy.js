#!/usr/bin/env node
import { OccupancyError } from '../web/util/error.js';
import { toKebabCase } from '../web/util/format.js';
import { getAddressSpaceLimit, needsRestart, restartWithBoundsChecks } from './address-space.js';
import { parseCommandLine } from './arguments.js';
import { COMMANDS, listOptions } from './command-table.js';
import { EXIT_CODES } from './exit.js';
import { checkOutputIsNotInput, getFileStats } from './files.js';
import { printToStderr, writeOutput } from './output/streams.js';

/** The errors that a shortage of address space causes. */
const MEMORY_ERRORS = ['wasm-blocked', 'out-of-memory'];

function reportAddressSpaceLimit() {
  const size = `${(Number(getAddressSpaceLimit()) / 2 ** 30).toFixed(1)} GB`;
  printToStderr(
    `gpu-occupancy: out of address space, which ulimit -v limits to ${size}; raise that limit`,
  );
  return EXIT_CODES.badInput;
}

/** @param {string[]} args */
async function main(args) {
  if (needsRestart()) return (await restartWithBoundsChecks()) ?? reportAddressSpaceLimit();
  const request = parseCommandLine(args);
  if (request.flags.has('help') || request.flags.has('version')) {
    const { formatHelp } = await import('./help.js');
    await writeOutput(formatHelp(request));
    return EXIT_CODES.ok;
  }
  // Pruning a list of configs in place is the only intended overwrite.
  const inputs = request.flags.has('prune')
    ? []
    : request.positionals.filter((path) => getFileStats(path));
  checkOutputIsNotInput(request.flags.getText('output'), [...inputs, 0], 'output');
  const { run } = await COMMANDS[request.command].load();
  return run(request);
}

/**
 * The library's message, with the flag instead of the invalid key.
 * @param {OccupancyError} error
 */
function formatError({ message, reason, key = '', predicate, limit, code }) {
  if (limit && code === 'incomplete-device')
    return `${reason}; name a product or give --set ${limit}=N`;
  const flag = toKebabCase(key);
  const isFlag =
    predicate && Object.values(COMMANDS).some((command) => flag in listOptions(command));
  return isFlag ? `--${flag} ${predicate}` : message;
}

/** @param {unknown} error */
function reportFailure(error) {
  const isOutOfMemory =
    error instanceof OccupancyError
      ? MEMORY_ERRORS.includes(error.code)
      : error instanceof RangeError;
  if (isOutOfMemory && getAddressSpaceLimit()) return reportAddressSpaceLimit();
  if (error instanceof OccupancyError) {
    printToStderr(`gpu-occupancy: ${formatError(error)}`);
    return EXIT_CODES.badInput;
  }
  // Node's own exit code for a crash is 1, which means a failed gate.
  console.error('gpu-occupancy: internal error\n', error);
  return EXIT_CODES.internalError;
}

main(process.argv.slice(2))
  .catch(reportFailure)
  .then((code) => {
    process.exitCode = code;
  });
