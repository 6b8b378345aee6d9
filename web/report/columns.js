// The columns of the table of kernels: what each shows, and what it sorts and filters by.
import { listCauses } from '../lib/messages/outcome.js';
import { formatLimiter } from '../lib/messages/terms.js';
import { getVolume } from '../util/collections.js';
import { formatNumber, formatPercent, toPercent } from '../util/format.js';
import {
  assignMarkers,
  formatExtent,
  formatGain,
  formatOccupancy,
  formatShare,
  formatSpills,
  formatTime,
} from './cells.js';
import { shortenPath } from './names.js';

/** @import { Row } from './row.js' */
/** @import { TableColumn } from './types.js' */

/**
 * @typedef {object} RowColumn
 * @property {boolean} [isPerAssessment] Whether rows that share an assessment have the same cell.
 * @property {(row: Row, first: Row) => unknown} [isVisibleFor] One such row makes the column visible.
 * @property {(row: Row) => string} [getSearchText] What a query searches. The default is `text`.
 */
/** @typedef {TableColumn<Row> & RowColumn} Column */

/** @param {Row} row */
function formatRegisters({ registers, kernel: { accumulationRegisters } }) {
  if (registers === null) return '?';
  return accumulationRegisters
    ? `${registers - accumulationRegisters}+${accumulationRegisters}`
    : `${registers}`;
}

/** @param {Row} row */
function formatRowLimiters({ limiters, occupancy, verdict, assessment: { terms } }) {
  if (verdict?.problems.length) return listCauses(verdict.problems).join(', ');
  // On a full SM, a second exhausted resource costs nothing.
  const visible = occupancy === 1 ? limiters.slice(0, 1) : limiters;
  return terms ? visible.map((limiter) => formatLimiter(limiter, terms)).join(', ') : '';
}

/** @param {Row} row */
function formatRowWaves({ launches }) {
  if (!launches) return '';
  const waves = launches.plan?.waves;
  if (waves == null) return '?';
  const rounded = waves.toFixed(2);
  if (!launches.hasTail) return rounded;
  if (waves < 0.01) return 'tail <0.01';
  // A wave count with a tail must not look like an integer.
  return `tail ${rounded.endsWith('.00') ? '>' : ''}${rounded}`;
}

/** @param {Row} row */
const isProfiled = (row) => row.launches !== null;

/** @param {Row} row */
const getShare = (row) => row.launches?.share ?? null;

/** @param {number | null} fraction */
const toOptionalPercent = (fraction) => (fraction === null ? null : toPercent(fraction));

/**
 * The fields of a numeric column that only some inputs have a value for.
 * @param {(row: Row) => number | null} getValue
 * @param {(value: number) => string} [format]
 * @returns {Omit<Column, 'key' | 'title'>}
 */
const createOptionalColumn = (getValue, format = String) => ({
  numeric: true,
  getValue,
  text(row) {
    const value = getValue(row);
    return value === null ? '' : format(value);
  },
  isVisibleFor: (row) => getValue(row) !== null,
});

/** @type {readonly Column[]} */
export const COLUMNS = [
  {
    key: 'name',
    title: 'Kernel',
    help: 'The name of the kernel, demangled.',
    text: (row) => row.name,
    getSortKey: ({ name }) => (name.startsWith('void ') ? name.slice('void '.length) : name),
  },
  {
    key: 'template',
    title: 'Template',
    help: 'The name without template arguments or parameters.',
    text: (row) => row.template,
    isVisibleFor: () => false,
  },
  {
    key: 'target',
    title: 'Target',
    help: 'The architecture that the code was compiled for.',
    text: (row) => row.target ?? '?',
    // Padding sorts sm_90 before sm_100, and gfx90a before gfx1100.
    getSortKey: ({ target }) =>
      target?.replace(/(?<=sm_)\d+|(?<=gfx)\w+/, (n) => n.padStart(6)) ?? null,
  },
  {
    key: 'device',
    title: 'GPU',
    help: 'The GPU that loads this code, on which the row is calculated.',
    isPerAssessment: true,
    text: ({ assessment }) => assessment.target.properties?.name ?? '?',
    isVisibleFor: (row, first) =>
      (row.launches ?? row.record.loadedBy) && row.assessment.target !== first.assessment.target,
  },
  {
    key: 'time',
    title: 'GPU time',
    help: 'The GPU time of all these launches together.',
    ...createOptionalColumn(({ launches }) => launches?.microseconds ?? null, formatTime),
    isVisibleFor: isProfiled,
  },
  {
    key: 'share',
    title: 'Share',
    help: 'Their share of the GPU time in their profile.',
    ...createOptionalColumn(getShare, formatShare),
    getValue: (row) => toOptionalPercent(getShare(row)),
    getSortKey: getShare,
    fraction: getShare,
    isVisibleFor: isProfiled,
  },
  {
    key: 'launches',
    title: 'Launches',
    help: 'How often the kernel was launched in this shape.',
    ...createOptionalColumn(({ launches }) => launches?.count ?? null, formatNumber),
  },
  {
    key: 'warps',
    title: 'Warps',
    help: "Triton's num_warps.",
    ...createOptionalColumn(({ record }) => record.reported.numWarps ?? null),
  },
  {
    key: 'stages',
    title: 'Stages',
    help: "Triton's num_stages.",
    ...createOptionalColumn(({ record }) => record.reported.numStages ?? null),
  },
  {
    key: 'registers',
    title: 'Registers',
    help: 'Registers per thread. On AMD, VGPRs + AGPRs.',
    numeric: true,
    isPerAssessment: true,
    text: formatRegisters,
    getValue: (row) => row.registers,
  },
  {
    key: 'shared',
    title: 'Shared',
    help: 'Bytes of shared memory per block, static and dynamic.',
    numeric: true,
    isPerAssessment: true,
    text: ({ shared, unknown }) =>
      `${formatNumber(shared)}${unknown.includes('dynamicShared') ? '+?' : ''}`,
    getValue: (row) => row.shared,
  },
  {
    key: 'spills',
    title: 'Spills',
    help: 'Spilled bytes per thread on NVIDIA, and spilled registers on AMD.',
    numeric: true,
    text: ({ spills, spillUnit }) => formatSpills(spills, spillUnit),
    getValue: (row) => row.spills,
    isVisibleFor: (row) => !row.launches || row.spills !== null,
  },
  {
    key: 'stack',
    title: 'Stack',
    help: 'Bytes of stack per thread, which holds spills and local arrays.',
    numeric: true,
    text: ({ stack }) => formatSpills(stack, 'bytes'),
    getValue: (row) => row.stack,
    isVisibleFor: (row) => row.stack,
  },
  {
    key: 'block',
    title: 'Block',
    help: 'Threads per block.',
    numeric: true,
    isPerAssessment: true,
    text: ({ blockSize, bestBlockSize }) =>
      bestBlockSize ? `best ${bestBlockSize}` : `${blockSize ?? '?'}`,
    getValue: (row) => row.blockSize,
    getSortKey: (row) => row.blockSize ?? row.bestBlockSize,
  },
  {
    key: 'grid',
    title: 'Grid',
    help: 'Blocks in the launch.',
    numeric: true,
    text: ({ launches }) => (launches?.grid ? formatExtent(launches.grid) : ''),
    getValue: ({ launches }) => (launches?.grid ? getVolume(launches.grid) : null),
    isVisibleFor: isProfiled,
  },
  {
    key: 'waves',
    title: 'Waves',
    help: 'The grid size divided by the blocks that the GPU holds at once.',
    numeric: true,
    text: formatRowWaves,
    getValue: ({ launches }) => launches?.plan?.waves ?? null,
    isVisibleFor: isProfiled,
  },
  {
    key: 'occupancy',
    title: 'Occupancy',
    help: 'Theoretical occupancy: the resident warps, as a share of the maximum.',
    numeric: true,
    isPerAssessment: true,
    text: formatOccupancy,
    getValue: ({ occupancy }) => toOptionalPercent(occupancy),
    fraction: (row) => row.occupancy,
  },
  {
    key: 'achieved',
    title: 'Achieved',
    help: 'The occupancy that the profiler measured, on average.',
    ...createOptionalColumn((row) => row.achieved, formatPercent),
    getValue: ({ achieved }) => toOptionalPercent(achieved),
    fraction: (row) => row.achieved,
  },
  {
    key: 'llvm',
    title: 'LLVM',
    help: "LLVM's waves per SIMD, for every block size that the launch bounds allow.",
    ...createOptionalColumn((row) => row.compilerWaves),
  },
  {
    key: 'limiter',
    title: 'Limiter',
    help: 'The resource that allows no more blocks.',
    isPerAssessment: true,
    text: formatRowLimiters,
    getSortKey: (row) => formatRowLimiters(row) || null,
    // With the API's names, limiter:shared also finds LDS.
    getSearchText: (row) => `${formatRowLimiters(row)} ${row.limiters}`,
  },
  {
    key: 'gain',
    title: 'Nearest gain',
    help: 'The change to try first, and the occupancy that it gives.',
    isPerAssessment: true,
    text: (row) => formatGain(row),
    getValue: ({ gain, occupancy }) =>
      occupancy === null ? null : toPercent((gain?.occupancy ?? occupancy) - occupancy),
    getSortKey: ({ gain }) => gain?.distance ?? null,
    getSearchText: ({ gain }) => (gain ? `${gain.summary} ${Object.keys(gain.kernel)}` : ''),
  },
  {
    key: 'file',
    title: 'File',
    help: 'The file that the kernel is in; in an archive, with its member.',
    text: (row) => shortenPath(row.place ?? ''),
    getSearchText: (row) => row.place ?? '',
    getSortKey: (row) => row.place ?? '',
    isVisibleFor: (row, first) => row.place !== first.place || row.record.member,
  },
];

/**
 * The columns that have content for these rows.
 * @param {readonly Row[]} rows
 * @returns {Column[]}
 */
export function columnsFor(rows) {
  // One pass over the rows, since a library's do not fit in the processor's cache.
  let hidden = COLUMNS.filter(({ isVisibleFor }) => isVisibleFor);
  for (const row of rows) {
    const isNeeded = (/** @type {Column} */ column) => column.isVisibleFor?.(row, rows[0]);
    if (hidden.some(isNeeded)) hidden = hidden.filter((column) => !isNeeded(column));
  }
  const markers = assignMarkers(rows);
  return COLUMNS.filter((column) => !hidden.includes(column)).map((column) =>
    column.key === 'gain' ? { ...column, text: (row) => formatGain(row, markers) } : column,
  );
}
