// The list of GPUs and the guide, and an accessibility scan of every page.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { AxeBuilder } from '@axe-core/playwright';
import { architectures, devices } from '../../../web/lib/index.js';
import { assertShowsText, getVerdict, startSite } from './site.js';

const site = await startSite();
after(site.stopSite);

const getRows = (page, name) => page.getByRole('group', { name }).locator('tbody tr:visible');

test('lists every product and architecture without scripts', () =>
  site.visitPage(
    'gpus.html',
    async (page) => {
      assert.equal(await getRows(page, 'Products').count(), devices().length);
      assert.equal(await getRows(page, 'Architectures').count(), architectures().length);
      // NVIDIA's published limits for the H100 SXM.
      const row = page.locator('tr', { has: page.locator('a[href*="=h100-sxm&"]') });
      const cells = (await row.locator('td').allInnerTexts()).join(' ');
      assert.match(cells, /^sm_90 Hopper 132 80 32 64 32 65,536 228 227 \w/);
    },
    { javaScriptEnabled: false },
  ));

test('the list filters, sorts by number, and opens a GPU in the calculator', () =>
  site.visitPage('gpus.html', async (page) => {
    await page.getByLabel('Filter').fill('nvidia h100');
    const heading = page.getByRole('button', { name: 'SMs', exact: true });
    await heading.click();
    await heading.click();
    const counts = await getRows(page, 'Products').locator('> :nth-child(4)').allInnerTexts();
    assert.equal(counts[0], '132');
    assert.deepEqual(
      counts,
      counts.toSorted((a, b) => b - a),
    );
    await page.getByRole('link', { name: 'H100 PCIe', exact: true }).click();
    await assertShowsText(getVerdict(page), '8 blocks per SM, 100%');
    assert.equal(await page.getByRole('combobox', { name: 'GPU' }).inputValue(), 'H100 PCIe');
  }));

test('the guide is docs/guide.md, and every element renders without an error', () =>
  site.visitPage('', async (page) => {
    const source = readFileSync(new URL('../../../docs/guide.md', import.meta.url), 'utf8');
    await page.getByRole('link', { name: 'Guide' }).click();
    await assertShowsText(page.getByRole('heading', { level: 1 }), /^# (.+)/m.exec(source)[1]);
    const links = page.getByRole('link', { name: 'Open in the full calculator' });
    await links.first().waitFor();
    assert.equal(await links.count(), source.match(/^<gpu-occupancy /gm).length);
    assert.equal(await page.getByRole('alert').count(), 0);
  }));

test('the licences name every dependency, since the site bundles them all', () =>
  site.visitPage('', async (page) => {
    const manifest = readFileSync(new URL('../../../package.json', import.meta.url), 'utf8');
    await page.getByRole('link', { name: 'Licences' }).click();
    await page.waitForURL(/NOTICE/);
    const lines = (await page.locator('body').innerText()).split('\n');
    const missing = Object.keys(JSON.parse(manifest).dependencies).filter(
      (name) => !lines.some((line) => line.replace(/^- /, '').startsWith(`${name} `)),
    );
    assert.deepEqual(missing, []);
  }));

async function openSample(page) {
  await page.getByRole('button', { name: 'Try a sample' }).click();
  await page.getByRole('table').waitFor();
}

const SCREENS = {
  'the calculator': ['', (page) => page.waitForFunction(() => customElements.get('gpu-occupancy'))],
  'the empty table': ['#view=kernels', (page) => page.getByLabel('Build log').waitFor()],
  'a table': ['#view=kernels', openSample],
  "a kernel's details": [
    '#view=kernels',
    async (page) => {
      await openSample(page);
      await page.getByRole('button', { name: 'Details of row 3' }).click();
      await page.getByRole('dialog').waitFor();
    },
  ],
  'the list of GPUs': ['gpus.html', (page) => page.getByLabel('Filter').fill('mi300')],
  'the guide': ['guide.html', (page) => getVerdict(page).waitFor()],
};

for (const [name, [relativeUrl, preparePage]] of Object.entries(SCREENS)) {
  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 390],
  ]) {
    test(`${name}: accessible and within the screen, ${colorScheme} and ${width} pixels wide`, () =>
      site.visitPage(
        relativeUrl,
        async (page) => {
          await preparePage(page);
          const { violations } = await new AxeBuilder({ page }).analyze();
          const messages = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
          assert.deepEqual(messages, []);
          assert.ok(await page.evaluate(() => document.body.scrollWidth <= innerWidth));
        },
        { colorScheme, viewport: { width, height: 800 } },
      ));
  }
}
