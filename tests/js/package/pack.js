// Packs a copy of the working tree, so that concurrent tests never share dist/.
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative } from 'node:path';
import { resolvePath } from '../../../scripts/bundle.js';

const EXCLUDED_PATHS = ['.git', 'build', 'dist', 'site'];

/** Removed when the process ends. */
export const tempDirectory = realpathSync(mkdtempSync(join(tmpdir(), 'gpu-occupancy-')));
process.on('exit', () => rmSync(tempDirectory, { recursive: true, force: true }));

// The variables that `npm run` and git hooks export would point a child's npm or git back at the checkout.
const inheritedEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_config_local_prefix|npm_config_package|npm_config_call|NODE_TEST_CONTEXT|GIT_(DIR|INDEX_FILE|WORK_TREE))$/.test(
        name,
      ),
  ),
);

/** Resolves to the command's stdout. If the command fails, rejects with all of its output. */
export const runCommand = (cwd, [command, ...args], env = {}) =>
  new Promise((resolve, reject) => {
    const options = { cwd, env: { ...inheritedEnv, ...env }, maxBuffer: 2 ** 26 };
    execFile(command, args, options, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
  });

/** The npm that runs the tests, as a script, because on Windows its command is a batch file. */
const NPM = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ['npm'];

export const runNpm = (cwd, ...args) =>
  runCommand(cwd, [...NPM, '--prefer-offline', '--no-audit', '--no-fund', ...args]);

/** Copies a directory of the checkout into `tempDirectory`, without build output or node_modules. */
export function copyDirectory(directory, name) {
  const [from, to] = [resolvePath(directory), join(tempDirectory, name)];
  const isSource = (path) =>
    basename(path) !== 'node_modules' && !EXCLUDED_PATHS.includes(relative(from, path));
  cpSync(from, to, { recursive: true, filter: isSource });
  return to;
}

/** Resolves to the tarball's path. */
export async function packTarball() {
  const tree = copyDirectory('.', 'packed');
  symlinkSync(resolvePath('node_modules'), join(tree, 'node_modules'), 'junction');
  const stdout = await runNpm(tree, 'pack', '--pack-destination', tempDirectory);
  return join(tempDirectory, stdout.trim().split('\n').at(-1));
}
