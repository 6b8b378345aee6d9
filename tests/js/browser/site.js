// Builds the site under a sub-path, serves it, and opens its pages while checking for errors.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSite } from '../../../scripts/build-site.js';
import { serveDirectory } from '../../../scripts/static-server.js';
import { launchChromium } from './chromium.js';

export const EXAMPLE = 'device=h100-sxm&block-size=128&registers=168&dynamic-shared=49k';

export async function startSite({ gzip = false } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'gpu-occupancy-site-'));
  const directory = join(root, 'any', 'sub-path');
  await buildSite(directory);
  const [server, browser] = await Promise.all([
    serveDirectory(root, 0, { gzip }),
    launchChromium(),
  ]);
  const url = `${server.url}any/sub-path/`;
  let hostCount = 0;

  /** Calls `runTest` on a new page, which must not throw or send a request to another host. */
  async function visitPage(relativeUrl, runTest, options = {}) {
    const permissions = ['clipboard-read', 'clipboard-write'];
    const viewport = { width: 1280, height: 800 };
    const context = await browser.newContext({
      viewport,
      permissions,
      serviceWorkers: 'block',
      ...options,
    });
    context.setDefaultTimeout(20_000);
    const [pageErrors, requests] = [[], []];
    const page = await context.newPage();
    page.on('pageerror', (error) => pageErrors.push(error.stack));
    context.on('request', (request) => requests.push(request.url()));
    try {
      await page.goto(new URL(relativeUrl, url).href);
      const result = await runTest(page, requests);
      const externalRequests = requests.filter(
        (request) => /^http/.test(request) && !request.startsWith(url) && request !== server.url,
      );
      assert.deepEqual([...pageErrors, ...externalRequests], []);
      return result;
    } finally {
      await context.close();
    }
  }

  /** Writes a host page beside the classic script, and returns its name. */
  function writeHostPage(body, head = '<script src="gpu-occupancy.js"></script>') {
    const name = `host-${hostCount++}.html`;
    const start =
      '<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="data:,">';
    writeFileSync(join(directory, name), `${start}${head}<body><main><h1>Host</h1>${body}</main>`);
    return name;
  }

  async function stopSite() {
    await browser.close();
    server.close();
    rmSync(root, { recursive: true });
  }
  return { url, directory, server, visitPage, writeHostPage, stopSite };
}

/** Waits until the text has the string, or matches the pattern. */
export async function assertShowsText(locator, hasText) {
  try {
    await locator.filter({ hasText }).first().waitFor();
  } catch {
    assert.fail(`expected ${hasText} in: ${await locator.allTextContents()}`);
  }
}

export const getVerdict = (scope) => scope.getByRole('status').first();
export const getField = (scope, name) => scope.getByRole('textbox', { name, exact: true });
export const readClipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

export async function readDownload(page, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  return Buffer.concat(await (await download.createReadStream()).toArray()).toString();
}
