// Firefox and WebKit adapters with the few commands that their tests need. Playwright drives only its own
// builds of them, so these are the system's: one through puppeteer-core, one through WebDriver.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import puppeteer from 'puppeteer-core';
import { findExecutable } from './chromium.js';

const WINDOW_SIZE = { width: 1280, height: 800 };

async function startFirefox(executablePath) {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath,
    defaultViewport: WINDOW_SIZE,
  });
  const page = await browser.newPage();
  return {
    openUrl: (url) => page.goto(url),
    runScript: (script, ...values) => page.evaluate(script, ...values),
    typeText: (text) => page.keyboard.type(text),
    clickPoint: ({ x, y }) => page.mouse.click(x, y),
    takeScreenshot: () => page.screenshot(),
    close: () => browser.close(),
  };
}

async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function startWebKit(driverPath) {
  const port = await findFreePort();
  const screen = `-screen 0 ${WINDOW_SIZE.width}x${WINDOW_SIZE.height + 100}x24`;
  const driver = spawn('xvfb-run', ['-a', '-s', screen, driverPath, `--port=${port}`], {
    stdio: 'ignore',
    detached: true,
  });
  const stopDriver = () => process.kill(-driver.pid);
  async function sendCommand(method, path, content) {
    const request = { method, body: JSON.stringify(content), signal: AbortSignal.timeout(60_000) };
    const { value } = await (await fetch(`http://127.0.0.1:${port}${path}`, request)).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  async function startSession() {
    while (!(await sendCommand('GET', '/status').catch(() => driver.exitCode !== null)))
      await sleep(100);
    return `/session/${(await sendCommand('POST', '/session', { capabilities: {} })).sessionId}`;
  }
  const session = await startSession().catch((error) => {
    stopDriver();
    throw error;
  });
  const postCommand = (path, content) => sendCommand('POST', session + path, content);
  const performActions = (type, actions) =>
    postCommand('/actions', { actions: [{ id: type, type, actions }] });
  await postCommand('/window/rect', WINDOW_SIZE);
  return {
    openUrl: (url) => postCommand('/url', { url }),
    runScript: (script, ...args) =>
      postCommand('/execute/sync', { script: `return (${script})(...arguments)`, args }),
    typeText: (text) =>
      performActions(
        'key',
        [...text].flatMap((value) => ['keyDown', 'keyUp'].map((type) => ({ type, value }))),
      ),
    clickPoint: ({ x, y }) =>
      performActions('pointer', [
        { type: 'pointerMove', x: Math.round(x), y: Math.round(y) },
        { type: 'pointerDown', button: 0 },
        { type: 'pointerUp', button: 0 },
      ]),
    takeScreenshot: async () =>
      Buffer.from(await sendCommand('GET', `${session}/screenshot`), 'base64'),
    close: () => sendCommand('DELETE', session).finally(stopDriver),
  };
}

/** `path` is absent where the browser is not installed. */
export const ENGINES = [
  { name: 'Firefox', path: findExecutable(['firefox-esr', 'firefox']), start: startFirefox },
  {
    name: 'WebKit',
    path: findExecutable(['xvfb-run']) && findExecutable(['WebKitWebDriver']),
    start: startWebKit,
  },
];
