// TNL's segment launches: its worked examples and its table of what each format accepts.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { checkLaunch, segmentLaunch } from 'gpu-occupancy';
import { assertProperty, generateInteger, getBlocksPerSm } from '../support/arbitraries.js';
import { assertIncludes, assertThrowsCode } from '../support/assertions.js';
import { createRange } from '../support/vectors.js';

const planSegments = (options, device = 'A30') =>
  segmentLaunch(device, { segments: 1000, ...options });
const createMappingOptions = (mapping, threadsPerSegment, rest) => ({
  mapping,
  threadsPerSegment,
  ...rest,
});
const REDUCE = { operation: 'reduce' };
const ROWS = { order: 'row-major' };
const SLICED = { format: 'sliced-ellpack' };

test('the default launch has every documented field', () => {
  assert.deepEqual(planSegments({}), {
    mapping: 'uniform',
    threadsPerSegment: 32,
    grid: [125, 1, 1],
    blockSize: 256,
    dynamicShared: 0,
    launches: 1,
    lastGrid: [125, 1, 1],
    blocks: 125,
    strided: false,
    assumptions: [],
    stream: 0,
    blockHostUntilFinished: true,
  });
  const passedThrough = { stream: { id: 7 }, blockHostUntilFinished: false };
  assertIncludes(planSegments(passedThrough), passedThrough);
});

test('block and grid sizes match the worked examples', () => {
  for (const [options, blocks, blockSize, dynamicShared = 0] of [
    [REDUCE, 125, 256],
    [createMappingOptions('default', 4), 125, 256],
    [createMappingOptions('uniform', 4, { blockSize: 128 }), 32, 128],
    [createMappingOptions('uniform', 4, { blockSize: 1 }), 16, 256],
    [createMappingOptions('uniform', 1, { blockSize: 128 }), 4, 256],
    [createMappingOptions('uniform', 4, { ...REDUCE, blockSize: 128 }), 16, 256],
    [createMappingOptions('tiered', 8, { blockSize: 128 }), 32, 256],
    [createMappingOptions('uniform', 64, { ...REDUCE, format: 'ellpack' }), 4, 256],
    [createMappingOptions('uniform', 4, { ...REDUCE, ...SLICED, segments: [30, 70] }), 2, 256],
    [createMappingOptions('uniform', 4, { ...SLICED, segments: [30, 70], blockSize: 64 }), 4, 64],
    [createMappingOptions('per-element', 8, SLICED), 32, 256],
    [createMappingOptions('per-element', 16, { ...SLICED, indexList: true }), 63, 256],
    [createMappingOptions('uniform', 16, { ...REDUCE, ...SLICED, withArgument: true }), 4, 256],
    [{ ...REDUCE, format: 'adaptive-csr', workItems: 80 }, 10, 256],
    [{ ...REDUCE, format: 'adaptive-csr', workItems: 80, segments: [0, 1000] }, 125, 256],
    [{ format: 'bi-ellpack' }, 4, 256],
    [{ ...REDUCE, format: 'bi-ellpack' }, 4, 256, 2048],
    [{ ...REDUCE, ...ROWS, format: 'bi-ellpack' }, 4, 256],
    [{ ...REDUCE, format: 'chunked-ellpack', workItems: 9, valueBytes: 4 }, 9, 256, 1024],
  ]) {
    assertIncludes(planSegments(options), { blocks, blockSize, dynamicShared }, options);
  }
});

test("the warp is the device's", () => {
  assertIncludes(planSegments(REDUCE, 'MI210'), { threadsPerSegment: 64, blocks: 250 });
  assertIncludes(planSegments(createMappingOptions('uniform', 'warp'), 'MI210'), {
    threadsPerSegment: 64,
  });
});

test('a missing count of work items is an assumption', () => {
  const expected = { mapping: 'adaptive', threadsPerSegment: null, assumptions: ['workItems'] };
  assertIncludes(planSegments({ ...REDUCE, format: 'adaptive-csr' }), expected);
});

test('each format accepts the thread counts of its table, and no others', () => {
  const powers = createRange(0, 10).map((exponent) => 2 ** exponent);
  const createAcceptanceTest = (options) => (threadsPerSegment) => {
    try {
      return Boolean(planSegments({ ...options, threadsPerSegment }));
    } catch (error) {
      assert.equal(error.code, 'unsupported');
      return false;
    }
  };
  const ANY = 1024;
  // The maximum threads under uniform, per-element, tiered and adaptive
  for (const [options, ...maxThreads] of [
    [{ format: 'csr' }, ANY, 64, 256, ANY],
    [{ format: 'adaptive-csr' }, ANY, 64, 256, ANY],
    [{ ...REDUCE, format: 'csr' }, 128, 0, 256, ANY],
    [{ ...REDUCE, format: 'adaptive-csr' }, 128, 0, 256, ANY],
    [{ format: 'ellpack' }, ANY, 64, 0, 0],
    [{ ...REDUCE, ...ROWS, format: 'ellpack' }, 32, 0, 0, 0],
    [{ ...REDUCE, format: 'ellpack' }, ANY, 0, 0, 0],
    [SLICED, ANY, 8, 0, 0],
    [{ ...SLICED, sliceSize: 2 }, ANY, 64, 0, 0],
    [{ ...SLICED, sliceSize: 24 }, ANY, 0, 0, 0],
    [{ ...REDUCE, ...ROWS, ...SLICED }, 32, 0, 0, 0],
    [{ ...REDUCE, ...SLICED }, 8, 0, 0, 0],
    [{ format: 'bi-ellpack' }, 0, 0, 0, 0],
    [{ ...REDUCE, format: 'chunked-ellpack' }, 0, 0, 0, 0],
  ]) {
    ['uniform', 'per-element', 'tiered', 'adaptive'].forEach((mapping, i) => {
      const accepted = powers.filter(createAcceptanceTest({ ...options, mapping }));
      const expected = { accepted: powers.filter((threads) => threads <= maxThreads[i]) };
      assertIncludes({ accepted }, expected, [options, mapping]);
    });
  }
  const narrowSlices = { ...REDUCE, ...SLICED, mapping: 'uniform', sliceSize: 4 };
  assert.deepEqual(powers.filter(createAcceptanceTest(narrowSlices)), [1, 8, 16, 32]);
});

test('an error lists the accepted values', () => {
  for (const [options, code, message] of [
    [
      createMappingOptions('uniform', 64, { ...REDUCE, ...ROWS, format: 'ellpack' }),
      'unsupported',
      /\(1 to 32\)/,
    ],
    [
      createMappingOptions('per-element', 16, SLICED),
      'unsupported',
      /default, uniform and per-element \(1 to 8\)/,
    ],
    [createMappingOptions('uniform', 3), 'invalid-value', /power of two, not 3/],
    [createMappingOptions('uniform', 0), 'invalid-value', /power of two/],
    [createMappingOptions('uniform', 'auto'), 'invalid-value', /elements/],
    [createMappingOptions('uniform', 4, { blockSize: 2048 }), 'cannot-launch', /2,048 threads/],
    [{ elements: 1, maxThreadsPerSegment: 48 }, 'invalid-value', /powers of two/],
    [{ elements: 1, minThreadsPerSegment: 64 }, 'invalid-value', /in order/],
    [{ format: 'coo' }, 'invalid-value', /csr, adaptive-csr/],
    [
      createMappingOptions('uniform', 2 ** 53, { segments: 2 ** 53 }),
      'too-large',
      /^segments is 2\^53, whose launch exceeds/,
    ],
  ]) {
    assertThrowsCode(() => planSegments(options), code, message);
  }
});

test('the automatic choice follows the mean segment size', () => {
  for (const [options, threadsPerSegment] of [
    [{ elements: 5000 }, 8],
    [{ elements: 4000, threadsPerSegment: 'auto' }, 4],
    [{ elements: 100000 }, 32],
    [{ elements: 100000, maxThreadsPerSegment: 128 }, 128],
    [{ elements: 10, minThreadsPerSegment: 4 }, 4],
    [{ elements: 10, segments: 0 }, 1],
  ]) {
    assertIncludes(planSegments(options), {
      mapping: 'uniform',
      blockSize: 256,
      threadsPerSegment,
    });
  }
});

test('no segments launch nothing', () => {
  for (const segments of [0, [70, 70], [70, 30]]) {
    assertIncludes(planSegments(createMappingOptions('per-element', 2, { ...SLICED, segments })), {
      launches: 0,
      blocks: 0,
    });
  }
});

test('large work is split, but a thread per segment strides', () => {
  assertIncludes(planSegments(createMappingOptions('uniform', 2, { segments: 2 ** 31 }), 'MI210'), {
    launches: 2,
    grid: [16777215, 1, 1],
    lastGrid: [1, 1, 1],
  });
  const strided = { launches: 1, grid: [32 * 104, 1, 1], strided: true };
  assertIncludes(
    planSegments(createMappingOptions('uniform', 1, { segments: 2 ** 32 }), 'MI210'),
    strided,
  );
});

test('checkLaunch and occupancy accept every result', () => {
  const devices = fc.constantFrom('A30', 'MI300X', 'RX 7600', 'Arc B580', 'UHD Graphics 630');
  const requests = fc.record({
    segments: fc.oneof(generateInteger(1, 5000), fc.integer({ min: 1, max: 2 ** 44 })),
    format: fc.constantFrom('csr', 'adaptive-csr', 'ellpack', 'sliced-ellpack', 'bi-ellpack'),
    operation: fc.constantFrom('traverse', 'reduce'),
    blockSize: generateInteger(1, 256),
  });
  assertProperty(1500, [devices, requests, generateInteger(0, 3)], (device, request, exponent) => {
    const mappingOptions =
      request.format === 'bi-ellpack' || !exponent
        ? {}
        : createMappingOptions('uniform', 2 ** exponent);
    const { blockSize, dynamicShared, grid, lastGrid } = planSegments(
      { ...request, ...mappingOptions },
      device,
    );
    const kernel = { blockSize, dynamicShared };
    assert.ok(getBlocksPerSm(device, kernel) > 0);
    assert.ok([grid, lastGrid].every((size) => checkLaunch(device, kernel, { grid: size }).ok));
  });
});

test('stored elements never make a format throw, or override its own mapping', () => {
  for (const format of ['bi-ellpack', 'chunked-ellpack', 'adaptive-csr']) {
    const options = { segments: 1000, format, operation: 'reduce' };
    assert.deepEqual(
      segmentLaunch('A100', { ...options, elements: 50000 }),
      segmentLaunch('A100', options),
    );
  }
  // Slices of 32 take at most 8 threads for each segment.
  const sliced = { segments: 1000, elements: 50000, format: 'sliced-ellpack', operation: 'reduce' };
  assert.equal(segmentLaunch('A100', sliced).threadsPerSegment, 8);
});
