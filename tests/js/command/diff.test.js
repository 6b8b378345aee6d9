// On sm_80, with 65,536 registers for 2,048 threads: 32 registers give 100%, 64 give 50%, 128 give 25%.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createPtxasLog, createTempFile, runCommand, runCommandAsJson } from './command.js';

const OLD = createTempFile(createPtxasLog({ name: 'gemm' }, { name: 'fill' }, { name: 'gone' }));
const NEW = createTempFile(
  createPtxasLog({ name: 'gemm', registers: 128, spills: 8 }, { name: 'fill' }, { name: 'fresh' }),
);

describe('diff', { concurrency: 4 }, () => {
  test('shows before and after, and exits 0', async () => {
    const { status, stdout } = await runCommand(['diff', OLD, NEW, '-b', '256']);
    assert.match(
      stdout,
      /^worse +sm_80 +32 → 128 +0\+\? +0 → 8 B +0 → 8 B +256 +100% → 25% +gemm\nnew .*\nremoved /m,
    );
    assert.match(stdout, /1 regression, 1 new, 1 removed and 1 unchanged\./);
    assert.equal(status, 0);
  });

  test('takes a baseline on either side, with its launch, and standard input', async () => {
    const baseline = createTempFile();
    await runCommand([OLD, '-b', '512', '--save-baseline', baseline]);
    const [{ kind, before, after }] = (await runCommandAsJson(['diff', baseline, NEW])).json
      .changes;
    assert.deepEqual(
      [kind, before.occupancy, after.occupancy, after.blockSize],
      ['regression', 1, 0.25, 512],
    );
    const { json } = await runCommandAsJson(
      ['diff', '-', baseline],
      createPtxasLog({ name: 'gemm', registers: 64 }),
    );
    assert.equal(json.changes[0].kind, 'gain');
  });

  test('filters after pairing', async () => {
    const { json } = await runCommandAsJson(['diff', OLD, NEW, '--filter', 'registers>64']);
    assert.deepEqual(
      json.changes.map(({ kind }) => kind),
      ['regression'],
    );
  });

  for (const [args, status] of [
    [[OLD, NEW, '--no-regressions'], 1],
    [[NEW, OLD, '--no-regressions'], 0],
    [[OLD, NEW, '--min-occupancy', '50'], 1],
    [[OLD, NEW, '--config', createTempFile('{"maxSpills": 0}')], 0],
    [[OLD], 2],
    [[OLD, 'package.json'], 2],
    [[OLD, NEW, '-o', NEW], 2],
  ]) {
    test(`exits ${status} with ${args.length} arguments, ${args[2] ?? 'no flag'}`, async () => {
      assert.equal((await runCommand(['diff', ...args])).status, status);
    });
  }

  test("is a failed gate's Markdown, and fits a comment however much failed", async () => {
    const createLog = (registers) =>
      createPtxasLog(
        ...Array.from({ length: 2000 }, (_, i) => ({
          name: `k${i}_${'x'.repeat(900)}`,
          registers,
        })),
      );
    const baseline = createTempFile();
    await runCommand(['--save-baseline', baseline, '-q'], createLog(32));
    const { stdout } = await runCommand(
      ['--baseline', baseline, '--min-occupancy', '50', '-f', 'markdown'],
      createLog(128),
    );
    assert.match(
      stdout,
      /^\*\*Gate failed.*\n\n2,000 regressions.*\| worse \| `k0_x.* \| 32 → 128 \|/s,
    );
    assert.ok(stdout.length < 65536);
  });
});
