import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { checkLaunch, planLaunch } from 'gpu-occupancy';
import { assertProperty, generateInteger } from '../support/arbitraries.js';
import { assertIncludes, assertThrowsCode } from '../support/assertions.js';

test('a plan has every documented field', () => {
  assert.deepEqual(planLaunch('H100 SXM', { blockSize: 256, registers: 64 }, { items: 1e6 }), {
    grid: [3907, 1, 1],
    launches: 1,
    lastGrid: [3907, 1, 1],
    launchesPerAxis: [1, 1, 1],
    blocks: 3907,
    residentBlocks: 528,
    waves: 3907 / 528,
    tailBlocks: 211,
    utilisation: 3907 / 4224,
    noTailBelow: 3696,
    noTailAbove: 4224,
    maxCooperativeBlocks: 528,
    maxClusters: null,
    runtimeMaxClusters: null,
    fillsDevice: true,
    clustersAreUpperBound: false,
  });
});

test('the tail is correct for full waves, a partial wave and no resident block', () => {
  const createPlan = (grid, registers) =>
    planLaunch('A30', { blockSize: 1024, registers }, { grid });
  assertIncludes(createPlan(224), { waves: 2, tailBlocks: 0, noTailBelow: 224, noTailAbove: 224 });
  assertIncludes(createPlan(28), {
    waves: 0.25,
    tailBlocks: 28,
    noTailBelow: null,
    utilisation: 0.25,
  });
  assertIncludes(createPlan(28, 65), { waves: null, tailBlocks: null, maxCooperativeBlocks: 0 });
});

test("TNL's splitting examples leave no empty grid", () => {
  const full = 256 * (2 ** 31 - 1);
  for (const [device, items, launches, first, last] of [
    ['A30', 2 ** 32, 1, 16777216, 16777216],
    ['A30', full, 1, 2147483647, 2147483647],
    ['A30', full + 1, 2, 2147483647, 1],
    ['MI210', 2 ** 32, 2, 16777215, 1],
    ['MI210', full, 129, 16777215, 127],
    ['MI210', full + 1, 129, 16777215, 128],
  ]) {
    const expected = { launches, grid: [first, 1, 1], lastGrid: [last, 1, 1] };
    assertIncludes(planLaunch(device, { blockSize: 256 }, { items }), expected, [device, items]);
  }
});

test('split grids cover the work exactly, and each can launch', () => {
  const device = fc.constantFrom('H100 SXM', 'MI300X', 'Arc B580', {
    arch: 'sm_90',
    multiProcessorCount: 8,
    maxBlocksPerGrid: 100000,
  });
  const generateSize = (bits) =>
    generateInteger(0, bits).chain((n) => fc.integer({ min: 1, max: 2 ** n }));
  const work = fc.oneof(
    fc.tuple(generateSize(52)),
    fc.tuple(generateSize(33), generateSize(19)),
    fc.tuple(generateSize(16), generateSize(18), generateSize(17)),
  );
  const block = fc.tuple(generateInteger(1, 64), generateInteger(1, 4), generateInteger(1, 4));
  const cluster = fc.constantFrom(null, [2, 1, 1], [3, 2, 1], [2, 2, 2]);
  assertProperty(4000, [device, work, block, cluster], (name, items, blockSize, clusterSize) => {
    const kernel = { blockSize, clusterSize };
    const plan = planLaunch(name, kernel, { items });
    const hasClusters = plan.maxClusters !== null;
    const blocks = plan.grid.map((full, axis) => {
      const total = (plan.launchesPerAxis[axis] - 1) * full + plan.lastGrid[axis];
      const step = BigInt(blockSize[axis] * (hasClusters ? clusterSize[axis] : 1));
      const excess = BigInt(total) * BigInt(blockSize[axis]) - BigInt(items[axis] ?? 1);
      assert.ok(excess >= 0 && excess < step);
      return total;
    });
    const multiplyAxes = (axes) => axes.reduce((a, b) => a * b);
    assertIncludes(plan, {
      blocks: multiplyAxes(blocks),
      launches: multiplyAxes(plan.launchesPerAxis),
    });
    assert.equal(plan.tailBlocks, plan.blocks % plan.residentBlocks);
    for (const grid of [plan.grid, plan.lastGrid])
      assert.ok(checkLaunch(name, kernel, { grid }).ok);
    // HIP accepts more than it advertises, and a plan keeps to what it advertises.
    const { ok } = checkLaunch(name, kernel, { grid: blocks });
    assert.ok(ok === (plan.launches === 1) || (ok && name === 'MI300X'));
    if (!hasClusters) assert.equal(planLaunch(name, kernel, { grid: blocks }).launches === 1, ok);
  });
});

test('with four dimensions, the work and the block are both flattened', () => {
  const planGrid = (blockSize, items) => planLaunch('A30', { blockSize }, { items }).grid;
  assert.deepEqual(planGrid([16, 16], [32, 32, 2, 2]), [16, 1, 1]);
  assert.deepEqual(planGrid([4, 4, 4, 4], [64, 64]), [16, 1, 1]);
});

test('work is exact up to 2^53, and rejected above it', () => {
  const createPlan = (work) => planLaunch('A30', { blockSize: 1 }, work);
  assertIncludes(createPlan({ items: 2 ** 53 }), { launches: 4194305, lastGrid: [4194304, 1, 1] });
  assertThrowsCode(() => createPlan({ items: 2 ** 53 + 2 }), 'invalid-value', /at most 2\^53/);
  assertThrowsCode(
    () => createPlan({ items: [2 ** 53, 2] }),
    'too-large',
    /^items is 2\^53 x 2 x 1, which exceeds the maximum of 2\^53 blocks$/,
  );
  assertThrowsCode(
    () => createPlan({ items: [2 ** 30, 2 ** 30, 2 ** 30, 2] }),
    'too-large',
    /^items is 2\^30 x 2\^30 x 2\^30 x 2, above the maximum of 2\^53$/,
  );
  for (const work of [{}, { items: 1, grid: 1 }, { items: 0 }, { grid: [1, 0] }, undefined]) {
    assertThrowsCode(() => createPlan(work), 'invalid-value');
  }
});
