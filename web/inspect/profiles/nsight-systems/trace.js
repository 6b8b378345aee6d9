// Reads the GPU trace that Nsight Systems or nvprof prints: CSV, a table, columns or JSON.
import { memoizeBy } from '../../../util/collections.js';
import { formatKernelNames } from '../../diagnostics.js';
import { computeBlocksPerSm, createGpuResolver, findGpuByPrefix } from '../gpus.js';
import { readJsonItems } from '../json-items.js';
import { LaunchList } from '../launches.js';
import { MALFORMED_JSON } from '../messages.js';
import {
  computeSizeRange,
  countThreads,
  createQuantity,
  getUnitScale,
  normalizeNumber,
  parseCount,
  toCount,
} from '../numbers.js';
import { Header, readTables, startsWithDigit } from '../tables.js';
import { createSpacedLayout } from './columns.js';

/** @import { Job } from '../../job.js' */
/** @import { SpecifiedKernel } from '../../types.js' */
/** @import { RowReader } from '../tables.js' */

/** @typedef {NonNullable<ReturnType<typeof parseAttributes>>} LaunchAttributes */

const DECIMALS = 3;
/** Nsight Systems sizes its columns on the first rows, and truncates longer cells with this. */
const ELLIPSIS = '…';
const GRID_AXES = ['GrdX|GridX', 'GrdY|GridY', 'GrdZ|GridZ'];
const BLOCK_AXES = ['BlkX|BlockX', 'BlkY|BlockY', 'BlkZ|BlockZ'];
const REGISTERS = 'Reg/Trd|Registers Per Thread|Regs';
const STATIC_SHARED = 'StcSMem|Static SMem|SSMem';
const DYNAMIC_SHARED = 'DymSMem|Dynamic SMem|DSMem';
const DEVICE_INDEX = / \(\d*\)?$/;
/** Most kernels request a multiple of this many bytes. */
const LIKELY_ALIGNMENT = 1024;

/** @param {Header} header */
const isNvprof = (header) => !header.hasColumn('Reg/Trd');

/**
 * Parses a time, to microseconds, or a size, to bytes. A unit in the cell overrides the column's.
 * @type {(header: Header, row: string[], heading: string) => import('../numbers.js').Quantity | undefined}
 */
function parseQuantity(header, row, heading) {
  const cell = header.getCell(row, heading);
  const cellUnit = /(?<=\d ?)\p{L}+$/u.exec(cell)?.[0] ?? '';
  const digits = cell.slice(0, cell.length - cellUnit.length).trim();
  const unit = cellUnit || header.getCell(header.units, heading);
  const isInteger = /^(?:B|ns|nsec)?$/i.test(unit);
  const number = normalizeNumber(digits, isInteger ? undefined : /([.,])\d*$/.exec(digits)?.[1]);
  // Only old versions of Nsight Systems print bytes without a unit. Elsewhere the unit is missing.
  if (!unit && Number(number) && (isNvprof(header) || number?.includes('.'))) return undefined;
  // nvprof's KB is 1024 bytes.
  const scale = getUnitScale(isNvprof(header) ? unit.replace(/^([KMG])B$/i, '$1iB') : unit);
  return createQuantity(number, scale, DECIMALS);
}

/**
 * Returns undefined if a cell is malformed. The sizes and their maximum rounding errors are in bytes.
 * @param {Header} header
 * @param {string[]} row
 */
function parseAttributes(header, row) {
  const block = header.parseDimensions(row, BLOCK_AXES);
  const registers = parseCount(header.getCell(row, REGISTERS));
  const staticSize = parseQuantity(header, row, STATIC_SHARED);
  const dynamicSize = parseQuantity(header, row, DYNAMIC_SHARED);
  if (!block || registers === undefined || !staticSize || !dynamicSize) return undefined;
  const staticShared = toCount(Math.round(staticSize.value));
  const dynamicShared = toCount(Math.round(dynamicSize.value));
  if (staticShared === undefined || dynamicShared === undefined) return undefined;
  return {
    device: header.getCell(row, 'Device'),
    block,
    registers,
    staticShared,
    staticError: staticSize.error,
    dynamicShared,
    dynamicError: dynamicSize.error,
  };
}

/**
 * @param {Header} header
 * @param {LaunchList<LaunchAttributes>} launches
 * @param {Job['file']} file
 * @returns {RowReader | undefined}
 */
function createTraceReader(header, launches, file) {
  if (!header.hasColumn(STATIC_SHARED)) return undefined;
  return (row) => {
    // nvprof's CSV has its units in the second row.
    if (/^[([]?[KMG]?i?B\b/i.test(header.getCell(row, STATIC_SHARED))) header.addUnits(row);
    const name = header.getCell(row, 'Name');
    // Memory copies and memsets have no block, and totals have no name.
    const isLaunch =
      startsWithDigit(header.getCell(row, REGISTERS)) ||
      startsWithDigit(header.getCell(row, BLOCK_AXES[0]));
    if (!isLaunch || (!name && !startsWithDigit(row[0]))) return 'skipped';
    const attributes = parseAttributes(header, row);
    if (!attributes) return 'malformed';
    if (
      ['Duration', ...GRID_AXES].some((heading) => header.getCell(row, heading).endsWith(ELLIPSIS))
    )
      file.addWarning(
        'incomplete-profile',
        'some grids or durations are truncated to their column width, so they are unknown; print the trace with --format csv:mem=B',
      );
    launches.add(isNvprof(header) ? name.replace(/ \[\d+\]$/, '') : name, attributes, {
      grid: header.parseDimensions(row, GRID_AXES),
      duration: parseQuantity(header, row, 'Duration')?.value,
    });
    return 'read';
  };
}

/**
 * Uses the printed sizes, unless the blocks per SM change within their rounding error. The launch
 * did run, so sizes that would not launch are excluded.
 * @type {(arch: string | null, attributes: LaunchAttributes) => { kernel: SpecifiedKernel, uncertain?: boolean }}
 */
function inferKernel(arch, attributes) {
  const { block, registers, staticShared, staticError, dynamicShared, dynamicError } = attributes;
  const printed = { blockSize: countThreads(block), registers, staticShared, dynamicShared };
  if (!staticError && !dynamicError) return { kernel: printed };
  const staticSizes = computeSizeRange(staticShared, staticError, LIKELY_ALIGNMENT);
  const dynamicSizes = computeSizeRange(dynamicShared, dynamicError, LIKELY_ALIGNMENT);
  const kernels = [
    printed,
    ...staticSizes.map((size, i) => ({
      ...printed,
      staticShared: size,
      dynamicShared: dynamicSizes[i],
    })),
  ];
  const blockCounts = kernels.map((kernel) => computeBlocksPerSm(arch, kernel));
  const uncertain = new Set(blockCounts.filter(Boolean)).size > 1;
  const kernel = kernels.find((_, i) => blockCounts[i] && !(uncertain && i === 0));
  return { kernel: kernel ?? printed, uncertain };
}

/** @param {string} printed Such as "Tesla T4 (0)", or a prefix of it. */
const parseDeviceCell = (printed) =>
  !printed || DEVICE_INDEX.test(printed)
    ? { name: printed.replace(DEVICE_INDEX, '') }
    : findGpuByPrefix(printed.replace(ELLIPSIS, ''));

/** @type {(job: Job, launches: LaunchList<LaunchAttributes>) => void} */
function addTraceRecords(job, launches) {
  if (!job.file.warnings.length)
    job.file.emptyReason =
      'the GPU trace lists no kernel launch; check that the program ran one while it was traced';
  const resolveGpu = createGpuResolver(job, 'nvidia');
  const getGpu = memoizeBy(String, (/** @type {string} */ cell) =>
    resolveGpu(parseDeviceCell(cell)),
  );
  /** @type {Set<string | null>} */
  const uncertainNames = new Set();
  let maxError = 0;
  const hasRecords = launches.addRecords(job, (attributes, name) => {
    const { block, registers, staticShared, dynamicShared, staticError, dynamicError } = attributes;
    const gpu = getGpu(attributes.device);
    const { kernel, uncertain } = inferKernel(gpu.arch, attributes);
    if (uncertain) uncertainNames.add(name);
    maxError = Math.max(maxError, staticError, dynamicError);
    const sharedIsRounded = staticError + dynamicError > 0 || undefined;
    const reported = { registers, staticShared, dynamicShared, sharedIsRounded, block };
    return { gpu, reported, kernel, uncertain };
  });
  if (!hasRecords || !maxError) return;
  const [firstName] = uncertainNames;
  const effect = uncertainNames.size
    ? `, which leaves the occupancy of ${formatKernelNames(firstName, uncertainNames.size)} uncertain`
    : '';
  job.file.addWarning(
    'rounded-shared',
    `shared memory is printed only to within ${maxError} bytes${effect}; for exact sizes read the .sqlite export, or add --format csv:mem=B to nsys stats`,
  );
}

/** @type {(job: Job, text: string, signature: RegExp) => Promise<void>} */
export async function readGpuTrace(job, text, signature) {
  /** @type {LaunchList<LaunchAttributes>} */
  const launches = new LaunchList();
  const hasTable = await readTables(job, text, {
    signature,
    createRowReader: (header) => createTraceReader(header, launches, job.file),
    createSpacedLayout,
  });
  if (hasTable) addTraceRecords(job, launches);
}

/** @type {(job: Job, chunks: AsyncIterable<Uint8Array>) => Promise<void>} */
export async function readGpuTraceJson(job, chunks) {
  /** @type {LaunchList<LaunchAttributes>} */
  const launches = new LaunchList();
  /** @type {RowReader | undefined} */
  let readRow;
  await readJsonItems(job, chunks, { keys: [''], markers: ['Reg/Trd'] }, (item) => {
    if (!('Reg/Trd' in item)) return;
    readRow ??= createTraceReader(new Header(Object.keys(item)), launches, job.file);
    const row = Object.values(item).map((cell) => (typeof cell === 'object' ? '' : String(cell)));
    if (readRow?.(row) === 'malformed') job.file.addWarning('damaged', MALFORMED_JSON);
  });
  addTraceRecords(job, launches);
}
