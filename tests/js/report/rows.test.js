// The report model. On sm_80, 65,536 registers serve 2,048 threads, and 164 KiB all the blocks.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csvParse } from 'd3-dsv';
import { inspect } from '../../../web/inspect/index.js';
import { occupancy } from '../../../web/lib/index.js';
import {
  COLUMNS,
  columnsFor,
  filterRows,
  reportCsv,
  reportRows,
  sortRows,
} from '../../../web/report/index.js';
import { shortenName } from '../../../web/report/names.js';
import { escapeControls } from '../../../web/util/escape.js';
import { readCorpusBytes, readCorpusText } from '../inspect/corpus.js';
import { createKernelFromRow, readVectors } from '../support/vectors.js';

const createRecord = (name, kernel, rest) => ({
  name,
  arch: 'sm_80',
  reported: {},
  kernel: { staticShared: 0, ...kernel },
  ...rest,
});
const createRow = (kernel, rest, options) =>
  reportRows([createRecord('k', kernel, rest)], options)[0];
const formatCell = (row, key) => COLUMNS.find((column) => column.key === key).text(row);
const joinNames = (rows) => rows.map((row) => row.name).join(' ');
const readRows = async (name, options) =>
  reportRows((await inspect(readCorpusBytes(name))).kernels, options);

test("known launches get the CUDA header's blocks per SM, and equal ones share an assessment", () => {
  const vectors = readVectors('nvidia/occupancy').filter((row) => row.carveout < 0);
  const records = vectors.map((row) =>
    createRecord('k', createKernelFromRow(row), { arch: row.arch }),
  );
  const rows = reportRows([...records, ...structuredClone(records)]);
  for (const [i, row] of vectors.entries()) {
    assert.equal(rows[i].verdict.blocksPerSm, row.blocks_per_sm);
    assert.equal(rows[i + vectors.length].assessment, rows[i].assessment);
  }
});

test('a long run of nearly equal kernels gets an assessment each', () => {
  const records = Array.from({ length: 100_000 }, (_, i) =>
    createRecord('k', { blockSize: 32, dynamicShared: i }),
  );
  assert.ok(reportRows(records).every((row, i) => row.kernel.dynamicShared === i));
});

test('kernels with the same numbers under other keys are kept apart', () => {
  const kernels = [
    { registers: 128 },
    { barriers: 128 },
    { blockSize: [16, 8] },
    { blockSize: [8, 16] },
  ];
  const rows = reportRows(kernels.map((kernel) => createRecord('k', kernel)));
  assert.equal(new Set(rows.map((row) => row.assessment)).size, 4);
});

test("with no block size, a row has the occupancy of the CUDA header's best size, as a best case", () => {
  const vectors = readVectors('nvidia/best-block-size').filter(
    (row) => row.block_size_limit % 32 === 0 && row.carveout < 0 && !row.dynamic_shared_per_thread,
  );
  assert.ok(vectors.length > 100);
  for (const vector of vectors) {
    const kernel = {
      ...createKernelFromRow(vector),
      blockSize: undefined,
      maxThreads: vector.block_size_limit || undefined,
    };
    const row = createRow(kernel, { arch: vector.arch });
    const threads = (row.bestBlockSize ?? 0) * row.verdict.blocksPerSm;
    assert.equal(threads, vector.block_size * vector.blocks_per_sm, JSON.stringify(vector));
    assert.deepEqual([row.blockSize, row.isBestCase], [null, threads > 0]);
  }
});

test("AMD rows reach LLVM's occupancy", async () => {
  const rows = await readRows('amd/text/clang22-gfx90a.s');
  // LLVM leaves out the trap handler's SGPRs, and does not count whole workgroups.
  const comparable = rows.filter((row) => !row.shared && row.limiters[0] !== 'scalarRegisters');
  assert.ok(comparable.length > 5);
  // A SIMD of gfx90a holds 8 waves.
  for (const row of comparable)
    assert.equal(row.occupancy * 8, row.record.reported.compilerOccupancy, row.name);
});

test('what is unknown is shown as unknown', () => {
  const row = createRow({ registers: 64, staticShared: 4096 });
  assert.deepEqual(row.unknown, ['blockSize', 'dynamicShared']);
  const cells = ['shared', 'spills', 'block', 'occupancy'].map((key) => formatCell(row, key));
  assert.deepEqual(cells, ['4,096+?', '?', 'best 256', '≤50%']);
  assert.match(row.notes[0], /best occupancy that any size reaches/);
  assert.equal(occupancy(row.device, row.kernel).occupancy, 0.5);
});

test('options fill in only what is unknown, and do not modify the record', () => {
  const options = { device: 'RTX 3090', blockSize: 1024, dynamicShared: 100 };
  const specified = createRow({ registers: 32, blockSize: 32, dynamicShared: 0 }, {}, options);
  assert.deepEqual(
    [specified.target, specified.blockSize, specified.shared, specified.filled],
    ['sm_80', 32, 0, []],
  );
  const filled = createRow({ registers: 32 }, { arch: null }, options);
  assert.deepEqual(
    [filled.target, filled.device, formatCell(filled, 'occupancy')],
    ['sm_86', 'RTX 3090', '66.67%'],
  );
  assert.deepEqual([filled.filled, filled.unknown], [['target', 'blockSize', 'dynamicShared'], []]);
  assert.deepEqual(filled.record.kernel, { staticShared: 0, registers: 32 });
});

test("a device is not given to another vendor's kernel", async () => {
  const remarks = 'amd/text/remarks-clang22-gfx90a.log';
  assert.ok((await readRows(remarks, { device: 'H100' })).every((row) => row.occupancy === null));
  assert.ok((await readRows(remarks, { device: 'MI250' })).every((row) => row.occupancy > 0));
  assert.equal(createRow({ registers: 32 }, { arch: null }, { device: 'MI250' }).target, null);
});

test('a record that the core rejects gets the reason, and bad options throw', () => {
  for (const [row, reason] of [
    [createRow({}, { arch: null }), /does not name the target/],
    [createRow({}, { arch: 'sm_999' }), /unknown device "sm_999"/],
    [createRow({ waveSize: 32 }, { arch: 'gfx90a' }), /waveSize must be 64/],
  ]) {
    assert.deepEqual(
      [row.occupancy, row.gain, row.limiters, formatCell(row, 'occupancy')],
      [null, null, [], '?'],
    );
    assert.match(row.notes[0], reason);
  }
  assert.throws(() => reportRows([], { blockSize: 0 }), { code: 'invalid-value' });
  assert.throws(() => reportRows([], { device: 'nothing' }), { code: 'unknown-device' });
});

test('the gain is the smallest change', () => {
  assert.equal(
    formatCell(createRow({ registers: 33, blockSize: 1024 }), 'gain'),
    '32 registers → 100% (low spill risk)',
  );
  assert.equal(
    formatCell(createRow({ registers: 32, blockSize: 704 }), 'gain'),
    '672 threads per block → 98.44% †',
  );
  assert.equal(createRow({ registers: 32, blockSize: 256 }).gain, null);
});

test('names are read only when they are needed, and through nameOf', () => {
  const requested = [];
  const nameOf = ({ name }) => requested.push(name) && name.toUpperCase();
  const rows = reportRows(
    [createRecord('a', { registers: 32 }), createRecord('b', { registers: 64 })],
    {
      nameOf,
    },
  );
  sortRows(filterRows(rows, 'sm_80 occupancy>0'), 'gain');
  assert.deepEqual(requested, []);
  assert.equal(filterRows(rows, 'B registers>32').length, 1);
  assert.deepEqual(requested, ['b']);

  const unnamed = createRow({});
  assert.equal(unnamed.name, 'k');
  unnamed.record.displayName = 'later';
  assert.deepEqual([unnamed.name, createRow({}, { name: null }).name], ['later', '(unnamed)']);
});

test("a trace is grouped and ranked by its events' time, with Nsight's warps and waves", async () => {
  const name = 'profiles/transformer.pt.trace.json.gz';
  const events = JSON.parse(readCorpusText(name)).traceEvents.filter(({ cat }) => cat === 'kernel');
  const nsight = JSON.parse(readCorpusText('profiles/transformer.launches.json'));
  const sumDurations = (selected) => selected.reduce((sum, { dur }) => sum + dur, 0);
  const rows = await readRows(name);
  for (const [rank, row] of rows.entries()) {
    const { count, microseconds, share, grid, plan } = row.launches;
    const matching = events.filter(
      ({ name, args }) =>
        name === row.name &&
        `${args.grid}` === `${grid}` &&
        `${args.block}` === `${row.record.reported.block}` &&
        args['shared memory'] === row.shared,
    );
    assert.equal(count, matching.length);
    assert.ok(
      Math.abs(microseconds - sumDurations(matching)) +
        Math.abs(share - sumDurations(matching) / sumDurations(events)) <
        1e-6,
    );
    const getKernelTime = ({ name }) => sumDurations(events.filter((event) => event.name === name));
    assert.ok(!rank || getKernelTime(row) <= getKernelTime(rows[rank - 1]));
    const launch = nsight.find(
      (each) =>
        each.block_size === row.blockSize &&
        each.registers === row.registers &&
        each.grid_blocks === plan.blocks &&
        each.static_shared + each.dynamic_shared === row.shared,
    );
    assert.deepEqual(
      [row.occupancy * 64, plan.waves.toFixed(2)],
      [launch.active_warps, launch.waves.toFixed(2)],
    );
  }
  assert.equal(
    rows.reduce((sum, row) => sum + row.launches.count, 0),
    events.length,
  );
});

test('a tail is flagged where it matters, and needs the number of SMs', () => {
  // 132 SMs with two blocks each.
  const kernel = { registers: 32, blockSize: 1024, dynamicShared: 0 };
  const createLaunchRow = (blocks, device, options) =>
    createRow(kernel, { arch: 'sm_90', device, grid: [blocks, 1, 1] }, options);
  const waves = [1, 264, 265, 2641].map((blocks) =>
    formatCell(createLaunchRow(blocks, 'H200'), 'waves'),
  );
  assert.deepEqual(waves, ['tail <0.01', '1.00', 'tail >1.00', '10.00']);
  assert.match(createLaunchRow(265, 'H200').notes[0], /last wave has 1 block of 264/);
  assert.equal(formatCell(createLaunchRow(528, { arch: 'sm_90' }), 'waves'), '?');
  assert.equal(
    formatCell(createLaunchRow(528, { arch: 'sm_90' }, { device: 'H200' }), 'waves'),
    '2.00',
  );
});

const ROWS = reportRows(
  [
    createRecord(
      'gemm<half>',
      { registers: 128 },
      { arch: 'sm_90a', reported: { spillStores: 8 } },
    ),
    createRecord('ns::scan', { registers: 33 }, { arch: 'sm_100', reported: { spillStores: 0 } }),
    createRecord('block<8>', { registers: 16, staticShared: 49152 }),
    createRecord('lds', { registers: 16, staticShared: 65536 }, { arch: 'gfx90a' }),
    createRecord('lost', { registers: 64 }, { arch: null }),
  ],
  { blockSize: 256 },
);

for (const [query, expected] of [
  ['', 'gemm<half> ns::scan block<8> lds lost'],
  ['GEMM', 'gemm<half>'],
  ['gemm<half>', 'gemm<half>'],
  ['ns::scan', 'ns::scan'],
  ['block<8>', 'block<8>'],
  ['.*', ''],
  ['sm_90', 'gemm<half>'],
  ['sm_10', ''],
  ['target:gfx', 'lds'],
  ['-sm_90 !gfx90a -name:"lost"', 'ns::scan block<8>'],
  ['registers>64', 'gemm<half>'],
  ['regs >= 64', 'gemm<half> lost'],
  ['registers!=16 registers<=33', 'ns::scan'],
  ['shared=48k', 'block<8>'],
  ['spills>0', 'gemm<half>'],
  ['spills:?', 'block<8> lds lost'],
  ['occupancy<37.5%', 'gemm<half> lds'],
  ['occupancy:?', 'lost'],
  ['limiter:shared', 'block<8> lds'],
  ['limiter:"shared memory"', 'block<8>'],
  ['gain:registers gain>20', 'ns::scan'],
]) {
  test(`the query ${query} keeps ${expected || 'nothing'}`, () => {
    assert.equal(joinNames(filterRows(ROWS, query)), expected);
  });
}

test('an invalid query names the cause', () => {
  for (const [query, message] of [
    ['speed>3', /unknown column "speed"/],
    ['registers>', /needs a value/],
    ['registers>many', /not a number/],
    ['limiter>3', /write limiter:3/],
    ['occupancy<0.5', /in percent/],
  ]) {
    assert.throws(() => filterRows(ROWS, query), { name: 'OccupancyError', message });
  }
});

test('sorting is stable, with the unknown last either way', () => {
  assert.equal(joinNames(sortRows(ROWS, 'name')), 'block<8> gemm<half> lds lost ns::scan');
  assert.equal(joinNames(sortRows(ROWS, 'target')), 'lds block<8> gemm<half> ns::scan lost');
  assert.equal(
    joinNames(sortRows(ROWS, 'registers', true)),
    'gemm<half> lost ns::scan block<8> lds',
  );
  assert.equal(joinNames(sortRows(ROWS, 'occupancy')), 'lds gemm<half> block<8> ns::scan lost');
  assert.equal(
    joinNames(sortRows(ROWS, 'occupancy', true)),
    'ns::scan block<8> gemm<half> lds lost',
  );
  // One register of 33 is the smallest step.
  assert.equal(sortRows(ROWS, 'gain')[0].name, 'ns::scan');
  assert.equal(ROWS[0].name, 'gemm<half>');
});

test('columns for profiles and files appear only where they have content', async () => {
  const joinColumnKeys = (rows) =>
    columnsFor(rows)
      .map(({ key }) => key)
      .join(' ');
  assert.equal(
    joinColumnKeys(ROWS),
    'name target registers shared spills block occupancy llvm limiter gain',
  );
  assert.match(
    joinColumnKeys(await readRows('profiles/transformer.pt.trace.json.gz')),
    /time share launches .* waves/,
  );
  assert.match(
    joinColumnKeys([createRow({}, { file: 'a' }), createRow({}, { file: 'b' })]),
    / file$/,
  );
});

test('CSV has unformatted numbers, empty cells for the unknown, and no formula', () => {
  const row = createRow({ registers: 64 }, { name: '=a,"b"\n' });
  const [line] = csvParse([...reportCsv([row])].join(''));
  assert.equal(line.name, `'=a,"b"\\u000a`);
  const { occupancy, blockSize, isBestCase, unknown } = line;
  assert.deepEqual(
    [occupancy, blockSize, isBestCase, unknown],
    ['0.5', '', 'true', 'blockSize dynamicShared'],
  );
});

test('names are shortened and control characters are escaped', () => {
  assert.equal(
    shortenName('void (anonymous namespace)::f<(E)1>(void (*)(int), int)'),
    '(anonymous namespace)::f<(E)1>',
  );
  assert.deepEqual(['saxpy', '(unnamed)', 'odd)'].map(shortenName), ['saxpy', '(unnamed)', 'odd)']);
  assert.equal(shortenName('std::enable_if<!false, void>::type ns::k<int>(int)'), 'ns::k<int>');
  assert.equal(escapeControls('é核😀\x1b[0m\x9b\u202e'), 'é核😀\\u001b[0m\\u009b\\u202e');
});
