// The gate's flags, and its verdict as text and an exit code.
import { verdictLines } from '../web/report/gate.js';
import { parseBytes, parsePercent } from '../web/util/parse.js';
import { EXIT_CODES } from './exit.js';
import { printToStderr } from './output/streams.js';

/** @import { GateVerdict } from '../web/report/gate.js' */
/** @import { Flags } from './flags.js' */

/** @param {Flags} flags */
export const parseGateFlags = (flags) => ({
  minOccupancy: flags.parse('min-occupancy', parsePercent),
  maxSpills: flags.has('no-spills') ? 0 : flags.parse('max-spills', parseBytes),
  allowUnknown: flags.has('allow-unknown'),
});

/**
 * Prints the verdict, and returns the exit code.
 * @param {GateVerdict} verdict
 */
export function printGateVerdict(verdict) {
  const [summaryLine, ...details] = verdictLines(verdict);
  printToStderr(summaryLine, ...details.map((line) => `  - ${line}`));
  return verdict.passed ? EXIT_CODES.ok : EXIT_CODES.gateFailed;
}
