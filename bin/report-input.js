// Turns paths, standard input and flags into the inputs and options of the report pipeline.
import { inspect } from '../web/inspect/index.js';
import { inspectPaths } from '../web/inspect/node.js';
import { CONFIG_FILE_NAME, parseKernelKeys, parseSettings } from '../web/report/config.js';
import { evaluateReport, formatDiagnostics, loadReport } from '../web/report/pipeline.js';
import { validateQuery } from '../web/report/query.js';
import { escapeControls } from '../web/util/escape.js';
import { formatCount, formatList } from '../web/util/format.js';
import { createInputError } from './exit.js';
import { checkOutputIsNotInput, getFileStats } from './files.js';
import { printToStderr } from './output/streams.js';
import { ProgressLine } from './progress.js';
import { MAX_TEXT_BYTES, parseFile, readLimitedBytes } from './text-file.js';

/** @import { InspectOptions, InspectResult } from '../web/inspect/index.js' */
/** @import { FileInput, LoadOptions } from '../web/report/pipeline.js' */
/** @import { Row } from '../web/report/row.js' */
/** @import { Diagnostic } from '../web/util/diagnostic.js' */
/** @import { Flags } from './flags.js' */

/** @param {number} bytes */
const formatMegabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;

/** @param {ProgressLine} progress */
async function readStdin(progress) {
  const bytes = await readLimitedBytes('-', MAX_TEXT_BYTES, (size) => {
    if (!process.stdin.isTTY) progress.showText(`Reading standard input: ${formatMegabytes(size)}`);
  });
  if (bytes) return bytes;
  const limit = formatMegabytes(MAX_TEXT_BYTES);
  throw createInputError(`standard input is over the limit of ${limit}; give it as a file`);
}

/** @param {Flags} flags */
function getConfigPath(flags) {
  if (!flags.has('no-config'))
    return flags.getText('config') ?? (getFileStats(CONFIG_FILE_NAME) && CONFIG_FILE_NAME);
  if (flags.has('config')) throw createInputError('give --config or --no-config, not both');
  return undefined;
}

/** @type {(flags: Flags, inputPaths: (string | undefined)[]) => void} */
function checkOutputPaths(flags, inputPaths) {
  const [output, savedBaseline, baseline] = ['output', 'save-baseline', 'baseline'].map((name) =>
    flags.getText(name),
  );
  checkOutputIsNotInput(output, [...inputPaths, baseline, savedBaseline], 'output');
  checkOutputIsNotInput(savedBaseline, inputPaths, 'save-baseline');
}

/**
 * Validates every option before any input is read, since reading may take long.
 * @param {Flags} flags
 * @returns {LoadOptions & { filter?: string }}
 */
export function parseReportOptions(flags, { usesConfig = true } = {}) {
  const configPath = usesConfig ? getConfigPath(flags) : undefined;
  checkOutputPaths(flags, [configPath]);
  parseKernelKeys(flags.kernel);
  return {
    settings: configPath ? parseFile('the config file', configPath, parseSettings) : null,
    devices: flags.get('device'),
    kernel: flags.kernel,
    filter: flags.parse('filter', validateQuery, flags.get('filter')?.join(' ')),
  };
}

/** Files, directories and standard input, as a `FileInput` of the pipeline. */
export class PathInput {
  /** @type {Buffer | undefined} Standard input, once it has been read. */
  stdin;
  #paths;
  #flags;

  /**
   * @param {string[]} paths `-` is standard input, which is also the default.
   * @param {Flags} flags
   */
  constructor(paths, flags) {
    if (!paths.length && process.stdin.isTTY) {
      throw createInputError(
        'give a file or directory to report on, or --device and --registers to calculate; see --help',
      );
    }
    this.#paths = paths;
    this.#flags = flags;
  }

  /** @param {string} [file] */
  isNamed(file) {
    return this.#paths.includes(file ?? '-');
  }

  /** @type {FileInput['read']} */
  async read(devices) {
    const progress = new ProgressLine();
    /** @type {InspectOptions} */
    const options = { device: devices };
    if (progress.isEnabled) {
      options.onProgress = ({ done, total }) =>
        progress.showText(
          `Reading ${formatMegabytes(total)}: ${Math.floor((100 * done) / (total || 1))}%`,
        );
    }
    const paths = this.#paths.filter((path) => path !== '-');
    /** @type {InspectResult[]} */
    const results = [];
    try {
      if (!paths.length || this.#paths.includes('-')) this.stdin ??= await readStdin(progress);
      if (paths.length) results.push(await inspectPaths(paths, options));
      if (this.stdin) results.push(await inspect(this.stdin, options));
    } finally {
      progress.clearText();
    }
    const kernels = results[0].kernels.concat(results[1]?.kernels ?? []);
    // Which files of a directory are inputs is known only now.
    const files = new Set(
      kernels.map(({ file, member }) => (member ? file?.slice(0, -member.length - 1) : file)),
    );
    checkOutputPaths(this.#flags, [...files]);
    return {
      kernels,
      warnings: results.flatMap(({ warnings }) => warnings),
      gpus: results.flatMap(({ gpus = [] }) => gpus),
    };
  }
}

/**
 * @param {readonly Diagnostic[]} diagnostics
 * @param {boolean} hasResult Without a result, they are the cause of the failure.
 */
export function printDiagnostics(diagnostics, hasResult) {
  const prefix = hasResult ? 'warning' : 'gpu-occupancy';
  for (const text of formatDiagnostics(diagnostics, hasResult)) printToStderr(`${prefix}: ${text}`);
}

/**
 * The rows that `--filter` keeps, for a command that runs no gate.
 * @param {string[]} paths
 * @param {Flags} flags
 * @param {{ usesConfig?: boolean }} [configOptions]
 */
export async function readRows(paths, flags, configOptions) {
  const options = parseReportOptions(flags, configOptions);
  const report = await loadReport({ current: new PathInput(paths, flags) }, options);
  const hasKernels = report.current.rows.length > 0;
  printDiagnostics(report.diagnostics, hasKernels);
  return { rows: evaluateReport(report, { ...options, gate: null }).rows, hasKernels };
}

/** @param {Row} row */
const formatTitle = ({ shortName, target }) =>
  escapeControls(target ? `${shortName} (${target})` : shortName);

/**
 * The only kernel in these files that the filter keeps.
 * @param {string[]} paths
 * @param {Flags} flags
 */
export async function readSingleKernel(paths, flags) {
  const { rows, hasKernels } = await readRows(paths, flags);
  const [row] = rows;
  if (!row)
    throw createInputError(hasKernels ? 'no kernel matches the filter' : 'no kernel was found');
  if (rows.length > 1) {
    const examples = formatList([...new Set(rows.slice(0, 3).map(formatTitle))], 'and');
    throw createInputError(
      `there are ${formatCount(rows.length, 'kernel')}, such as ${examples}; choose one with --filter`,
    );
  }
  return {
    title: formatTitle(row),
    kernel: row.assessment.input,
    lacksDynamicShared: row.unknown.includes('dynamicShared'),
  };
}
