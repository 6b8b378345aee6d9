// Reads the output of the ncu command, as text or as CSV.
import {
  createQuantity,
  detectDecimalSeparator,
  getOtherSeparator,
  getUnitScale,
  normalizeNumber,
  parseCount,
  toDimensions,
} from '../numbers.js';
import { NO_NSIGHT_LAUNCHES, NsightCollector } from './collector.js';
import { parseCsv } from './csv.js';
import { parseText } from './text.js';

/** @import { Metric, MetricValues, PrintedLaunch } from './metrics.js' */

const DECIMALS = 2;
/** For these metrics, all launches of a summary get its maximum, not its average. */
const RESOURCE_METRICS = ['registers', 'staticShared', 'dynamicShared', 'barriers'];

/**
 * ncu prints in the user's locale, so 1.024 is ambiguous. The first unambiguous number in the
 * report decides the decimal separator.
 * @param {PrintedLaunch[]} launches
 */
function detectReportSeparator(launches) {
  for (const { metrics } of launches) {
    for (const [metric, { value, unit }] of Object.entries(metrics)) {
      if (!/^\d/.test(value)) continue;
      const decimalSeparator = detectDecimalSeparator(value);
      if (decimalSeparator) return decimalSeparator;
      const isInteger = metric === 'gridSize' || metric === 'blockSize' || unit.startsWith('byte');
      const [groupSeparator] = (isInteger && /[.,]/.exec(value)) || [];
      if (groupSeparator) return getOtherSeparator(groupSeparator);
    }
  }
  return '.';
}

/** @param {string | undefined} printed Such as "(128, 1, 1)". */
const parseDimensions = (printed) => toDimensions(printed?.match(/\d+/g)?.map(Number));

/** @type {(launch: PrintedLaunch, decimalSeparator: string) => import('./collector.js').NsightLaunch} */
function parseNumbers({ name, grid, block, capability, invocations, metrics }, decimalSeparator) {
  /** @type {MetricValues} */
  const values = {};
  let hasVaryingResources = false;
  for (const [metric, { value, unit, min, max }] of Object.entries(metrics)) {
    const isResource = RESOURCE_METRICS.includes(metric);
    hasVaryingResources ||= isResource && min !== max;
    const normalized = normalizeNumber((isResource && max) || value, decimalSeparator);
    const quantity = createQuantity(normalized, getUnitScale(unit), DECIMALS);
    // ncu prints small sizes in bytes, so a size of 0 is exact.
    if (quantity?.value === 0) quantity.error = 0;
    values[/** @type {Metric} */ (metric)] = quantity ?? null;
  }
  return {
    name,
    grid: parseDimensions(grid),
    block: parseDimensions(block),
    capability: Number(capability?.replace(',', '.')),
    deviceName: metrics.deviceName?.value,
    invocations: parseCount(invocations ?? ''),
    hasVaryingResources,
    metrics: values,
  };
}

/**
 * @param {import('../../job.js').Job} job
 * @param {string} text
 * @param {RegExp} csvSignature
 * @param {RegExp} textSignature
 */
export async function readCliOutput(job, text, csvSignature, textSignature) {
  const csvLaunches = await parseCsv(job, text, csvSignature);
  const printed = (csvLaunches ?? []).concat(
    textSignature.test(text) ? await parseText(job, text) : [],
  );
  if (!printed.length) {
    if (csvLaunches || text.includes('==PROF==')) job.file.emptyReason ??= NO_NSIGHT_LAUNCHES;
    return;
  }
  const decimalSeparator = detectReportSeparator(printed);
  const launches = new NsightCollector(job);
  for (const launch of printed) {
    await job.reportProgress(1);
    launches.add(parseNumbers(launch, decimalSeparator));
  }
  launches.addRecords();
}
