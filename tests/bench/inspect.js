// Whole-process time and peak memory of `inspect`, beside cuobjdump on CUDA's own libraries.
//   node tests/bench/inspect.js
// CUOBJDUMP names the program if it is not on PATH, and CUDA_HOME the toolkit.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { inspectPaths } from '../../web/inspect/node.js';
import { readCorpusText } from '../js/inspect/corpus.js';

const RUNS = 5;
const CUOBJDUMP = process.env.CUOBJDUMP ?? 'cuobjdump';
const TOOLKIT = process.env.CUDA_HOME ?? '/usr/local/cuda';
const GNU_TIME = '/usr/bin/time';

const getEntryUrl = (name) =>
  JSON.stringify(new URL(`../../web/inspect/${name}.js`, import.meta.url).href);
const createNodeCommand = (code) => [process.execPath, '--input-type=module', '-e', code];
export const createPathCommand = (path, options = {}) =>
  createNodeCommand(
    `await (await import(${getEntryUrl('node')})).inspectPaths(...${JSON.stringify([path, options])})`,
  );
export const createBlobCommand = (path) =>
  createNodeCommand(`import { openAsBlob } from 'node:fs';
    await (await import(${getEntryUrl('index')})).inspect(await openAsBlob(${JSON.stringify(path)}))`);

/** The best time of a few runs, and the peak memory if GNU time is installed. */
function measureCommand(command) {
  const [program, ...args] =
    existsSync(GNU_TIME) && process.platform === 'linux'
      ? [GNU_TIME, '-f', '%M', ...command]
      : command;
  const runs = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    const { status, stderr } = spawnSync(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
    if (status !== 0) throw new Error(`${command.join(' ')} failed: ${stderr}`);
    return { seconds: (performance.now() - start) / 1000, kib: Number(/\d+\s*$/.exec(stderr)) };
  });
  const kib = Math.max(...runs.map((run) => run.kib));
  const seconds = Math.min(...runs.map((run) => run.seconds));
  return `${seconds.toFixed(2)} s | ${kib ? `${Math.round(kib / 1024)} MiB` : 'needs GNU time'}`;
}

export const formatMegabytes = (path) => `${Math.round(statSync(path).size / 1e6)} MB`;
export const printRow = (input, reader, command) =>
  console.log(`| ${input} | ${reader} | ${measureCommand(command)} |`);

/** cuobjdump's values, parsed without the code under test. */
function* listCuobjdumpKernels(path) {
  const { stdout } = spawnSync(CUOBJDUMP, ['-res-usage', path], {
    maxBuffer: 2 ** 29,
    encoding: 'utf8',
  });
  const pattern =
    /^arch = (\S+)|^ Function (\S+):\n +REG:(\d+) STACK:(\S+) SHARED:(\d+) .*CONSTANT\[0\]/gm;
  let arch;
  for (const [, target, name, registers, stack, shared] of stdout.matchAll(pattern)) {
    arch = target ?? arch;
    // From sm_90 on, its value includes the driver's reserved kilobyte.
    const reserved = Number.parseInt(arch.slice(3), 10) >= 90 && shared >= 1024 ? 1024 : 0;
    if (name) yield [name, arch, registers, stack, shared - reserved].join();
  }
}

/** @param {string} path */
export async function compareWithCuobjdump(path) {
  const { kernels } = await inspectPaths(path);
  const found = new Set(
    kernels.map(({ name, arch, reported: r }) =>
      [name, arch, r.registers, r.stack ?? 'UNKNOWN', r.staticShared].join(),
    ),
  );
  const listed = [...listCuobjdumpKernels(path)];
  return {
    listed: listed.length,
    differing: listed.filter((kernel) => !found.has(kernel)),
    unlisted: found.size - new Set(listed).size,
  };
}

function findLibrary(name) {
  const directories = ['lib64', 'lib']
    .map((directory) => join(TOOLKIT, directory))
    .filter(existsSync);
  const paths = directories.flatMap((directory) =>
    readdirSync(directory).map((file) => join(directory, file)),
  );
  return paths.find((path) => path.includes(`${name}.so`));
}

async function runLibraries() {
  const lines = [];
  const hasCuobjdump = !spawnSync(CUOBJDUMP, ['--version']).error;
  if (!hasCuobjdump) lines.push('Skipped cuobjdump: put it on PATH, or set CUOBJDUMP.');
  for (const name of ['libcusparse', 'libcublasLt']) {
    const path = findLibrary(name);
    if (!path) {
      lines.push(`Skipped ${name}: it is not in ${TOOLKIT}; set CUDA_HOME.`);
      continue;
    }
    const input = `${name}, ${formatMegabytes(path)}`;
    printRow(input, '`inspectPaths`', createPathCommand(path));
    printRow(input, '`inspect` of a Blob, one thread', createBlobCommand(path));
    if (hasCuobjdump) printRow(input, '`cuobjdump -res-usage`', [CUOBJDUMP, '-res-usage', path]);
    printRow(`${input}, sm_90 only`, '`inspectPaths`', createPathCommand(path, { arch: 'sm_90' }));
    if (!hasCuobjdump) continue;
    printRow(`${input}, sm_90 only`, '`cuobjdump -res-usage -arch sm_90`', [
      CUOBJDUMP,
      '-res-usage',
      '-arch',
      'sm_90',
      path,
    ]);
    const { listed, differing, unlisted } = await compareWithCuobjdump(path);
    lines.push(
      `${name}: ${differing.length} of the ${listed} kernels that cuobjdump lists differ, and it misses ${unlisted}.`,
    );
    if (differing.length) process.exitCode = 1;
  }
  return lines;
}

/** Repeats `text` up to `bytes`. `createCopy` can make each copy distinct. */
const repeatToSize = (text, bytes, createCopy = () => text) =>
  Array.from({ length: Math.ceil(bytes / text.length) }, (_, copy) => createCopy(copy)).join('');

function runTextInputs(directory) {
  const log = readCorpusText('nvidia/text/ptxas-cuda13-multi.log');
  const trace = readCorpusText('profiles/transformer.pt.trace.json.gz');
  const [, head, events, tail] = /^(.*"traceEvents": \[)(.*)(\].*)$/s.exec(trace);
  const longTrace = head + repeatToSize(`${events},`, 400e6) + events + tail;
  for (const [label, content] of [
    [
      'ptxas log, every name different',
      repeatToSize(log, 97e6, (copy) => log.replace(/_Z\w+|saxpy/g, `$&_${copy}`)),
    ],
    ['CMake log from CI', repeatToSize(readCorpusText('derived/github-actions.log'), 100e6)],
    ['AMD assembly', repeatToSize(readCorpusText('amd/text/clang22-gfx90a.s'), 100e6)],
    ['PyTorch trace', longTrace],
    ['The same trace, gzipped', gzipSync(longTrace, { level: 1 })],
    ['Nsight Compute CSV', repeatToSize(readCorpusText('profiles/transformer.ncu.csv.gz'), 100e6)],
  ]) {
    const path = join(directory, 'input');
    writeFileSync(path, content);
    printRow(`${label}, ${formatMegabytes(path)}`, '`inspectPaths`', createPathCommand(path));
  }
}

export async function run() {
  console.log('| Input | Reader | Time | Peak memory |\n|---|---|---|---|');
  const footnotes = await runLibraries();
  const directory = mkdtempSync(join(tmpdir(), 'gpu-occupancy-'));
  try {
    runTextInputs(directory);
  } finally {
    rmSync(directory, { recursive: true });
  }
  console.log(`\n${footnotes.join('\n')}`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await run();
