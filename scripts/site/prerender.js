// The calculator's initial state as HTML, rendered by the element itself.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/**
 * The element needs a browser's globals, so it runs in a worker, which isolates them from the build.
 * @returns {Promise<string>}
 */
export async function prerenderCalculator() {
  const worker = new Worker(new URL('prerender-worker.js', import.meta.url), { execArgv: [] });
  const [html] = await once(worker, 'message');
  await worker.terminate();
  return html;
}
