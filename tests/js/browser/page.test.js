// The page around the calculator: its URL, pasted input, and the copy buttons.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { getGpuPicker } from './element-host.js';
import { pasteText } from './logs.js';
import {
  assertShowsText,
  EXAMPLE,
  getField,
  getVerdict,
  readClipboard,
  startSite,
} from './site.js';

const site = await startSite();
after(site.stopSite);

const getRegistersField = (page) => getField(page, 'Registers per thread');

/** Opens the example link, and waits for its verdict. */
const visitExample = (runTest) =>
  site.visitPage(`#${EXAMPLE}`, async (page) => {
    await assertShowsText(getVerdict(page), '3 blocks per SM, 18.75%');
    await runTest(page);
  });

async function copyWithButton(page, name) {
  await page.getByRole('button', { name }).click();
  await page.getByRole('button', { name }).and(page.locator('[data-done]')).waitFor();
  return readClipboard(page);
}

test('the URL holds the state, and Back undoes one field at a time', () =>
  visitExample(async (page) => {
    await getRegistersField(page).clear();
    await page.keyboard.type('96');
    await getField(page, 'Block size').fill('256');
    await assertShowsText(getVerdict(page), '2 blocks per SM, 25%');
    assert.equal(
      page.url(),
      `${site.url}#device=h100-sxm&block-size=256&registers=96&dynamic-shared=49k`,
    );
    await page.goBack();
    await assertShowsText(getVerdict(page), '4 blocks per SM, 25%');
    await page.goBack();
    await assertShowsText(getVerdict(page), '3 blocks per SM, 18.75%');
  }));

test('Back returns to each GPU that was selected', () =>
  visitExample(async (page) => {
    for (const name of ['T4', 'RTX 4090']) {
      await getGpuPicker(page).fill(name);
      await page.keyboard.press('Enter');
      await page.waitForURL(new RegExp(name.slice(-2), 'i'));
    }
    await page.goBack();
    await assertShowsText(getVerdict(page), '1 block per SM, 12.5%');
    assert.match(await getGpuPicker(page).inputValue(), /T4/);
  }));

test('Back returns to a state whose link was copied', () =>
  visitExample(async (page) => {
    await getRegistersField(page).fill('128');
    const link = await copyWithButton(page, 'Copy link');
    await getRegistersField(page).fill('255');
    await page.goBack();
    assert.equal(page.url(), link);
  }));

test('a URL update is retried after the browser rejects it', () =>
  visitExample(async (page) => {
    await page.evaluate(() => {
      history.pushState = () => {
        delete history.pushState;
        throw new DOMException('Too often', 'SecurityError');
      };
    });
    await getRegistersField(page).fill('128');
    await page.waitForURL(/registers=128/);
  }));

test('an invalid value persists through a reload', () =>
  visitExample(async (page) => {
    await getRegistersField(page).fill('12o');
    await page.reload();
    await assertShowsText(page.getByRole('alert'), '"12o" is not a number');
    assert.equal(await getRegistersField(page).inputValue(), '12o');
  }));

test('a malformed link lists its invalid entries, escaped', () =>
  site.visitPage(`#${EXAMPLE}&regis=<i>x</i>&name=<b>k</b>&view=nope`, async (page) => {
    await assertShowsText(
      page.getByRole('alert'),
      'Could not parse "regis=<i>x</i>" and "view=nope"',
    );
    await assertShowsText(getVerdict(page), '3 blocks per SM');
    await page.getByText('<b>k</b>').waitFor();
  }));

// An Xe2 core has 8 XVEs of 8 threads, or of 4 with 256 GRF registers, and this needs 64 threads.
test('an Intel kernel that launches in only one GRF mode renders its curves', () =>
  site.visitPage('#device=arc-b580&block-size=1024&sub-group-size=16', async (page) => {
    await assertShowsText(getVerdict(page), '1 work-group per Xe-core, 100%');
    await assertShowsText(page.getByRole('img', { name: /by GRF/ }), 'cannot launch');
  }));

test('a pasted link opens, wherever its calculator was hosted', () =>
  visitExample(async (page) => {
    await pasteText(page, ' https://example.org/tools/#device=a100&block-size=1024&registers=32\n');
    await assertShowsText(getVerdict(page), '2 blocks per SM, 100%');
    assert.ok(page.url().startsWith(site.url));
  }));

test('a pasted name selects that GPU, and a typo changes nothing', () =>
  visitExample(async (page) => {
    await pasteText(page, 'NVIDIA GeForce RTX 4090');
    await assertShowsText(getVerdict(page), '2 blocks per SM, 16.67%');
    await pasteText(page, 'NVIDIA GeForce RTX 4009');
    await assertShowsText(page.getByRole('alert'), 'did you mean');
    assert.equal(await getGpuPicker(page).inputValue(), 'GeForce RTX 4090');
  }));

test('pasted nvidia-smi output selects its GPU', () =>
  visitExample(async (page) => {
    await pasteText(
      page,
      [0, 1]
        .map(
          (i) =>
            `GPU ${i}: NVIDIA A100-SXM4-80GB (UUID: GPU-0000000${i}-0000-0000-0000-000000000000)\n`,
        )
        .join(''),
    );
    await assertShowsText(page.getByRole('alert'), /Chose A100.* from the listing/);
    assert.match(await getGpuPicker(page).inputValue(), /A100/);
    assert.equal(await getRegistersField(page).inputValue(), '168');
  }));

test('a pasted Triton error opens the Tiles view', () =>
  visitExample(async (page) => {
    await pasteText(
      page,
      'triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 131072, Hardware limit: 101376. Reducing block sizes or `num_stages` may help.',
    );
    await assertShowsText(page.getByRole('tabpanel'), '29,696');
    assert.match(page.url(), /view=tiles/);
    assert.equal(await page.locator('.verdict').count(), 0);
  }));

test('copies the link, the call, and a tag and an iframe that work', () =>
  visitExample(async (page) => {
    assert.equal(await copyWithButton(page, 'Copy link'), `${site.url}#${EXAMPLE}`);
    const call = 'assess("h100-sxm", { blockSize: 128, registers: 168, dynamicShared: 50176 });';
    assert.ok((await copyWithButton(page, 'Copy JavaScript')).endsWith(call));
    const tag = await copyWithButton(page, 'Copy embed tag');
    await page.getByRole('tab', { name: 'Heat map' }).click();
    const iframe = await copyWithButton(page, 'Copy iframe');

    await page.goto(site.url + site.writeHostPage(tag + iframe, ''));
    await assertShowsText(getVerdict(page), '3 blocks per SM, 18.75%');
    const frame = page.frameLocator('iframe');
    await assertShowsText(getVerdict(frame), '3 blocks per SM, 18.75%');
    await frame.getByRole('img', { name: /block size and registers/ }).waitFor();
  }));
