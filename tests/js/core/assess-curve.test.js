import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { architectures, assess, assessCurve, kernelKeysFor } from 'gpu-occupancy';
import { KEY_DESCRIPTIONS } from '../../../web/lib/messages/keys.js';
import { assertProperty, generateInteger, generateKernel } from '../support/arbitraries.js';
import { assertThrowsCode } from '../support/assertions.js';
import { createRange } from '../support/vectors.js';

const SAMPLES_PER_INTERVAL = 4;

const launchOptions = fc.oneof(
  fc.constant({}),
  fc.record({ grid: generateInteger(1, 900), cooperative: fc.boolean() }),
  fc.record({ items: generateInteger(1, 2e5), cooperative: fc.boolean() }),
);

function assessPoint(device, kernel, key, value, options) {
  const isFlag = KEY_DESCRIPTIONS[key].type === 'flag';
  const verdict = assess(device, { ...kernel, [key]: isFlag ? value > 0 : value }, options);
  const { status, blocksPerSm, activeWarps, occupancy, result, problems } = verdict;
  const { limiter, limiters } = result;
  const problemCodes = [...new Set(problems.map(({ code }) => code))].sort();
  return { value, status, blocksPerSm, activeWarps, occupancy, limiter, limiters, problemCodes };
}

/** Compares every point with `assess`, and then values inside each interval, its ends included. */
function assertCurveMatches(device, kernel, key, options) {
  const curve = assessCurve(device, kernel, key, options);
  const { choices } = kernelKeysFor(device).find((info) => info.key === key);
  assert.ok(curve.length);
  curve.forEach((point, index) => {
    const actual = { ...point, problemCodes: point.problemCodes.toSorted() };
    assert.deepEqual(actual, assessPoint(device, kernel, key, point.value, options));
    if (!index) return;
    const previous = curve[index - 1].value;
    assert.ok(previous < point.value);
    if (choices || previous + 1 === point.value) return;
    const step = Math.ceil((point.value - previous) / SAMPLES_PER_INTERVAL);
    // Xe3 rounds a grfMode up to the next point.
    const first = key === 'grfMode' ? previous + 1 : previous;
    for (const value of [...createRange(first, point.value, step), point.value - 1]) {
      assert.deepEqual(assessPoint(device, kernel, key, value, options), { ...actual, value });
    }
  });
}

for (const architecture of architectures()) {
  test(`on ${architecture.id}, a curve equals assess at its points and between them`, () => {
    const device = { arch: architecture.id, multiProcessorCount: 24 };
    const keys = kernelKeysFor(device).flatMap(({ key, hasFeature }) => (hasFeature ? key : []));
    const anyKey = fc.noBias(fc.constantFrom(...keys));
    assertProperty(
      4,
      [generateKernel(architecture), anyKey, launchOptions],
      (kernel, key, options) => assertCurveMatches(device, kernel, key, options),
    );
    assertProperty(1, [generateKernel(architecture), launchOptions], (kernel, options) => {
      for (const key of ['blockSize', 'staticShared', 'dynamicShared']) {
        assertCurveMatches(device, kernel, key, options);
      }
    });
  });
}

test('on Intel, 1,024 work-items in sub-groups of 16 have a curve for every main key', () => {
  const kernel = { blockSize: 1024, subGroupSize: 16 };
  for (const { id } of architectures().filter(({ vendor }) => vendor === 'intel')) {
    for (const { key, isMain } of kernelKeysFor(id)) {
      if (isMain) assertCurveMatches(id, kernel, key, {});
    }
  }
});

test("a step in status is a point, at CUDA's 48 KiB limit on static shared memory", () => {
  const curve = assessCurve('H100', { blockSize: 1024, registers: 64 }, 'staticShared');
  const index = curve.findIndex(({ status }) => status !== 'launches');
  assert.deepEqual(
    curve.slice(index - 1, index + 1).map(({ value, status }) => [value, status]),
    [
      [49152, 'launches'],
      [49153, 'does-not-compile'],
    ],
  );
});

test('invalid arguments are rejected as assess rejects them', () => {
  const kernel = { blockSize: 256 };
  assertThrowsCode(() => assessCurve('H100', kernel, 'regs'), 'unknown-key', /registers/);
  assertThrowsCode(() => assessCurve('H100', {}, 'registers'), 'missing-block-size');
  assertThrowsCode(() => assessCurve('H100', kernel, 'registers', { grids: 1 }), 'unknown-key');
  const cooperative = { grid: 1, cooperative: true };
  assertThrowsCode(
    () => assessCurve('sm_90', kernel, 'registers', cooperative),
    'incomplete-device',
  );
});
