import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inspect } from '../../../web/inspect/index.js';
import { getDevice } from '../../../web/lib/index.js';
import { getWarningCodes, readCorpusText } from './corpus.js';

const readListing = (name) =>
  readFileSync(new URL(`../../data/listings/${name}.txt`, import.meta.url), 'utf8');

/** Each GPU as getDevice resolves it. */
const formatDevices = ({ gpus }) =>
  gpus.map(({ device, copies }) => {
    const { arch, multiProcessorCount } = getDevice(device);
    return `${copies} x ${arch} with ${multiProcessorCount}`;
  });

const UUID = '(UUID: GPU-00000000-0000-0000-0000-000000000000)';
const CASES = {
  deviceQuery: [readListing('device-query'), ['1 x sm_89 with 46', '1 x sm_80 with 42']],
  rocminfo: [readListing('rocminfo'), ['2 x gfx942 with 304', '1 x gfx942 with 38']],
  'nvidia-smi': [readListing('nvidia-smi'), ['1 x sm_90 with 132', '2 x sm_90 with 60']],
  'nvidia-smi -L': [`GPU 0: Tesla T4 ${UUID}\nGPU 1: Tesla T4 ${UUID}\n`, ['2 x sm_75 with 40']],
  'nvidia-smi -q': [
    '=====NVSMI LOG=====\nGPU 00000000:01:00.0\n    Product Name          : NVIDIA L4\n',
    ['1 x sm_89 with 58'],
  ],
  'nvidia-smi --query-gpu': [
    'name, memory.total [MiB], compute_cap\nNVIDIA A10, 23028 MiB, 8.6\n',
    ['1 x sm_86 with 72'],
  ],
  'nvidia-smi --query-gpu, with no header': ['NVIDIA L4\nNVIDIA L4\n', ['2 x sm_89 with 58']],
};

for (const [tool, [text, expected]] of Object.entries(CASES)) {
  test(`${tool} yields its GPUs, with their counts`, async () => {
    for (const variant of [
      text,
      text.replaceAll('\n', '\r\n'),
      text.replace(/^/gm, '2026-03-04T10:15:00.1Z '),
      text.replace(/^/gm, '> '),
      Buffer.from(`\ufeff${text}`, 'utf16le'),
    ]) {
      const result = await inspect(variant);
      assert.deepEqual([formatDevices(result), result.warnings], [expected, []], String(variant));
    }
  });
}

test('a GPU that the listing does not identify gets a warning and no guessed device', async () => {
  const table = readListing('nvidia-smi').split('\n').slice(0, 11).join('\n');
  for (const [text, message] of [
    [table.replace('H100 80GB HBM3', 'GeForce RTX 4070 ...'), /nvidia-smi -L/],
    [`GPU 0: NVIDIA Graphics Device ${UUID}`, /not a known product/],
    [`GPU 0: A100-SXM4-40GB ${UUID}\n  MIG 3g.20gb Device 0: (UUID: MIG-0)`, /MIG/],
  ]) {
    const result = await inspect(text);
    assert.deepEqual(getWarningCodes(result), ['unknown-device']);
    assert.match(result.warnings[0].message, message);
    assert.equal(result.gpus[0].device?.multiProcessorCount, undefined);
    assert.notEqual(typeof result.gpus[0].device, 'string');
  }
});

test('a log can hold a listing and a build, and a listing can be printed twice', async () => {
  const log = readCorpusText('nvidia/text/ptxas-cuda13-sm80.log');
  assert.equal((await inspect(log)).gpus, undefined);
  for (const [text, expected] of Object.values(CASES).slice(0, 5)) {
    const result = await inspect(text + log + text);
    assert.deepEqual([result.kernels.length, formatDevices(result)], [12, expected]);
  }
});
