// gpu-occupancy/inspect: build logs, binaries and profiles in, kernel records out.
import { getTypeTag } from '../util/format.js';
import { inspectContents } from './contents.js';
import { checkOptions } from './options.js';
import { serveBatches } from './serve-batches.js';
import { BlobSource } from './sources.js';

export { demangle } from './demangle.js';

/** @typedef {import('./types.js').ListedGpu} ListedGpu */
/** @typedef {import('./types.js').KernelRecord} KernelRecord */
/** @typedef {import('./types.js').Warning} Warning */
/** @typedef {import('./types.js').InspectOptions} InspectOptions */
/** @typedef {import('./types.js').InspectResult} InspectResult */
/** @typedef {import('./contents.js').Content} Content */

/**
 * Reads each kernel's resource usage from build logs, binaries, profiles and archives of them, and
 * detects each format from its content. Corrupt data and files without kernels produce warnings. It
 * throws only for an invalid argument, an input that exceeds a limit, or an abort.
 * @param {Content | ArrayLike<Content>} input A string is content, never a path.
 * @param {InspectOptions} [options]
 * @returns {Promise<InspectResult>}
 */
export async function inspect(input, options = {}) {
  checkOptions(options);
  const isList = Array.isArray(input) || getTypeTag(input) === 'FileList';
  const contents = Array.from(/** @type {ArrayLike<Content>} */ (isList ? input : [input]));
  const isInCollection = contents.length > 1;
  return inspectContents(
    contents.map((content) => ({ content, isInCollection })),
    options,
  );
}

/**
 * Makes this worker read batches for `inspect`. Call it in the script that `startWorker` starts.
 * @param {import('./serve-batches.js').WorkerPort} scope The worker's `self`.
 */
export function helpInspect(scope) {
  serveBatches(scope, (blob) => new BlobSource(blob));
}
