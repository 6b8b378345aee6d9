import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'gpu-occupancy/inspect';
import { reportRows } from '../../../web/report/index.js';

async function readRow(arch, used) {
  const log = `ptxas info : Compiling entry function 'k' for '${arch}'\nptxas info : ${used}\n`;
  return reportRows((await inspect(log)).kernels, { blockSize: 256, dynamicShared: 0 })[0];
}

test('a missing barrier count is unknown where barriers can limit', async () => {
  const row = await readRow('sm_90', 'Used 32 registers');
  assert.deepEqual([row.unknown, row.isBestCase], [['barriers'], true]);
  assert.deepEqual((await readRow('sm_90', 'Used 32 registers, used 1 barriers')).unknown, []);
  assert.deepEqual((await readRow('sm_80', 'Used 32 registers')).unknown, []);
});
