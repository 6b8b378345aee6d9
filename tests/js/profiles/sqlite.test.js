import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { inspect } from '../../../web/inspect/index.js';
import { assess } from '../../../web/lib/index.js';
import { getWarningCodes } from '../inspect/corpus.js';
import { createDatabase, createNsysExport } from './builders.js';

const KERNEL_TABLE = 'CUPTI_ACTIVITY_KIND_KERNEL';
const PAGE_BYTES = 8192;
const readModifiedExport = async (extraSql) =>
  (await inspect(createNsysExport(2, { extraSql }))).kernels;

test("Nsight Systems' export gives exact resource usage and only launches", async () => {
  const resources = { registers: 32, staticShared: 1001, dynamicShared: 2048 };
  assert.deepEqual(JSON.parse(JSON.stringify(await inspect(createNsysExport(1)))), {
    kernels: [
      {
        name: '_Z10kernel0000i',
        displayName: 'kernel0000(int)',
        arch: 'sm_120',
        reported: { ...resources, block: [32, 4, 1] },
        kernel: { blockSize: 128, ...resources },
        grid: [1, 1, 1],
        device: 'NVIDIA GeForce RTX 5090',
        durationMicroseconds: 0.5,
      },
    ],
    warnings: [],
  });
});

test('launches are sorted by start time', async () => {
  const kernels = await readModifiedExport(`UPDATE ${KERNEL_TABLE} SET start = -start`);
  assert.deepEqual(
    kernels.map(({ kernel }) => kernel.registers),
    [33, 32],
  );
});

test('an old export has no mangled names, and another table of GPUs', async () => {
  const [{ name, device }] = await readModifiedExport(`
    ALTER TABLE ${KERNEL_TABLE} DROP COLUMN mangledName;
    DROP TABLE TARGET_INFO_GPU;
    CREATE TABLE TARGET_INFO_CUDA_GPU (deviceId, name, computeCapabilityMajor, computeCapabilityMinor, numMultiprocessors);
    INSERT INTO TARGET_INFO_CUDA_GPU VALUES (0, 'Tesla T4', 7, 5, 40)`);
  assert.deepEqual([name, device], ['plain(int)', 'Tesla T4']);
});

test("a new export has clusters, a carve-out, and each process's numbering of GPUs", async () => {
  const addedColumns = {
    clusterX: 2,
    clusterY: 1,
    clusterZ: 1,
    sharedMemoryRequestedPercentage: 50,
  };
  const [{ arch, kernel }] = await readModifiedExport(`
    ${Object.entries(addedColumns)
      .map(([column, value]) => `ALTER TABLE ${KERNEL_TABLE} ADD ${column} DEFAULT ${value};`)
      .join('')}
    INSERT INTO TARGET_INFO_GPU VALUES (1, 'NVIDIA H200', 132, 9, 0, 9, 0);
    CREATE TABLE TARGET_INFO_CUDA_DEVICE (gpuId, cudaId, pid);
    INSERT INTO TARGET_INFO_CUDA_DEVICE VALUES (1, 0, 77), (0, 0, 78)`);
  assert.deepEqual([arch, kernel.clusterSize, kernel.carveout], ['sm_90', [2, 1, 1], 50]);
});

test('a file of many blocks is read completely, from a Blob or from gzip, by several calls at once', async () => {
  const bytes = createNsysExport(60_000, {
    extraSql: "INSERT INTO StringIds VALUES (9, printf('%.20000000c', 'x'))",
  });
  for (const { kernels, warnings } of await Promise.all(
    [new Blob([bytes]), gzipSync(bytes)].map((input) => inspect(input)),
  )) {
    assert.deepEqual([kernels.length, warnings], [60_000, []]);
    assert.ok(kernels.every(({ grid }, i) => grid[0] === 1 + (i % 100)));
    assert.equal(kernels[0].kernel, kernels[2].kernel);
  }
});

test('a file in write-ahead mode needs no journal', async () => {
  assert.equal((await inspect(createNsysExport(2).fill(2, 18, 20))).kernels.length, 2);
});

test('a corrupt page or a truncated file is reported, and the rest is read', async () => {
  const bytes = createNsysExport(5000);
  const pages = bytes.length / PAGE_BYTES;
  const middle = Math.floor(pages / 2) * PAGE_BYTES;
  const truncated = await inspect(bytes.subarray(0, middle + 100));
  const corrupt = await inspect(
    new Blob([Buffer.from(bytes).fill(0xff, middle, middle + PAGE_BYTES)]),
  );
  assert.deepEqual(
    [getWarningCodes(truncated), getWarningCodes(corrupt)],
    [['damaged'], ['damaged']],
  );
  assert.ok(truncated.kernels.length > 1500 && truncated.kernels.length < 2500);
  assert.ok(corrupt.kernels.length > 4700 && corrupt.kernels.length < 5000);
  assert.deepEqual(getWarningCodes(await inspect(bytes.subarray(0, 200))), [
    'damaged',
    'no-kernels',
  ]);
});

test('the warning for an SQLite file without launches names its type', async () => {
  const infiniteQuery =
    'WITH RECURSIVE n(start) AS (SELECT 1 UNION ALL SELECT start FROM n) SELECT * FROM n';
  for (const [sql, message] of [
    ['CREATE TABLE StringIds (id)', /no kernel was traced/],
    [
      `CREATE TABLE StringIds (id); CREATE VIEW ${KERNEL_TABLE} AS ${infiniteQuery}`,
      /no kernel was traced/,
    ],
    ['CREATE TABLE StringTable (id)', /nvprof -i FILE/],
    ['CREATE TABLE KERN (id); CREATE TABLE OPS (id)', /results\.csv/],
    ['CREATE TABLE people (id)', /an SQLite file, but not/],
  ]) {
    assert.match((await inspect(createDatabase(sql))).warnings[0].message, message);
  }
});

test('an abort signal cancels the read', async () => {
  const controller = new AbortController();
  const pendingResult = inspect(new Blob([createNsysExport(20_000)]), {
    signal: controller.signal,
  });
  controller.abort();
  await assert.rejects(pendingResult, { name: 'AbortError' });
});

test('a launch with more than 48 KiB of static shared memory is assumed to have compiled', async () => {
  const [{ device, kernel }] = await readModifiedExport(
    `UPDATE ${KERNEL_TABLE} SET staticSharedMemory = 60000`,
  );
  assert.equal(assess(device, kernel).status, 'launches');
});
