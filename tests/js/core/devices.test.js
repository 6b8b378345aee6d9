import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  architectures,
  checkLaunch,
  devices,
  dimensionLimits,
  getDevice,
  occupancy,
  occupancyCurve,
} from 'gpu-occupancy';
import { assertIncludes, assertThrowsCode } from '../support/assertions.js';

test('every device round-trips through its id, itself and JSON', () => {
  const all = [...devices(), ...architectures(), ...['H100', 'sm_90a', 'Orin'].map(getDevice)];
  assert.equal(new Set(all.map(({ id }) => id)).size, all.length);
  for (const device of all) {
    assert.deepEqual(getDevice(device.id), device);
    assert.deepEqual(getDevice(device), device);
    assert.deepEqual(getDevice(JSON.parse(JSON.stringify(device))), device);
  }
});

test('mutating a result does not affect later calls', () => {
  const before = structuredClone(getDevice('A30'));
  for (const device of [getDevice('A30'), devices().find(({ id }) => id === 'a30')]) {
    device.maxBlockDim[0] = device.maxWarpsPerSm = 1;
  }
  assert.deepEqual(getDevice('A30'), before);
  assert.deepEqual(
    devices().find(({ id }) => id === 'a30'),
    before,
  );
});

test('an override changes the result, also when the same object is mutated', () => {
  const device = { arch: 'sm_80', maxWarpsPerSm: 32 };
  const getBlocks = () => occupancy(device, { blockSize: [8, 32] }).blocksPerSm;
  assert.equal(getBlocks(), 4);
  device.maxWarpsPerSm = 16;
  assert.equal(getBlocks(), 2);
  delete device.maxWarpsPerSm;
  assert.equal(getBlocks(), 8);
  device.maxBlockDim = [1024, 1024, 64];
  assert.equal(getBlocks(), 8);
  device.maxBlockDim[1] = 16;
  assert.equal(getBlocks(), 0);
  assert.equal(occupancy('sm_80', { blockSize: [8, 32] }).blocksPerSm, 8);
});

test('derived limits follow an override', () => {
  for (const [overrides, expected] of [
    [{ arch: 'sm_90', multiProcessorCount: 114 }, { smCountSource: 'custom' }],
    [{ arch: 'gfx1100', computeUnits: 84 }, { multiProcessorCount: 42 }],
    [{ arch: 'gfx1100', multiProcessorCount: 42 }, { computeUnits: 84 }],
    [{ arch: 'sm_90', clusterGroups: [16, 18] }, { multiProcessorCount: 34 }],
    [{ ...getDevice('H200 SXM'), multiProcessorCount: 100 }, { clusterGroups: null }],
    [{ arch: 'sm_80', maxThreadsPerBlock: 2048 }, { maxBlockDim: [2048, 2048, 64] }],
    [{ arch: 'sm_80', registersPerSm: 131072 }, { maxRegistersPerBlock: 131072 }],
    [{ arch: 'sm_80', maxGridDim: [10, 10, 10] }, { maxBlocksPerGrid: 1000 }],
    [{ arch: 'sm_80', name: 'Mine', maxBlocksPerSm: null }, { name: 'Mine' }],
  ]) {
    const device = getDevice(overrides);
    assertIncludes(device, expected, overrides);
    assert.deepEqual(getDevice(device), device);
  }
});

test('a specified limit is not derived, even if it equals its default', () => {
  for (const specified of [
    { registersPerSm: 131072, maxRegistersPerBlock: 65536 },
    { maxThreadsPerBlock: 2048, maxBlockDim: [1024, 1024, 64] },
    { sharedMemPerBlockBytes: 32768, sharedMemPerBlockOptInBytes: 49152 },
  ]) {
    const device = getDevice({ arch: 'sm_60', ...specified });
    assertIncludes(device, specified);
    assert.deepEqual(getDevice(device), device);
  }
});

test('a wave size that an override adds is on the curve', () => {
  const curve = occupancyCurve({ arch: 'gfx942', warpSize: 32 }, { blockSize: 64 }, 'waveSize');
  assert.deepEqual(
    curve.map(({ value }) => value),
    [32, 64],
  );
});

test('a curve locates the steps of SLM that lies beyond the last allocation size', () => {
  const device = { arch: 'xe-hpg', sharedStepsBytes: [1024] };
  const curve = occupancyCurve(device, { blockSize: 32 }, 'dynamicShared');
  assert.equal(curve.findLast(({ blocksPerSm }) => blocksPerSm === 3).value, 43690);
});

test('invalid overrides are rejected by name, and leave the current device intact', () => {
  for (const [overrides, code, message] of [
    [{ arch: undefined, maxWarpsPerSm: 64 }, 'invalid-device', /needs an arch/],
    [{ arch: 'sm_99' }, 'unknown-device', /sm_99/],
    [{ maxWarpPerSm: 64 }, 'unknown-key', /maxWarpsPerSm/],
    [{ warpSize: 0 }, 'invalid-device', /warpSize must be from 1 to 255, not 0/],
    [{ warpSize: null }, 'invalid-device', /warpSize/],
    [{ warpSize: '32' }, 'invalid-value', /warpSize/],
    [{ sharedMemPerSmBytes: 2 ** 40 }, 'invalid-device', /4,194,304/],
    [{ arch: 'gfx1100', partitionsPerSm: 1 }, 'invalid-device', /partitionsPerSm must be from 2/],
    [{ arch: 'gfx1100', maxWarpsPerSm: 1 }, 'invalid-device', /maxWarpsPerSm must be from 2/],
    [{ arch: 'xe-hpc', threadsPerXveByGrf: [8] }, 'invalid-device', /complete/],
    [{ registersPerSm: 2 }, 'invalid-device', /registersPerSm must be from 4/],
    [{ maxBlockDim: [1024] }, 'invalid-device', /maxBlockDim/],
    [{ sharedStepsBytes: [8192, 0] }, 'invalid-device', /ordered/],
    [{ clusterGroups: Array(65).fill(1) }, 'invalid-value', /up to 64/],
    [{ clusterGroups: [4], multiProcessorCount: 5 }, 'invalid-device', /must be 4/],
    [{ grfModes: [128] }, 'invalid-device', /sm_90 has no grfModes/],
    [{ maxBlocksPerGrid: '1e99' }, 'invalid-value', /maxBlocksPerGrid/],
    [{ vendor: 'amd' }, 'invalid-device', /vendor/],
  ]) {
    const before = occupancy('MI210', { blockSize: 256 });
    assertThrowsCode(() => occupancy({ arch: 'sm_90', ...overrides }, {}), code, message);
    assert.deepEqual(occupancy('MI210', { blockSize: 256 }), before);
  }
});

test('dimensionLimits puts the slowest axis first, and flattens beyond three', () => {
  const x = 2 ** 31 - 1;
  for (const [maxThreadsPerBlock, maxBlocksPerGrid] of [
    [[1024], [x]],
    [Array(2).fill(1024), [65535, x]],
    [
      [64, 1024, 1024],
      [65535, 65535, x],
    ],
    [Array(4).fill(1024), Array(4).fill(x)],
  ]) {
    const limits = dimensionLimits('A30', maxBlocksPerGrid.length);
    assert.deepEqual(limits, { maxThreadsPerBlock, maxBlocksPerGrid });
  }
  assertThrowsCode(() => dimensionLimits('A30', 0), 'invalid-value');
  assertThrowsCode(() => dimensionLimits('A30', 1e9), 'invalid-value', /at most/);
});

test('dimensionLimits returns no axis that a lowered total forbids', () => {
  const device = { arch: 'sm_80', maxBlocksPerGrid: 1000, maxThreadsPerBlock: 32 };
  assert.deepEqual(dimensionLimits(device, 3), {
    maxThreadsPerBlock: [32, 32, 32],
    maxBlocksPerGrid: [1000, 1000, 1000],
  });
  assert.ok(!checkLaunch(device, { blockSize: 32 }, { grid: 1001 }).ok);
});
