// The size budgets of what a user's page downloads, in gzipped bytes.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { bundleModule } from './bundle.js';
import { packageDirectory } from './consumer.js';

function assertGzippedSize(t, code, maxBytes) {
  const { length } = gzipSync(code, { level: 9 });
  t.diagnostic(`${length} bytes gzipped`);
  assert.ok(length <= maxBytes, `${length} bytes gzipped exceeds the budget of ${maxBytes}`);
}

test('importing only occupancy needs at most 46,000 bytes, with neither Lit nor the readers', async (t) => {
  const { code, inputs } = await bundleModule("export { occupancy } from 'gpu-occupancy';");
  assert.deepEqual(
    inputs.filter((path) => !/gpu-occupancy\/web\/(lib|util)\/|\/fflate\//.test(path)),
    ['<stdin>'],
  );
  assertGzippedSize(t, code, 46_000);
});

for (const name of readdirSync(join(packageDirectory, 'dist')).filter((file) =>
  file.endsWith('.js'),
)) {
  test(`dist/${name} needs at most 100,000 bytes`, (t) => {
    assertGzippedSize(t, readFileSync(join(packageDirectory, 'dist', name)), 100_000);
  });
}
