// The diagnostics that `inspect` returns as `warnings`.

/** @import { Warning } from './types.js' */

/**
 * The severity of each code. The gate relies on these meanings:
 * - `error`: kernels may be missing, or their values may be wrong.
 * - `warning`: an occupancy may be wrong.
 * - `info`: no kernel is missing, and any affected record is marked.
 */
const SEVERITIES = /** @type {const} */ ({
  'ambiguous-target': 'error',
  'build-failed': 'error',
  'compiles-ptx': 'error',
  'cut-off': 'error',
  damaged: 'error',
  'decompressed-too-large': 'error',
  'external-code': 'error',
  'failed-launch': 'error',
  'file-too-large': 'error',
  'incomplete-profile': 'error',
  interleaved: 'error',
  'nested-too-deeply': 'error',
  'no-code': 'error',
  'no-kernels': 'error',
  symbolic: 'error',
  'triton-out-of-resources': 'error',
  'unknown-device': 'error',
  'unknown-gpu': 'error',
  unreadable: 'error',
  unsupported: 'error',
  wrapped: 'error',
  'lower-occupancy': 'warning',
  'profile-differs': 'warning',
  'halved-registers': 'info',
  'lacks-registers': 'info',
  'missing-code': 'info',
  'no-durations': 'info',
  'no-dynamic-lds': 'info',
  'rounded-shared': 'info',
  'skipped-ranges': 'info',
  unlinked: 'info',
});

/** @typedef {keyof typeof SEVERITIES} WarningCode */
/** @typedef {Omit<Warning, 'code' | 'severity' | 'message'>} WarningDetails */

/** @type {(code: WarningCode, message: string, details?: WarningDetails) => Warning} */
export const createWarning = (code, message, details) => ({
  code,
  severity: SEVERITIES[code],
  message,
  ...details,
});

const MAX_QUOTED_LENGTH = 200;

/** @param {string | null | undefined} name Untrusted, so it is truncated and sanitized. */
export function quoteKernelName(name) {
  if (!name) return 'a kernel';
  const prefix = name.slice(0, MAX_QUOTED_LENGTH).replace(/\p{Cc}/gu, '?');
  return `"${prefix}${name.length > MAX_QUOTED_LENGTH ? '...' : ''}"`;
}

/** @type {(firstName: string | null | undefined, count: number) => string} */
export const formatKernelNames = (firstName, count) =>
  quoteKernelName(firstName) + (count > 1 ? ` and ${count - 1} more` : '');
