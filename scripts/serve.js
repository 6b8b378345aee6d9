// npm start: builds the page, serves it and opens it. PORT sets the port.
import { spawn } from 'node:child_process';
import { buildSite } from './build-site.js';
import { resolvePath } from './bundle.js';
import { serveDirectory } from './static-server.js';

const { PORT, CI } = process.env;
const directory = resolvePath('build/site');
await buildSite(directory);
const { url } = await (PORT
  ? serveDirectory(directory, Number(PORT))
  : serveDirectory(directory, 8080).catch(() => serveDirectory(directory)));
console.log(`The calculator is at ${url} (Ctrl+C stops it)`);

if (process.stdout.isTTY && !CI) {
  const opener = Reflect.get({ darwin: 'open', win32: 'explorer' }, process.platform) ?? 'xdg-open';
  // Without a desktop, the printed URL is enough.
  spawn(opener, [url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
