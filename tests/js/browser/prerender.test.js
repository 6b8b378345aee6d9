// The prerendered HTML, its hydration, and the size budgets.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { measureFirstChartBytes, measureFirstResultBytes } from './page-bytes.js';
import { assertShowsText, EXAMPLE, getField, getVerdict, startSite } from './site.js';

const site = await startSite();
after(site.stopSite);

// 40 registers are 1,280 a warp, so each quarter of the register file holds 12 warps: 48 of 64.
const INITIAL_SUMMARY = '6 blocks per SM, 75%, limited by registers';
const getChart = (page) => page.getByRole('img', { name: /by block size/ });

/** Opens the page with core.wasm blocked. The returned function unblocks it, and waits for hydration. */
async function openWithDelayedCore(page, fragment = '') {
  let releaseCore;
  const released = new Promise((resolve) => (releaseCore = resolve));
  await page.route('**/core.wasm', (route) => released.then(() => route.continue()));
  await page.goto(site.url + fragment, { waitUntil: 'domcontentloaded' });
  return async () => {
    releaseCore();
    await page.waitForFunction(() => document.querySelector('gpu-occupancy').hasUpdated);
  };
}

test('the verdict, its chart and the tabs are in the viewport without scripts', () =>
  site.visitPage(
    '',
    async (page) => {
      await assertShowsText(getVerdict(page), INITIAL_SUMMARY);
      assert.equal(await getField(page, 'Registers per thread').inputValue(), '40');
      for (const part of [getChart(page), page.getByRole('tablist')]) {
        const { y, height } = await part.boundingBox();
        assert.ok(height > 20 && y + height <= 800, `${y} + ${height}`);
      }
      assert.doesNotMatch(await getChart(page).textContent(), /cannot launch/);
    },
    { javaScriptEnabled: false },
  ));

test('the first chart takes at most 15,000 gzipped bytes', () => {
  const bytes = measureFirstChartBytes(site);
  assert.ok(bytes <= 15_000, `${bytes} bytes`);
});

test('the result of a link or an edit takes at most 90,000 gzipped bytes', async () => {
  const bytes = await measureFirstResultBytes(site);
  assert.ok(bytes <= 90_000, `${bytes} bytes`);
});

for (const viewport of [
  { width: 1280, height: 800 },
  { width: 390, height: 800 },
]) {
  test(`hydration causes no layout shift, ${viewport.width} pixels wide`, () =>
    site.visitPage(
      'about:blank',
      async (page) => {
        const getBoundingBoxes = () =>
          page
            .locator('input:visible, [role=status], [role=tab], .plot, .plot .line, .plot circle')
            .evaluateAll((parts) =>
              parts.flatMap((part) => Object.values(part.getBoundingClientRect().toJSON())),
            );
        const startCalculator = await openWithDelayedCore(page);
        const before = await getBoundingBoxes();
        await startCalculator();
        await page.evaluate(() => new Promise((resolve) => requestIdleCallback(resolve)));
        const offsets = (await getBoundingBoxes()).map((value, i) => Math.abs(value - before[i]));
        assert.equal(offsets.length, before.length);
        assert.ok(Math.max(...offsets) <= 1, `moved by ${Math.max(...offsets)} pixels`);
      },
      { viewport },
    ));
}

test('text typed before hydration is preserved', () =>
  site.visitPage('about:blank', async (page) => {
    const startCalculator = await openWithDelayedCore(page);
    await getField(page, 'Registers per thread').fill('12');
    await startCalculator();
    await page.keyboard.type('8');
    await assertShowsText(getVerdict(page), '2 blocks per SM, 25%');
    assert.match(page.url(), /registers=128/);
  }));

test('a link never shows the example first', () =>
  site.visitPage('about:blank', async (page) => {
    const startCalculator = await openWithDelayedCore(page, `#${EXAMPLE}`);
    assert.equal(await page.getByText('75%').filter({ visible: true }).count(), 0);
    await startCalculator();
    await assertShowsText(getVerdict(page), '3 blocks per SM, 18.75%');
  }));

test('a link to a view shows it, on a phone too', () =>
  site.visitPage(
    `#${EXAMPLE}&view=heat-map`,
    async (page) => {
      await page.getByRole('tabpanel').getByRole('img').first().waitFor();
      await page.waitForFunction(
        (panel) => panel.getBoundingClientRect().top < 0.7 * innerHeight,
        await page.getByRole('tabpanel').elementHandle(),
      );
      assert.equal(await page.getByRole('tab', { selected: true }).textContent(), 'Heat map');
    },
    { viewport: { width: 390, height: 700 } },
  ));

/** Visits the page in a browser whose WebGL renderer is `name`, and waits until the page has queried it. */
const visitWithRenderer = (name, runTest) =>
  site.visitPage('about:blank', async (page) => {
    await page.addInitScript((renderer) => {
      HTMLCanvasElement.prototype.getContext = () => ({
        getExtension: () => ({ loseContext() {} }),
        getParameter: () => (window.renderer = renderer),
      });
    }, name);
    await page.goto(site.url);
    await page.waitForFunction(() => window.renderer);
    await runTest(page, page.getByRole('button', { name: "Use this computer's GPU" }));
  });

test("offers this computer's GPU where the browser names it exactly", () =>
  visitWithRenderer(
    'ANGLE (NVIDIA, NVIDIA GeForce RTX 4090 (0x00002684) Direct3D11 vs_5_0 ps_5_0, D3D11)',
    async (page, button) => {
      await button.click();
      await assertShowsText(getVerdict(page), '5 blocks per SM, 83.33%');
      assert.match(page.url(), /device=geforce-rtx-4090&/);
    },
  ));

for (const name of ['NVIDIA GeForce GTX 980, or similar', 'Apple GPU', 'AMD Radeon Graphics']) {
  test(`offers no GPU for "${name}"`, () =>
    visitWithRenderer(name, async (_, button) => assert.equal(await button.count(), 0)));
}
