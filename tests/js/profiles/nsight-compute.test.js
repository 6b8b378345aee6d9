import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csvParseRows, dsvFormat } from 'd3-dsv';
import { inspect } from '../../../web/inspect/index.js';
import { occupancy } from '../../../web/lib/index.js';
import { getWarningCodes, readCorpusBytes, readCorpusText } from '../inspect/corpus.js';
import { readSample } from './builders.js';
import { assertLaunches, LAUNCHES, readProfile } from './corpus.js';

for (const [extension, toleranceBytes] of [
  ['ncu.txt', 5],
  ['ncu.csv', 5],
  ['ncu-raw.csv', 0],
  ['ncu-raw-base.csv', 0],
]) {
  test(`Nsight Compute's ${extension} gives every launch, with Nsight's occupancy`, async () => {
    const result = await inspect(readCorpusBytes(`profiles/transformer.${extension}.gz`));
    assertLaunches(result, toleranceBytes);
    assert.deepEqual(
      result.kernels.map(({ kernel, reported }) => [
        kernel.clusterSize ?? 0,
        reported.waves,
        reported.activeWarps,
      ]),
      LAUNCHES.map((launch) => [launch.cluster_size, launch.waves, launch.active_warps]),
    );
    assert.equal(result.kernels[1].name, 'nvjet_sm90_tst_256x128_64x4_1x2_h_bz_coopA_TNT');
    assert.equal(
      result.kernels[0].durationMicroseconds,
      extension.includes('raw') ? 13.152 : undefined,
    );
  });
}

const toGermanNumber = (cell) =>
  /^[\d.,]+$/.test(cell)
    ? cell.replace(/[.,]/g, (separator) => (separator === '.' ? ',' : '.'))
    : cell;
const toSpreadsheetNumber = (cell) =>
  /^[\d.,]+$/.test(cell) ? String(Number(cell.replaceAll(',', ''))) : cell;
const createCsvRewriter = (delimiter, convertCell) => (text) =>
  dsvFormat(delimiter).formatRows(csvParseRows(text).map((row) => row.map(convertCell)));

for (const [variant, rewriteCsv] of Object.entries({
  "ncu's messages and the program's output": (text) =>
    `==PROF== Connected, "pid" 7\nloss: 0.3\n${text}==PROF== Disconnected\n`,
  'semicolons and decimal commas': createCsvRewriter(';', toGermanNumber),
  "tabs and a spreadsheet's numbers": createCsvRewriter('\t', toSpreadsheetNumber),
  'a title, a second row of units and a total': (text) =>
    `Run 4\n\n${text.replace('\n', '\n,,,,,[-]\n')}Total,,,,63\n`,
  'other spellings of the headings': (text) =>
    text.replace(/.*/, (header) =>
      header.toUpperCase().replaceAll('_', ' ').replaceAll('","', ' "," '),
    ),
  'UTF-16 and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'CI timestamps': (text) => text.replace(/^(?=.)/gm, '2025-03-04T10:15:00.1234567Z '),
  'a space after each comma': (text) => text.replaceAll('","', '", "'),
})) {
  test(`Nsight Compute's CSV with ${variant}`, async () => {
    for (const extension of ['ncu.csv', 'ncu-raw.csv', 'ncu-raw-base.csv'])
      assertLaunches(await inspect(rewriteCsv(readProfile(extension))), 5);
  });
}

test("Nsight Compute's text from CI, in German numbers, with advice that looks like a metric", async () => {
  const text = readProfile('ncu.txt')
    .replace(/ [\d.,]+$/gm, (number) => ` ${toGermanNumber(number.trim())}`)
    .replaceAll('Section: Launch', 'OPT Try another\n block size of 256\n Section: Launch')
    .replace(/^/gm, '2025-03-04T10:15:00.1234567Z \x1b[0m');
  assertLaunches(await inspect(text), 5);
});

test('a build log and a report in one text give both', async () => {
  const { kernels } = await inspect(readCorpusText('derived/docker.log') + readProfile('ncu.txt'));
  assert.equal(kernels.length, 12 + LAUNCHES.length);
});

const formatReport = (
  metrics,
  header = 'k (264, 1, 1)x(64, 1, 1), Context 1, Stream 7, Device 0, CC 9.0',
) =>
  [
    header,
    'Registers Per Thread register/thread 16',
    'Static Shared Memory Per Block byte/block 0',
    'Duration usecond 2.5',
    ...metrics,
  ].join('\n');
const formatDynamicShared = (kilobytes) =>
  `Dynamic Shared Memory Per Block Kbyte/block ${kilobytes}`;
const formatActiveWarps = (count) => `Theoretical Active Warps per SM warp ${count}`;

test("where the rounding interval spans an occupancy step, the report's active warps select the size", async () => {
  // Five blocks fit up to 45,568 bytes each, which prints as 45.57, as does 45,572.
  for (const [blocks, isInRange] of [
    [5, (bytes) => bytes <= 45568],
    [4, (bytes) => bytes > 45568],
  ]) {
    const [{ kernel, reported }] = (
      await inspect(formatReport([formatDynamicShared('45.57'), formatActiveWarps(2 * blocks)]))
    ).kernels;
    assert.ok(isInRange(kernel.dynamicShared) && Math.abs(kernel.dynamicShared - 45570) <= 5);
    assert.equal(reported.sharedIsRounded, true);
  }
});

test('barriers and a carve-out are inferred where they are the limiter, and any other mismatch is a warning', async () => {
  const readKernel = async (...metrics) => (await inspect(formatReport(metrics))).kernels[0].kernel;
  assert.equal(
    (await readKernel(formatDynamicShared(0), 'Block Limit Barriers block 4', formatActiveWarps(8)))
      .barriers,
    16,
  );
  const withCarveout = await readKernel(
    formatDynamicShared('15.36'),
    'Shared Memory Configuration Size Kbyte 65.54',
    formatActiveWarps(8),
  );
  assert.equal(occupancy('sm_90', withCarveout).blocksPerSm, 4);
  assert.deepEqual(
    getWarningCodes(await inspect(formatReport([formatDynamicShared(0), formatActiveWarps(6)]))),
    ['profile-differs'],
  );
});

test('an older report, which has no shapes and no architecture, uses the arch option', async () => {
  const old = formatReport(
    [formatDynamicShared(0), 'Block Size 64', 'Grid Size 1,200'],
    'k(int), 2021-Mar-04 10:15:00, Context 1, Stream 7',
  );
  const [{ name, arch, grid, durationMicroseconds }] = (await inspect(old, { arch: 'sm_86' }))
    .kernels;
  assert.deepEqual(
    [name, arch, grid, durationMicroseconds],
    ['k(int)', 'sm_86', [1200, 1, 1], 2.5],
  );
  const unnamed = await inspect(old);
  assert.deepEqual([unnamed.kernels[0].arch, getWarningCodes(unnamed)], [null, ['unknown-gpu']]);
});

test('kilobyte values without their unit are not read as bytes', async () => {
  const result = await inspect(readProfile('ncu-raw.csv').replace(/\n.*/, ''));
  assert.ok(result.kernels.every(({ kernel }) => kernel.dynamicShared === 0));
  assert.ok(getWarningCodes(result).includes('incomplete-profile'));
});

test('a report without launch statistics names the section to add', async () => {
  const { kernels, warnings } = await inspect(formatReport([]).replace(/Registers.*/, ''));
  assert.deepEqual(kernels, []);
  assert.match(warnings[0].message, /--section LaunchStats/);
});

test('a report with no durations says how to get them', async () => {
  const { warnings } = await inspect(readProfile('ncu.txt'));
  assert.match(warnings[0].message, /--metrics gpu__time_duration\.sum/);
});

test('achieved occupancy is a fraction, under its label, its name or both', async () => {
  const name = 'sm__warps_active.avg.pct_of_peak_sustained_active';
  for (const label of ['Achieved Occupancy', name, `Achieved Occupancy (${name})`]) {
    const csv = `ID,Kernel Name,Block Size,Metric Name,Metric Unit,Metric Value
0,k,"(64, 1, 1)",Registers Per Thread (launch__registers_per_thread),register/thread,16
0,k,"(64, 1, 1)",${label},%,41.25\n`;
    for (const text of [formatReport([formatDynamicShared(0), `${label} % 41.25`]), csv]) {
      assert.equal((await inspect(text)).kernels[0].reported.achievedOccupancy, 0.4125);
    }
  }
});

test('a summary gives each invocation, however it is grouped', async () => {
  const text = String(readSample('ncu-summary.txt'));
  const perGpu = `Device 0, CC 8.9\n${text.replaceAll(' Device 0, CC 8.9,', '')}`;
  const older = text.replace(
    / \(1400.*x\((\d+).*Invocations (\d+)/g,
    ', Block Size $1, Grid Size 1400, Device 0, $2 invocations ',
  );
  for (const variant of [text, perGpu, older]) {
    const { kernels } = await inspect(variant, { arch: 'sm_89' });
    const rows = kernels.map(({ name, grid, kernel }) => [
      name,
      grid,
      kernel.blockSize,
      kernel.registers,
    ]);
    assert.deepEqual(rows, [
      ...Array(12).fill(['relax_grid(float *, int)', [1400, 1, 1], 256, 72]),
      ...Array(3).fill(['paint(float *, int)', [1400, 1, 1], 128, 20]),
    ]);
  }
  assert.equal((await inspect(perGpu)).kernels[0].arch, 'sm_89');
});

test('a summary of differing launches gives their maximum resource usage and mean duration', async () => {
  const start = '7,k,"(64, 1, 1)","(9, 1, 1)",0,9.0,2';
  const result =
    await inspect(`Process ID,Kernel Name,Block Size,Grid Size,Device,CC,Invocations,Metric Name,Metric Unit,Minimum,Maximum,Average
${start},Registers Per Thread,register/thread,16.00,16.00,16.00
${start},Static Shared Memory Per Block,byte/block,0.00,0.00,0.00
${start},Dynamic Shared Memory Per Block,byte/block,0.00,512.00,256.00
${start},Duration,us,1.00,3.00,2.00\n`);
  assert.deepEqual(
    result.kernels.map(({ kernel, durationMicroseconds }) => [
      kernel.dynamicShared,
      durationMicroseconds,
    ]),
    [
      [512, 2],
      [512, 2],
    ],
  );
  assert.match(result.warnings[0].message, /differ in registers or shared memory/);
});

test('a text summary of differing launches gives their maximum registers', async () => {
  const text = String(readSample('ncu-summary.txt')).replace(/72\.00 +72\.00 +72\.00/, '64 80 72');
  const result = await inspect(text);
  assert.equal(result.kernels[0].kernel.registers, 80);
  assert.match(result.warnings[0].message, /differ in registers or shared memory/);
});

test('a summary of more launches than the limit is rejected', async () => {
  const text = String(readSample('ncu-summary.txt')).replace(
    'Invocations 12',
    'Invocations 4000000000',
  );
  await assert.rejects(inspect(text), { code: 'too-many-kernels' });
});

test('a report with only the register metric gives a launch whose shared memory is unset', async () => {
  const result = await inspect(readSample('ncu-metrics-only.txt'));
  assert.deepEqual(result.kernels[0].kernel, { blockSize: 256, registers: 88 });
  assert.deepEqual(getWarningCodes(result), ['incomplete-profile', 'no-durations']);
});

test('a failed launch gives a failed-launch warning', async () => {
  assert.deepEqual(getWarningCodes(await inspect(readSample('ncu-failed-launch.txt'))), [
    'failed-launch',
    'no-kernels',
  ]);
  const { warnings } = await inspect(
    '==PROF== Connected to process 7\n==WARNING== No kernels were profiled.\n',
  );
  assert.match(warnings[0].message, /profiled no launch/);
});

test("a notebook's output is read as a log", async () => {
  const notebook = JSON.parse(readSample('ncu-notebook.ipynb'));
  const log = readCorpusText('derived/docker.log');
  const createStreamOutput = (text) => ({ output_type: 'stream', text });
  notebook.cells.push({
    cell_type: 'code',
    outputs: [createStreamOutput(log.slice(0, 300)), createStreamOutput([log.slice(300)])],
  });
  const { kernels } = await inspect(JSON.stringify(notebook));
  assert.equal(kernels.length, 1 + 12);
  assert.deepEqual(kernels.find(({ grid }) => grid).kernel, {
    blockSize: 256,
    registers: 80,
    staticShared: 512,
    dynamicShared: 0,
  });
  assert.match((await inspect('{"nbformat": 4, "cells": []}')).warnings[0].message, /notebook/);
});

test('digit group separators of any locale are parsed, in UTF-8 or Windows-1252', async () => {
  const french = readSample('ncu-windows-1252.csv');
  const replaceNumber = (number, encoding) =>
    Buffer.from(french.toString('latin1').replace('213\xa0188', number), encoding);
  for (const bytes of [
    french,
    replaceNumber('213\x92188', 'latin1'),
    ...['213’188', "213'188", '213\u202f188', '2,13,188', '213.188'].map((number) =>
      replaceNumber(number),
    ),
  ]) {
    assert.equal((await inspect(bytes)).kernels[0].kernel.dynamicShared, 213188);
  }
});

test('another table in the middle of the CSV, as --print-details all has, is skipped', async () => {
  const otherTable = '"GPU ID","GPU Name","NUMA ID","CPU Affinity"\n"1","NVIDIA H200","0","0-15"\n';
  assertLaunches(
    await inspect(readProfile('ncu.csv').replace(/^.*"Grid Size","",.*\n/m, `${otherTable}$&`)),
    5,
  );
});
