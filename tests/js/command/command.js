// Runs the command as its users do, and writes the inputs that are not in the corpus.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../../', import.meta.url));
export const COMMAND = join(ROOT, 'bin/gpu-occupancy.js');

/** Paths from the root, where the command runs. */
export const getCorpusPath = (name) => `tests/data/corpus/${name}`;
export const PTXAS_LOG = getCorpusPath('nvidia/text/ptxas-cuda13-sm80.log');
export const AMD_REMARKS = getCorpusPath('amd/text/remarks-clang22-gfx90a.log');
export const AMD_BINARY = getCorpusPath('amd/binary/clang22-gfx90a.hsaco');
export const TRACE = getCorpusPath('profiles/transformer.pt.trace.json.gz');

/** A string is split at its spaces. */
export async function runCommand(args, input = '', nodeOptions = [], cwd = ROOT) {
  const list = typeof args === 'string' ? args.split(' ') : args;
  const child = spawn(process.execPath, [...nodeOptions, COMMAND, ...list], { cwd });
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { status, stdout, stderr };
}

export async function runCommandAsJson(args, input) {
  const list = typeof args === 'string' ? args.split(' ') : args;
  const result = await runCommand([...list, '--format', 'json'], input);
  return { ...result, json: JSON.parse(result.stdout) };
}

const scratchDirectory = mkdtempSync(join(tmpdir(), 'gpu-occupancy-'));
process.on('exit', () => rmSync(scratchDirectory, { recursive: true }));
let fileCount = 0;

/** The path of a new file, which is written if there is content. */
export function createTempFile(content, name = 'file') {
  const path = join(scratchDirectory, `${fileCount++}-${name}`);
  if (content !== undefined) writeFileSync(path, content);
  return path;
}

/** A new directory with these files. A value that is not text is written as JSON. */
export function createTempDirectory(contents) {
  const path = createTempFile(undefined, 'directory');
  mkdirSync(path);
  for (const [name, content] of Object.entries(contents)) {
    writeFileSync(
      join(path, name),
      typeof content === 'string' ? content : JSON.stringify(content),
    );
  }
  return path;
}

export const runCommandIn = (cwd, args, input) => runCommand(args, input, [], cwd);

/** What `ptxas -v` prints for these kernels. */
export const createPtxasLog = (...kernels) =>
  kernels
    .map(
      ({ name = 'step', arch = 'sm_80', registers = 32, shared = 0, spills = 0 }) =>
        `ptxas info    : Compiling entry function '${name}' for '${arch}'
ptxas info    : Function properties for ${name}
    ${spills} bytes stack frame, ${spills} bytes spill stores, ${spills} bytes spill loads
ptxas info    : Used ${registers} registers, used 1 barriers, ${shared} bytes smem
`,
    )
    .join('');

/** A PyTorch trace with these launches, each of which may be just a name, with any character in it. */
export const createTrace = (...launches) =>
  JSON.stringify({
    deviceProperties: [
      { id: 0, name: 'NVIDIA H200', computeMajor: 9, computeMinor: 0, numSms: 132 },
    ],
    traceEvents: launches
      .map((launch) => (typeof launch === 'string' ? { name: launch } : launch))
      .map(({ name, block = 128, grid = 132, registers = 168, shared = 0, dur = 10 }, ts) => ({
        ph: 'X',
        cat: 'kernel',
        name,
        ts,
        dur,
        args: {
          device: 0,
          grid: [grid, 1, 1],
          block: [block, 1, 1],
          'registers per thread': registers,
          'shared memory': shared,
        },
      })),
  });
