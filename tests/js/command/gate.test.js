// On sm_80, with 65,536 registers for 2,048 threads: 32 registers give 100%, 64 give 50%, 128 give 25%.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import {
  AMD_BINARY,
  AMD_REMARKS,
  createPtxasLog,
  getCorpusPath,
  PTXAS_LOG,
  runCommand,
  runCommandAsJson,
  TRACE,
} from './command.js';

const listFailures = ({ json }) =>
  json.gate.findings.filter(({ fails }) => fails).map(({ code, name }) => `${code} ${name}`);

describe('the gate', { concurrency: 4 }, () => {
  const log = createPtxasLog({ name: 'light' }, { name: 'heavy', registers: 64 });

  test('passes at the minimum, and fails below it with the kernel and the cause', async () => {
    assert.equal((await runCommand('--min-occupancy 50', log)).status, 0);
    const { status, stderr } = await runCommand(
      '--min-occupancy 51 -b 1024 --dynamic-shared 0 -q',
      log,
    );
    assert.equal(status, 1);
    assert.equal(
      stderr,
      `Gate failed: 1 problem.
  - heavy for sm_80: occupancy is 50%, below the minimum of 51%; limited by registers
`,
    );
  });

  test('notes that it has passed on a best case', async () => {
    assert.match(
      (await runCommand('--min-occupancy 50', log)).stderr,
      /2 kernels is a best case; give --block-size/,
    );
  });

  test('reads its input even when the flags are also valid for a calculation', async () => {
    assert.match(
      (await runCommand('-d A100 -b 256 --carveout 50 --min-occupancy 75', log)).stderr,
      /heavy for sm_80/,
    );
  });

  test('fails a kernel that cannot launch', async () => {
    const { stderr } = await runCommand(
      '--min-occupancy 1% -b 1024',
      createPtxasLog({ registers: 128 }),
    );
    assert.match(stderr, /step for sm_80: .* cannot launch because of registers/);
  });

  test('fails on the spills of a function that a kernel calls', async () => {
    for (const name of ['rdc-spill.log', 'amd-callee.s.gz']) {
      assert.match(
        (await runCommand(['--no-spills', getCorpusPath(`cases/${name}`)])).stderr,
        /^Gate failed.*in functions that it calls/s,
      );
    }
  });

  test('evaluates the code that each GPU loads, on that GPU', async () => {
    const args = [
      getCorpusPath('cases/two.log'),
      '-d',
      'RTX 3090',
      '-d',
      'H100',
      '-b',
      '256',
      '--min-occupancy',
      '50',
    ];
    // 200 registers allow 8 of 48 warps.
    assert.match(
      (await runCommand(args)).stderr,
      /2 problems.\n.*sm_80 on GeForce RTX 3090.*16.67%/,
    );
  });

  test('fails on spills, for either vendor', async () => {
    assert.deepEqual(listFailures(await runCommandAsJson([PTXAS_LOG, '--no-spills'])), [
      'spills spills(float*, int)',
    ]);
    assert.match(
      (await runCommand([AMD_BINARY, '--no-spills'])).stderr,
      /spills for gfx90a .*: spills 230 VGPRs/,
    );
    assert.equal((await runCommand('--no-spills', log)).status, 0);
  });

  test('evaluates the rows that the filter keeps, whatever the limit', async () => {
    assert.equal((await runCommand('--min-occupancy 75 --filter -heavy', log)).status, 0);
    assert.equal(
      (await runCommand('--min-occupancy 75 --sort registers --limit 1', log)).status,
      1,
    );
  });

  test('lists only so many findings as text, and all in JSON', async () => {
    const many = createPtxasLog(
      ...Array.from({ length: 40 }, (_, i) => ({ name: `k${i}`, spills: 8 })),
    );
    const result = await runCommandAsJson('--no-spills', many);
    assert.equal(listFailures(result).length, 40);
    assert.match(result.stderr, /^Gate failed: 40 problems.\n(.*\n){25} {2}- and 15 more/);
  });

  test('puts its verdict first in Markdown', async () => {
    const { stdout } = await runCommand('--min-occupancy 75 -f markdown', log);
    assert.match(stdout, /^\*\*Gate failed: 1 problem.\*\*\n\n- `heavy` for sm\\_80: occupancy/);
  });
});

describe('a gate with nothing to evaluate fails, even with --allow-unknown', {
  concurrency: 4,
}, () => {
  for (const [description, args, input] of [
    ['empty input', '--no-spills', ''],
    ['a log without -v', '--min-occupancy 50', 'nvcc -c a.cu\n'],
    ['PTX alone', `--no-spills ${getCorpusPath('nvidia/binary/cuda13-ptx-only.fatbin')}`],
    ['a filter that keeps nothing', `--no-spills --filter nothing ${PTXAS_LOG}`],
    ['another target', `--no-spills -d H100 ${PTXAS_LOG}`],
    ['a profile of another GPU', `--min-occupancy 10 -d A100 ${TRACE}`],
    ['no target at all', `--min-occupancy 10 ${AMD_REMARKS}`],
  ]) {
    test(description, async () => {
      const result = await runCommandAsJson(`${args} --allow-unknown`, input);
      assert.deepEqual([result.status, listFailures(result)], [1, ['no-kernels null']]);
    });
  }
});

describe('what a gate cannot evaluate fails it, unless that is allowed', { concurrency: 4 }, () => {
  const minimum = '--min-occupancy 10';
  for (const [args, reason, input] of [
    [`${minimum} ${PTXAS_LOG} ${AMD_REMARKS}`, /does not name the target; give --device/],
    [minimum, /unknown device "sm_999"/, createPtxasLog({}, { arch: 'sm_999' })],
    [`${minimum} ${PTXAS_LOG} ${getCorpusPath('cases/rdc.log')}`, /may still change/],
    [
      `${minimum} ${PTXAS_LOG} ${getCorpusPath('cases/too-large.log')} --filter shared<48k`,
      /the build failed/,
    ],
    [`${minimum} ${getCorpusPath('derived/cut-mid-number.log')}`, /incomplete at line/],
    [`${minimum} ${getCorpusPath('ambiguous/interleaved.log')}`, /may belong to another kernel/],
    [
      `${minimum} ${PTXAS_LOG} ${getCorpusPath('nvidia/binary/cuda13-rdc-caller.o')}`,
      /device link/,
    ],
    [
      `${minimum} ${PTXAS_LOG} ${getCorpusPath('nvidia/binary/cuda13-ptx-only.fatbin')}`,
      /only PTX/,
    ],
    [
      `--no-spills ${getCorpusPath('nvidia/binary/cuda13-sm80.cubin')}`,
      /spills for sm_80 .* does not state spills/,
    ],
  ]) {
    test(reason.source, async () => {
      const [strict, lenient] = [
        await runCommand(args, input),
        await runCommand(`${args} --allow-unknown`, input),
      ];
      assert.deepEqual([strict.status, lenient.status], [1, 0]);
      assert.match(lenient.stderr, /Gate passed: .* not evaluated\./);
      for (const { stderr } of [strict, lenient])
        assert.match(stderr.slice(stderr.indexOf('Gate')), reason);
    });
  }

  test('spills need no target', async () => {
    assert.equal((await runCommand(`--no-spills --filter -spills ${AMD_REMARKS}`)).status, 0);
  });

  test('a kernel without a stack passes for spills, with a note', async () => {
    const { status, stderr } = await runCommand(
      `--no-spills --filter saxpy ${getCorpusPath('nvidia/binary/cuda13-sm80.cubin')}`,
    );
    assert.equal(status, 0);
    assert.match(stderr, /does not state spills for 1 kernel, but shows no stack/);
  });
});
