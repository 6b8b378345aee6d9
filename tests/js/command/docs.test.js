// Each ```text block of the manual that starts with a command is run, and must show its real output.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { COMMANDS, listOptions } from '../../../bin/command-table.js';
import { COLUMNS, parseSettings } from '../../../web/report/index.js';
import { createTempFile, PTXAS_LOG, ROOT, runCommand, runCommandAsJson } from './command.js';

const readPage = (page) => readFileSync(join(ROOT, 'docs', page), 'utf8');
const MANUAL = readPage('command.md') + readPage('gate.md');
const examples = [...MANUAL.matchAll(/^```text\n\$ gpu-occupancy ((?:.*\\\n)*.*)\n([^`]*)```$/gm)];

describe('docs/command.md and docs/gate.md', { concurrency: 4 }, () => {
  test('has no command that is left unchecked', () => {
    assert.ok(examples.length > 0);
    assert.equal(examples.length, MANUAL.match(/^\$ /gm).length);
  });

  for (const [, command, expected] of examples) {
    const args = command.match(/"[^"]*"|[^\s\\]+/g).map((name) => name.replaceAll('"', ''));
    test(args.join(' '), async () => {
      const { stdout, stderr } = await runCommand(args);
      assert.equal(stdout + stderr, expected);
    });
  }

  test('shows a baseline that opens', async () => {
    const [, baseline] = /^```json\n(\{\n {2}"format".*?)```/ms.exec(MANUAL);
    const { status, stderr } = await runCommand([
      PTXAS_LOG,
      '--baseline',
      createTempFile(baseline),
    ]);
    assert.doesNotMatch(stderr, /not found|above the baseline/);
    assert.equal(status, 0);
  });

  test('shows a config file that is valid', () => {
    const [, config] = /^```json\n(\{\n {2}"\$schema".*?)```/ms.exec(MANUAL);
    assert.equal(parseSettings(config).kernels.length, JSON.parse(config).kernels.length);
  });

  test('mentions every option, column and field', async () => {
    const flags = Object.values(COMMANDS).flatMap((command) => Object.keys(listOptions(command)));
    const fields = Object.keys((await runCommandAsJson([PTXAS_LOG])).json.kernels[0]);
    const names = [
      ...flags.map((flag) => `--${flag}`),
      ...COLUMNS.map(({ key }) => key),
      ...fields,
    ];
    assert.deepEqual(
      names.filter((name) => !new RegExp(`\`${name}[\` ]`).test(MANUAL + readPage('triton.md'))),
      [],
    );
  });
});
