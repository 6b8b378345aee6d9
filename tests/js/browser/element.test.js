// <gpu-occupancy> embedded in a host page.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { AxeBuilder } from '@axe-core/playwright';
import { assertShowsText, EXAMPLE, getField, getVerdict, startSite } from './site.js';

const site = await startSite();
after(site.stopSite);

const SCRIPT = '<script src="gpu-occupancy.js"></script>';
const formatTag = (extra = '') =>
  `<gpu-occupancy device="H100" block-size="256" registers="64" ${extra}></gpu-occupancy>`;
const EXPECTED_SUMMARY = '4 blocks per SM, 50%, limited by registers';
const visitHost = (body, runTest, head, options) =>
  site.visitPage(site.writeHostPage(body, head), runTest, options);

test('works from a file, beside an AMD loader, and loaded twice', () => {
  const loader = '<script>define = () => { throw Error("AMD") }; define.amd = {};</script>';
  const name = site.writeHostPage(formatTag(), loader + SCRIPT + SCRIPT);
  return site.visitPage(pathToFileURL(join(site.directory, name)).href, (page) =>
    assertShowsText(getVerdict(page), EXPECTED_SUMMARY),
  );
});

test('the author chooses the parts and the inputs', () =>
  visitHost(
    formatTag('show="verdict"') +
      formatTag('show="shared-curve" editable="registers"') +
      formatTag('show="compare" compare="T4, MI300X@128"') +
      formatTag('show="all"'),
    async (page) => {
      const [verdict, curve, compare, all] = await page.locator('gpu-occupancy').all();
      await assertShowsText(getVerdict(verdict), EXPECTED_SUMMARY);
      assert.equal(await verdict.locator('input, gpu-occupancy-chart, .apply').count(), 0);
      await getField(curve, 'Registers per thread').fill('128');
      await curve.getByRole('img', { name: /by dynamic shared memory.*2 blocks per SM/ }).waitFor();
      assert.equal(await curve.locator('input').count(), 1);
      await compare.getByRole('row', { name: /MI300X.*50% 4 workgroups/ }).waitFor();
      await all.getByRole('tab', { name: 'Heat map' }).waitFor();
    },
  ));

test('has properties and a change event, and does not change the URL', () =>
  visitHost(formatTag('page="./"'), async (page) => {
    const [url, element] = [page.url(), page.locator('gpu-occupancy')];
    await page.evaluate(() =>
      addEventListener('change', ({ detail }) => (window.lastDetail = detail)),
    );
    await getField(page, 'Registers per thread').fill('32');
    const { kernel, result } = await page.evaluate(() => window.lastDetail);
    assert.deepEqual([kernel, result.blocksPerSm], [{ blockSize: 256, registers: 32 }, 8]);
    assert.equal(page.url(), url);

    const blocks = await element.evaluate((calculator) => {
      calculator.device = { arch: 'sm_80', maxWarpsPerSm: 32 };
      calculator.kernel = { blockSize: [16, 8], registers: 16 };
      return calculator.result.blocksPerSm;
    });
    assert.equal(blocks, 8);
    await assertShowsText(getVerdict(page), '8 blocks per SM, 100%');
    await page.goto(new URL(await page.getByRole('link').getAttribute('href'), url).href);
    await assertShowsText(getVerdict(page), '8 blocks per SM, 100%');
  }));

test('accepts properties that were set before it was defined, and survives a move', () =>
  visitHost(
    '<gpu-occupancy></gpu-occupancy>',
    async (page) => {
      const element = page.locator('gpu-occupancy');
      await element.evaluate((node) =>
        Object.assign(node, { device: 'H100', kernel: { blockSize: 256, registers: 64 } }),
      );
      await page.addScriptTag({ url: 'gpu-occupancy.js' });
      await assertShowsText(getVerdict(page), EXPECTED_SUMMARY);
      await element.evaluate((target) => {
        document.body.prepend(target);
        target.style.width = '300px';
      });
      await page.waitForFunction(
        () =>
          document.querySelector('gpu-occupancy').shadowRoot.querySelector('.plot svg').getBBox()
            .width < 310,
      );
    },
    '',
  ));

test('an invalid attribute renders an error message', () =>
  visitHost(
    formatTag('register="3" show="verdikt" data-own="1" class="own" page="javascript:alert(1)"') +
      '<gpu-occupancy device="H1000" block-size="256" show="verdict"></gpu-occupancy>' +
      '<gpu-occupancy device="gfx942" block-size="256" wave-size="32"></gpu-occupancy>' +
      '<gpu-occupancy device="H100" show="verdict"></gpu-occupancy>',
    async (page) => {
      await page.getByRole('alert').nth(4).waitFor();
      const messages = await page.getByRole('alert').allTextContents();
      const expected = [
        /attribute "register"; use registers/,
        /"verdikt"/,
        /did you mean "H100/,
        /must be 64 on gfx942/,
        /needs a blockSize/,
      ];
      assert.equal(messages.length, expected.length);
      for (const [i, pattern] of expected.entries()) assert.match(messages[i], pattern);
      assert.equal(await page.getByRole('link').count(), 0);
    },
  ));

test('names the directive that a policy lacks, and needs no other', async () => {
  const formatPolicy = (extra) =>
    `<meta http-equiv="Content-Security-Policy" content="default-src 'self' data: ${extra}">${SCRIPT}`;
  await visitHost(
    formatTag(),
    (page) => assertShowsText(page.getByRole('alert'), "add 'wasm-unsafe-eval' to script-src"),
    formatPolicy(''),
  );
  await visitHost(
    formatTag(),
    async (page) => {
      await assertShowsText(getVerdict(page), EXPECTED_SUMMARY);
      assert.ok((await page.getByRole('application').boundingBox()).height > 150);
    },
    formatPolicy("'wasm-unsafe-eval'"),
  );
});

test("follows the host's font and theme toggle, in a narrow column", () =>
  visitHost(
    `<style>main { width: 280px; font-family: monospace } .dark { color: #eee; background: #111 }
      gpu-occupancy { --occupancy-curve-color: rgb(1, 2, 3) } gpu-occupancy::part(gauge) { display: none }</style>${formatTag()}`,
    async (page) => {
      const getStyle = (selector, key) =>
        page
          .locator(selector)
          .first()
          .evaluate((node, name) => getComputedStyle(node)[name], key);
      assert.equal(await getStyle('input', 'fontFamily'), 'monospace');
      assert.equal(await getStyle('path.line', 'stroke'), 'rgb(1, 2, 3)');
      assert.equal(await getStyle('.gauge', 'display'), 'none');
      assert.equal(await page.locator('main').evaluate((main) => main.scrollWidth), 280);
      for (const theme of ['light', 'dark']) {
        await page.evaluate((name) => (document.documentElement.className = name), theme);
        const { violations } = await new AxeBuilder({ page }).analyze();
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${theme}: ${id} ${nodes[0].failureSummary}`),
          [],
        );
      }
      assert.equal(await getStyle('[role=status]', 'color'), 'rgb(238, 238, 238)');
    },
  ));

test("typing does not trigger the host's shortcuts", () =>
  visitHost(formatTag(), async (page) => {
    await page.evaluate(() => addEventListener('keydown', (event) => event.preventDefault()));
    await page.getByRole('combobox').clear();
    await page.keyboard.type('sm_86\n');
    await assertShowsText(getVerdict(page), '4 blocks per SM, 66.67%');
  }));

test('fills the space reserved for it, however late it loads', () =>
  visitHost(
    `${formatTag('style="display: block; min-height: 36em"')}<p id="after">After</p>`,
    async (page) => {
      const before = await page.locator('#after').boundingBox();
      await page.addScriptTag({ url: 'gpu-occupancy.js' });
      await page.getByText('recommended').waitFor();
      assert.deepEqual(await page.locator('#after').boundingBox(), before);
    },
    '',
  ));

test('fifty elements share one WebAssembly instance', () => {
  const counter = `<script>window.instances = 0;
    WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct: (T, a) => (instances++, new T(...a)) });</script>`;
  return visitHost(
    formatTag().repeat(50),
    async (page) => {
      await assertShowsText(page.getByRole('status').nth(49), EXPECTED_SUMMARY);
      assert.equal(await page.evaluate(() => window.instances), 1);
    },
    counter + SCRIPT,
  );
});

test('a keystroke assesses only the kernel and the recommended block size, not the points of its curves', () => {
  const counter = `<script>window.assessCalls = 0;
    WebAssembly.Instance = new Proxy(WebAssembly.Instance, { construct(Instance, args) {
      const { exports } = new Instance(...args);
      return { exports: { ...exports, occ_assess: (...values) => (assessCalls++, exports.occ_assess(...values)) } };
    } });</script>`;
  return visitHost(
    formatTag('show="all"'),
    async (page) => {
      await assertShowsText(getVerdict(page), EXPECTED_SUMMARY);
      await page.evaluate(() => (window.assessCalls = 0));
      await getField(page, 'Registers per thread').fill('32');
      await page.getByRole('img', { name: /by registers.*8 blocks per SM/ }).waitFor();
      assert.equal(await page.evaluate(() => window.assessCalls), 2);
    },
    counter + SCRIPT,
  );
});

test('mutating the kernel or verdict property does not change the element', () =>
  visitHost(formatTag(), async (page) => {
    const values = await page.locator('gpu-occupancy').evaluate((element) => {
      element.kernel.registers = 1;
      element.verdict.blocksPerSm = 1;
      return [element.kernel.registers, element.verdict.blocksPerSm];
    });
    assert.deepEqual(values, [64, 4]);
  }));

test('the iframe view needs no script on the host', () =>
  visitHost(
    `<iframe title="Occupancy" src="embed.html#${EXAMPLE}&show=verdict&theme=dark"></iframe>`,
    async (page) => {
      const frame = page.frameLocator('iframe');
      await assertShowsText(getVerdict(frame), '3 blocks per SM, 18.75%');
      assert.equal(await frame.getByRole('link').getAttribute('href'), `./#${EXAMPLE}`);
      assert.equal(
        await frame.locator('html').evaluate((root) => getComputedStyle(root).colorScheme),
        'dark',
      );
    },
    '',
  ));

test('an embed names its GPU and kernel, keeps its warnings, and links to the same view', () =>
  visitHost(
    formatTag('show="heat-map" name="gemm" unknown="dynamic-shared" page="./"'),
    async (page) => {
      await assertShowsText(page.locator('p'), 'H100 · gemm: 256 threads per block, 64 registers');
      await assertShowsText(page.locator('p'), 'Not in the input, so check: dynamic shared memory');
      assert.match(await page.getByRole('link').getAttribute('href'), /&view=heat-map&/);
    },
  ));

test('nothing can be changed under editable="none"', () =>
  visitHost(
    formatTag('show="all" view="device" editable="none" limits="max-warps-per-sm:48"'),
    async (page) => {
      await assertShowsText(page.locator('p'), 'H100 (edited limits) · 256 threads');
      await getField(page, 'Max warps per SM').waitFor();
      assert.equal(await page.locator('input:enabled, select:enabled, .apply').count(), 0);
      assert.equal(await page.getByText('Reset all').count(), 0);
    },
  ));

test('keeps its width in a centred flex column, and its symbols on a page with no charset', () =>
  visitHost(
    `<div style="display: flex; flex-direction: column; align-items: center; width: 600px">${formatTag('show="verdict fill"')}</div>`,
    async (page) => {
      await assertShowsText(page.locator('gpu-occupancy').getByRole('row'), /64 × 32.*÷/s);
      await assertShowsText(page.locator('li'), '→ 5 blocks');
      assert.equal((await page.locator('gpu-occupancy').boundingBox()).width, 600);
    },
  ));

test('fetches its largest views only when one is shown, and names their file if it is missing', () =>
  visitHost(formatTag('show="all"'), async (page, requests) => {
    await assertShowsText(getVerdict(page), EXPECTED_SUMMARY);
    assert.ok(!requests.some((request) => request.includes('tiles')));
    await page.route('**/gpu-occupancy-tiles.js*', (route) => route.fulfill({ status: 404 }));
    await page.getByRole('tab', { name: 'Which GPUs' }).click();
    await assertShowsText(page.getByRole('alert'), 'It needs gpu-occupancy-tiles.js');
    await page.unrouteAll();
    await page.getByRole('button', { name: 'Try again' }).click();
    await page.getByRole('row', { name: /Hopper.*50%/ }).waitFor();
  }));

test('the secondary bundle works from a tag on file://, and under Trusted Types', async () => {
  const tiles = '<gpu-occupancy show="tiles" block-m="oops"></gpu-occupancy>';
  const assertValueError = (page) =>
    assertShowsText(page.getByRole('alert'), '"oops" is not a number');
  const name = site.writeHostPage(tiles, `<script src="gpu-occupancy-tiles.js"></script>${SCRIPT}`);
  await site.visitPage(pathToFileURL(join(site.directory, name)).href, assertValueError);
  const policy = "require-trusted-types-for 'script'; trusted-types lit-html 'allow-duplicates'";
  const meta = `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
  await visitHost(tiles, assertValueError, meta + SCRIPT);
});
