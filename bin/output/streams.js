// Results go to standard output or a file, and everything else to standard error.
import { escapeControls } from '../../web/util/escape.js';
import { createFileError } from '../exit.js';
import { replaceFile } from '../files.js';
import { wrapText } from './text.js';

const BUFFER_BYTES = 1 << 18;
const MAX_BYTES_PER_CHARACTER = 3;

/** @typedef {Iterable<string | Uint8Array>} Chunks */

/**
 * Collects small chunks in one buffer, which is reused after each write.
 * @param {Chunks} chunks
 */
function* bufferChunks(chunks) {
  const buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  let used = 0;
  for (const chunk of chunks) {
    const maxBytes = chunk.length * (typeof chunk === 'string' ? MAX_BYTES_PER_CHARACTER : 1);
    if (used + maxBytes > BUFFER_BYTES) {
      yield buffer.subarray(0, used);
      used = 0;
    }
    if (maxBytes > BUFFER_BYTES) {
      yield chunk;
    } else if (typeof chunk === 'string') {
      used += buffer.write(chunk, used);
    } else {
      buffer.set(chunk, used);
      used += chunk.length;
    }
  }
  yield buffer.subarray(0, used);
}

/**
 * Ignores a stream's error events, so that a closed pipe does not crash the process.
 * @param {NodeJS.WriteStream} stream
 */
const ignoreStreamErrors = (stream) =>
  stream.listenerCount('error') ? stream : stream.on('error', () => {});

/** @param {Chunks} chunks */
async function writeToStdout(chunks) {
  const stream = ignoreStreamErrors(process.stdout);
  for (const chunk of bufferChunks(chunks)) {
    /** @type {NodeJS.ErrnoException | null | undefined} */
    const error = await new Promise((resolve) => stream.write(chunk, resolve));
    if (error?.code === 'EPIPE' || error?.code === 'ECONNRESET') return;
    if (error) throw error;
  }
}

/**
 * @param {Chunks} chunks
 * @param {string} [path]
 */
export async function writeOutput(chunks, path) {
  try {
    await (path && path !== '-' ? replaceFile(path, bufferChunks(chunks)) : writeToStdout(chunks));
  } catch (error) {
    const isSystemError = error instanceof Error && 'syscall' in error;
    throw isSystemError ? createFileError(`write ${path ?? 'the output'}`, error) : error;
  }
}

/**
 * The width of the terminal that shows a stream; infinite for a file or a pipe.
 * @param {NodeJS.WriteStream} stream
 */
const getTerminalWidth = (stream) => (stream.isTTY && stream.columns) || Infinity;

/**
 * The width to wrap a result at, which is infinite with --output.
 * @param {string} [path]
 */
export const getOutputWidth = (path) => (path ? Infinity : getTerminalWidth(process.stdout));

/** @param {...string} lines They may quote the input. */
export function printToStderr(...lines) {
  if (!lines.length) return;
  const stream = ignoreStreamErrors(process.stderr);
  const wrappedLines = lines.flatMap((line) =>
    wrapText(escapeControls(line), getTerminalWidth(stream), '    '),
  );
  stream.write(`${wrappedLines.join('\n')}\n`);
}

/** @param {unknown} value */
export const formatJson = (value) => `${JSON.stringify(value, null, 2)}\n`;
