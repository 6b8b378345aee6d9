// Profiles beside builds, and the summaries. An H200 has 65,536 registers for 2,048 threads.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csvParse } from 'd3-dsv';
import { inspect } from '../../../web/inspect/index.js';
import {
  COLUMNS,
  filterRows,
  judge,
  reportCsv,
  reportRows,
  sortRows,
  summaryByTemplate,
  tableNotes,
  totalsByKernel,
} from '../../../web/report/index.js';
import { createPtxasLog, createTrace } from '../command/command.js';

const readRecords = async (...texts) =>
  (await inspect(texts.map((text, i) => new File([text], `${i}`)))).kernels;
const readRows = async (...texts) => reportRows(await readRecords(...texts));

const TILE = '_ZN2ns4tileILj64ELb1EEEvPKf';

for (const name of [
  TILE,
  'void ns::tile<64u, true>(float const*)',
  'void ns::tile<(unsigned int)64, (bool)1>(const float *)',
  'void tile<64, 1>(const float *)',
  'tile',
]) {
  test(`a launch of ${name} finds its compiled kernel`, async () => {
    const log = createPtxasLog(
      { name: TILE, arch: 'sm_90a', registers: 64, spills: 8, shared: 1024 },
      { name: TILE.replace('64', '32'), arch: 'sm_90a' },
    );
    const [row, ...rest] = await readRows(
      log,
      createTrace({ name, registers: 64, block: 512, shared: 3072 }),
    );
    assert.deepEqual(
      [
        row.record.name,
        row.target,
        row.blockSize,
        row.kernel.dynamicShared,
        row.spills,
        row.launches.count,
        row.occupancy,
      ],
      [TILE, 'sm_90a', 512, 2048, 8, 1, 0.5],
    );
    assert.deepEqual(
      rest.map((other) => other.blockSize),
      [null],
    );
  });
}

test("the build's registers take precedence over an older profile's, and other targets take its launches", async () => {
  const log = createPtxasLog({ arch: 'sm_90', registers: 128 }, { arch: 'sm_80', registers: 64 });
  const launches = [256, 512, 512].map((block, grid) => ({
    name: 'step',
    registers: 32,
    block,
    grid: grid + 1,
  }));
  const rows = await readRows(log, createTrace(...launches));
  assert.deepEqual(
    rows.map((row) => `${row.target} ${row.blockSize} ${row.occupancy}`),
    ['sm_90 256 0.25', 'sm_90 512 0.25', 'sm_90 512 0.25', 'sm_80 256 0.5', 'sm_80 512 0.5'],
  );
});

test("static shared memory that grows inside a trace's sum is not passed", async () => {
  const trace = createTrace({ name: 'step', registers: 32, shared: 40000 });
  const [baseline, rows] = await Promise.all(
    [0, 30000].map((shared) => readRows(createPtxasLog({ arch: 'sm_90', shared }), trace)),
  );
  assert.equal(judge(rows, { baseline }).findings[0].code, 'unknown');
});

test('the slowest kernel comes first, though another has the longest shape', async () => {
  const rows = await readRows(
    createTrace(
      { name: 'once', dur: 40 },
      { name: 'twice', dur: 25 },
      { name: 'twice', dur: 35, grid: 7 },
    ),
  );
  assert.deepEqual(
    rows.map((row) => row.launches.microseconds),
    [35, 25, 40],
  );
  const { groups } = totalsByKernel(rows);
  assert.deepEqual(
    groups.map(({ name, share, count }) => [name, share, count]),
    [
      ['twice', 0.6, 2],
      ['once', 0.4, 1],
    ],
  );
  assert.deepEqual(filterRows(rows, groups[0].query), groups[0].rows);
});

test('each profile has its own shares', async () => {
  const rows = await readRows(createTrace('a', 'b'), createTrace('a'));
  assert.deepEqual(rows.map((row) => row.launches.share).sort(), [0.5, 0.5, 1]);
});

test('the filter "tail" finds the rows that are marked so', async () => {
  // 132 SMs hold three blocks each.
  const rows = await readRows(
    createTrace({ name: 'full', grid: 396 }, { name: 'over', grid: 397 }),
  );
  assert.deepEqual(
    ['tail', '-tail'].map((query) => filterRows(rows, query).map(({ name }) => name)),
    [['over'], ['full']],
  );
});

test('achieved occupancy is averaged by time', () => {
  const createLaunch = (achievedOccupancy, durationMicroseconds) => ({
    name: 'k',
    arch: 'sm_90',
    kernel: { blockSize: 256 },
    reported: { achievedOccupancy },
    durationMicroseconds,
  });
  assert.equal(reportRows([createLaunch(0.25, 3), createLaunch(0.75, 1)])[0].achieved, 0.375);
});

test('templates are summed by target, and each query selects its rows', async () => {
  const small = { name: TILE.replace('64', '32'), registers: 128, spills: 4 };
  const rows = await readRows(
    createPtxasLog({ name: TILE }, small, { name: TILE, arch: 'sm_90' }, {}),
  );
  const { groups } = summaryByTemplate(rows);
  const { name, target, count, registers, occupancy, withSpills, withStack } = groups[0];
  assert.deepEqual(
    [groups.length, name, target, count, registers, occupancy, withSpills, withStack],
    [3, 'ns::tile', 'sm_80', 2, { min: 32, max: 128 }, { min: 0.25, max: 1 }, 1, 1],
  );
  for (const group of groups) assert.deepEqual(filterRows(rows, group.query), group.rows);
  assert.equal(filterRows(rows, 'stack>0').length, 1);
});

test('"Block" sorts the best sizes too', async () => {
  const rows = await readRows(
    createPtxasLog(...[32, 70, 40, 168].map((registers) => ({ name: `k${registers}`, registers }))),
  );
  const sizes = sortRows(rows, 'block').map((row) => row.bestBlockSize);
  assert.ok(new Set(sizes).size > 1);
  assert.deepEqual(
    sizes,
    sizes.toSorted((a, b) => a - b),
  );
});

test('CSV names the GPU, the units and every tied limiter, and always has its header', async () => {
  const lines = [
    ...reportCsv(await readRows(createTrace({ name: 'k', registers: 32, block: 256 }))),
  ];
  const [{ device, limiters, sizeUnit }] = csvParse(lines.join(''));
  assert.deepEqual([limiters, sizeUnit], ['warps registers', 'bytes']);
  assert.match(device, /H200/);
  assert.deepEqual([...reportCsv([])], lines.slice(0, 1));
});

test("a log's row has unknown tensor memory, if the target has it", async () => {
  const log = createPtxasLog({ arch: 'sm_100a' }, { arch: 'sm_100' });
  const rows = reportRows(await readRecords(log), { blockSize: 256, dynamicShared: 0 });
  assert.deepEqual(
    rows.map((row) => [row.target, row.isBestCase, /tensor memory/.test(row.notes)]).sort(),
    [
      ['sm_100', false, false],
      ['sm_100a', true, true],
    ],
  );
});

test('an assumed tensor memory allocation is not shown as an upper bound', () => {
  const kernel = { registers: 12, maxThreads: 128, usesTensorMemory: true };
  const rows = reportRows([{ name: 'k', arch: 'sm_100a', reported: {}, kernel }]);
  assert.equal(COLUMNS.find(({ key }) => key === 'occupancy').text(rows[0]), '~6.25%');
  assert.match(tableNotes(rows).join(' '), /With fewer columns, more blocks may fit/);
});
