// Time and peak memory for a wheel of over 1 GB, made from the CUDA toolkit's largest libraries.
// CUDA_HOME names the toolkit. It needs `zip`, and Linux for the browser's memory.
import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { resolvePath } from '../../scripts/bundle.js';
import { serveDirectory } from '../../scripts/static-server.js';
import { inspectPaths } from '../../web/inspect/node.js';
import { launchChromium } from '../js/browser/chromium.js';
import { createTempDirectory } from '../js/support/native.js';

const LIBRARIES = join(process.env.CUDA_HOME ?? '/usr/local/cuda', 'lib64');
const LIBRARY_COUNT = 5;

function createWheel(directory) {
  const getSize = (name) => lstatSync(join(LIBRARIES, name)).size;
  const largest = readdirSync(LIBRARIES)
    .filter((name) => name.includes('.so'))
    .sort((a, b) => getSize(b) - getSize(a))
    .slice(0, LIBRARY_COUNT);
  const wheel = join(directory, 'libraries.whl');
  execFileSync('zip', ['-q', '-1', wheel, ...largest], { cwd: LIBRARIES });
  return wheel;
}

async function measureRead(read) {
  const start = performance.now();
  const kernels = await read();
  return `${kernels} | ${((performance.now() - start) / 1000).toFixed(1)} s`;
}

const formatMegabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;
const readPeakBytes = (pid) =>
  1024 * /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];

async function measureInChromium(wheel, directory) {
  await build({
    entryPoints: [resolvePath('web/inspect/index.js')],
    bundle: true,
    splitting: true,
    format: 'esm',
    outdir: directory,
  });
  const [browser, server] = await Promise.all([launchChromium(), serveDirectory(directory)]);
  try {
    const page = await browser.newPage();
    await page.route(server.url, (route) =>
      route.fulfill({ contentType: 'text/html', body: '<input type="file">' }),
    );
    await page.goto(server.url);
    const input = page.locator('input');
    await input.setInputFiles(wheel);
    const measurement = await measureRead(() =>
      input.evaluate(async ({ files }) => {
        const { inspect } = await import('./index.js');
        return (await inspect(files)).kernels.length;
      }),
    );
    const session = await browser.newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    const tabs = processInfo.filter(({ type }) => type === 'renderer');
    return `${measurement} | ${formatMegabytes(Math.max(...tabs.map(({ id }) => readPeakBytes(id))))}`;
  } finally {
    server.close();
    await browser.close();
  }
}

export async function run() {
  const directory = createTempDirectory();
  const wheel = createWheel(directory);
  console.log(
    `\n| A wheel of ${formatMegabytes(statSync(wheel).size)} | Kernels | Time | Peak memory |`,
  );
  console.log('|---|---|---|---|');
  const nodeMeasurement = await measureRead(async () => (await inspectPaths(wheel)).kernels.length);
  console.log(
    `| Node | ${nodeMeasurement} | ${formatMegabytes(process.resourceUsage().maxRSS * 1024)} |`,
  );
  console.log(`| A tab of Chromium | ${await measureInChromium(wheel, directory)} |`);
}
