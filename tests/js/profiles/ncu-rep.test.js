import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { inspect } from '../../../web/inspect/index.js';
import { getWarningCodes } from '../inspect/corpus.js';
import { createNcuReport, H100_METRICS } from './builders.js';

const createLaunch = (name, metrics) => ({
  name,
  metrics: { ...H100_METRICS, 'gpu__time_duration.sum': 2500, ...metrics },
});
const getNames = ({ kernels }) => kernels.map(({ name }) => name);

/** The bytes as one zstd frame of a single raw block, with no content size field. */
function createZstdFrame(bytes) {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0]);
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

test('a report, compressed or not, gives exact resource usage and only launches', async () => {
  const bytes = createNcuReport([
    {
      sources: 2,
      launches: [
        createLaunch('_Z4stepPf', { 'sm__warps_active.avg.pct_of_peak_sustained_active': 41.5 }),
      ],
    },
  ]);
  const frames = [bytes.subarray(0, 50), bytes.subarray(50), Buffer.alloc(0)].map(createZstdFrame);
  for (const input of [bytes, new Blob([bytes]), gzipSync(bytes), Buffer.concat(frames)]) {
    const resources = { registers: 64, staticShared: 1001, dynamicShared: 0 };
    assert.deepEqual(JSON.parse(JSON.stringify(await inspect(input))), {
      kernels: [
        {
          name: '_Z4stepPf',
          displayName: 'step(float*)',
          arch: 'sm_90',
          reported: { ...resources, block: [256, 1, 1], achievedOccupancy: 0.415 },
          kernel: { blockSize: 256, ...resources },
          grid: [264, 1, 1],
          device: 'NVIDIA H100 80GB HBM3',
          durationMicroseconds: 2.5,
        },
      ],
      warnings: [],
    });
  }
});

test("a block's metric indexes continue from the string tables of earlier blocks", async () => {
  const { kernels } = await inspect(
    createNcuReport([
      { launches: [createLaunch('a')] },
      {},
      { launches: [createLaunch('b', { launch__cluster_size: 2, launch__barrier_count: 3 })] },
    ]),
  );
  assert.deepEqual(
    kernels.map(({ kernel }) => [kernel.clusterSize, kernel.barriers]),
    [
      [undefined, undefined],
      [2, 3],
    ],
  );
});

test('the old name of the duration metric is recognized, and a metric may be NaN or missing', async () => {
  const metrics = { ...H100_METRICS, launch__occupancy_limit_barriers: Number.NaN };
  const withDuration = await inspect(
    createNcuReport([
      { launches: [{ name: 'a', metrics: { ...metrics, gpu__time_duration: 1500.5 } }] },
    ]),
  );
  assert.deepEqual(
    [withDuration.kernels[0].durationMicroseconds, withDuration.warnings],
    [1.5005, []],
  );
  assert.deepEqual(
    getWarningCodes(await inspect(createNcuReport([{ launches: [{ name: 'a', metrics }] }]))),
    ['no-durations'],
  );
});

test('ranges are skipped with a warning', async () => {
  const result = await inspect(
    createNcuReport([
      { launches: [createLaunch('a')], ranges: 2 },
      { launches: [createLaunch('b')] },
    ]),
  );
  assert.deepEqual([getNames(result), getWarningCodes(result)], [['a', 'b'], ['skipped-ranges']]);
});

test('a corrupt result or a truncated file is reported, and the rest is read', async () => {
  const bytes = createNcuReport([
    { launches: ['first', 'second', 'third'].map((name) => createLaunch(name)) },
    { launches: [createLaunch('fourth')] },
  ]);
  const truncated = await inspect(bytes.subarray(0, bytes.indexOf('third') + 20));
  assert.deepEqual(
    [getNames(truncated), getWarningCodes(truncated)],
    [['first', 'second'], ['damaged']],
  );
  const corrupt = await inspect(
    bytes.fill(0xff, bytes.indexOf('second'), bytes.indexOf('second') + 40),
  );
  assert.deepEqual(
    [getNames(corrupt), getWarningCodes(corrupt)],
    [['first', 'third', 'fourth'], ['damaged']],
  );
});
