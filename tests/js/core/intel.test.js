import assert from 'node:assert/strict';
import { test } from 'node:test';
import { occupancy } from 'gpu-occupancy';
import { assertIncludes } from '../support/assertions.js';
import { readVectors } from '../support/vectors.js';

const rows = readVectors('intel/occupancy');

const createKernel = (row) => ({
  blockSize: row.work_group_size,
  subGroupSize: row.sub_group_size,
  grfMode: row.grf,
  staticShared: row.slm_bytes,
  barriers: row.uses_barrier,
});

test('work-groups per Xe-core match every vector', () => {
  assert.equal(rows.length, 1500);
  for (const row of rows) {
    const expected = { blocksPerSm: row.spec_groups_per_core };
    assertIncludes(occupancy(row.arch, createKernel(row)), expected, row);
  }
});

test("with the calculator's pool, and no limit on large-GRF groups, every result equals the calculator's", () => {
  for (const { arch, calculator_slm_per_core_kib: kib } of readVectors('intel/architectures')) {
    const device = { arch, sharedMemPerSmBytes: kib * 1024, maxThreadsWithLargeGrf: 1024 };
    for (const row of rows.filter((vector) => vector.arch === arch)) {
      const result = occupancy(device, createKernel(row));
      assertIncludes(result, { blocksPerSm: row.calculator_groups_per_core }, row);
      assert.ok(Math.abs(100 * result.occupancy - row.calculator_occupancy_pct) < 0.00501);
    }
  }
});

test('Xe3 trades threads for registers', () => {
  for (const [keys, blocksPerSm, fraction] of [
    [{ grfMode: 96 }, 5, 1],
    [{ grfMode: 128 }, 4, 0.8],
    [{ grfMode: 97 }, 4, 0.8],
    [{ grfMode: 192 }, 2, 0.4],
    [{ grfMode: 96, staticShared: 40000 }, 4, 0.8],
    [{ grfMode: 160, blockSize: 1024 }, 0, 0],
  ]) {
    const result = occupancy('xe3-lpg', { blockSize: 256, subGroupSize: 16, ...keys });
    assertIncludes(result, { blocksPerSm, occupancy: fraction }, keys);
  }
});

test('a GRF mode is the registers limiter only where it leaves threads unused', () => {
  const getResult = (grfMode) => occupancy('xe-hpc', { blockSize: 256, subGroupSize: 16, grfMode });
  assertIncludes(getResult(256), { occupancy: 0.5, limiters: ['registers'] });
  assertIncludes(getResult(128), { occupancy: 1, limiters: ['warps'], runtimeBlocksPerSm: null });
});
