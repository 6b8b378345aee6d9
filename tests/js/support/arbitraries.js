// Seeded random devices and kernels. SEED and RUNS (a multiplier) explore further than CI does.
import fc from 'fast-check';
import { architectures, occupancy } from 'gpu-occupancy';

const seed = Number(process.env.SEED ?? 1);
const scale = Number(process.env.RUNS ?? 1);

export const assertProperty = (runs, arbitraries, property) =>
  fc.assert(
    fc.property(...arbitraries, (...values) => void property(...values)),
    { seed, numRuns: runs * scale },
  );

export const sampleValues = (runs, arbitrary) =>
  fc.sample(arbitrary, { seed, numRuns: runs * scale });

export const generateInteger = (min, max) => fc.noBias(fc.integer({ min, max }));

const generateSometimes = (arbitrary, oneIn) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary, weight: 1 });

const generateUsually = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 8 });

const threadCounts = fc.oneof(
  generateInteger(1, 4).map((warps) => 32 * warps),
  generateInteger(1, 32).map((warps) => 32 * warps),
  generateInteger(1, 300),
  generateInteger(1, 1100),
);

const VENDOR_KEYS = {
  nvidia: (device) => ({
    optIn: generateSometimes(fc.boolean(), 2),
    carveout: generateSometimes(generateInteger(0, 100), 3),
    clusterSize: generateSometimes(generateInteger(1, 18), device.portableClusterSize ? 6 : 40),
  }),
  amd: (device) => ({
    accumulationRegisters: generateSometimes(
      generateInteger(0, device.maxAccumulationRegisters + 4),
      5,
    ),
    scalarRegisters: generateUsually(generateInteger(0, 110)),
    waveSize: generateSometimes(fc.constantFrom(...device.warpSizes), 2),
    cuMode: generateSometimes(fc.boolean(), 2),
  }),
  intel: (device) => ({
    grfMode: generateSometimes(fc.constantFrom(...device.grfModes), 2),
    subGroupSize: generateUsually(fc.constantFrom(...device.warpSizes)),
  }),
};

export function generateKernel(device) {
  const maxShared = device.sharedMemPerBlockOptInBytes ?? device.sharedMemPerBlockBytes;
  return fc
    .record({
      blockSize: threadCounts,
      registers: generateUsually(
        fc.oneof(generateInteger(1, 72), generateInteger(1, 72), generateInteger(0, 260)),
      ),
      staticShared: generateSometimes(
        fc.oneof(generateInteger(0, 4096), generateInteger(0, 49152)),
        3,
      ),
      dynamicShared: generateSometimes(
        fc.oneof(generateInteger(0, 9000), generateInteger(0, maxShared + 9000)),
        2,
      ),
      dynamicSharedPerThread: generateSometimes(generateInteger(0, 100), 5),
      barriers: generateSometimes(generateInteger(0, 16), 4),
      maxThreads: generateSometimes(threadCounts, 8),
      requiredBlockSize: generateSometimes(threadCounts, 30),
      ...VENDOR_KEYS[device.vendor](device),
    })
    .map((keys) => Object.fromEntries(Object.entries(keys).filter(([, v]) => v !== undefined)));
}

/** `[name, kernel]`, on an architecture that passes the filter. */
export function generateLaunch(filter) {
  const launches = architectures()
    .filter(filter)
    .map((device) => fc.tuple(fc.constant(device.id), generateKernel(device)));
  return fc.noBias(fc.oneof(...launches));
}

/** sm_90 has rules of its own, so it counts as a fourth vendor. */
export const anyLaunch = fc.noBias(
  fc.oneof(
    ...Object.keys(VENDOR_KEYS).map((vendor) =>
      generateLaunch((device) => device.vendor === vendor),
    ),
    generateLaunch((device) => device.arch === 'sm_90'),
  ),
);

export const getBlocksPerSm = (device, kernel) => occupancy(device, kernel).blocksPerSm;

/** Resident and, on NVIDIA, admitted by the runtime: what inverse queries and advice count. */
export function getGuaranteedBlocks(device, kernel) {
  const { blocksPerSm, runtimeBlocksPerSm } = occupancy(device, kernel);
  return device.startsWith('sm_') ? Math.min(blocksPerSm, runtimeBlocksPerSm) : blocksPerSm;
}
