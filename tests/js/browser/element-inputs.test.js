// User input is never lost or changed unintentionally. Expected values follow from the vendors' rules.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  ATTENTION,
  getButton,
  getFocusedName,
  getGpuPicker,
  getState,
  selectGpu,
  startHost,
} from './element-host.js';
import { assertShowsText, getField, getVerdict } from './site.js';

const { site, visitCalculator } = await startHost();

test('parses each number format, and displays the unit of a size', () =>
  visitCalculator('device="a100" block-size="128" registers="32"', async (page) => {
    const unit = page.locator('#dynamicShared-unit');
    await getField(page, 'Dynamic shared memory').fill('49');
    await assertShowsText(unit, 'bytes');
    for (const text of ['48 KiB', '49,152', '0xC000', '48k']) {
      await getField(page, 'Dynamic shared memory').fill('0');
      await assertShowsText(getVerdict(page), '16 blocks per SM, 100%');
      await getField(page, 'Dynamic shared memory').fill(text);
      await assertShowsText(getVerdict(page), '3 blocks per SM, 18.75%, limited by shared memory');
    }
    await assertShowsText(unit, '49,152 B');
    await getField(page, 'Dynamic shared memory').press('ArrowUp');
    assert.equal(await getField(page, 'Dynamic shared memory').inputValue(), '50176');
  }));

test('an invalid value stays in its field, with its error', () =>
  visitCalculator('device="h100" block-size="128" registers="12o"', async (page) => {
    const registers = getField(page, 'Registers per thread');
    await assertShowsText(page.getByRole('alert'), '"12o" is not a number');
    assert.equal(await registers.getAttribute('aria-invalid'), 'true');
    await registers.fill('128');
    await assertShowsText(getVerdict(page), '4 blocks per SM, 25%');
  }));

test("the picker searches, and the fields use the vendor's terms", () =>
  visitCalculator(
    'device="h100" block-size="256" registers="32" static-shared="13000"',
    async (page) => {
      await getGpuPicker(page).fill('mi3');
      await page
        .getByRole('option', { name: /MI300X/ })
        .first()
        .click();
      await assertShowsText(getVerdict(page), '4 workgroups per CU, 50%, limited by LDS');
      assert.equal(await getField(page, 'VGPRs').inputValue(), '32');

      await selectGpu(page, 'xe3-lpg');
      await page.getByLabel('Sub-group size').selectOption('16');
      await assertShowsText(getVerdict(page), '4 work-groups per Xe-core, 80%');
      await assertShowsText(page.locator('p'), 'The limits of xe3-lpg are provisional');
      await assertShowsText(page.locator('#registers-note'), 'Ignored on this GPU');
    },
  ));

test('Enter selects the highlighted option, and Escape selects none', () =>
  visitCalculator(ATTENTION, async (page) => {
    await getGpuPicker(page).fill('mi32');
    await page.getByRole('option', { name: /MI325X/, selected: true }).waitFor();
    await page.keyboard.press('Escape');
    assert.equal(await getGpuPicker(page).inputValue(), 'H100 SXM');
    await selectGpu(page, 'mi32');
    await assertShowsText(getVerdict(page), 'per CU');
    assert.match(await getGpuPicker(page).inputValue(), /MI325X/);

    await selectGpu(page, 'Ampere');
    await assertShowsText(page.getByRole('alert'), 'fits several');
  }));

test('the result fades while the name of another GPU is being typed', () =>
  visitCalculator(ATTENTION, async (page) => {
    await getGpuPicker(page).fill('RTX 4090');
    await page.waitForFunction(
      (result) => getComputedStyle(result).opacity === '0.25',
      await page.locator('.output > .result').elementHandle(),
    );
  }));

test("an unknown device name hides the previous device's result", () =>
  visitCalculator(ATTENTION, async (page) => {
    await selectGpu(page, 'RTX 4009');
    await assertShowsText(page.getByRole('alert'), 'did you mean');
    assert.equal(await getGpuPicker(page).inputValue(), 'RTX 4009');
    assert.equal(await page.getByText('18.75%').count(), 0);

    await getField(page, 'Block size').fill('?');
    await selectGpu(page, 'RTX 4090');
    await assertShowsText(page.locator('p'), 'sm_89');
    assert.equal(await page.getByText('18.75%').count(), 0);
  }));

test('edited limits persist through reselection, a typo and a switch to another GPU', () =>
  visitCalculator(`${ATTENTION} limits="max-warps-per-sm:48"`, async (page) => {
    const before = await getState(page);
    await selectGpu(page, 'h100 sxm');
    await getGpuPicker(page).click();
    await page
      .getByRole('option', { name: /^H100 SXM/ })
      .first()
      .click();
    assert.deepEqual(await getState(page), before);

    await selectGpu(page, 'zzz');
    await selectGpu(page, 'H100 SXM');
    assert.deepEqual(await getState(page), before);

    await selectGpu(page, 'A100');
    await assertShowsText(page.locator('p'), 'Not applied on this GPU: edited limits');
    await assertShowsText(getVerdict(page), '3 blocks per SM, 18.75%');
    await selectGpu(page, 'H100 SXM');
    await assertShowsText(getVerdict(page), '3 blocks per SM, 25%');
  }));

test('AGPRs and a wave size are stashed on a GPU that rejects them, and restored', () =>
  visitCalculator(
    'device="gfx942" block-size="256" registers="64" accumulation-registers="64"',
    async (page) => {
      await selectGpu(page, 'gfx1100');
      await assertShowsText(page.locator('p'), 'Not applied on this GPU: AGPRs');
      assert.equal(await getField(page, 'AGPRs').count(), 0);
      await page.getByLabel('Wave size').selectOption('32');
      await selectGpu(page, 'gfx942');
      await assertShowsText(getVerdict(page), '4 workgroups per CU, 50%');
      const { accumulationRegisters, waveSize } = await getState(page);
      assert.deepEqual([accumulationRegisters, waveSize], ['64', undefined]);
    },
  ));

test('one invalid limit keeps the form, and the other limits', () =>
  visitCalculator(
    `${ATTENTION} limits="max-warps-per-sm:48;registers-per-sm:lots;nope:1"`,
    async (page) => {
      await getButton(page, 'Correct it under Device').first().click();
      assert.equal(await getField(page, 'Registers per SM').inputValue(), 'lots');
      await getField(page, 'Registers per SM').fill('128k');
      await getField(page, 'Nope').clear();
      await assertShowsText(getVerdict(page), '4 blocks per SM, 33.33%, limited by shared memory');
      await getButton(page, 'Reset all').click();
      await assertShowsText(getVerdict(page), '3 blocks per SM, 18.75%');
      assert.equal(await getFocusedName(page), 'tabpanel');
    },
  ));

test('a double click applies one suggested change, and the focus stays', () =>
  visitCalculator('device="a100" block-size="128" registers="80"', async (page) => {
    await getButton(page, 'Use 72 registers').dblclick();
    await assertShowsText(getVerdict(page), '7 blocks per SM');
    assert.equal((await getState(page)).registers, '72');
    await getButton(page, 'Use 64 registers').press('Enter');
    await page.keyboard.press('Enter');
    assert.deepEqual(
      [(await getState(page)).registers, await getFocusedName(page)],
      ['64', 'verdict'],
    );
  }));

test('a double click removes one GPU, and the focus stays', () =>
  visitCalculator(`${ATTENTION} view="compare" compare="T4, A30, L4"`, async (page) => {
    await getButton(page, /Remove.*T4/).dblclick();
    assert.equal((await getState(page)).compare, 'A30,L4');
    await getButton(page, /Remove.*A30/).press('Enter');
    await page.keyboard.press('Enter');
    assert.deepEqual([(await getState(page)).compare, await getFocusedName(page)], ['L4', 'group']);
  }));

test('the change event reports whether a keystroke caused it', () =>
  visitCalculator(ATTENTION, async (page) => {
    await page.evaluate(() => {
      window.events = [];
      addEventListener('change', ({ detail }) => events.push(`${detail.keys} ${detail.isTyping}`));
    });
    await getField(page, 'Registers per thread').fill('80');
    await selectGpu(page, 'A100');
    await getButton(page, /^Use/).first().click();
    const events = await page.evaluate(() => window.events);
    assert.deepEqual(events, ['registers true', 'device false', 'dynamicShared false']);
  }));

test('an advanced key with a value has a visible field, which does not move during typing', () =>
  visitCalculator(`${ATTENTION} max-threads="128"`, async (page) => {
    assert.ok(await getField(page, 'Launch bound').isVisible());
    await page.getByText('More options').click();
    await getField(page, 'Barriers').pressSequentially('12');
    assert.equal((await getState(page)).barriers, '12');
  }));

test('hydration preserves the edits and the focus of prerendered HTML', () => {
  const prerendered = `<gpu-occupancy ${ATTENTION}><template shadowrootmode="open">
    <input id="registers" value="168" aria-label="Prerendered"></template></gpu-occupancy>`;
  return site.visitPage(site.writeHostPage(prerendered, ''), async (page) => {
    await getField(page, 'Prerendered').fill('128');
    await page.addScriptTag({ url: 'gpu-occupancy.js' });
    await assertShowsText(getVerdict(page), '4 blocks per SM, 25%');
    await page.locator('#registers:focus').waitFor();
    assert.equal(await getField(page, 'Prerendered').count(), 0);
  });
});

test('a failed module load is reported and can be retried, and the picker works without its list', () =>
  site.visitPage(
    '#device=h100&block-size=256&registers=64',
    async (page) => {
      await assertShowsText(getVerdict(page), '4 blocks per SM, 50%');
      await page.locator('gpu-occupancy:defined').waitFor();
      await page.route('**/*.js', (route) => route.abort());
      await selectGpu(page, 'RTX 4090');
      await assertShowsText(getVerdict(page), '4 blocks per SM, 66.67%');
      await page.getByRole('tab', { name: 'Heat map' }).click();
      const panel = page.getByRole('tabpanel');
      await assertShowsText(panel.getByRole('alert'), 'could not be loaded');
      await page.unrouteAll();
      await getButton(panel, 'Try again').click();
      await panel.getByRole('img', { name: /block size and registers on.*4090/ }).waitFor();
    },
    { serviceWorkers: 'block' },
  ));
