// Every installation method gives a working library and command.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { resolvePath } from '../../../scripts/bundle.js';
import { CALL_SOURCE, createProject, projectDirectory, runScript, tarball } from './consumer.js';
import { copyDirectory, runCommand, runNpm } from './pack.js';

const PRINT_SOURCE = `console.log(${CALL_SOURCE}.blocksPerSm)`;
const FLAGS = '--device H100 --block-size 128 --registers 168 --dynamic-shared 49k'.split(' ');
const LOG = `ptxas info    : Compiling entry function '_Z4scanPf' for 'sm_90'
ptxas info    : Used 168 registers, used 1 barriers`;

async function assertWorks(directory) {
  const outputs = await Promise.all([
    runScript(directory, `import { occupancy } from 'gpu-occupancy'; ${PRINT_SOURCE}`),
    runScript(
      directory,
      `const { occupancy } = require('gpu-occupancy'); ${PRINT_SOURCE}`,
      'commonjs',
    ),
    runScript(
      directory,
      `require('gpu-occupancy/inspect').inspect(${JSON.stringify(LOG)})
        .then(({ kernels: [{ kernel }] }) => console.log(kernel.registers))`,
      'commonjs',
    ),
  ]);
  assert.deepEqual(outputs, ['3', '3', '168']);
  const runCli = (...args) =>
    runNpm(directory, 'exec', '--offline', '--', 'gpu-occupancy', ...args);
  assert.match(await runCli(...FLAGS), /18\.75% occupancy, limited by registers/);
  assert.match(
    await runCli(resolvePath('tests/data/archives'), '--block-size', '128'),
    /many_registers/,
  );
}

/** The working tree as one commit, so that the test needs no history and sees uncommitted work. */
async function commitWorkingTree() {
  const tree = copyDirectory('.', 'repository');
  const gitConfig = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgSign=false'];
  const runGit = (...args) =>
    runCommand(tree, ['git', ...gitConfig.flatMap((s) => ['-c', s]), ...args]);
  await runGit('init');
  await runGit('add', '.');
  await runGit('commit', '--quiet', '--message', 'The working tree');
  return `git+${pathToFileURL(tree)}`;
}

describe('installing', { concurrency: true }, () => {
  let repositoryUrl;
  const installFromGit = async (name, ...flags) => {
    repositoryUrl ??= commitWorkingTree();
    // From version 12 on, npm rejects git dependencies without --allow-git.
    return createProject(name, await repositoryUrl, '--allow-git=root', ...flags);
  };

  test('from the tarball', () => assertWorks(projectDirectory));

  test('from the tarball, with --ignore-scripts', async () => {
    await assertWorks(await createProject('tarball-no-scripts', tarball, '--ignore-scripts'));
  });

  test('from a git URL, which also builds dist/', async () => {
    const directory = await installFromGit('git');
    await assertWorks(directory);
    assert.ok(existsSync(join(directory, 'node_modules/gpu-occupancy/dist/gpu-occupancy.js')));
  });

  test('from a git URL, with --ignore-scripts', async () => {
    await assertWorks(await installFromGit('git-no-scripts', '--ignore-scripts'));
  });
});
