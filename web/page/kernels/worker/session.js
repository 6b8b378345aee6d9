// The worker's state, and the requests that the page sends to it.
import { toDeviceState } from '../../../elements/state/device.js';
import { captureError } from '../../../elements/state/errors.js';
import { getDevice } from '../../../lib/devices.js';
import { parseKernelValue } from '../../../lib/messages/keys.js';
import { parseKernelKeys } from '../../../report/config.js';
import { verdictLines } from '../../../report/gate.js';
import {
  evaluateReport,
  findListedDevices,
  formatDiagnostics,
  loadReport,
} from '../../../report/pipeline.js';
import { validateQuery } from '../../../report/query.js';
import { areVersionsOfOneBuild, classifyItems } from './classify.js';
import { createChangesTable, createKernelsTable, createSummaryTable } from './tables.js';

/** @import { Errors } from '../../../elements/state/errors.js' */
/** @import { State } from '../../../elements/state/links.js' */
/** @import { Device } from '../../../lib/index.js' */
/** @import { LoadOptions, LoadedReport } from '../../../report/pipeline.js' */
/** @import { Item } from './build.js' */
/** @import { ConfigFile, NamedInput } from './classify.js' */
/** @import { SortOrder, TableModel } from './table-model.js' */

/** @typedef {ReturnType<typeof describeListedGpu>} ListedGpu */
/** @typedef {'kernels' | 'summary' | 'changes'} Tab */
/** @typedef {{ fields: State, tab: Tab, order?: SortOrder }} ViewState `fields` has the filter, the GPU and the defaults. */

const DEFAULT_KEYS = /** @type {const} */ (['blockSize', 'dynamicShared']);

/** @param {string | Partial<Device>} device From the output of a tool such as nvidia-smi. */
const describeListedGpu = (device) => ({
  device,
  name: getDevice(device).name,
  state: typeof device === 'string' ? { device } : toDeviceState(device),
});

/**
 * An invalid field is omitted, so that the others still apply.
 * @param {State} fields
 * @param {Errors} errors
 * @param {ListedGpu} [listed] Used for its name, since it has the listing's SM count.
 * @returns {LoadOptions}
 */
function parseFields(fields, errors, listed) {
  const kernels = DEFAULT_KEYS.filter((key) => fields[key]?.trim()).map((key) =>
    captureError(errors, key, () => parseKernelKeys({ [key]: parseKernelValue(key, fields[key]) })),
  );
  const name = fields.device?.trim();
  const device =
    name &&
    captureError(errors, 'device', () =>
      listed?.name === name ? listed.device : getDevice(name).id,
    );
  return { kernel: Object.assign({}, ...kernels), devices: device ? [device] : undefined };
}

export class Session {
  /** @type {{ current?: NamedInput, previous?: NamedInput }} */
  #inputs = {};
  /** @type {ConfigFile | undefined} */
  #config;
  /** @type {ListedGpu | undefined} */
  #listedGpu;
  /** @type {{ key: string, report: LoadedReport } | undefined} */
  #cached;
  /** @type {TableModel | undefined} */
  #table;
  #abortController = new AbortController();
  #getInspectOptions;

  /** @param {(fraction: number) => void} onProgress */
  constructor(onProgress) {
    this.#getInspectOptions = () => ({
      signal: this.#abortController.signal,
      onProgress: (/** @type {{ done: number, total: number }} */ { done, total }) =>
        onProgress(total ? done / total : 0),
    });
  }

  /**
   * The new input replaces the current one only if it has kernels.
   * @param {Item[]} items
   */
  async readItems(items) {
    this.cancelRead();
    const { signal } = this.#abortController;
    const { config, baselines, builds } = await classifyItems(items, this.#getInspectOptions);
    /** @type {NamedInput[]} */
    const withKernels = baselines.filter(({ records }) => records.length);
    const gpus = [];
    const warnings = [];
    for (const build of builds) {
      const result = await build.read();
      if (result.kernels.length) {
        withKernels.push(build);
      } else {
        gpus.push(...findListedDevices(result, build).map(describeListedGpu));
        warnings.push(...formatDiagnostics(result.warnings, false));
      }
    }
    const [latest, second] = withKernels.toReversed();
    const { current } = this.#inputs;
    const isRebuild = current && latest && (await areVersionsOfOneBuild(current, latest));
    signal.throwIfAborted();

    if (current && latest && 'records' in latest && !second)
      this.#inputs = { current, previous: latest };
    else if (latest)
      this.#inputs = { current: latest, previous: second ?? (isRebuild ? current : undefined) };
    this.#config = config ?? this.#config;
    this.#cached = undefined;
    if (latest || gpus.length) [this.#listedGpu] = gpus;
    const hasKernels = Boolean(latest);
    const isComparison = hasKernels && Boolean(this.#inputs.previous);
    return { hasKernels, hasConfig: Boolean(config), isComparison, gpus, warnings };
  }

  cancelRead() {
    this.#abortController.abort();
    this.#abortController = new AbortController();
  }

  /** @param {'swap' | 'remove-previous' | 'remove-config'} action */
  changeInputs(action) {
    const { current, previous } = this.#inputs;
    if (action === 'swap') this.#inputs = { current: previous, previous: current };
    if (action === 'remove-previous') this.#inputs = { current };
    if (action === 'remove-config') this.#config = undefined;
    this.#cached = undefined;
  }

  /**
   * Builds the table that `getRows`, `getDetails` and `exportCsv` then read.
   * @param {ViewState} view
   */
  async buildTable({ fields, tab, order }) {
    const inputs = this.#inputs;
    const { current, previous } = inputs;
    if (!current) return undefined;
    /** @type {Errors} */
    const errors = {};
    const options = parseFields(fields, errors, this.#listedGpu);
    const key = JSON.stringify(options);
    const report =
      this.#cached?.key === key
        ? this.#cached.report
        : await loadReport({ current, previous }, { ...options, settings: this.#config?.settings });
    if (inputs === this.#inputs) this.#cached = { key, report };

    const filter = captureError(errors, 'query', () => validateQuery(fields.query ?? ''));
    const { gate, getSortedRows, getDiff } = evaluateReport(report, {
      filter,
      sort: tab === 'kernels' ? order : undefined,
    });
    const { rows } = report.current;
    const tableFactories = {
      kernels: () => createKernelsTable(getSortedRows(), rows),
      summary: () => createSummaryTable(getSortedRows(), rows, order),
      changes: () => createChangesTable(getDiff(), order),
    };
    const { table, status, notes } = tableFactories[tab]();
    this.#table = table;
    return {
      name: current.name,
      configName: this.#config?.name,
      previousName: previous?.name,
      isProfile: rows.some((row) => row.launches),
      ...{ status, notes, errors },
      gate: gate && { passed: gate.passed, lines: verdictLines(gate) },
      warnings: formatDiagnostics(report.diagnostics, true),
      untargetedCount: rows.filter((row) => !row.device).length,
      hasUnknownKeys: rows.some((row) => row.unknown.length || row.filled.length),
      ...table.layout,
    };
  }

  /** @type {TableModel['getRows']} */
  getRows(first, count) {
    return this.#table?.getRows(first, count) ?? [];
  }

  /** @param {number} index */
  getDetails(index) {
    return this.#table?.getDetails(index);
  }

  exportCsv() {
    return new Blob([...(this.#table?.formatCsv() ?? [])]);
  }
}
