// The hardware probe's command, on the H200's recorded results and where it cannot measure.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createTempDirectory, ROOT } from '../support/native.js';
import { readCsvText } from '../support/vectors.js';

const H200_GROUPS = [18, 18, 16, 16, 16, 16, 16, 8, 2, 2, 2, 2];

function runProbe(directory, args, env) {
  const command = [join(ROOT, 'tools/hardware/run.js'), '--folder', directory, ...args];
  return spawnSync(process.execPath, command, {
    encoding: 'utf8',
    env: { ...process.env, ...env },
  });
}

function createRecordedDirectory(layout) {
  const directory = createTempDirectory();
  for (const file of ['residency', 'clusters', 'advice', 'timings']) {
    writeFileSync(join(directory, `${file}.csv`), readCsvText(`hopper/${file}`));
  }
  const gpu = { name: 'NVIDIA H200', arch: 'sm_90', multiProcessorCount: 132, ...layout };
  writeFileSync(join(directory, 'device.json'), JSON.stringify(gpu));
  return directory;
}

/** Writes programs that print the given text, and an nvcc that does not overwrite them. */
function writeMockPrograms(directory, outputs) {
  for (const [name, text] of Object.entries({ nvcc: '', ...outputs })) {
    writeFileSync(join(directory, name), `#!/bin/sh\nprintf %s '${text}'\n`, { mode: 0o755 });
  }
}

test('recorded results agree, and the layout is printed as an override', () => {
  const clusterGroups = H200_GROUPS;
  const { status, stdout } = runProbe(createRecordedDirectory({ clusterGroups }), [
    '--recorded',
    '--timings',
  ]);
  assert.equal(status, 0, stdout);
  assert.match(stdout, /residency.csv: 12000 launches, 0 differences/);
  assert.match(stdout, /1\.018 +1\.12 +recommendBlockSize/);
  assert.ok(stdout.includes(`{ arch: 'sm_90', clusterGroups: [${clusterGroups.join(', ')}] }`));
});

test('a difference is shown, and fails the command', () => {
  const { status, stdout } = runProbe(createRecordedDirectory({ clusterGroups: [66, 66] }), [
    '--recorded',
  ]);
  assert.equal(status, 1);
  assert.match(stdout, /we give \d+ for measured_clusters in \{"block_size"/);
});

test('a missing nvcc, GPU or recording gives a one-line error', () => {
  const directory = createTempDirectory();
  const nvcc = join(directory, 'nvcc');
  const runExpectingFailure = (...args) => {
    const { status, stderr } = runProbe(directory, args, { NVCC: nvcc });
    assert.equal(status, 1);
    return stderr;
  };
  assert.match(runExpectingFailure(), /^.*could not be run\. Install the CUDA toolkit.*\n$/);
  assert.match(runExpectingFailure('--recorded'), /^.*device\.json is missing.*\n$/);

  writeMockPrograms(directory, { device: '{"error": "no device"}' });
  assert.equal(runExpectingFailure(), 'No usable NVIDIA GPU was found: no device.\n');
});

test('a run keeps the device and the layout that its programs print', () => {
  const directory = createRecordedDirectory({});
  const device = '{"name": "NVIDIA H200", "arch": "sm_90", "multiProcessorCount": 132}';
  writeMockPrograms(directory, {
    device,
    probe: `[${H200_GROUPS}]`,
    timings: readCsvText('hopper/timings'),
  });
  const { status, stdout } = runProbe(directory, ['--timings'], { NVCC: join(directory, 'nvcc') });
  assert.equal(status, 0, stdout);
  assert.match(stdout, /for sm_90.*clusters.csv: 2627 launches, 0 differences.*1\.018/s);
});
