import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  availableShared,
  launchBoundsCap,
  maxOccupancyBlockSize,
  occupancy,
  registerBudget,
} from 'gpu-occupancy';
import { assertIncludes } from '../support/assertions.js';
import { createKernelFromRow, createRange, readVectors, toNullable } from '../support/vectors.js';

test("occupancy is the header's on every vector", () => {
  const rows = readVectors('nvidia/occupancy');
  assert.equal(rows.length, 12000);
  for (const row of rows) {
    const result = occupancy(row.arch, createKernelFromRow(row));
    // Only here was the hardware measured to hold more than the header says.
    const mayHoldMore = row.arch === '9.0' && row.carveout >= 0;
    const expected = {
      blocksPerSm: mayHoldMore
        ? Math.max(result.blocksPerSm, row.blocks_per_sm)
        : row.blocks_per_sm,
      runtimeBlocksPerSm: row.blocks_per_sm,
      limits: {
        warps: row.limit_warps,
        registers: toNullable(row.limit_registers),
        scalarRegisters: null,
        tensorMemory: null,
        sharedMemory: mayHoldMore ? result.limits.sharedMemory : toNullable(row.limit_shared),
        blocksPerSm: row.limit_blocks,
        barriers: toNullable(row.limit_barriers),
      },
      allocatedRegisters: row.allocated_registers,
      allocatedShared: row.allocated_shared,
    };
    assertIncludes(result, expected, row);
  }
});

test("maxOccupancyBlockSize is the header's on every vector", () => {
  const rows = readVectors('nvidia/best-block-size');
  assert.equal(rows.length, 4000);
  for (const row of rows) {
    const best = maxOccupancyBlockSize(row.arch, {
      ...createKernelFromRow(row),
      blockSize: undefined,
      dynamicSharedPerThread: row.dynamic_shared_per_thread,
      maxThreads: row.block_size_limit,
    });
    assertIncludes(best, { blockSize: row.block_size, blocksPerSm: row.blocks_per_sm }, row);
  }
});

test('availableShared is the maximum that the header admits on every vector', () => {
  const rows = readVectors('nvidia/available-shared');
  assert.equal(rows.length, 4000);
  for (const row of rows) {
    const bytes = availableShared(row.arch, createKernelFromRow(row), row.blocks);
    assertIncludes({ bytes }, { bytes: toNullable(row.available_shared) }, row);
  }
});

test("the register cap and budget are the assembler's on every vector", () => {
  const rows = readVectors('nvidia/launch-bounds');
  assert.equal(rows.length, 2310);
  for (const row of rows) {
    const expected = { registers: row.register_cap, honoured: Boolean(row.min_blocks_honoured) };
    assertIncludes(launchBoundsCap(row.arch, row.max_threads, row.min_blocks), expected, row);
    if (!expected.honoured) continue;
    const budget = registerBudget(row.arch, { blockSize: row.max_threads }, row.min_blocks);
    assertIncludes({ budget }, { budget: row.registers_used }, row);
  }
});

test("OptiRS's examples get NVIDIA's result, and its limiter names and tie order", () => {
  for (const [arch, blockSize, registers, dynamicShared, blocksPerSm, limiters] of [
    ['8.0', 256, 32, 0, 8, ['warps', 'registers']],
    ['8.0', 256, 64, 0, 4, ['registers']],
    ['8.0', 128, 16, 49152, 3, ['sharedMemory']],
    ['8.0', 32, 0, 0, 32, ['blocksPerSm']],
    ['8.0', 2048, 32, 0, 0, ['threadsPerBlock', 'warps']],
    ['8.0', 1024, 65, 0, 0, ['registers']],
    ['8.0', 96, 33, 0, 16, ['registers']],
    ['8.0', 128, 64, 20992, 7, ['sharedMemory']],
    ['8.0', 672, 96, 0, 0, ['registers']],
    ['8.9', 32, 16, 0, 24, ['blocksPerSm']],
  ]) {
    const kernel = { blockSize, registers, dynamicShared };
    const activeWarps = (blocksPerSm * blockSize) / 32;
    const fraction = activeWarps / (arch === '8.0' ? 64 : 48);
    const expected = {
      blocksPerSm,
      activeWarps,
      occupancy: fraction,
      limiters,
      limiter: limiters[0],
    };
    assertIncludes(occupancy(arch, kernel), expected, kernel);
  }
});

test("the best block sizes equal OptiRS's, where those can launch", () => {
  for (const [arch, kernel, blockSize, blocksPerSm] of [
    ['8.0', { registers: 32 }, 1024, 2],
    ['8.0', { registers: 96 }, 640, 1],
    ['8.0', { registers: 16, dynamicSharedPerThread: 256 }, 640, 1],
    ['8.0', { dynamicShared: 200000 }, 0, 0],
    ['8.6', { registers: 32 }, 768, 2],
  ]) {
    assert.deepEqual(maxOccupancyBlockSize(arch, kernel), { blockSize, blocksPerSm });
  }
});

test('rounding registers per block, as simple calculators do, overstates 1,093 of 8,160 cases', () => {
  let overstated = 0;
  for (const blockSize of createRange(32, 1024, 32)) {
    for (const registers of createRange(1, 255)) {
      const byRegisters = 65536 / (Math.ceil((registers * blockSize) / 256) * 256);
      const simple = Math.floor(Math.min(2048 / blockSize, byRegisters, 32));
      const exact = occupancy('sm_80', { blockSize, registers }).blocksPerSm;
      assert.ok(simple >= exact);
      overstated += simple > exact;
    }
  }
  assert.equal(overstated, 1093);
});

test('the documented differences from the header and from Nsight hold', () => {
  const getBlocks = (arch, kernel) => occupancy(arch, { blockSize: 32, ...kernel }).blocksPerSm;
  assert.equal(getBlocks('sm_30', { registers: 64 }), 0);
  assert.equal(getBlocks('sm_70', { registers: 256 }), 0);
  assert.equal(getBlocks('sm_90', { dynamicShared: 115712 }), 2);
  assert.equal(getBlocks('sm_90', { dynamicShared: 115713 }), 1);
  assert.equal(getBlocks('sm_86', { barriers: 16 }), 16);
  assert.deepEqual(occupancy('sm_90', { blockSize: 32, barriers: 16 }).limiters, ['barriers']);
});

test('Kepler rounds a carve-out to the nearest cache preference, and Fermi ignores it', () => {
  const getBlocks = (arch, carveout) =>
    occupancy(arch, { blockSize: 32, staticShared: 8192, carveout }).blocksPerSm;
  assert.deepEqual(
    [0, 24, 26, 74, 76, 100].map((carveout) => getBlocks('sm_35', carveout)),
    [2, 2, 4, 4, 6, 6],
  );
  assert.equal(getBlocks('sm_20', 0), 6);
});
