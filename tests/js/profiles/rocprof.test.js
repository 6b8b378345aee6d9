import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from '../../../web/inspect/index.js';
import { occupancy } from '../../../web/lib/index.js';
import { createFile, getWarningCodes } from '../inspect/corpus.js';
import {
  createDatabase,
  createRocprofProcess,
  formatRocpdSql,
  formatRocprofJson,
  readSample,
} from './builders.js';

const COUNTERS = String(readSample('rocprof-csv.csv'));
const joinLines = (...rows) => `${rows.join('\n')}\n`;
const readFirstLaunch = async (input, options) => (await inspect(input, options)).kernels[0];

/** rocprof v1's CSV, with `headings` as its register columns. */
const formatRocprofV1Csv = (headings, ...registers) =>
  joinLines(
    `Index,KernelName,grd,wgr,lds,scr,${headings},sgpr,BeginNs,EndNs`,
    ...registers.map(
      (counts, i) =>
        `${i},"k(int, int) [clone .kd]",1000,256,512,0,${counts},32,12075319737980511,12075319737981514`,
    ),
  );

const formatAgentCsv = (...gpus) =>
  joinLines(
    'Node_Id,Logical_Node_Id,Agent_Type,Cu_Count,Gfx_Target_Version,Name,Product_Name',
    '0,0,CPU,64,0,AMD EPYC,AMD EPYC',
    ...gpus.map(
      ([arch, count], i) => `${4 + i},${1 + i},GPU,${count},1,${arch},AMD Radeon Graphics`,
    ),
  );

test('a dispatch with several counters is one launch, with its grid in workgroups', async () => {
  const result = await inspect(COUNTERS, { device: 'gfx942' });
  const [{ name, grid, kernel, reported, durationMicroseconds }, ...others] = result.kernels;
  assert.deepEqual(
    [name, grid, reported.registers, durationMicroseconds, others, getWarningCodes(result)],
    ['mix_tiles(float*, int)', [1024, 1, 1], 128, 42, [], ['no-dynamic-lds']],
  );
  assert.deepEqual(kernel, {
    blockSize: 256,
    registers: 96,
    accumulationRegisters: 32,
    scalarRegisters: 48,
    staticShared: 8192,
  });
});

test('timestamps past 2^53 give exact durations, and ones in scientific notation give none', async () => {
  const text = formatRocprofV1Csv('vgpr', 12);
  const { name, grid, durationMicroseconds } = await readFirstLaunch(text);
  assert.deepEqual([name, grid, durationMicroseconds], ['k(int, int)', [4, 1, 1], 1.003]);
  const rounded = await inspect(text.replace(/\d{17}/g, '1.2075E+16'), { arch: 'gfx908' });
  assert.deepEqual(
    [rounded.kernels[0].durationMicroseconds, getWarningCodes(rounded)],
    [undefined, ['no-durations']],
  );
});

for (const [arch, headings, rows, allocation, isUncertain] of [
  ['gfx908', 'vgpr', [24], 24],
  ['gfx90a', 'vgpr', [12], 24],
  ['gfx90a', 'vgpr', [256], 512],
  ['gfx1030', 'vgpr', [12], 24],
  ['gfx908', 'arch_vgpr,accum_vgpr', ['40,40'], 40],
  ['gfx942', 'arch_vgpr,accum_vgpr', ['44,20'], 64],
  ['gfx942', 'arch_vgpr,accum_vgpr', ['128,384'], 512],
  ['gfx942', 'VGPR_Count', [44], 44, true],
  ['gfx1100', 'arch_vgpr,accum_vgpr', ['48,0'], 48],
  ['gfx950', 'arch_vgpr,accum_vgpr', ['64,0', '12,0'], 128],
  ['gfx950', 'arch_vgpr,accum_vgpr', ['64,0', '12,4'], 64],
  ['gfx950', 'arch_vgpr,accum_vgpr', ['64,0'], 64, true],
  ['gfx950', 'arch_vgpr,accum_vgpr', ['16,0'], 16],
]) {
  test(`on ${arch}, ${headings} of ${rows.join(' and ')} is ${allocation} registers`, async () => {
    const { kernels, warnings } = await inspect(formatRocprofV1Csv(headings, ...rows), { arch });
    const [{ kernel, reported, uncertain }] = kernels;
    assert.deepEqual(
      [reported.registers, uncertain, warnings.length],
      [allocation, isUncertain, isUncertain ? 1 : 0],
    );
    assert.ok(occupancy(arch, kernel).blocksPerSm > 0);
  });
}

test('halving is ruled out by a launch that could not have run with twice the registers', async () => {
  const text = formatRocprofV1Csv('arch_vgpr,accum_vgpr', '128,0').replace(',256,', ',1024,');
  assert.deepEqual((await inspect(text, { arch: 'gfx950' })).warnings, []);
});

test('SGPRs that are rounded above the limit still launch', async () => {
  for (const [arch, sgprs] of [
    ['gfx942', 112],
    ['gfx1100', 128],
  ]) {
    const { kernel } = await readFirstLaunch(
      formatRocprofV1Csv('arch_vgpr,accum_vgpr', '8,0').replace(',32,', `,${sgprs},`),
      { arch },
    );
    assert.ok(occupancy(arch, kernel).blocksPerSm > 0);
  }
});

test('with no GPU named, the warning says how to name one', async () => {
  const result = await inspect(formatRocprofV1Csv('vgpr', 12));
  assert.deepEqual([result.kernels[0].arch, getWarningCodes(result)], [null, ['unknown-gpu']]);
  assert.match(result.warnings[0].message, /agent_info\.csv/);
  assert.match(
    (await inspect(formatAgentCsv(['gfx942', 304]))).warnings[0].message,
    /lists a run's GPUs/,
  );
});

test('an Agent_Id finds its GPU in the agent list of its run, in each ID format', async () => {
  for (const id of ['5', 'Agent 2', 'GPU 1']) {
    const { kernels } = await inspect([
      createFile('out/7_counter_collection.csv', COUNTERS.replaceAll('Agent 2', id)),
      createFile('out/7_agent_info.csv', formatAgentCsv(['gfx942', 304], ['gfx1100', 96])),
      createFile('out/8_agent_info.csv', formatAgentCsv(['gfx90a', 104], ['gfx90a', 104])),
    ]);
    assert.deepEqual(
      kernels.map(({ device }) => device),
      [{ arch: 'gfx1100', multiProcessorCount: 48 }],
    );
  }
});

test('a trace and the counters of one run are not counted twice', async () => {
  const trace = joinLines(
    'Kind,Agent_Id,Kernel_Name,Start_Timestamp,End_Timestamp,Group_Segment_Size,Workgroup_Size_X,Workgroup_Size_Y,Workgroup_Size_Z,Grid_Size_X,Grid_Size_Y,Grid_Size_Z',
    'KERNEL_DISPATCH,1,late,9,10,100,64,4,1,650,8,1',
    'KERNEL_DISPATCH,1,early,1,2,100,64,4,1,650,8,1',
  );
  const alone = await inspect(trace, { arch: 'gfx942' });
  assert.deepEqual(
    [alone.kernels[0].name, alone.kernels[0].grid, alone.kernels[0].kernel, getWarningCodes(alone)],
    ['early', [11, 2, 1], { blockSize: 256, dynamicShared: 100 }, ['lacks-registers']],
  );
  const both = await inspect([
    createFile('7_kernel_trace.csv', trace),
    createFile('7_counter_collection.csv', COUNTERS),
  ]);
  assert.deepEqual(
    both.kernels.map(({ file }) => file),
    ['7_counter_collection.csv'],
  );
});

test("rocprof-compute's directory gives its merged passes once, on the GPU in sysinfo.csv", async () => {
  const formatPassesCsv = (lastColumn) =>
    joinLines(
      `Grid_Size,Workgroup_Size,LDS_Per_Workgroup,Arch_VGPR,Accum_VGPR,Kernel_Name,${lastColumn}`,
      '1024,256,512,12,4,k,1',
    );
  for (const [column, key] of [
    ['Kernel_ID', 'staticShared'],
    ['SQ_WAVES', 'dynamicShared'],
  ]) {
    const { kernels } = await inspect([
      createFile('MI300/SQ_LEVEL_WAVES.csv', formatPassesCsv(column)),
      createFile('MI300/pmc_perf.csv', formatPassesCsv(column)),
      createFile(
        'MI300/sysinfo.csv',
        joinLines('workload_name,hostname,gpu_arch,cu_per_gpu', 'run,secret,gfx942,228'),
      ),
    ]);
    assert.deepEqual(
      kernels.map(({ device, kernel }) => [device, kernel[key]]),
      [[{ arch: 'gfx942', multiProcessorCount: 228 }, 512]],
    );
  }
});

test('a malformed row is reported, and the rest is read', async () => {
  const result = await inspect(formatRocprofV1Csv('vgpr', 12, 'x', 16), { arch: 'gfx908' });
  assert.deepEqual([result.kernels.length, getWarningCodes(result)], [2, ['damaged']]);
});

const OTHER_KERNEL = { name: 'other', vgprs: 28 };
const sortKeys = (object) => Object.fromEntries(Object.entries(object).sort());

for (const [format, input] of Object.entries({
  rocpd: createDatabase(
    `${formatRocpdSql('_a', 2)} ${formatRocpdSql('_b', 1, OTHER_KERNEL)} CREATE VIEW rocpd_kernel_dispatch AS SELECT * FROM rocpd_kernel_dispatch_a`,
  ),
  JSON: formatRocprofJson(createRocprofProcess(2), createRocprofProcess(1, OTHER_KERNEL)),
  'JSON with sorted keys': formatRocprofJson(
    sortKeys(createRocprofProcess(2)),
    sortKeys(createRocprofProcess(1, OTHER_KERNEL)),
  ),
})) {
  test(`${format} gives both kinds of LDS, and the symbols of each process`, async () => {
    const result = await inspect(input);
    const { kernels, warnings } = result;
    assert.deepEqual(kernels.map(({ name, reported }) => `${name} ${reported.registers}`).sort(), [
      'blend 96',
      'blend 96',
      'other 32',
    ]);
    const { arch, grid, kernel, reported, durationMicroseconds } = kernels[0];
    assert.deepEqual(
      [
        arch,
        grid,
        kernel.staticShared,
        kernel.dynamicShared,
        reported.stack,
        durationMicroseconds,
        warnings,
      ],
      ['gfx942', [11, 2, 1], 1024, 8192, 16, 0.501, []],
    );
    assert.doesNotMatch(JSON.stringify(result), /secret/);
  });
}

test('truncated JSON gives the complete launches', async () => {
  const result = await inspect(formatRocprofJson(createRocprofProcess(3)).slice(0, -30));
  assert.deepEqual([result.kernels.length, getWarningCodes(result)], [2, ['cut-off']]);
});

test("statistics and rocprof v1's trace point to the file that has launches", async () => {
  for (const text of [
    '"Name","Calls","TotalDurationNs"\n"k",1,5\n',
    '{"traceEvents":[{"ph":"X","args":{"KernelName":"k"}}]}',
  ]) {
    assert.match((await inspect(text)).warnings[0].message, /results\.csv/);
  }
});
