import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { explain, getDevice, LIMITERS, occupancy } from 'gpu-occupancy';
import {
  anyLaunch,
  assertProperty,
  generateInteger,
  getBlocksPerSm,
} from '../support/arbitraries.js';
import { assertIncludes } from '../support/assertions.js';

test('a result has every documented field', () => {
  assert.deepEqual(occupancy('H100', { blockSize: 128, registers: 168, dynamicShared: 50176 }), {
    blocksPerSm: 3,
    activeWarps: 12,
    maxWarps: 64,
    occupancy: 0.1875,
    limiter: 'registers',
    limiters: ['registers'],
    limits: {
      warps: 16,
      registers: 3,
      scalarRegisters: null,
      tensorMemory: null,
      sharedMemory: 4,
      blocksPerSm: 32,
      barriers: 64,
    },
    allocatedRegisters: 21504,
    allocatedShared: 51200,
    needsOptIn: true,
    assumptions: ['optIn'],
    runtimeBlocksPerSm: 3,
    compilerWavesPerSimd: null,
  });
});

test('assumptions are the absent keys that the result depends on', () => {
  for (const [device, keys, assumptions] of [
    ['sm_80', {}, ['registers']],
    ['sm_80', { registers: 0, dynamicShared: 49152 }, []],
    ['sm_80', { dynamicShared: 49153 }, ['registers', 'optIn']],
    ['sm_80', { registers: 0, dynamicShared: 49153, optIn: false }, []],
    ['sm_80', { registers: 0, dynamicShared: 1e6 }, []],
    ['gfx942', {}, ['registers']],
    ['xe-hpc', {}, ['subGroupSize']],
    ['xe-hpc', { subGroupSize: 32 }, []],
  ]) {
    assertIncludes(occupancy(device, { blockSize: 64, ...keys }), { assumptions }, [device, keys]);
  }
});

test("another vendor's keys, and keys left null, change nothing", () => {
  const vendorKeys = {
    sm_90: { optIn: false, carveout: 0, clusterSize: 99 },
    gfx1100: { accumulationRegisters: 999, scalarRegisters: 999, waveSize: 64, cuMode: true },
    'xe-hpc': { grfMode: 256, subGroupSize: 16 },
  };
  const kernel = { blockSize: 256, registers: 40, dynamicShared: 60000 };
  for (const device in vendorKeys) {
    const foreign = Object.assign({}, ...Object.values(vendorKeys));
    for (const key in vendorKeys[device]) foreign[key] = null;
    assert.deepEqual(occupancy(device, { ...kernel, ...foreign }), occupancy(device, kernel));
  }
});

test('launch bounds and block shapes restrict the block size', () => {
  for (const [kernel, blocks] of [
    [{ blockSize: [16, 16] }, 8],
    [{ blockSize: [2, 2, 64] }, 8],
    [{ blockSize: [2, 1, 128] }, 0],
    [{ blockSize: 256, maxThreads: 256 }, 8],
    [{ blockSize: 257, maxThreads: 256 }, 0],
    [{ requiredBlockSize: [16, 16] }, 8],
    [{ requiredBlockSize: [16, 16], blockSize: 256 }, 8],
    [{ requiredBlockSize: [16, 16], blockSize: [32, 8] }, 0],
    [{ requiredBlockSize: 256, blockSize: 128 }, 0],
  ]) {
    const limiter = blocks ? 'warps' : 'threadsPerBlock';
    assertIncludes(occupancy('sm_80', kernel), { blocksPerSm: blocks, limiter }, kernel);
  }
});

test('a cluster that the device cannot form gives 0 blocks', () => {
  assert.equal(getBlocksPerSm('sm_80', { blockSize: 256, clusterSize: 2 }), 0);
  assert.equal(getBlocksPerSm('sm_90', { blockSize: 256, clusterSize: [4, 4] }), 8);
  assert.equal(getBlocksPerSm('sm_90', { blockSize: 256, clusterSize: 17 }), 0);
});

test('huge values do not overflow to small ones', () => {
  for (const device of ['sm_90', 'gfx942', 'xe-hpc']) {
    for (const value of [2 ** 30, 2 ** 31, 2 ** 32, 2 ** 32 + 32, 2 ** 53]) {
      for (const key of ['blockSize', 'staticShared', 'dynamicShared', 'dynamicSharedPerThread']) {
        assertIncludes(occupancy(device, { blockSize: 64, [key]: value }), { occupancy: 0 }, key);
      }
      assert.equal(getBlocksPerSm(device, { blockSize: [value, value, value] }), 0);
    }
  }
  const result = occupancy('sm_80', { blockSize: 32, registers: 2 ** 32, staticShared: 2 ** 40 });
  assertIncludes(result, { allocatedRegisters: 2 ** 37, allocatedShared: 2 ** 40 + 1024 });
});

test('blocksPerSm is the minimum limit, and explain agrees with it', () => {
  assertProperty(3000, [anyLaunch], ([device, kernel]) => {
    const { blocksPerSm, limits, limiters, activeWarps, ...result } = occupancy(device, kernel);
    const all = { threadsPerBlock: limiters[0] === 'threadsPerBlock' ? 0 : null, ...limits };
    assert.equal(blocksPerSm, Math.min(...Object.values(all).filter((limit) => limit !== null)));
    assert.deepEqual(
      limiters,
      LIMITERS.filter((name) => all[name] === blocksPerSm),
    );
    assert.equal(result.occupancy, activeWarps / result.maxWarps);

    const breakdown = explain(device, kernel);
    assert.equal(breakdown.warpsPerBlock, Math.ceil(kernel.blockSize / breakdown.warpSize));
    assert.equal(activeWarps, blocksPerSm * breakdown.warpsPerBlock);
    assert.equal(result.allocatedRegisters, breakdown.registersPerWarp * breakdown.warpsPerBlock);
    if (limits.sharedMemory) {
      assert.equal(limits.sharedMemory, Math.floor(breakdown.sharedPool / result.allocatedShared));
    }
  });
});

// The one exception, shown below: under a carve-out, a block that needs more gets a larger pool.
test('without a carve-out, more of a resource never fits more blocks', () => {
  const keys = fc.constantFrom(
    ...['blockSize', 'registers', 'accumulationRegisters', 'scalarRegisters', 'barriers'],
    ...['staticShared', 'dynamicShared', 'dynamicSharedPerThread'],
  );
  const growth = fc.oneof(
    generateInteger(1, 8),
    generateInteger(1, 100),
    generateInteger(1, 20000),
  );
  assertProperty(8000, [anyLaunch, keys, growth], ([device, generated], key, increase) => {
    const kernel = { barriers: 1, ...generated, carveout: null, requiredBlockSize: null };
    const grown = { ...kernel, [key]: (kernel[key] ?? 0) + increase };
    assert.ok(getBlocksPerSm(device, grown) <= getBlocksPerSm(device, kernel));
  });
});

test('under a carve-out, only shared memory breaks that rule', () => {
  const keys = fc.constantFrom('registers', 'barriers');
  assertProperty(
    3000,
    [anyLaunch, keys, generateInteger(0, 100)],
    ([device, generated], key, carveout) => {
      const kernel = { barriers: 1, registers: 0, ...generated, carveout };
      assert.ok(
        getBlocksPerSm(device, { ...kernel, [key]: kernel[key] + 8 }) <=
          getBlocksPerSm(device, kernel),
      );
    },
  );
  const [smallPool] = getDevice('sm_35').sharedStepsBytes;
  const getBlocks = (staticShared) =>
    getBlocksPerSm('sm_35', { blockSize: 32, carveout: 0, staticShared });
  assert.deepEqual([getBlocks(smallPool), getBlocks(smallPool + 1)], [1, 2]);
});
