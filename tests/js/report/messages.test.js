// The messages of rows and findings: each appears once, and identifies its kernel.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  columnsFor,
  diffRows,
  filterRows,
  judge,
  reportRows,
  tableNotes,
  verdictLines,
} from '../../../web/report/index.js';

const createRecord = (name, arch, kernel, reported = {}, file = undefined) => ({
  name,
  arch,
  kernel,
  reported,
  file,
});
const formatCells = (rows, key) =>
  rows.map(columnsFor(rows).find((column) => column.key === key).text);

describe('CU mode', () => {
  // 207 VGPRs allow 7 waves on each SIMD. Workgroups of 4 waves fill a WGP's 28 slots, but only 12
  // of a CU's 14.
  const resources = { registers: 207, scalarRegisters: 22, staticShared: 8320 };
  const createRows = (kernel, options) =>
    reportRows([createRecord('sgemm', 'gfx1100', { ...resources, ...kernel })], {
      blockSize: 128,
      dynamicShared: 0,
      ...options,
    });

  test('is unknown only if it would change the result', () => {
    const rows = createRows({});
    assert.deepEqual(formatCells(rows, 'occupancy'), ['≤43.75%']);
    assert.match(rows[0].notes.join(), /WGP mode is assumed.*reaches 37\.5%/);
    assert.match(tableNotes(rows).join(), /WGP mode is assumed/);
    const specified = [createRows({ cuMode: false }), createRows({}, { cuMode: true })];
    for (const [row] of [...specified, createRows({ registers: 24, staticShared: 0 })])
      assert.deepEqual(row.unknown, []);
  });

  test('passes a gate with a note', () => {
    const verdict = judge(createRows({}), { minOccupancy: 40 });
    assert.ok(verdict.passed);
    assert.match(verdictLines(verdict)[1], /^note: WGP mode is assumed for 1 kernel/);
  });

  test('or the wave size is no change where only one side states it', () => {
    for (const mode of [{ cuMode: true }, { waveSize: 64 }]) {
      assert.deepEqual(diffRows(createRows(mode), createRows({})).changes, []);
      assert.deepEqual(diffRows(createRows({}), createRows(mode)).changes, []);
    }
  });

  test('is a drop where the binary or the caller says that it is new', () => {
    const baseline = createRows({ cuMode: false });
    assert.ok(!judge(createRows({ cuMode: true }), { baseline }).passed);
    assert.ok(!judge(createRows({}, { cuMode: true }), { baseline }).passed);
  });
});

describe("a Triton cache's table", () => {
  const hash = 'EXGSPMTOC7ASTDCEGL6CEJDMBZVKOHTXP57FFDSHJRWS25QAUANA';
  const createConfigRecord = (numWarps, numStages, registers, dynamicShared, directory = hash) =>
    createRecord(
      'matmul',
      'sm_89',
      { isTriton: true, stages: numStages, blockSize: 32 * numWarps, registers, dynamicShared },
      { numWarps, numStages },
      `cache/${directory}/matmul.cubin`,
    );
  const rows = reportRows([
    createConfigRecord(4, 4, 255, 131072),
    createConfigRecord(8, 3, 255, 163840),
    createConfigRecord(4, 4, 230, 49152, 'a_long_folder_name_that_is_not_a_hash_at_all_2024'),
  ]);

  test('has a marker for each condition, which a filter does not change', () => {
    const gains = formatCells(rows, 'gain');
    for (const [i, marker] of ['†', '‡'].entries()) {
      assert.ok(gains[i].endsWith(marker));
      const note = `${marker} ${rows[i].gain.warning}`;
      assert.ok(tableNotes(rows).includes(note));
      assert.ok(tableNotes([rows[i]], { marked: rows }).includes(note));
    }
  });

  test('names the config that cannot launch, unless the rows have details', () => {
    assert.match(tableNotes(rows).at(-1), /^matmul for sm_89 with 8 warps and 3 stages: Cannot/);
    assert.doesNotMatch(tableNotes(rows, { hasDetails: true }).join(), /Cannot launch/);
  });

  test('gives arguments as Python', () => {
    assert.deepEqual(rows[2].gainCode, ['maxnreg=168, num_stages=2']);
    assert.match(rows[2].notes.join(), /with maxnreg=168, num_stages=2\./);
  });

  test('shortens hashes, and still filters by them', () => {
    assert.deepEqual(formatCells(rows, 'file').slice(1), [
      'cache/EXGSPMTO…/matmul.cubin',
      rows[2].place,
    ]);
    assert.equal(filterRows(rows, `file:${hash}`).length, 2);
  });
});

describe("the gate's list", () => {
  const createRows = (...kernels) =>
    reportRows(
      kernels.map(({ name = 'step', spills = 0, ...kernel }) =>
        createRecord(name, 'sm_80', { registers: 32, ...kernel }, { spillStores: spills }),
      ),
      { dynamicShared: 0 },
    );
  const createSizedRows = (...kernels) =>
    createRows(...kernels.map((each) => ({ blockSize: 512, ...each })));

  test('reports once that a kernel is over its budget and its baseline, the worst first', () => {
    const baseline = createSizedRows({ name: 'a' }, { name: 'b', spills: 8 });
    const current = createSizedRows({ name: 'a', spills: 16 }, { name: 'b', spills: 712 });
    assert.deepEqual(verdictLines(judge(current, { baseline, maxSpills: 0 })), [
      'Gate failed: 2 problems.',
      'b for sm_80: spills 712 B per thread, and loads 0 B back; the baseline has 8 B',
      'a for sm_80: spills 16 B per thread, and loads 0 B back; the baseline has 0',
    ]);
  });

  test("has a kernel's findings on one line, with both fixes for a launch bound", () => {
    const current = createSizedRows({ maxThreads: 256, spills: 16 });
    const [summaryLine, ...lines] = verdictLines(
      judge(current, { baseline: createSizedRows({}), minOccupancy: 50 }),
    );
    assert.equal(summaryLine, 'Gate failed: 2 problems in 1 kernel.');
    assert.equal(lines.length, 1);
    assert.match(
      lines[0],
      /minimum of 50% and down from 100%.*raise the bound to 512, or .*256 threads.*Also, spills grew/,
    );
  });

  test('suggests no launch bound at a block size that is a guess', () => {
    const lines = verdictLines(judge(createRows({ registers: 36 }), { baseline: createRows({}) }));
    assert.match(lines[1], /with __maxnreg__\(32\)/);
  });

  test('leaves out a size at which the earlier kernel did not launch', () => {
    const [{ comparison }] = diffRows(
      createRows({ registers: 168 }),
      createRows({ registers: 128 }),
    ).changes;
    assert.deepEqual(
      comparison.samples.map(({ blockSize }) => blockSize),
      [128, 256],
    );
  });
});

test("a row's diagnostics and a gate's findings have a code and a severity", () => {
  // 1,024 threads with 128 registers need twice the register file.
  const kernel = { blockSize: 1024, registers: 128 };
  const rows = reportRows([createRecord('k', 'sm_80', kernel, { unlinked: true })]);
  const listCodes = (diagnostics) => diagnostics.map(({ code, severity }) => `${severity} ${code}`);
  assert.deepEqual(listCodes(rows[0].diagnostics).slice(0, 3), [
    'error fails',
    'info fix',
    'warning uncertain',
  ]);
  assert.deepEqual(listCodes(judge(rows, { minOccupancy: 10, allowUnknown: true }).findings), [
    'warning unknown',
    'error min-occupancy',
    'info note',
  ]);
});

test('the severity of a warning decides which checks it blocks', () => {
  const kernel = { blockSize: 256, dynamicShared: 0, registers: 32 };
  const rows = reportRows([createRecord('k', 'sm_80', kernel, { spillStores: 0 })]);
  const runBothChecks = (severity) =>
    [{ maxSpills: 0 }, { minOccupancy: 50 }].map(
      (budget) =>
        judge(rows, { ...budget, warnings: [{ code: 'any', severity, message: '' }] }).passed,
    );
  assert.deepEqual(['info', 'warning', 'error'].map(runBothChecks), [
    [true, true],
    [true, false],
    [false, false],
  ]);
});
