import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  availableShared,
  getDevice,
  launchBoundsCap,
  maxOccupancyBlockSize,
  recommendBlockSize,
  registerBudget,
} from 'gpu-occupancy';
import {
  anyLaunch,
  assertProperty,
  generateInteger,
  getGuaranteedBlocks,
} from '../support/arbitraries.js';
import { assertThrowsCode } from '../support/assertions.js';
import { findMaxValue, listBlockSizes } from '../support/brute-force.js';

const blockCounts = fc.oneof(generateInteger(1, 3), generateInteger(1, 12), generateInteger(1, 40));

test('availableShared is the maximum size that keeps the blocks', () => {
  assertProperty(600, [anyLaunch, blockCounts], ([device, kernel], blocks) => {
    const expected = findMaxValue(device, kernel, 'dynamicShared', [0, 330000], blocks);
    assert.equal(availableShared(device, kernel, blocks), expected);
  });
});

test('registerBudget is the maximum count that keeps the blocks, except on sm_60', () => {
  assertProperty(3000, [anyLaunch, blockCounts], ([device, kernel], blocks) => {
    const key = getDevice(device).vendor === 'intel' ? 'grfMode' : 'registers';
    const max = findMaxValue(device, kernel, key, [1, 1100], blocks);
    const isCapped = device === 'sm_60' && max;
    const cap = isCapped ? launchBoundsCap(device, kernel.blockSize, blocks).registers : max;
    assert.equal(registerBudget(device, kernel, blocks), cap);
    assert.ok(cap <= max);
  });
});

test('on sm_60 the assembler plans for four partitions, where the hardware has two', () => {
  assert.equal(registerBudget('sm_60', { blockSize: 32 }, 10), 168);
  assert.equal(getGuaranteedBlocks('sm_60', { blockSize: 32, registers: 200 }), 10);
});

test("the budget for a kernel's current blocks is at least its current use", () => {
  assertProperty(3000, [anyLaunch], ([device, kernel]) => {
    const blocks = getGuaranteedBlocks(device, kernel);
    if (!blocks) return;
    const dynamicShared = availableShared(device, kernel, blocks);
    assert.ok(dynamicShared >= (kernel.dynamicShared ?? 0));
    assert.ok(getGuaranteedBlocks(device, { ...kernel, dynamicShared }) >= blocks);
  });
});

test('maxOccupancyBlockSize has the most resident threads, and is the larger on a tie', () => {
  assertProperty(2000, [anyLaunch], ([device, kernel]) => {
    const { size, blocks } = listBlockSizes(device, kernel).reduce((best, next) =>
      next.size * next.blocks >= best.size * best.blocks ? next : best,
    );
    const expected = { blockSize: blocks && size, blocksPerSm: blocks };
    assert.deepEqual(maxOccupancyBlockSize(device, kernel), expected);
  });
});

test('recommendBlockSize follows its documented rule', () => {
  const itemCounts = fc.oneof(generateInteger(1, 3000), generateInteger(1, 100000));
  assertProperty(1500, [anyLaunch, itemCounts], ([arch, kernel], items) => {
    const all = listBlockSizes(arch, kernel);
    const sizes = all.length > 1 ? all.filter(({ isWarpMultiple }) => isWarpMultiple) : all;
    const max = Math.max(1, ...sizes.map(({ warps }) => warps));
    const bestSizes = sizes.filter(({ warps }) => warps === max).map(({ size }) => size);
    const units = kernel.cuMode ? 40 * getDevice(arch).computeUnitsPerSm : 40;
    const rankSize = (size) => (size & (size - 1) ? 100 : 0) + Math.abs(Math.log2(size / 256));
    const [preferred] = bestSizes
      .filter((size) => Math.ceil(items / size) >= units)
      .sort((a, b) => rankSize(a) - rankSize(b));
    const recommendation = recommendBlockSize({ arch, multiProcessorCount: 40 }, kernel, { items });
    assert.equal(recommendation.blockSize, preferred ?? bestSizes[0] ?? 0);
  });
});

test('recommendBlockSize gives its reason', () => {
  for (const [kernel, items, blockSize, reason] of [
    [{ registers: 32 }, undefined, 256, /most warps resident \(64\).*a power of two/],
    [{ registers: 32 }, 20000, 128, /gives every SM a block/],
    [{ registers: 32 }, [200, 100], 128, /gives every SM a block/],
    [{ registers: 32 }, 1000, 64, /spreads 1,000 items/],
    [{ requiredBlockSize: 96 }, 1e6, 96, /only size/],
    [{ dynamicShared: 1e6 }, 1e6, 0, /No block size/],
  ]) {
    const recommendation = recommendBlockSize('H100 SXM', kernel, { items });
    assert.equal(recommendation.blockSize, blockSize);
    assert.match(recommendation.reason, reason);
  }
});

test('an impossible budget is null, and invalid arguments are errors', () => {
  const kernel = { blockSize: 256 };
  for (const queryBudget of [availableShared, registerBudget]) {
    assert.equal(queryBudget('sm_80', kernel, 9), null);
    assert.equal(queryBudget('sm_80', kernel, 2 ** 53), null);
    assertThrowsCode(() => queryBudget('sm_80', kernel, 0), 'invalid-value', /blocks/);
    assertThrowsCode(() => queryBudget('sm_80', {}, 1), 'missing-block-size');
  }
  assertThrowsCode(() => launchBoundsCap('MI300X', 256, 2), 'unsupported', /registerBudget/);
  assertThrowsCode(() => launchBoundsCap('sm_80', 1025), 'invalid-value', /at most 1024/);
  assertThrowsCode(() => recommendBlockSize('H100', {}, { items: 1 }), 'ambiguous-device');
});
