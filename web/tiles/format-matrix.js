// The text of a matrix: its column titles, cells and footnotes.
import { formatDeviceName } from '../lib/messages/outcome.js';
import { getVendorTerms } from '../lib/messages/terms.js';
import { removeBrand } from '../lib/which-gpus/families.js';
import { capitalize, formatCount, formatList, formatNumber } from '../util/format.js';
import { findAlternatives, TRITON_VERSION } from './fit.js';
import { formatAlternatives, formatConfig, formatTileShape } from './format-config.js';
import { countFitting, isUndetermined } from './matrix.js';

/** @import { Device } from '../lib/types.js' */
/** @import { TileMatrix } from './matrix.js' */
/** @import { Prediction, PruneResult, Rejection, TileColumn, TileConfig, TileEntry, TileList } from './types.js' */

const MAX_DESCRIBED_FAILURES = 4;
const MAX_LISTED_LINES = 20;
const CERTAINTY_PREFIXES = { exact: '', 'at-most': '≤', estimate: '~' };
/** @type {Record<string, string | undefined>} Shared memory, the common limiter, has no label. */
const LIMITER_LABELS = { threadsPerBlock: 'warps', tensorMemory: 'tmem' };

export const LEGEND = `Bytes of shared memory for an ordinary kernel of each shape under Triton ${TRITON_VERSION}: exact, unless marked ≤ (at most) or ~ (an estimate). ×2 means two blocks per SM at most; registers may allow fewer.`;

/** @type {{ title: string, numeric?: boolean, getValue: (entry: TileEntry) => unknown }[]} */
const CONFIG_COLUMNS = [
  { title: 'Name', getValue: ({ label }) => label },
  { title: 'Type', getValue: ({ config }) => config.type },
  { title: 'Tile', getValue: ({ config }) => formatTileShape(config) },
  { title: 'Warps', numeric: true, getValue: ({ config }) => config.numWarps },
  { title: 'Stages', numeric: true, getValue: ({ config }) => config.numStages },
];

/** @param {TileEntry[]} entries A column is omitted if none of them has a value for it. */
export const getConfigColumns = (entries) =>
  CONFIG_COLUMNS.filter(({ getValue }) => entries.some((entry) => getValue(entry) != null));

/** @param {Device} device */
export const formatGpuTitle = (device) => removeBrand(formatDeviceName(device));

/** @param {Prediction} prediction */
const formatBytes = ({ certainty, shared }) => CERTAINTY_PREFIXES[certainty] + formatNumber(shared);

/**
 * @param {Prediction | Rejection} result
 * @returns {[marker: string, bytes: string, blocksOrLimiter: string]}
 */
export function formatCellParts(result) {
  if (result.refusal) return result.fits === false ? ['✗', 'rejected', ''] : ['?', 'no rule', ''];
  if (result.fits) return ['✓', formatBytes(result), `×${result.blocksPerSm}`];
  return ['✗', formatBytes(result), LIMITER_LABELS[result.limiter] ?? ''];
}

/** @type {(list: TileList, columns: readonly TileColumn[]) => string} Such as "2 of 3". */
export const formatFittingCount = ({ entries }, columns) =>
  `${formatNumber(countFitting(columns))} of ${formatNumber(entries.length)}`;

/**
 * @param {Prediction} prediction One that does not fit.
 * @param {Device} device
 */
function formatExcess(prediction, device) {
  const { limiter, tensorMemory, shared, limit, kernel } = prediction;
  if (limiter === 'threadsPerBlock') {
    return `its ${formatNumber(Number(kernel.blockSize))} threads are over the limit of ${formatNumber(device.maxThreadsPerBlock)}`;
  }
  if (limiter === 'tensorMemory') {
    return `it needs ${formatNumber(tensorMemory)} columns of tensor memory, of ${device.tensorMemoryColumns}`;
  }
  if (shared <= limit) return "the device's limits allow no resident block";
  return `${formatBytes(prediction)} B of ${getVendorTerms(device).shared} is ${formatNumber(shared - limit)} B over the limit of ${formatNumber(limit)} B`;
}

/**
 * One cell as a sentence, followed by the alternatives if `config` does not fit.
 * @param {TileConfig} config
 * @param {Device} device
 * @param {Prediction | Rejection} result
 */
export function describeCell(config, device, result) {
  const [name, gpu] = [formatConfig(config), formatGpuTitle(device)];
  if (result.refusal) return `${name} on ${gpu}: ${result.refusal.message}.`;
  if (result.fits) {
    const { block, unit } = getVendorTerms(device);
    const { tensorMemory, limit, blocksPerSm } = result;
    const columns = tensorMemory ? ` and ${tensorMemory} columns of tensor memory` : '';
    return `${name} fits ${gpu}: ${formatBytes(result)} of ${formatNumber(limit)} B${columns}, for at most ${formatCount(blocksPerSm, block)} per ${unit}.`;
  }
  const verb = result.certainty === 'exact' ? 'does not' : 'may not';
  const sentence = `${name} ${verb} fit ${gpu}: ${formatExcess(result, device)}.`;
  if (isUndetermined(result)) return sentence;
  return `${sentence} ${formatAlternatives(config, findAlternatives(device, config))}`;
}

/**
 * Describes the cells that do not fit, unless there are many or a diagnosis already does.
 * @param {TileMatrix} matrix
 */
export function describeFailures({ list: { entries, errors }, columns }) {
  const failures = columns.flatMap((column) =>
    [...entries.keys()]
      .filter((row) => column.shared[row] && !column.blocksPerSm[row])
      .map((row) => ({ column, row })),
  );
  if (errors.length || failures.length > MAX_DESCRIBED_FAILURES) return [];
  return failures.map(({ column: { device, at }, row }) =>
    describeCell(entries[row].config, device, at(row)),
  );
}

/**
 * The distinct messages of the diagnostics of the list, and of the cells in `rows`.
 * @param {TileMatrix} matrix
 * @param {readonly number[]} [rows] All by default.
 */
export function listFootnotes({ list, columns }, rows = [...list.entries.keys()]) {
  const messages = new Set([...list.unread, ...list.notes].map(({ message }) => message));
  for (const { at } of columns) {
    for (const result of rows.map(at)) {
      if (result.refusal) messages.add(`${capitalize(result.refusal.message)}.`);
      else for (const { message } of result.cautions) messages.add(message);
    }
  }
  return [...messages];
}

/** @type {(list: TileList, result: PruneResult) => string} */
export function formatPruneResult({ entries }, { removed, stuckLines }) {
  const summary = `Removed ${formatNumber(removed)} of ${formatCount(entries.length, 'config')}.`;
  if (!stuckLines.length) return summary;
  const lines = `line${stuckLines.length > 1 ? 's' : ''} ${formatList(stuckLines.slice(0, MAX_LISTED_LINES), 'and')}`;
  return `${summary} Some that do not fit could not be removed safely; edit ${lines} of the original.`;
}
