// Tensor memory and setmaxnreg.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as api from 'gpu-occupancy';
import { assertIncludes, assertThrowsCode } from '../support/assertions.js';
import { createKernelFromRow, readVectors } from '../support/vectors.js';

const { assess, occupancy, registerSplit } = api;

test("with tensor memory, the runtime's count is the header's on every vector", () => {
  const rows = readVectors('nvidia/tensor-memory');
  assert.equal(rows.length, 400);
  for (const row of rows) {
    const columns =
      row.tensor_memory < 0 ? { usesTensorMemory: true } : { tensorMemory: row.tensor_memory };
    const [device, kernel] = [
      Number(row.arch).toFixed(1),
      { ...createKernelFromRow(row), ...columns },
    ];
    const expected = {
      blocksPerSm: row.blocks_per_sm,
      runtimeBlocksPerSm: row.runtime_blocks_per_sm,
    };
    assertIncludes(occupancy(device, kernel), expected, row);
    const batch = api.occupancyBatch(device, kernel, { registers: [row.registers] });
    assert.equal(batch.blocksPerSm[0], row.blocks_per_sm);
  }
});

test('tensor memory is a limiter of curves, batches and grids, and last in a tie', () => {
  const kernel = { blockSize: 128, registers: 32 };
  const tensorMemory = [0, 32, 128, 160, 512, 576];
  const blocks = [16, 16, 4, 3, 1, 0];
  const batch = api.occupancyBatch('B200', kernel, { tensorMemory });
  assert.deepEqual([...batch.blocksPerSm], blocks);
  assert.equal(batch.limiters[2], 1 << api.LIMITERS.indexOf('tensorMemory'));
  assert.deepEqual([...api.occupancyGrid('B200', kernel, { tensorMemory }).blocksPerSm], blocks);
  const curve = api.occupancyCurve('B200', kernel, 'tensorMemory');
  assertIncludes(curve.at(-1), { value: 512, blocksPerSm: 1, limiter: 'tensorMemory' });
  const tied = occupancy('B200', { ...kernel, tensorMemory: 32 });
  assert.deepEqual(tied.limiters, ['warps', 'registers', 'tensorMemory']);
});

test('a GPU without tensor memory rejects it, and another vendor ignores it', () => {
  const kernel = { blockSize: 128, registers: 32, tensorMemory: 64 };
  for (const device of ['H100', 'RTX 5090']) assert.equal(assess(device, kernel).status, 'fails');
  assertIncludes(assess('MI300X', kernel).cautions[0], {
    code: 'ignored-key',
    key: 'tensorMemory',
  });
});

test('an unknown column count is assumed to be 512, with a caution', () => {
  const verdict = assess('B200', { blockSize: 128, registers: 32, usesTensorMemory: true });
  assertIncludes(verdict, { blocksPerSm: 1, changes: [] });
  assert.match(verdict.cautions[0].message, /512 columns.*up to 16 blocks/);
});

test('advice stays within the columns, and a cooperative grid within one block for each SM', () => {
  const kernel = { blockSize: 128, registers: 168, tensorMemory: 128 };
  assert.deepEqual(
    assess('B200', kernel).changes.map((change) => change.kernel),
    [{ registers: 128 }],
  );
  assert.deepEqual(assess('B200', { ...kernel, registers: 128 }).changes, []);
  const sms = api.getDevice('B200').multiProcessorCount;
  assertIncludes(api.planLaunch('B200', kernel, { grid: 1 }), {
    residentBlocks: 3 * sms,
    maxCooperativeBlocks: sms,
  });
});

test('a kernel that reallocates registers keeps them and its block size', () => {
  const kernel = { maxThreads: 384, registers: 168, reallocatesRegisters: true };
  const verdict = assess('H100', kernel);
  assertIncludes(verdict, { blocksPerSm: 1, changes: [] });
  assert.equal(verdict.remarks[0].code, 'reallocates-registers');
  assert.ok(verdict.headroom.every(({ key }) => key !== 'registers'));
  assert.equal(api.recommendBlockSize('H100', kernel).blockSize, 384);
});

test('the splits of CUTLASS and FlashAttention-3 fit, and the reported hangs do not', () => {
  for (const [blockSize, registers, counts, status, largestConsumer] of [
    [384, 168, [40, 232, 232], 'fits', 232],
    [384, 168, [24, 240, 240], 'fits', 240],
    [512, 128, [32, 160, 160, 160], 'fits', 160],
    [256, 255, [56, 256], 'fits', 256],
    [512, 128, [32, 96, 192, 192], 'fits', 192],
    [384, 168, [40, 240, 240], 'hangs', 232],
    [384, 168, [32, 240, 240], 'hangs', 232],
    [384, 128, [40, 232, 232], 'hangs', 168],
    [256, 128, [24, 240], 'hangs', 232],
    [384, 168, [40], 'fits', 232],
    [undefined, undefined, [40, 232, 232], 'fits', 232],
    [384, 168, [40, 230, 232], 'does-not-compile', 232],
    [384, 200, [40, 232, 232], 'fails', 256],
  ]) {
    const split = registerSplit('H100', { blockSize, registers }, counts);
    assertIncludes(split, { status, largestConsumer }, counts);
  }
  assertThrowsCode(() => registerSplit('A100', {}, [40, 232]), 'unsupported');
  assertThrowsCode(() => registerSplit('H100', { blockSize: 160 }, [40]), 'invalid-value');
});

test('a grid can count clusters', () => {
  const kernel = { blockSize: 128, clusterSize: [2, 2], gridInClusters: true };
  const verdict = assess('H200', kernel, { grid: [3, 5] });
  assert.equal(verdict.status, 'launches');
  assertIncludes(verdict.plan, { grid: [3, 5, 1], blocks: 60 });
  assert.deepEqual(api.planLaunch('H200', kernel, { items: 1024 }).grid, [4, 1, 1]);
});
