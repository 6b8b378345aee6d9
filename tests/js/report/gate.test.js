// Pairing, the diff and the gate. On sm_80 and sm_90, 65,536 registers serve 2,048 threads, so 32
// registers give 100%, 64 give 50% and 128 give 25%. Shared memory is 164 KiB and 228 KiB.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { demangle } from '../../../web/inspect/index.js';
import {
  baselinePieces,
  diffRows,
  filterRows,
  judge,
  parseBaseline,
  parseSettings,
  reportRows,
  verdictLines,
} from '../../../web/report/index.js';

const LAUNCH = { blockSize: 256, dynamicShared: 0 };
const nameOf = ({ name }) => demangle(name);

function createRecord({
  name = 'k',
  arch = 'sm_90',
  spills = 0,
  stack = 0,
  copies,
  loadedBy,
  ...kernel
}) {
  const reported = { stack, ...(spills !== null && { spillStores: spills }) };
  return {
    name,
    arch,
    copies,
    loadedBy,
    reported,
    kernel: { registers: 32, staticShared: 0, barriers: 1, ...kernel },
  };
}

const createRows = (kernels, options = LAUNCH) =>
  reportRows(kernels.map(createRecord), { ...options, nameOf });
const formatBaseline = ({ record }) => [...baselinePieces(record, {})].join('');
const openBaseline = (text, options = LAUNCH) =>
  reportRows(parseBaseline(text).records, { ...options, nameOf });
const createBaseline = (kernels, options) =>
  openBaseline(formatBaseline(judge(createRows(kernels, options), { records: true })), options);
const compareBuilds = (before, now, options) =>
  judge(createRows(now, options), { baseline: createBaseline(before, options) });
const listFailureCodes = ({ findings }) =>
  findings.filter(({ fails }) => fails).map(({ code }) => code);
const formatVerdict = (verdict) => verdictLines(verdict).join('\n');

describe('a kernel is paired with its earlier version', () => {
  for (const [change, before, now] of [
    ['a new parameter', { name: '_Z4gemmPf' }, { name: '_Z4gemmPfi' }],
    ['a suffix on the target', {}, { arch: 'sm_90a' }],
    [
      "CUB's list of targets",
      { name: 'void cub::CUB_300001_SM_900::Scan<int>(int*)' },
      { name: 'void cub::CUB_300001_SM_800_900::Scan<int>(int*)' },
    ],
    [
      'a version in an argument',
      { name: 'f<thrust::THRUST_200802_SM_900_NS::plus>()' },
      { name: 'f<thrust::THRUST_300001_SM_900_NS::plus>()' },
    ],
    ['an inline namespace', { name: 'lib::v1::f()' }, { name: 'lib::v2_1::f()' }],
    ['a template argument', { name: 'void f<64>()' }, { name: 'void f<128, true>()' }],
    ['all at once', { name: 'a::__4::f(int)' }, { name: 'a::__5::f(int, int)', arch: 'sm_90a' }],
  ]) {
    test(`across ${change}`, () => {
      const other = { name: 'other' };
      const same = compareBuilds([before, other], [now, other]);
      assert.deepEqual([same.passed, same.count], [true, 2]);
      assert.deepEqual(
        listFailureCodes(compareBuilds([before, other], [{ ...now, registers: 128 }, other])),
        ['drop'],
      );
    });
  }

  test('but a new overload or instance beside it is new, and is not counted', () => {
    const existing = [{ name: 'f(int)' }, { name: 'g<1>()' }];
    const verdict = compareBuilds(existing, [
      ...existing,
      { name: 'f(double)', registers: 128 },
      { name: 'g<2>()', registers: 128 },
    ]);
    assert.deepEqual([verdict.passed, verdict.count], [true, 2]);
  });

  test('and code that a GPU now prefers is compared with the code that it replaces', () => {
    assert.deepEqual(
      listFailureCodes(compareBuilds([{}], [{}, { arch: 'sm_90a', registers: 128 }])),
      ['drop'],
    );
    const createOn4090 = (arch, registers) => [{ arch, registers, loadedBy: ['RTX 4090'] }];
    assert.deepEqual(
      listFailureCodes(compareBuilds(createOn4090('sm_86', 32), createOn4090('sm_89', 128))),
      ['drop'],
    );
  });

  test('on a GPU that the baseline did not name', () => {
    const createKernels = (registers) => [
      { arch: 'sm_80', registers, loadedBy: ['A100', 'RTX 3090'] },
    ];
    // 40 registers cost the A100 a quarter, and leave the RTX 3090 its 48 warps.
    assert.deepEqual(listFailureCodes(compareBuilds([{ arch: 'sm_80' }], createKernels(40))), [
      'drop',
    ]);
    assert.deepEqual(listFailureCodes(compareBuilds([{ arch: 'sm_80' }], createKernels(128))), [
      'drop',
      'drop',
    ]);
  });

  test('among same-name kernels that have become equal', () => {
    assert.deepEqual(
      listFailureCodes(compareBuilds([{}, { registers: 128 }], [{ registers: 128, copies: 2 }])),
      ['drop'],
    );
    assert.deepEqual(
      listFailureCodes(
        compareBuilds([{ copies: 2 }, { registers: 128 }], [{}, { registers: 128, copies: 2 }]),
      ),
      ['drop'],
    );
  });

  test('or is not evaluated, if it could be either of two', () => {
    assert.deepEqual(
      listFailureCodes(compareBuilds([{}, { registers: 128 }], [{ registers: 64 }])),
      ['unknown'],
    );
  });
});

describe('spills against a baseline', () => {
  test('fail when they grow, though occupancy rises', () => {
    const verdict = compareBuilds(
      [{ registers: 128 }],
      [{ registers: 80, spills: 384, stack: 384 }],
    );
    assert.deepEqual(listFailureCodes(verdict), ['spills']);
    assert.match(formatVerdict(verdict), /spills grew from 0 to 384 bytes/);
  });

  test('are compared by the stack only if the input omits them', () => {
    assert.deepEqual(
      listFailureCodes(compareBuilds([{ spills: null }], [{ spills: null, stack: 8 }])),
      ['spills'],
    );
    assert.deepEqual(listFailureCodes(compareBuilds([{}], [{ spills: null, stack: 8 }])), [
      'spills',
    ]);
    assert.deepEqual(listFailureCodes(compareBuilds([{}], [{ stack: 8 }])), []);
  });
});

describe('the kernels of a 0.1.0 baseline', () => {
  const line = {
    name: 'k',
    target: 'sm_100a',
    occupancy: 1,
    spills: null,
    kernel: createRecord({}).kernel,
  };
  const text = JSON.stringify({
    format: 'gpu-occupancy-baseline',
    version: 1,
    assumed: {},
    kernels: [line],
  });

  test('do not regress on keys that that release could not read', () => {
    const now = createRows([{ arch: 'sm_100a', spills: null, stack: 16, usesTensorMemory: true }]);
    const verdict = judge(now, { baseline: openBaseline(text) });
    assert.equal(verdict.passed, true);
    assert.match(formatVerdict(verdict), /1 kernel whose spills were not compared/);
  });

  test('unlike those of a current baseline', () => {
    assert.deepEqual(
      listFailureCodes(
        compareBuilds([{ arch: 'sm_100a' }], [{ arch: 'sm_100a', usesTensorMemory: true }]),
      ),
      ['drop'],
    );
  });
});

describe('with no block size', () => {
  test('a drop at any common size fails, and names the sizes', () => {
    // Four blocks of 48,000 B fit, which is 25% at 128 threads and 50% at 256.
    assert.match(
      formatVerdict(compareBuilds([{}], [{ staticShared: 48000 }], {})),
      /25%, down from 100% .* at 128 threads, and is lower at 256 too/,
    );
  });

  test("and so does one at the kernel's own bound", () => {
    // Two blocks of 384 threads have 85 registers each; two of 256 have 128.
    const kernel = { maxThreads: 384, staticShared: 49152, dynamicShared: 49152 };
    assert.match(
      formatVerdict(
        compareBuilds([{ ...kernel, registers: 80 }], [{ ...kernel, registers: 96 }], {}),
      ),
      /at 384 threads;/,
    );
  });

  test('a new launch bound is no drop', () => {
    assert.equal(
      compareBuilds([{ staticShared: 48000 }], [{ staticShared: 48000, maxThreads: 128 }], {})
        .passed,
      true,
    );
  });

  test('a minimum that holds at only some sizes is resolved by the entry that it suggests', () => {
    const kernels = [{ name: 'void ns::f<1, 2>(int)', staticShared: 48000 }];
    const verdict = judge(createRows(kernels, {}), { minOccupancy: 75 });
    assert.deepEqual(listFailureCodes(verdict), ['unknown']);
    const settings = parseSettings({
      kernels: [JSON.parse(/\{"match.*\}/.exec(formatVerdict(verdict)))],
    });
    assert.equal(judge(createRows(kernels, { settings }), { minOccupancy: 75 }).passed, true);
  });

  test('sizes that cannot launch do not count', () => {
    assert.equal(judge(createRows([{ registers: 128 }], {}), { minOccupancy: 25 }).passed, true);
  });
});

test('a default block size is capped at the launch bound, and that of an entry is not', () => {
  const kernels = [{ maxThreads: 256 }];
  const [row] = createRows(kernels, { blockSize: 1024 });
  assert.deepEqual([row.blockSize, row.occupancy], [256, 1]);
  const settings = parseSettings({ kernels: [{ match: 'k', blockSize: 1024 }] });
  assert.equal(createRows(kernels, { settings })[0].status, 'fails');
});

test('a ratchet keeps the kernels that it did not see or that a filter excludes', () => {
  const baseline = createBaseline([
    { name: 'a', registers: 64 },
    { name: 'b' },
    { name: 'c', copies: 3 },
  ]);
  const allRows = createRows([{ name: 'a' }, { name: 'b', registers: 128 }, { name: 'c' }]);
  const verdict = judge(filterRows(allRows, '-b'), { baseline, allRows, records: true });
  assert.deepEqual(
    JSON.parse(formatBaseline(verdict)).kernels.map(({ name, occupancy, copies }) => [
      name,
      occupancy,
      copies,
    ]),
    [
      ['a', 1, undefined],
      ['b', 1, undefined],
      ['c', 1, 3],
    ],
  );
});

test('a launch that changes in the config file is a drop, and one that is first given is not', () => {
  const createOptions = (dynamicShared) => ({
    ...LAUNCH,
    settings: parseSettings({ kernels: [{ match: 'k', dynamicShared }] }),
  });
  const now = createRows([{}], createOptions('100k'));
  assert.equal(judge(now, { baseline: createBaseline([{}]) }).passed, true);
  const saved = formatBaseline(judge(createRows([{}], createOptions('16k')), { records: true }));
  assert.match(
    formatVerdict(judge(now, { baseline: openBaseline(saved) })),
    /dynamic shared 16384 → 102400/,
  );
});

test('a diff has regressions first, the largest at the top', () => {
  const before = createRows(
    ['gone', 'same', 'small', 'large', 'moved', 'better'].map((name) => ({ name, registers: 40 })),
  );
  const after = createRows(
    Object.entries({ fresh: 40, same: 40, better: 32, moved: 39, small: 64, large: 128 }).map(
      ([name, registers]) => ({ name, registers }),
    ),
  );
  const { changes, unchanged } = diffRows(before, after);
  assert.deepEqual(
    changes.map(({ kind, name }) => `${kind} ${name}`),
    [
      'regression large',
      'regression small',
      'gain better',
      'changed moved',
      'new fresh',
      'removed gone',
    ],
  );
  assert.equal(unchanged, 1);
});

test('a diff of builds for two architectures keeps each on its own', () => {
  const [{ comparison }] = diffRows(
    createRows([{ arch: 'sm_80', registers: 40 }]),
    createRows([{ arch: 'sm_86', registers: 40 }]),
  ).changes;
  assert.deepEqual(comparison.samples, [{ blockSize: null, before: 0.75, after: 1 }]);
});
