// gpu-occupancy/inspect/node: files and directories by path, with worker threads for large binaries.
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { OccupancyError } from '../util/error.js';
import { quoteValue } from '../util/format.js';
import { inspectFiles } from './inspection.js';
import { FileSource } from './node/file-source.js';
import { listFiles } from './node/list-files.js';
import { checkOptions } from './options.js';

/** @type {import('./worker-pool.js').WorkerPlatform} */
const NODE_PLATFORM = {
  coreCount: availableParallelism(),
  getFileHandle: (source) =>
    source instanceof FileSource && { descriptor: source.descriptor, size: source.size },
  startWorker() {
    // An empty execArgv, since the parent's flags, such as --eval, do not apply to the worker.
    const worker = new Worker(new URL('./node/worker.js', import.meta.url), { execArgv: [] });
    /** @type {import('./types.js').WebWorker['addEventListener']} */
    const addEventListener = (type, listener) => worker.on(type, (data) => listener({ data }));
    return Object.assign(worker, { addEventListener });
  },
  yieldToEventLoop: setImmediate,
};

/**
 * As `inspect`, for files and directories on disk.
 * @param {string | readonly string[]} paths
 * @param {import('./types.js').InspectOptions} [options]
 * @returns {Promise<import('./types.js').InspectResult>}
 */
export async function inspectPaths(paths, options = {}) {
  checkOptions(options);
  const pathList = [paths].flat();
  for (const path of pathList) {
    if (typeof path === 'string') continue;
    const message = `paths must be a string or an array of strings, not ${quoteValue(path)}`;
    throw new OccupancyError('invalid-input', message);
  }
  return inspectFiles(() => listFiles(pathList), options, NODE_PLATFORM);
}
