// Cases in which a compiler's reported values are misleading. The sizes are those in tests/data/corpus/src.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from '../../../web/inspect/index.js';
import { occupancy } from '../../../web/lib/index.js';
import { createElf } from './containers.js';
import {
  getWarningCodes,
  LOGS_AND_BINARIES,
  readCorpusBytes,
  readCorpusText,
  readExpectedRecords,
  serializeKernels,
} from './corpus.js';

async function findRecord(file, name, arch, options) {
  const { kernels } = await inspect(readCorpusBytes(file), options);
  const matches = kernels.filter((record) => record.name.includes(name) && record.arch === arch);
  assert.equal(matches.length, 1, `${name} for ${arch} in ${file}`);
  return matches[0];
}

test('the reserved kilobyte is never in staticShared, whichever tool reports it', async () => {
  for (const [file, targets] of [
    ['text/ptxas-nvlink-cuda13-sm90.log', ['sm_90']],
    ['text/nvlink-cuda13-multi.log', ['sm_80', 'sm_90', 'sm_100']],
    ['text/cuobjdump-cuda13-rdc-app.txt', ['sm_80', 'sm_90', 'sm_100']],
    ['binary/cuda13-rdc-app', ['sm_80', 'sm_90', 'sm_100']],
    ['binary/cuda13-rdc-caller.o', ['sm_80', 'sm_90', 'sm_100']],
  ]) {
    for (const arch of targets) {
      const { kernel } = await findRecord(`nvidia/${file}`, 'self_contained', arch);
      assert.equal(kernel.staticShared, 512);
      assert.equal(occupancy(arch, { blockSize: 128, ...kernel }).allocatedShared, 512 + 1024);
    }
  }
});

test('with no target the printed size stays and is flagged, until arch resolves it', async () => {
  const linked = 'nvidia/text/nvlink-cuda13-no-target.log';
  const dumped = 'nvidia/text/cuobjdump-cuda13-sm90a.cubin.txt';
  for (const [file, name, arch, staticShared] of [
    [linked, 'self_contained', undefined, 1536],
    [linked, 'self_contained', 'sm_90', 512],
    [linked, 'self_contained', 'sm_100', 1536],
    [linked, 'self_contained', 'sm_80', 1536],
    [dumped, 'shared_1024', 'sm_90a', 1024],
    [dumped, 'shared_1024', 'sm_100', 1024],
    [dumped, 'shared_1024', 'sm_86', 2048],
  ]) {
    const { reported } = await findRecord(file, name, arch ?? null, { arch });
    assert.equal(reported.staticShared, staticShared);
    assert.equal(reported.sharedMayIncludeReserved, arch ? undefined : true);
  }
});

test('a linked record replaces an unlinked one, in either order and across files', async () => {
  const [caller, linked] = ['caller.o', 'dlink.o'].map((name) =>
    readCorpusBytes(`nvidia/binary/cuda13-rdc-${name}`),
  );
  const before = await findRecord('nvidia/binary/cuda13-rdc-caller.o', 'uses_heavy', 'sm_90');
  assert.deepEqual([before.reported.registers, before.reported.unlinked], [24, true]);
  for (const files of [
    [caller, linked],
    [linked, caller],
  ]) {
    const result = await inspect(files);
    assert.deepEqual(
      serializeKernels(result.kernels),
      readExpectedRecords('nvidia/binary/cuda13-rdc-dlink.o'),
    );
    assert.deepEqual(result.warnings, []);
  }
});

test('a link report gets its suffix from the compile, so that the exact target keeps it', async () => {
  const { reported } = await findRecord(
    'nvidia/text/ptxas-nvlink-cuda124-multi.log',
    'uses_heavy',
    'sm_90a',
    { arch: 'sm_90a' },
  );
  assert.equal(reported.registers, 139);
});

test('device functions are not kernels', async () => {
  for (const file of [
    'nvidia/text/ptxas-cuda13-sm90a.log',
    'nvidia/text/cuobjdump-cuda13-rdc-app.txt',
    'nvidia/binary/cuda13-rdc-app',
    'amd/text/clang22-gfx90a.s',
  ]) {
    const deviceFunction = /_Z4pick|_Z5heavy/;
    assert.match(readCorpusText(file), deviceFunction);
    assert.doesNotMatch(
      (await inspect(readCorpusBytes(file))).kernels.map(({ name }) => name).join(),
      deviceFunction,
    );
  }
});

test("static shared memory is the compiler's padded size, and dynamic is unknown", async () => {
  const { kernel } = await findRecord('nvidia/binary/cuda13-sm80.cubin', 'odd_shared', 'sm_80');
  assert.deepEqual(kernel, { registers: 10, staticShared: 1008, barriers: 1 });
});

test('barriers count up to the highest id, and are unknown in a CUDA 12.4 log', async () => {
  const getBarriers = async (...query) => (await findRecord(...query)).kernel.barriers;
  assert.equal(
    await getBarriers('nvidia/binary/cuda124-sm90a.cubin', 'named_barriers', 'sm_90a'),
    6,
  );
  assert.equal(
    await getBarriers('nvidia/binary/cuda13-sm90-edge.cubin', 'runtime_barrier', 'sm_90'),
    16,
  );
  assert.equal(
    await getBarriers('nvidia/text/ptxas-cuda124-sm90a.log', 'named_barriers', 'sm_90a'),
    undefined,
  );
});

test('AGPRs are counted once', async () => {
  for (const [file, arch, registers] of [
    ['binary/clang22-gfx90a.hsaco', 'gfx90a', 44],
    ['binary/clang22-gfx908.hsaco', 'gfx908', 41],
    ['text/remarks-clang22-gfx90a.log', 'gfx90a', 41],
  ]) {
    const { kernel } = await findRecord(`amd/${file}`, 'accumulators', arch, { arch });
    assert.deepEqual([kernel.registers, kernel.accumulationRegisters], [registers, 20]);
  }
});

test("AMD's occupancy follows the descriptor, even past the VGPRs that code can name", async () => {
  const { reported, kernel } = await findRecord(
    'amd/binary/clang22-gfx90a.hsaco',
    'capped_waves',
    'gfx90a',
  );
  assert.deepEqual([reported.registers, kernel.registers, kernel.paddedRegisters], [2, 2, 176]);
  // What clang writes for amdgpu_waves_per_eu(1, 1).
  const assembly = readCorpusText('amd/text/clang22-gfx90a.s').replaceAll(
    'next_free_vgpr 169',
    'next_free_vgpr 257',
  );
  const capped = (await inspect(assembly)).kernels.find(({ name }) =>
    name.includes('capped_waves'),
  );
  assert.equal(capped.reported.allocatedRegisters, 264);
  assert.equal(occupancy('gfx90a', { blockSize: 64, ...capped.kernel }).compilerWavesPerSimd, 1);
});

test('remarks, which hide such an allocation, give a warning once the target is known', async () => {
  for (const version of [19, 22]) {
    const { warnings } = await inspect(
      readCorpusBytes(`amd/text/remarks-clang${version}-gfx90a.log`),
      {
        arch: 'gfx90a',
      },
    );
    assert.deepEqual(getWarningCodes({ warnings }), ['lower-occupancy']);
    assert.match(warnings[0].message, /gives "_Z12capped_wavesPf" a lower/);
  }
});

test("every AMD kernel has LLVM's reported occupancy", async () => {
  for (const file of ['clang22-gfx90a.s', 'clang22-gfx1030-wave64-cu.s']) {
    for (const { arch, kernel, reported } of (await inspect(readCorpusBytes(`amd/text/${file}`)))
      .kernels) {
      assert.equal(
        occupancy(arch, { blockSize: 64, ...kernel }).compilerWavesPerSimd,
        reported.compilerOccupancy,
      );
    }
  }
});

test('one name and target can have several records, and a name can be long', async () => {
  const name = `_Z${'x'.repeat(2487)}`;
  const formatReport = (registers) =>
    `Compiling entry function '${name}' for 'sm_80'\nUsed ${registers} registers\n`;
  const { kernels } = await inspect(formatReport(32) + formatReport(40) + formatReport(32));
  assert.deepEqual(
    kernels.map((record) => [record.name, record.kernel.registers]),
    [
      [name, 32],
      [name, 40],
    ],
  );
});

test('remarks for two targets are uncertain once one target is named', async () => {
  const result = await inspect(readCorpusBytes('amd/text/remarks-clang22-two-targets.log'), {
    arch: 'gfx908',
  });
  assert.ok(result.kernels.every((record) => record.uncertain));
  assert.deepEqual(getWarningCodes(result), ['ambiguous-target']);
});

test('code without machine code is a warning, even among files that have some', async () => {
  const result = await inspect(
    ['cuda13-ptx-only.fatbin', 'cuda13-sm80.cubin'].map((name) =>
      readCorpusBytes(`nvidia/binary/${name}`),
    ),
  );
  assert.deepEqual([result.kernels.length, getWarningCodes(result)], [12, ['no-kernels']]);
});

test('fatbins among other data are found, wherever they start', async () => {
  const file = 'nvidia/binary/cuda13-zstd.fatbin';
  const falseSignatures = Buffer.from(
    '\x50\xed\x55\xba CCOB __CLANG_OFFLOAD_BUNDLE__ text',
    'latin1',
  );
  for (const offset of [45, 254, 2300, (1 << 20) - 2, 3e6]) {
    const library = createElf({
      '.rodata': Buffer.concat([
        Buffer.alloc(offset, falseSignatures),
        readCorpusBytes(file),
        falseSignatures,
      ]),
    });
    const result = await inspect(new Blob([library]));
    assert.deepEqual(
      [serializeKernels(result.kernels), result.warnings],
      [readExpectedRecords(file), []],
    );
  }
});

test('launch bounds, a required block and a cluster are copied to record.kernel', async () => {
  const { kernel } = await findRecord(
    'nvidia/binary/cuda13-sm90-edge.cubin',
    'fixed_block',
    'sm_90',
  );
  assert.deepEqual(
    [kernel.blockSize, kernel.requiredBlockSize, kernel.maxThreads],
    [256, [128, 2, 1], 256],
  );
  const clustered = await findRecord('nvidia/binary/cuda13-sm90a.cubin', 'clustered', 'sm_90a');
  assert.deepEqual(clustered.kernel.clusterSize, [2, 2, 1]);
});

test('every kernel in the corpus can launch', async () => {
  for (const file of LOGS_AND_BINARIES.filter((name) => !name.includes('old-wording'))) {
    for (const { name, arch, kernel } of (await inspect(readCorpusBytes(file))).kernels) {
      if (arch)
        assert.ok(occupancy(arch, { blockSize: 64, ...kernel }).blocksPerSm, `${name} in ${file}`);
    }
  }
});
