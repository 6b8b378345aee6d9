// Builds C programs against the core and the readers, in a directory that is removed on exit.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../../', import.meta.url));

const STRICT_FLAGS = ['-std=c11', '-Wall', '-Wextra', '-Werror', '-I', join(ROOT, 'c-src')];
const runCompiler = (cwd, ...args) =>
  execFileSync(process.env.CC ?? 'cc', [...STRICT_FLAGS, ...args], { cwd });

export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'gpu-occupancy-'));
  process.once('exit', () => rmSync(directory, { recursive: true }));
  return directory;
}

let directory;

/** Compiles the source of a complete program, runs it, and returns what it printed. */
export function runWithCore(source, input = '') {
  if (!directory) {
    directory = createTempDirectory();
    const sources = readdirSync(join(ROOT, 'c-src'), { recursive: true }).filter((name) =>
      /^(?!wasm).*\.c$/.test(name),
    );
    runCompiler(
      join(ROOT, 'c-src'),
      '-r',
      '-nostdlib',
      ...sources,
      '-o',
      join(directory, 'library.o'),
    );
  }
  writeFileSync(join(directory, 'program.c'), source);
  runCompiler(directory, 'program.c', 'library.o', '-o', 'program');
  return execFileSync(join(directory, 'program'), {
    cwd: ROOT,
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
}
