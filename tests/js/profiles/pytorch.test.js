import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from '../../../web/inspect/index.js';
import { JsonItemScanner } from '../../../web/inspect/profiles/json-items.js';
import { getWarningCodes, readCorpusBytes } from '../inspect/corpus.js';
import { readSample } from './builders.js';
import { assertLaunches, LAUNCHES, readProfile } from './corpus.js';

test('a PyTorch trace gives every launch in start order, and its occupancy estimate is ignored', async () => {
  const text = readProfile('pt.trace.json');
  const trace = JSON.parse(text);
  const reordered = JSON.stringify({
    traceEvents: trace.traceEvents.toReversed(),
    deviceProperties: trace.deviceProperties,
  });
  for (const input of [
    text,
    readCorpusBytes('profiles/transformer.pt.trace.json.gz'),
    reordered,
    `\`\`\`json\n${text}\n\`\`\``,
    Buffer.from(`\ufeff${text}`, 'utf16le'),
  ]) {
    const result = await inspect(input);
    assertLaunches(result);
    assert.deepEqual(
      [result.kernels[0].device, result.kernels[0].durationMicroseconds],
      ['NVIDIA H200', 12.671],
    );
  }
});

test('a GPU with a non-default SM count keeps that count', async () => {
  const [{ device }] = (
    await inspect(readProfile('pt.trace.json').replace('"numSms": 132', '"numSms": 60'))
  ).kernels;
  assert.deepEqual(device, { arch: 'sm_90', multiProcessorCount: 60 });
});

test('a truncated trace, or one with a malformed event, gives the other launches', async () => {
  const text = readProfile('pt.trace.json');
  const truncated = await inspect(text.slice(0, text.lastIndexOf('"registers per thread"')));
  const corrupt = await inspect(text.replace('"cat": "kernel", "name": "', '$&"'));
  assert.deepEqual(
    [truncated.kernels.length, getWarningCodes(truncated)],
    [LAUNCHES.length - 1, ['cut-off']],
  );
  assert.deepEqual(
    [corrupt.kernels.length, getWarningCodes(corrupt)],
    [LAUNCHES.length - 1, ['damaged']],
  );
});

test('a CPU-only trace names the activity to add, and another GPU is filtered out', async () => {
  assert.match((await inspect('{"traceEvents": []}')).warnings[0].message, /ProfilerActivity.CUDA/);
  assert.match(
    (await inspect(readProfile('pt.trace.json'), { arch: 'sm_80' })).warnings[0].message,
    /only for sm_90/,
  );
  assertLaunches(await inspect(readProfile('pt.trace.json'), { arch: 'sm_90a' }));
});

test("a trace's events are extracted intact for every chunk size", () => {
  const expected = [
    { cat: 'kernel', name: 'a\\"}]{\\', args: { grid: [1, [2]] } },
    { cat: 'kernel' },
  ];
  const bytes = Buffer.from(
    JSON.stringify({ a: '[', b: { c: [1] }, events: [expected[0], { cat: 'cpu' }, expected[1]] }),
  );
  for (let size = 1; size < bytes.length; size++) {
    const found = [];
    const items = new JsonItemScanner({ keys: ['events'], markers: ['kernel'] }, (json) =>
      found.push(JSON.parse(Buffer.from(json))),
    );
    for (let offset = 0; offset < bytes.length; offset += size)
      items.scanChunk(bytes.subarray(offset, offset + size));
    assert.deepEqual(
      [found.filter(({ cat }) => cat === 'kernel'), items.isComplete],
      [expected, true],
    );
  }
});

test('metadata of any length may come first', async () => {
  const trace = JSON.parse(readProfile('pt.trace.json'));
  for (const length of [10, 20_000]) {
    const metadata = { packages: Array.from({ length }, () => ({ cat: 'kernel' })) };
    assertLaunches(await inspect(Buffer.from(JSON.stringify({ metadata, ...trace }))));
  }
});

const readLaunches = async (input, options) => (await inspect(input, options)).kernels;

test("ROCm's grids are in work-items for some calls only", async () => {
  const kernels = await readLaunches(readSample('rocm-ext-grid.json'));
  assert.deepEqual(
    kernels.map(({ grid }) => grid),
    [
      [600, 1, 1],
      [9000, 1, 1],
    ],
  );
});

test("ROCm's launch configuration comes from the HIP call, before or after the kernel's event", async () => {
  const trace = JSON.parse(readSample('rocm-launch-on-runtime-event.json'));
  for (const traceEvents of [trace.traceEvents, trace.traceEvents.toReversed()]) {
    const [{ arch, grid, kernel }] = await readLaunches(JSON.stringify({ ...trace, traceEvents }));
    assert.deepEqual(
      [arch, grid, kernel],
      ['gfx90a', [512, 1, 1], { blockSize: 256, dynamicShared: 32768 }],
    );
  }
});

test('a ROCm GPU with no name is identified by its version and CU count, or by the device option', async () => {
  const text = String(readSample('rocm-nameless-gpu.json'));
  const readArch = async (minor, count, options) => {
    const changed = text
      .replaceAll('"computeMinor": 4', `"computeMinor": ${minor}`)
      .replaceAll('304', count);
    return (await readLaunches(changed, options))[0].arch;
  };
  assert.equal(await readArch(4, 304), 'gfx942');
  assert.equal(await readArch(0, 120), 'gfx908');
  assert.equal(await readArch(0, 7), null);
  assert.equal(await readArch(0, 7, { device: ['MI210', 'H100'] }), 'gfx90a');
});

test('an agent index selects no GPU unless all GPUs are equal', async () => {
  const trace = JSON.parse(readSample('rocm-agent-index.json'));
  assert.equal((await readLaunches(JSON.stringify(trace)))[0].device, 'AMD Instinct MI300X');
  trace.deviceProperties.push({
    id: 1,
    name: 'AMD Instinct MI210',
    computeMajor: 9,
    computeMinor: 0,
  });
  assert.equal((await readLaunches(JSON.stringify(trace)))[0].arch, null);
});

test('a partition keeps its CU count, and an Intel GPU is identified by its name', async () => {
  const [partition] = await readLaunches(readSample('rocm-partition.json'));
  assert.deepEqual(
    [partition.device, partition.kernel.dynamicShared],
    [{ arch: 'gfx942', multiProcessorCount: 38 }, 65536],
  );
  const intel = await inspect(readSample('xpu-trace.json'));
  assert.deepEqual(
    [intel.kernels[0].arch, getWarningCodes(intel)],
    ['xe2-hpg', ['lacks-registers']],
  );
});
