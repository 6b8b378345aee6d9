// For any kernel, every interface reports the verdict of `assess`.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { assess } from 'gpu-occupancy';
import { judge, reportRows } from 'gpu-occupancy/report';
import { curveSvg, fillSvg } from 'gpu-occupancy/svg';
import { runCommandAsJson } from '../command/command.js';
import { anyLaunch, sampleValues } from '../support/arbitraries.js';
import { startHost } from './element-host.js';

const { visitCalculator } = await startHost();

const EDGE_CASES = [
  { blockSize: 128, registers: 168, dynamicShared: 50176 },
  { blockSize: 128, registers: 32, clusterSize: 16 },
  { blockSize: 256, registers: 32, requiredBlockSize: [16, 16] },
  { blockSize: 256, registers: 32, staticShared: 100000 },
  { blockSize: 256, registers: 32, barriers: 17 },
  { blockSize: 256, registers: 32, usesTensorMemory: true },
].map((kernel) => ['sm_90', kernel]);

const CASES = [...EDGE_CASES, ...sampleValues(150, fc.noShrink(anyLaunch))].map(
  ([device, generated]) => {
    // A gate does not evaluate a kernel without these.
    const kernel = { registers: 32, dynamicShared: 0, ...generated };
    const verdict = assess(device, kernel);
    const expectedText = {
      launches: `${Math.round(verdict.occupancy * 1e4) / 100}%`,
      fails: 'cannot launch',
      'does-not-compile': 'does not compile',
    }[verdict.status];
    return {
      device,
      kernel,
      verdict,
      words: expectedText,
      context: JSON.stringify([device, kernel]),
    };
  },
);

test('the table, the gate and the charts agree with assess', () => {
  for (const { device, kernel, verdict, words: expectedText, context } of CASES) {
    const record = { name: 'k', arch: device, reported: {}, kernel: { grfMode: 128, ...kernel } };
    const rows = reportRows([record]);
    const [{ status, occupancy, gain: nextStep }] = rows;
    assert.deepEqual(
      [status, occupancy, nextStep],
      [verdict.status, verdict.occupancy, verdict.nextStep],
      context,
    );
    assert.equal(judge(rows, { minOccupancy: 30 }).passed, verdict.occupancy >= 0.3, context);
    for (const svg of [curveSvg(device, kernel), fillSvg(device, kernel)]) {
      assert.ok(/<desc>[^<]*/.exec(svg)[0].toLowerCase().includes(expectedText), context);
    }
  }
});

test('the command agrees with assess', async () => {
  for (const { device, kernel, verdict, context } of CASES.slice(0, 20)) {
    const flags = Object.entries(kernel).map(([key, value]) => {
      const name = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      if (typeof value === 'boolean') return `--${value ? '' : 'no-'}${name}`;
      return `--${name}=${[value].flat().join('x')}`;
    });
    const { json } = await runCommandAsJson(['calculate', '--device', device, ...flags]);
    for (const key in verdict) assert.deepEqual(json[key], verdict[key], context);
  }
});

test('the element and its Launch view agree with assess', () =>
  visitCalculator('device="sm_90" block-size="32" show="verdict launch"', async (page) => {
    await page.getByLabel('Grid', { exact: false }).first().waitFor();
    for (const { device, kernel, verdict, words: expectedText, context } of CASES) {
      const rendered = await page.locator('gpu-occupancy').evaluate(
        async (element, inputs) => {
          Object.assign(element, inputs);
          await element.updateComplete;
          const getPartText = (part) =>
            element.shadowRoot.querySelector(`[part~=${part}]`).textContent;
          return { sentence: getPartText('sentence'), all: element.shadowRoot.textContent };
        },
        { device, kernel },
      );
      assert.ok(rendered.sentence.toLowerCase().includes(expectedText), context);
      assert.equal(
        /✓ This (kernel|launch)/.test(rendered.all),
        verdict.status === 'launches',
        context,
      );
    }
  }));
