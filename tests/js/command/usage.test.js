import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { csvParse } from 'd3-dsv';
import { readVectors } from '../support/vectors.js';
import { createTempFile, PTXAS_LOG, ROOT, runCommand, runCommandAsJson } from './command.js';

describe('help', { concurrency: 4 }, () => {
  for (const [args, expected] of [
    ['--help', /gpu-occupancy devices .*Exit codes/s],
    ['calculate --help', /--dynamic-shared-per-thread BYTES/],
    ['help report', /--save-baseline FILE/],
    ['build.log -h', /--save-baseline FILE/],
    ['devices -h', /--architectures/],
    ['svg -h', /--heat-map/],
  ]) {
    test(`${args} fits 80 columns`, async () => {
      const { status, stdout } = await runCommand(args);
      assert.equal(status, 0);
      assert.match(stdout, expected);
      assert.deepEqual(
        stdout.split('\n').filter((line) => line.length > 80),
        [],
      );
    });
  }

  test("--version is the package's", async () => {
    const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    assert.equal((await runCommand('--version')).stdout, `${version}\n`);
  });
});

describe('an invalid command line gets exit code 2 and one line that says what to change', {
  concurrency: 4,
}, () => {
  for (const [args, expected] of [
    ['--regs 32', /unknown option "--regs"; did you mean --registers/],
    ['--blockSize 32', /did you mean --block-size\?/],
    ['--constructor', /unknown option "--constructor"/],
    ['--device --registers 32', /--device needs a value/],
    ['-r 32', /name a GPU, such as --device H100/],
    ['-d rtx4009 -r 32', /unknown device "rtx4009"/],
    ['-d H100 -b 0', /--block-size must be 1 or more/],
    ['-d H100 -r 1.5', /--registers: "1.5" is not an integer/],
    ['-d gfx90a --wave-size 32', /--wave-size must be 64 on gfx90a/],
    ['-d H100 --items 1e6', /choose H100 PCIe, H100 SXM or H100 NVL/],
    ['-d sm_90 --items 1e6', /--set multiProcessorCount=N/],
    ['-d H200 --items 5 --grid 5', /not both/],
    ['-d H200 --cooperative', /needs --grid or --items/],
    ['-d H200 --set cores', /--set: "cores" is not a limit/],
    ['-d H100 -r 32 --format csv', /--format must be text or json/],
    ['H100 -r 32', /--registers is for "calculate".* and "svg".*"H100" was taken as a path/],
    ['calculate -d H100 build.log', /takes only options/],
    ['no-such.log', /cannot read no-such.log/],
    ['package.json', /no kernels: .*-Xptxas -v/],
    [`${PTXAS_LOG} -d H100`, /none is for H100, only for sm_80/],
    [`${PTXAS_LOG} --no-spills=false`, /takes no value/],
    [`${PTXAS_LOG} --min-occupancy 0.5`, /write 50% or 0.5%/],
    [`${PTXAS_LOG} --min-occupancy 101`, /from 0 to 100/],
    [`${PTXAS_LOG} --filter regsiters>64`, /--filter: unknown column "regsiters"/],
    [`${PTXAS_LOG} --sort speed`, /--sort: unknown column "speed"/],
    [`${PTXAS_LOG} -o no/such/directory`, /cannot write no\/such\/directory/],
    ['devices nothing-like-it', /unknown device/],
  ]) {
    test(args, async () => {
      const { status, stdout, stderr } = await runCommand(args);
      assert.match(stderr, /^gpu-occupancy: .*\n$/);
      assert.match(stderr, expected);
      assert.deepEqual([status, stdout], [2, '']);
    });
  }

  test('a crash has an exit code of its own', async () => {
    const breakJson = 'data:text/javascript,JSON.stringify=()=>{throw new TypeError("broken")}';
    const { status, stderr } = await runCommand('devices --json', '', ['--import', breakJson]);
    assert.equal(status, 3);
    assert.match(stderr, /internal error.*broken/s);
  });
});

describe('devices', { concurrency: 4 }, () => {
  test('lists every product of the tables with its SM count', async () => {
    const listed = csvParse((await runCommand('devices --format csv')).stdout);
    const removeVariant = (name) => name.replace(/ \(.*/, '');
    const counts = new Map(
      listed.map((device) => [removeVariant(device.Name), Number(device.SMs)]),
    );
    for (const { product: name, sm_count } of readVectors('nvidia/devices')) {
      assert.equal(counts.get(removeVariant(name)), Number(sm_count), name);
    }
  });

  test('keeps those with every word, or what the name stands for', async () => {
    const { json } = await runCommandAsJson('devices h100 PCIE mig');
    assert.ok(json.length > 1 && json.every(({ name }) => name.startsWith('H100 PCIe MIG')));
    assert.match(
      (await runCommand('devices NVIDIA H100 80GB HBM3')).stdout,
      /\nsm_90 +132 +80 +H100 SXM\n/,
    );
  });

  test('lists architectures, marks the provisional, and fits 80 columns', async () => {
    const { stdout } = await runCommand('devices --architectures');
    assert.match(stdout, /^sm_86 +NVIDIA +Ampere +48 +100$/m);
    assert.match(stdout, /^gfx1250 .* provisional$/m);
    const lines = (stdout + (await runCommand('devices')).stdout).split('\n');
    assert.deepEqual(
      lines.filter((line) => line.length > 80),
      [],
    );
  });
});

test('--output writes what standard output would have had', async () => {
  const path = createTempFile();
  assert.equal((await runCommand(['-d', 'H100', '-r', '64', '-o', path])).stdout, '');
  assert.equal(readFileSync(path, 'utf8'), (await runCommand('-d H100 -r 64')).stdout);
});
