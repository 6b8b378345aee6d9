// Runs before each npm script: installs the dependencies, and rebuilds a stale WebAssembly module.
import { execFileSync, execSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { isStale, MODULES, root } from './wasm-modules.js';

/** @param {string} path */
const getModifiedTime = (path) =>
  statSync(new URL(path, root), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (getModifiedTime('node_modules/.package-lock.json') < getModifiedTime('package-lock.json')) {
  execSync('npm install --include=dev --no-save --ignore-scripts --no-audit --no-fund', {
    cwd: root,
    stdio: 'inherit',
  });
}

// In CI a stale module must fail the tests, since it is the committed one that users get.
const staleModules = process.env.CI ? [] : Object.keys(MODULES).filter(isStale);
if (staleModules.length)
  execFileSync('bash', ['wasm-build.sh', ...staleModules], { cwd: root, stdio: 'inherit' });
