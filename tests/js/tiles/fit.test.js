import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { architectures, assess } from 'gpu-occupancy';
import { fitTile, fitTiles, sweepTiles } from 'gpu-occupancy/tiles';
import { assertIncludes, assertThrowsCode } from '../support/assertions.js';
import { readVectors } from '../support/vectors.js';
import { LARGE_MATMUL } from './samples.js';

const WITHOUT_FP8 = ['sm_80', 'sm_86', 'gfx90a', 'gfx1100'];
const ATTENTION = {
  operation: 'attention',
  type: 'fp16',
  blockM: 128,
  blockN: 64,
  headDim: 128,
  numWarps: 8,
  numStages: 3,
};

for (const [operation, length] of [
  ['matmul', 3046],
  ['attention', 1200],
]) {
  test(`${operation}: every allocation equals Triton's`, () => {
    const rows = readVectors(`triton/${operation}`);
    assert.equal(rows.length, length);
    for (const row of rows) {
      const byteType = WITHOUT_FP8.includes(row.arch) ? 'int8' : 'fp8';
      const config = {
        operation,
        type: { 1: byteType, 2: 'fp16', 4: 'fp32' }[row.element_bytes],
        blockM: row.block_m,
        blockN: row.block_n,
        blockK: row.block_k,
        headDim: row.head_dim,
        numWarps: row.warps,
        numStages: row.stages,
      };
      const fit = fitTile(row.arch, config);
      assertIncludes(
        fit,
        { shared: row.shared, tensorMemory: row.tensor_memory, certainty: 'exact' },
        row,
      );
      const { status, blocksPerSm } = assess(row.arch, fit.kernel);
      assertIncludes(fit, { fits: status === 'launches', blocksPerSm }, row);
    }
  });
}

test('predictions equal the required bytes in reported errors', () => {
  const reports = [
    ['sm_121', { ...LARGE_MATMUL, type: 'fp8', blockK: 128, numStages: 4 }, 147_456],
    ['sm_89', { ...LARGE_MATMUL, persistent: true }, 106_496],
    [
      'sm_90',
      { type: 'fp32', ieee: true, blockM: 64, blockN: 128, blockK: 128, numWarps: 4, numStages: 4 },
      294_912,
    ],
    ['gfx950', { ...LARGE_MATMUL, type: 'bf16', blockM: 256, blockK: 128 }, 262_144],
    [
      'sm_90',
      { ...ATTENTION, blockN: 128, headDim: 256, valueHeadDim: 128, numStages: 2 },
      262_144,
    ],
  ];
  for (const [arch, config, shared] of reports)
    assertIncludes(fitTile(arch, config), { shared, fits: false }, arch);
});

test('estimates equal the Triton allocations that they were fitted to', () => {
  const compiled = [
    ['sm_110', { ...LARGE_MATMUL, blockK: 128, numStages: 2 }, 98_304, 0],
    ['sm_100', { ...ATTENTION, headDim: 64, numStages: 2 }, 49_696, 256],
    ['sm_75', ATTENTION, 98_304, 0],
    ['gfx1100', { ...ATTENTION, blockM: 32, numWarps: 4 }, 69_632, 0],
  ];
  for (const [arch, config, shared, tensorMemory] of compiled) {
    assertIncludes(fitTile(arch, config), { shared, tensorMemory, certainty: 'estimate' }, arch);
  }
});

test('a result has a kernel, a Triton version and a basis', () => {
  assertIncludes(fitTile('B200', LARGE_MATMUL), {
    kernel: {
      blockSize: 256,
      dynamicShared: 147_472,
      tensorMemory: 256,
      isTriton: true,
      stages: 3,
    },
    fits: true,
    limit: 232_448,
    alternatives: [],
    tritonVersion: '3.6',
    basis: 'Exact for an ordinary matmul kernel of this shape under Triton 3.6.',
  });
});

test('a tile that exactly fills the limit fits', () => {
  assertIncludes(fitTile('T4', LARGE_MATMUL), { shared: 65_536, limit: 65_536, fits: true });
});

test('nothing outside the checked range is exact', () => {
  const cases = [
    ['sm_80', { blockM: 16, blockK: 16 }, 'at-most', 'small-tile'],
    ['sm_80', { blockK: 32, numStages: 1 }, 'at-most', 'single-stage'],
    ['sm_89', { type: 'fp8', transposedB: false }, 'at-most', 'byte-layout'],
    ['sm_90', { type: 'fp32', ieee: true }, 'at-most', 'no-matrix-instructions'],
    ['sm_75', { type: 'fp32' }, 'at-most', 'no-matrix-instructions'],
    ['gfx1100', { type: 'fp32' }, 'at-most', 'no-matrix-instructions'],
    ['sm_87', {}, 'estimate', 'similar-target'],
    ['sm_103', {}, 'estimate', 'similar-target'],
    ['sm_70', {}, 'estimate', 'unchecked-target'],
    ['sm_80', { blockN: 512 }, 'estimate', 'unchecked-size'],
    ['sm_80', { numWarps: 1 }, 'estimate', 'unchecked-size'],
    ['sm_80', { numStages: 7 }, 'estimate', 'unchecked-size'],
    ['gfx942', { numStages: 0 }, 'estimate', 'unchecked-size'],
    ['gfx942', { type: 'fp8', blockK: 16 }, 'estimate', 'unchecked-size'],
    ['gfx90a', { type: 'fp8' }, 'estimate', 'converted-type'],
    ['sm_90', { persistent: true }, 'estimate', 'persistent'],
    ['gfx950', { asyncCopy: true }, 'estimate', 'async-copy'],
    ['sm_90', { unaligned: true }, 'estimate', 'unaligned'],
    ['sm_90', { numCtas: 2 }, 'estimate', 'uncovered-feature'],
    ['sm_90', { tensorDescriptors: true }, 'estimate', 'uncovered-feature'],
  ];
  for (const [arch, change, certainty, code] of cases) {
    const fit = fitTile(arch, { ...LARGE_MATMUL, ...change });
    assert.equal(fit.certainty, certainty, code);
    assert.ok(
      fit.cautions.some((caution) => caution.code === code),
      code,
    );
  }
});

test('an unsupported config throws an error that names the cause', () => {
  assertThrowsCode(() => fitTile('Arc B580', LARGE_MATMUL), 'unsupported', /xe2-hpg/);
  assertThrowsCode(
    () => fitTile('T4', { ...LARGE_MATMUL, type: 'int8' }),
    'unsupported',
    /int8 for sm_75/,
  );
  assertThrowsCode(
    () => fitTile('H100', { ...LARGE_MATMUL, type: 'fp8', blockK: 16 }),
    'unsupported',
    /32 for 8-bit/,
  );
  assertThrowsCode(
    () => fitTile('H100', { operation: 'attention-backward' }),
    'unsupported',
    /backward/,
  );
});

test('a malformed config is rejected', () => {
  assertThrowsCode(
    () => fitTile('H100', { ...LARGE_MATMUL, blockM: 96 }),
    'invalid-value',
    /powers of two/,
  );
  assertThrowsCode(
    () => fitTile('H100', { ...LARGE_MATMUL, blockM: 2 ** 40 }),
    'invalid-value',
    /limits/,
  );
  assertThrowsCode(
    () => fitTile('H100', { ...LARGE_MATMUL, blockK: null }),
    'invalid-value',
    /BLOCK_K/,
  );
  assertThrowsCode(
    () => fitTile('H100', { ...LARGE_MATMUL, blockM: '128' }),
    'invalid-value',
    /blockM/,
  );
  assertThrowsCode(
    () => fitTile('H100', { ...LARGE_MATMUL, type: 'fp64' }),
    'invalid-value',
    /fp16/,
  );
  assertThrowsCode(
    () => fitTile('H100', { ...LARGE_MATMUL, persistent: 1 }),
    'invalid-value',
    /true or false/,
  );
  assertThrowsCode(
    () => fitTile('H100', { ...LARGE_MATMUL, numStage: 2 }),
    'unknown-key',
    /numStages/,
  );
  assertThrowsCode(() => fitTile('H100', null), 'invalid-value');
});

test('the error for an invalid config names its values', () => {
  assert.throws(() => fitTile('H100', { blockM: 96, blockN: 64, blockK: 32 }), {
    message: /has blockM=96, blockN=64 and blockK=32, but .* powers of two/,
  });
});

test('a config that Triton does not compile has an error diagnostic', () => {
  const { refusal, fits } = fitTiles(['T4'], [{ ...LARGE_MATMUL, type: 'int8' }])[0].at(0);
  assertIncludes({ ...refusal, fits }, { code: 'type', severity: 'error', fits: false });
});

test("omitted stages are the target's default", () => {
  const config = { blockM: 128, blockN: 128, blockK: 32 };
  assert.deepEqual(
    ['H100', 'MI300X'].map((name) => fitTile(name, config).kernel.stages),
    [3, 2],
  );
});

test("a device's overridden limit applies", () => {
  const small = { arch: 'sm_90', sharedMemPerBlockOptInBytes: 100_000 };
  assertIncludes(fitTile(small, LARGE_MATMUL), { limit: 100_000, fits: false });
});

test('alternatives lower the stages, then K, then the longer side', () => {
  assert.deepEqual(fitTile('MI300X', LARGE_MATMUL).alternatives.slice(0, 3), [
    { ...LARGE_MATMUL, numStages: 2 },
    { ...LARGE_MATMUL, blockK: 32 },
    { ...LARGE_MATMUL, blockN: 128 },
  ]);
});

test('alternatives halve the warps for too many threads, and a side for too many columns', () => {
  const wide = { ...LARGE_MATMUL, numWarps: 32, numStages: 2 };
  assert.deepEqual(fitTile('MI300X', wide).alternatives, [{ ...wide, numWarps: 16 }]);
  const tall = { ...LARGE_MATMUL, blockM: 256, blockN: 512, blockK: 16 };
  assertIncludes(fitTile('B200', tall), { fits: false, limiter: 'tensorMemory' });
  assert.deepEqual(fitTile('B200', tall).alternatives[0], { ...tall, blockN: 256 });
});

test('every alternative fits, and none that is one step nearer does', () => {
  const side = fc.constantFrom(16, 32, 64, 128, 256);
  const configs = fc.record({
    type: fc.constantFrom('fp16', 'fp32'),
    blockM: side,
    blockN: side,
    blockK: side,
    numWarps: fc.constantFrom(2, 4, 8, 16),
    numStages: fc.integer({ min: 1, max: 6 }),
  });
  const targets = fc.constantFrom('sm_75', 'sm_89', 'sm_90', 'sm_100', 'gfx942');
  fc.assert(
    fc.property(targets, configs, (arch, config) => {
      const { fits, alternatives } = fitTile(arch, config);
      assert.equal(alternatives.length === 0, fits);
      for (const alternative of alternatives) {
        assert.ok(fitTile(arch, alternative).fits);
        for (const key of Object.keys(config).filter(
          (name) => alternative[name] !== config[name],
        )) {
          const nearer = key === 'numStages' ? alternative[key] + 1 : alternative[key] * 2;
          assert.ok(!fitTile(arch, { ...alternative, [key]: nearer }).fits);
        }
      }
    }),
    { numRuns: 400 },
  );
});

test('fitTiles equals fitTile across chunk boundaries, on every architecture', () => {
  const sides = [16, 64, 128, 256];
  const sweep = {
    blockM: sides,
    blockN: sides,
    blockK: sides,
    numWarps: [2, 4, 8, 32],
    numStages: [1, 2, 3, 4, 5],
  };
  const configs = sweepTiles(sweep).entries.map(({ config }) => config);
  assert.equal(configs.length, 1280);
  for (const column of fitTiles(architectures(), configs)) {
    for (const index of [0, 700, 1023, 1024, 1279]) {
      const cell = column.at(index);
      if (cell.refusal) assert.equal(column.blocksPerSm[index], 0);
      else assertIncludes(fitTile(column.device, configs[index]), cell);
    }
  }
});
