// Advice that a kernel must not get, and the code snippet for each kind of kernel.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { advise, assess, getDevice } from 'gpu-occupancy';
import { anyLaunch, assertProperty } from '../support/arbitraries.js';
import { assertIncludes } from '../support/assertions.js';
import { readVectors } from '../support/vectors.js';

const REGISTER_KEYS = ['registers', 'accumulationRegisters', 'scalarRegisters', 'grfMode'];
const isRegisterCut = (change) => REGISTER_KEYS.some((key) => key in change.kernel);
const findSnippets = (device, kernel, key) =>
  advise(device, kernel).changes.find((change) => key in change.kernel).code;

test('the spill risk of a register cut is the fraction of such builds that spilled', () => {
  const builds = { low: [], medium: [], high: [] };
  const warnings = {};
  for (const row of readVectors('nvidia/register-cuts')) {
    const reduction = (row.registers - row.cap) / row.registers;
    const risk = reduction <= 0.2 ? 'low' : reduction <= 0.3 ? 'medium' : 'high';
    builds[risk].push(row.spill_bytes);
    if (row.step !== 1) continue;
    const cut = advise('sm_90', {
      blockSize: row.block_size,
      registers: row.registers,
    }).changes.find(isRegisterCut);
    assertIncludes(cut, { kernel: { registers: row.cap }, spillRisk: risk }, row);
    warnings[risk] = cut.warning;
  }
  for (const [risk, spills] of Object.entries(builds)) {
    const getPercent = (minBytes) =>
      Math.round((100 * spills.filter((bytes) => bytes >= minBytes).length) / spills.length);
    assert.match(
      warnings[risk],
      RegExp(`${risk}.* ${getPercent(64)}% spilled 64 B.* ${getPercent(1)}% spilled`),
    );
  }
});

test('every cut has its risk, and a high one comes last and is never the next step', () => {
  assertProperty(3000, [anyLaunch], ([device, kernel]) => {
    const { status, changes, nextStep } = assess(device, kernel);
    // Dropping AGPRs that the chip lacks is no cut.
    const cuts = changes.filter(
      ({ kernel: keys }) =>
        getDevice(device).maxAccumulationRegisters || !('accumulationRegisters' in keys),
    );
    for (const change of cuts) assert.equal(change.spillRisk !== null, isRegisterCut(change));
    const high = changes.map(({ spillRisk }) => spillRisk === 'high');
    assert.deepEqual(high, high.toSorted());
    assert.equal(nextStep, (status === 'launches' && high[0] ? null : changes[0]) ?? null);
  });
});

test('a kernel that spills gets no cut, unless it cannot launch', () => {
  assertProperty(2000, [anyLaunch], ([device, kernel]) => {
    const { status, changes } = assess(device, { ...kernel, hasSpills: true });
    if (status === 'launches') assert.deepEqual(changes.filter(isRegisterCut), []);
    else assert.deepEqual(changes, assess(device, kernel).changes);
  });
  const full = { blockSize: 128, registers: 255 };
  assert.deepEqual(advise('A100', { ...full, hasStack: true }).changes.filter(isRegisterCut), []);
  assert.ok(advise('A100', full).changes.some(isRegisterCut));
});

test('a kernel that spills gets its register headroom', () => {
  const { headroom, remarks } = advise('A100', { blockSize: 256, registers: 66, hasSpills: true });
  assertIncludes(headroom[0], { value: 80, code: ['__launch_bounds__(256, 3)'] });
  assert.match(remarks[0].message, /could take 80 registers/);
  const atBudget = advise('A100', { blockSize: 256, registers: 80, hasSpills: true });
  assert.match(atBudget.remarks[0].message, /With 2 blocks it could take 128/);
});

test('another block size is a condition, and is not suggested where a tile fixes it', () => {
  const kernel = { blockSize: 32, registers: 32, staticShared: 1024 };
  assert.match(advise('A100', kernel).changes[0].warning, /only if the block size is free/);
  const tiled = advise('A100', { ...kernel, maxThreads: 256 });
  assert.deepEqual(tiled.changes, []);
  assert.equal(tiled.remarks[0].code, 'tile-fixes-block-size');
});

test('static shared memory that does not compile is moved or cut to the limit', () => {
  const { changes } = advise('H100', { blockSize: 256, staticShared: 100000 });
  assert.deepEqual(
    changes.map(({ kernel }) => kernel),
    [{ staticShared: 0, dynamicShared: 100000 }, { staticShared: 49152 }],
  );
  assert.match(changes[0].code[0], /MaxDynamicSharedMemorySize, 100000/);
});

test('each kind of kernel gets its own code snippet', () => {
  const highPressure = { blockSize: 128, registers: 136 };
  const sized = { ...highPressure, requiredBlockSize: 128 };
  for (const [device, kernel, key, snippet] of [
    ['H100', sized, 'registers', '__maxnreg__(128)'],
    ['H100', { ...sized, isTriton: true }, 'registers', 'maxnreg=128'],
    ['MI300X', sized, 'registers', '__attribute__((amdgpu_waves_per_eu(4)))'],
    ['MI300X', { ...sized, isTriton: true }, 'registers', 'waves_per_eu=4'],
    [
      'H100',
      { blockSize: 128, dynamicShared: 131072, isTriton: true, stages: 4 },
      'dynamicShared',
      'num_stages=3',
    ],
    [
      'sm_35',
      { blockSize: 128, staticShared: 16384, carveout: 0 },
      'carveout',
      'cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferEqual);',
    ],
    [
      'xe3-lpg',
      { blockSize: 256, grfMode: 256 },
      'grfMode',
      'sycl::ext::intel::experimental::grf_size<128>',
    ],
  ]) {
    assert.deepEqual(findSnippets(device, kernel, key), [snippet]);
  }
});

test('padding that mirrors the LDS limit is no limiter, and recompiling removes it', () => {
  // clang 22 gives this kernel of 3 VGPRs a descriptor for 169.
  const kernel = {
    blockSize: 256,
    maxThreads: 256,
    registers: 3,
    paddedRegisters: 169,
    staticShared: 32768,
  };
  const { result, changes } = assess('gfx942', kernel);
  assert.deepEqual([result.blocksPerSm, result.limiters], [2, ['sharedMemory']]);
  assertIncludes(changes[0], {
    kernel: { staticShared: 21504, paddedRegisters: 0 },
    blocksPerSm: 3,
  });
});

test("occupancy does not exceed the compiler's reported waves", () => {
  const verdict = assess('gfx90a', { blockSize: 256, registers: 2, maxWavesPerSimd: 2 });
  assertIncludes(verdict, { occupancy: 0.25, changes: [] });
  assert.equal(verdict.compiler.wavesPerSimd, 2);
  assert.equal(verdict.remarks[0].code, 'compiler-pads');
});

test('at a guessed block size, no snippet prevents a launch of another size', () => {
  const guess = { blockSizeIsGuess: true };
  const kernel = { blockSize: 256, registers: 44 };
  const { nextStep } = assess('sm_86', kernel, guess);
  assert.deepEqual(nextStep.code, ['__maxnreg__(40)']);
  assert.match(nextStep.warning, /replaces any launch bounds/);
  assert.deepEqual(assess('sm_86', { ...kernel, maxThreads: 256 }, guess).nextStep.code, [
    '__launch_bounds__(256, 6)',
  ]);
  const amd = assess('gfx1100', { blockSize: 64, maxThreads: 128, registers: 112 }, guess);
  assert.deepEqual(amd.nextStep.code, ['__attribute__((amdgpu_waves_per_eu(16)))']);

  // 128 registers would stop the kernel from launching with 1,024 threads.
  const spilling = assess('sm_90', { blockSize: 512, registers: 65, hasSpills: true }, guess);
  assert.deepEqual(spilling.headroom, []);
  assert.doesNotMatch(spilling.remarks[0].message, /launch_bounds/);
  assert.deepEqual(assess('sm_90', { blockSize: 256, registers: 200 }, guess).remarks, []);
});

test("a Triton kernel's stack is spills, and its error is Triton's own", () => {
  const kernel = { blockSize: 128, registers: 40, hasStack: true, isTriton: true };
  assert.equal(assess('sm_90', kernel).remarks[0].code, 'spills-already');
  const [problem] = assess('sm_86', { ...kernel, dynamicShared: 131072 }).problems;
  assert.equal(problem.runtimeError, 'OutOfResources');
});
