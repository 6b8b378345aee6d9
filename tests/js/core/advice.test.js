import assert from 'node:assert/strict';
import { test } from 'node:test';
import { advise, launchBoundsCap, occupancy } from 'gpu-occupancy';
import {
  anyLaunch,
  assertProperty,
  generateLaunch,
  getGuaranteedBlocks,
} from '../support/arbitraries.js';
import { assertIncludes } from '../support/assertions.js';
import {
  findMaxValue,
  listBlockSizes,
  listValidValues,
  sweepGuaranteedBlocks,
} from '../support/brute-force.js';

const DEFAULTS = { barriers: 1, grfMode: 128 };
const getKeyValue = (kernel, key) => Number(kernel[key] ?? DEFAULTS[key] ?? 0);
const isResize = (change) => Object.keys(change.kernel).join() === 'blockSize';

test('each change gives its predicted blocks, and is an improvement', () => {
  assertProperty(4000, [anyLaunch], ([device, kernel]) => {
    const current = occupancy(device, kernel);
    const advice = advise(device, kernel);
    assert.equal(advice.blocksPerSm, getGuaranteedBlocks(device, kernel));
    for (const change of advice.changes) {
      const changed = { ...kernel, ...change.kernel };
      const after = occupancy(device, changed);
      assert.equal(getGuaranteedBlocks(device, changed), change.blocksPerSm);
      const warps = (after.activeWarps / after.blocksPerSm) * change.blocksPerSm;
      assert.equal(change.occupancy, warps / after.maxWarps);
      assert.ok(
        isResize(change) ? warps > current.activeWarps : change.blocksPerSm > current.blocksPerSm,
      );
      assert.ok(change.message.startsWith(change.summary));
    }
    const distinct = new Set(advice.changes.map(({ summary }) => summary));
    assert.equal(distinct.size, advice.changes.length);
  });
});

test('no part of a change could be any smaller', () => {
  assertProperty(2500, [anyLaunch], ([device, kernel]) => {
    const targetBlocks = occupancy(device, kernel).blocksPerSm + 1;
    for (const change of advise(device, kernel).changes) {
      for (const key of Object.keys(change.kernel).filter((name) => name !== 'blockSize')) {
        if (key === 'grfMode') {
          assert.equal(change.kernel.grfMode, 128); // The only smaller mode that DPC++ takes.
          continue;
        }
        const [from, to] = [getKeyValue(kernel, key), getKeyValue(change.kernel, key)];
        const smaller = to < from ? [to + 1, from] : [from, to - 1];
        const changed = { ...kernel, ...change.kernel };
        assert.equal(
          findMaxValue(device, changed, key, smaller, targetBlocks),
          null,
          change.message,
        );
      }
    }
  });
});

test('whenever less of one resource would add a block, that change is suggested', () => {
  const minValues = {
    ...{ registers: 1, accumulationRegisters: 0, scalarRegisters: 0, grfMode: 0, clusterSize: 1 },
    ...{ staticShared: 0, dynamicShared: 0, dynamicSharedPerThread: 0, barriers: 0 },
  };
  assertProperty(2000, [anyLaunch], ([device, kernel]) => {
    const targetBlocks = occupancy(device, kernel).blocksPerSm + 1;
    const suggested = advise(device, kernel).changes.map((change) => JSON.stringify(change.kernel));
    for (const key in minValues) {
      if (key === 'grfMode' && !/^(xe-|xe2|gen)/.test(device)) continue;
      const value = findMaxValue(
        device,
        kernel,
        key,
        [minValues[key], getKeyValue(kernel, key)],
        targetBlocks,
      );
      const change = JSON.stringify({ [key]: value });
      assert.ok(value === null || suggested.includes(change), `${change} is not in ${suggested}`);
    }
  });
});

test('the suggested block size is the nearest that keeps more warps resident', () => {
  assertProperty(2000, [anyLaunch], ([device, kernel]) => {
    const current = occupancy(device, kernel);
    if (current.limiter === 'threadsPerBlock' || !current.limits.warps) return;
    const hasShared = kernel.staticShared || kernel.dynamicShared || kernel.dynamicSharedPerThread;
    if (kernel.maxThreads && hasShared) {
      assert.equal(advise(device, kernel).changes.find(isResize), undefined);
      return;
    }
    const getDistance = (size) => Math.abs(size - kernel.blockSize);
    const better = listBlockSizes(device, kernel).filter(
      ({ warps }) => warps > current.activeWarps,
    );
    const suggested = advise(device, kernel).changes.find(isResize);
    assert.equal(
      suggested ? getDistance(suggested.kernel.blockSize) : Infinity,
      Math.min(...better.map(({ size }) => getDistance(size))),
    );
  });
});

test('a kernel that cannot launch always gets a change, and no headroom', () => {
  assertProperty(4000, [anyLaunch], ([device, generated]) => {
    const kernel = { ...generated, requiredBlockSize: null };
    const { blocksPerSm, changes, headroom } = advise(device, kernel);
    assert.ok(blocksPerSm || (changes.length && !headroom.length));
  });
});

test('no value within the headroom loses a block, and the next one does', () => {
  assertProperty(1500, [anyLaunch], ([device, kernel]) => {
    const { blocksPerSm, headroom } = advise(device, kernel);
    assert.equal(
      headroom.some(({ key }) => key === 'dynamicShared'),
      blocksPerSm > 0,
    );
    for (const { key, value, spare, blocksAfter } of headroom) {
      assert.equal(spare, value - getKeyValue(kernel, key));
      const values = listValidValues(device, key, value - spare, value + 1);
      const blocks = sweepGuaranteedBlocks(device, kernel, key, values);
      assert.equal(
        blocks.findIndex((count) => count < blocksPerSm),
        spare + 1,
      );
      assert.equal(blocks.at(-1), blocksAfter ?? 0);
    }
  });
});

test('the suggested launch bounds make the assembler cap registers for the predicted blocks', () => {
  const nvidia = generateLaunch(({ vendor }) => vendor === 'nvidia');
  assertProperty(2000, [nvidia], ([device, kernel]) => {
    for (const change of advise(device, kernel).changes.filter((c) => c.kernel.registers)) {
      if (kernel.requiredBlockSize) {
        assert.equal(change.code[0], `__maxnreg__(${change.kernel.registers})`);
        continue;
      }
      const bounds = /^__launch_bounds__\((\d+), (\d+)\)$/
        .exec(change.code[0])
        .slice(1)
        .map(Number);
      const { registers, honoured } = launchBoundsCap(device, ...bounds);
      assert.ok(honoured);
      const compiled = { ...kernel, ...change.kernel, registers };
      assert.ok(getGuaranteedBlocks(device, compiled) >= change.blocksPerSm);
    }
  });
});

test("advice uses each vendor's terms, and has a code snippet", () => {
  for (const [device, kernel, message, code] of [
    [
      'H100',
      { blockSize: 128, registers: 168 },
      '128 registers gives 4 blocks (25%)',
      '__launch_bounds__(128, 4)',
    ],
    [
      'A100',
      { blockSize: 256, dynamicShared: 65536, optIn: false },
      'the shared memory opt-in gives 2 blocks (25%)',
      'cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);',
    ],
    [
      'MI300X',
      { blockSize: 256, registers: 130 },
      '128 VGPRs gives 4 workgroups (50%)',
      '__launch_bounds__(256) __attribute__((amdgpu_waves_per_eu(4)))',
    ],
    [
      'xe-hpc',
      { blockSize: 256, grfMode: 256 },
      '128 GRF registers gives 8 work-groups (100%)',
      'sycl::ext::intel::experimental::grf_size<128>',
    ],
  ]) {
    const change = advise(device, kernel).changes.find((suggested) => !isResize(suggested));
    assertIncludes(change, { message, code: [code] });
  }
});

test('limits that tie are raised together', () => {
  const [change] = advise('sm_80', { blockSize: 256, registers: 64, dynamicShared: 40000 }).changes;
  assertIncludes(change, { kernel: { registers: 48, dynamicShared: 32512 }, blocksPerSm: 5 });
});

test('a full SM needs no change', () => {
  assert.deepEqual(advise('sm_80', { blockSize: 256, registers: 32 }).changes, []);
});

test('a block of the wrong shape is given the required shape', () => {
  const [change] = advise('sm_80', { blockSize: [32, 8], requiredBlockSize: [16, 16] }).changes;
  assertIncludes(change, { kernel: { blockSize: [16, 16] }, blocksPerSm: 8 });
});
