// Containers beyond the corpus, and corrupt binaries.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deflateSync, gzipSync } from 'node:zlib';
import { inspect } from '../../../web/inspect/index.js';
import { createArchive, createBigObject, createCompressedBundle, createElf } from './containers.js';
import {
  getWarningCodes,
  LOGS_AND_BINARIES,
  readCorpusBytes,
  readExpectedRecords,
  serializeKernels,
} from './corpus.js';

const FATBIN = 'nvidia/binary/cuda13-zstd.fatbin';
const BUNDLE = 'amd/binary/clang22-plain.hipfb';
const COMPRESSED = 'amd/binary/clang19-compressed-v2.hipfb';
const getTargets = ({ kernels }) => [...new Set(kernels.map(({ arch }) => arch))].sort();

async function assertRecords(bytes, ...files) {
  const result = await inspect(new Blob([bytes]));
  assert.deepEqual(serializeKernels(result.kernels), files.flatMap(readExpectedRecords).sort());
  assert.deepEqual(result.warnings, []);
}

test('an ELF file with extended section numbers is read', () =>
  assertRecords(createElf({ '.nv_fatbin': readCorpusBytes(FATBIN) }, { extended: true }), FATBIN));

test('a /bigobj object is read', () =>
  assertRecords(createBigObject('.nv_fatb', readCorpusBytes(FATBIN)), FATBIN));

test('a BSD archive with a nested archive and a member of unknown format is read', () =>
  assertRecords(
    createArchive(
      Buffer.from('odd'),
      createArchive(readCorpusBytes(FATBIN)),
      readCorpusBytes(BUNDLE),
    ),
    FATBIN,
    BUNDLE,
  ));

test('a bundle compressed with zlib is read', async () => {
  for (const version of [1, 2, 3]) {
    const expandedSize = readCorpusBytes(BUNDLE).length;
    await assertRecords(
      createCompressedBundle(
        { version, method: 0, expandedSize },
        deflateSync(readCorpusBytes(BUNDLE)),
      ),
      BUNDLE,
    );
  }
});

test('a version 1 bundle, which has no total size, does not hide the bundle after it', () => {
  const newer = readCorpusBytes(COMPRESSED);
  const older = createCompressedBundle(
    { version: 1, method: 1, expandedSize: newer.readUInt32LE(12) },
    newer.subarray(24),
  );
  return assertRecords(
    createElf({
      '.hip_fatbin': Buffer.concat([older, Buffer.alloc(999), readCorpusBytes(BUNDLE)]),
    }),
    COMPRESSED,
    BUNDLE,
  );
});

test('registers come from the section header where no attribute has them', async () => {
  const file = 'nvidia/binary/cuda124-sm52.cubin';
  const cubin = Buffer.from(
    readCorpusBytes(file).toString('latin1').replaceAll('\x04\x2f\x08\0', '\x04\x7f\x08\0'),
    'latin1',
  );
  assert.notDeepEqual(cubin, readCorpusBytes(file));
  await assertRecords(cubin, file);
});

/** The fatbin with its first entry, which is for sm_80, changed. */
function modifyFirstEntry(file, modifyEntry) {
  const fatbin = readCorpusBytes(file);
  modifyEntry(fatbin.subarray(16), fatbin.subarray(16 + fatbin.readUInt32LE(20)));
  return fatbin;
}

test('a corrupt entry is reported with its offset, and the others are read', async () => {
  for (const [file, remainingTargets] of [
    [FATBIN, ['sm_100f', 'sm_120', 'sm_90a']],
    ['nvidia/binary/cuda124-lz4.fatbin', ['sm_86', 'sm_90a']],
    ['nvidia/binary/cuda13-none.fatbin', ['sm_90']],
  ]) {
    const result = await inspect(
      modifyFirstEntry(file, (_, payload) => payload.fill(0xff, 0, 200)),
    );
    assert.deepEqual(
      [getTargets(result), getWarningCodes(result)],
      [remainingTargets, ['damaged']],
    );
    assert.match(result.warnings[0].message, /at byte \d{2,3};/);
  }
});

test('an impossible decompressed size is reported as corrupt, and is not allocated', async () => {
  const result = await inspect(modifyFirstEntry(FATBIN, (header) => header.fill(0x7f, 56, 64)));
  assert.deepEqual([getTargets(result).length, getWarningCodes(result)], [3, ['damaged']]);
});

test('a target that is not requested is not decompressed', async () => {
  const result = await inspect(
    modifyFirstEntry(FATBIN, (_, payload) => payload.fill(0, 0, 200)),
    { arch: 'sm_90' },
  );
  assert.deepEqual([getTargets(result), result.warnings], [['sm_90a'], []]);
});

test('a fatbin with a corrupt magic number is reported, and the next one is read', async () => {
  const section = Buffer.concat([
    readCorpusBytes('nvidia/binary/cuda124-lz4.fatbin').fill(1, 0, 4),
    readCorpusBytes(FATBIN),
  ]);
  const result = await inspect(createElf({ '.nv_fatbin': section }));
  assert.deepEqual(
    [serializeKernels(result.kernels), getWarningCodes(result)],
    [readExpectedRecords(FATBIN), ['damaged']],
  );
});

test('a library with a truncated section table still yields its kernels', async () => {
  for (const file of ['nvidia/binary/cuda13-rdc-app', 'amd/binary/clang22-two-bundles.so']) {
    const result = await inspect(readCorpusBytes(file).subarray(0, -100));
    assert.deepEqual(
      [serializeKernels(result.kernels), getWarningCodes(result)],
      [readExpectedRecords(file), ['damaged']],
    );
  }
});

test('a binary truncated at any offset yields only correct records, and a warning if any is lost', async () => {
  for (const file of LOGS_AND_BINARIES.filter(
    (name) => name.includes('/binary/') && !name.endsWith('rdc-static.a'),
  )) {
    const [bytes, expected] = [readCorpusBytes(file), readExpectedRecords(file)];
    for (let size = 1; size < bytes.length; size += Math.ceil(bytes.length / 23)) {
      const { kernels, warnings } = await inspect(bytes.subarray(0, size));
      assert.deepEqual(
        serializeKernels(kernels).filter((record) => !expected.includes(record)),
        [],
        `${file} at ${size}`,
      );
      assert.ok(warnings.length || kernels.length === expected.length, `${file} at ${size}`);
    }
  }
});

test('an input that cannot be read gets a warning with the reason', async () => {
  for (const [input, code, message] of [
    [Buffer.from('!<thin>\n'), 'unsupported', /thin archive/],
    [createElf({ '.data': Buffer.from('text') }), 'no-kernels', /no GPU code/],
    [gzipSync(readCorpusBytes(FATBIN)).subarray(0, 20), 'damaged', /gzip/],
    ['.version 9.0\n.target sm_90\n', 'no-kernels', /only PTX/],
    ['', 'no-kernels', /empty/],
  ]) {
    const [warning] = (await inspect(input)).warnings;
    assert.equal(warning.code, code);
    assert.match(warning.message, message);
  }
});
