// The installed package in Chromium: in a worker, bundled, loaded twice, and as the guide says.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { buildSite } from '../../../scripts/build-site.js';
import { serveDirectory } from '../../../scripts/static-server.js';
import { launchChromium } from '../browser/chromium.js';
import { bundleModule } from './bundle.js';
import { CALL_SOURCE, projectDirectory } from './consumer.js';
import { findSnippet } from './guide.js';

const ELEMENT = findSnippet('<gpu-occupancy ');
const VERDICT = /^3 blocks per SM, 18\.75%/;
const CLASSIC = '<script src="node_modules/gpu-occupancy/dist/gpu-occupancy.js"></script>';
const createPolicyTag = (text) => `<meta http-equiv="Content-Security-Policy" content="${text}">`;

describe('in Chromium', () => {
  let [browser, server] = [];
  before(async () => {
    [browser, server] = await Promise.all([launchChromium(), serveDirectory(projectDirectory)]);
  });
  after(async () => {
    server?.close();
    await browser?.close();
  });

  async function openPage(html) {
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    writeFileSync(join(projectDirectory, 'index.html'), `<!doctype html>${html}`);
    await page.route('**/favicon.ico', (route) => route.fulfill());
    await page.goto(server.url);
    return { page, errors };
  }

  async function assertShowsVerdict(html) {
    const { page, errors } = await openPage(html + ELEMENT);
    assert.match(await page.getByRole('status').innerText(), VERDICT);
    await page.locator('.plot path').first().waitFor({ state: 'attached' });
    assert.deepEqual(errors, []);
  }

  const writeBundle = async (name, source) =>
    writeFileSync(join(projectDirectory, name), (await bundleModule(source)).code);

  test('the library, the readers and the charts work in a Web Worker', async () => {
    await writeBundle(
      'worker.js',
      `import { occupancy } from 'gpu-occupancy';
      import { demangle } from 'gpu-occupancy/inspect';
      import { curveSvg } from 'gpu-occupancy/svg';
      postMessage([${CALL_SOURCE}.blocksPerSm, await demangle('_Z4scanPf'), curveSvg('H100', { blockSize: 64 }).slice(0, 4)]);`,
    );
    const { page } = await openPage('');
    const results = await page.evaluate(
      () =>
        new Promise((resolve, reject) => {
          const worker = new Worker('worker.js', { type: 'module' });
          worker.onmessage = ({ data }) => resolve(data);
          worker.onerror = ({ message }) => reject(new Error(message));
        }),
    );
    assert.deepEqual(results, [3, 'scan(float*)', '<svg']);
  });

  test('a bare import of the element survives tree shaking, with or without the classic script', async () => {
    await writeBundle('element.js', "import 'gpu-occupancy/element';");
    await assertShowsVerdict('<script type="module" src="element.js"></script>');
    await assertShowsVerdict(`${CLASSIC}<script type="module" src="element.js"></script>`);
  });

  test('the classic script can be loaded twice', () => assertShowsVerdict(CLASSIC + CLASSIC));

  test("the path in the guide's CDN URL is in the package", async () => {
    const tag = findSnippet('@VERSION').replace(/https:.*\/npm\/(.*)@VERSION/, 'node_modules/$1');
    assert.doesNotMatch(tag, /https:/);
    await assertShowsVerdict(tag);
  });

  test("the guide's iframe shows the kernel, with the inputs and the theme that it specifies", async () => {
    await buildSite(join(projectDirectory, 'calculator'));
    const { page, errors } = await openPage(findSnippet('<iframe'));
    const frame = page.frameLocator('iframe');
    assert.match(await frame.getByRole('status').innerText(), VERDICT);
    assert.deepEqual(await frame.locator('label').allInnerTexts(), ['Registers per thread']);
    const view = await frame.locator('html').evaluate((root) => ({
      scheme: getComputedStyle(root).colorScheme,
      scrolls: root.scrollHeight > root.clientHeight,
    }));
    assert.deepEqual(view, { scheme: 'dark', scrolls: false });
    assert.deepEqual(errors, []);
  });

  test("the guide's content security policy is enough for every view", async () => {
    const header = findSnippet('Content-Security-Policy').replace(/^.*?: /, '');
    const allViews = ELEMENT.replace(' ', ' show="all" ');
    const { page, errors } = await openPage(createPolicyTag(header) + CLASSIC + allViews);
    assert.match(await page.getByRole('status').first().innerText(), VERDICT);
    for (const tab of await page.getByRole('tab').all()) {
      await tab.click();
      await page.locator('[role=tabpanel] > *').first().waitFor();
    }
    assert.deepEqual(errors, []);
  });

  test('under a policy that blocks WebAssembly, the element names the keyword to add', async () => {
    const { page } = await openPage(createPolicyTag("script-src 'self'") + CLASSIC + ELEMENT);
    assert.match(await page.getByRole('alert').first().innerText(), /'wasm-unsafe-eval'/);
  });
});
