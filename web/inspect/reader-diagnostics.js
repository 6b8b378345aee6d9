// Converts the C reader's diagnostics into a file's warnings and hints.
import { toKebabCase } from '../util/format.js';
import { quoteKernelName } from './diagnostics.js';
import { MAX_NOTES_OF_A_KIND } from './generated/layout.js';

/** @import { WarningCode } from './diagnostics.js' */
/** @import { ReaderDiagnostic } from './reader.js' */

/**
 * The message for each kind that is a warning. Any other kind is a hint.
 * @type {{ [kind in ReaderDiagnostic['kind']]?: (location: string, text?: string) => string }}
 */
const MESSAGES = {
  damaged: (location, text) => `corrupt ${text} at ${location}; kernels there may be missing`,
  cutOff: (location, name) =>
    `the report on ${quoteKernelName(name)} is incomplete at ${location}, so it is omitted`,
  unterminated: (location, name) =>
    `the log ends at ${location} without a newline, so the report on ${quoteKernelName(name)} may be truncated before its shared memory; if it is complete, append a newline`,
  unsupported: (_, text) => `cannot read a ${text}`,
  oldAmdCode: () =>
    'cannot read version 2 AMD code; rebuild it with a newer compiler, or with -mcode-object-version=4',
  patchTokens: () =>
    "cannot read Intel's older patch-token binary; rebuild it with ocloc's --format zebin",
  externalCode: (_, path) =>
    `its GPU code was moved to ${path ? quoteKernelName(path) : 'a .kpack file'}, which cannot be read; read the library from before the split, or its build log`,
  interleaved: (location) =>
    `reports from parallel jobs are interleaved from ${location} on, so some records are marked uncertain; build with -j1, make -O or Ninja`,
  wrapped: (location) =>
    `long lines are wrapped from ${location} on, so some names or targets are missing; redirect the compiler's output to a file (in Windows PowerShell, through cmd /c)`,
  symbolic: (_, name) =>
    `${quoteKernelName(name)} is omitted, because its indirect or external call makes the compiler print expressions; read the binary or the assembly (-S)`,
  buildFailed: (location) => `the build failed at ${location}, so kernels may be missing`,
};

/** @type {Record<string, WarningCode>} Any other kind's code is its name in kebab case. */
const SHARED_CODES = {
  unterminated: 'cut-off',
  oldAmdCode: 'unsupported',
  patchTokens: 'unsupported',
};

/**
 * @param {import('./input-file.js').InputFile} file
 * @param {ReaderDiagnostic[]} diagnostics
 * @param {'byte' | 'line'} unit Of each `position`.
 */
export function addReaderDiagnostics(file, diagnostics, unit) {
  /** @type {Record<string, number>} */
  const counts = {};
  for (const { kind, text, position } of diagnostics.toSorted((a, b) => a.position - b.position)) {
    counts[kind] = (counts[kind] ?? 0) + 1;
    const formatMessage = MESSAGES[kind];
    if (!formatMessage) file.hints.add(kind);
    else if (counts[kind] <= MAX_NOTES_OF_A_KIND) {
      const code = SHARED_CODES[kind] ?? toKebabCase(kind);
      file.addWarning(code, formatMessage(`${unit} ${position}`, text));
    }
    if (kind === 'otherTarget' && text) file.otherTargets.add(text);
  }
}
