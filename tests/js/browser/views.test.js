// The views under the verdict. Expected values follow from the vendors' rules.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AxeBuilder } from '@axe-core/playwright';
import {
  ATTENTION,
  getButton,
  getFocusedName,
  getGpuPicker,
  getTab,
  startHost,
  waitForRow,
} from './element-host.js';
import { assertShowsText, getField, getVerdict } from './site.js';

const { visitCalculator } = await startHost();
const H200 = 'device="h200" block-size="256" registers="32"';
const getPanel = (page) => page.getByRole('tabpanel');

async function forEachTab(page, checkTab) {
  for (const name of await page.getByRole('tab').allTextContents()) {
    await getTab(page, name.trim()).click();
    await assertShowsText(getPanel(page), /\w{4}/);
    await checkTab(name);
  }
}

test('the tabs support the keyboard, and each view starts in the viewport', () =>
  visitCalculator(ATTENTION, async (page) => {
    await getTab(page, 'Curves').press('End');
    await page.locator('#device-tab:focus').waitFor();
    await page.keyboard.press('ArrowRight');
    await page.locator('#curves-tab:focus').waitFor();
    await forEachTab(page, async (name) => {
      assert.equal(await page.evaluate(() => scrollY), 0, name);
      assert.ok((await getPanel(page).boundingBox()).y < 400, name);
    });
    assert.equal(await getFocusedName(page), 'device-tab');
  }));

test('the fill view shows its chart and the derivation of each limit', () =>
  visitCalculator(`${ATTENTION} view="fill"`, async (page) => {
    await page
      .getByRole('img', { name: /Registers: 64,512 of 65,536.*153,600 of 233,472/ })
      .waitFor();
    await waitForRow(page, /^Registers 168 × 32 .*5,376 per warp.* 3 ◂ limit$/);
    await waitForRow(page, /^Shared memory 50,176 B \+ 1,024 reserved is 51,200.* 4$/);
  }));

test('a rejected block size is marked as the limit, with no derivation', () =>
  visitCalculator('device="h100" block-size="2048" view="fill"', async (page) => {
    await waitForRow(page, /^Rejected .*2,048 threads.*1,024.* 0 ◂ limit$/);
    assert.doesNotMatch(await getPanel(page).innerText(), /÷ 64\.\s+0/);
  }));

test('compares GPUs, each with its own registers', () =>
  visitCalculator('device="h100" block-size="256" registers="64" view="compare"', async (page) => {
    await waitForRow(page, /RTX 4090.*66.67% 4 blocks per SM registers/);
    await page.getByLabel('Registers on Instinct MI300X').pressSequentially('128');
    await waitForRow(page, /MI300X.*50% 4 workgroups per CU VGPRs/);
    await getButton(page, 'Remove Arc B580').click();
    await page.getByRole('combobox', { name: 'Add a GPU' }).fill('t4');
    await page.keyboard.press('Enter');
    await page.getByRole('img', { name: /H100 50%.*MI300X 50%, Tesla T4 100%/ }).waitFor();
  }));

test("one GPU's wave size does not break another's row", () =>
  visitCalculator(
    'device="gfx1100" block-size="256" registers="64" wave-size="32" view="compare"',
    (page) => waitForRow(page, /MI300X without the wave size.*100% 8 workgroups per CU/),
  ));

test('each compared GPU shows its warnings', () =>
  visitCalculator(
    `${H200} view="compare" compare="H100 PCIe" cluster-size="4" grid="400" cooperative`,
    (page) => assertShowsText(getPanel(page), /H100 PCIe: How this chip groups its SMs is unknown/),
  ));

test('plans a launch, with its waves, clusters and problems', () =>
  visitCalculator(`${H200} view="launch"`, async (page) => {
    await assertShowsText(getPanel(page), 'No grid has been checked');
    await getField(page, 'Problem size').fill('300000');
    await waitForRow(page, 'Grid 1,172 blocks');
    await waitForRow(page, 'Waves 1 full wave of 1,056 blocks, then a tail of 116');
    await waitForRow(page, 'No tail at 1,056 or 2,112 blocks');
    await assertShowsText(getPanel(page), 'This launch is valid');
    await page.getByLabel('Cooperative', { exact: true }).selectOption('Yes');
    await assertShowsText(
      getVerdict(page),
      /1,172 blocks is above the 1,056.*CooperativeLaunchTooLarge/,
    );
    await page.getByLabel('Cooperative', { exact: true }).selectOption('No');
    await page.getByText('More options').click();
    await getField(page, 'Cluster size').fill('4');
    await waitForRow(page, 'Resident clusters 248');
  }));

test('a grid in blocks is described exactly, however small it or its tail is', () =>
  visitCalculator(`${H200} view="launch" grid="20" cooperative`, async (page) => {
    assert.equal(await page.getByLabel('Cooperative', { exact: true }).inputValue(), 'true');
    await waitForRow(page, 'Waves less than one wave: 20 of the 1,056 blocks that fit');
    await waitForRow(page, /^Device use 1.89% .* never full$/);
    await page.getByLabel('Cooperative', { exact: true }).selectOption('No');
    await getField(page, 'Grid, in blocks').fill('1057');
    await waitForRow(page, 'Waves 1 full wave of 1,056 blocks, then a tail of 1');
  }));

test('1B is not one item, and an invalid launch keeps its form', () =>
  visitCalculator(`${H200} items="1B"`, async (page) => {
    await getButton(page, 'Correct it under Launch').click();
    await assertShowsText(getPanel(page).getByRole('alert'), '"1B"');
    await getField(page, 'Problem size').fill('1e9');
    await waitForRow(page, 'Grid 3,906,250 blocks');
  }));

test('without an SM count there is a grid, and the waves require a product', () =>
  visitCalculator('device="h100" block-size="256" view="launch"', async (page) => {
    await waitForRow(page, 'Grid 3,907 blocks');
    await waitForRow(page, /Waves.*Choose .*H100 SXM/);
  }));

test('each launch model has a form that shows its defaults and accepts the options of the API', () =>
  visitCalculator(`${H200} view="models"`, async (page) => {
    await waitForRow(page, 'Grid 528 blocks, 135,168 threads');
    assert.equal(await getField(page, 'Depth per SM').getAttribute('placeholder'), '4');
    await getField(page, 'Floor (min blocks)').fill('5');
    await waitForRow(page, 'Depth covers floor no');
    await assertShowsText(getPanel(page), 'The depth is 4, below the floor of 5.');
    await getField(page, 'Work groups').fill('2');
    await waitForRow(page, 'Estimate 25%: 16 of 64 warps');

    await waitForRow(page, 'Launch 125 blocks of 256');
    await getField(page, 'Segments').fill('100..900');
    await getField(page, 'Threads per segment').fill('warp');
    await waitForRow(page, 'Launch 100 blocks of 256');
    await page.getByRole('group', { name: 'Segment launch' }).getByText('More options').click();
    await getField(page, 'Traversal block size').fill('512');
    await waitForRow(page, 'Launch 50 blocks of 512');
    await getField(page, 'Traversal block size').clear();
    assert.ok(await getField(page, 'Traversal block size').isVisible());
    await page.getByLabel('Format').selectOption('ellpack');
    await page.getByLabel('Mapping').selectOption('tiered');
    await page.getByText(/supports default, uniform and per-element \(1 to 64\)/).waitFor();
  }));

test('a persistent grid in clusters is not reported as resident if fewer clusters fit', () =>
  visitCalculator(
    'device="h200" block-size="128" registers="168" cluster-size="4" depth="3" view="models"',
    async (page) => {
      await waitForRow(page, 'Depth is resident no');
      await assertShowsText(getPanel(page), 'only 368');
    },
  ));

test('a register split can be checked before its kernel is entered', () =>
  visitCalculator(`${H200} view="register-split"`, async (page) => {
    await assertShowsText(
      getPanel(page),
      /The split fits.*assumes 384 threads with 168 registers/s,
    );
    await getButton(getPanel(page), 'Use 384 threads').click();
    await assertShowsText(getVerdict(page), '1 block per SM, 18.75%');
    await getField(page, 'Registers by warpgroup').fill('40 230 230');
    await assertShowsText(getPanel(page), '230 does not compile');
  }));

test('typing a split removes the register reduction, which would deadlock the kernel', () =>
  visitCalculator(
    'device="h200" block-size="384" registers="168" view="register-split"',
    async (page) => {
      await assertShowsText(
        page.locator('[part=verdict]'),
        /No small, low-risk change.*Use 80 registers/s,
      );
      await getField(page, 'Registers by warpgroup').fill('24 240 240');
      await assertShowsText(
        page.locator('[part=verdict]'),
        'reallocates its registers with setmaxnreg',
      );
      assert.equal(await getButton(page, 'Use 80').count(), 0);
    },
  ));

test('every view of every vendor renders a kernel that cannot launch', async () => {
  for (const device of ['sm_20', 'b200', 'rx-7900-xtx', 'gfx1250', 'uhd-graphics-630']) {
    const kernel = 'block-size="2^40" registers="2^50" static-shared="2^53"';
    await visitCalculator(`device="${device}" ${kernel}`, async (page) => {
      await assertShowsText(getVerdict(page), /Cannot launch|Does not compile/);
      await forEachTab(page, async (name) =>
        assert.doesNotMatch(await getPanel(page).innerText(), /NaN|undefined|null/, name),
      );
    });
  }
});

const SCREENS = [
  { colorScheme: 'light', viewport: { width: 1280, height: 800 } },
  { colorScheme: 'dark', viewport: { width: 390, height: 800 } },
];

for (const screen of SCREENS) {
  test(`no axe violation or horizontal scroll: ${screen.colorScheme}, ${screen.viewport.width} px`, () =>
    visitCalculator(
      `${ATTENTION} unknown="barriers"`,
      async (page) => {
        await page.addStyleTag({
          content: ':root { color-scheme: light dark; background: Canvas }',
        });
        async function assertAccessible(label) {
          const { violations } = await new AxeBuilder({ page }).analyze();
          assert.deepEqual(
            violations.map(({ id, nodes }) => `${label}: ${id} ${nodes[0].html}`),
            [],
          );
          const width = await page.evaluate(() => document.documentElement.scrollWidth);
          assert.equal(width, screen.viewport.width, label);
        }
        await page.getByText('More options').click();
        await forEachTab(page, assertAccessible);
        await getField(page, 'Block size').fill('1024');
        await assertAccessible('cannot launch');
        await getField(page, 'Block size').fill('?');
        await getGpuPicker(page).fill('rtx 50');
        await page.getByRole('listbox').waitFor();
        await assertAccessible('picker');
      },
      screen,
    ));
}
