// Curves, batches and grids, each against single calls.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import {
  architectures,
  getDevice,
  LIMITERS,
  occupancy,
  occupancyBatch,
  occupancyCurve,
  occupancyGrid,
} from 'gpu-occupancy';
import {
  anyLaunch,
  assertProperty,
  generateInteger,
  generateKernel,
  getBlocksPerSm,
  sampleValues,
} from '../support/arbitraries.js';
import { assertThrowsCode } from '../support/assertions.js';
import { createKernelFromRow, createRange, readVectors } from '../support/vectors.js';

const toBitmask = (limiters) =>
  limiters.reduce((bits, name) => bits | (1 << LIMITERS.indexOf(name)), 0);

const curveKeys = fc.constantFrom(
  ...['blockSize', 'registers', 'staticShared', 'dynamicShared', 'dynamicSharedPerThread'],
  ...['barriers', 'carveout', 'accumulationRegisters', 'scalarRegisters', 'clusterSize'],
  ...['maxThreads', 'requiredBlockSize'],
);

test('every point of a curve equals the single call, and every step lies between two points', () => {
  assertProperty(400, [anyLaunch, fc.noBias(curveKeys)], ([device, kernel], key) => {
    const curve = occupancyCurve(device, kernel, key);
    const [first, last] = [curve[0].value, curve.at(-1).value];
    const values = new Int32Array(last - first + 1);
    for (let i = 0; i < values.length; i++) values[i] = first + i;
    const { blocksPerSm, limiters } = occupancyBatch(device, kernel, { [key]: values });

    curve.forEach((point, i) => {
      const single = occupancy(device, { ...kernel, [key]: point.value });
      assert.equal(point.blocksPerSm, single.blocksPerSm);
      assert.equal(point.occupancy, single.occupancy);
      assert.equal(point.limiter, single.limiter);
      if (!i || point.value === curve[i - 1].value + 1) return;
      const interval = [curve[i - 1].value - first, point.value - first + 1];
      const bits = toBitmask(single.limiters);
      assert.ok(interval[0] < interval[1]);
      assert.equal(point.occupancy, curve[i - 1].occupancy);
      assert.ok(blocksPerSm.subarray(...interval).every((blocks) => blocks === point.blocksPerSm));
      assert.ok(limiters.subarray(...interval).every((set) => set === bits));
    });
    const currentValue = kernel[key];
    assert.ok(
      !(currentValue >= first && currentValue <= last) ||
        curve.some(({ value }) => value === currentValue),
    );
  });
});

test("a curve spans the key's entire range", () => {
  const getEndpoints = (device, key) => {
    const curve = occupancyCurve(device, { blockSize: 128 }, key);
    return [curve[0].value, curve.at(-1).value];
  };
  assert.deepEqual(getEndpoints('sm_90', 'blockSize'), [1, 1024]);
  assert.deepEqual(getEndpoints('sm_90', 'registers'), [0, 255]);
  assert.deepEqual(getEndpoints('sm_90', 'dynamicShared'), [0, 232449]);
  assert.deepEqual(getEndpoints('sm_90', 'barriers'), [0, 16]);
  assert.deepEqual(getEndpoints('sm_90', 'optIn'), [0, 1]);
  assert.deepEqual(getEndpoints('gfx1100', 'waveSize'), [32, 64]);
  assert.deepEqual(getEndpoints('xe3-lpg', 'grfMode'), [32, 256]);
  assert.equal(occupancyCurve('xe-lp', {}, 'blockSize').at(-1).value, 512);
});

test('a batch reproduces the measured launches', () => {
  const rows = readVectors('hopper/residency');
  for (const group of [true, false].map((has) => rows.filter((row) => row.carveout >= 0 === has))) {
    const kernels = group.map(createKernelFromRow);
    const keys = Object.keys(kernels[0]).filter((key) => kernels[0][key] !== undefined);
    const columns = Object.fromEntries(keys.map((key) => [key, kernels.map((k) => k[key])]));
    assert.deepEqual(
      [...occupancyBatch('sm_90', {}, columns).blocksPerSm],
      group.map((row) => row.measured_max),
    );
  }
});

/** `[device, kernel, series]`: some of the keys that `count` generated kernels use, in any order. */
const generateSeries = (count, maxKeys) =>
  anyLaunch.chain(([device, kernel]) =>
    fc
      .array(generateKernel(getDevice(device)), { minLength: count, maxLength: count })
      .chain((others) => {
        const keys = [...new Set(others.flatMap(Object.keys))];
        const listValues = (key) => others.flatMap((other) => other[key] ?? []);
        return fc
          .shuffledSubarray(keys, { minLength: 1, maxLength: Math.min(maxKeys, keys.length) })
          .map((selected) => [device, kernel, selected.map((key) => [key, listValues(key)])]);
      }),
  );

test('a batch of any keys equals the single calls', () => {
  assertProperty(
    300,
    [generateSeries(8, 17), generateInteger(1, 30)],
    ([device, kernel, series], length) => {
      const rows = createRange(1, length).map((i) =>
        Object.fromEntries(series.map(([key, values]) => [key, values[i % values.length]])),
      );
      const columns = Object.fromEntries(series.map(([key]) => [key, rows.map((row) => row[key])]));
      const singles = rows.map((row) => occupancy(device, { ...kernel, ...row }));
      assert.deepEqual(occupancyBatch(device, kernel, columns), {
        blocksPerSm: Uint8Array.from(singles, (single) => single.blocksPerSm),
        limiters: Uint8Array.from(singles, (single) => toBitmask(single.limiters)),
      });
    },
  );
});

/** The keys of one point of a grid. */
function getGridPoint(axes, index) {
  const point = {};
  let rest = index;
  for (const [key, values] of axes.toReversed()) {
    point[key] = values[rest % values.length];
    rest = Math.floor(rest / values.length);
  }
  return point;
}

test('a grid of any keys in any order equals the single calls', () => {
  assertProperty(400, [generateSeries(5, 5)], ([device, kernel, axes]) => {
    const size = axes.reduce((product, [, values]) => product * values.length, 1);
    assert.deepEqual(
      occupancyGrid(device, kernel, Object.fromEntries(axes)).blocksPerSm,
      Uint8Array.from({ length: size }, (_, i) =>
        getBlocksPerSm(device, { ...kernel, ...getGridPoint(axes, i) }),
      ),
    );
  });
});

test('grids larger than the transfer buffer are tiled, and batches chunked', () => {
  const sizes = ['blockSize', createRange(1, 1030, 13)];
  const registers = ['registers', createRange(0, 260, 7)];
  const shared = ['dynamicShared', createRange(0, 70000, 997)];
  const long = ['staticShared', createRange(0, 140000)];
  const few = ['blockSize', [64, 96, 640]];
  const shapes = [
    [sizes, registers, shared],
    [shared, sizes, registers],
    [registers, shared, ['barriers', [3]], sizes],
    [few, long],
    [long, few],
  ];
  for (const [device, kernel] of [
    ['sm_90', { carveout: 30 }],
    ['sm_86', { dynamicSharedPerThread: 8 }],
    ['gfx1100', {}],
    ['xe-hpc', {}],
  ]) {
    for (const axes of shapes) {
      const { blocksPerSm } = occupancyGrid(device, kernel, Object.fromEntries(axes));
      let stride = blocksPerSm.length;
      const columns = {};
      for (const [key, values] of axes) {
        stride /= values.length;
        const column = new Int32Array(blocksPerSm.length);
        for (let i = 0; i < column.length; i++)
          column[i] = values[((i / stride) | 0) % values.length];
        columns[key] = column;
      }
      assert.equal(stride, 1);
      assert.equal(
        Buffer.compare(occupancyBatch(device, kernel, columns).blocksPerSm, blocksPerSm),
        0,
      );
      for (const i of [
        ...sampleValues(50, generateInteger(0, blocksPerSm.length - 1)),
        blocksPerSm.length - 1,
      ]) {
        assert.equal(
          blocksPerSm[i],
          getBlocksPerSm(device, { ...kernel, ...getGridPoint(axes, i) }),
        );
      }
    }
  }
});

test('every array type gives the same result, and huge values do not wrap', () => {
  const getBlocks = (columns) => [
    ...occupancyBatch('sm_80', { blockSize: 64 }, columns).blocksPerSm,
  ];
  for (const Type of [Array, Uint8Array, Int8Array, Uint16Array, Uint32Array, Float32Array]) {
    assert.deepEqual(getBlocks({ registers: Type.from([32, 64, 127]) }), [32, 16, 8]);
  }
  assert.deepEqual(getBlocks({ registers: Int32Array.of(0, 64, 0).subarray(1, 2) }), [16]);
  assert.deepEqual(getBlocks({ dynamicShared: [0, 2 ** 32, 2 ** 53] }), [32, 0, 0]);
  assert.deepEqual(
    getBlocks({ dynamicShared: Uint32Array.of(2 ** 32 - 1, 0, 2 ** 31) }),
    [0, 32, 0],
  );
  assert.deepEqual(getBlocks({ dynamicShared: [6e4, 6e4, 6e4], optIn: [true, 0, 1] }), [2, 0, 2]);
});

test('empty columns give empty results', () => {
  assert.equal(occupancyBatch('sm_80', {}, { blockSize: [] }).limiters.length, 0);
  assert.equal(
    occupancyGrid('sm_80', {}, { blockSize: [32], registers: [] }).blocksPerSm.length,
    0,
  );
});

test('an invalid value is rejected at any index', () => {
  const createLateValueColumn = (value, Type = Array) =>
    Type.from([...Array(9000).fill(32), value, 32, 32, 32, 32]);
  for (const evaluateBulk of [occupancyBatch, occupancyGrid]) {
    for (const [series, code, message] of [
      [{ registers: createLateValueColumn(-1, Int32Array) }, 'invalid-value', /registers\[9000\]/],
      [{ registers: Int32Array.of(-1) }, 'invalid-value', /registers\[0\]/],
      [
        { registers: createLateValueColumn(1.5, Float64Array) },
        'invalid-value',
        /registers\[9000\]/,
      ],
      [{ registers: createLateValueColumn(null) }, 'invalid-value', /registers\[9000\]/],
      [{ registers: [true] }, 'invalid-value', /registers\[0\]/],
      [{ registers: BigInt64Array.of(1n) }, 'invalid-value', /registers\[0\]/],
      [
        { blockSize: createLateValueColumn(0) },
        'invalid-value',
        /blockSize must be 1 or more, not 0/,
      ],
      [
        { carveout: createLateValueColumn(101) },
        'invalid-value',
        /carveout must be from 0 to 100, not 101/,
      ],
      [{ waveSize: createLateValueColumn(16) }, 'invalid-value', /32 or 64 on gfx1100, not 16/],
      [{ cuMode: [0, 1, 2] }, 'invalid-value', /cuMode/],
      [{ registers: 32 }, 'invalid-value', /an array/],
      [{ regs: [32] }, 'unknown-key', /registers/],
      [{}, 'invalid-value', /at least one/],
    ]) {
      assertThrowsCode(() => evaluateBulk('gfx1100', { blockSize: 64 }, series), code, message);
    }
    assertThrowsCode(() => evaluateBulk('gfx1100', {}, { registers: [32] }), 'missing-block-size');
  }
  const uneven = { blockSize: [32], registers: [1, 2] };
  assertThrowsCode(() => occupancyBatch('sm_80', {}, uneven), 'length-mismatch');
});

test('every architecture has curves for a kernel that specifies only its size', () => {
  for (const { id } of architectures()) {
    const curve = occupancyCurve(id, { blockSize: 64 }, 'dynamicShared');
    assert.ok(curve[0].blocksPerSm > 0 && curve.at(-1).blocksPerSm === 0, id);
  }
});
