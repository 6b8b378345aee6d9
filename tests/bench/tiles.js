// The tile rules: a long list on many GPUs, reading one, and a single result with its alternatives.
import { fitTile, fitTiles, readTiles } from 'gpu-occupancy/tiles';
import { formatDuration, getRandomInteger, measureNanoseconds, printTable } from './measure.js';

const TARGETS =
  'sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120 gfx90a gfx942 gfx950 gfx1100 gfx1201'.split(' ');
const CONFIGS = Array.from({ length: 10_000 }, () => ({
  operation: 'matmul',
  type: ['fp16', 'bf16', 'fp32', 'fp8'][getRandomInteger(0, 3)],
  blockM: 2 ** getRandomInteger(4, 8),
  blockN: 2 ** getRandomInteger(4, 8),
  blockK: 2 ** getRandomInteger(5, 8),
  numWarps: 2 ** getRandomInteger(1, 4),
  numStages: getRandomInteger(1, 6),
}));
const TEXT = CONFIGS.map(
  ({ blockM, blockN, blockK, numWarps, numStages }) =>
    `triton.Config({'BLOCK_M': ${blockM}, 'BLOCK_N': ${blockN}, 'BLOCK_K': ${blockK}}, num_stages=${numStages}, num_warps=${numWarps}),\n`,
).join('');

export async function run() {
  const fitAllConfigs = () => fitTiles(TARGETS, CONFIGS);
  const fitSingleConfigs = () => {
    for (const config of CONFIGS.slice(0, 1000)) fitTile('RTX 4090', config);
  };
  printTable(
    'Triton tiles',
    ['Work', 'Time'],
    [
      [
        '`fitTiles`, 10,000 configs on twelve GPUs, first call',
        formatDuration(measureNanoseconds(fitAllConfigs, 1, 1)),
      ],
      ['The same again', formatDuration(measureNanoseconds(fitAllConfigs))],
      [
        '`readTiles`, 10,000 calls of `triton.Config`',
        formatDuration(measureNanoseconds(() => readTiles(TEXT), 1, 3)),
      ],
      [
        '`fitTile`, with alternatives where it does not fit',
        formatDuration(measureNanoseconds(fitSingleConfigs, 1000)),
      ],
    ],
  );
}
