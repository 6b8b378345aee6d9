// Opens the full calculator on a host page, and locates its parts.
import { after } from 'node:test';
import { startSite } from './site.js';

export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true };

/** 128 threads, 168 registers and 49 KiB: 3 blocks on an H100, which needs the opt-in. */
export const ATTENTION = 'device="h100-sxm" block-size="128" registers="168" dynamic-shared="49k"';

/** Starts the site for the calling file's tests. */
export async function startHost() {
  const site = await startSite();
  after(site.stopSite);
  const visitCalculator = (attributes, runTest, options) => {
    const show = attributes.includes('show=') ? '' : 'show="all"';
    const tag = `<gpu-occupancy ${attributes} ${show}></gpu-occupancy>`;
    return site.visitPage(site.writeHostPage(tag), runTest, options);
  };
  return { site, visitCalculator };
}

export const getTab = (page, name) => page.getByRole('tab', { name, exact: true });
export const getGpuPicker = (page) => page.getByRole('combobox', { name: 'GPU', exact: true });
export const getPlot = (page, name) => page.getByRole('application', { name });
export const getButton = (page, name) => page.getByRole('button', { name });
export const waitForRow = (page, name) => page.getByRole('row', { name }).first().waitFor();
export const getState = (page) => page.locator('gpu-occupancy').evaluate(({ state }) => state);

export async function selectGpu(page, name) {
  await getGpuPicker(page).fill(name);
  await page.keyboard.press('Enter');
}

/** The id, part or role of the focused element. */
export const getFocusedName = (page) =>
  page.locator('gpu-occupancy').evaluate(({ shadowRoot: { activeElement: active } }) => {
    return active && (active.id || active.getAttribute('part') || active.getAttribute('role'));
  });
