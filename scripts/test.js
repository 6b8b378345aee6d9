// npm test: the C under sanitizers, then everything that runs on Node and in Chromium.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { runCommand, runTool } from '../tools/commands.js';
import { root } from './wasm-modules.js';

if (process.platform === 'win32') {
  console.error('On Windows, run npm test in WSL: the C tests need make and the sanitizers.');
  process.exit(1);
}

const files = readdirSync(new URL('tests/js', root), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.test.js'))
  .map((name) => `tests/js/${name}`);

const INSTALL_CHROMIUM = "import('./tests/js/browser/chromium.js').then((m) => m.ensureChromium())";
const TEST_OPTIONS = ['--test', '--test-reporter=spec', '--test-concurrency=2'];

runTool(() => {
  const options = { show: true, remedy: 'Install make and a C compiler.' };
  runCommand('make', ['--silent', `--jobs=${availableParallelism()}`, 'test'], options);
  // Before the test files run concurrently, so that only one process installs Chromium.
  runCommand(process.execPath, ['-e', INSTALL_CHROMIUM], { show: true });
  runCommand(process.execPath, [...TEST_OPTIONS, ...files], { show: true });
});
