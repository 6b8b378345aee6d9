import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { gzipSync } from 'node:zlib';

/** @type {Record<string, string>} */
const MIME_TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * Serves `directory` on the loopback interface.
 * @param {string} directory
 * @param {number} [port] 0 selects a free port.
 * @param {{ gzip?: boolean }} [options] With `gzip`, responses are compressed, as on a public host.
 * @returns {Promise<{ url: string, close: () => void }>}
 */
export function serveDirectory(directory, port = 0, { gzip = false } = {}) {
  const server = createServer(async ({ url = '/' }, response) => {
    try {
      const path = normalize(decodeURIComponent(url.split('?')[0]).replace(/\/$/, '/index.html'));
      const body = await readFile(join(directory, join('/', path)));
      response.setHeader('content-type', MIME_TYPES[extname(path)] ?? 'text/plain; charset=utf-8');
      if (gzip) response.setHeader('content-encoding', 'gzip');
      response.end(gzip ? gzipSync(body) : body);
    } catch {
      response.writeHead(404).end('Not found');
    }
  });
  return new Promise((resolve, reject) => {
    server.on('error', reject).listen(port, '127.0.0.1', () => {
      const address = /** @type {import('node:net').AddressInfo} */ (server.address());
      const close = () => server.close().closeAllConnections();
      resolve({ url: `http://127.0.0.1:${address.port}/`, close });
    });
  });
}
