// The checks for every host. Each takes a new page, the site's URL and the host.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const ATTENTION = /^3 blocks per SM, 18\.75%, limited by registers\./;
const REDUCTION = /^4 blocks per SM, 50%, limited by registers\./;
const WIDTHS = [360, 768, 1024, 1440];

const getElement = (page) => page.locator('gpu-occupancy');
const getField = (page, name) => getElement(page).getByLabel(name, { exact: true });
const followLink = (page, name) =>
  page.locator('p').getByRole('link', { name, exact: true }).click();

/** Waits for the verdict and for a drawn chart. */
async function waitForVerdict(page, verdict) {
  const element = getElement(page);
  await element.getByRole('status').filter({ hasText: verdict }).waitFor();
  await element.locator('.plot path').first().waitFor({ state: 'attached' });
  assert.deepEqual(await element.getByRole('alert').allInnerTexts(), []);
}

/** A host's own scripts start some time after the element does. */
async function openPage(page, url) {
  await page.goto(url, { waitUntil: 'networkidle' });
  await waitForVerdict(page, ATTENTION);
}

export async function checkVerdict(page, url, host) {
  await openPage(page, url);
  assert.equal(await getField(page, 'Registers per thread').inputValue(), '168');
  assert.equal(await page.evaluate(() => Boolean(window.define?.amd)), Boolean(host.hasRequireJs));
}

export async function checkNavigation(page, url, host) {
  await openPage(page, url);
  await page.evaluate(() => Object.assign(window, { isFirstDocument: true }));

  await followLink(page, 'other GPUs');
  await waitForVerdict(page, REDUCTION);
  const getRowText = (name) => getElement(page).getByRole('row', { name }).innerText();
  assert.match(await getRowText(/RTX 4090/), /66\.67%\s+4 blocks per SM/);
  assert.match(await getRowText(/MI300X/), /100%\s+8 workgroups per CU/);

  await followLink(page, 'attention kernel');
  await waitForVerdict(page, ATTENTION);
  assert.equal(await getField(page, 'Registers per thread').inputValue(), '168');
  const isSameDocument = await page.evaluate(() => 'isFirstDocument' in window);
  assert.equal(isSameDocument, Boolean(host.hasClientRouting));
}

export async function checkEdit(page, url) {
  await openPage(page, url);
  const pageUrl = page.url();
  await getField(page, 'Registers per thread').fill('128');
  await waitForVerdict(page, /^4 blocks per SM, 25%/);
  assert.equal(page.url(), pageUrl);
}

/** Classifies as dark or light the verdict's text, a field's text, and the GPU list's background. */
async function measureLightness(page) {
  await getField(page, 'GPU').click();
  await getElement(page).getByRole('listbox').waitFor();
  const values = await getElement(page).evaluate(async ({ shadowRoot }) => {
    // A theme may fade from one palette to the other.
    const transitions = document
      .getAnimations()
      .filter((animation) => animation instanceof CSSTransition);
    await Promise.allSettled(transitions.map(({ finished }) => finished));
    const context = new OffscreenCanvas(1, 1).getContext('2d');
    const measureColor = (selector, property) => {
      context.reset();
      context.fillStyle = getComputedStyle(shadowRoot.querySelector(selector))[property];
      context.fillRect(0, 0, 1, 1);
      return context.getImageData(0, 0, 1, 1).data[1] / 255;
    };
    return [
      measureColor('[role=status]', 'color'),
      measureColor('input', 'color'),
      measureColor('[role=listbox]', 'backgroundColor'),
    ];
  });
  await getField(page, 'GPU').blur();
  return values.map((value) => (value < 0.5 ? 'dark' : 'light'));
}

export async function checkThemeToggle(page, url, { themeToggle }) {
  await openPage(page, url);
  assert.deepEqual(await measureLightness(page), ['dark', 'dark', 'light']);
  await page.locator(themeToggle).filter({ visible: true }).click();
  assert.deepEqual(await measureLightness(page), ['light', 'light', 'dark']);
}

export async function checkKeyboard(page, url, { shortcut }) {
  await openPage(page, url);
  const pageUrl = page.url();

  // Every key that one of the hosts binds.
  const field = getField(page, 'Dynamic shared memory');
  await field.clear();
  await page.keyboard.type('sf/np.,');
  for (const key of ['ArrowLeft', 'ArrowLeft', 'ArrowRight', 'x']) await page.keyboard.press(key);
  assert.equal(await field.inputValue(), 'sf/np.x,');
  await field.fill('49k');

  await getField(page, 'GPU').clear();
  await page.keyboard.type('sm_90\n');
  await waitForVerdict(page, ATTENTION);
  assert.equal(await getElement(page).evaluate(({ device }) => device), 'sm_90');

  await getElement(page).getByRole('application').press('ArrowRight');
  await getElement(page).locator('[part=readout]').filter({ hasText: '160' }).waitFor();
  assert.equal(page.url(), pageUrl);

  if (!shortcut) return;
  await page
    .locator('h1')
    .first()
    .click({ position: { x: 5, y: 5 } });
  await page.keyboard.press(shortcut.key);
  await page.locator(shortcut.selector).waitFor();
}

/** Until the returned function is called, the script that defines the element is blocked. */
async function delayElementScript(page) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(/\.js(\?|$)/, async (route) => {
    const url = route.request().url();
    const source = url.startsWith('file:')
      ? readFileSync(fileURLToPath(url), 'utf8')
      : await (await fetch(url)).text();
    if (source.includes('gpu-occupancy-chart')) await released;
    await route.continue();
  });
  return release;
}

/** Measures the element's size at each of WIDTHS. */
async function measureSizes(page) {
  const sizes = {};
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 900 });
    sizes[width] = await getElement(page).evaluate(async (element) => {
      // A chart is redrawn at the end of the first frame.
      await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      const { offsetWidth, offsetHeight } = element;
      return { offsetWidth, offsetHeight, pageWidth: document.documentElement.scrollWidth };
    });
  }
  return sizes;
}

export async function checkLayoutShift(page, url) {
  await openPage(page, url);
  const link = page.locator('p').getByRole('link', { name: 'other GPUs', exact: true });
  const pages = [
    [url, ATTENTION],
    [await link.evaluate(({ href }) => href), REDUCTION],
  ];
  for (const [pageUrl, verdict] of pages) {
    const release = await delayElementScript(page);
    await page.goto(pageUrl, { waitUntil: 'commit' });
    await getElement(page).waitFor(); // Visible, so its space is reserved.
    const reserved = await measureSizes(page);
    assert.equal(await getElement(page).evaluate((element) => element.matches(':defined')), false);

    release();
    await waitForVerdict(page, verdict);
    assert.deepEqual(await measureSizes(page), reserved);
  }
}
