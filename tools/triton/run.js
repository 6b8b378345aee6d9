// Compares the tile rules with the installed Triton, on random configs. See docs/triton.md.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { getDevice } from '../../web/lib/index.js';
import { fitTiles, TILE_TYPES, TRITON_VERSION } from '../../web/tiles/index.js';
import { groupBy } from '../../web/util/collections.js';
import { parseCount } from '../../web/util/parse.js';
import { runCommand, runTool } from '../commands.js';

/** @import { Prediction, TileConfig } from '../../web/tiles/index.js' */

/** @typedef {{ arch: string, warpSize: number, config: TileConfig, predicted: Prediction }} Case */
/** @typedef {{ shared: number, tensorMemory: number, error?: string }} Measurement */

const CHECKED_TARGETS =
  'sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120 gfx90a gfx942 gfx950 gfx1100 gfx1201';
const SIDES = [16, 32, 64, 128, 256];

/** @type {<T>(choices: readonly T[]) => T} */
const selectRandom = (choices) => choices[Math.floor(Math.random() * choices.length)];

/** @returns {TileConfig} */
function generateConfig() {
  const common = {
    blockM: selectRandom(SIDES),
    blockN: selectRandom(SIDES),
    numWarps: selectRandom([2, 4, 8, 16]),
    numStages: selectRandom([1, 2, 3, 4, 5, 6]),
  };
  if (selectRandom([true, false, false])) {
    return {
      operation: 'attention',
      type: selectRandom(['fp16', 'bf16']),
      headDim: selectRandom([64, 128, 256]),
      ...common,
    };
  }
  const variant = selectRandom([
    {},
    {},
    { transposedB: false },
    { outputBytes: 4 },
    { ieee: true },
  ]);
  return {
    operation: 'matmul',
    type: selectRandom(TILE_TYPES),
    blockK: selectRandom(SIDES),
    ...common,
    ...variant,
  };
}

/**
 * @param {string} name
 * @param {number} count
 * @returns {Case[]}
 */
function generateCases(name, count) {
  const { arch, warpSize } = getDevice(name);
  const configs = Array.from({ length: count }, generateConfig);
  const [{ at }] = fitTiles([name], configs);
  return configs.flatMap((config, index) => {
    const predicted = at(index);
    return predicted.refusal ? [] : { arch, warpSize, config, predicted };
  });
}

/**
 * @param {Case[]} cases
 * @param {boolean} [quick]
 * @returns {{ version: string, results: Measurement[] }}
 */
function measureCases(cases, quick) {
  const directory = mkdtempSync(join(tmpdir(), 'gpu-occupancy-'));
  const paths = ['cases.json', 'results.json'].map((name) => join(directory, name));
  try {
    writeFileSync(paths[0], JSON.stringify(cases));
    process.env.TRITON_CACHE_DIR = directory;
    const args = ['-B', 'tools/triton/measure.py', ...paths, ...(quick ? ['--quick'] : [])];
    runCommand(process.env.PYTHON ?? 'python3', args, {
      remedy: 'Set PYTHON to a Python that has Triton.',
    });
    return JSON.parse(readFileSync(paths[1], 'utf8'));
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/** @param {Case & { measured: Measurement }} result */
const isEqual = ({ predicted, measured }) =>
  predicted.shared === measured.shared && predicted.tensorMemory === measured.tensorMemory;

/**
 * Whether Triton contradicts what the certainty guarantees. An estimate has no guarantee.
 * @param {Case & { measured: Measurement }} result
 */
function isContradicted(result) {
  const { predicted, measured } = result;
  if (predicted.certainty === 'exact') return !isEqual(result);
  return predicted.certainty === 'at-most' && !(measured.shared <= predicted.shared);
}

runTool(() => {
  const { values } = parseArgs({
    options: {
      count: { type: 'string', default: '10' },
      device: { type: 'string', multiple: true, default: CHECKED_TARGETS.split(' ') },
      quick: { type: 'boolean' },
    },
  });
  const cases = values.device.flatMap((name) => generateCases(name, parseCount(values.count)));
  if (!cases.length) throw new Error('The rules predict nothing for these devices.');
  const { version, results } = measureCases(cases, values.quick);
  const comparisons = cases.map((testCase, index) => ({ ...testCase, measured: results[index] }));

  console.log(
    `The rules for Triton ${TRITON_VERSION}, against Triton ${version}. Each cell is equal / compiled.`,
  );
  const table = [...groupBy(comparisons, ({ arch }) => arch)].map(([arch, group]) => {
    const cells = ['exact', 'at-most', 'estimate'].map((certainty) => {
      const compiled = group.filter(
        ({ predicted, measured }) => predicted.certainty === certainty && !measured.error,
      );
      return [certainty, `${compiled.filter(isEqual).length} / ${compiled.length}`];
    });
    return [arch, Object.fromEntries(cells)];
  });
  console.table(Object.fromEntries(table));
  const contradicted = comparisons.filter(isContradicted);
  for (const { arch, config, predicted, measured } of contradicted) {
    const claim = `${predicted.certainty} ${predicted.shared} B, ${predicted.tensorMemory} columns`;
    console.log(
      `${arch} ${JSON.stringify(config)}: predicted ${claim}; Triton: ${JSON.stringify(measured)}`,
    );
  }
  if (contradicted.length)
    throw new Error(
      `Triton contradicts ${contradicted.length} of ${comparisons.length} predictions.`,
    );
  console.log(`Triton contradicts none of ${comparisons.length} predictions.`);
});
