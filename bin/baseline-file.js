// Reads and writes the baseline.
import { closeSync, openSync, readSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { baselinePieces, isBaseline, parseBaseline, toAssumed } from '../web/report/baseline.js';
import { formatCount, toKebabCase } from '../web/util/format.js';
import { createFileError, createInputError } from './exit.js';
import { getFileStats } from './files.js';
import { printToStderr, writeOutput } from './output/streams.js';
import { parseFile } from './text-file.js';

/** @import { Kernel } from '../web/lib/index.js' */
/** @import { Assumed, Baseline } from '../web/report/baseline.js' */
/** @import { ReportVerdict } from '../web/report/checks/rows.js' */

/** @param {string} path */
export function isBaselineFile(path) {
  if (!getFileStats(path)?.isFile()) return false;
  const head = Buffer.alloc(4096);
  try {
    const descriptor = openSync(path, 'r');
    const length = readSync(descriptor, head);
    closeSync(descriptor);
    return isBaseline(legacyHookDecode(head.subarray(0, length)));
  } catch (error) {
    throw createFileError(`read ${path}`, error);
  }
}

/** @param {string} path */
export function readBaseline(path) {
  if (!getFileStats(path))
    throw createInputError(`the baseline ${path} does not exist; write it with --save-baseline`);
  return parseFile('the baseline', path, parseBaseline);
}

/** @param {Assumed} assumed */
const formatAsFlags = (assumed) =>
  Object.entries(assumed)
    .flatMap(([key, value]) => (value === undefined ? [] : `--${toKebabCase(key)} ${value}`))
    .join(' ') || 'neither --block-size nor --dynamic-shared';

/** @type {(path: string, baseline: Baseline, defaults: Kernel) => void} */
export function checkSameDefaults(path, baseline, defaults) {
  const [saved, current] = [baseline.assumed, toAssumed(defaults)].map(formatAsFlags);
  if (saved === current) return;
  throw createInputError(
    `the baseline ${path} was saved with ${saved}, and this run has ${current}; use the same, or save it again`,
  );
}

/**
 * `--save-baseline a.log b.log` is an easy mistake, and must not overwrite a.log.
 * @param {string} path
 */
export function checkBaselineIsReplaceable(path) {
  const stats = getFileStats(path);
  // A baseline with a merge conflict may be replaced.
  const isReplaceable = (/** @type {string} */ text) => isBaseline(text.replace(/^<{7} .*/, ''));
  if (stats?.isDirectory() || (stats?.size && !parseFile('the baseline', path, isReplaceable))) {
    throw createInputError(
      `${path} exists and is not a baseline; give --save-baseline another file name`,
    );
  }
}

/** @type {(path: string, verdict: ReportVerdict, defaults: Kernel) => Promise<void>} */
export async function saveBaseline(path, { passed, record }, defaults) {
  if (!passed || !record) return printToStderr(`${path} was not written.`);
  await writeOutput(baselinePieces(record, toAssumed(defaults)), path);
  printToStderr(`Saved ${formatCount(record.length, 'kernel')} to ${path}.`);
}
