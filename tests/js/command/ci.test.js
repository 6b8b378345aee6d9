// The GitHub Action and the CMake example, as far as they run without GitHub.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { parse } from 'yaml';
import { COMMAND, createPtxasLog, createTempDirectory, createTempFile, ROOT } from './command.js';

const ACTION = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8'));
const STEP = ACTION.runs.steps.find(({ id }) => id === 'gate');
const isInstalled = (program) => !spawnSync(program, ['--version']).error;

/** Runs the step as a runner would, with its expressions filled in. */
function runAction(cwd, inputs) {
  const resolveInput = (expression) => {
    const [, name] = /^\$\{\{ inputs\.([\w-]+) \}\}$/.exec(expression);
    return inputs[name] ?? ACTION.inputs[name].default ?? '';
  };
  const [summary, output] = [createTempFile(''), createTempFile('')];
  const env = {
    ...process.env,
    ...Object.fromEntries(
      Object.entries(STEP.env).map(([name, value]) => [name, resolveInput(value)]),
    ),
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_STEP_SUMMARY: summary,
    GITHUB_OUTPUT: output,
    RUNNER_TEMP: createTempDirectory({}),
  };
  const { status } = spawnSync(
    'bash',
    ['--noprofile', '--norc', '-eo', 'pipefail', '-c', STEP.run],
    { cwd, env },
  );
  return { status, summary: readFileSync(summary, 'utf8'), output: readFileSync(output, 'utf8') };
}

describe('the Action', { skip: !isInstalled('bash') }, () => {
  const directory = createTempDirectory({
    'old build.log': createPtxasLog({}),
    'new.log': createPtxasLog({ registers: 128 }),
  });
  const common = { devices: 'A100\r\nRTX 4090\n', 'block-size': '256' };

  test('forwards every input, and none as part of its script', () => {
    const used = JSON.stringify(STEP).match(/(?<=inputs\.)[\w-]+/g);
    assert.deepEqual(used.sort(), Object.keys(ACTION.inputs).sort());
    assert.doesNotMatch(STEP.run, /\$\{\{/);
  });

  test('saves a baseline, and then fails a regression with the diff as the summary', () => {
    const saved = runAction(directory, {
      ...common,
      paths: 'old build.log',
      'save-baseline': 'b.json',
    });
    assert.deepEqual([saved.status, /passed=true/.test(saved.output)], [0, true]);
    const { status, summary, output } = runAction(directory, {
      ...common,
      paths: 'new.log\n',
      baseline: 'b.json',
    });
    assert.match(summary, /Gate failed: 2 problems.*32 → 128.*100% → 25%/s);
    assert.equal(readFileSync(/^report=(.*)/m.exec(output)[1], 'utf8'), summary);
    assert.deepEqual([status, /passed=false/.test(output)], [1, true]);
  });

  test('fails when it has nothing to check', () => {
    const { status, summary } = runAction(directory, { paths: 'new.log' });
    assert.deepEqual([status, /could not run/.test(summary)], [2, true]);
  });
});

test('the CMake example passes, and fails once a kernel takes more shared memory', {
  skip: !(isInstalled('cmake') && isInstalled('nvcc')) && 'needs cmake and nvcc',
}, () => {
  const directory = createTempDirectory({});
  cpSync(join(ROOT, 'examples/cmake-gate'), directory, { recursive: true });
  const runCmake = (...args) => spawnSync('cmake', args, { cwd: directory, encoding: 'utf8' });
  const runCheck = () => runCmake('--build', 'build', '--target', 'occupancy').status;
  assert.equal(runCmake('-B', 'build', `-DGPU_OCCUPANCY=${COMMAND}`).status, 0);
  assert.equal(runCheck(), 0);
  const source = join(directory, 'kernels.cu');
  writeFileSync(source, readFileSync(source, 'utf8').replace('TILE = 32', 'TILE = 96'));
  assert.notEqual(runCheck(), 0);
  assert.match(
    readFileSync(join(directory, 'build/occupancy.md'), 'utf8'),
    /worse \| `transpose`.*4,224 → 37,248/,
  );
});
