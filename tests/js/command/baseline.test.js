// On sm_80, with 65,536 registers for 2,048 threads: 32 registers give 100%, 64 give 50%, 128 give 25%.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import {
  AMD_BINARY,
  AMD_REMARKS,
  createPtxasLog,
  createTempFile,
  PTXAS_LOG,
  ROOT,
  runCommand,
  TRACE,
} from './command.js';

/** Written by the first release. Never write it again: every later release has to open it. */
const VERSION_1 = readFileSync(join(ROOT, 'tests/data/baseline-v1.json'), 'utf8');
const LOG = readFileSync(join(ROOT, PTXAS_LOG), 'utf8');

async function saveBaseline(log, ...flags) {
  const path = createTempFile();
  assert.equal((await runCommand(['--save-baseline', path, ...flags], log)).status, 0);
  return path;
}

const compareLogs = async (before, now) =>
  runCommand(
    ['--baseline', await saveBaseline(createPtxasLog(...before)), '-q'],
    createPtxasLog(...now),
  );

const createKernels = (...counts) => counts.map((registers) => ({ registers }));

describe('a version 1 baseline opens', { concurrency: 4 }, () => {
  const utf16 = Buffer.from(`\ufeff${VERSION_1}`, 'utf16le');
  for (const [form, content] of [
    ['as written', VERSION_1],
    ['with CRLF', VERSION_1.replaceAll('\n', '\r\n')],
    ['with a byte-order mark', `\ufeff${VERSION_1}`],
    ['in UTF-16', utf16],
    ['in big-endian UTF-16', Buffer.from(utf16).swap16()],
    ['reformatted', JSON.stringify(JSON.parse(VERSION_1), null, '\t')],
  ]) {
    test(form, async () => {
      const args = ['--baseline', createTempFile(content), AMD_BINARY, '-'];
      const same = await runCommand(args, LOG);
      assert.match(same.stderr, /^Gate passed: 21 kernels, no drop against the baseline/);
      assert.doesNotMatch(same.stderr, /not found|not in the baseline|above the baseline/);
      const worse = await runCommand(args, LOG.replace('Used 70 registers', 'Used 128 registers'));
      assert.match(
        worse.stderr,
        /many_registers for sm_80: .* 25%, down from 43.75% \(registers 70 → 128\)/,
      );
      assert.deepEqual([same.status, worse.status], [0, 1]);
    });
  }
});

describe('a baseline that cannot be trusted is bad input', { concurrency: 4 }, () => {
  for (const [content, expected] of [
    [VERSION_1.replace('"version": 1', '"version": 2'), /format version 2.*update gpu-occupancy/],
    [VERSION_1.replace('"version": 1,', ''), /needs "version": 1/],
    [VERSION_1.slice(0, 500), /not valid JSON/],
    [`<<<<<<< HEAD\n${VERSION_1}`, /merge conflict/],
    ['null', /not written by --save-baseline/],
    [
      VERSION_1.replace('"occupancy":0.4375', '"occupancy":43.75'),
      /from 0 to 1 for "occupancy" of kernel \d+, not 43.75/,
    ],
    [VERSION_1.replace('"kernels": [', '"kernels": [null,'), /"name" of kernel 1/],
    [
      VERSION_1.replace('"blockSize":null', '"blockSize":256'),
      /saved with --block-size 256, and this run has neither/,
    ],
    [undefined, /does not exist; write it with --save-baseline/],
  ]) {
    test(expected.source, async () => {
      const { status, stderr } = await runCommand(['--baseline', createTempFile(content)], LOG);
      assert.match(stderr, expected);
      assert.equal(status, 2);
    });
  }
});

describe('saving', { concurrency: 4 }, () => {
  test('depends on neither order nor paths, and a changed kernel changes one line', async () => {
    const kernels = [{ name: 'b' }, { name: 'a', arch: 'sm_90' }, { name: 'a' }];
    const readBaselineLines = async (...args) =>
      readFileSync(await saveBaseline(...args), 'utf8').split('\n');
    const lines = await readBaselineLines(createPtxasLog(...kernels));
    assert.deepEqual(
      await readBaselineLines('', createTempFile(createPtxasLog(...kernels.toReversed()))),
      lines,
    );
    const changed = await readBaselineLines(
      createPtxasLog(...kernels.with(2, { name: 'a', registers: 64 })),
    );
    assert.deepEqual(
      changed.filter((line, i) => line !== lines[i]),
      [
        '    {"name":"a","target":"sm_80","occupancy":0.5,"spills":0,"stack":0,"kernel":{"barriers":1,"registers":64,"staticShared":0}},',
      ],
    );
  });

  test('never replaces a file that is not a baseline', async () => {
    const path = createTempFile(LOG);
    const { status, stderr } = await runCommand(['--save-baseline', path, PTXAS_LOG]);
    assert.match(stderr, /exists and is not a baseline/);
    assert.deepEqual([status, readFileSync(path, 'utf8')], [2, LOG]);
  });

  test('writes nothing for input that has no kernels or cannot be evaluated', async () => {
    for (const input of ['-', AMD_REMARKS]) {
      const path = createTempFile();
      assert.deepEqual(
        [(await runCommand(['--save-baseline', path, input])).status, existsSync(path)],
        [1, false],
      );
    }
  });

  test('with --baseline, raises the file but never lowers it', async () => {
    const path = await saveBaseline(createPtxasLog({ registers: 64 }));
    const runRatchet = async (registers) =>
      (
        await runCommand(
          ['--baseline', path, '--save-baseline', path],
          createPtxasLog({ registers }),
        )
      ).status;
    assert.deepEqual(
      [await runRatchet(128), await runRatchet(128), await runRatchet(32), await runRatchet(64)],
      [1, 1, 0, 1],
    );
  });

  test('a profile is compared with itself', async () => {
    const { status, stderr } = await runCommand([
      TRACE,
      '--baseline',
      await saveBaseline('', TRACE),
    ]);
    assert.match(stderr, /^Gate passed: [^\n]*\n$/);
    assert.equal(status, 0);
  });
});

describe('comparing', { concurrency: 4 }, () => {
  test('more registers are no failure while occupancy holds', async () => {
    assert.equal((await compareLogs(createKernels(57), createKernels(64))).status, 0);
  });

  test('shared memory is named as the cause, at the saved block size', async () => {
    const path = await saveBaseline(createPtxasLog({}), '-b', '128');
    const { stderr } = await runCommand(
      ['--baseline', path, '-b', '128'],
      createPtxasLog({ shared: 40960 }),
    );
    // 164 KiB holds four blocks of 41 KiB.
    assert.match(
      stderr,
      /25%, down from 100% \(static shared 0 → 40960\); limited by shared memory/,
    );
  });

  for (const [before, now, status] of [
    [[32, 64], [64, 32], 0],
    [[32, 64], [31, 63], 0],
    [[32, 64], [64, 64], 1],
    [[32, 128], [64, 128], 1],
    [[32, 64], [32], 0],
    [[32, 64], [31, 40, 63], 0],
    [[32, 64], [32, 64, 128], 1],
    [[32], [32, 32], 0],
    [[32], [32, 64], 1],
  ]) {
    test(`kernels of one name with ${before} registers, and then ${now}, exit with ${status}`, async () => {
      // One file lists identical kernels once, so each gets its own.
      const writeLogs = (counts) =>
        createKernels(...counts).map((kernel) => createTempFile(createPtxasLog(kernel)));
      const path = await saveBaseline('', ...writeLogs(before));
      assert.equal((await runCommand(['--baseline', path, ...writeLogs(now)])).status, status);
    });
  }

  test('targets are compared separately', async () => {
    const { stderr } = await compareLogs(
      [{}, { arch: 'sm_90', registers: 64 }],
      [{ registers: 64 }, { arch: 'sm_90' }],
    );
    assert.match(stderr, /1 problem.\n {2}- step for sm_80: /);
  });

  test('new and missing kernels and gains are noted', async () => {
    const before = [{ name: 'old' }, { name: 'kept', registers: 64 }];
    const { status, stderr } = await compareLogs(before, [{ name: 'new' }, { name: 'kept' }]);
    assert.equal(status, 0);
    assert.match(stderr, /not in the baseline.*: new for sm_80/);
    assert.match(stderr, /of the baseline not found: old for sm_80/);
    assert.match(stderr, /above the baseline.*: kept for sm_80/);
    assert.match(stderr, /^Gate passed: 1 kernel,/);
  });

  test('a baseline with no kernel in common fails', async () => {
    const { status, stderr } = await compareLogs([{ name: 'old' }], [{ name: 'new' }]);
    assert.match(stderr, /nothing was compared/);
    assert.equal(status, 1);
  });

  test("the hash in an anonymous namespace's name is ignored", async () => {
    const createSymbol = (hash) => `_ZN36_GLOBAL__N__${hash}_4_a_cu_${hash}4stepEPf`;
    const { stderr } = await compareLogs(
      [{ name: createSymbol('1a2b3c4d') }],
      [{ name: createSymbol('99887766'), registers: 64 }],
    );
    assert.match(stderr, /\(anonymous namespace\)::step for sm_80: .* down from 100%/);
  });

  test('a stored occupancy that differs for unchanged resources is no drop', async () => {
    const path = createTempFile(VERSION_1.replace('"occupancy":0.4375', '"occupancy":0.5'));
    assert.equal((await runCommand(['--baseline', path], LOG)).status, 0);
  });
});
