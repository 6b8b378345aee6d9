// Archives are written by the system's tar, by fflate, by Info-ZIP and by conda's own tool.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { inspect } from '../../../web/inspect/index.js';
import { inspectPaths } from '../../../web/inspect/node.js';
import { groupBy } from '../../../web/util/collections.js';
import { createTempDirectory } from '../support/native.js';
import { createElf, createZstdZeros } from './containers.js';
import { createFile, getWarningCodes, readCorpusBytes } from './corpus.js';

const FATBIN = readCorpusBytes('nvidia/binary/cuda13-zstd.fatbin');
const LOG = readCorpusBytes('nvidia/text/ptxas-cuda13-sm80.log');
const LONG_NAME = `pkg/${'long/'.repeat(30)}bü.log`;
const FILES = {
  'pkg/__init__.py': Buffer.from('# ptxas info    : Used 8 registers\n'),
  'pkg/empty': Buffer.alloc(0),
  'pkg/host.o': createElf({}),
  'pkg/a.fatbin': FATBIN,
  [LONG_NAME]: LOG,
};
const COUNTS = { 'pkg/a.fatbin': 48, [LONG_NAME]: 12 };

const scratchRoot = createTempDirectory();

function writeDirectory(files) {
  const directory = mkdtempSync(join(scratchRoot, 'files-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

const createTar = (files, format = 'gnu') =>
  execFileSync('tar', ['-cf', '-', `--format=${format}`, ...Object.keys(files)], {
    cwd: writeDirectory(files),
    maxBuffer: 2 ** 30,
  });

const countByMember = ({ kernels }) =>
  Object.fromEntries(
    [...groupBy(kernels, ({ member }) => member)].map(([member, list]) => [member, list.length]),
  );
const omitPaths = ({ kernels }) => kernels.map(({ file, member, ...record }) => record);

for (const [name, bytes] of Object.entries({
  'a.whl': zipSync(FILES),
  'stored.zip': zipSync(FILES, { level: 0 }),
  'gnu.tar': createTar(FILES),
  'pax.tar.gz': gzipSync(createTar(FILES, 'pax')),
  'a.zip.gz': gzipSync(zipSync(FILES)),
})) {
  test(`${name} yields the records of its files, each with its member path`, async () => {
    const result = await inspect(new File([bytes], name));
    assert.deepEqual([countByMember(result), result.warnings], [COUNTS, []]);
    assert.equal(result.kernels[0].file, `${name}/pkg/a.fatbin`);
    assert.deepEqual(omitPaths(result), omitPaths(await inspect([FATBIN, LOG])));
    const onDisk = await inspectPaths(join(writeDirectory({ [name]: bytes }), name));
    assert.deepEqual(countByMember(onDisk), COUNTS);
  });
}

test('a .conda package is read through its zip, zstd, tar and fatbin layers', async () => {
  const result = await inspect(
    readFileSync(new URL('../../data/archives/kernels-1.0-0.conda', import.meta.url)),
  );
  const expected = await inspect([
    readCorpusBytes('amd/binary/clang22-compressed-v3.hipfb'),
    readCorpusBytes('nvidia/binary/cuda13-lib.so'),
  ]);
  assert.deepEqual(
    [Object.keys(countByMember(result)).sort(), result.kernels.length, result.warnings],
    [
      [
        'pkg-kernels-1.0-0.tar.zst/lib/kernels.hipfb',
        'pkg-kernels-1.0-0.tar.zst/lib/libkernels.so',
      ],
      expected.kernels.length,
      [],
    ],
  );
});

test('a ZIP64 file with a comment is read, for stored and deflated members', async () => {
  // Written by Info-ZIP 3.0: zip -fz -z -n .log zip64.zip stored.log deflated.txt
  const zip = readFileSync(new URL('../../data/archives/zip64.zip', import.meta.url));
  const expected = { 'stored.log': 12, 'deflated.txt': 12 };
  const result = await inspect(zip);
  assert.deepEqual([countByMember(result), result.warnings], [expected, []]);
  // Whichever byte of the central directory or the end records is corrupt, nothing is thrown.
  for (let offset = zip.indexOf('PK\x01\x02'); offset < zip.length; offset++) {
    const { kernels, warnings } = await inspect(Buffer.from(zip).fill(0xff, offset, offset + 1));
    assert.ok(kernels.length === 24 || warnings.length, `byte ${offset}`);
  }
});

test("a Triton kernel's two files are paired inside an archive", async () => {
  const cache = 'profiles/triton/m128-n128-k64-w8-s3';
  const files = Object.fromEntries(
    ['matmul.cubin', 'matmul.json'].map((name) => [
      `x/${name}`,
      readCorpusBytes(`${cache}/${name}`),
    ]),
  );
  const { kernels, warnings } = await inspect(gzipSync(createTar(files)));
  const { shared } = JSON.parse(files['x/matmul.json']);
  assert.deepEqual([kernels[0].kernel.dynamicShared, warnings], [shared, []]);
});

test('members too large to keep in memory are read from their stream again', async () => {
  const large = createElf({ '.nv_fatbin': FATBIN, '.padding': Buffer.alloc(150e6) });
  const tar = gzipSync(createTar({ 'a.so': large, 'b.log': LOG, 'c.so': large }), { level: 1 });
  const result = await inspect(tar);
  assert.deepEqual(
    [countByMember(result), result.warnings],
    [{ 'a.so': 48, 'b.log': 12, 'c.so': 48 }, []],
  );
});

test('a corrupt zip member gets a warning, and the others are read', async () => {
  const createZip = () => Buffer.from(zipSync({ 'a.log': LOG, 'b.fatbin': FATBIN }));
  for (const corruptZip of [
    createZip().fill(0xff, 35, 200),
    createZip().fill(0, 26, 30).fill(0xff, 28, 30),
  ]) {
    const result = await inspect(corruptZip);
    assert.deepEqual(
      [countByMember(result), result.warnings.map(({ code, file }) => [code, file])],
      [{ 'b.fatbin': 48 }, [['damaged', 'a.log']]],
    );
  }
  const [truncated] = (await inspect(createZip().subarray(0, -30))).warnings;
  assert.deepEqual([truncated.code, /zip -FF/.test(truncated.message)], ['damaged', true]);
});

test('an encrypted member, or one with an unsupported method, gets a warning', async () => {
  for (const [field, value, message] of [
    [8, 1, /encrypted/],
    [10, 14, /method 14/],
  ]) {
    const zip = Buffer.from(zipSync({ 'a.log': LOG, 'b.fatbin': FATBIN }));
    zip[zip.indexOf('PK\x01\x02') + field] = value;
    const result = await inspect(zip);
    assert.deepEqual(
      [countByMember(result), getWarningCodes(result)],
      [{ 'b.fatbin': 48 }, ['unsupported']],
    );
    assert.match(result.warnings[0].message, message);
  }
});

test('a tar file is read up to a truncation, and past a corrupt header', async () => {
  const tar = createTar({ 'a.log': LOG, 'b.log': LOG, 'c.log': LOG, 'd.fatbin': FATBIN });
  const logs = { 'a.log': 12, 'b.log': 12, 'c.log': 12 };
  for (const offset of [100, 512, 600]) {
    const truncated = await inspect(tar.subarray(0, tar.indexOf('d.fatbin') + offset));
    assert.deepEqual([countByMember(truncated), getWarningCodes(truncated)[0]], [logs, 'damaged']);
  }
  tar[tar.indexOf('c.log') + 101]++;
  const result = await inspect(tar);
  assert.deepEqual(
    [countByMember(result), getWarningCodes(result)],
    [{ ...logs, 'd.fatbin': 48 }, ['damaged']],
  );
});

test('a corrupt archive never throws, and a truncated one that loses kernels has a warning', async () => {
  const tar = createTar(FILES, 'pax');
  const archives = [zipSync(FILES), zipSync(FILES, { level: 0 }), tar, gzipSync(tar)];
  const change = fc.tuple(fc.nat(), fc.integer({ min: 0, max: 255 }));
  await fc.assert(
    fc.asyncProperty(
      fc.nat(3),
      fc.array(change, { size: 'medium' }),
      fc.nat(),
      async (archiveIndex, changes, truncated) => {
        const original = archives[archiveIndex];
        const bytes = Buffer.from(original);
        // Both formats keep much of their structure near the ends.
        for (const [offset, value] of changes) {
          bytes[(bytes.length - 2000 + (offset % 12000)) % bytes.length] = value;
        }
        assert.ok((await inspect(bytes)).kernels.length <= 60);
        const { kernels, warnings } = await inspect(
          original.subarray(0, truncated % original.length),
        );
        assert.ok(warnings.length || kernels.length === 60);
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});

test('an archive with no kernels gets one warning with the reason', async () => {
  for (const [files, message, file] of [
    [{ 'a.py': LOG.subarray(0, 5), 'b.o': createElf({}) }, /none of its 2 files/, 'a.whl'],
    [
      { 'a.fatbin': readCorpusBytes('nvidia/binary/cuda13-ptx-only.fatbin') },
      /PTX/,
      'a.whl/a.fatbin',
    ],
    [{}, /archive is empty/, 'a.whl'],
  ]) {
    const { warnings } = await inspect(new File([zipSync(files)], 'a.whl'));
    assert.deepEqual([warnings.length, warnings[0].file], [1, file]);
    assert.match(warnings[0].message, message);
  }
});

const gzipRepeatedly = (bytes, count) =>
  count ? gzipSync(gzipRepeatedly(bytes, count - 1)) : bytes;

test('compression nests 8 deep, and in a collection a deeper file is skipped', async () => {
  assert.equal((await inspect(gzipRepeatedly(FATBIN, 8))).kernels.length, 48);
  await assert.rejects(inspect(gzipRepeatedly(FATBIN, 9)), { code: 'nested-too-deeply' });
  for (const input of [
    [createFile('x/a.gz', gzipRepeatedly(FATBIN, 9)), createFile('x/b.log', LOG)],
    zipSync({ 'a.gz': gzipRepeatedly(FATBIN, 8), 'b.log': LOG }),
  ]) {
    const result = await inspect(input);
    assert.deepEqual([result.kernels.length, getWarningCodes(result)], [12, ['nested-too-deeply']]);
  }
});

test("an archive's members share one decompression limit", async () => {
  const members = Array.from({ length: 1500 }, (_, i) => [`${i}.zst`, createZstdZeros(1e6)]);
  await assert.rejects(inspect(zipSync(Object.fromEntries(members))), {
    code: 'decompressed-too-large',
  });
});

test('an abort inside an archive rejects, and is not reported as corruption', async () => {
  const files = { 'a.so': createElf({ '.nv_fatbin': FATBIN, '.padding': Buffer.alloc(30e6) }) };
  for (const bytes of [gzipSync(createTar(files), { level: 1 }), zipSync(files, { level: 0 })]) {
    const blob = new Blob([bytes]);
    const controller = new AbortController();
    let readCount = 0;
    blob.slice = (start, end) => {
      if (++readCount === 2) controller.abort();
      return new Blob([bytes.subarray(start, end)]);
    };
    await assert.rejects(inspect(blob, { signal: controller.signal }), { name: 'AbortError' });
  }
});

test('in a directory, huge unrelated files are skipped, and a name need not be UTF-8', {
  skip: process.platform !== 'linux',
}, async () => {
  const directory = writeDirectory({
    'weights.bin': '',
    'data.csv': '1,2\n'.repeat(2000),
    'huge.log': LOG,
  });
  truncateSync(join(directory, 'weights.bin'), 17e9);
  truncateSync(join(directory, 'data.csv'), 501e6);
  truncateSync(join(directory, 'huge.log'), 501e6);
  writeFileSync(Buffer.from(join(directory, 'caf\xe9.fatbin'), 'latin1'), FATBIN);
  const { kernels, warnings } = await inspectPaths(directory);
  assert.deepEqual(
    [kernels.length, warnings.map(({ code, file }) => [code, file])],
    [48, [['file-too-large', join(directory, 'huge.log')]]],
  );
});
