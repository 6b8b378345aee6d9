// gpu-occupancy gpus
import { groupByFamily, listChips } from '../../web/lib/which-gpus/families.js';
import { whichGpus } from '../../web/lib/which-gpus/index.js';
import {
  formatAssumptions,
  formatGpusSummary,
  GPU_COLUMNS,
} from '../../web/lib/which-gpus/table.js';
import { formatCsv } from '../../web/util/csv.js';
import { formatList, quoteValue } from '../../web/util/format.js';
import { createInputError, EXIT_CODES } from '../exit.js';
import { getFileStats } from '../files.js';
import { parseLayout, writeDocument } from '../output/document.js';
import { formatJson, printToStderr } from '../output/streams.js';

/** @import { Kernel } from '../../web/lib/types.js' */
/** @import { GpuGroup } from '../../web/lib/which-gpus/families.js' */
/** @import { GpuRow } from '../../web/lib/which-gpus/index.js' */
/** @import { Flags } from '../flags.js' */

/** @type {(keyof GpuRow)[]} */
const CSV_KEYS = [
  'vendor',
  'family',
  'archs',
  'products',
  'provisional',
  'status',
  'blocksPerSm',
  'occupancy',
  'isUpperBound',
  'reason',
];

/** @type {(group: GpuGroup, name: string) => boolean} */
const matchesName = ({ vendor, family, archs, products }, name) =>
  [vendor, family, ...archs, ...products].join(' ').toLowerCase().includes(name.toLowerCase());

/**
 * An argument that matches a GPU is a name filter, even if it is also an existing path.
 * @param {string[]} positionals
 */
function splitPositionals(positionals) {
  const families = groupByFamily(listChips());
  const names = positionals.filter(
    (name) => name !== '-' && families.some((group) => matchesName(group, name)),
  );
  const paths = positionals.filter((path) => !names.includes(path));
  const unknown = paths.filter((path) => path !== '-' && !getFileStats(path));
  if (!unknown.length) return { names, paths };
  throw createInputError(
    `no file, vendor, family or well-known product is called ${formatList(unknown.map(quoteValue), 'or')}; try nvidia, amd or intel`,
  );
}

/**
 * @param {string[]} paths
 * @param {Flags} flags
 * @returns {Promise<{ kernel: Kernel, title?: string, lacksDynamicShared?: boolean }>}
 */
async function readKernel(paths, flags) {
  if (paths.length) return (await import('../report-input.js')).readSingleKernel(paths, flags);
  const fileFlag = ['filter', 'config'].find((name) => flags.has(name));
  if (fileFlag) throw createInputError(`--${fileFlag} needs a log, a binary or a profile`);
  if (!Object.keys(flags.kernel).length) {
    throw createInputError(
      'give a file, or describe the kernel, such as --block-size 256 --dynamic-shared 100k',
    );
  }
  return { kernel: flags.kernel };
}

/** @param {GpuRow} row */
const formatCsvCells = (row) =>
  CSV_KEYS.map((key) => (Array.isArray(row[key]) ? row[key].join('; ') : row[key]));

/** @param {import('../flags.js').Request} request */
export async function run({ positionals, flags }) {
  const layout = parseLayout(flags);
  const { names, paths } = splitPositionals(positionals);
  const { kernel, title, lacksDynamicShared } = await readKernel(paths, flags);
  const rows = whichGpus(kernel)
    .filter((row) => !names.length || names.some((name) => matchesName(row, name)))
    .map((row) => (lacksDynamicShared ? { ...row, isUpperBound: true } : row));
  if (lacksDynamicShared) {
    printToStderr(
      'warning: the input does not specify dynamic shared memory, so it is counted as 0; give --dynamic-shared',
    );
  }
  const columns = Object.entries(GPU_COLUMNS).map(([title, text]) => ({ title, text }));
  const document = {
    getBlocks: () => [
      { text: formatGpusSummary(rows, title) },
      { columns, rows },
      { text: formatAssumptions(kernel) },
    ],
    getJson: () => [formatJson(rows)],
    getCsv: () => [formatCsv([CSV_KEYS, ...rows.map(formatCsvCells)])],
  };
  await writeDocument(document, layout);
  return EXIT_CODES.ok;
}
