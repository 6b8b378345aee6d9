import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { comparisonSvg, curveSvg, heatMapSvg } from '../../../web/charts/svg.js';
import { createTempFile, runCommand } from './command.js';

const kernel = { blockSize: 128, registers: 64 };

describe('svg', { concurrency: 4 }, () => {
  for (const [flags, renderExpected] of [
    ['--theme auto', () => curveSvg('H100', kernel)],
    [
      '--over dynamic-shared --theme dark --width 400 --height 300',
      () => curveSvg('H100', kernel, 'dynamicShared', { theme: 'dark', width: 400, height: 300 }),
    ],
    ['--heat-map', () => heatMapSvg('H100', kernel)],
    ['-d MI300X --over registers', () => comparisonSvg(['H100', 'MI300X'], kernel, 'registers')],
  ]) {
    test(`${flags} writes that chart`, async () => {
      const { stdout, stderr } = await runCommand(`svg -d H100 -b 128 -r 64 ${flags}`);
      assert.deepEqual([stdout.trimEnd(), stderr], [renderExpected().trimEnd(), '']);
    });
  }

  test('writes a file, and reports the default block size', async () => {
    const path = createTempFile();
    const { stdout, stderr } = await runCommand(['svg', '-d', 'H100', '-r', '64', '-o', path]);
    assert.match(readFileSync(path, 'utf8'), /^<svg .*<\/svg>\n$/s);
    assert.deepEqual(
      [stdout, stderr],
      ['', 'With no --block-size, the chart is for the recommended 256.\n'],
    );
  });

  test('exits with 2 for invalid flags', async () => {
    for (const flags of ['--heat-map -d A100', '--over speed', '--theme blue', '--width 1']) {
      const { status, stdout } = await runCommand(`svg -d H100 -b 128 ${flags}`);
      assert.deepEqual([status, stdout], [2, ''], flags);
    }
  });
});
