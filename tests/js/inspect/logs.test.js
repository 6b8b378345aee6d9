// Log variants beyond the corpus.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from '../../../web/inspect/index.js';
import {
  getWarningCodes,
  readCorpusText,
  readExpectedRecords,
  serializeKernels,
} from './corpus.js';

const PTXAS = 'nvidia/text/ptxas-cuda13-sm90a.log';
const REMARKS = 'amd/text/remarks-clang22-gfx90a.log';
const ASSEMBLY = 'amd/text/clang22-gfx1030-wave64-cu.s';
const FORMATS = [
  PTXAS,
  'nvidia/text/ptxas-nvlink-cuda124-multi.log',
  'nvidia/text/cuobjdump-cuda13-zstd.fatbin.txt',
  REMARKS,
  ASSEMBLY,
  'amd/text/readobj-clang22-gfx1100.txt',
];

const readLines = (file) => readCorpusText(file).trimEnd().split('\n');
const prefixLines = (getPrefix) => (text) =>
  text
    .split('\n')
    .map((line, i) => getPrefix(i) + line)
    .join('\n');
const interleaveLines = (a, b) =>
  Array.from({ length: Math.max(a.length, b.length) }, (_, i) => [a[i], b[i]])
    .flat()
    .filter(Boolean)
    .join('\n');

for (const [variant, rewriteLog] of Object.entries({
  'CR line ends': (text) => text.replaceAll('\n', '\r'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'no final newline': (text) => text.trimEnd(),
  'blank lines between': (text) => text.replaceAll('\n', ' \n\n'),
  'collapsed whitespace': (text) => text.replace(/[ \t]+/g, ' ').replace(/^ /gm, ''),
  'non-breaking spaces': (text) => text.replaceAll(' ', '\u00a0'),
  'colours and links': prefixLines(
    () => '\x1b[1;32m\x1b]8;;file:///a\x1b\\a.cu \x1b]8;;\x07\x1b(B\x1b[m',
  ),
  'nested prefixes': prefixLines((i) => `> 2025-03-04T10:15:00.1Z #12 ${(i / 3).toFixed(3)}   3>`),
  'a stray NUL and invalid UTF-8': (text) =>
    Buffer.concat([Buffer.from([0x61, 0, 0xe9, 10]), Buffer.from(text)]),
})) {
  test(`every log format reads the same with ${variant}`, async () => {
    for (const file of FORMATS) {
      const result = await inspect(rewriteLog(readCorpusText(file)));
      assert.deepEqual(
        [serializeKernels(result.kernels), result.warnings],
        [readExpectedRecords(file), []],
        file,
      );
    }
  });
}

test('all the formats can share one log', async () => {
  const result = await inspect(FORMATS.map(readCorpusText).join(''));
  assert.deepEqual(
    [serializeKernels(result.kernels), result.warnings],
    [FORMATS.flatMap(readExpectedRecords).sort(), []],
  );
});

test('numbered streams keep their own state in every format', async () => {
  for (const pair of [
    [REMARKS, 'amd/text/remarks-clang22-gfx1100-colour.log'],
    ['amd/text/readobj-clang22-gfx90a.txt', 'amd/text/readobj-clang22-gfx1100.txt'],
    ['nvidia/text/cuobjdump-cuda13-rdc-app.txt', 'nvidia/text/cuobjdump-cuda13-static.a.txt'],
  ]) {
    const [a, b] = pair.map((file, i) => readLines(file).map((line) => `#${i + 7} 0.100 ${line}`));
    const result = await inspect(interleaveLines(a, b));
    assert.deepEqual(
      [serializeKernels(result.kernels), result.warnings],
      [pair.flatMap(readExpectedRecords).sort(), []],
    );
  }
});

test("MSBuild's console logger numbers only the first line of a run", async () => {
  const files = [PTXAS, 'nvidia/text/ptxas-cuda13-sm80.log'];
  const [a, b] = files.map((file, project) =>
    readCorpusText(file)
      .match(/(.*\n){1,3}/g)
      .map((run) => `    ${project + 1}>CudaBuild:\n${run}`),
  );
  const result = await inspect(interleaveLines(a, b));
  assert.deepEqual(
    [serializeKernels(result.kernels), result.warnings],
    [files.flatMap(readExpectedRecords).sort(), []],
  );
});

test('however two jobs interleave, a record that is not marked uncertain is correct', async () => {
  let seed = 1;
  const nextRandom = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  for (const [pair, messageSeparator] of [
    [[PTXAS, 'nvidia/text/ptxas-cuda13-sm80.log'], /(?<=\n)(?=ptxas)/],
    [[REMARKS, 'amd/text/remarks-clang22-gfx1100-colour.log'], /(?<=\n)/],
  ]) {
    const expected = pair.flatMap(readExpectedRecords);
    for (let round = 0; round < 100; round++) {
      const jobs = pair.map((file) => readCorpusText(file).split(messageSeparator));
      let log = '';
      while (jobs[0].length + jobs[1].length)
        log += jobs[Math.round(nextRandom())].splice(0, 1 + nextRandom() * round).join('');
      const result = await inspect(log);
      const certain = result.kernels.filter((record) => !record.uncertain);
      assert.deepEqual(
        serializeKernels(certain).filter((record) => !expected.includes(record)),
        [],
      );
      assert.equal(
        getWarningCodes(result).includes('interleaved'),
        certain.length < result.kernels.length,
      );
    }
  }
});

test('a log truncated at any offset yields no wrong register count or truncated size', async () => {
  for (const file of FORMATS.filter((name) => !name.includes('nvlink'))) {
    const text = readCorpusText(file);
    const completeRecords = (await inspect(text)).kernels;
    const start = Math.max(text.indexOf('amdhsa.kernels'), 0);
    for (let size = start; size < Math.min(text.length, start + 2500); size++) {
      for (const { name, reported } of (await inspect(text.slice(0, size))).kernels) {
        // Truncation between two items of ptxas's line is undetectable, and leaves 0.
        const matchesRecord = ({ reported: { registers, staticShared }, ...record }) =>
          record.name === name &&
          registers === reported.registers &&
          [staticShared, file === PTXAS && 0].includes(reported.staticShared);
        assert.ok(completeRecords.some(matchesRecord), `${file} at ${size}`);
      }
    }
  }
});

test("an argument's name is not its kernel's, whichever comes first", async () => {
  const usage = '    .group_segment_fixed_size: 0\n    .vgpr_count: 2\n    .wavefront_size: 64\n';
  const args =
    '    .args:\n      - .name: p\n        .size: 8\n      - .address_space: global\n        .name: q\n';
  const { kernels } = await inspect(`amdhsa.kernels:
  - .agpr_count: 0\n${args}${usage}    .name: sorted
    .reqd_workgroup_size:\n      - 8\n      - 4\n      - 2
  - .name: 'by_hand'\n${usage}${args}  - .name: !str y\n${usage}amdhsa.target: 'amdgcn-amd-amdhsa--gfx11-generic:xnack-'\n...\n`);
  assert.deepEqual(
    kernels.map(({ name, arch, kernel }) => [name, arch, kernel.requiredBlockSize]),
    [
      ['sorted', 'gfx11-generic', [8, 4, 2]],
      ['by_hand', 'gfx11-generic', undefined],
      ['y', 'gfx11-generic', undefined],
    ],
  );
});

test("older clangs' remarks on device functions are ignored, and the linker's remarks are read", async () => {
  const keys = [
    'SGPRs',
    'VGPRs',
    'ScratchSize [bytes/lane]',
    'Occupancy [waves/SIMD]',
    'SGPRs Spill',
    'VGPRs Spill',
  ];
  const deviceFunction = ['Function Name: helper', ...keys.map((key) => `${key}: 0`)]
    .map((line) => `a.hip:1:1: remark: ${line}\n`)
    .join('');
  const linked = readCorpusText(REMARKS).replace(
    /^(\S+) remark:(.*) \[-R.*/gm,
    'remark: <unknown>:0:0:$2',
  );
  const result = await inspect(deviceFunction + linked + deviceFunction);
  assert.deepEqual(
    [serializeKernels(result.kernels), result.warnings],
    [readExpectedRecords(REMARKS), []],
  );
});

test('a log filtered by c++filt, and the oldest ptxas format, are read', async () => {
  const { kernels } =
    await inspect(`ptxas info    : Compiling entry function 'void f<int, 2>(int*)' for 'sm_80'
ptxas info    : Function properties for void f<int, 2>(int*)
    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
ptxas info    : Used 9 registers, 2 textures, 16 bytes smem
ptxas info    : Compiling entry function 'old'
ptxas info    : Used 5 registers, 8+0 bytes lmem, 20+16 bytes smem`);
  assert.deepEqual(
    kernels.map(({ displayName, arch, reported }) => [displayName, arch, reported]),
    [
      [
        'void f<int, 2>(int*)',
        'sm_80',
        { registers: 9, staticShared: 16, stack: 8, spillStores: 4, spillLoads: 4 },
      ],
      ['old', null, { registers: 5, staticShared: 36 }],
    ],
  );
});

test('wrapped lines give a warning and no partial name', async () => {
  const result = await inspect(readCorpusText(PTXAS).replace(/.{120}/g, '$&\n'));
  const completeRecords = (await inspect(readCorpusText(PTXAS))).kernels;
  assert.deepEqual(getWarningCodes(result), ['wrapped']);
  assert.deepEqual(
    result.kernels.map(({ reported }) => reported),
    completeRecords.map(({ reported }) => reported),
  );
  assert.deepEqual(
    result.kernels.map(({ name }) => name),
    completeRecords.map(({ name }) => (name.length > 100 ? null : name)),
  );
});

test('a name in any script survives the boundary between two chunks of a long log', async () => {
  const name = '核𝒌'.repeat(100000);
  for (const padding of ['', ' ', '  ']) {
    const { kernels } = await inspect(
      `${padding}Compiling entry function '${name}' for 'sm_80'\nUsed 8 registers`,
    );
    assert.ok(kernels[0].name === name);
  }
});
