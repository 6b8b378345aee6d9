// What was measured on an H200, through the same comparison that the hardware probe prints.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { getDevice, maxOccupancyBlockSize, occupancy, planLaunch } from 'gpu-occupancy';
import {
  countOverstatements,
  findDifferences,
  scoreBlockSizes,
} from '../../../tools/hardware/compare.js';
import { assertIncludes } from '../support/assertions.js';
import { createKernelFromRow, readVectors } from '../support/vectors.js';

const H200 = 'H200 SXM';

for (const [file, count] of Object.entries({ residency: 12000, clusters: 2627, advice: 1317 })) {
  test(`every count and launch error of ${file}.csv is predicted`, () => {
    const rows = readVectors(`hopper/${file}`);
    assert.equal(rows.length, count);
    assert.deepEqual(findDifferences(H200, file, rows).slice(0, 3), []);
  });
}

test('the comparison detects a wrong count, a missed failure and a false failure', () => {
  const rows = readVectors('hopper/residency');
  const ran = rows.find((row) => !row.launch_error);
  const failed = rows.find((row) => row.launch_error);
  const altered = [
    { ...ran, measured_max: ran.measured_max + 1 },
    { ...ran, launch_error: failed.launch_error },
    { ...failed, launch_error: '' },
  ];
  assert.deepEqual(
    findDifferences(H200, 'residency', altered).map(({ column }) => column),
    ['measured_max', 'launch_error', 'launch_error'],
  );
});

test('availableShared never returns a size that loses a block, unlike the runtime', () => {
  const { runtime, ours } = countOverstatements(H200, readVectors('hopper/advice'));
  assert.ok(runtime > 500);
  assert.equal(ours, 0);
});

test("maxOccupancyBlockSize is the runtime's", () => {
  for (const row of readVectors('hopper/advice')) {
    const { blockSize, blocksPerSm } = maxOccupancyBlockSize(H200, createKernelFromRow(row));
    const expected = { blockSize: row.runtime_best_block_size, grid: row.runtime_min_grid };
    assertIncludes({ blockSize, grid: blocksPerSm * 132 }, expected, row);
  }
});

test("recommendBlockSize loses under 3% to the best size, where CUDA's advice loses 26%", () => {
  const scores = scoreBlockSizes(H200, readVectors('hopper/timings'));
  assert.ok(scores.recommendBlockSize.mean <= 1.03, `${scores.recommendBlockSize.mean}`);
  assert.ok(scores.recommendBlockSize.worst < 1.13);
  assert.equal(scores['always 256'].mean.toFixed(3), '1.036');
  assert.equal(scores.cudaOccupancyMaxPotentialBlockSize.mean.toFixed(3), '1.264');
});

test('under a carve-out, more shared memory can fit more blocks', () => {
  const getBlocks = (dynamicShared) =>
    occupancy(H200, { blockSize: 128, carveout: 25, dynamicShared }).blocksPerSm;
  assert.deepEqual([getBlocks(5504), getBlocks(5632)], [10, 15]);
});

test('a cluster launch holds at most 8 blocks per SM, even in clusters of 1', () => {
  const result = occupancy(H200, { blockSize: 32, clusterSize: 1 });
  assertIncludes(result, { blocksPerSm: 8, runtimeBlocksPerSm: 32, limiter: 'blocksPerSm' });
});

test("clusters follow the chip's layout, and without one are an upper bound", () => {
  const kernel = { blockSize: 1024, registers: 64, clusterSize: 4 };
  const createPlan = (device) => planLaunch(device, kernel, { grid: 132 });
  const exact = { maxClusters: 30, residentBlocks: 120, clustersAreUpperBound: false };
  assertIncludes(createPlan(H200), exact);
  assertIncludes(
    createPlan({ arch: 'sm_90', clusterGroups: getDevice(H200).clusterGroups }),
    exact,
  );
  assertIncludes(createPlan('H100 SXM'), { maxClusters: 33, clustersAreUpperBound: true });
});
