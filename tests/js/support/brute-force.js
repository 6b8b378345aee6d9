// Brute-force results, as the reference for the core's searches.
import { getDevice, occupancyBatch } from 'gpu-occupancy';

/** sm_100 has the limits of sm_90 without its measured pool, so its batches give the guaranteed blocks. */
const SM_90_GUARANTEED = { arch: 'sm_100', maxBlocksPerSmInClusters: 8 };

export const sweepGuaranteedBlocks = (device, kernel, key, values) =>
  occupancyBatch(device === 'sm_90' ? SM_90_GUARANTEED : device, kernel, { [key]: values })
    .blocksPerSm;

const INTEGERS = Int32Array.from({ length: 400000 }, (_, i) => i);

/** The valid values of a key from `first` to `last`. */
export function listValidValues(device, key, first, last) {
  if (key !== 'grfMode') return INTEGERS.subarray(first, last + 1);
  return getDevice(device).grfModes.filter((mode) => mode >= first && mode <= last);
}

/** The maximum value in the range that guarantees `blocks`, or null. */
export function findMaxValue(device, kernel, key, [first, last], blocks) {
  const values = listValidValues(device, key, first, last);
  const index = sweepGuaranteedBlocks(device, kernel, key, values).findLastIndex(
    (count) => count >= blocks,
  );
  return values[index] ?? null;
}

/** Multiples of the warp size up to the kernel's bound, and the bound, with their blocks and warps. */
export function listBlockSizes(device, kernel) {
  const { vendor, warpSize, maxThreadsPerBlock } = getDevice(device);
  const warp = { amd: kernel.waveSize, intel: kernel.subGroupSize }[vendor] ?? warpSize;
  const bound = Math.min(maxThreadsPerBlock, kernel.maxThreads ?? Infinity);
  const sizes = kernel.requiredBlockSize
    ? [kernel.requiredBlockSize]
    : [...INTEGERS.subarray(1, bound + 1)].filter((size) => size % warp === 0 || size === bound);
  const blocks = sweepGuaranteedBlocks(device, kernel, 'blockSize', sizes);
  return sizes.map((size, i) => ({
    size,
    blocks: blocks[i],
    warps: blocks[i] * Math.ceil(size / warp),
    isWarpMultiple: size % warp === 0,
  }));
}
