import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { readVectors } from '../support/vectors.js';
import { createPtxasLog, runCommand, runCommandAsJson } from './command.js';

/** A few rows, spread over the file. */
const sampleRows = (rows, count) => rows.filter((_, i) => i % Math.ceil(rows.length / count) === 0);

describe('calculating from flags', { concurrency: 4 }, () => {
  test('NVIDIA flags give the blocks that were counted on an H200', async () => {
    for (const row of sampleRows(readVectors('hopper/residency'), 8)) {
      const flags = [
        `--device H200 --block-size ${row.block_size} --registers ${row.registers}`,
        `--static-shared ${row.static_shared} --dynamic-shared ${row.dynamic_shared}`,
        `--barriers ${row.barriers} ${row.opt_in ? '--opt-in' : '--no-opt-in'}`,
        ...(row.carveout < 0 ? [] : [`--carveout ${row.carveout}%`]),
      ].join(' ');
      const { json, status } = await runCommandAsJson(flags);
      assert.equal(json.blocksPerSm, row.measured_min, flags);
      assert.equal(json.problems.at(0)?.runtimeError ?? '', row.launch_error, flags);
      assert.equal(status, 0);
    }
  });

  test("AMD flags give LLVM's waves per SIMD", async () => {
    const rows = readVectors('amd/occupancy').filter((row) => /gfx90a|gfx1100/.test(row.arch));
    for (const row of sampleRows(rows, 5)) {
      const flags = [
        `--arch ${row.arch} -b ${row.block_size} -r ${row.vgprs} --wave-size ${row.wave_size}`,
        `--accumulation-registers ${row.agprs} --scalar-registers ${row.sgprs}`,
        `--static-shared ${row.lds_bytes}${row.cu_mode ? ' --cu-mode' : ''}`,
      ].join(' ');
      assert.equal(
        (await runCommandAsJson(flags)).json.compilerWavesPerSimd,
        row.compiler_waves_per_simd,
        flags,
      );
    }
  });

  test("Intel flags give the work-groups of Intel's calculator", async () => {
    const rows = readVectors('intel/occupancy').filter((row) => !row.deviation);
    for (const row of sampleRows(rows, 4)) {
      const flags = [
        `-d ${row.arch} -b ${row.work_group_size} --sub-group-size ${row.sub_group_size}`,
        `--grf-mode ${row.grf} --static-shared ${row.slm_bytes} --barriers ${row.uses_barrier}`,
      ].join(' ');
      assert.equal(
        (await runCommandAsJson(flags)).json.blocksPerSm,
        row.calculator_groups_per_core,
        flags,
      );
    }
  });

  test('values are read as people type them', async () => {
    const { json } = await runCommandAsJson([
      '-d',
      'rtx 4090',
      '--block-size=16x16',
      '--dynamic-shared',
      '1.5 KiB',
    ]);
    assert.deepEqual(json.kernel, { blockSize: [16, 16], dynamicShared: 1536 });
    assert.equal(json.device.arch, 'sm_89');
  });

  test('a launch that fails is a result, with the cause and the fix', async () => {
    const { status, stdout } = await runCommand('-d H100 -b 1024 -r 128');
    assert.equal(status, 0);
    assert.match(stdout, /^H100 \(sm_90\): cannot launch\n/);
    assert.match(stdout, /cudaErrorLaunchOutOfResources/);
    // 65,536 registers over 1,024 threads.
    assert.match(stdout, /64 registers gives 1 block.*\n +__launch_bounds__\(1024, 1\)/);
  });

  test('assumptions and provisional limits are shown', async () => {
    assert.match(
      (await runCommand('-d sm_80 -b 256')).stdout,
      /Cautions\n +No registers are given/,
    );
    assert.match(
      (await runCommand('-d xe-hpc -b 256')).stdout,
      /sub-groups of 32\. \(--sub-group-size\)/,
    );
    assert.match(
      (await runCommand('-d xe-hpc -b 256 -r 99')).stdout,
      /is ignored.*\(--registers\)/,
    );
    assert.match(
      (await runCommand('-d gfx1250 -b 256')).stdout,
      /limits of gfx1250 are provisional/,
    );
    assert.doesNotMatch((await runCommand('-d sm_80 -b 256 -r 32')).stdout, /Cautions|provisional/);
  });

  test('without a block size, one is recommended and called so', async () => {
    assert.match((await runCommand('-d sm_90 -r 32')).stdout, /The recommended size is 256\./);
    assert.equal(
      (await runCommandAsJson('-d sm_90 --required-block-size 8x8')).json.recommendation,
      null,
    );
  });

  test('a grid has the waves that Nsight Compute reports', async () => {
    const { json } = await runCommandAsJson('-d H200 -b 128 -r 18 --grid 8192');
    assert.equal(json.plan.waves.toFixed(2), '3.88');
    assert.deepEqual(
      (await runCommandAsJson('-d H200 -b 16x16 --items 1920x1080')).json.plan.grid,
      [120, 68, 1],
    );
  });

  test('a grid is checked', async () => {
    assert.match(
      (await runCommand('-d H200 -b 128 --grid 0')).stdout,
      /cannot launch.*grid has 0 blocks/s,
    );
    const { stdout } = await runCommand('-d H200 -b 1024 --grid 265 --cooperative');
    assert.match(stdout, /cooperative grid of 265 blocks is above the 264/);
  });

  test('--set changes a limit, and several devices give several results', async () => {
    const { json } = await runCommandAsJson(
      '-d sm_90 -d sm_86 --set multiProcessorCount=10 -b 512 --grid 60',
    );
    // 2,048 and 1,536 threads per SM.
    assert.deepEqual(
      json.map(({ plan }) => plan.waves),
      [1.5, 2],
    );
  });

  test('--min-occupancy gates a calculation', async () => {
    assert.equal((await runCommand('-d H100 -b 256 -r 64 --min-occupancy 50')).status, 0);
    const { status, stderr } = await runCommand('-d H100 -b 256 -r 65 --min-occupancy 50%');
    assert.equal(status, 1);
    assert.match(
      stderr,
      /^Gate failed: 1 problem.\n {2}- 37.5% on H100 is below the minimum of 50%; limited by registers/,
    );
    assert.equal((await runCommand('-d H200 -b 256 --grid 0 --min-occupancy 50')).status, 1);
    // Two thirds is shown as 66.67%.
    assert.equal((await runCommand('-d sm_86 -b 1024 -r 32 --min-occupancy 66.67')).status, 0);
  });

  test('a best case or an upper bound does not pass a gate', async () => {
    for (const flags of [
      '-d H100 -b 256',
      '-d h100-sxm -b 256 -r 32 --cluster-size 16 --grid 128 --cooperative',
    ]) {
      const { status, stderr } = await runCommand(`calculate ${flags} --min-occupancy 50`);
      assert.equal(status, 1);
      assert.match(stderr, /not evaluated/);
    }
  });

  test('an opt-in is required, not failed, unless it is denied', async () => {
    const flags = '-d H100 -b 256 -r 32 --cluster-size 16';
    assert.match((await runCommand(flags)).stdout, /100% occupancy.*Required.*NonPortableCluster/s);
    assert.match((await runCommand(`${flags} --no-non-portable-cluster`)).stdout, /cannot launch/);
  });

  test('a risky cut is shown with its risk, and not as the way to raise it', async () => {
    const { stdout } = await runCommand(
      '-d A100 -b 256 -r 123 --max-threads 256 --static-shared 32k',
    );
    assert.match(
      stdout,
      /No small, low-risk change.*not advised\n +80 registers.*risk of spills is high/s,
    );
  });

  test("LLVM's occupancy is the one in the log of a kernel without launch bounds", async () => {
    const { stdout } = await runCommand('-d gfx942 -b 256 -r 8 --static-shared 32k');
    assert.match(stdout, /LLVM reports 8 waves per SIMD.*This launch holds 2/s);
  });

  test('if no block size launches, the calculation and the report advise the same fix', async () => {
    // 300 KiB exceeds the 228 KiB of an SM at any block size.
    const { nextStep, blockSize } = (
      await runCommandAsJson('-d sm_90 -r 255 --dynamic-shared 300k')
    ).json;
    const log = createPtxasLog({ arch: 'sm_90', registers: 255 });
    assert.equal(
      (await runCommandAsJson('- --dynamic-shared 300k', log)).json.kernels[0].gainOccupancy,
      nextStep.occupancy,
    );
    // The fix fits one block of 4 warps, in 64 warp slots.
    assert.deepEqual([blockSize, nextStep.occupancy], [128, 0.0625]);
  });

  test('a register split fits or hangs', async () => {
    assert.match((await runCommand('registers -d H100 40,232,232')).stdout, /fits.*at most 232/s);
    const { json } = await runCommandAsJson('registers -d H100 -r 168 32 240 240');
    assert.deepEqual([json.status, json.largestConsumer], ['hangs', 232]);
    assert.equal((await runCommand('registers -d A100 40,232,232')).status, 2);
  });
});
