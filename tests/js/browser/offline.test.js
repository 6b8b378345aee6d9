// The page offline, after a failed load, and across a release.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { createPtxasLog, pasteText } from './logs.js';
import { assertShowsText, EXAMPLE, getVerdict, startSite } from './site.js';

const site = await startSite();
after(site.stopSite);

const EXPECTED_SUMMARY = '3 blocks per SM, 18.75%';
const LOG = createPtxasLog([['_Z5heavyv', 168]]);

for (const part of ['main.js', 'core.wasm', 'main-app.js']) {
  test(`reports a failed load of ${part}, and retries`, () =>
    site.visitPage('about:blank', async (page) => {
      await page.route(`**/${part}`, (route) => route.abort());
      await page.goto(`${site.url}#${EXAMPLE}`);
      await assertShowsText(page.getByRole('alert'), 'could not be loaded');
      await page.unrouteAll();
      await page.getByRole('button', { name: 'Try again' }).click();
      await assertShowsText(getVerdict(page), EXPECTED_SUMMARY);
    }));
}

test('a failed view load can be retried, and the inputs persist', () =>
  site.visitPage(`#${EXAMPLE}`, async (page) => {
    await assertShowsText(getVerdict(page), EXPECTED_SUMMARY);
    await page.route('**/*.js', (route) => route.abort());
    await page.getByRole('tab', { name: 'Heat map' }).click();
    await page.getByRole('button', { name: 'Try again' }).waitFor();
    await page.unrouteAll();
    await page.getByRole('button', { name: 'Try again' }).click();
    await page.getByRole('img', { name: /block size and registers/ }).waitFor();
    await assertShowsText(getVerdict(page), EXPECTED_SUMMARY);
  }));

test('a failed worker load can be retried, and the input persists', () =>
  site.visitPage('#view=kernels', async (page) => {
    await page.getByLabel('Build log').waitFor();
    await page.route('**/worker.js', (route) => route.abort());
    await pasteText(page, LOG);
    await assertShowsText(page.getByRole('alert'), 'could not be loaded');
    await page.unrouteAll();
    await page.getByRole('button', { name: 'Try again' }).click();
    await page.getByRole('button', { name: 'heavy' }).waitFor();
  }));

/** Turns the built site into another release, with a new title and a new assets directory. */
function publishNextRelease() {
  const [old] = readdirSync(join(site.directory, 'assets'));
  renameSync(join(site.directory, 'assets', old), join(site.directory, 'assets', 'next'));
  for (const file of ['index.html', 'embed.html', 'service-worker.js']) {
    const text = readFileSync(join(site.directory, file), 'utf8')
      .replaceAll(old, 'next')
      .replace(/(?<=id:.)\w+/, 'next')
      .replace('<title>', '<title>Next ');
    writeFileSync(join(site.directory, file), text);
  }
}

const listCacheNames = (page) => page.evaluate(() => caches.keys());

test('a new release replaces the old one, and all of it then works offline', () =>
  site.visitPage(
    `#${EXAMPLE}`,
    async (old) => {
      await old.waitForFunction(() => navigator.serviceWorker.controller);
      publishNextRelease();

      // The open tab still loads the files of its release, which the host no longer has.
      const page = await old.context().newPage();
      await page.goto(`${site.url}#${EXAMPLE}`);
      assert.match(await page.title(), /^Next/);
      await page.evaluate(async () => {
        const registration = await navigator.serviceWorker.ready;
        await registration.update();
        while (!registration.waiting) await new Promise((resolve) => setTimeout(resolve, 50));
      });
      await old.getByRole('tab', { name: 'Heat map' }).click();
      await old.getByRole('img', { name: /block size and registers/ }).waitFor();
      assert.equal((await listCacheNames(page)).length, 2);

      // Once no tab is open, only the new cache remains. A page outside the scope observes this.
      await old.goto('about:blank');
      await page.goto(site.server.url);
      while ((await listCacheNames(page)).length > 1) await page.waitForTimeout(50);
      assert.match((await listCacheNames(page))[0], /next$/);

      site.server.close();
      await page.goto(`${site.url}#${EXAMPLE}&view=compare`);
      assert.match(await page.title(), /^Next/);
      await page.getByRole('tabpanel').getByRole('table').waitFor();
      await page.getByRole('combobox', { name: 'GPU', exact: true }).fill('RTX 4090');
      await page.keyboard.press('Enter');
      await assertShowsText(getVerdict(page), '2 blocks per SM, 16.67%');
      await pasteText(page, LOG);
      await page.getByRole('button', { name: 'heavy' }).waitFor();
      await page.getByRole('link', { name: 'GPUs', exact: true }).click();
      await page.getByRole('link', { name: 'H100 SXM', exact: true }).waitFor();
      await page.getByRole('link', { name: 'Guide' }).click();
      await assertShowsText(getVerdict(page), 'per SM');
    },
    { serviceWorkers: 'allow' },
  ));
