// Code from assemblers, from clang's new offload driver, and from ROCm's packaging.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from '../../../web/inspect/index.js';
import { createElf } from './containers.js';
import {
  getWarningCodes,
  readCorpusBytes,
  readCorpusText,
  readExpectedRecords,
  serializeKernels,
} from './corpus.js';

const inspectCase = (name, options) => inspect(readCorpusBytes(`cases/${name}`), options);

test('an AMD object whose metadata has no target takes it from the ELF header', async () => {
  const [{ name, arch }] = (await inspectCase('amd-co-no-target.co')).kernels;
  assert.deepEqual([name, arch], ['tile_scan', 'gfx942']);
  assert.deepEqual((await inspectCase('amd-co-no-target.co', { arch: 'gfx90a' })).kernels, []);
});

test('arguments in braces do not merge the kernels around them', async () => {
  const { kernels } = await inspectCase('amd-asm-merged-kernels.s');
  assert.deepEqual(
    kernels.map(({ name, reported }) => [name, reported.registers, reported.staticShared]),
    [
      ['heavy_mix', 248, 0],
      ['mid_scan', 96, 8192],
      ['light_copy', 16, 0],
    ],
  );
  const [{ kernel }] = (await inspectCase('amd-flow-reqd-size.s')).kernels;
  assert.deepEqual([kernel.blockSize, kernel.requiredBlockSize], [512, [512, 1, 1]]);
});

test('a count of VGPRs that excludes the AGPRs is not interpreted as padding', async () => {
  const text = readCorpusText('cases/amd-flow-reqd-size.s')
    .replace('next_free_vgpr 84', 'next_free_vgpr 148')
    .replace('.vgpr_count: 84', '.vgpr_count: 84\n    .agpr_count: 64');
  const [{ kernel }] = (await inspect(text, { arch: 'gfx90a' })).kernels;
  assert.deepEqual(
    [kernel.registers, kernel.accumulationRegisters, kernel.paddedRegisters],
    [84, 64, undefined],
  );
});

test('every YAML style yields the same records as the assembled code object', async () => {
  const summarizeKernels = ({ kernels }) =>
    kernels.map(({ name, arch, kernel }) => [name, arch, kernel]);
  const assembled = summarizeKernels(await inspectCase('flow-styles.co'));
  assert.equal(assembled.length, 5);
  const text = readCorpusText('cases/flow-styles.s');
  for (const variant of [text, text.replaceAll('\n', '\r\n')]) {
    const result = await inspect(variant);
    assert.deepEqual([summarizeKernels(result), result.warnings], [assembled, []]);
  }
});

test('the entire metadata can be in flow style', async () => {
  const formatKernel = (name) =>
    `{ .name: ${name}, .args: [{ .name: p }], .vgpr_count: 8,\n .group_segment_fixed_size: 0, .wavefront_size: 64 }`;
  const { kernels } = await inspect(
    `amdhsa.kernels: [ ${formatKernel('a')},\n${formatKernel('b')} ]\n...\n`,
  );
  assert.deepEqual(
    kernels.map(({ name }) => name),
    ['a', 'b'],
  );
});

test('.llvm.offloading holds finished code or bitcode', async () => {
  // The registers are those that ptxas printed as clang compiled it.
  const { kernels } = await inspectCase('offloading.o');
  assert.deepEqual(
    kernels.map(({ name, arch, reported }) => [name, arch, reported.registers]),
    [
      ['_Z2k1Pf', 'sm_80', 8],
      ['_Z2k1Pf', 'sm_90', 8],
    ],
  );
  const selected = await inspectCase('offloading.o', { device: 'RTX 4090' });
  assert.deepEqual([selected.kernels.map(({ arch }) => arch), selected.warnings], [['sm_80'], []]);
  assert.match((await inspectCase('offloading-bitcode.o')).warnings[0].message, /only bitcode/);
});

test('a library whose code was moved to a .kpack file names that file', async () => {
  const packString = (string) =>
    Buffer.concat([Buffer.from([0xd9, string.length]), Buffer.from(string)]);
  const reference = Buffer.concat([
    Buffer.from([0x82]),
    ...['kernel_name', 'lib/librocblas.so.5', 'kpack_search_paths'].map(packString),
    Buffer.from([0x91]),
    packString('../.kpack/blas_lib_gfx1100.kpack'),
  ]);
  const truncatedBundle = readCorpusBytes('amd/binary/clang22-plain.hipfb').subarray(0, 300);
  const result = await inspect(
    createElf({ '.hip_fatbin': truncatedBundle, '.rocm_kpack_ref': reference }),
  );
  assert.deepEqual(getWarningCodes(result), ['external-code', 'no-kernels']);
  assert.match(result.warnings[0].message, /"\.\.\/\.kpack\/blas_lib_gfx1100\.kpack"/);
});

test('the warning for unreadable code names its format and the flag to rebuild with', async () => {
  for (const [input, advice] of [
    [readCorpusBytes('cases/version-2.co'), /version 2 AMD code.*-mcode-object-version=4/],
    ['k:\n  .amd_kernel_code_t\n  .end_amd_kernel_code_t\n', /version 2 AMD code/],
    [readCorpusBytes('intel/binary/patch-tokens.bin'), /patch-token.*--format zebin/],
    [readCorpusBytes('intel/binary/sycl-spirv-only.so'), /only SPIR-V.*-fsycl-targets=spir64_gen/],
  ]) {
    assert.match((await inspect(input)).warnings[0].message, advice);
  }
});

test('a SYCL section can hold zebins and archives in sequence, and a truncated one is reported', async () => {
  const names = ['tgllp.zebin', 'six-devices.ar', 'acm-g10.zebin'].map(
    (name) => `intel/binary/${name}`,
  );
  const images = names.flatMap((name) => [readCorpusBytes(name), Buffer.alloc(13)]);
  const truncatedZebin = readCorpusBytes('intel/binary/pvc-large-grf.zebin').subarray(0, 5000);
  const section = Buffer.concat([...images, truncatedZebin]);
  const result = await inspect(createElf({ '__CLANG_OFFLOAD_BUNDLE__sycl-spir64_gen': section }));
  assert.deepEqual(serializeKernels(result.kernels), names.flatMap(readExpectedRecords).sort());
  assert.deepEqual(getWarningCodes(result), ['damaged']);
});
