// The main flows in Firefox and WebKit. A browser that is not installed is skipped, except in CI.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSite } from '../../../scripts/build-site.js';
import { serveDirectory } from '../../../scripts/static-server.js';
import { VIEW_NAMES } from '../../../web/elements/tabs.js';
import { ENGINES } from './engines.js';
import { createLargeLog, createPtxasLog } from './logs.js';
import { EXAMPLE } from './site.js';

const directory = mkdtempSync(join(tmpdir(), 'gpu-occupancy-site-'));
await buildSite(directory);
const server = await serveDirectory(directory);
after(() => {
  server.close();
  rmSync(directory, { recursive: true });
});

/** Runs in the page: the text and center of each visible match, in the document or a shadow tree. */
function findElements(selector, shouldScroll) {
  const roots = [
    document,
    ...[...document.querySelectorAll('*')].flatMap((e) => e.shadowRoot ?? []),
  ];
  const matches = roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  return matches
    .filter((element) => element.getClientRects().length)
    .map((element, i) => {
      if (shouldScroll && !i) element.scrollIntoView({ block: 'nearest' });
      const { x, y, width, height } = element.getBoundingClientRect();
      return {
        text: element.textContent.replace(/\s+/g, ' '),
        x: x + width / 2,
        y: y + height / 2,
      };
    });
}

/** Runs in the page. Firefox ignores data that is given to the event's constructor. */
function pasteText(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  document.body.dispatchEvent(
    Object.assign(new Event('paste', { bubbles: true }), { clipboardData }),
  );
}

for (const { name, path, start } of ENGINES) {
  describe(name, { skip: !path && !process.env.CI && 'not installed' }, () => {
    let browser;
    before(async () => {
      browser = await start(path);
    });
    after(() => browser?.close());

    async function waitForText(selector, pattern = /./) {
      let texts = [];
      for (let attempt = 0; attempt < 300; attempt++) {
        texts = (await browser.runScript(findElements, selector)).map(({ text }) => text);
        if (texts.some((text) => pattern.test(text))) return;
        await sleep(100);
      }
      assert.fail(`expected ${pattern} in ${selector}: ${texts}`);
    }
    const clickElement = async (selector) =>
      browser.clickPoint((await browser.runScript(findElements, selector, true))[0]);
    async function openPage(relativeUrl) {
      await browser.openUrl('about:blank');
      await browser.openUrl(server.url + relativeUrl);
    }

    test('evaluates a link and an edit, and goes Back', async () => {
      await openPage('#device=h100-sxm&block-size=128');
      await waitForText('[role=status]', /16 blocks per SM, 100%/);
      await clickElement('#registers');
      await browser.typeText('168');
      await waitForText('[role=status]', /3 blocks per SM, 18.75%/);
      await waitForText('.plot', /18.75%/);
      await browser.runScript(() => history.back());
      await waitForText('[role=status]', /16 blocks per SM, 100%/);
    });

    test('opens every view', async () => {
      await openPage(`#${EXAMPLE}`);
      await waitForText('[role=status]', /3 blocks per SM/);
      for (const view of VIEW_NAMES) {
        await clickElement(`#${view}-tab`);
        await waitForText(`[role=tabpanel][aria-labelledby=${view}-tab]`, /\w.{80}/);
        assert.deepEqual(await browser.runScript(findElements, '[role=alert]'), []);
      }
    });

    test('reads logs, compares them, and opens a row', async () => {
      await openPage('#view=kernels');
      await waitForText('.drop');
      await browser.runScript(pasteText, createPtxasLog([['_Z5heavyv', 168]]));
      await waitForText('tbody tr', /heavy ?≤18.75%/);
      await browser.runScript(pasteText, createPtxasLog([['_Z5heavyv', 255]]));
      await waitForText('tbody tr', /168 → 255/);
      await clickElement('tbody .open');
      await waitForText('[role=status]', /per SM, 12.5%/);
    });

    test('a screenshot of a long table succeeds', async () => {
      await openPage('#view=kernels');
      await waitForText('.drop');
      await browser.runScript(pasteText, createLargeLog(5000));
      await waitForText('[role=status]', /5,000 kernels/);
      assert.equal(Buffer.from(await browser.takeScreenshot()).toString('latin1', 1, 4), 'PNG');
    });

    test('shows the guide, with its elements rendered', async () => {
      await openPage('guide.html');
      await waitForText('[role=status]', /per SM/);
    });
  });
}
