// Records in, rows out.
import { getDevice } from '../lib/devices.js';
import { getReportedKeys, kernelKeysFor, needsSpecificTarget } from '../lib/kernel.js';
import { groupBy, sumBy } from '../util/collections.js';
import { createAssessmentCache } from './assessment.js';
import { mergeLaunches, parseKernelKeys } from './config.js';
import { joinProfile } from './join.js';
import { applyLaunch } from './kernel-keys.js';
import { groupLaunches, isLaunch } from './launch-group.js';
import { filterRows, isNameQuery, sortRows } from './query.js';
import { Row } from './row.js';
import { createTargetCache } from './target.js';

/** @import { DeviceInput, Kernel } from '../lib/index.js' */
/** @import { RowFactory } from './join.js' */
/** @import { Entry, NameGetter, PlainRecord, Settings } from './types.js' */

/**
 * `device` and the kernel keys fill in only what a record omits. `nameOf` is called on each use, so
 * its result may change. With `devices`, a launch on another architecture gets no row, but still
 * supplies the launch of its compiled kernel.
 * @typedef {Kernel & { device?: DeviceInput, settings?: Settings | null, nameOf?: NameGetter, devices?: readonly DeviceInput[] }} ReportOptions
 */

/** @type {readonly Entry[]} */
const NO_ENTRIES = [];

/**
 * Returns a predicate for whether a record that names no target can be for `device`.
 * @type {(device: DeviceInput) => (record: PlainRecord) => boolean}
 */
function createVendorTest(device) {
  // A compiler reports exactly those of these keys that apply to its vendor.
  const reportedKeys = getReportedKeys();
  const keys = kernelKeysFor(device).filter(({ key }) => reportedKeys.includes(key));
  return (record) =>
    isLaunch(record) ||
    keys.every(({ key }) => !(key in record.kernel)) ||
    keys.every(({ key, applies }) => applies === key in record.kernel);
}

/**
 * A row for each compiled kernel on each device that loads it, and for each shape of launch.
 * @type {(records: readonly PlainRecord[], options: ReportOptions, createRow: RowFactory) => Row[]}
 */
function createRows(records, { device, devices }, createRow) {
  const getTarget = createTargetCache();
  const properties = device && getDevice(device);
  const matchesVendor = device ? createVendorTest(device) : null;
  /** @param {PlainRecord} record */
  const getRecordTarget = (record) =>
    getTarget(record.device ?? record.arch ?? (device && matchesVendor?.(record) ? device : null));

  const compiled = [];
  const launchRecords = [];
  for (const record of records) {
    if (isLaunch(record)) launchRecords.push(record);
    else if (!record.loadedBy) compiled.push(createRow(record, getRecordTarget(record), null));
    else
      for (const loader of record.loadedBy)
        compiled.push(createRow(record, getTarget(loader), null));
  }
  const launched = groupLaunches(launchRecords).map((launches) => {
    let record = launches.firstRecord;
    let target = getRecordTarget(record);
    // If a profile has no SM count, the caller's GPU of that architecture supplies it.
    const { arch, multiProcessorCount } = target.properties ?? {};
    if (properties && multiProcessorCount === null && arch === properties.arch)
      target = getTarget(device);
    // The reader cannot infer this if only the caller names the GPU.
    if (target.device && arch && needsSpecificTarget(target.device, record.kernel)) {
      record = { ...record, kernel: { ...record.kernel, archSpecific: true } };
    }
    return createRow(record, target, launches);
  });

  const architectures = devices?.map((each) => getDevice(each).arch);
  /** @param {Row} row */
  const isSelected = ({ assessment: { target } }) =>
    !architectures || !target.properties || architectures.includes(target.properties.arch);
  const profiled = launched.filter(isSelected);
  if (!launched.length || !compiled.length) return profiled.concat(compiled);
  const excluded = launched.filter((row) => !isSelected(row));
  return joinProfile(profiled, excluded, compiled, createRow);
}

/**
 * Profiled launches come first: the kernel with the most GPU time, and its longest shape.
 * @type {(rows: readonly Row[], sortCompiled: (rows: Row[]) => Row[]) => Row[]}
 */
function sortLaunchesFirst(rows, sortCompiled) {
  const getTime = (/** @type {Row} */ row) => row.launches?.microseconds ?? 0;
  const profiled = rows.filter((row) => row.launches);
  return [...groupBy(profiled, (row) => row.record.name).values()]
    .map((shapes) => ({ shapes, time: sumBy(shapes, getTime) }))
    .sort((a, b) => b.time - a.time)
    .flatMap(({ shapes }) => shapes.sort((a, b) => getTime(b) - getTime(a)))
    .concat(sortCompiled(rows.filter((row) => !row.launches)));
}

/**
 * Profiled launches by their kernel's GPU time, then compiled kernels, the lowest occupancy first.
 * @param {readonly Row[]} rows
 */
export const inDefaultOrder = (rows) =>
  sortLaunchesFirst(rows, (compiled) => sortRows(compiled, 'occupancy'));

/**
 * Maps each row that any entry matches to those entries, in order.
 * @type {(rows: readonly Row[], entries: readonly Entry[]) => Map<Row, Entry[]>}
 */
function matchEntries(rows, entries) {
  const matches = new Map();
  if (!entries.length) return matches;
  const byName = groupBy(rows, (row) => row.record.name);
  const firstOfEachName = [...byName.values()].map(([first]) => first);
  for (const entry of entries) {
    // A library repeats each name for every target, and most queries test only the name.
    const matching = isNameQuery(entry.match)
      ? filterRows(firstOfEachName, entry.match).flatMap((row) => byName.get(row.record.name) ?? [])
      : filterRows(rows, entry.match);
    for (const row of matching) if (!matches.get(row)?.push(entry)) matches.set(row, [entry]);
  }
  return matches;
}

/**
 * A row for each compiled kernel, in the order of `records`. Before them come a profile's launches,
 * grouped by kernel and shape, the slowest kernel first.
 * @param {readonly PlainRecord[]} records
 * @param {ReportOptions} [options]
 * @returns {Row[]}
 */
export function reportRows(records, options = {}) {
  const { device, devices, settings, nameOf = (record) => record.displayName, ...kernel } = options;
  // An invalid option is the caller's error, so it is thrown and not reported on every row.
  const getAssessment = createAssessmentCache({
    ...settings?.defaults,
    ...parseKernelKeys(kernel),
  });
  const unconfigured = createRows(
    records,
    options,
    (record, target, launches) =>
      new Row(record, getAssessment(target, record.kernel, record), launches, NO_ENTRIES, nameOf),
  );

  const matches = matchEntries(unconfigured, settings?.kernels ?? []);
  /** @type {(row: Row) => Row | Row[]} */
  function applyEntries(row) {
    const entries = matches.get(row);
    if (!entries) return row;
    const { record, launches } = row;
    const { target } = row.assessment;
    // Launches that differ only in keys that the record specifies give the same assessment.
    const assessments = mergeLaunches(entries)
      .slice(0, launches ? 1 : undefined)
      .map((launch) => getAssessment(target, applyLaunch(record.kernel, launch, target), record));
    return [...new Set(assessments)].map(
      (assessment) => new Row(record, assessment, launches, entries, nameOf),
    );
  }
  const rows = matches.size ? unconfigured.flatMap(applyEntries) : unconfigured;
  for (const row of rows) row.launches?.computePlan(row.device, row.kernel);
  return sortLaunchesFirst(rows, (compiled) => compiled);
}
