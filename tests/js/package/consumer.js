// Projects outside the checkout that depend on the package, as a user's would.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolvePath } from '../../../scripts/bundle.js';
import { packTarball, runCommand, runNpm, tempDirectory } from './pack.js';

/** Source text of a call whose result is 3 blocks. */
export const CALL_SOURCE =
  "occupancy('H100', { blockSize: 128, registers: 168, dynamicShared: 50176 })";

export async function createProject(name, source, ...flags) {
  const directory = join(tempDirectory, name);
  mkdirSync(directory);
  writeFileSync(join(directory, 'package.json'), '{ "private": true, "type": "module" }');
  await runNpm(directory, 'install', source, ...flags);
  return directory;
}

/** Runs a script in a project, and resolves to its stdout. */
export async function runScript(directory, source, type = 'module') {
  return (
    await runCommand(directory, [process.execPath, `--input-type=${type}`, '--eval', source])
  ).trim();
}

/** The path of one of the checkout's development tools. */
export const getToolPath = (name) => resolvePath(`node_modules/.bin/${name}`);

export const tarball = await packTarball();
export const projectDirectory = await createProject('project', tarball);
export const packageDirectory = join(projectDirectory, 'node_modules/gpu-occupancy');
