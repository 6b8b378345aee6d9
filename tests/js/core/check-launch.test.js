import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkLaunch, planLaunch } from 'gpu-occupancy';
import { anyLaunch, assertProperty, getBlocksPerSm } from '../support/arbitraries.js';
import { assertThrowsCode } from '../support/assertions.js';

const listProblemCodes = (...args) => checkLaunch(...args).problems.map(({ code }) => code);

const FEW_BLOCKS = { arch: 'sm_80', maxBlocksPerGrid: 100 };
const SMALL_SM = { arch: 'sm_80', maxWarpsPerSm: 4, sharedMemPerSmBytes: 512 };

// code: device, kernel keys, options, and the expected message
const PROBLEMS = {
  'empty-grid': ['A30', {}, { grid: [4, 0] }, /0 blocks along y.*InvalidConfiguration/],
  'grid-axis': ['A30', {}, { grid: [1, 1, 65536] }, /65,536 blocks along z.*65,535/],
  'blocks-per-grid': [FEW_BLOCKS, {}, { grid: [11, 10] }, /110 blocks.*100/],
  'threads-per-grid-axis': ['MI210', {}, { grid: 2 ** 24 }, /4,294,967,296 threads along x/],
  'block-axis': ['A30', { blockSize: [2, 2, 128] }, {}, /128 threads along z.*64/],
  'threads-per-block': ['A30', { blockSize: [64, 64] }, {}, /4,096 threads.*at most 1,024/],
  'launch-bounds': ['A30', { maxThreads: 128 }, {}, /256 threads.*at most 128/],
  'required-block-size': ['A30', { requiredBlockSize: [16, 16] }, {}, /Use 16 x 16/],
  'large-grf-block': ['xe-hpg', { blockSize: 528, grfMode: 256, subGroupSize: 16 }, {}, /512/],
  'static-shared': ['H100', { staticShared: 49153, optIn: true }, {}, /49,153 B.*49,152 B/],
  'shared-memory': ['A30', { dynamicShared: 166913 }, {}, /Use 1 B less.*InvalidValue/],
  'shared-opt-in': ['A30', { dynamicShared: 49153 }, {}, /cudaFuncSetAttribute/],
  'registers-per-thread': ['A30', { registers: 256 }, {}, /at most 255/],
  'accumulation-registers': ['MI50', { accumulationRegisters: 1 }, {}, /AGPRs.*gfx906/],
  'scalar-registers': ['MI50', { scalarRegisters: 113 }, {}, /113 SGPRs.*112/],
  'registers-per-block': ['A30', { blockSize: 1024, registers: 65 }, {}, /most 64.*OutOfResources/],
  barriers: ['A30', { barriers: 17 }, {}, /at most 16/],
  'clusters-unsupported': ['A30', { clusterSize: 2 }, {}, /sm_80 has no clusters/],
  'cluster-size': ['H100', { clusterSize: 17 }, {}, /at most 16.*InvalidClusterSize/],
  'cluster-opt-in': ['H100', { clusterSize: [4, 4] }, {}, /NonPortableClusterSizeAllowed/],
  'cluster-divisibility': ['H100', { clusterSize: [1, 2] }, { grid: [8, 3] }, /3 blocks along y/],
  'tensor-memory-unsupported': ['H100', { usesTensorMemory: true }, {}, /sm_90 has no tensor/],
  'tensor-memory': ['B200', { tensorMemory: 576 }, {}, /576 columns.*512/],
  'does-not-fit': [SMALL_SM, {}, {}, /warp slots and shared memory/],
  'cooperative-grid': ['A30', {}, { grid: 449, cooperative: true }, /448.*LaunchTooLarge/],
  'global-memory': ['A30', {}, { memoryBytes: 24 * 2 ** 30 + 1 }, /25,769,803,776 B/],
};

for (const [code, [device, keys, options, message]] of Object.entries(PROBLEMS)) {
  test(`${code} is reported alone, with its numbers`, () => {
    const { ok, problems } = checkLaunch(device, { blockSize: 256, ...keys }, options);
    assert.deepEqual([ok, ...problems.map((problem) => problem.code)], [false, code]);
    assert.match(problems[0].message, message);
  });
}

test('launches at the limits, or with their opt-in, pass', () => {
  for (const [device, keys, options] of [
    ['A30', { blockSize: [32, 32, 1] }, { grid: [2 ** 31 - 1, 65535, 65535] }],
    ['A30', { dynamicShared: 166912, optIn: true }, { memoryBytes: 24 * 2 ** 30 }],
    ['A30', {}, { grid: 448, cooperative: true }],
    ['sm_90a', { staticShared: 100000, optIn: true }],
    ['H100', { clusterSize: 16 }, { grid: 32, nonPortableCluster: true }],
    ['MI210', { blockSize: [1, 1, 1024], clusterSize: 99 }, { grid: 2 ** 24 }],
    ['xe-hpc', { blockSize: 1024, grfMode: 256 }, { grid: Array(3).fill(2 ** 32 - 1) }],
  ]) {
    const expected = { ok: true, problems: [] };
    assert.deepEqual(checkLaunch(device, { blockSize: 256, ...keys }, options), expected);
  }
});

test('every problem is listed, in the order in which the runtime finds them', () => {
  const kernel = { blockSize: [32, 1, 65], registers: 300, dynamicShared: 1e6, barriers: 20 };
  assert.deepEqual(listProblemCodes('A30', kernel, { grid: [0, 70000], memoryBytes: 1e12 }), [
    ...['empty-grid', 'grid-axis', 'block-axis', 'threads-per-block', 'shared-memory'],
    ...['registers-per-thread', 'barriers', 'global-memory'],
  ]);
});

test('four or more dimensions, in the block or the grid, are checked as flattened', () => {
  assert.deepEqual(listProblemCodes('A30', { blockSize: [1, 2, 2, 128] }), []);
  assert.deepEqual(
    listProblemCodes('A30', { blockSize: [2, 2, 128] }, { grid: [1, 70000, 1, 1] }),
    [],
  );
  assert.deepEqual(listProblemCodes('A30', { blockSize: [8, 8, 8, 8] }), ['threads-per-block']);
  const grid = [2 ** 16, 2 ** 15, 1, 1];
  assert.deepEqual(listProblemCodes('A30', { blockSize: 32 }, { grid }), ['grid-axis']);
  assert.deepEqual(listProblemCodes('A30', { blockSize: 32 }, { grid: Array(40).fill(2 ** 32) }), [
    'grid-axis',
  ]);
});

test('a cooperative grid must fit both the hardware and the runtime', () => {
  for (const [device, kernel, maxBlocks] of [
    ['MI300X', { blockSize: 64, scalarRegisters: 92 }, 28 * 304],
    ['RX 7900 XTX', { blockSize: 256, staticShared: 32768 }, 2 * 48],
    ['RX 7900 XTX', { blockSize: 256, cuMode: true }, 4 * 96],
    ['Arc A770', { blockSize: 32 }, 32 * 32],
    ['Arc A770', { blockSize: 32, staticShared: 32768 }, 2 * 32],
    ['H200 SXM', { blockSize: 128, carveout: 25, dynamicShared: 5632 }, 9 * 132],
  ]) {
    assert.equal(planLaunch(device, kernel, { grid: 1 }).maxCooperativeBlocks, maxBlocks);
    const listCodes = (grid) => listProblemCodes(device, kernel, { grid, cooperative: true });
    assert.deepEqual([listCodes(maxBlocks), listCodes(maxBlocks + 1)], [[], ['cooperative-grid']]);
  }
});

test('a launch passes exactly when a block is resident', () => {
  assertProperty(5000, [anyLaunch], ([device, kernel]) => {
    const { ok, problems } = checkLaunch(device, kernel, { nonPortableCluster: true });
    assert.equal(ok, getBlocksPerSm(device, { optIn: false, ...kernel }) > 0);
    for (const { message } of problems) assert.doesNotMatch(message, /undefined|NaN| -1/);
  });
});

test('an option that needs an unknown device limit is an error', () => {
  const createCheck = (device, options) => () => checkLaunch(device, { blockSize: 32 }, options);
  assertThrowsCode(createCheck('A100', { memoryBytes: 1 }), 'ambiguous-device', /memory size/);
  assertThrowsCode(createCheck('sm_80', { grid: 1, cooperative: true }), 'incomplete-device');
  assertThrowsCode(createCheck('A30', { cooperative: true }), 'invalid-value', /grid/);
});

test("HIP checks a grid's y and z only from gfx12 on, and only above 65,536", () => {
  const listCodes = (device, y) => listProblemCodes(device, { blockSize: 64 }, { grid: [1, y] });
  assert.deepEqual(listCodes('MI300X', 1e6), []);
  assert.deepEqual([listCodes('gfx1201', 65536), listCodes('gfx1201', 65537)], [[], ['grid-axis']]);
  assert.deepEqual(listCodes({ arch: 'gfx942', maxGridDim: [9, 9, 9] }, 10), ['grid-axis']);
});

test("each runtime's errors are named", () => {
  for (const [device, kernel, errors] of [
    ['A30', { blockSize: 2048 }, ['cudaErrorInvalidValue', 'cudaErrorInvalidConfiguration']],
    ['MI210', { blockSize: 512, maxThreads: 256 }, ['hipErrorLaunchFailure']],
    ['MI210', { blockSize: 64, dynamicShared: 70000 }, ['hipErrorInvalidValue']],
    ['MI210', { blockSize: 64, staticShared: 70000 }, []],
    ['xe-hpc', { blockSize: 64, dynamicShared: 2e5 }, ['ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY']],
  ]) {
    const [{ runtimeErrors, message }] = checkLaunch(device, kernel).problems;
    assert.deepEqual(runtimeErrors, errors);
    for (const error of errors) assert.ok(message.includes(error));
  }
});
