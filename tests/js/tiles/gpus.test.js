import assert from 'node:assert/strict';
import { test } from 'node:test';
import { architectures } from 'gpu-occupancy';
import { whichGpus } from 'gpu-occupancy/tiles';
import { assertIncludes, assertThrowsCode } from '../support/assertions.js';

const findRow = (kernel, arch) => whichGpus(kernel).find(({ archs }) => archs.includes(arch));
const listLaunchingArchs = (kernel) =>
  whichGpus(kernel).flatMap(({ status, archs }) => (status === 'launches' ? archs : []));

test('every chip has one row', () => {
  const chips = architectures().filter(({ status }) => status !== 'generic');
  assert.deepEqual(
    whichGpus({ blockSize: 128 })
      .flatMap(({ archs }) => archs)
      .sort(),
    chips.map(({ arch }) => arch).sort(),
  );
});

test('the shared memory opt-in is assumed unless optIn is false', () => {
  const kernel = { blockSize: 256, registers: 64, dynamicShared: 163 * 1024 };
  assertIncludes(findRow(kernel, 'sm_80'), {
    status: 'launches',
    blocksPerSm: 1,
    isUpperBound: false,
  });
  assertIncludes(findRow(kernel, 'gfx950'), { status: 'fails', reason: 'LDS' });
  assert.equal(findRow({ ...kernel, optIn: false }, 'sm_80').status, 'fails');
  assert.ok(findRow(kernel, 'sm_89').products.includes('GeForce RTX 4090'));
});

test('a kernel needs porting to the GPUs that lack one of its features', () => {
  assertIncludes(findRow({ blockSize: 128, clusterSize: 2 }, 'gfx942'), {
    status: 'needs-porting',
    reason: 'no clusters',
  });
  assert.ok(listLaunchingArchs({ blockSize: 128, clusterSize: 1 }).includes('gfx942'));
  assert.deepEqual(listLaunchingArchs({ blockSize: 128, tensorMemory: 256 }).sort(), [
    'sm_100',
    'sm_101',
    'sm_103',
    'sm_107',
    'sm_110',
  ]);
});

test("one chip's wave size and AGPRs do not prevent a launch on another", () => {
  const archs = listLaunchingArchs({
    blockSize: 256,
    registers: 64,
    accumulationRegisters: 64,
    waveSize: 32,
  });
  assert.ok(archs.includes('gfx942') && archs.includes('gfx1100'));
});

test('a kernel that launches at no block size is assessed at 128 threads', () => {
  const { status, kernel } = findRow({ dynamicShared: 100_000 }, 'gfx942');
  assert.deepEqual([status, kernel.blockSize], ['fails', 128]);
});

test('a kernel needs no block size, but has to be valid', () => {
  assertIncludes(findRow({ dynamicShared: 100_000 }, 'sm_90'), {
    status: 'launches',
    isUpperBound: true,
  });
  assertThrowsCode(() => whichGpus({ blocksize: 128 }), 'unknown-key');
});
