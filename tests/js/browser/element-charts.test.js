// Chart cursors and exports. Expected values follow from the vendors' rules.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csvParse } from 'd3-dsv';
import {
  ATTENTION,
  getButton,
  getPlot,
  getState,
  PHONE,
  startHost,
  waitForRow,
} from './element-host.js';
import { assertShowsText, getField, getVerdict, readDownload } from './site.js';

const { site, visitCalculator } = await startHost();
const getReadout = (page) => page.locator('[part=readout]');
const getTick = (page, text) => getPlot(page, /by block size/).getByText(text, { exact: true });

test('arrow keys and the pointer read a curve, and set the input', () =>
  visitCalculator(ATTENTION, async (page) => {
    await getPlot(page, /by registers/).press('ArrowLeft');
    await assertShowsText(getReadout(page), '128 registers: 4 blocks per SM, 25%');
    await page.keyboard.press('Enter');
    await assertShowsText(getVerdict(page), '4 blocks per SM, 25%');
    await getTick(page, '512').hover();
    await assertShowsText(getReadout(page), '512 threads per block: 1 block per SM, 25%');
    await getTick(page, '512').click();
    assert.equal(await getField(page, 'Block size').inputValue(), '512');
  }));

test('a click on the current point, or the second of a double click, changes nothing', () =>
  visitCalculator('device="h100" block-size="16x16" registers="32"', async (page) => {
    await getTick(page, '256').click();
    await getTick(page, '512').hover();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    assert.equal((await getState(page)).blockSize, '16x16');
  }));

test('a tap reads a value, and a button applies it', () =>
  visitCalculator(
    ATTENTION,
    async (page) => {
      await getTick(page, '256').tap();
      await assertShowsText(getReadout(page), '256 threads per block: 1 block per SM, 12.5%');
      assert.equal((await getState(page)).blockSize, '128');
      await page.getByRole('button', { name: 'Use', exact: true }).tap();
      await assertShowsText(getVerdict(page), '1 block per SM, 12.5%');
    },
    PHONE,
  ));

test('an arrow key moves along one axis of the heat map', () =>
  visitCalculator(
    'device="h100" block-size="10x10" registers="37" view="heat-map"',
    async (page) => {
      const map = getPlot(page, /block size and registers/);
      const moveAndApply = async (key) => {
        await map.press(key);
        await map.press('Enter');
        const { blockSize, registers } = await getState(page);
        return [blockSize, registers];
      };
      assert.deepEqual(await moveAndApply('ArrowRight'), ['128', '37']);
      await getField(page, 'Block size').fill('10x10');
      assert.deepEqual(await moveAndApply('ArrowUp'), ['10x10', '40']);
      await getField(page, 'Registers per thread').clear();
      assert.deepEqual(await moveAndApply('ArrowLeft'), ['96', undefined]);
    },
  ));

test('a CSV file names the GPU, the kernel, the units and every tied limiter', () =>
  visitCalculator(
    'device="h100-sxm" block-size="256" registers="32" name="=gemm"',
    async (page) => {
      await getButton(page, 'Table: Occupancy by registers').click();
      await waitForRow(page, '33 6 75 registers');
      const rows = csvParse(
        await readDownload(page, getButton(page, 'CSV: Occupancy by block size')),
      );
      assert.deepEqual(
        rows.find((row) => row['block size (threads)'] === '256'),
        {
          GPU: 'H100 SXM',
          kernel: "'=gemm: 256 threads per block, 32 registers",
          'block size (threads)': '256',
          'blocks per SM': '8',
          'occupancy (%)': '100',
          'limited by': 'warp slots and registers',
        },
      );
      const shared = await readDownload(page, getButton(page, 'CSV: Occupancy by dynamic'));
      assert.match(shared, /^GPU,kernel,dynamic shared memory \(bytes\),/);
    },
  ));

test('every view that has a chart exports it with its GPU and kernel', async () => {
  for (const view of ['fill', 'heat-map', 'compare', 'launch', 'register-split']) {
    await visitCalculator(
      `device="h200" block-size="384" registers="168" view="${view}"`,
      async (page) => {
        const [first] = csvParse(await readDownload(page, getButton(page, 'CSV:')));
        assert.match(
          `${first.GPU}; ${first.kernel}`,
          /^H200.*; 384 threads per block, 168 reg/,
          view,
        );
        const description = await page.evaluate(
          (text) =>
            new DOMParser().parseFromString(text, 'image/svg+xml').querySelector('desc')
              .textContent,
          await readDownload(page, getButton(page, 'SVG:')),
        );
        assert.match(description, /H200.*Kernel: 384 threads per block, 168 registers/, view);
      },
    );
  }
});

test('a stale chart cannot be exported or applied', async () => {
  for (const view of ['curves', 'heat-map', 'launch']) {
    await visitCalculator(`${ATTENTION} view="${view}"`, async (page) => {
      await getButton(page, 'CSV:').first().waitFor();
      await getField(page, 'Registers per thread').fill('?');
      await page.locator('[inert] [part=actions] :disabled').first().waitFor();
      assert.equal(await page.locator('[part=actions] :enabled').count(), 0);
    });
  }
});

test('no label is truncated or overflows its chart, at any width', () =>
  visitCalculator(
    'device="h100" block-size="256" registers="72" dynamic-shared="24k"',
    async (page) => {
      const completeLabel =
        /^([\d,.]+(%| KiB)?|recommended \d+|registers|shared memory|(warp|block) slots|cannot launch)$/;
      for (const width of [320, 390, 768, 1280]) {
        await page.setViewportSize({ width, height: 800 });
        await page.evaluate(async () => {
          await new Promise(requestAnimationFrame);
          await new Promise(requestAnimationFrame);
        });
        const labels = await page.locator('.plot text').evaluateAll((all) =>
          all.map((text) => {
            const [labelBox, plot] = [text, text.closest('.plot')].map((node) =>
              node.getBoundingClientRect(),
            );
            return {
              text: text.textContent,
              isInside: labelBox.left > plot.left - 1 && labelBox.right < plot.right + 1,
            };
          }),
        );
        assert.ok(labels.some(({ text }) => text === 'shared memory'));
        assert.deepEqual(
          labels.filter(({ text, isInside }) => !completeLabel.test(text) || !isInside),
          [],
        );
      }
    },
  ));

test('charts render under Trusted Types', () => {
  const policyTag = `<meta http-equiv="Content-Security-Policy" content="require-trusted-types-for 'script'; trusted-types lit-html">`;
  const tag = `<gpu-occupancy ${ATTENTION} show="curve fill heat-map compare launch"></gpu-occupancy>`;
  return site.visitPage(
    site.writeHostPage(tag, `${policyTag}<script src="gpu-occupancy.js"></script>`),
    (page) => page.locator('.plot:has(text)').nth(4).waitFor(),
  );
});
