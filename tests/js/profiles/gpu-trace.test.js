import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csvParse } from 'd3-dsv';
import { inspect } from '../../../web/inspect/index.js';
import { getDevice, occupancy } from '../../../web/lib/index.js';
import { getWarningCodes } from '../inspect/corpus.js';
import { formatNsysRow, NSYS_HEADER, readSample } from './builders.js';

const COLUMNS = String(readSample('nsys-trace.txt'));
const NVPROF = String(readSample('nvprof-trace.txt'));
const formatCsv = (...rows) => `${[NSYS_HEADER, ...rows].join('\n')}\n`;
const summarizeRecord = ({ name, arch, grid, kernel, durationMicroseconds }) => [
  name,
  arch,
  grid,
  Object.values(kernel),
  durationMicroseconds,
];
const readSummaries = async (text) => (await inspect(text)).kernels.map(summarizeRecord);

const MEMCPY_ROW =
  '50,900,6,,,,,,,None,None,None,4.194,Tesla T4 (0),1,7,[CUDA memcpy Host-to-Device]';
const SUMMARY =
  'Time (%),Total Time (ns),Instances,Avg,Med,Min,Max,StdDev,GridXYZ,BlockXYZ,Name\n100.0,2500,1,1,1,1,1,1,640 2 1,64 1 1,k\n';
const formatTable = (text) =>
  text
    .replace(
      /^.+$/gm,
      (line) =>
        `| ${line.replace(/"k.*"/, 'k(int; int)').replaceAll(',', ' | ').replace(';', ',')} |\n+---+`,
    )
    .replace(/\n\+---\+(?=[\s\S]*\n\+---\+)/g, '');

for (const [format, text] of Object.entries({
  CSV: formatCsv(MEMCPY_ROW, formatNsysRow()),
  'CSV between other reports': SUMMARY + formatCsv(formatNsysRow()) + SUMMARY,
  'a table': formatTable(formatCsv(MEMCPY_ROW, formatNsysRow())),
  JSON: JSON.stringify(csvParse(formatCsv(MEMCPY_ROW, formatNsysRow()))),
  'CSV with semicolons and decimal commas': formatCsv(formatNsysRow({ name: 'NAME' }))
    .replaceAll(',', ';')
    .replaceAll('.', ',')
    .replace('2500', '2.500')
    .replace('NAME', 'k(int, int)'),
  'CSV that pandas saved': formatCsv(
    formatNsysRow().replace('640,2,1,64,1,1,40', '640.0,2.0,1.0,64.0,1.0,1.0,40.0'),
  ),
  'CSV with a unit in each cell': formatCsv(
    formatNsysRow({ staticSize: '0 B', dynamicSize: '0 B' }).replace('2500', '2.500 μs'),
  ).replace(/ \(..\)/g, ''),
})) {
  test(`Nsight Systems' trace as ${format}`, async () => {
    const { kernels, warnings } = await inspect(text);
    assert.deepEqual(kernels.map(summarizeRecord), [
      ['k(int, int)', 'sm_75', [640, 2, 1], [64, 40, 0, 0], 2.5],
    ]);
    assert.deepEqual(
      warnings.filter(({ code }) => code !== 'rounded-shared'),
      [],
    );
  });
}

test("Nsight Systems' columns, also when they were pasted, quoted or localised", async () => {
  for (const text of [
    COLUMNS,
    COLUMNS.replace(/ +/g, ' '),
    COLUMNS.replaceAll(' ', '\u00a0'),
    COLUMNS.replace(/^/gm, '#12 3.400 '),
    COLUMNS.replace(/(?<=\d)[.,](?=\d)/g, (separator) => (separator === '.' ? ',' : '.')),
    `${COLUMNS}\n Time  Total  Count\n ----  -----  -----\n 1 2 3 4 5 6 7 8 9 10 11 12 GPU (0) 1 7 other\n`,
  ]) {
    assert.deepEqual(await readSummaries(text), [
      ['smooth(float *, int)', 'sm_86', [640, 1, 1], [256, 56, 0, 0], 812.4],
    ]);
  }
});

test('a truncated cell leaves its value unknown', async () => {
  const result = await inspect(COLUMNS.replace('640', '117…'));
  assert.deepEqual(
    [result.kernels[0].grid, getWarningCodes(result)],
    [undefined, ['incomplete-profile', 'rounded-shared']],
  );
});

test('sizes rounded to megabytes mark a launch uncertain only where they change its occupancy', async () => {
  const readLaunch = async (sizes) => (await inspect(formatCsv(formatNsysRow(sizes)))).kernels[0];
  const certain = await readLaunch({ dynamicSize: '0.025' });
  assert.deepEqual(
    [certain.kernel.dynamicShared, certain.reported.sharedIsRounded, certain.uncertain],
    [25000, true, undefined],
  );
  // Two blocks of up to 32 KiB fit on a T4.
  const uncertain = await readLaunch({ dynamicSize: '0.033' });
  assert.deepEqual(
    [uncertain.kernel.dynamicShared, uncertain.reported.dynamicShared, uncertain.uncertain],
    [32768, 33000, true],
  );
  // The T4's maximum of 65,536 bytes prints as 0.066 MB, which would not launch.
  const full = await readLaunch({ dynamicSize: '0.066' });
  assert.deepEqual([occupancy('sm_75', full.kernel).blocksPerSm, full.uncertain], [1, undefined]);
});

test('bytes and kibibytes are exact', async () => {
  for (const [unit, staticSize] of [
    [' (B)', '1000'],
    ['', '"1,000"'],
    [' (KiB)', '0.977'],
  ]) {
    const { kernels, warnings } = await inspect(
      formatCsv(formatNsysRow({ staticSize, dynamicSize: 0 })).replaceAll(' (MB)', unit),
    );
    assert.deepEqual([kernels[0].kernel.staticShared, warnings], [1000, []]);
  }
});

test('a malformed row or a truncated file is reported, and the rest is read', async () => {
  const malformed = await inspect(
    formatCsv(
      formatNsysRow(),
      formatNsysRow({ staticSize: '"0.0' }),
      formatNsysRow({ staticSize: 'n/a' }),
      formatNsysRow(),
    ),
  );
  assert.equal(malformed.kernels.length, 2);
  assert.match(malformed.warnings[0].message, /line 3 and 1 more/);
  const truncated = await inspect(formatCsv(formatNsysRow()) + formatNsysRow().slice(0, 18));
  assert.deepEqual([truncated.kernels.length, getWarningCodes(truncated)[0]], [1, 'cut-off']);
});

test('an unknown GPU is named in the warning, and the device option replaces it', async () => {
  const text = formatCsv(formatNsysRow({ device: 'NVIDIA Graphics Device (0)' }));
  assert.match((await inspect(text)).warnings[0].message, /"NVIDIA Graphics Device"/);
  assert.equal(
    getDevice((await inspect(text, { device: 'RTX 4090' })).kernels[0].device).multiProcessorCount,
    128,
  );
});

const NVPROF_LAUNCHES = [
  ['advect(float*, int)', 'sm_70', [900, 1, 1], [256, 64, 4096, 0], 410.2],
  ['reduce_max(float*)', 'sm_70', [80, 1, 1], [512, 21, 0, 0], 35.1],
];
const NVPROF_CSV = `==700== Profiling result:
"Start","Duration","Grid X","Grid Y","Grid Z","Block X","Block Y","Block Z","Registers Per Thread","Static SMem","Dynamic SMem","Size","Device","Context","Stream","Name"
ms,ms,,,,,,,,KB,B,MB,,,,
201.1,1.200000,,,,,,,,,,8.000000,"Tesla V100-SXM2-16GB (0)","1","7","[CUDA memcpy HtoD]"
202.4,0.410200,900,1,1,256,1,1,64,4.000000,0,,"Tesla V100-SXM2-16GB (0)","1","7","advect(float*, int) [115]"
202.9,0.035100,80,1,1,512,1,1,21,0.000000,0,,"Tesla V100-SXM2-16GB (0)","1","7","reduce_max(float*) [118]"
`;

test("nvprof's kilobytes are 1024 bytes, in text and in CSV", async () => {
  const unifiedMemory = NVPROF.replace(/(Stream|1 {9}7) /g, (start) => `${start} - - `);
  for (const text of [NVPROF, unifiedMemory, NVPROF_CSV, NVPROF_CSV.replace(/,(?! )/g, '\t')]) {
    assert.deepEqual(await readSummaries(text), NVPROF_LAUNCHES);
  }
  assert.equal(getWarningCodes(await inspect(NVPROF_CSV.replace(/^ms.*\n/m, '')))[0], 'damaged');
});

test("nvprof's truncated device name gives only the properties that all matching GPUs share", async () => {
  const readLaunchOnDevice = async (device) =>
    (await inspect(NVPROF.replaceAll('Tesla V100-SXM2', device))).kernels[0];
  const pascal = await readLaunchOnDevice('GeForce GTX 108');
  assert.deepEqual([pascal.name, pascal.device], ['advect(float*, int)', { arch: 'sm_61' }]);
  assert.equal((await readLaunchOnDevice('Tesla T4 (0)')).device, 'Tesla T4');
  assert.equal((await readLaunchOnDevice('NVIDIA GeForce ')).arch, null);
});

test('the warning for a summary names the command that prints launches', async () => {
  assert.match((await inspect(SUMMARY)).warnings[0].message, /--report cuda_gpu_trace/);
  assert.match(
    (await inspect('==700== Profiling result:\n Type Time(%) Time Calls\n')).warnings[0].message,
    /--print-gpu-trace/,
  );
});
