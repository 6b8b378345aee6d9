import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import * as api from 'gpu-occupancy';
import { anyLaunch, assertProperty, generateInteger } from '../support/arbitraries.js';
import { assertIncludes } from '../support/assertions.js';

const { assess } = api;
const SEVERITIES = {
  problems: 'error',
  cautions: 'warning',
  requirements: 'info',
  remarks: 'info',
};
const listCodes = (diagnostics) => diagnostics.map(({ code }) => code);

const generateRarely = (arbitrary) => fc.oneof(...Array(5).fill(fc.constant(undefined)), arbitrary);
const rareKeys = fc.record(
  {
    staticShared: generateInteger(40000, 250000),
    barriers: generateInteger(15, 18),
    tensorMemory: generateInteger(0, 600),
    paddedRegisters: generateInteger(0, 512),
    maxWavesPerSimd: generateInteger(0, 10),
    ...Object.fromEntries(
      ['usesTensorMemory', 'reallocatesRegisters', 'hasSpills', 'isTriton', 'archSpecific'].map(
        (key) => [key, fc.boolean()],
      ),
    ),
  },
  { requiredKeys: [] },
);
const work = fc.oneof(
  fc.constant({}),
  fc.record({
    grid: generateInteger(0, 900),
    cooperative: fc.boolean(),
    nonPortableCluster: generateRarely(fc.boolean()),
  }),
  fc.record({ items: generateInteger(1, 2e5), cooperative: fc.boolean() }),
);

test('a verdict agrees with its parts, and each change launches with its predicted blocks', () => {
  assertProperty(
    6000,
    [anyLaunch, generateRarely(rareKeys), work],
    ([arch, generated], extraKeys, options) => {
      const [device, kernel] = [
        { arch, multiProcessorCount: 24 },
        { ...generated, ...extraKeys },
      ];
      const verdict = assess(device, kernel, options);
      const launches = verdict.status === 'launches';
      assert.deepEqual(verdict.result, api.occupancy(device, kernel));
      assert.equal(verdict.problems.length === 0, launches);
      assert.equal(verdict.blocksPerSm, launches ? verdict.result.blocksPerSm : 0);
      assert.equal(verdict.blocksPerSm > 0, launches);
      const { grid, items } = options;
      assert.deepEqual(
        verdict.plan,
        grid || items ? api.planLaunch(device, kernel, { grid, items }) : null,
      );
      for (const change of verdict.changes) {
        const changed = { ...kernel, ...change.kernel };
        const after = assess(device, changed, options);
        assert.equal(after.status, 'launches', change.message);
        // Under a carve-out, Hopper can hold more than is guaranteed.
        if (arch === 'sm_90' && 'carveout' in changed)
          assert.ok(after.blocksPerSm >= change.blocksPerSm);
        else assert.equal(after.blocksPerSm, change.blocksPerSm);
      }
      for (const [list, expected] of Object.entries(SEVERITIES)) {
        for (const { severity } of verdict[list]) assert.equal(severity, expected, list);
      }
      assert.doesNotMatch(JSON.stringify(verdict), /undefined|NaN| -1/);
    },
  );
});

test('an opt-in is a requirement until it is denied', () => {
  const shared = { blockSize: 128, registers: 168, dynamicShared: 50176 };
  assertIncludes(assess('H100', shared), { status: 'launches', occupancy: 0.1875 });
  assert.match(assess('H100', shared).requirements[0].line, /MaxDynamicSharedMemorySize, 50176/);
  const denied = assess('H100', { ...shared, optIn: false });
  assert.deepEqual([listCodes(denied.problems), denied.requirements], [['shared-opt-in'], []]);
  assert.deepEqual(assess('H100', { ...shared, isTriton: true }).requirements, []);

  const cluster = { blockSize: 128, clusterSize: 16 };
  assertIncludes(assess('H100', cluster), { status: 'launches', occupancy: 0.5 });
  assert.deepEqual(listCodes(assess('H100', cluster).requirements), ['cluster-opt-in']);
  assert.equal(assess('H100', cluster, { nonPortableCluster: false }).status, 'fails');
});

test('a block size that is a number specifies no shape', () => {
  const getStatus = (blockSize, requiredBlockSize) =>
    assess('H100', { blockSize, requiredBlockSize }).status;
  assert.deepEqual(
    [
      getStatus(256, [16, 16]),
      getStatus([16, 16], 256),
      getStatus([256, 1], [16, 16]),
      getStatus(128, [16, 16]),
    ],
    ['launches', 'launches', 'fails', 'fails'],
  );
});

test('the status distinguishes a compile error from a launch failure', () => {
  for (const [device, keys, status] of [
    ['H100', { staticShared: 100000 }, 'does-not-compile'],
    ['H100', { staticShared: 100000, archSpecific: true }, 'launches'],
    ['sm_90a', { staticShared: 100000 }, 'launches'],
    ['A100', { staticShared: 100000, archSpecific: true }, 'does-not-compile'],
    ['H100', { barriers: 17 }, 'does-not-compile'],
    ['MI210', { staticShared: 70000 }, 'does-not-compile'],
    ['MI210', { dynamicShared: 70000 }, 'fails'],
  ]) {
    assertIncludes(assess(device, { blockSize: 256, ...keys }), { status }, keys);
  }
});

test('a missing feature is named as the cause', () => {
  const getCause = (device, keys) => assess(device, { blockSize: 64, ...keys }).problems[0].summary;
  assert.equal(getCause('A100', { clusterSize: 2 }), 'no clusters');
  assert.equal(getCause('gfx1100', { accumulationRegisters: 8 }), 'no AGPRs');
});

test('each assumption behind the result is a caution', () => {
  const kernel = { blockSize: 256, registers: 32 };
  for (const [device, keys, options, expected] of [
    ['H100 SXM', {}, { grid: 8 }, []],
    ['H100', { registers: null }, {}, ['best-case']],
    ['xe-hpc', {}, {}, ['absent-key', 'ignored-key']],
    ['sm_61', { carveout: 50 }, {}, ['ignored-key']],
    ['H100 SXM', { clusterSize: 16 }, { grid: 128, cooperative: true }, ['upper-bound']],
    ['H200 SXM', { clusterSize: 16 }, { grid: 128, cooperative: true }, []],
    ['sm_90', {}, { grid: 8 }, ['unknown-sm-count']],
    ['MI100', {}, { grid: [1, 70000] }, ['unadvertised-grid']],
    ['RTX 3050', {}, { grid: 8 }, ['device-note']],
    ['sm_107', {}, {}, ['provisional-device']],
    ['gfx11-generic', {}, {}, ['generic-target']],
    [{ id: 'h100-sxm', maxWarpsPerSm: 48 }, {}, {}, ['edited-device']],
    [api.getDevice('H100 SXM'), {}, {}, []],
  ]) {
    const { status, cautions } = assess(device, { ...kernel, ...keys }, options);
    assert.deepEqual([status, ...listCodes(cautions)], ['launches', ...expected]);
  }
});

test('a cooperative grid gets only the changes that make all of it resident', () => {
  const options = { grid: 132 * 4, cooperative: true };
  const { changes } = assess('H100 SXM', { blockSize: 256, registers: 128 }, options);
  assert.deepEqual(changes.at(-1).kernel, { registers: 64 });
});

test('a persistent grid in clusters is checked against the entire device', () => {
  const kernel = { blockSize: 128, registers: 168, clusterSize: 4 };
  const grid = api.persistentGrid('H200', { kernel, residentBlocks: 3 });
  assertIncludes(grid, { gridBlocks: 396, depthIsResident: false, minBlocks: 1 });
  assert.match(grid.problems[0].message, /only 368/);
});

test("adaptKernel drops only the keys that the other chip's compiler would not choose", () => {
  const kernel = { blockSize: 64, accumulationRegisters: 8, waveSize: 64, clusterSize: 2 };
  assert.deepEqual(api.adaptKernel('gfx1100', kernel).dropped, ['accumulationRegisters']);
  assert.deepEqual(api.adaptKernel('gfx1250', kernel).kernel, { blockSize: 64, clusterSize: 2 });
  assert.deepEqual(api.adaptKernel('A100', kernel).dropped, []);
});

test("kernelKeysFor marks each device's main keys", () => {
  const listMainKeys = (device) =>
    api.kernelKeysFor(device).flatMap(({ key, isMain }) => (isMain ? key : []));
  const shared = ['staticShared', 'dynamicShared'];
  assert.deepEqual(listMainKeys('B200'), ['blockSize', 'registers', ...shared, 'tensorMemory']);
  assert.deepEqual(listMainKeys('Arc B580'), ['blockSize', ...shared, 'grfMode', 'subGroupSize']);
});
