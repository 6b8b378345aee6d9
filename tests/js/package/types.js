// The declarations compile for a strict consumer, without skipLibCheck.
import assert from 'node:assert/strict';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CALL_SOURCE, getToolPath, projectDirectory } from './consumer.js';
import { runCommand } from './pack.js';

const STRICT = '--noEmit --strict --exactOptionalPropertyTypes --target es2022'.split(' ');
const runTypeScript = (file, ...flags) =>
  runCommand(projectDirectory, [getToolPath('tsc'), ...STRICT, ...flags, file]);

copyFileSync(new URL('consumer.ts', import.meta.url), join(projectDirectory, 'consumer.ts'));

for (const module of ['nodenext', 'preserve']) {
  test(`every entry point's types compile with --module ${module}`, async () => {
    assert.equal(await runTypeScript('consumer.ts', '--module', module), '');
  });
}

test('the error for a misspelt key suggests the correct key', async () => {
  const source = `import { occupancy } from 'gpu-occupancy';\n${CALL_SOURCE.replace('blockSize', 'blocksize')};`;
  writeFileSync(join(projectDirectory, 'misspelt.ts'), source);
  await assert.rejects(
    runTypeScript('misspelt.ts', '--module', 'nodenext'),
    /'blocksize'.*'blockSize'/,
  );
});

test('the types of the library need no DOM', async () => {
  writeFileSync(
    join(projectDirectory, 'server.ts'),
    `import { occupancy } from 'gpu-occupancy';\n${CALL_SOURCE};`,
  );
  assert.equal(await runTypeScript('server.ts', '--module', 'nodenext', '--lib', 'es2022'), '');
});
