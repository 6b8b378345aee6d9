// The verdict, and the suggested changes with their risks. Expected values follow from the vendors' rules.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ATTENTION, getButton, getTab, startHost, waitForRow } from './element-host.js';
import { assertShowsText, getField, getVerdict, readClipboard } from './site.js';

const { visitCalculator } = await startHost();
const getPart = (page, name) => page.locator(`[part~=${name}]`);

/** Kernels that fit by the occupancy arithmetic but cannot run, and the status of each. */
const FAILING_KERNELS = [
  ['block-size="256" static-shared="100000"', 'does not compile'],
  ['block-size="256" cluster-size="16" non-portable-cluster="false"', 'cannot launch'],
  ['block-size="256x1" required-block-size="16x16"', 'cannot launch'],
  ['block-size="1x1x128"', 'cannot launch'],
  ['block-size="256" grid="5000" cooperative', 'cannot launch'],
];

for (const [attributes, statusText] of FAILING_KERNELS) {
  test(`every part reports "${statusText}" for ${attributes}`, () =>
    visitCalculator(`device="h100-sxm" registers="32" ${attributes}`, async (page) => {
      const statusPattern = new RegExp(statusText, 'i');
      await assertShowsText(getVerdict(page), statusPattern);
      const values = await page
        .locator('gpu-occupancy')
        .evaluate(({ result, verdict }) => [
          result.blocksPerSm,
          result.occupancy,
          verdict.blocksPerSm,
        ]);
      assert.deepEqual(values, [0, 0, 0]);
      for (const name of ['Curves', 'How it fills', 'Heat map', 'Compare GPUs']) {
        await getTab(page, name).click();
        await page.getByRole('img', { name: statusPattern }).first().waitFor();
      }
      await waitForRow(page, new RegExp(`^H100 SXM 32 ${statusText}`, 'i'));
      await getTab(page, 'How it fills').click();
      await waitForRow(page, /^Rejected .* 0 ◂ limit$/);
      await getTab(page, 'Launch').click();
      await assertShowsText(page.getByRole('tabpanel'), '✗');
    }));
}

test('an opt-in is a requirement with its code snippet, and not a failure in any view', () =>
  visitCalculator(`${ATTENTION} cluster-size="16" grid="1600" view="launch"`, async (page) => {
    await assertShowsText(getVerdict(page), '3 blocks per SM, 18.75%');
    await assertShowsText(
      getPart(page, 'advice'),
      /MaxDynamicSharedMemorySize, 50176.*NonPortableCluster/s,
    );
    await assertShowsText(
      page.getByRole('tabpanel'),
      'No error was found in this launch, given its opt-in',
    );
    await assertShowsText(getPart(page, 'notes'), 'upper bound');
  }));

test('a scalar block size satisfies a required shape', () =>
  visitCalculator(
    'device="h100" block-size="256" required-block-size="16x16" registers="32"',
    (page) => assertShowsText(getVerdict(page), '8 blocks per SM, 100%'),
  ));

test('a kernel that cannot launch gets the cause, and a fix in one click', () =>
  visitCalculator('device="a100" block-size="1024" registers="96"', async (page) => {
    await assertShowsText(
      getVerdict(page),
      /Cannot launch.*96 registers.*at most 64.*LaunchOutOfResources/,
    );
    await getButton(page, 'Copy __launch_bounds__').click();
    assert.equal(await readClipboard(page), '__launch_bounds__(1024, 1)');
    await getButton(page, 'Use 64 registers').click();
    await assertShowsText(getVerdict(page), '1 block per SM, 50%');
  }));

test('a register reduction shows its risk, and a high-risk one is neither in the summary nor primary', () =>
  visitCalculator('device="h100" block-size="128" registers="168"', async (page) => {
    await assertShowsText(
      getVerdict(page),
      '128 registers gives 4 (medium spill risk); 169 registers would reduce it to 2 blocks per SM.',
    );
    await assertShowsText(page.locator('li:has(.primary)'), 'The risk of spills is medium');
    await getField(page, 'Block size').fill('256');
    await getField(page, 'Registers per thread').fill('250');
    await assertShowsText(page.locator('li'), /Use 128 registers.*risk of spills is high/s);
    assert.equal(await page.locator('.primary', { hasText: 'registers' }).count(), 0);
    assert.doesNotMatch(await getVerdict(page).innerText(), /128 registers/);
  }));

test('a kernel that spills gets its headroom with a code snippet, and no register reduction', () =>
  visitCalculator('device="h100" block-size="256" registers="100" has-spills', async (page) => {
    await assertShowsText(getPart(page, 'notes'), 'spills already');
    await assertShowsText(
      getPart(page, 'headroom'),
      /Up to 128 registers.*__launch_bounds__\(256, 2\)/s,
    );
    assert.equal(await getButton(page, /Use \d+ registers/).count(), 0);
  }));

test('a kernel with setmaxnreg gets no register or size advice, but a link to its split', () =>
  visitCalculator(
    'device="h100" max-threads="384" registers="168" reallocates-registers',
    async (page) => {
      await assertShowsText(getPart(page, 'notes'), 'setmaxnreg');
      await page.getByRole('img', { name: /by block size.*384 threads/ }).waitFor();
      assert.equal(await page.getByText(/^Use \d|recommended (?!384)/).count(), 0);
      await getButton(page, 'Check the register split').click();
      await assertShowsText(page.getByRole('tabpanel'), 'The split fits');
      await waitForRow(page, 'Largest consumer count 232');
      await getField(page, 'Registers by warpgroup').fill('32, 240, 240');
      await assertShowsText(page.getByRole('tabpanel'), 'The split hangs');
      await getField(page, 'Registers per thread').fill('128');
      await waitForRow(page, 'Largest consumer count 176');
      await getTab(page, 'How it fills').click();
      await waitForRow(page, /384 threads make 12 warps/);
    },
  ));

test('no size is recommended for a kernel whose tile fixes it', () =>
  visitCalculator(
    'device="h100" block-size="128" max-threads="512" static-shared="1k"',
    async (page) => {
      await page.getByRole('img', { name: /by block size/ }).waitFor();
      assert.equal(await page.getByText('recommended').count(), 0);
    },
  ));

test('tensor memory has a field, a curve and a bar, and unknown columns are reported as assumed', () =>
  visitCalculator(
    'device="B200" block-size="128" registers="32" uses-tensor-memory',
    async (page) => {
      await assertShowsText(getVerdict(page), '1 block per SM, 6.25%, limited by tensor memory');
      await assertShowsText(getPart(page, 'notes'), 'This assumes 512 columns');
      await getField(page, 'Tensor memory columns').fill('128');
      await page.getByRole('img', { name: /by tensor memory.*128 columns.*4 blocks/ }).waitFor();
      await getTab(page, 'How it fills').click();
      await page.getByRole('img', { name: /Tensor memory, columns: 512 of 512/ }).waitFor();
      await waitForRow(page, /^Tensor memory 512 columns ÷ 128 per block. 4 ◂ limit$/);
    },
  ));

test("LLVM's occupancy is displayed beside the resident one, with the cause of the difference", () =>
  visitCalculator(
    'device="gfx942" block-size="256" registers="32" static-shared="32k"',
    async (page) => {
      await assertShowsText(getPart(page, 'compiler'), '8 waves per SIMD, by LLVM');
      await assertShowsText(getPart(page, 'notes'), 'This launch holds 2');
    },
  ));

test('edited limits are marked as edited in every view', () =>
  visitCalculator(`${ATTENTION} limits="max-warps-per-sm:48" view="compare"`, async (page) => {
    await assertShowsText(getPart(page, 'notes'), "not the vendor's values");
    await waitForRow(page, /^H100 SXM \(edited limits\) 168 25%/);
    await getTab(page, 'Curves').click();
    await page.getByRole('img', { name: 'block size on H100 SXM (edited limits)' }).waitFor();
    await getButton(page, 'Edited limits').click();
    await waitForRow(page, 'Edited limits Max warps per SM');
  }));
