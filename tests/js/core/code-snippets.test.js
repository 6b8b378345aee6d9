// Compiles each kind of code snippet that advice gives, and checks the predicted blocks.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { assess } from 'gpu-occupancy';
import { inspect } from 'gpu-occupancy/inspect';
import { createTempDirectory } from '../support/native.js';

const directory = createTempDirectory();
const printsMatch = (command, flag, pattern) =>
  pattern.test(spawnSync(command, [flag], { encoding: 'utf8' }).stdout ?? '');

/** A body that keeps this many values live across a loop. */
const createHighPressureBody = (values) => `{
  float live[${values}];
  _Pragma("unroll") for (int i = 0; i < ${values}; i++) live[i] = data[LANE + i * 1024];
  for (int round = 0; round < rounds; round++)
    _Pragma("unroll") for (int i = 0; i < ${values}; i++) live[i] = live[i] * live[(i + 1) % ${values}] + round;
  _Pragma("unroll") for (int i = 0; i < ${values}; i++) data[LANE + i * 1024] = live[i];
}`;

const createKernelSource = (attributes, values) =>
  `extern "C" __global__ void ${attributes} high_pressure(float *data, int rounds) ${createHighPressureBody(values)}`;

function compileSource(command, name, source, flags) {
  writeFileSync(join(directory, name), source);
  const run = spawnSync(command, [...flags, name], {
    cwd: directory,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  assert.equal(run.status, 0, run.stderr);
  return run.stderr + run.stdout;
}

const parseKernel = async (output) => (await inspect(output)).kernels[0].kernel;

/** Builds a kernel, takes the advice on one key, builds again with its snippet, and compares. */
async function assertCutHolds(device, buildKernel, launchKeys, key) {
  const before = { ...(await buildKernel('')), ...launchKeys };
  const change = assess(device, before).changes.find((candidate) => key in candidate.kernel);
  assert.ok(change, JSON.stringify(before));
  const after = { ...(await buildKernel(change.code.join(' '))), ...launchKeys };
  assert.ok(assess(device, after).blocksPerSm >= change.blocksPerSm, change.code[0]);
  assert.ok(change.blocksPerSm > assess(device, before).blocksPerSm);
}

describe('nvcc', {
  skip: !printsMatch('nvcc', '--version', /release 1[3-9]/) && 'needs nvcc 13',
}, () => {
  const createBuilder = (attributes) => (snippet) => {
    const source = `#define LANE threadIdx.x\n${createKernelSource(`${attributes} ${snippet}`, 130)}`;
    return parseKernel(
      compileSource('nvcc', 'kernel.cu', source, ['-arch=sm_90', '-cubin', '-Xptxas=-v']),
    );
  };

  test('launch bounds add the predicted block', () =>
    assertCutHolds('H100', createBuilder(''), { blockSize: 128 }, 'registers'));

  test('__maxnreg__ adds the predicted block with a required size', () => {
    const buildKernel = createBuilder('__block_size__((128, 1, 1))');
    return assertCutHolds('H100', buildKernel, { requiredBlockSize: 128 }, 'registers');
  });

  test('the bounds for a kernel that spills give it registers, and cost no block', async () => {
    const before = {
      ...(await createBuilder('__maxnreg__(104)')('')),
      blockSize: 128,
      hasSpills: true,
    };
    const [headroom] = assess('H100', before).headroom;
    const after = { ...(await createBuilder('')(headroom.code[0])), blockSize: 128 };
    assert.ok(after.registers > before.registers);
    assert.equal(assess('H100', after).blocksPerSm, assess('H100', before).blocksPerSm);
  });

  test('static shared memory compiles up to the advised size, and no further', () => {
    const { changes } = assess('H100', { blockSize: 128, staticShared: 100000 });
    const buildKernel = (bytes) => () => {
      const source = `__global__ void k(char *out) { __shared__ volatile char tile[${bytes}]; *out = tile[*out]; }`;
      compileSource('nvcc', 'shared.cu', source, ['-arch=sm_90', '-cubin']);
    };
    buildKernel(changes[1].kernel.staticShared)();
    assert.throws(buildKernel(changes[1].kernel.staticShared + 1), /too much shared data/);
  });

  test("the host's snippets compile", () => {
    const minCarveout = { blockSize: 128, staticShared: 16384, carveout: 0 };
    const snippets = [
      ...['A100', 'sm_35'].flatMap((device) => assess(device, minCarveout).changes[0].code),
      ...assess('H100', { blockSize: 128, dynamicShared: 65536, clusterSize: 16 }).requirements.map(
        ({ line: snippet }) => snippet,
      ),
    ];
    assert.equal(new Set(snippets).size, 4);
    const source = `__global__ void kernel() {}\nvoid prepare() {\n${snippets.join('\n')}\n}`;
    compileSource('nvcc', 'host.cu', source, ['-arch=sm_90', '-c']);
  });
});

describe('clang', {
  skip: !printsMatch('clang', '-print-targets', /amdgcn/) && 'needs clang',
}, () => {
  const HIP = `#define __global__ __attribute__((global))
#define __launch_bounds__(n) __attribute__((amdgpu_flat_work_group_size(1, n)))
#define LANE __builtin_amdgcn_workitem_id_x()\n`;
  const FLAGS = ['-O2', '-S', '-o', '-', '-nogpulib'];
  const HIP_FLAGS = [...FLAGS, '-nogpuinc', '--cuda-device-only', '--offload-arch=gfx90a', '-xhip'];
  const buildHipKernel = (source) =>
    parseKernel(compileSource('clang', 'kernel.hip', HIP + source, HIP_FLAGS));

  test('waves per EU add the predicted workgroup', () => {
    const buildKernel = (snippet) =>
      buildHipKernel(createKernelSource(snippet || '__launch_bounds__(256)', 40));
    return assertCutHolds('MI210', buildKernel, { blockSize: 256 }, 'registers');
  });

  test('waves per EU add the predicted workgroup with a required size', () => {
    const buildKernel = (snippet) => {
      const source = `#define LANE __builtin_amdgcn_workitem_id_x()
        kernel __attribute__((reqd_work_group_size(256, 1, 1))) ${snippet}
        void high_pressure(global float *data, int rounds) ${createHighPressureBody(40)}`;
      const flags = [...FLAGS, '--target=amdgcn-amd-amdhsa', '-mcpu=gfx90a'];
      return parseKernel(compileSource('clang', 'kernel.cl', source, flags));
    };
    return assertCutHolds('MI210', buildKernel, {}, 'registers');
  });

  test('a cap on SGPRs adds the predicted workgroup', () => {
    const names = Array.from({ length: 90 }, (_, i) => `s${i}`);
    const buildKernel = (snippet) =>
      buildHipKernel(`extern "C" __global__ void ${snippet} uniform(int *data) {
        int ${names};
        ${names.map((name) => `asm volatile("" : "=s"(${name}));`).join('')}
        ${names.map((name) => `asm volatile("" :: "s"(${name}));`).join('')}
      }`);
    return assertCutHolds('MI210', buildKernel, { blockSize: 64 }, 'scalarRegisters');
  });
});
