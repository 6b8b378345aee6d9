// gpu-occupancy diff
import { isGated } from '../../web/report/checks/rows.js';
import { evaluateReport, loadReport } from '../../web/report/pipeline.js';
import { isBaselineFile, readBaseline } from '../baseline-file.js';
import { createInputError, EXIT_CODES } from '../exit.js';
import { parseGateFlags, printGateVerdict } from '../gate.js';
import { createDiffDocument } from '../output/diff.js';
import { parseLayout, writeDocument } from '../output/document.js';
import { PathInput, parseReportOptions, printDiagnostics } from '../report-input.js';

/** @import { Request } from '../flags.js' */

/** @param {Request} request */
export async function run({ positionals, flags }) {
  if (positionals.length !== 2) {
    throw createInputError(
      `"diff" takes two files or directories, the old build and the new one, not ${positionals.length}`,
    );
  }
  if (positionals.every((path) => path === '-'))
    throw createInputError('only one of the two can be standard input');
  const layout = parseLayout(flags);
  const checks = { ...parseGateFlags(flags), noRegressions: flags.has('no-regressions') };
  const options = parseReportOptions(flags);
  const [previous, current] = positionals.map((path) =>
    isBaselineFile(path) ? readBaseline(path) : new PathInput([path], flags),
  );
  const report = await loadReport({ current, previous }, options);
  const emptyIndex = [report.previous, report.current].findIndex((side) => !side?.rows.length);
  if (emptyIndex >= 0) {
    printDiagnostics(report.diagnostics, false);
    throw createInputError(
      `${positionals[emptyIndex]} has no kernels, so there is nothing to compare`,
    );
  }

  // The config file's budgets alone do not make a diff a gate.
  const hasGate = checks.noRegressions || isGated(checks);
  const { gate, getDiff } = evaluateReport(report, { ...options, gate: hasGate ? checks : null });
  if (!layout.isQuiet)
    await writeDocument(createDiffDocument(getDiff(), gate, report.diagnostics, layout), layout);
  printDiagnostics(report.diagnostics, true);
  return gate ? printGateVerdict(gate) : EXIT_CODES.ok;
}
