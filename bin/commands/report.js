// gpu-occupancy report
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isGated } from '../../web/report/checks/rows.js';
import { evaluateReport, loadReport, resolveDefaults } from '../../web/report/pipeline.js';
import { getColumn } from '../../web/report/query.js';
import { summarise } from '../../web/report/summary.js';
import { isTileText } from '../../web/tiles/detect.js';
import { formatCount } from '../../web/util/format.js';
import {
  checkBaselineIsReplaceable,
  checkSameDefaults,
  readBaseline,
  saveBaseline,
} from '../baseline-file.js';
import { createInputError, EXIT_CODES } from '../exit.js';
import { getFileStats } from '../files.js';
import { parseGateFlags, printGateVerdict } from '../gate.js';
import { parseLayout, writeDocument } from '../output/document.js';
import { createReportDocument } from '../output/report.js';
import { printToStderr } from '../output/streams.js';
import { PathInput, parseReportOptions, printDiagnostics } from '../report-input.js';
import { parseFile } from '../text-file.js';

/** @import { Request } from '../flags.js' */

const MAX_TRITON_TEXT_BYTES = 1e6;

/**
 * The text of the only input, if it is Triton's error or a list of its configs.
 * @type {(paths: string[], input: PathInput) => string | null}
 */
function readTritonText(paths, { stdin }) {
  if (paths.length > 1) return null;
  const stats = stdin ? undefined : getFileStats(paths[0]);
  let text = '';
  if (stdin && stdin.length <= MAX_TRITON_TEXT_BYTES) text = legacyHookDecode(stdin);
  if (stats?.isFile() && stats.size <= MAX_TRITON_TEXT_BYTES)
    text = parseFile('the file', paths[0], String);
  return isTileText(text) ? text : null;
}

/** @param {string} text A column, with `-` before it for descending order. */
const parseSort = (text) => ({
  key: getColumn(text.replace(/^-/, '')).key,
  descending: text[0] === '-',
});

/** @param {Request} request */
export async function run(request) {
  const { positionals, flags } = request;
  const layout = parseLayout(flags);
  const options = parseReportOptions(flags);
  const sort = flags.parse('sort', parseSort);
  const [baselinePath, savePath] = [flags.getText('baseline'), flags.getText('save-baseline')];
  if (savePath) checkBaselineIsReplaceable(savePath);
  const previous = baselinePath ? readBaseline(baselinePath) : undefined;
  if (baselinePath && previous) checkSameDefaults(baselinePath, previous, resolveDefaults(options));
  const checks = { ...parseGateFlags(flags), records: Boolean(savePath) };
  const hasGate = Boolean(previous) || isGated({ ...checks, settings: options.settings });
  if (flags.has('check') && !hasGate) {
    throw createInputError(
      '--check has nothing to check; give --baseline, --min-occupancy or --no-spills, or a config file with a minimum or a spill budget',
    );
  }

  const current = new PathInput(positionals, flags);
  const report = await loadReport({ current, previous }, options);
  const { rows: allRows, gpus } = report.current;
  // Triton's text goes to the tiles command, except that JSON and CSV always have a report's fields.
  const mayBeTriton =
    ['table', 'markdown'].includes(layout.format) &&
    !hasGate &&
    allRows.every((row) => row.excessShared !== null);
  const tritonText = mayBeTriton && readTritonText(positionals, current);
  if (tritonText) return (await import('./tiles.js')).runOnText(tritonText, request);

  const result = evaluateReport(report, { ...options, sort, gate: checks });
  const { gate } = result;
  if (!layout.isQuiet) {
    const rows = result.getSortedRows();
    const summary = flags.has('summary') ? summarise(rows) : null;
    const visible = summary ? [] : rows.slice(0, layout.limit);
    const hasDetails = flags.has('details');
    await writeDocument(
      createReportDocument({ report, rows, visible, summary, hasDetails, gate, layout }),
      layout,
    );
  }
  const hasResult = allRows.length > 0 || gpus.some(({ device }) => device);
  printDiagnostics(report.diagnostics, hasResult);
  if (allRows.length && !result.rows.length)
    printToStderr(`The filter keeps none of ${formatCount(allRows.length, 'kernel')}.`);
  if (!gate) return hasResult ? EXIT_CODES.ok : EXIT_CODES.badInput;
  const exitCode = printGateVerdict(gate);
  if (savePath) await saveBaseline(savePath, gate, report.defaults);
  return exitCode;
}
