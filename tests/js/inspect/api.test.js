import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { createWarning } from '../../../web/inspect/diagnostics.js';
import { demangle, inspect } from '../../../web/inspect/index.js';
import { inspectPaths } from '../../../web/inspect/node.js';
import { createArchive, createElf } from './containers.js';
import {
  createFile,
  getCorpusPath,
  getWarningCodes,
  LOGS_AND_BINARIES,
  readCorpusBytes,
  readExpectedRecords,
  serializeKernels,
} from './corpus.js';

const FATBIN = 'nvidia/binary/cuda13-zstd.fatbin';
const ENTRY = new URL('../../../web/inspect/index.js', import.meta.url);
const directory = mkdtempSync(join(tmpdir(), 'inspect-'));
after(() => rmSync(directory, { recursive: true }));

test('a record is plain data, displayName included', async () => {
  const [record] = (
    await inspect("Compiling entry function '_Z4fillPfi' for 'sm_80'\nUsed 8 registers")
  ).kernels;
  const resources = { registers: 8, staticShared: 0 };
  const expected = {
    name: '_Z4fillPfi',
    displayName: 'fill(float*, int)',
    arch: 'sm_80',
    reported: resources,
    kernel: resources,
  };
  for (const copy of [
    record,
    { ...record },
    JSON.parse(JSON.stringify(record)),
    structuredClone(record),
  ])
    assert.deepEqual(copy, expected);
  record.displayName = 'custom';
  assert.equal(record.displayName, 'custom');
});

test('demangle matches c++filt, and returns other names unchanged', () => {
  assert.equal(
    demangle('_ZN6linalg7reverseIcLi1001EEEvPT_'),
    'void linalg::reverse<char, 1001>(char*)',
  );
  assert.equal(demangle('__nv_static_24__4f0c7f44_4_s_cu__Z2clPf__Z4statPf'), 'stat(float*)');
  for (const name of ['saxpy', 'f', '', '_Z', '_Z99short', '__nv_static_3_abc__Zx'])
    assert.equal(demangle(name), name);
});

test('bytes can be any view, from any realm', async () => {
  const bytes = readCorpusBytes(FATBIN);
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length + 8));
  shared.set(bytes, 4);
  const foreignBuffer = runInNewContext('Uint8Array.from(bytes).buffer', { bytes });
  for (const input of [
    foreignBuffer,
    new DataView(shared.buffer, 4, bytes.length),
    new Uint32Array(shared.buffer, 4, bytes.length / 4),
  ]) {
    assert.deepEqual(serializeKernels((await inspect(input)).kernels), readExpectedRecords(FATBIN));
  }
});

test('arch accepts targets, devices and lists, and its warning names the other targets', async () => {
  for (const [arch, expectedTargets] of [
    ['sm_90', ['sm_90a']],
    ['SM_100F', ['sm_100f']],
    ['sm_100a', []],
    ['sm_12', []],
    ['H100', ['sm_90a']],
    [
      ['8.0', 'sm_120', 'gfx942:xnack-'],
      ['sm_80', 'sm_120'],
    ],
  ]) {
    const { kernels } = await inspect(readCorpusBytes(FATBIN), { arch });
    assert.deepEqual([...new Set(kernels.map((record) => record.arch))], expectedTargets);
  }
  for (const file of [FATBIN, 'nvidia/text/ptxas-cuda13-multi.log']) {
    const { warnings } = await inspect(readCorpusBytes(file), { arch: 'sm_75' });
    assert.match(warnings[0].message, /only for sm_80, sm_90a, sm_100f, sm_120;.*-arch=sm_75/);
  }
});

test('invalid arguments throw an error with a code', async () => {
  for (const input of [undefined, null, 7, {}, [[]]])
    await assert.rejects(inspect(input), { code: 'invalid-input' });
  for (const options of [
    null,
    { arch: 90 },
    { target: 'sm_90' },
    { signal: 1 },
    { onProgress: 1 },
  ]) {
    await assert.rejects(inspect('', options), { code: 'invalid-option' });
  }
  await assert.rejects(inspect('', { arch: 'no such GPU' }), { name: 'OccupancyError' });
  await assert.rejects(inspectPaths(7), { code: 'invalid-input' });
  await assert.rejects(inspectPaths(join(directory, 'missing')), { code: 'unreadable-path' });
  assert.throws(() => demangle(null), { code: 'invalid-input' });
});

test('in a directory, unrelated files produce no warning unless no kernel is found', async () => {
  const unrelatedFiles = [
    createFile('build/notes.txt', 'notes'),
    createFile('build/main.o', createElf({})),
    createFile('build/empty', ''),
    createFile('build/app.min.js', 'x'.repeat(2e6)),
    createFile('build/firmware', Buffer.from('\x7fELF\x01\x01'.padEnd(99, '\x01'))),
    createFile('build/noise', Buffer.alloc(99, 200)),
  ];
  const result = await inspect([
    ...unrelatedFiles,
    createFile('build/a.fatbin', readCorpusBytes(FATBIN)),
  ]);
  assert.deepEqual([result.kernels[0].file, result.warnings], ['build/a.fatbin', []]);
  assert.deepEqual(getWarningCodes(await inspect(unrelatedFiles)), ['no-kernels']);
  assert.deepEqual(getWarningCodes(await inspect([])), ['no-kernels']);
});

test('a file that cannot be read is a warning, and the others are read', async () => {
  const deletedFile = createFile('gone.so', 'content');
  deletedFile.slice = () => ({ arrayBuffer: () => Promise.reject(new Error('it was deleted')) });
  const { kernels, warnings } = await inspect([deletedFile, readCorpusBytes(FATBIN)]);
  assert.deepEqual(
    [kernels.length, warnings],
    [
      48,
      [
        {
          code: 'unreadable',
          severity: 'error',
          message: 'cannot read the file: it was deleted',
          file: 'gone.so',
        },
      ],
    ],
  );
});

test('inspectPaths reads a linked file once, and warns about a named file without kernels', {
  skip: process.platform === 'win32',
}, async () => {
  const root = join(directory, 'tree');
  mkdirSync(root);
  writeFileSync(join(root, 'a.so'), readCorpusBytes(FATBIN));
  for (const [target, name] of [
    ['a.so', 'a.so.1'],
    ['.', 'loop'],
    ['missing', 'dangling'],
  ])
    symlinkSync(target, join(root, name));
  const { kernels, warnings } = await inspectPaths([root, getCorpusPath('src/plain.cu')]);
  assert.deepEqual([kernels.length, kernels[0].file], [48, join(root, 'a.so')]);
  assert.deepEqual(
    warnings.map(({ file }) => file),
    [getCorpusPath('src/plain.cu')],
  );
});

test('progress ends at the total, and an abort does not affect later calls', async () => {
  const members = LOGS_AND_BINARIES.filter((file) => file.includes('/binary/')).map(
    readCorpusBytes,
  );
  const [path, archive] = [
    join(directory, 'progress.a'),
    createArchive(...Array(15).fill(members).flat()),
  ];
  writeFileSync(path, archive);
  for (const runInspect of [
    (options) => inspect(archive, options),
    (options) => inspectPaths(path, options),
  ]) {
    const updates = [];
    const expected = await runInspect({ onProgress: (progress) => updates.push(progress) });
    assert.deepEqual(updates.at(-1), { done: archive.length, total: archive.length });
    assert.deepEqual(
      updates,
      updates.toSorted((a, b) => a.done - b.done),
    );
    const controller = new AbortController();
    await assert.rejects(
      runInspect({ signal: controller.signal, onProgress: () => controller.abort() }),
      { name: 'AbortError' },
    );
    await assert.rejects(runInspect({ signal: controller.signal }), { name: 'AbortError' });
    assert.deepEqual(await runInspect({}), expected);
  }
});

test('a Blob is read in slices', async () => {
  const blob = new Blob([
    createElf({ '.rodata': Buffer.alloc(3e7, 1), '.nv_fatbin': readCorpusBytes(FATBIN) }),
  ]);
  let maxSliceBytes = 0;
  blob.slice = (start, end) => {
    maxSliceBytes = Math.max(maxSliceBytes, end - start);
    return Blob.prototype.slice.call(blob, start, end);
  };
  assert.equal((await inspect(blob)).kernels.length, 48);
  assert.ok(maxSliceBytes > 0 && maxSliceBytes < 4e6);
});

test('records with the same name have independent display names', async () => {
  const { kernels } = await inspect(readCorpusBytes('cases/two.log'));
  kernels[0].displayName = 'custom';
  await inspect('');
  assert.deepEqual(
    kernels.map((record) => ({ ...record }).displayName),
    ['custom', 'gemm(float*)', 'fill(float*)'],
  );
});

test('each warning has the severity that the reference lists for its code', async () => {
  const reference = readFileSync(new URL('../../../docs/api/inspect.md', import.meta.url), 'utf8');
  const rows = [...reference.matchAll(/^\| (`.*`) \| `(error|warning|info)` \|/gm)];
  assert.ok(rows.length > 20);
  for (const [, codes, severity] of rows) {
    for (const code of codes.match(/[a-z-]+/g)) {
      assert.equal(createWarning(code, '').severity, severity, code);
    }
  }
  for (const [name, options, expected] of [
    ['cases/rdc.log', {}, ['unlinked', 'info']],
    ['cases/two.log', { device: 'H100' }, ['missing-code', 'info']],
    ['amd/text/remarks-clang22-gfx90a.log', { arch: 'gfx90a' }, ['lower-occupancy', 'warning']],
    ['derived/cut-before-used.log', {}, ['cut-off', 'error']],
  ]) {
    const [{ code, severity }] = (await inspect(readCorpusBytes(name), options)).warnings;
    assert.deepEqual([code, severity], expected);
  }
});

test('the entry point defers the core and every dependency but the text decoder', async () => {
  const entryPoints = [fileURLToPath(ENTRY)];
  const { metafile } = await build({
    entryPoints,
    bundle: true,
    format: 'esm',
    write: false,
    metafile: true,
    external: ['#inflate'],
  });
  const loaded = new Set([Object.values(metafile.outputs)[0].entryPoint]);
  for (const file of loaded) {
    for (const { path, kind, external } of metafile.inputs[file].imports) {
      if (kind === 'import-statement' && !external) loaded.add(path);
    }
  }
  assert.deepEqual(
    [...loaded].filter((file) => !/web\/(inspect|util)\/|@exodus\/bytes\//.test(file)),
    [],
  );
});

test('inspect bundles for a browser as a classic script, and runs without Node', async () => {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(ENTRY)],
    bundle: true,
    platform: 'browser',
    format: 'iife',
    globalName: 'bundle',
    write: false,
  });
  const webGlobals = {
    atob,
    performance,
    TextDecoder,
    TextEncoder,
    bytes: readCorpusBytes(FATBIN),
  };
  const { kernels } = await runInNewContext(
    `${outputFiles[0].text}; bundle.inspect(bytes)`,
    webGlobals,
  );
  assert.equal(kernels.length, 48);
});
