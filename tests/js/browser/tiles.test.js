// The Tiles view and "Which GPUs". The bytes are Triton's own, from tests/data/triton.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AxeBuilder } from '@axe-core/playwright';
import { AUTOTUNE_LIST, formatTritonError } from '../tiles/samples.js';
import { ATTENTION, getButton, getState, PHONE, startHost, waitForRow } from './element-host.js';
import { assertShowsText, getField, readClipboard } from './site.js';

const { site, visitCalculator } = await startHost();
const TILES = `${ATTENTION} view="tiles"`;
const pasteText = (page, text) =>
  getField(page, 'Triton configs, or an “out of resource” error').fill(text);

test('a pasted list becomes a matrix, and is copied back pruned', () =>
  visitCalculator(`${TILES} tile-gpus="H100,MI300X"`, async (page) => {
    await pasteText(page, AUTOTUNE_LIST);
    await waitForRow(page, /128×256×64 8 3 ✓ 147,456 ×1 ✗ 98,304/);
    await getButton(page, 'Copy those that fit every GPU (1 of 3)').click();
    await assertShowsText(page.getByRole('status'), 'Removed 2 of 3 configs.');
    assert.ok(!(await readClipboard(page)).includes('num_stages'));
    await getButton(page, 'Copy these configs, which fit H100').click();
    await assertShowsText(page.getByRole('status'), 'Removed 0 of 3 configs.');
    assert.equal(await readClipboard(page), AUTOTUNE_LIST);
    assert.deepEqual((await new AxeBuilder({ page }).analyze()).violations, []);
  }));

test('the picker adds a GPU to the matrix', () =>
  visitCalculator(`${TILES} tile-gpus="B200"`, async (page) => {
    await page.getByRole('combobox', { name: 'Add a GPU' }).fill('t4');
    await page.keyboard.press('Enter');
    await page.getByRole('columnheader', { name: /T4/ }).waitFor();
  }));

test('a sweep follows its fields, and a cell opens in the calculator', () =>
  visitCalculator(`${TILES} tile-gpus="B200"`, async (page) => {
    await getField(page, 'num_stages').fill('3, x');
    await assertShowsText(page.getByRole('alert'), '"x"');
    await getField(page, 'num_stages').fill('3');
    await getButton(page, /147,472/).click();
    const { dynamicShared, tensorMemory, stages, registers } = await getState(page);
    assert.deepEqual(
      [dynamicShared, tensorMemory, stages, registers],
      ['147472', '256', '3', undefined],
    );
  }));

test('a pasted error is explained, and text without a config is reported', () =>
  visitCalculator(TILES, async (page) => {
    await pasteText(page, `${AUTOTUNE_LIST}${formatTritonError(131072, 101376)}`);
    await assertShowsText(
      page.getByRole('tabpanel'),
      /29,696 B.*over.*It fits with num_stages=4.*RTX 4090/s,
    );
    await pasteText(page, '<img src=x onerror=alert(1)>');
    await assertShowsText(page.getByRole('tabpanel'), 'Found no config');
  }));

test('as the only part, the view needs no kernel, fits a phone, and links its cells to the page', () =>
  visitCalculator(
    `show="tiles" tile-gpus="MI300X" page="${site.url}"`,
    async (page) => {
      const href = await page.getByRole('link', { name: /49,152/ }).getAttribute('href');
      assert.match(href, /#device=instinct-mi300x&block-size=512&dynamic-shared=49152/);
      assert.equal(await page.getByRole('alert').count(), 0);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    },
    PHONE,
  ));

test('the Which GPUs view lists architectures, and a row selects its device', () =>
  visitCalculator(
    'device="h100-sxm" block-size="256" dynamic-shared="128k" view="gpus"',
    async (page) => {
      await waitForRow(page, /^Ada sm_89 ✗ Cannot launch shared memory .*RTX 4090/);
      await waitForRow(page, /^Hopper sm_90 ✓ ≤12.5% 1 per SM/);
      assert.deepEqual((await new AxeBuilder({ page }).analyze()).violations, []);
      await getButton(page, 'CDNA4').click();
      assert.match((await getState(page)).device, /MI35/);
    },
  ));
