// The page and the element in Chromium: bytes, start-up, and the cost of each kind of edit.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { VIEW_NAMES } from '../../web/elements/tabs.js';
import { createLargeLog } from '../js/browser/logs.js';
import { measureFirstChartBytes, measureFirstResultBytes } from '../js/browser/page-bytes.js';
import { EXAMPLE, startSite } from '../js/browser/site.js';
import { printTable } from './measure.js';

const DEVICES = ['h200-sxm', 'instinct-mi300x', 'arc-b580'];
/** 1.6 Mbit/s and 150 ms, the "slow 4G" of Lighthouse. */
const SLOW_NETWORK = {
  offline: false,
  latency: 150,
  downloadThroughput: 200_000,
  uploadThroughput: 93_750,
};
const RUNS = 5;

/** Runs in the page: from a keystroke to finished layout, as "median / 95th percentile". */
async function timeEdits() {
  const root = document.querySelector('gpu-occupancy').shadowRoot;
  const times = [];
  for (let i = 0; i < 60; i++) {
    const [id, unit] = i % 2 ? ['#blockSize', 32] : ['#dynamicShared', 2048];
    const input = root.querySelector(id);
    await new Promise((resolve) => setTimeout(resolve, 60));
    const start = performance.now();
    input.value = unit * (1 + Math.floor(Math.random() * 16));
    input.dispatchEvent(new Event('input'));
    await root.host.updateComplete;
    await Promise.all(
      [...root.querySelectorAll('gpu-occupancy-chart')].map((c) => c.updateComplete),
    );
    root.host.getBoundingClientRect();
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  return `${times[30].toFixed(1)} / ${times[57].toFixed(1)} ms`;
}

/** Runs in the page: milliseconds from navigation to the frame that shows `count` charts. */
function recordRenderTime(count) {
  const pollFrame = () => {
    const rendered = [...document.querySelectorAll('gpu-occupancy')].filter((element) =>
      element.shadowRoot?.querySelector('.line')?.checkVisibility(),
    );
    // A task that is queued from a frame's callback runs once that frame is painted.
    if (rendered.length === count) setTimeout(() => (window.renderedAt = performance.now()));
    else requestAnimationFrame(pollFrame);
  };
  requestAnimationFrame(pollFrame);
}

/** The median of several visits, each with an empty cache. */
async function measureStartup(site, relativeUrl, { count = 1, network } = {}) {
  const times = [];
  while (times.length < RUNS) {
    await site.visitPage('about:blank', async (page) => {
      if (network) {
        const session = await page.context().newCDPSession(page);
        await session.send('Network.enable');
        await session.send('Network.emulateNetworkConditions', network);
      }
      await page.addInitScript(recordRenderTime, count);
      await page.goto(site.url + relativeUrl);
      times.push(await (await page.waitForFunction(() => window.renderedAt)).jsonValue());
    });
  }
  return `${Math.round(times.sort((a, b) => a - b)[RUNS >> 1])} ms`;
}

const measureTable = (site) =>
  site.visitPage('#view=kernels', async (page) => {
    const file = join(site.directory, 'build.log');
    writeFileSync(file, createLargeLog(100_000));
    await page.getByLabel('Build log').waitFor();
    await page.evaluate(() => {
      window.maxTaskDuration = 0;
      const recordTasks = (list) =>
        (window.maxTaskDuration = Math.max(
          window.maxTaskDuration,
          ...list.getEntries().map((task) => task.duration),
        ));
      new PerformanceObserver(recordTasks).observe({ type: 'longtask' });
    });
    const measureAction = async (action, expectedText) => {
      const start = performance.now();
      await action();
      await page.waitForFunction(
        (text) =>
          document.querySelector('gpu-occupancy-kernels').shadowRoot.textContent.includes(text),
        expectedText,
      );
      return `${Math.round(performance.now() - start)} ms`;
    };
    return [
      [
        '100,000 kernels: read a 24 MB log',
        await measureAction(
          () => page.locator('input[type=file]').first().setInputFiles(file),
          '100,000 kernels',
        ),
      ],
      [
        '100,000 kernels: sort by registers',
        await measureAction(() => page.getByRole('button', { name: 'Registers' }).click(), '≤100%'),
      ],
      [
        '100,000 kernels: filter by name',
        await measureAction(() => page.getByLabel('Filter').fill('kernel_1234'), '11 of'),
      ],
      [
        '100,000 kernels: tasks over 50 ms on the main thread',
        await page.evaluate(() =>
          window.maxTaskDuration ? `longest ${window.maxTaskDuration} ms` : 'none',
        ),
      ],
    ];
  });

export async function run() {
  const site = await startSite({ gzip: true });
  const tag = '<gpu-occupancy device="H100" block-size="256" registers="64"></gpu-occupancy>';
  const fiftyElementPage = site.writeHostPage(tag.repeat(50));
  const script = gzipSync(readFileSync(join(site.directory, 'gpu-occupancy.js')));
  printTable(
    'Page and element',
    ['Measure', 'Result'],
    [
      ['Gzipped bytes until the first chart', measureFirstChartBytes(site).toLocaleString('en')],
      [
        'Gzipped bytes until a link is evaluated',
        (await measureFirstResultBytes(site)).toLocaleString('en'),
      ],
      ['Gzipped bytes of `dist/gpu-occupancy.js`', script.length.toLocaleString('en')],
      [
        'First chart, at 1.6 Mbit/s and 150 ms',
        await measureStartup(site, '', { network: SLOW_NETWORK }),
      ],
      [
        "A link's chart, at 1.6 Mbit/s and 150 ms",
        await measureStartup(site, `#${EXAMPLE}`, { network: SLOW_NETWORK }),
      ],
      ['One element, from this machine', await measureStartup(site, site.writeHostPage(tag))],
      [
        'Fifty elements, from this machine',
        await measureStartup(site, fiftyElementPage, { count: 50 }),
      ],
      [
        'An edit among fifty elements',
        await site.visitPage(fiftyElementPage, (page) => page.evaluate(timeEdits)),
      ],
      ...(await measureTable(site)),
    ],
  );

  const rows = [];
  for (const view of VIEW_NAMES) {
    const row = [view];
    for (const device of DEVICES) {
      const relativeUrl = `#device=${device}&block-size=128&registers=64&dynamic-shared=8k&view=${view}`;
      const time = await site.visitPage(relativeUrl, async (page) => {
        await page.getByRole('tabpanel').filter({ hasText: /\w/ }).scrollIntoViewIfNeeded();
        return page.evaluate(timeEdits);
      });
      row.push(time);
    }
    rows.push(row);
  }
  printTable(
    'An edit, to finished layout: median / 95th percentile',
    ['Open view', ...DEVICES],
    rows,
  );
  await site.stopSite();
}
