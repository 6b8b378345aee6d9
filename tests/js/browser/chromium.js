// A real Chromium: the one that CHROMIUM names, else one on PATH, else one that is installed now.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const EXECUTABLE_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** The first executable on PATH that has one of these names. */
export const findExecutable = (names) =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((directory) => names.map((name) => join(directory, name)))
    .find((path) => existsSync(path));

const findChromium = () =>
  process.env.CHROMIUM ||
  findExecutable(EXECUTABLE_NAMES) ||
  [chromium.executablePath()].find((path) => existsSync(path));

export function ensureChromium() {
  if (!findChromium() && process.getuid?.() === 0) {
    console.log(
      'No Chromium was found, so it is being installed with apt-get. Set CHROMIUM to use your own.',
    );
    const installCommand =
      'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium';
    spawnSync('sh', ['-c', installCommand], { stdio: 'inherit' });
  }
  if (!findChromium()) {
    console.log(
      "No Chromium was found, so Playwright's is being downloaded. Set CHROMIUM to use your own.",
    );
    const cli = fileURLToPath(new URL('cli.js', import.meta.resolve('playwright-core')));
    execFileSync(process.execPath, [cli, 'install', '--no-shell', 'chromium'], {
      stdio: 'inherit',
    });
  }
  return findChromium();
}

export const launchChromium = () =>
  chromium.launch({ executablePath: ensureChromium(), args: ['--disable-gpu', '--disable-quic'] });
