// Inputs and options in; rows, diagnostics, diff and gate out. The page and the command both call this.
import { demangle } from '../inspect/index.js';
import { memoizeBy } from '../util/collections.js';
import { formatDiagnostic } from '../util/diagnostic.js';
import { formatList } from '../util/format.js';
import { judge } from './checks/rows.js';
import { settingsWarnings } from './config.js';
import { diffRows } from './diff.js';
import { filterRows, sortRows } from './query.js';
import { inDefaultOrder, reportRows } from './rows.js';

/** @import { InspectResult, ListedGpu } from '../inspect/index.js' */
/** @import { DeviceInput, Kernel } from '../lib/index.js' */
/** @import { Diagnostic } from '../util/diagnostic.js' */
/** @import { Baseline } from './baseline.js' */
/** @import { Row } from './row.js' */
/** @import { Budget, NameGetter, PlainRecord, Settings } from './types.js' */

/**
 * Logs, binaries and profiles, which the front end reads.
 * @typedef {object} FileInput
 * @property {(devices?: readonly DeviceInput[]) => Promise<InspectResult>} read Keeps the code that `devices` load.
 * @property {(file?: string) => boolean} isNamed Whether the user chose this file, and not only its directory.
 */
/** @typedef {FileInput | Baseline} ReportInput */

/**
 * @typedef {object} LoadOptions
 * @property {Settings | null} [settings]
 * @property {readonly DeviceInput[]} [devices] They take precedence over those of `settings`.
 * @property {Kernel} [kernel] Defaults for all kernels, which take precedence over those of `settings`.
 */

/** @typedef {{ rows: Row[], diagnostics: Diagnostic[], gpus: ListedGpu[] }} Side */

/**
 * @typedef {object} LoadedReport
 * @property {Side} current
 * @property {Side | undefined} previous
 * @property {boolean} hasBaseline Whether `previous` is a baseline.
 * @property {Settings | null | undefined} settings
 * @property {Kernel} defaults
 * @property {Diagnostic[]} diagnostics Of both sides.
 */

/**
 * @typedef {object} ViewOptions
 * @property {string} [filter]
 * @property {{ key: string, descending: boolean }} [sort]
 * @property {(Budget & { allowUnknown?: boolean, records?: boolean, noRegressions?: boolean }) | null} [gate]
 *   Null disables the gate, even that of the config file. `noRegressions` defaults to `hasBaseline`.
 */

/** @type {(options: LoadOptions) => Kernel} */
export const resolveDefaults = ({ settings, kernel }) => ({ ...settings?.defaults, ...kernel });

/**
 * The GPUs of listings such as nvidia-smi's. A build log that includes one only describes its machine.
 * @type {(result: InspectResult, input: FileInput) => DeviceInput[]}
 */
export function findListedDevices({ kernels, gpus = [] }, input) {
  const buildFiles = new Set(gpus.length ? kernels.map(({ file }) => file) : []);
  return gpus.flatMap(
    ({ file, device }) => (!buildFiles.has(file) && input.isNamed(file) && device) || [],
  );
}

/** @type {(input: ReportInput, options: LoadOptions, defaults: Kernel, nameOf: NameGetter) => Promise<Side>} */
async function loadSide(input, { settings, devices = settings?.devices }, defaults, nameOf) {
  // A baseline stores each kernel's launch and GPU, so the config file's entries are not applied.
  if ('records' in input)
    return { rows: reportRows(input.records, { ...defaults, nameOf }), diagnostics: [], gpus: [] };

  let result = await input.read(devices);
  const listed = devices || !result.kernels.length ? [] : findListedDevices(result, input);
  if (listed.length) {
    // The readers select the code that a GPU loads, so the files are read again.
    devices = listed;
    result = await input.read(devices);
  }
  const { kernels, warnings, gpus = [] } = result;
  const device = devices?.length === 1 ? devices[0] : undefined;
  const rows = reportRows(kernels, { ...defaults, device, devices, settings, nameOf });
  /** @type {Diagnostic[]} */
  const diagnostics = [...warnings];
  if (kernels.length && !rows.length) {
    const targets = formatList([...new Set(kernels.map(({ arch }) => `${arch}`))], 'and');
    const message = `no kernels: the profile is from ${targets}, and no GPU of that kind is named`;
    diagnostics.push({ code: 'no-kernels', severity: 'error', message });
  }
  return { rows, diagnostics, gpus };
}

/**
 * Reads the inputs, and makes every row.
 * @param {{ current: ReportInput, previous?: ReportInput }} inputs
 * @param {LoadOptions} options
 * @returns {Promise<LoadedReport>}
 */
export async function loadReport(inputs, options) {
  const { settings } = options;
  const defaults = resolveDefaults(options);
  // Both sides are calculated with the defaults that a baseline was saved with.
  for (const input of [inputs.previous, inputs.current]) {
    if (!input || !('assumed' in input)) continue;
    defaults.blockSize ??= input.assumed.blockSize;
    defaults.dynamicShared ??= input.assumed.dynamicShared;
  }
  // A baseline's records have no `displayName`, and a library repeats each name for every target.
  const nameOf = memoizeBy(
    (/** @type {PlainRecord} */ record) => record.name,
    ({ name }) => name && demangle(name),
  );
  const previous = inputs.previous && (await loadSide(inputs.previous, options, defaults, nameOf));
  const current = await loadSide(inputs.current, options, defaults, nameOf);
  const hasEntries = settings && current.rows.length > 0 && 'read' in inputs.current;
  const diagnostics = [
    ...(previous?.diagnostics ?? []),
    ...current.diagnostics,
    ...(hasEntries ? settingsWarnings(current.rows, settings) : []),
  ];
  const hasBaseline = Boolean(inputs.previous && 'records' in inputs.previous);
  return { current, previous, hasBaseline, settings, defaults, diagnostics };
}

/**
 * Applies the filter, and runs the gate on the rows that it keeps. Sorting and the diff are lazy.
 * @param {LoadedReport} report
 * @param {ViewOptions} options
 */
export function evaluateReport(report, { filter = '', sort, gate = {} }) {
  const { current, previous, settings } = report;
  const rows = filterRows(current.rows, filter);
  const baseline = (gate?.noRegressions ?? report.hasBaseline) ? previous?.rows : undefined;
  const warnings = baseline ? report.diagnostics : current.diagnostics;
  return {
    rows,
    gate: gate && judge(rows, { ...gate, settings, baseline, allRows: current.rows, warnings }),
    getSortedRows: () => (sort ? sortRows(rows, sort.key, sort.descending) : inDefaultOrder(rows)),
    // Filtering follows pairing, so that "registers>64" also shows what a kernel had before.
    getDiff() {
      const before = (previous ?? current).rows;
      return diffRows(before, current.rows, { only: filterRows(before, filter).concat(rows) });
    },
  };
}

/**
 * The diagnostics as text, without those that only repeat others.
 * @param {readonly (Diagnostic & { isSummary?: boolean })[]} diagnostics
 * @param {boolean} hasResult Without a result, `no-kernels` already gives the reason for `no-code`.
 */
export function formatDiagnostics(diagnostics, hasResult) {
  const isExplained = !hasResult && diagnostics.some(({ code }) => code === 'no-kernels');
  return diagnostics
    .filter(({ code, isSummary }) => !isSummary && !(isExplained && code === 'no-code'))
    .map(formatDiagnostic);
}
