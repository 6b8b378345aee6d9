import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import * as api from 'gpu-occupancy';
import { assertProperty } from '../support/arbitraries.js';
import { assertThrowsCode } from '../support/assertions.js';

const { occupancy, OccupancyError } = api;

test('an invalid kernel value is rejected by name, never rounded or wrapped', () => {
  for (const [device, key, values] of [
    ['sm_90', 'registers', [-1, 1.5, Number.NaN, Infinity, '32', true, 32n, [32], 2 ** 53 + 2]],
    ['sm_90', 'blockSize', [0, [], [16, 0], [16, null], [1.5], '16x16', { x: 16 }]],
    ['sm_90', 'maxThreads', [0]],
    ['sm_90', 'clusterSize', [0, [2, 0]]],
    ['sm_90', 'carveout', [-1, 101, 2 ** 32]],
    ['sm_90', 'optIn', [1, 'true']],
    ['gfx942', 'waveSize', [0, 32]],
    ['gfx1250', 'waveSize', [64]],
    ['xe-hpc', 'subGroupSize', [8]],
    ['xe-hpc', 'grfMode', [160]],
    ['xe3-lpg', 'grfMode', [0, 257]],
  ]) {
    for (const value of values) {
      const expected = { name: 'OccupancyError', code: 'invalid-value', key, message: RegExp(key) };
      assert.throws(() => occupancy(device, { blockSize: 64, [key]: value }), expected);
    }
  }
});

test('a misspelt key gets the nearest ones', () => {
  for (const [key, hint] of [
    ['block_size', /use blockSize/],
    ['register', /use registers/],
    ['shared', /staticShared, dynamicShared/],
    ['constructor', /blockSize.*subGroupSize/],
  ]) {
    assertThrowsCode(() => occupancy('sm_90', { [key]: 1 }), 'unknown-key', hint);
  }
  assertThrowsCode(
    () => api.checkLaunch('A30', { blockSize: 1 }, { grids: 1 }),
    'unknown-key',
    /grid/,
  );
});

test('missing arguments are coded errors', () => {
  assertThrowsCode(() => occupancy(), 'invalid-value', /device/);
  assertThrowsCode(() => occupancy('sm_90'), 'invalid-value', /kernel/);
  assertThrowsCode(() => occupancy('sm_90', {}), 'missing-block-size');
  assertThrowsCode(() => api.occupancyCurve('sm_90', { blockSize: 1 }), 'unknown-key');
});

// Each function's valid arguments, any one of which is then replaced.
const kernel = { blockSize: [16, 16], registers: 40, optIn: true };
const device = { id: 'a30', arch: 'sm_80', name: 'A30', maxBlocksPerGrid: 1e9, clusterGroups: [8] };
const CALLS = {
  getDevice: [device],
  dimensionLimits: ['A30', 2],
  occupancy: [device, kernel],
  explain: ['A30', kernel],
  occupancyCurve: ['A30', kernel, 'registers'],
  occupancyBatch: ['A30', kernel, { registers: [1], barriers: [2] }],
  occupancyGrid: ['A30', kernel, { registers: [1], optIn: [true] }],
  maxOccupancyBlockSize: ['A30', kernel],
  recommendBlockSize: ['A30', kernel, { items: 1000 }],
  availableShared: ['A30', kernel, 2],
  registerBudget: ['A30', kernel, 2],
  launchBoundsCap: ['A30', 256, 2],
  advise: ['A30', kernel],
  assessCurve: ['A30', kernel, 'barriers', { grid: [4, 4], cooperative: true }],
  assess: ['A30', kernel, { items: [64, 64], cooperative: true, memoryBytes: 1 }],
  registerSplit: ['H100', { blockSize: 384, registers: 168 }, [40, 232, 232]],
  kernelKeysFor: [device],
  adaptKernel: ['gfx1100', kernel],
  checkLaunch: ['A30', kernel, { grid: [4, 4], cooperative: true, memoryBytes: 1 }],
  planLaunch: ['A30', kernel, { items: [100, 100] }],
  estimateOccupancy: [{ workGroups: 1, threadsPerGroup: 1 }, 64, 32],
  persistentGrid: ['A30', { blockSize: 64, minBlocks: { a: 1 }, residentBlocks: 2, kernel }],
  segmentLaunch: ['A30', { segments: [0, 9], format: 'csr', threadsPerSegment: 2, sliceSize: 8 }],
};

/** A copy in which the part at the path of key indices is replaced. */
function replaceAtPath(value, [index, ...indices], invalidValue) {
  if (index === undefined || typeof value !== 'object') return invalidValue;
  const keys = Object.keys(value);
  const key = keys[index % keys.length];
  return Object.assign(structuredClone(value), {
    [key]: replaceAtPath(value[key], indices, invalidValue),
  });
}

test('any argument throws only an OccupancyError, and the next call works', () => {
  const invalidValue = fc.oneof(
    fc.anything({ maxDepth: 1, withBigInt: true, withNullPrototype: true, withTypedArray: true }),
    fc.constantFrom(0, -1, 2 ** 53, null, undefined, Symbol('invalid'), () => 1),
  );
  const names = fc.noBias(fc.constantFrom(...Object.keys(CALLS)));
  const paths = fc.array(fc.nat(), { minLength: 1, maxLength: 3 });
  const expected = occupancy('MI210', kernel);
  assertProperty(6000, [names, paths, invalidValue], (name, path, value) => {
    try {
      Reflect.get(api, name)(...replaceAtPath(CALLS[name], path, value));
    } catch (error) {
      if (!(error instanceof OccupancyError)) throw error;
    }
    assert.deepEqual(occupancy('MI210', kernel), expected);
  });
});

test('a class with getters is read like a plain object, and a Map or the like is rejected', () => {
  class KernelClass {
    get blockSize() {
      return 128;
    }
    get registers() {
      return 168;
    }
  }
  class DeviceClass {
    get arch() {
      return 'sm_90';
    }
    get registersPerSm() {
      return 32768;
    }
  }
  class OptionsClass {
    get grid() {
      return 0;
    }
  }
  assert.equal(occupancy('H100', new KernelClass()).blocksPerSm, 3);
  assert.equal(occupancy('H100', Object.create({ blockSize: 128, registers: 168 })).blocksPerSm, 3);
  assert.equal(occupancy(new DeviceClass(), new KernelClass()).blocksPerSm, 1);
  assert.equal(api.assess('H100', new KernelClass(), new OptionsClass()).status, 'fails');
  for (const invalidValue of [
    new Map([['blockSize', 128]]),
    Promise.resolve({}),
    new Set(),
    new Date(),
  ]) {
    assertThrowsCode(
      () => api.maxOccupancyBlockSize('H100', invalidValue),
      'invalid-value',
      /kernel/,
    );
    assertThrowsCode(
      () => api.checkLaunch('H100', new KernelClass(), invalidValue),
      'invalid-value',
      /options/,
    );
  }
});

test('a getter that calls the API does not disturb the call that runs it', () => {
  const addReentrantGetters = (value) => {
    if (typeof value !== 'object' || Array.isArray(value)) return value;
    const getters = Object.entries(value).map(([key, item]) => {
      const getValue = () => {
        api.assess({ id: 'MI210', computeUnits: 3 }, { blockSize: 64, registers: 99 }, { grid: 7 });
        return addReentrantGetters(item);
      };
      return [key, { get: getValue, enumerable: true }];
    });
    return Object.defineProperties({}, Object.fromEntries(getters));
  };
  for (const [name, args] of Object.entries(CALLS)) {
    const callApi = Reflect.get(api, name);
    assert.deepEqual(callApi(...args.map(addReentrantGetters)), callApi(...args), name);
  }
});
