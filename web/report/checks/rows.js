// Runs every enabled check on the rows of a report.
import { formatDiagnostic } from '../../util/diagnostic.js';
import { formatCount, formatList, formatNumber, toKebabCase } from '../../util/format.js';
import { createNote, createUnknown, createViolation, decideGate } from '../gate.js';
import { compareWithBaseline, createKernelNotes, updateBaseline } from './baseline.js';
import { checkMinimum, checkSpills } from './budgets.js';

/** @import { Diagnostic } from '../../util/diagnostic.js' */
/** @import { UnknownKey } from '../assessment.js' */
/** @import { ComparedPair, Diff } from '../diff.js' */
/** @import { Finding, GateVerdict } from '../gate.js' */
/** @import { Row } from '../row.js' */
/** @import { Budget, Settings } from '../types.js' */

/**
 * @typedef {object} GateOptions
 * @property {number} [minOccupancy] In percent.
 * @property {number} [maxSpills] In each input's own unit.
 * @property {Settings | null} [settings] Those that the rows were made with.
 * @property {readonly Row[] | null} [baseline]
 * @property {readonly Row[]} [allRows] If `rows` were filtered, the rows before that.
 * @property {readonly Diagnostic[]} [warnings] From reading the input.
 * @property {boolean} [allowUnknown]
 * @property {boolean} [records] Whether a baseline is to be saved, which needs every occupancy.
 */

/**
 * `diff` is against the baseline. With `records`, `record` has the kernels for `baselinePieces`.
 * @typedef {GateVerdict & { diff: Diff | null, record: Row[] | null }} ReportVerdict
 */

/** @typedef {{ row: Row, needsOccupancy: boolean } & Budget} RowChecks */

/** @param {GateOptions} options */
export function isGated({ settings, baseline, records, ...budget }) {
  const budgets = [budget, settings, ...(settings?.kernels ?? [])];
  return (
    Boolean(baseline || records) ||
    budgets.some((each) => (each?.minOccupancy ?? each?.maxSpills) !== undefined)
  );
}

/** @type {(row: Row, options: GateOptions) => RowChecks} */
function selectChecks(row, options) {
  /** @param {keyof Budget} key */
  const getBudget = (key) =>
    row.entries.findLast((entry) => entry[key] !== undefined)?.[key] ??
    options[key] ??
    options.settings?.[key];
  const minOccupancy = getBudget('minOccupancy');
  const needsOccupancy = minOccupancy !== undefined || Boolean(options.baseline || options.records);
  return { row, minOccupancy, maxSpills: getBudget('maxSpills'), needsOccupancy };
}

/**
 * Why the occupancy of `row` cannot be evaluated, if so.
 * @param {Row} row
 * @param {boolean} needsVerdict A kernel that is only compared needs none unless it changed.
 */
function findOccupancyProblem(row, needsVerdict) {
  if ((needsVerdict || row.assessment.target.problem) && row.problem) {
    return `${row.problem}${row.unknown.includes('target') ? '; give --device' : ''}`;
  }
  return row.unknown.includes('registers') && row.occupancy
    ? 'the input does not state the registers'
    : null;
}

/** @type {(checks: RowChecks, options: GateOptions, regression?: ComparedPair) => Finding[]} */
function checkRow(
  { row, minOccupancy, maxSpills, needsOccupancy },
  { records = false },
  regression,
) {
  const reason =
    (needsOccupancy && findOccupancyProblem(row, records || minOccupancy !== undefined)) ||
    row.doubt;
  const findings = [
    reason ? createUnknown(reason, row) : null,
    minOccupancy === undefined ? null : checkMinimum(row, minOccupancy, regression),
    maxSpills === undefined ? null : checkSpills(row, maxSpills, regression),
  ].filter((finding) => finding !== null);
  // One reason for not evaluating a kernel is enough.
  const firstUnknown = findings.find(({ code }) => code === 'unknown');
  return findings.filter((finding) => finding.code !== 'unknown' || finding === firstUnknown);
}

/** @type {(checked: readonly RowChecks[]) => Generator<string>} */
function* describeAssumptions(checked) {
  /** @param {...UnknownKey} keys */
  const countUnknown = (...keys) =>
    checked.filter(
      ({ row, needsOccupancy }) => needsOccupancy && keys.some((key) => row.unknown.includes(key)),
    ).length;
  const launchKeys = /** @type {const} */ (['blockSize', 'dynamicShared']).filter((key) =>
    countUnknown(key),
  );
  if (launchKeys.length) {
    const flags = launchKeys.map((key) => `--${toKebabCase(key)}`);
    const sizes = launchKeys.includes('blockSize')
      ? ' (128, 256, 512 and 1,024 threads were tried)'
      : '';
    yield `the occupancy of ${formatCount(countUnknown(...launchKeys), 'kernel')} is a best case; give ${formatList(flags, 'and')} or a config file to evaluate the real launch${sizes}`;
  }
  const [tensorMemoryCount, cuModeCount] = [
    countUnknown('usesTensorMemory'),
    countUnknown('cuMode'),
  ];
  if (tensorMemoryCount) {
    yield `a log does not show whether tensor memory limits ${formatCount(tensorMemoryCount, 'kernel')}; gate on the binary, or give usesTensorMemory in the config file`;
  }
  if (cuModeCount) {
    yield `WGP mode is assumed for ${formatCount(cuModeCount, 'kernel')} that would hold fewer waves if built with -mcumode; gate on the binary, or give cuMode in the config file`;
  }
  const stackless = checked.filter(
    ({ maxSpills, row }) => maxSpills !== undefined && row.spills === null && row.stack === 0,
  );
  if (stackless.length) {
    yield `the input does not state spills for ${formatCount(stackless.length, 'kernel')}, but shows no stack to spill to`;
  }
}

/** @type {(checked: readonly RowChecks[], count: number, hasBaseline: boolean) => string} */
function summarizeChecks(checked, count, hasBaseline) {
  const [minimums, budgets] = /** @type {const} */ (['minOccupancy', 'maxSpills']).map((key) => [
    ...new Set(checked.map((checks) => checks[key])),
  ]);
  const parts = [formatCount(count, 'kernel')];
  if (minimums.length > 1) parts.push('none below its minimum');
  else if (minimums[0] !== undefined) parts.push(`none below ${minimums[0]}%`);
  if (budgets.length > 1) parts.push('none over its spill budget');
  else if (budgets[0] !== undefined)
    parts.push(budgets[0] ? `no spills above ${formatNumber(budgets[0])}` : 'no spills');
  if (hasBaseline) parts.push('no drop against the baseline');
  return parts.join(', ');
}

/**
 * @param {readonly Row[]} rows
 * @param {GateOptions} [options]
 * @returns {ReportVerdict | null} Null if no option enables the gate.
 */
export function judge(rows, options = {}) {
  if (!isGated(options)) return null;
  const { baseline, allRows = rows, warnings = [], allowUnknown, records } = options;
  const evaluated = rows.filter((row) => !row.isIgnored);
  const exempt = rows.filter((row) => row.isIgnored);
  const checked = evaluated
    .map((row) => selectChecks(row, options))
    .filter(({ needsOccupancy, maxSpills }) => needsOccupancy || maxSpills !== undefined);
  const comparison =
    baseline && evaluated.length ? compareWithBaseline(evaluated, baseline, allRows) : null;

  // An error means that kernels may be missing, and a warning that an occupancy may be wrong.
  const needsOccupancy = checked.some((checks) => checks.needsOccupancy);
  const blocking = warnings.filter(
    ({ severity }) => severity !== 'info' && (severity !== 'warning' || needsOccupancy),
  );
  const findings = [
    ...checked.flatMap((checks) =>
      checkRow(checks, options, comparison?.regressions.get(checks.row)),
    ),
    ...(comparison?.findings ?? []),
    ...(rows.length ? blocking.map((warning) => createUnknown(formatDiagnostic(warning))) : []),
    ...Array.from(describeAssumptions(checked), createNote),
    ...createKernelNotes(exempt, 'that the config file exempts'),
  ];
  const emptyReason =
    (!rows.length && 'no kernels were found') ||
    (!checked.length &&
      'the config file gives none of these kernels a minimum or a spill budget, or exempts them all') ||
    (comparison?.comparedRows.size === 0 &&
      'no kernel has the name and target of one in the baseline, so nothing was compared');
  if (emptyReason) findings.unshift(createViolation('no-kernels', emptyReason));

  const unknownRows = new Set(
    findings.flatMap(({ code, row }) => (code === 'unknown' && row) || []),
  );
  const count = checked.filter(
    ({ row }) => !unknownRows.has(row) && (comparison?.comparedRows.has(row) ?? true),
  ).length;
  return {
    ...decideGate(findings, {
      count,
      allowUnknown,
      summary: summarizeChecks(checked, count, Boolean(baseline)),
    }),
    diff: comparison?.diff ?? null,
    record: records ? updateBaseline(evaluated, baseline ?? [], comparison?.pairs ?? []) : null,
  };
}
