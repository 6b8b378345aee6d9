import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { inspect } from '../../../web/inspect/index.js';
import { inspectPaths } from '../../../web/inspect/node.js';
import { occupancy } from '../../../web/lib/index.js';
import { createFile, getCorpusPath, readCorpusBytes, readCorpusText } from '../inspect/corpus.js';
import { readSample } from './builders.js';

test("a Triton cache gives the driver's blocks per SM for each directory", async () => {
  const directories = readdirSync(getCorpusPath('profiles/triton')).map(
    (directory) => `profiles/triton/${directory}`,
  );
  const paths = directories.flatMap((directory) =>
    readdirSync(getCorpusPath(directory)).map((name) => `${directory}/${name}`),
  );
  for (const { kernels, warnings } of [
    await inspectPaths(getCorpusPath('profiles/triton')),
    await inspect(paths.map((path) => createFile(path, readCorpusBytes(path)))),
    await inspect(paths.map(readCorpusBytes)),
  ]) {
    assert.deepEqual(warnings, []);
    assert.deepEqual(
      kernels.map(({ name, arch, kernel }) => ({
        name,
        arch,
        registers: kernel.registers,
        block_size: kernel.blockSize,
        dynamic_shared: kernel.dynamicShared,
        blocks_per_sm: occupancy(arch, kernel).blocksPerSm,
      })),
      directories.map((directory) => JSON.parse(readCorpusText(`${directory}/expected.json`))),
    );
  }
});

test("Triton's metadata without its binary gives a warning to read the directory", async () => {
  const { warnings } = await inspect(
    readCorpusBytes('profiles/triton/m64-n64-k32-w4-s2/matmul.json'),
  );
  assert.match(warnings[0].message, /entire directory/);
});

const BLACKWELL = ['product.cubin', 'product.json'].map((name) =>
  createFile(`cache/A/${name}`, readSample(`triton-sm100/${name}`)),
);

test("a record has Triton's warps, stages and tensor memory", async () => {
  const [{ arch, kernel, reported }] = (await inspect(BLACKWELL)).kernels;
  assert.deepEqual(
    [reported.numWarps, reported.numStages, kernel.isTriton, kernel.stages, kernel.tensorMemory],
    [8, 2, true, 2, 256],
  );
  assert.deepEqual(
    [kernel.reallocatesRegisters, occupancy(arch, kernel).limits.tensorMemory],
    [true, 2],
  );
});

test('metadata whose binary is for another target gives no missing-binary warning', async () => {
  const { warnings } = await inspect(BLACKWELL, { arch: 'sm_80' });
  assert.deepEqual(
    warnings.map(({ file }) => file),
    ['cache/A/product.cubin'],
  );
});

test('a device selects its kernels from a cache of several targets, with no warning about the others', async () => {
  const hopper = ['matmul.cubin', 'matmul.json'].map((name) =>
    createFile(`cache/B/${name}`, readCorpusBytes(`profiles/triton/m64-n64-k32-w4-s2/${name}`)),
  );
  for (const [device, name, stages] of [
    ['H100', 'matmul', 2],
    ['B200', 'product', 2],
  ]) {
    const { kernels, warnings } = await inspect([...BLACKWELL, ...hopper], { device });
    assert.deepEqual(
      [kernels.map((record) => [record.name, record.kernel.stages]), warnings],
      [[[name, stages]], []],
    );
  }
});
