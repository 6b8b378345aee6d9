// Checks the library against the NVIDIA GPU in this machine. docs/accuracy.md describes it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { getDevice } from '../../web/lib/index.js';
import { parseCount } from '../../web/util/parse.js';
import { ROOT, runCommand, runTool } from '../commands.js';
import { countOverstatements, findDifferences, PROBE_FILES, scoreBlockSizes } from './compare.js';
import { parseRows } from './rows.js';

/** @typedef {{ name: string, arch: string, multiProcessorCount: number, clusterGroups?: number[] }} Gpu */

const USAGE = `Usage: npm run probe -- [options]

Counts the blocks that are resident on the first visible NVIDIA GPU, compares them with this
library's results, and prints the chip's cluster layout. Needs nvcc 12.4 or later, and an idle GPU.

  --rows N      random launches to measure (2000)
  --seed N      the random seed (1)
  --timings     also time 11 kernels at every block size, and score recommendBlockSize
  --folder DIR  the output directory (build/hardware)
  --recorded    measure nothing; compare the results already in the directory`;

const MAX_PRINTED_DIFFERENCES = 5;

/**
 * Compiles tools/hardware/NAME.cu for `arch`, runs it with `args`, and returns its stdout.
 * @type {(name: string, directory: string, arch?: string, args?: string[]) => string}
 */
function runCudaProgram(name, directory, arch, args = []) {
  const program = join(directory, name);
  const options = ['-O3', '-std=c++17', ...(arch ? [`-arch=${arch}`] : []), '-o', program];
  const remedy = 'Install the CUDA toolkit and put nvcc on PATH, or set NVCC.';
  runCommand(process.env.NVCC ?? 'nvcc', [...options, `tools/hardware/${name}.cu`], { remedy });
  return runCommand(program, args);
}

/**
 * @param {string} directory
 * @param {{ rows: string, seed: string, timings?: boolean }} options
 */
function measureGpu(directory, options) {
  const [seed, rows] = [options.seed, options.rows].map((text) => `${parseCount(text)}`);
  mkdirSync(directory, { recursive: true });
  const gpu = JSON.parse(runCudaProgram('device', directory));
  if (gpu.error) throw new Error(`No usable NVIDIA GPU was found: ${gpu.error}.`);

  console.log(`Building the probe for ${gpu.arch}, then measuring ${rows} launches.`);
  const groups = JSON.parse(runCudaProgram('probe', directory, gpu.arch, [directory, seed, rows]));
  if (groups.length) gpu.clusterGroups = groups;
  writeFileSync(join(directory, 'device.json'), JSON.stringify(gpu));
  if (!options.timings) return;
  console.log('Timing every block size.');
  writeFileSync(join(directory, 'timings.csv'), runCudaProgram('timings', directory, gpu.arch));
}

/**
 * @param {string} directory
 * @param {string} name
 */
function readRecording(directory, name) {
  const path = join(directory, name);
  if (!existsSync(path)) throw new Error(`${path} is missing; run without --recorded first.`);
  return readFileSync(path, 'utf8');
}

/**
 * Returns whether every prediction matched.
 * @param {string} directory
 * @param {Gpu} gpu
 */
function reportCounts(directory, gpu) {
  let isMatch = true;
  for (const file of PROBE_FILES) {
    const rows = parseRows(readRecording(directory, `${file}.csv`));
    const mismatches = findDifferences(gpu, file, rows);
    isMatch &&= !mismatches.length;
    console.log(`${file}.csv: ${rows.length} launches, ${mismatches.length} differences`);
    for (const { row, column, ours } of mismatches.slice(0, MAX_PRINTED_DIFFERENCES)) {
      console.log(`  we give ${JSON.stringify(ours)} for ${column} in ${JSON.stringify(row)}`);
    }
    if (file !== 'advice') continue;
    const { runtime, ours } = countOverstatements(gpu, rows);
    isMatch &&= !ours;
    console.log(`  reported available shared memory lost a block: CUDA ${runtime}, ours ${ours}`);
  }
  return isMatch;
}

/**
 * @param {string} directory
 * @param {Gpu} gpu
 */
function reportTimings(directory, gpu) {
  const scores = scoreBlockSizes(gpu, parseRows(readRecording(directory, 'timings.csv')));
  console.log('\nTime relative to the best block size (geometric mean, worst):');
  for (const [strategy, { mean, worst }] of Object.entries(scores)) {
    console.log(`  ${mean.toFixed(3)}  ${worst.toFixed(2)}  ${strategy}`);
  }
}

runTool(() => {
  const { values } = parseArgs({
    options: {
      rows: { type: 'string', default: '2000' },
      seed: { type: 'string', default: '1' },
      timings: { type: 'boolean' },
      folder: { type: 'string', default: join(ROOT, 'build/hardware') },
      recorded: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return console.log(USAGE);
  const directory = resolve(values.folder);
  if (!values.recorded) measureGpu(directory, values);

  /** @type {Gpu} */
  const gpu = JSON.parse(readRecording(directory, 'device.json'));
  const { arch, multiProcessorCount, clusterGroups } = getDevice(gpu);
  console.log(`${gpu.name}: ${arch}, ${multiProcessorCount} SMs`);
  if (!reportCounts(directory, gpu)) process.exitCode = 1;
  if (values.timings) reportTimings(directory, gpu);
  console.log(
    clusterGroups
      ? `\nFor exact cluster counts on this chip, use the device\n  { arch: '${arch}', clusterGroups: [${clusterGroups.join(', ')}] }`
      : '\nThis chip has no clusters.',
  );
});
