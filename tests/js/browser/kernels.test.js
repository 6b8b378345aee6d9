// From a log, a binary or a profile to a table, and from a row to the calculator.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { createNcuReport, createNsysExport, H100_METRICS } from '../profiles/builders.js';
import { createLargeLog, createPtxasLog, createTrace, dropFiles, pasteText } from './logs.js';
import {
  assertShowsText,
  getField,
  getVerdict,
  readClipboard,
  readDownload,
  startSite,
} from './site.js';

const site = await startSite();
after(site.stopSite);

const getDataPath = (path) => fileURLToPath(new URL(`../../data/${path}`, import.meta.url));
const getCorpusPath = (path) => getDataPath(`corpus/${path}`);
const getNameCells = (page) => page.locator('tbody .open');
const getStatus = (page) => page.getByRole('status');
const getButton = (page, name) => page.getByRole('button', { name, exact: true });
const getRow = (page, name) => page.getByRole('row', { name });
const exportCsv = (page) => readDownload(page, getButton(page, 'Export CSV'));

const THREE_KERNELS = createPtxasLog([
  ['_Z5lightv', 32],
  ['_Z5heavyv', 168],
  ['_Z6middlev', 64],
]);

/** Visits the table, once it is ready for an input. */
const visitTable = (callback, options) =>
  site.visitPage(
    '#view=kernels',
    async (page, requests) => {
      await page.getByLabel('Build log').waitFor();
      await callback(page, requests);
    },
    options,
  );

async function chooseFiles(page, button, paths) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    getButton(page, button).click(),
  ]);
  await chooser.setFiles(paths);
}

test('a pasted log becomes a table that sorts, filters and opens in the calculator', () =>
  site.visitPage('#device=t4&block-size=64', async (page, requests) => {
    await getVerdict(page).waitFor();
    assert.ok(!requests.some((url) => url.includes('worker')));
    await pasteText(page, THREE_KERNELS);
    await getRow(page, /heavy ≤18.75% sm_90 168 .* best \d+ registers/).waitFor();
    assert.deepEqual(await getNameCells(page).allTextContents(), ['heavy', 'middle', 'light']);
    assert.ok(!requests.some((url) => /sqlite|databases|zip|tar\.js/.test(url)));
    await getButton(page, 'Registers').click();
    await assertShowsText(getNameCells(page).last(), 'heavy');
    await getField(page, 'Block size, if unknown').fill('128');
    await getField(page, 'Filter').fill('registers>100');
    await assertShowsText(getStatus(page), '1 of 3 kernels');
    assert.match(await exportCsv(page), /\nheavy\(\),_Z5heavyv,sm_90,,168,.*0.1875/);

    await getButton(page, 'heavy').click();
    await assertShowsText(getVerdict(page), '3 blocks per SM, 18.75%, limited by registers');
    await page.getByText(/not in the input.*dynamic shared/i).waitFor();
    await page.goBack();
    await assertShowsText(getStatus(page), '1 of 3 kernels');
  }));

test('Back returns to the row that was opened, with the focus', () =>
  visitTable(async (page) => {
    await pasteText(page, createLargeLog(500));
    await getButton(page, 'Kernel').click();
    await assertShowsText(getNameCells(page).first(), 'kernel_0');
    await page.getByRole('group', { name: 'Kernels' }).press('End');
    await getButton(page, 'kernel_99').press('Enter');
    await assertShowsText(getVerdict(page), 'per SM');
    await page.goBack();
    await assertShowsText(page.locator('.open:focus'), 'kernel_99');
  }));

test('a double click on a row opens it, and changes nothing there', () =>
  visitTable(async (page) => {
    await pasteText(page, createLargeLog(12));
    await getField(page, 'Block size, if unknown').fill('128');
    await getRow(page, /kernel_1 .* 128 /).waitFor();
    await page.getByRole('row').nth(9).getByRole('cell').nth(5).dblclick({ delay: 80 });
    await assertShowsText(getVerdict(page), 'per SM');
    assert.equal(await getField(page, 'Block size').inputValue(), '128');
    await page.goBack();
    await assertShowsText(getStatus(page), '12 kernels');
  }));

test('reads chosen binaries and names their files, and reads a Triton cache directory', () =>
  visitTable(async (page) => {
    const binaries = ['nvidia/binary/cuda13-zstd.fatbin', 'amd/binary/clang22-gfx90a.hsaco'];
    await chooseFiles(page, 'Choose files', binaries.map(getCorpusPath));
    await getField(page, 'Filter').fill('capped_waves');
    await getRow(page, /capped_waves ≤25% gfx90a .*clang22-gfx90a.hsaco/).waitFor();
    await chooseFiles(
      page,
      'Choose a directory',
      getCorpusPath('profiles/triton/m64-n64-k32-w4-s2'),
    );
    await getRow(page, /matmul 50% sm_90a .*59 16,384 /).waitFor();
    await assertShowsText(page.getByRole('heading'), 'm64-n64-k32-w4-s2');
  }));

test('fetches the readers of SQLite, archives and Nsight reports when such a file arrives', () =>
  visitTable(async (page) => {
    const readBuffer = (name, buffer) =>
      chooseFiles(page, 'Choose files', { name, buffer, mimeType: 'application/octet-stream' });
    await readBuffer('run.sqlite', createNsysExport(100, { kernels: 2 }));
    await assertShowsText(page.locator('.notes'), '100 launches');

    const metrics = { ...H100_METRICS, 'sm__warps_active.avg.pct_of_peak_sustained_active': 41.5 };
    await readBuffer(
      'run.ncu-rep',
      createNcuReport([{ launches: [{ name: 'measured', metrics }] }]),
    );
    await getRow(page, /^measured [\d.]+% 41.5%/).waitFor();

    await chooseFiles(page, 'Choose files', getDataPath('archives/kernels-1.0-0.conda'));
    await assertShowsText(page.getByRole('cell'), /^kernels-1.0-0.conda\/.+/);
  }));

test('a GPU keeps the code that it loads, and rows are calculated on it', () =>
  visitTable(async (page) => {
    await pasteText(
      page,
      createPtxasLog([['_Z1kv', 40]], 'sm_80') + createPtxasLog([['_Z1kv', 168]]),
    );
    await assertShowsText(getStatus(page), '2 kernels');
    await getField(page, 'GPU').fill('RTX 4090');
    await assertShowsText(getStatus(page), /^1 kernel/);
    await getRow(page, /k ≤100% sm_80/).click();
    assert.equal(
      await page.getByRole('combobox', { name: 'GPU' }).inputValue(),
      'GeForce RTX 4090',
    );
  }));

test('a profile is ranked by GPU time, with tails, and with totals for each kernel', () =>
  visitTable(async (page) => {
    const launches = [
      ['quick', 40, 132],
      ['slow', 30, 133],
      ['slow', 30, 264],
    ];
    await dropFiles(page, { 'step.json': createTrace(launches) });
    await assertShowsText(page.getByRole('row').nth(1), /slow\s*50%.*30.0%.*tail 1.01/s);
    await getButton(page, 'Totals by kernel').click();
    await getRow(page, /^slow .*60.0%/).click();
    await assertShowsText(getStatus(page), '2 of 3 kernels');
    await getField(page, 'Filter').fill('tail');
    await assertShowsText(getStatus(page), '1 of 3 kernels');
    await getButton(page, 'slow').click();
    await assertShowsText(getVerdict(page), '1 block per SM');
    assert.match(page.url(), /grid=133/);
  }));

test('two profiles keep their own shares', () =>
  visitTable(async (page) => {
    await dropFiles(page, {
      'a.json': createTrace([['one', 10, 132]]),
      'b.json': createTrace([['two', 30, 132]]),
    });
    await getRow(page, /^one .*100.0%/).waitFor();
    await getRow(page, /^two .*100.0%/).waitFor();
  }));

test('the summary has a row for each template, which lists its kernels', () =>
  visitTable(async (page) => {
    const instances = [
      ['_Z4gemmILi1EEvv', 64],
      ['_Z4gemmILi2EEvv', 128],
    ];
    await pasteText(page, THREE_KERNELS + createPtxasLog(instances));
    await page.getByRole('button', { name: /by template/i }).click();
    await getButton(page, 'gemm').click();
    await assertShowsText(getStatus(page), '2 of 5 kernels');
    assert.deepEqual(await getNameCells(page).allTextContents(), ['gemm<2>', 'gemm<1>']);
  }));

const REBUILT = createPtxasLog([
  ['_Z5lightv', 200],
  ['_Z5heavyv', 128],
  ['_Z6middlev', 64],
  ['_Z5addedv', 16],
]);

test('two builds that are dropped together give their changes, regressions first', () =>
  visitTable(async (page) => {
    await dropFiles(page, { 'main.log': THREE_KERNELS, 'branch.log': REBUILT });
    await getRow(page, /light .*32 → 200/).waitFor();
    assert.deepEqual(await getNameCells(page).allTextContents(), ['light', 'heavy', 'added']);
    assert.match(await exportCsv(page), /light.*32 → 200/);
    await getButton(page, 'Swap').click();
    await getRow(page, /light .*200 → 32/).waitFor();
    await getButton(page, 'Stop comparing').click();
    await assertShowsText(getStatus(page), '3 kernels');
  }));

test('a change is coloured in the cell that got better or worse', () =>
  visitTable(async (page) => {
    await dropFiles(page, {
      'a.log': createPtxasLog([['k', 128]]),
      'b.log': createPtxasLog([['k', 64, 96]]),
    });
    await getRow(page, /128 → 64/).waitFor();
    assert.deepEqual(await page.locator('td.bad').allTextContents(), ['worse', '0 → 96 B']);
    assert.match(await page.locator('td.good').textContent(), /^25% → 50%/);
  }));

test('a rebuilt file is compared with the last one, and another build is not', () =>
  visitTable(async (page) => {
    const file = join(site.directory, 'rebuilt.log');
    writeFileSync(file, THREE_KERNELS);
    await chooseFiles(page, 'Choose files', file);
    await assertShowsText(getStatus(page), '3 kernels');
    writeFileSync(file, REBUILT);
    await chooseFiles(page, 'Choose files', file);
    await getRow(page, /light .*32 → 200/).waitFor();
    await pasteText(page, createLargeLog(2));
    await assertShowsText(getStatus(page), /^2 kernels/);
    assert.equal(await getButton(page, 'Changes').count(), 0);
  }));

test('a baseline opens as a table', () =>
  visitTable(async (page) => {
    await chooseFiles(page, 'Choose files', getDataPath('baseline-v1.json'));
    await assertShowsText(page.getByRole('heading'), 'baseline-v1.json');
    assert.ok((await getNameCells(page).count()) > 0);
  }));

test('a config file gives launches and minimums, and reports an entry that matches nothing', () =>
  visitTable(async (page) => {
    const kernels = [
      { match: 'heavy', blockSize: 256, dynamicShared: 0, minOccupancy: 25 },
      { match: 'absent', blockSize: 64 },
    ];
    await dropFiles(page, {
      'gpu-occupancy.json': JSON.stringify({ kernels }),
      'build.log': THREE_KERNELS,
    });
    await getRow(page, /heavy 12.5% .* 256 /).waitFor();
    await assertShowsText(page.getByRole('list', { name: 'Gate' }), /heavy.*12.5%/);
    await assertShowsText(page.getByRole('alert'), 'absent');
    await dropFiles(page, {
      'gpu-occupancy.json': '{ "kernels": [{ "match": "x", "blokSize": 1 }] }',
    });
    await assertShowsText(page.getByRole('alert'), /gpu-occupancy.json: .*blokSize/);
    await getButton(page, 'Remove').click();
    await getRow(page, /heavy ≤18.75%/).waitFor();
  }));

test('details give the full name, the risk and the code snippet', () =>
  visitTable(async (page) => {
    await pasteText(page, createPtxasLog([['_Z5heavyPKfPfi', 136]]));
    await getField(page, 'Block size, if unknown').fill('128');
    await getRow(page, /heavy .* 128 registers/).waitFor();
    await getButton(page, 'Details of row 1').click();
    const dialog = page.getByRole('dialog', { name: 'heavy(float const*, float*, int)' });
    await assertShowsText(dialog.locator('p'), /spill/);
    await dialog.getByRole('button', { name: /^Copy/ }).click();
    await dialog.locator('[data-done]').waitFor();
    assert.equal(await readClipboard(page), '__launch_bounds__(128, 4)');
    await page.keyboard.press('Escape');
    await page.locator('.more :focus').waitFor();
  }));

test('spills follow a row into the calculator, which then advises no cut', () =>
  visitTable(async (page) => {
    await pasteText(page, createPtxasLog([['_Z5heavyv', 168, 96]]));
    await getButton(page, 'heavy').click();
    await page.getByText(/already spills|spills already/).waitFor();
    assert.equal(await page.getByRole('button', { name: /^Use \d+ registers/ }).count(), 0);
  }));

test('an invalid field stops no other edit, and nothing typed carries to the next input', () =>
  visitTable(async (page) => {
    await pasteText(page, THREE_KERNELS);
    await getField(page, 'Block size, if unknown').fill('0');
    await getField(page, 'Filter').fill('heavy');
    await assertShowsText(getStatus(page), '1 of 3 kernels');
    await getField(page, 'Filter').fill('registers>');
    await getField(page, 'Block size, if unknown').fill('1024');
    await assertShowsText(page.getByRole('alert'), 'needs a value');
    await getRow(page, /middle ≤50% .* 1024 /).waitFor();

    await dropFiles(page, { 'step.json': createTrace([['quick', 10, 132]]) });
    await getButton(page, 'GPU time').waitFor();
    await pasteText(page, createLargeLog(2));
    await getRow(page, /kernel_0 .* best /).waitFor();
    assert.equal(await getField(page, 'Block size, if unknown').inputValue(), '');
    assert.equal(await page.getByRole('alert').count(), 0);
  }));

test("an empty table's CSV has its header", () =>
  visitTable(async (page) => {
    await pasteText(page, THREE_KERNELS);
    await getField(page, 'Filter').fill('nothing');
    await assertShowsText(getStatus(page), '0 of 3 kernels');
    assert.match(await exportCsv(page), /^name,symbol,[^\n]+\n$/);
  }));

test('a log that names no target asks for one, and shows no stale result', () =>
  visitTable(async (page) => {
    await chooseFiles(page, 'Choose files', getCorpusPath('amd/text/remarks-clang22-gfx90a.log'));
    await assertShowsText(page.getByRole('alert'), /names no target for \d+ kernels/);
    await getButton(page, 'accumulators').click();
    await assertShowsText(page.getByRole('alert'), /choose a GPU/i);
    assert.equal(await page.locator('.verdict').count(), 0);
    await page.goBack();
    await pasteText(page, 'MI250X');
    await getRow(page, /^accumulators ≤100%/).waitFor();
  }));

test('an input without kernels gives the reason, and loses nothing', () =>
  visitTable(async (page) => {
    const text = 'make: Nothing to be done\nfor all';
    await pasteText(page, text);
    await assertShowsText(page.getByRole('alert'), /-Xptxas/);
    assert.equal(await page.getByLabel('Build log').inputValue(), text);
    await pasteText(page, THREE_KERNELS);
    await assertShowsText(getStatus(page), '3 kernels');
    await pasteText(page, text);
    await assertShowsText(page.getByRole('alert'), /-Xptxas/);
    assert.equal(await getNameCells(page).count(), 3);
  }));

test('names stay text', () =>
  visitTable(async (page) => {
    const kernels = [
      ['<img/src=x>', 32],
      ['=1+1', 32],
    ];
    await pasteText(page, createPtxasLog(kernels));
    await assertShowsText(getNameCells(page), '<img/src=x>');
    assert.equal(await page.locator('img').count(), 0);
    assert.match(await exportCsv(page), /\n'=1\+1,'=1\+1,/);
  }));

test('100,000 kernels: only the rows in view exist, and reading can be cancelled', () =>
  visitTable(async (page) => {
    const file = join(site.directory, 'build.log');
    writeFileSync(file, createLargeLog(100_000));
    await chooseFiles(page, 'Choose files', file);
    await assertShowsText(getStatus(page), '100,000 kernels');
    await getButton(page, 'Kernel').click();
    await assertShowsText(getNameCells(page).first(), 'kernel_0');
    await page.getByRole('group', { name: 'Kernels' }).press('End');
    await assertShowsText(getNameCells(page).last(), 'kernel_99999');
    assert.ok((await getNameCells(page).count()) < 40);

    // A trace whose reader never arrives is still being read when Cancel is pressed.
    await page.context().route('**/worker-*.js', () => {});
    await dropFiles(page, { 'step.json': createTrace([['quick', 10, 132]]) });
    await getButton(page, 'Cancel').click();
    await assertShowsText(page.getByRole('alert'), 'cancelled');
    await getField(page, 'Filter').fill('kernel_1234');
    await assertShowsText(getStatus(page), '11 of 100,000 kernels');
  }));
