// ncu --csv: a metric in each row (details and summaries), or a launch in each row (the raw page).
import { pushWithinLimit } from '../../limits.js';

import { readTables, startsWithDigit } from '../tables.js';
import { findMetric } from './metrics.js';

/** @import { Header, RowReader } from '../tables.js' */
/** @import { PrintedLaunch } from './metrics.js' */

const ID_HEADING = 'ID|Process ID';

/** @type {(header: Header, row: string[], launches: PrintedLaunch[]) => PrintedLaunch} */
function addLaunch(header, row, launches) {
  const launch = {
    name: header.getCell(row, 'Kernel Name'),
    grid: header.getCell(row, 'Grid Size'),
    block: header.getCell(row, 'Block Size'),
    capability: header.getCell(row, 'CC'),
    invocations: header.getCell(row, 'Invocations'),
    metrics: {},
  };
  pushWithinLimit(launches, launch);
  return launch;
}

/** @type {(header: Header, launches: PrintedLaunch[]) => RowReader} */
function createMetricRowReader(header, launches) {
  // A summary has no ID, and groups launches by all of these columns.
  const keyHeadings = header.hasColumn('ID')
    ? ['Process ID', 'ID']
    : ['Process ID', 'Device', 'Kernel Name', 'Grid Size', 'Block Size', 'Invocations'];
  /** @type {Map<string, PrintedLaunch>} */
  const launchByKey = new Map();
  return (row) => {
    if (!startsWithDigit(header.getCell(row, ID_HEADING))) return 'skipped';
    const key = keyHeadings.map((heading) => header.getCell(row, heading)).join('|');
    const launch = launchByKey.get(key) ?? addLaunch(header, row, launches);
    launchByKey.set(key, launch);
    const metric = findMetric(header.getCell(row, 'Metric Name'));
    if (metric)
      launch.metrics[metric] ??= {
        value: header.getCell(row, 'Metric Value|Average'),
        unit: header.getCell(row, 'Metric Unit'),
        min: header.getCell(row, 'Minimum'),
        max: header.getCell(row, 'Maximum'),
      };
    return 'read';
  };
}

/** @type {(header: Header, launches: PrintedLaunch[]) => RowReader} */
function createLaunchRowReader(header, launches) {
  const shapeColumns = [header.findColumn('Grid Size'), header.findColumn('Block Size')];
  const columns = header.names.flatMap((name, column) => {
    const metric = findMetric(name);
    return metric && !shapeColumns.includes(column) ? [{ metric, column }] : [];
  });
  return (row) => {
    if (!startsWithDigit(header.getCell(row, ID_HEADING))) {
      if (columns.some(({ column }) => /byte|thread|^[num]?s(?:econd)?$/i.test(row[column] ?? '')))
        header.addUnits(row);
      return 'skipped';
    }
    const { metrics } = addLaunch(header, row, launches);
    for (const { metric, column } of columns)
      metrics[metric] = { value: row[column] ?? '', unit: header.units[column] };
    return 'read';
  };
}

/**
 * @param {import('../../job.js').Job} job
 * @param {string} text
 * @param {RegExp} signature
 * @returns {Promise<PrintedLaunch[] | undefined>} Undefined if the text has no such table.
 */
export async function parseCsv(job, text, signature) {
  if (!/kernel[ _]*name/i.test(text) || !signature.test(text)) return undefined;
  /** @type {PrintedLaunch[]} */
  const launches = [];
  const hasTable = await readTables(job, text, {
    signature,
    createRowReader(header) {
      if (!header.hasColumn('Kernel Name') || !header.hasColumn(ID_HEADING)) return undefined;
      return header.hasColumn('Metric Name')
        ? createMetricRowReader(header, launches)
        : createLaunchRowReader(header, launches);
    },
  });
  return hasTable ? launches : undefined;
}
