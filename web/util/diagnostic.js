// The one record type for every problem, caution, remark, note, warning and finding.

/**
 * - `error`: the launch or the check fails, or part of an input could not be read.
 * - `warning`: a result may be wrong, or rests on an assumption.
 * - `info`: no result is affected, or each affected record is marked as such.
 * @typedef {'error' | 'warning' | 'info'} Severity
 */

/**
 * Code branches on `code` and `severity`, and never on `message`.
 * @typedef {object} Diagnostic
 * @property {string} code Stable, in kebab case.
 * @property {Severity} severity
 * @property {string} message
 * @property {string | null} [key] The kernel key or option that it concerns.
 * @property {string | null} [file] The input that it concerns.
 * @property {{ file: string | null, line: number } | null} [source] The source line that it concerns.
 */

/** @param {Diagnostic} diagnostic */
export const formatDiagnostic = ({ file, message }) => (file ? `${file}: ${message}` : message);
