// The code that a device loads, and what only Hopper's and Blackwell's cubins show.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from '../../../web/inspect/index.js';
import { assess } from '../../../web/lib/index.js';
import { createElf } from './containers.js';
import { getWarningCodes, readCorpusBytes, readCorpusText } from './corpus.js';

const readExpectedResults = (name) => JSON.parse(readCorpusText(`blackwell/${name}.answers.json`));
const listLoadedTargets = ({ kernels }) => [
  ...new Set(kernels.map(({ arch, loadedBy }) => `${arch}: ${loadedBy.join(', ')}`)),
];
const formatReport = (name, arch) =>
  `Compiling entry function '${name}' for '${arch}'\nUsed 32 registers, used 1 barriers\n`;

for (const name of ['tensor-sm100a.cubin', 'split-sm90a.cubin', 'split-cuda124-sm90a.cubin']) {
  test(`${name} shows which kernels use tensor memory or reallocate registers`, async () => {
    const { kernels } = await inspect(readCorpusBytes(`blackwell/${name}`));
    assert.equal(kernels.length, readExpectedResults(name).length);
    for (const expected of readExpectedResults(name)) {
      const { arch, kernel, cannotTell } = kernels.find((record) => record.name === expected.name);
      assert.equal(kernel.usesTensorMemory ?? false, expected.usesTensorMemory);
      assert.equal(kernel.reallocatesRegisters ?? false, expected.reallocatesRegisters);
      if (expected.reallocatesRegisters) assert.equal(kernel.blockSize, expected.blockSize);
      const { blocksPerSm } = assess(arch, { ...kernel, blockSize: expected.blockSize });
      assert.deepEqual([blocksPerSm, cannotTell], [expected.blocksPerSm, undefined]);
    }
  });
}

test('a kernel with __block_size__ counts its grid in clusters, and others do not', async () => {
  const { kernels } = await inspect(readCorpusBytes('nvidia/binary/cuda13-sm90-edge.cubin'));
  const marked = kernels.filter(({ kernel }) => kernel.gridInClusters);
  assert.deepEqual(
    marked.map(({ name }) => name),
    ['_Z11fixed_blockPi'],
  );
});

test('cannotTell lists the keys that are undetectable in a log for each target', async () => {
  const targets = ['sm_89', 'sm_90', 'sm_90a', 'sm_100', 'sm_100f', 'sm_110a', 'sm_120a'];
  const { kernels } = await inspect(targets.map((arch) => formatReport('k', arch)).join(''));
  const [split, both] = [['reallocatesRegisters'], ['usesTensorMemory', 'reallocatesRegisters']];
  assert.deepEqual(
    kernels.map(({ cannotTell }) => cannotTell),
    [undefined, undefined, split, undefined, both, both, split],
  );
});

test('each device loads from a fatbin what nvlink chooses for it', async () => {
  for (const { device, arch, blockSize, blocksPerSm } of readExpectedResults('targets.fatbin')) {
    const result = await inspect(readCorpusBytes('blackwell/targets.fatbin'), { device });
    assert.deepEqual(listLoadedTargets(result), arch ? [`${arch}: ${device}`] : [], device);
    if (!arch) continue;
    assert.deepEqual(result.warnings, []);
    assert.equal(
      assess(device, { blockSize, ...result.kernels[0].kernel }).blocksPerSm,
      blocksPerSm,
    );
  }
});

test('code is selected for each fatbin, from bytes and from a Blob', async () => {
  // The first has sm_80, sm_90a, sm_100f and sm_120; the second sm_70, sm_86 and sm_90a.
  const fatbins = ['cuda13-zstd', 'cuda124-lz4'].map((name) =>
    readCorpusBytes(`nvidia/binary/${name}.fatbin`),
  );
  const library = createElf({
    '.nv_fatbin': Buffer.concat([fatbins[0], Buffer.alloc(3e6), fatbins[1]]),
  });
  for (const input of [library, new Blob([library])]) {
    const result = await inspect(input, { device: ['RTX 4090', 'A100', 'B300'] });
    assert.deepEqual(listLoadedTargets(result), [
      'sm_80: RTX 4090, A100',
      'sm_100f: B300',
      'sm_86: RTX 4090',
    ]);
    assert.deepEqual(
      result.warnings.map(({ code, device, count }) => [code, device, count]),
      [
        ['missing-code', 'A100', 1],
        ['missing-code', 'B300', 1],
      ],
    );
  }
});

test('a device that has only PTX is distinguished from one that has no code', async () => {
  const { warnings } = await inspect(
    ['cuda13-ptx-only.fatbin', 'cuda13-sm90a.cubin'].map((name) =>
      readCorpusBytes(`nvidia/binary/${name}`),
    ),
    { device: ['sm_75', 'sm_87', 'sm_90'] },
  );
  assert.deepEqual(
    warnings.filter(({ device }) => device).map(({ code, device }) => [code, device]),
    [
      ['no-code', 'sm_75'],
      ['compiles-ptx', 'sm_87'],
      ['missing-code', 'sm_87'],
      ['compiles-ptx', 'sm_90'],
    ],
  );
});

test('in a log, code is selected for each kernel', async () => {
  const result = await inspect(readCorpusBytes('cases/two.log'), { device: ['RTX 3090', 'H100'] });
  assert.deepEqual(
    result.kernels.map(({ name, arch, loadedBy }) => [name, arch, loadedBy]),
    [
      ['_Z4gemmPf', 'sm_80', ['RTX 3090']],
      ['_Z4gemmPf', 'sm_90', ['H100']],
      ['_Z4fillPf', 'sm_80', ['RTX 3090']],
    ],
  );
  assert.deepEqual(getWarningCodes(result), ['missing-code']);
});

test("Tegra's chips run only their own code, and no other chip runs it", async () => {
  const log =
    formatReport('a', 'sm_80') + formatReport('b', 'sm_87') + formatReport('c', 'sm_100f');
  const result = await inspect(log, { device: ['sm_87', 'sm_89', 'sm_101', 'sm_103'] });
  assert.deepEqual(listLoadedTargets(result), ['sm_80: sm_89', 'sm_87: sm_87', 'sm_100f: sm_103']);
});

test("AMD's generic code is loaded where the processor has none of its own", async () => {
  const device = ['gfx1100', 'gfx1151', 'MI300X', 'gfx90a'];
  const result = await inspect(readCorpusBytes('cases/generic.hipfb'), { device });
  assert.deepEqual(listLoadedTargets(result), [
    'gfx11-generic: gfx1151',
    'gfx1100: gfx1100',
    'gfx9-4-generic: MI300X',
  ]);
  assert.deepEqual(getWarningCodes(result), ['no-code']);
});

test("Intel's small Alchemist die loads its own code, or else the large one's", async () => {
  const device = 'xe-hpg-g11';
  for (const [file, arch] of [
    ['six-devices.ar', device],
    ['acm-g10.zebin', 'xe-hpg'],
  ]) {
    const result = await inspect(readCorpusBytes(`intel/binary/${file}`), { device });
    assert.deepEqual(listLoadedTargets(result), [`${arch}: ${device}`]);
  }
});

test('a record with no target is loaded by the devices of its vendor', async () => {
  const file = readCorpusBytes('cases/amd-flow-reqd-size.s');
  const edited = { arch: 'gfx90a', multiProcessorCount: 50 };
  const one = await inspect(file, { device: [edited, 'H100'] });
  assert.deepEqual([one.kernels[0].arch, one.kernels[0].loadedBy], ['gfx90a', [edited]]);
  assert.equal(one.warnings[0].device, 'H100');
  const two = await inspect(file, { device: ['gfx90a', 'gfx942'] });
  assert.deepEqual(listLoadedTargets(two), ['null: gfx90a, gfx942']);
});

test('arch filters what the devices load, and too many devices are rejected', async () => {
  const file = readCorpusBytes('blackwell/targets.fatbin');
  const result = await inspect(file, { device: ['A100', 'H100'], arch: 'sm_90' });
  assert.deepEqual(listLoadedTargets(result), ['sm_90a: H100']);
  const device = Array.from({ length: 32 }, (_, i) => `sm_${i + 50}`);
  await assert.rejects(inspect(file, { device }), { code: 'invalid-option' });
});
