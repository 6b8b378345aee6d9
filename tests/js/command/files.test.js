// No run loses a file, and none needs more address space than a cluster allows.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { COMMAND, createPtxasLog, createTempDirectory, runCommandIn } from './command.js';

const LOG = createPtxasLog(...Array.from({ length: 100 }, (_, i) => ({ name: `k${i}` })));
const readContents = (directory) =>
  readdirSync(directory).map((name) => [name, readFileSync(join(directory, name), 'utf8')]);
const runShell = (cwd, line) =>
  spawnSync('bash', ['-c', `gpu() { "$0" "${COMMAND}" "$@"; }; ${line}`, process.execPath], {
    cwd,
    encoding: 'utf8',
  });

async function createProject() {
  const directory = createTempDirectory({ 'build.log': LOG, 'gpu-occupancy.json': '{}' });
  symlinkSync('build.log', join(directory, 'link.log'));
  await runCommandIn(directory, 'build.log --save-baseline b.json');
  return directory;
}

describe('files', { concurrency: 4, skip: process.platform !== 'linux' }, () => {
  for (const line of [
    'gpu build.log -o ./build.log',
    'gpu build.log -o link.log',
    'gpu . -o build.log',
    'gpu tiles build.log -o build.log',
    'gpu -o build.log < build.log',
    'gpu build.log --baseline b.json -o b.json',
    'gpu build.log --save-baseline new.json -o new.json',
    'gpu build.log -o gpu-occupancy.json',
    // A limit on the size of files simulates a full disk.
    'trap "" XFSZ; ulimit -f 1; gpu build.log -q -b 64 --save-baseline b.json',
  ]) {
    test(`${line} is rejected, and changes nothing`, async () => {
      const directory = await createProject();
      const before = readContents(directory);
      const { status, stderr } = runShell(directory, line);
      assert.match(stderr, /would replace|cannot write/);
      assert.deepEqual([status, readContents(directory)], [2, before]);
    });
  }

  test('a report in the directory that is read can be written again', async () => {
    assert.equal(
      runShell(await createProject(), 'gpu . -o report.txt && gpu . -o report.txt').status,
      0,
    );
  });

  test('a link stays a link, and its file keeps its mode', async () => {
    const directory = await createProject();
    chmodSync(join(directory, 'b.json'), 0o600);
    runShell(directory, 'ln -s b.json to.json; gpu build.log -b 64 --save-baseline to.json');
    assert.ok(lstatSync(join(directory, 'to.json')).isSymbolicLink());
    assert.equal(statSync(join(directory, 'b.json')).mode & 0o777, 0o600);
    assert.match(readFileSync(join(directory, 'b.json'), 'utf8'), /"blockSize":64/);
  });

  test('/dev/stdout is appended to, not replaced', async () => {
    const { stdout } = runShell(
      await createProject(),
      'echo first > out; gpu build.log -o /dev/stdout >> out; cat out',
    );
    assert.match(stdout, /^first\nTarget/);
  });

  test('the gate works in 8 GB of address space', async () => {
    const { status, stderr } = runShell(
      await createProject(),
      'ulimit -v 8000000; gpu --baseline b.json < build.log',
    );
    assert.match(stderr, /^Gate passed: 100 kernels/);
    assert.equal(status, 0);
  });
});
