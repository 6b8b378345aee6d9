// npm run test:hosts: installs the tarball into a copy of each example, builds it with the real tool,
// and uses it in Chromium.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { serveDirectory } from '../../scripts/static-server.js';
import { launchChromium } from '../js/browser/chromium.js';
import { copyDirectory, packTarball } from '../js/package/pack.js';
import * as checks from './checks.js';
import { HOSTS } from './hosts.js';

const tarball = await packTarball();

for (const [index, [name, host]] of Object.entries(HOSTS).entries()) {
  describe(name, () => {
    let [browser, server, url] = [];
    before(async () => {
      const directory = copyDirectory(`examples/${host.example}`, `host-${index}`);
      const output = join(directory, host.output);
      server = await serveDirectory(output);
      await host.build({ directory, tarball, url: server.url });
      url = host.opensFromDisk ? pathToFileURL(join(output, 'index.html')).href : server.url;
      browser = await launchChromium();
    });
    after(async () => {
      server?.close();
      await browser?.close();
    });

    const addTest = (title, runCheck) =>
      test(title, async (t) => {
        const page = await browser.newPage({ colorScheme: 'light' });
        t.after(() => page.close());
        const errors = [];
        page.on('pageerror', ({ message }) => errors.push(message));
        await runCheck(page, url, host);
        assert.deepEqual(errors, []);
      });

    addTest('shows the verdict', checks.checkVerdict);
    addTest('shows the verdict after navigation', checks.checkNavigation);
    addTest('an edit updates the verdict and not the URL', checks.checkEdit);
    if (host.themeToggle) addTest("follows the site's theme toggle", checks.checkThemeToggle);
    addTest("typing does not trigger the site's shortcuts", checks.checkKeyboard);
    addTest('a delayed script causes no layout shift', checks.checkLayoutShift);
  });
}
