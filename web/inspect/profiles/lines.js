// Splits a report into lines, and strips the escapes and prefixes of terminals and build systems.
import { MAX_NAME_BYTES } from '../generated/layout.js';

const ESCAPE = '\x1b';
const ANSI_SEQUENCE = new RegExp(`${ESCAPE}\\[[0-9;]*[A-Za-z]`, 'g');
/** CI timestamps, Docker's step and time, MSBuild's project, and quoting, with trailing spaces. */
const PREFIXES = /^[ \ufeff]*(?:\t*(?:\d{4}-\d\d-\d\dT[\d:.]+Z|#\d+ \d+\.\d+|\d*>) *){0,8}/;
/** Text pasted from a web page has U+00A0 for spaces. Between digits, it is a group separator. */
const NO_BREAK_SPACE = /(?<!\d)\u00a0|\u00a0(?!\d{3})/g;
const LINES_PER_PROGRESS_REPORT = 1024;

/**
 * @param {import('../job.js').Job} job
 * @param {string} text
 * @param {(line: string, lineNumber: number, isUnterminated: boolean) => void} onLine Not called
 *   for empty lines, or for lines above MAX_NAME_BYTES, whose cells could exhaust memory.
 */
export async function forEachLine(job, text, onLine) {
  let lineNumber = 0;
  for (const { 1: raw, 2: lineEnd, index } of text.matchAll(/([^\r\n]*)(\r*\n|\r+|$)/g)) {
    if (++lineNumber % LINES_PER_PROGRESS_REPORT === 0)
      await job.reportProgress(index / text.length);
    if (raw.length > MAX_NAME_BYTES) continue;
    const line = raw.replace(ANSI_SEQUENCE, '').replace(NO_BREAK_SPACE, ' ').replace(PREFIXES, '');
    if (line.trim()) onLine(line, lineNumber, !lineEnd);
  }
}

/** @param {string} line */
export const splitTokens = (line) => line.trim().split(/[ \t]+/);
