// Exceeding a limit throws an error that names it, and the next call succeeds.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { afterEach, test } from 'node:test';
import { demangle, inspect } from '../../../web/inspect/index.js';
import {
  createArchive,
  createCompressedBundle,
  createElf,
  createZstdZeros,
  packIntegers,
} from './containers.js';
import { getCorpusPath, getWarningCodes, readCorpusBytes } from './corpus.js';

const FATBIN = 'nvidia/binary/cuda13-zstd.fatbin';

afterEach(async () => {
  assert.equal((await inspect(readCorpusBytes(FATBIN))).kernels.length, 48);
  assert.equal(demangle('_Z1fi'), 'f(int)');
});

/** A Blob that starts with `head` and claims to be larger. */
function createSizedBlob(size, head) {
  const blob = new Blob([]);
  blob.slice = (start, end) => new Blob([Buffer.alloc(end - start, head)]);
  return Object.defineProperty(blob, 'size', { value: size });
}

test('files that are too large are rejected before they are read', async () => {
  for (const [size, head, message] of [
    [17e9, '\x7fELF', /16 GB/],
    [501e6, 'text', /500 MB/],
    [5e9, '{"traceEvents": [', /4 GB/],
  ]) {
    await assert.rejects(inspect(createSizedBlob(size, head)), { code: 'file-too-large', message });
  }
});

const createZeroBundle = (expandedSize) =>
  createCompressedBundle({ version: 3, method: 1, expandedSize }, createZstdZeros(expandedSize));

test('the decompressed size is limited for one image and for the entire file', async () => {
  await assert.rejects(inspect(createZeroBundle(1.1e9)), {
    code: 'decompressed-too-large',
    message: /GPU code image/,
  });
  await assert.rejects(inspect(Buffer.concat(Array(200).fill(createZeroBundle(1e7)))), {
    code: 'decompressed-too-large',
    message: /100 times/,
  });
});

test('the nesting depth of containers is limited', async () => {
  const nestArchives = (depth) =>
    depth ? createArchive(nestArchives(depth - 1)) : readCorpusBytes(FATBIN);
  assert.equal((await inspect(nestArchives(7))).kernels.length, 48);
  await assert.rejects(inspect(nestArchives(8)), { code: 'nested-too-deeply' });
});

test('a million kernels are read, and one more is rejected', async () => {
  const line = 'Used 8 registers\n';
  assert.equal((await inspect(line.repeat(1e6))).kernels.length, 1);
  await assert.rejects(inspect(line.repeat(1e6 + 1)), { code: 'too-many-kernels' });
});

test('an overlong line is skipped, and the count of warnings is capped', async () => {
  const long = await inspect(`${'x'.repeat(5e6)}\nUsed 8 registers\n`);
  assert.deepEqual([long.kernels.length, getWarningCodes(long)], [1, ['damaged']]);
  const { warnings } = await inspect(Buffer.concat(Array(5000).fill(createZeroBundle(100))));
  assert.ok(warnings.length > 1 && warnings.length < 40);
});

test('sections that all point at the same bytes are read once', async () => {
  const file = createElf({ '.nv_fatbin': Buffer.concat(Array(40).fill(readCorpusBytes(FATBIN))) });
  const repeated = Buffer.concat([file, ...Array(9997).fill(file.subarray(-64))]);
  packIntegers([2, 10000]).copy(repeated, 60);
  const result = await inspect(repeated);
  assert.deepEqual([result.kernels.length, getWarningCodes(result)], [48, ['damaged']]);
});

test('a name that is too deep, or whose result is unbounded, is returned unchanged', () => {
  const createDoublingChain = (prefix) =>
    Array.from(
      { length: 60 },
      (_, i) => `${prefix}S_I${`S${(i + 1).toString(36).toUpperCase()}_`.repeat(2)}E`,
    ).join('');
  const formatSubstitution = (i) => `S${(2 + 3 * i).toString(36).toUpperCase()}_`;
  const emptyPacks = Array.from(
    { length: 60 },
    (_, i) => `DpS0_I${formatSubstitution(i).repeat(2)}T_E`,
  ).join('');
  for (const name of [
    `_Z1fIJEEv1aIT_E${emptyPacks}`,
    `_Z1f${'P'.repeat(300000)}i`,
    `_Z1f${'1aI'.repeat(100000)}i${'E'.repeat(100000)}`,
    `_Z1f1aIiES_IS0_S0_E${createDoublingChain('')}`,
  ]) {
    assert.ok(demangle(name) === name);
    assert.equal(demangle('_Z1fi'), 'f(int)');
  }
});

test('memory does not grow over many calls', () => {
  const program = `import { readFileSync } from 'node:fs';
    import { demangle, inspect } from '${new URL('../../../web/inspect/index.js', import.meta.url)}';
    const fatbin = readFileSync(${JSON.stringify(getCorpusPath(FATBIN))});
    async function measureMemory() {
      for (let i = 0; i < 20000; i++) {
        const name = '_Z6k' + (10000 + i) + 'Pfi';
        await inspect(i % 40 ? "Compiling entry function '" + name + "'\\nUsed 8 registers" : fatbin);
        demangle(name);
      }
      gc();
      await new Promise((resolve) => setTimeout(resolve));
      gc();
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    }
    console.log(-(await measureMemory()) + (await measureMemory()));`;
  const growth = Number(
    execFileSync(process.execPath, ['--expose-gc', '--input-type=module', '-e', program]),
  );
  assert.ok(growth < 500000, `${growth} bytes`);
});
