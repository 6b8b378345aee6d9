// Whole-process time and peak memory of the command, beside an empty Node and cuobjdump.
// CUOBJDUMP names that program if it is not on PATH, and CUDA_HOME the toolkit.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { COMMAND, createTempFile, PTXAS_LOG, ROOT, TRACE } from '../js/command/command.js';
import { formatDuration, measureNanoseconds, printTable } from './measure.js';

const CUOBJDUMP = process.env.CUOBJDUMP ?? 'cuobjdump';
const GNU_TIME = '/usr/bin/time';

function runProcess([program, ...args]) {
  const { status, stderr } = spawnSync(program, args, {
    cwd: ROOT,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${stderr}`);
  return `${stderr}`;
}

function measurePeakMemory(line) {
  if (process.platform !== 'linux' || !existsSync(GNU_TIME)) return 'needs GNU time';
  const kib = runProcess([GNU_TIME, '-f', '%M', ...line])
    .trim()
    .split('\n')
    .at(-1);
  return `${Math.round(kib / 1024)} MiB`;
}

const measureCommand = (label, line, rounds) => [
  label,
  formatDuration(measureNanoseconds(() => runProcess(line), 1, rounds)),
  measurePeakMemory(line),
];
const toCommandLine = (...args) => [process.execPath, COMMAND, ...args];

function measureSmallInputs() {
  const kernel = ['--device', 'H100', '--block-size', '128', '--registers', '168'];
  return [
    ["`node -e ''`", [process.execPath, '-e', '']],
    ['`--version`', toCommandLine('--version')],
    ['A calculation', toCommandLine(...kernel)],
    ['`devices`', toCommandLine('devices')],
    ['`svg`', toCommandLine('svg', ...kernel)],
    ['A log of 12 kernels', toCommandLine(PTXAS_LOG)],
    ['The same, with a gate', toCommandLine(PTXAS_LOG, '--min-occupancy', '25')],
    ['A trace of 63 launches', toCommandLine(TRACE)],
  ].map(([label, line]) => measureCommand(label, line, 15));
}

function measureLibrary(library) {
  const baseline = createTempFile();
  const toGateCommand = (flag) =>
    toCommandLine(library, '--quiet', '--allow-unknown', flag, baseline);
  const hasCuobjdump = !spawnSync(CUOBJDUMP, ['--version']).error;
  return [
    ...(hasCuobjdump
      ? [['cuSPARSE, `cuobjdump -res-usage`', [CUOBJDUMP, '-res-usage', library]]]
      : []),
    ['cuSPARSE, the 50 rows of a terminal', toCommandLine(library, '--limit', '50')],
    ['cuSPARSE, the whole table', toCommandLine(library)],
    ['cuSPARSE, JSON', toCommandLine(library, '--format', 'json')],
    ['cuSPARSE, `--summary`', toCommandLine(library, '--summary')],
    ['cuSPARSE, `--quiet`', toCommandLine(library, '--quiet')],
    ['cuSPARSE, `--quiet --save-baseline`', toGateCommand('--save-baseline')],
    ['cuSPARSE, `--quiet --baseline`', toGateCommand('--baseline')],
    [
      'cuSPARSE, `--baseline` and the whole table',
      toCommandLine(library, '--allow-unknown', '--baseline', baseline),
    ],
    ['cuSPARSE, `--device H100`', toCommandLine(library, '--device', 'H100')],
  ].map(([label, line]) => measureCommand(label, line, 5));
}

export async function run() {
  const library = ['lib64', 'lib']
    .map((directory) =>
      join(process.env.CUDA_HOME ?? '/usr/local/cuda', directory, 'libcusparse.so.12'),
    )
    .find(existsSync);
  const rows = [...measureSmallInputs(), ...(library ? measureLibrary(library) : [])];
  printTable('The command, whole process', ['Run', 'Time', 'Peak memory'], rows);
  if (!library)
    console.log('\nSkipped cuSPARSE: set CUDA_HOME to a toolkit with libcusparse.so.12.');
}
