// The block size searches, and the default block size.
import { checkExtent, copyOptions } from '../util/checks.js';
import { getVolume } from '../util/collections.js';
import { formatCount } from '../util/format.js';
import { queryInteger, queryRecord } from './bridge/call.js';
import { REASON, RECOMMENDATION } from './bridge/generated/layout.js';
import { queryBestSize } from './bridge/occupancy.js';
import { resolveDevice } from './devices.js';
import { copyKernel, resolveInputs } from './kernel.js';
import { getVendorTerms } from './messages/terms.js';

/** @import { RecommendationRecord } from './bridge/generated/layout.js' */
/** @import { VendorTerms } from './messages/terms.js' */
/** @import { DeviceInput, Extent, Kernel, Recommendation } from './types.js' */

/**
 * The block size with the most resident threads; the larger on a tie. Both are 0 if none launches.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @returns {{ blockSize: number, blocksPerSm: number }}
 */
export const maxOccupancyBlockSize = (device, kernel) =>
  queryBestSize(resolveDevice(device), copyKernel(kernel));

/** @param {Extent | undefined} items If absent, the count is -1 for OCC_NONE. */
const countItems = (items) =>
  items == null ? -1 : getVolume(checkExtent('items', items, 1, true));

/** @type {(recommendation: RecommendationRecord, items: number, terms: VendorTerms) => string} */
function formatReason(recommendation, items, { unit, block, warp }) {
  const { reason, activeWarps, preferredSize, tileMayOverrule } = recommendation;
  const residency = `the most ${warp}s resident (${activeWarps})`;
  const tieBreak = `Where several sizes do, a power of two near ${preferredSize} is usually fastest.`;
  const reasons = {
    nothingLaunches: `No ${block} size can launch this kernel.`,
    onlyChoice: `It is the only size that keeps ${residency}.`,
    usualSize: `It keeps ${residency}. ${tieBreak}`,
    fillsSms: `It keeps ${residency}, and gives every ${unit} a ${block}. ${tieBreak}`,
    smallGrid: `It is the smallest size that keeps ${residency}, so it spreads ${formatCount(items, 'item')} over the most ${unit}s.`,
    launchBound: `It is the launch bound, which this kernel's ${warp}s are written for.`,
  };
  const caveat = tileMayOverrule ? " If the kernel's tile fixes the size, use that one." : '';
  return reasons[REASON[reason]] + caveat;
}

/**
 * The block size likely to run a one-thread-per-item kernel fastest; 0 if none launches.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {{ items?: Extent }} [options]
 * @returns {Recommendation}
 */
export function recommendBlockSize(device, kernel, options = {}) {
  const { items } = copyOptions(options, ['items']);
  const inputs = resolveInputs(device, kernel);
  const itemCount = countItems(items);
  const request = { device: inputs.device, kernel: inputs.kernel, scalars: [BigInt(itemCount)] };
  const recommendation = queryRecord('occ_recommend_block_size', request, RECOMMENDATION);
  const terms = getVendorTerms(inputs.device.properties, inputs.kernel);
  return {
    blockSize: recommendation.blockSize,
    reason: formatReason(recommendation, itemCount, terms),
    tileMayOverrule: recommendation.tileMayOverrule > 0,
  };
}

/**
 * The thread count to assume for a kernel: its own, else the recommended one. Never 0: if no size
 * launches, it is a small one whose verdict shows why.
 * @type {(device: DeviceInput, kernel: Kernel, items?: Extent) => number}
 */
export const getDefaultBlockSize = (device, kernel, items) =>
  queryInteger('occ_default_block_size', resolveInputs(device, kernel), countItems(items));

/**
 * The kernel's own block size, with its shape; else the default, with the recommendation behind it.
 * @param {DeviceInput} device
 * @param {Kernel} kernel
 * @param {{ items?: Extent }} [options] `items` is ignored if the device's SM count is unknown.
 * @returns {{ blockSize: Extent, recommendation: Recommendation | null }}
 */
export function resolveBlockSize(device, kernel, options = {}) {
  const blockSize = kernel.blockSize ?? kernel.requiredBlockSize;
  if (blockSize != null) return { blockSize, recommendation: null };
  const hasSmCount = resolveDevice(device).properties.multiProcessorCount !== null;
  const items = hasSmCount ? options.items : undefined;
  return {
    blockSize: getDefaultBlockSize(device, kernel, items),
    recommendation: recommendBlockSize(device, kernel, { items }),
  };
}
