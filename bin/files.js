// Inspects the user's files, and replaces them atomically.
import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fstatSync,
  fsyncSync,
  lstatSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { createInputError } from './exit.js';

/** Paths of streams that are already open, which may resolve to a regular file. */
const STREAM_PATH = /^\/(dev\/(std|fd\/)|proc\/)/;

/**
 * The status of a path or a descriptor, or undefined. The caller that opens it reports the error.
 * @param {string | number} file
 */
export function getFileStats(file) {
  try {
    return typeof file === 'number'
      ? fstatSync(file, { bigint: true })
      : statSync(file, { bigint: true });
  } catch {
    return undefined;
  }
}

/**
 * Compares inodes, since links and other paths can resolve to the same file.
 * @param {string | undefined} output
 * @param {Iterable<string | number | undefined>} inputs Paths, or 0 for standard input.
 * @param {string} flag The one that names the output.
 */
export function checkOutputIsNotInput(output, inputs, flag) {
  if (!output || output === '-') return;
  const outputStats = getFileStats(output);
  if (outputStats && !outputStats.isFile()) return;
  for (const input of inputs) {
    if (input === undefined) continue;
    const inputStats = outputStats && getFileStats(input);
    const isSame = inputStats
      ? inputStats.ino === outputStats.ino && inputStats.dev === outputStats.dev
      : resolve(`${input}`) === resolve(output);
    if (isSame)
      throw createInputError(
        `--${flag} would replace ${output}, which this run also uses; give another file name`,
      );
  }
}

/** @type {(path: string, flags: string, callback: (descriptor: number) => void) => void} */
function withOpenFile(path, flags, callback) {
  const descriptor = openSync(path, flags);
  try {
    callback(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Writes under a temporary name and then renames, so that a full disk leaves the old file intact.
 * @param {string} path
 * @param {Iterable<string | Uint8Array>} chunks
 */
export function replaceFile(path, chunks) {
  /** @param {number} descriptor */
  const writeChunks = (descriptor) => {
    for (const chunk of chunks) writeFileSync(descriptor, chunk);
  };
  const existing = getFileStats(path);
  // A device or a pipe must not be replaced, and a dangling link has no content to protect.
  const isSpecial = existing ? !existing.isFile() : lstatSync(path, { throwIfNoEntry: false });
  if (isSpecial || STREAM_PATH.test(path)) return withOpenFile(path, 'a', writeChunks);

  const target = existing ? realpathSync(path) : path;
  if (existing) accessSync(target, constants.W_OK);
  const temporary = join(
    dirname(target),
    `.${basename(target).slice(0, 50)}.${process.pid}-${Date.now()}.tmp`,
  );
  try {
    withOpenFile(temporary, 'wx', (descriptor) => {
      if (existing) fchmodSync(descriptor, Number(existing.mode));
      writeChunks(descriptor);
      fsyncSync(descriptor);
    });
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Whether a shell has put a pipe or a file on standard input. */
export function isStdinRedirected() {
  const stats = getFileStats(0);
  return stats !== undefined && (stats.isFIFO() || stats.isFile());
}
