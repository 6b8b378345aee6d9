import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { architectures, assess, KERNEL_KEYS, kernelKeysFor } from 'gpu-occupancy';
import { comparisonSvg, curveSvg, fillSvg, heatMapSvg } from 'gpu-occupancy/svg';
import { buildChartContext } from '../../web/charts/context.js';
import { createCurveChart } from '../../web/charts/curve.js';
import { createHeatMapChart } from '../../web/charts/heat-map.js';

const KERNEL = { blockSize: 128, registers: 168, dynamicShared: 50176 };
const getDescription = (svg) => /<desc>(.*)<\/desc>/.exec(svg)[1];
const renderAllCharts = (device, kernel) => [
  ...['blockSize', 'registers', 'dynamicShared', 'barriers'].map((key) =>
    curveSvg(device, kernel, key),
  ),
  heatMapSvg(device, kernel),
  fillSvg(device, kernel),
  comparisonSvg([device, 'MI300X'], kernel),
];

test('each chart describes itself with the expected values', () => {
  assert.match(
    getDescription(curveSvg('H100', KERNEL)),
    /3 blocks per SM, 18.75%, limited by registers/,
  );
  assert.match(getDescription(heatMapSvg('H100', KERNEL)), /168 registers: 3 blocks per SM/);
  assert.match(getDescription(fillSvg('H100', KERNEL)), /Registers: 64,512 of 65,536/);
  const devices = ['H100', { device: 'A100', kernel: { registers: 255 } }];
  assert.match(getDescription(comparisonSvg(devices, KERNEL)), /H100 18.75%, A100 12.5%/);
});

test('an unspecified key has no point on its curve', () => {
  assert.doesNotMatch(curveSvg('H100', { blockSize: 128 }, 'registers'), /<circle|0 registers/);
  assert.doesNotMatch(curveSvg('H100', { registers: 32 }), /<circle/);
});

test('the vertical axis is 0 to 100% however low the curve', () => {
  const svg = curveSvg('H100', KERNEL);
  const getLabelY = (text) =>
    Number(new RegExp(`y="([\\d.]+)" text-anchor="end">${text}<`).exec(svg)[1]);
  const [bottom, top] = [getLabelY('0%'), getLabelY('100%')];
  const point = Number(/cy="([\d.]+)"/.exec(svg)[1]) + 4;
  assert.ok(Math.abs((bottom - point) / (bottom - top) - 0.1875) < 0.001);
});

test('charts are self-contained and well formed on every architecture', () => {
  for (const { id } of architectures()) {
    for (const svg of [KERNEL, { blockSize: 2 ** 40, staticShared: 2 ** 50 }].flatMap((k) =>
      renderAllCharts(id, k),
    )) {
      assert.match(svg, /^<svg xmlns="[^"]+" [^>]*role="img" aria-label="[^"]+">/);
      assert.doesNotMatch(svg, /NaN|Infinity|undefined|var\(|url\(|href|<script/, id);
    }
  }
});

test('a device name is escaped', () => {
  for (const svg of renderAllCharts({ arch: 'sm_90', name: '"><script>&\u001b' }, KERNEL)) {
    assert.doesNotMatch(svg, /<script|&[^#]/);
    assert.ok(!svg.includes('\u001b'));
  }
});

test('theme, width and height are validated', () => {
  assert.match(curveSvg('H100', KERNEL), /prefers-color-scheme/);
  assert.doesNotMatch(
    curveSvg('H100', KERNEL, 'blockSize', { theme: 'dark' }),
    /prefers-color-scheme/,
  );
  for (const options of [{ theme: 'blue' }, { width: 10 }, { height: 1e9 }]) {
    assert.throws(() => fillSvg('H100', KERNEL, options), { code: 'invalid-value' });
  }
  assert.throws(() => fillSvg('H100', KERNEL, { widht: 500 }), { code: 'unknown-key' });
});

test('every chart shows the verdict of assess', () => {
  const kernels = fc.record(
    {
      blockSize: fc.constantFrom(96, 256, 1024, [16, 16], [1, 1, 128], [256, 1]),
      registers: fc.integer({ min: 1, max: 255 }),
      staticShared: fc.constantFrom(0, 20_000, 100_000),
      dynamicShared: fc.constantFrom(0, 50_176),
      requiredBlockSize: fc.constant([16, 16]),
      clusterSize: fc.constantFrom(2, 16, 32),
      optIn: fc.boolean(),
    },
    { requiredKeys: ['blockSize', 'registers'] },
  );
  const devices = fc.constantFrom('H100', 'B200', 'RTX 5090');
  const property = fc.property(devices, kernels, (device, kernel) => {
    const { status, occupancy } = assess(device, kernel);
    const expectedText = {
      launches: ` ${Math.round(occupancy * 1e4) / 100}%`,
      fails: ' cannot launch',
      'does-not-compile': ' does not compile',
    }[status];
    for (const svg of renderAllCharts(device, kernel)) {
      const summary = /aria-label="([^"]*)"/.exec(svg)[1].replace(/peaking at.*?%|MI300X.*/, '');
      assert.ok(summary.includes(expectedText), summary);
    }
  });
  fc.assert(property, { seed: 20270102, numRuns: 60 });
});

test('a curve ends where the kernel stops compiling, though residency has no step there', () => {
  const context = buildChartContext({ device: 'H100', kernel: { blockSize: 1024 } });
  const rows = createCurveChart(context, 'staticShared').buildTable();
  const [last, first] = [49152, 49153].map((size) => rows.find(([value]) => value === size));
  assert.deepEqual([last[1], first[1]], [2, 0]);
});

test('the description includes the warnings, and marks edited limits', () => {
  for (const svg of renderAllCharts({ id: 'h100-sxm', maxWarpsPerSm: 48 }, KERNEL)) {
    assert.match(getDescription(svg), /H100 SXM \(edited limits\).*Kernel: 128 threads per block/);
  }
  assert.match(getDescription(curveSvg('H100', { blockSize: 128 })), /best case/);
  assert.match(getDescription(comparisonSvg(['H100'], { blockSize: 128 })), /H100 ≤100%/);
});

test('a comparison drops a key that a device rejects, unless it is an override for that device', () => {
  const kernel = { blockSize: 256, registers: 64, waveSize: 32 };
  assert.match(
    getDescription(comparisonSvg(['gfx1100', 'gfx942'], kernel)),
    /gfx942 100%.*gfx942: without the wave size/,
  );
  const entry = { device: 'gfx942', kernel: { waveSize: 32 } };
  assert.throws(() => comparisonSvg([entry], kernel), { key: 'waveSize' });
});

test('every key can be an axis, on every vendor', () => {
  for (const device of ['B200', 'gfx942', 'gfx1100', 'xe-hpc']) {
    for (const key of KERNEL_KEYS) {
      assert.doesNotMatch(curveSvg(device, KERNEL, key), /NaN|undefined/, `${device} ${key}`);
      assert.doesNotMatch(comparisonSvg([device, 'A100'], KERNEL, key), /NaN|undefined/, key);
    }
  }
});

test('every chart renders for every architecture and every key that applies to it', () => {
  // On Intel, 64 sub-groups launch in only some of the discrete GRF modes.
  const kernel = { blockSize: 1024, registers: 64, subGroupSize: 16 };
  for (const { id } of architectures()) {
    const keys = kernelKeysFor(id).flatMap(({ key, applies }) => (applies ? key : []));
    const charts = [
      ...keys.flatMap((key) => [curveSvg(id, kernel, key), comparisonSvg([id], kernel, key)]),
      heatMapSvg(id, kernel),
      fillSvg(id, kernel),
    ];
    for (const svg of charts) assert.doesNotMatch(svg, /NaN|Infinity|undefined/, id);
  }
});

test('each cell of a heat map has the occupancy of its own verdict', () => {
  const kernels = [
    ['H100', { dynamicShared: 40_000 }],
    ['H100', { clusterSize: 8, maxThreads: 512 }],
    ['sm_60', {}],
    ['sm_52', { staticShared: 8192 }],
    ['MI300X', { accumulationRegisters: 64 }],
    ['gfx1100', {}],
    ['Arc B580', { subGroupSize: 16 }],
  ];
  for (const [device, values] of kernels) {
    const kernel = { blockSize: 256, ...values };
    const chart = createHeatMapChart(buildChartContext({ device, kernel }));
    const cells = chart.buildTable().slice(1);
    const [headings, ...verdicts] = chart.buildCsvTable();
    const column = headings.findIndex((heading) => /occupancy/i.test(heading));
    assert.deepEqual(
      cells.flatMap((row) => row.slice(1)),
      verdicts.map((row) => row[column]),
      device,
    );
  }
});
