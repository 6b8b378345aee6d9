// Reads a file or standard input into memory, up to a limit. Text is UTF-8 or UTF-16.
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { OccupancyError } from '../web/util/error.js';
import { createFileError, createInputError } from './exit.js';

/** For text that is read into memory entirely: a baseline, a config file or standard input. */
export const MAX_TEXT_BYTES = 500e6;
/**
 * Parses the file, and names the file in the parser's errors.
 * @template T
 * @param {string} kind Such as "the baseline".
 * @param {string} path
 * @param {(text: string) => T} parse
 */
export function parseFile(kind, path, parse) {
  let text;
  try {
    if (statSync(path).size > MAX_TEXT_BYTES)
      throw new Error(`it is over ${MAX_TEXT_BYTES / 1e6} MB`);
    text = legacyHookDecode(readFileSync(path));
  } catch (error) {
    throw createFileError(`read ${kind} ${path}`, error);
  }
  try {
    return parse(text);
  } catch (error) {
    throw error instanceof OccupancyError
      ? createInputError(`${kind} ${path}: ${error.message}`)
      : error;
  }
}

/**
 * Reads a file, or standard input for `-`. Returns null as soon as it exceeds `maxBytes`.
 * @param {string} path
 * @param {number} maxBytes
 * @param {(byteCount: number) => void} [onProgress]
 */
export async function readLimitedBytes(path, maxBytes, onProgress) {
  const chunks = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) return null;
      onProgress?.(size);
    }
  } catch (error) {
    throw createFileError(`read ${path === '-' ? 'standard input' : path}`, error);
  }
  return Buffer.concat(chunks, size);
}
