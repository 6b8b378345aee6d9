import assert from 'node:assert/strict';
import { test } from 'node:test';
import { occupancy } from 'gpu-occupancy';
import { assertIncludes } from '../support/assertions.js';
import { readVectors } from '../support/vectors.js';

const rows = readVectors('amd/occupancy');
const tables = new Map(readVectors('amd/architectures').map((row) => [row.arch, row]));

const createKernel = (row) => ({
  blockSize: row.block_size,
  registers: row.vgprs,
  accumulationRegisters: row.agprs,
  scalarRegisters: row.sgprs,
  staticShared: row.lds_bytes,
  waveSize: row.wave_size,
  cuMode: Boolean(row.cu_mode),
});

test("compilerWavesPerSimd is LLVM's on every vector", () => {
  assert.equal(rows.length, 8120);
  for (const row of rows) {
    const getWaves = (keys) =>
      occupancy(row.arch, { ...createKernel(row), ...keys }).compilerWavesPerSimd;
    const actual = {
      plain: getWaves({}),
      required: getWaves({ maxThreads: row.block_size, requiredBlockSize: row.block_size }),
      bounded: getWaves({ maxThreads: row.block_size }),
    };
    const fixed = row.compiler_waves_per_simd;
    const expected = { plain: fixed, required: fixed, bounded: row.compiler_waves_launch_bounds };
    assertIncludes(actual, expected, row);
  }
});

/** No tool prints residency, so this reimplements it from the table. */
function computeReferenceResult(row) {
  const table = tables.get(row.arch);
  const roundUp = (value, unit) => Math.ceil(value / unit) * unit;
  const divideDown = (a, b) => Math.floor(a / b);
  const cus = row.cu_mode ? 1 : 2;
  const simds = cus * table.simds_per_cu;
  const waveCount = Math.ceil(row.block_size / row.wave_size);
  const widening = row.wave_size / table.default_wave_size;
  const unified = table.agpr_file === 'unified' && row.agprs;
  const vgprs = unified ? roundUp(row.vgprs, 4) + row.agprs : Math.max(row.vgprs, row.agprs, 1);
  const vgprLimit = divideDown(
    table.vgprs_per_simd / widening,
    roundUp(vgprs, table.vgpr_granule / widening),
  );
  const limitBySgprs = (reserve) =>
    table.sgprs_per_simd
      ? divideDown(800, roundUp(Math.max(row.sgprs, 1), 16) + reserve)
      : Infinity;
  const countBlocks = (...wavesPerSimd) =>
    divideDown(simds * Math.min(vgprLimit, ...wavesPerSimd), waveCount);
  return {
    blocksPerSm: Math.min(
      countBlocks(table.resident_waves_per_simd, limitBySgprs(table.sgpr_trap_reserve)),
      waveCount > 1 ? cus * table.barriers_per_cu : Infinity,
      divideDown(cus * table.lds_per_cu, roundUp(row.lds_bytes, table.lds_granule)),
    ),
    maxWarps: simds * table.resident_waves_per_simd,
    runtimeBlocksPerSm: Math.min(
      countBlocks(table.sgprs_per_simd ? 8 : 16, limitBySgprs(0)),
      divideDown(table.max_lds_per_block, row.lds_bytes),
    ),
  };
}

test("resident blocks and HIP's result follow from the table on every vector", () => {
  for (const row of rows)
    assertIncludes(occupancy(row.arch, createKernel(row)), computeReferenceResult(row), row);
  assert.equal(rows.filter((row) => !computeReferenceResult(row).blocksPerSm).length, 243);
});

test('the compiler, the hardware and HIP give three different values', () => {
  for (const [arch, keys, compilerWavesPerSimd, blocksPerSm, runtimeBlocksPerSm] of [
    ['gfx942', { blockSize: 64, scalarRegisters: 92 }, 8, 28, 32],
    ['gfx942', { registers: 5, accumulationRegisters: 128 }, 3, 3, 3],
    ['gfx942', { staticShared: 13000 }, 5, 4, 5],
    ['gfx950', { staticShared: 32768 }, 5, 4, 5],
    ['gfx90a', { blockSize: 512, registers: 96 }, 5, 2, 2],
    ['gfx906', { registers: 24 }, 10, 8, 8],
    ['gfx900', { blockSize: 1024, registers: 128 }, 2, 0, 0],
    ['gfx1010', {}, 20, 10, 8],
    ['gfx1030', { blockSize: 128, staticShared: 10300 }, 12, 11, 6],
    ['gfx1100', { registers: 97 }, 12, 6, 6],
    ['gfx1100', { staticShared: 32768 }, 8, 4, 2],
    ['gfx1201', { blockSize: 128, registers: 64, waveSize: 64, cuMode: true }, 10, 10, 10],
  ]) {
    const result = occupancy(arch, { blockSize: 256, registers: 32, scalarRegisters: 32, ...keys });
    assertIncludes(result, { compilerWavesPerSimd, blocksPerSm, runtimeBlocksPerSm }, [arch, keys]);
  }
});

test('the compiler cannot see dynamic LDS', () => {
  const result = occupancy('gfx942', { blockSize: 256, registers: 32, dynamicShared: 32768 });
  assertIncludes(result, { compilerWavesPerSimd: 8, blocksPerSm: 2, runtimeBlocksPerSm: 2 });
});

test('a workgroup of several waves takes a barrier, regardless of the barriers key', () => {
  const result = occupancy('gfx1010', { blockSize: 64, barriers: 0 });
  assertIncludes(result, { blocksPerSm: 32, limiters: ['barriers'] });
  assert.equal(occupancy('gfx1010', { blockSize: 32 }).blocksPerSm, 80);
});

test("Mesa's missing trap reserve is an override", () => {
  const kernel = { blockSize: 64, scalarRegisters: 92 };
  assert.equal(occupancy({ arch: 'gfx942', scalarTrapReserve: 0 }, kernel).blocksPerSm, 32);
});

test('one more than any maximum cannot launch', () => {
  for (const [arch, key, max, limiter] of [
    ['gfx1100', 'staticShared', 65536, 'sharedMemory'],
    ['gfx942', 'registers', 256, 'registers'],
    ['gfx908', 'accumulationRegisters', 256, 'registers'],
    ['gfx906', 'accumulationRegisters', 0, 'registers'],
    ['gfx802', 'scalarRegisters', 112, 'scalarRegisters'],
    ['gfx1100', 'scalarRegisters', 128, 'scalarRegisters'],
    ['gfx942', 'blockSize', 1024, 'threadsPerBlock'],
  ]) {
    assert.ok(occupancy(arch, { blockSize: 64, [key]: max }).blocksPerSm);
    assertIncludes(occupancy(arch, { blockSize: 64, [key]: max + 1 }), {
      blocksPerSm: 0,
      limiter,
    });
  }
});
