// The config file, its schema and init. On sm_80, 32 registers give 100%, 64 give 50%, 128 give 25%.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import Ajv from 'ajv';
import { SCHEMA } from '../../../scripts/write-schema.js';
import { isSettings, parseSettings } from '../../../web/report/index.js';
import {
  createPtxasLog,
  createTempDirectory,
  createTempFile,
  createTrace,
  ROOT,
  runCommand,
  runCommandAsJson,
  runCommandIn,
  TRACE,
} from './command.js';

const LOG = createPtxasLog(
  { name: 'fill' },
  { name: 'gemm', registers: 128, spills: 16 },
  { name: 'gemm_small', registers: 64 },
);
const runWithConfig = (config, args = []) =>
  runCommandIn(createTempDirectory({ 'gpu-occupancy.json': config }), ['-f', 'json', ...args], LOG);
const getFieldByName = ({ stdout }, field) =>
  Object.fromEntries(JSON.parse(stdout).kernels.map((kernel) => [kernel.name, kernel[field]]));
const isValid = new Ajv({ strict: true }).compile(SCHEMA);

describe('the config file', { concurrency: 4 }, () => {
  test('has this precedence: a later entry, an earlier entry, a flag, the top level', async () => {
    const kernels = [
      { match: 'gemm', blockSize: 64 },
      { match: 'small', blockSize: '16x2' },
    ];
    const config = { blockSize: 512, kernels };
    assert.deepEqual(getFieldByName(await runWithConfig(config), 'blockSize'), {
      fill: 512,
      gemm: 64,
      gemm_small: 32,
    });
    assert.deepEqual(getFieldByName(await runWithConfig(config, ['-b', '128']), 'blockSize'), {
      fill: 128,
      gemm: 64,
      gemm_small: 32,
    });
    assert.equal(
      getFieldByName(await runWithConfig(config, ['--no-config']), 'blockSize').gemm,
      null,
    );
  });

  for (const [description, config, args, status] of [
    ['launches alone are no gate', { kernels: [{ match: 'gemm', blockSize: 1024 }] }, [], 0],
    ['unless --check requires one', {}, ['--check'], 2],
    ['a minimum is one', { kernels: [{ match: 'gemm', minOccupancy: 50 }] }, [], 1],
    ['and so is a spill budget', { kernels: [{ match: 'gemm', maxSpills: 15 }] }, [], 1],
    [
      'which takes precedence over the flag',
      { kernels: [{ match: 'gemm', maxSpills: 16 }] },
      ['--no-spills'],
      0,
    ],
    [
      'an exemption holds',
      { minOccupancy: 50, kernels: [{ match: 'name==gemm', ignore: true }] },
      [],
      0,
    ],
    ['but not for all', { maxSpills: 0, kernels: [{ match: '', ignore: true }] }, [], 1],
    ['a gate that matches nothing fails', { kernels: [{ match: 'gone', maxSpills: 0 }] }, [], 1],
    [
      'no entry hides what the input states',
      { minOccupancy: 50, kernels: [{ match: 'gemm', registers: 32 }] },
      [],
      1,
    ],
    [
      'every launch is evaluated',
      {
        kernels: [
          { match: 'fill', minOccupancy: 75, blockSize: 256, otherLaunches: [{ blockSize: 32 }] },
        ],
      },
      [],
      1,
    ],
  ]) {
    test(description, async () => {
      assert.ok(isValid(config));
      assert.equal((await runWithConfig(config, args)).status, status);
    });
  }

  test('names the devices', async () => {
    // 128 registers allow 16 of an RTX 4090's 48 warps.
    assert.equal(
      getFieldByName(await runWithConfig({ devices: ['RTX 4090'] }), 'occupancy').gemm,
      1 / 3,
    );
  });

  test('has its unused entries reported', async () => {
    const { stderr, status } = await runWithConfig({ kernels: [{ match: 'gone', blockSize: 64 }] });
    assert.deepEqual(
      [status, stderr],
      [0, `warning: the config file's entry "gone" matches no kernel\n`],
    );
  });

  test('has an entry reported that the build overrides', async () => {
    const { stderr } = await runWithConfig({ kernels: [{ match: 'fill', registers: 16 }] });
    assert.match(stderr, /entry "fill" is not used for registers/);
  });

  test('opens in UTF-16, from --config', async () => {
    const path = createTempFile(Buffer.from('\ufeff{\r\n"maxSpills": 0}', 'utf16le'));
    assert.equal((await runCommand(['--config', path], LOG)).status, 1);
  });

  for (const [config, expected] of [
    [{ kernel: [] }, /unknown key "kernel".*kernels/],
    [
      { kernels: [{ match: 'a' }, { match: 'b', blocksize: 1 }] },
      /kernels\[1\]: unknown key "blocksize".*blockSize/,
    ],
    [{ kernels: [{ blockSize: 1 }] }, /match must be text/],
    [{ minOccupancy: 0.5 }, /minOccupancy: "0.5" could be a fraction or a percentage/],
    [{ blockSize: 0 }, /blockSize must be/],
    [{ maxSpills: null }, /maxSpills must be/],
    [{ devices: 'H100' }, /devices must be a list/],
    [[], /must be an object/],
  ]) {
    test(`is rejected, by the schema too, with ${expected.source}`, async () => {
      const { status, stderr } = await runWithConfig(config);
      assert.match(stderr, expected);
      assert.deepEqual([status, isValid(config)], [2, false]);
    });
  }

  test('is distinguished from other JSON', () => {
    assert.deepEqual(['{"devices": ["H100"]}', createTrace('k'), '{"name": "x"}'].map(isSettings), [
      true,
      false,
      false,
    ]);
  });
});

test('the schema is current (node scripts/write-schema.js), and has only keys that are read', () => {
  assert.deepEqual(JSON.parse(readFileSync(join(ROOT, 'gpu-occupancy.schema.json'))), SCHEMA);
  const samples = Object.entries(SCHEMA.definitions).map(([key, { type }]) => [
    key,
    { boolean: true, string: '' }[type] ?? 32,
  ]);
  assert.equal(
    parseSettings({ kernels: [{ match: '', ...Object.fromEntries(samples) }] }).kernels.length,
    1,
  );
});

describe('init', { concurrency: 4 }, () => {
  test("gives a build its profile's launches, and never replaces a config file", async () => {
    const name = 'void tile<64>(float*)';
    const directory = createTempDirectory({
      'trace.json': createTrace(
        { name, block: 256, shared: 5120, dur: 20 },
        { name, block: 64, shared: 4096 },
      ),
      'build.log': createPtxasLog(
        ...['64', '640'].map((size) => ({
          name: `_Z4tileILi${size}EEvPf`,
          arch: 'sm_90',
          shared: 4096,
        })),
      ),
    });
    assert.equal((await runCommandIn(directory, 'init trace.json')).status, 0);
    const { kernels } = JSON.parse((await runCommandIn(directory, 'build.log -f json')).stdout);
    assert.deepEqual(kernels.map((k) => `${k.name} ${k.blockSize} ${k.dynamicShared}`).sort(), [
      'void tile<640>(float*) null null',
      'void tile<64>(float*) 256 1024',
      'void tile<64>(float*) 64 0',
    ]);
    assert.match((await runCommandIn(directory, 'init trace.json')).stderr, /exists already/);
    assert.match(
      (await runCommandIn(directory, 'init build.log -o other.json')).stderr,
      /no launches/,
    );
  });

  test('writes a valid file whose every entry finds its kernel, for a real trace', async () => {
    const { stdout } = await runCommand(['init', TRACE, '-o', '-']);
    assert.ok(isValid(JSON.parse(stdout)));
    assert.deepEqual(
      (await runCommandAsJson([TRACE, '--config', createTempFile(stdout)])).json.warnings,
      [],
    );
  });
});
