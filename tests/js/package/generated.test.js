import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isStale, MODULES } from '../../../scripts/wasm-modules.js';

for (const name of Object.keys(MODULES)) {
  test(`the generated ${name} module was built from the current C sources`, () => {
    assert.ok(!isStale(name), `run: bash wasm-build.sh ${name}`);
  });
}
