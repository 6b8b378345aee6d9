import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { resolvePath } from '../../../scripts/bundle.js';
import { copyDirectory } from './pack.js';

test('the npm start script builds the page and serves it', async () => {
  const tree = copyDirectory('.', 'started');
  symlinkSync(resolvePath('node_modules'), join(tree, 'node_modules'), 'junction');
  const server = spawn(process.execPath, ['scripts/serve.js'], {
    cwd: tree,
    env: { ...process.env, PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(server, 'close');
  try {
    const [stdout] = await Promise.race([once(server.stdout, 'data'), closed]);
    const [url] = /http:\S+/.exec(stdout);
    assert.match(await (await fetch(url)).text(), /<title>.*occupancy/i);
  } finally {
    server.kill();
    await closed;
  }
});
