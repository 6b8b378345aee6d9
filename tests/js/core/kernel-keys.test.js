// The internal functions that the page, the report and the readers share.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { getDefaultBlockSize, resolveBlockSize } from '../../../web/lib/block-size.js';
import {
  findMissingFeatures,
  getLaunchKeys,
  getRegisterKey,
  needsSpecificTarget,
} from '../../../web/lib/kernel.js';
import { anyLaunch, assertProperty } from '../support/arbitraries.js';

test('the register key is grfMode on Intel only', () => {
  assert.deepEqual(['H100', 'MI300X', 'Arc B580'].map(getRegisterKey), [
    'registers',
    'registers',
    'grfMode',
  ]);
});

test('the launch keys include dynamic shared memory, but nothing that the compiler fixes', () => {
  const keys = ['blockSize', 'dynamicShared', 'registers', 'staticShared'];
  assert.deepEqual(
    keys.filter((key) => getLaunchKeys().includes(key)),
    ['blockSize', 'dynamicShared'],
  );
});

test('clusters are missing before sm_90, and tensor memory before sm_100', () => {
  const kernel = { clusterSize: 2, tensorMemory: 128 };
  assert.deepEqual(
    ['sm_80', 'sm_90', 'sm_100'].map((arch) => findMissingFeatures(arch, kernel)),
    [['clusterSize', 'tensorMemory'], ['tensorMemory'], []],
  );
});

test('more than 48 KiB of static shared memory needs a specific target', () => {
  assert.equal(needsSpecificTarget('sm_90', { staticShared: 49152 }), false);
  assert.equal(needsSpecificTarget('sm_90', { staticShared: 49153 }), true);
});

test("resolveBlockSize keeps the kernel's own size and shape", () => {
  const expected = { blockSize: [16, 16], recommendation: null };
  assert.deepEqual(resolveBlockSize('H100', { blockSize: [16, 16] }), expected);
  assert.deepEqual(resolveBlockSize('H100', { requiredBlockSize: [16, 16] }), expected);
});

test('the default block size is the recommended one, and is never 0', () => {
  assertProperty(500, [anyLaunch], ([device, generated]) => {
    const kernel = { ...generated, blockSize: null, requiredBlockSize: null };
    const { blockSize, recommendation } = resolveBlockSize(device, kernel, { items: 1000 });
    assert.equal(blockSize, getDefaultBlockSize(device, kernel));
    assert.ok(blockSize > 0);
    assert.ok([0, blockSize].includes(recommendation.blockSize));
  });
});
