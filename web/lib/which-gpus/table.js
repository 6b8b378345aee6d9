// The columns, summary and footnote of the table that the view and the command both show.
import { capitalize, formatCount, formatNumber, formatPercent } from '../../util/format.js';
import { STATUS_LABELS } from '../messages/outcome.js';
import { formatArchs, formatFamily, formatProducts } from './families.js';

/** @import { Kernel } from '../types.js' */
/** @import { GpuRow } from './index.js' */

/**
 * Such as "✓ 50%" or "✗ Cannot launch".
 * @param {GpuRow} row
 */
function formatStatus({ status, occupancy, isUpperBound }) {
  if (status === 'launches') return `✓ ${isUpperBound ? '≤' : ''}${formatPercent(occupancy)}`;
  return `✗ ${capitalize(status === 'needs-porting' ? 'needs porting' : STATUS_LABELS[status])}`;
}

/** @type {Record<string, (row: GpuRow) => string>} The cell formatters, by column title. */
export const GPU_COLUMNS = {
  Family: formatFamily,
  Architecture: formatArchs,
  Occupancy: formatStatus,
  Blocks: ({ blocksPerSm, unit }) => (blocksPerSm ? `${blocksPerSm} per ${unit}` : ''),
  'Limited by': ({ reason }) => reason,
  'Such as': formatProducts,
};

/** @param {GpuRow[]} rows */
export function formatGpusSummary(rows, kernelName = 'This kernel') {
  const archCount = rows.flatMap(({ archs }) => archs).length;
  const launchingRows = rows.filter(({ status }) => status === 'launches');
  const launchingCount = launchingRows.flatMap(({ archs }) => archs).length;
  return `${kernelName} launches on ${launchingCount ? formatNumber(launchingCount) : 'none'} of ${formatCount(archCount, 'architecture')}.`;
}

/** @param {Kernel} kernel */
export const formatAssumptions = ({ registers, blockSize, requiredBlockSize }) =>
  [
    'Each row assumes that the kernel is compiled for that architecture, with the same shared memory.',
    registers == null
      ? 'No register count was given, so occupancy is an upper bound.'
      : 'The register count is carried over too, although each compiler chooses its own.',
    ...(blockSize || requiredBlockSize ? [] : ['Each has its recommended block size.']),
  ].join(' ');
