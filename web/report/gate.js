// The gate: findings in, a verdict and its text out. Every kind of check reports through it.
import { groupBy } from '../util/collections.js';
import { formatCount, formatList, formatNumber } from '../util/format.js';

/** @import { Diagnostic } from '../util/diagnostic.js' */
/** @import { Row } from './row.js' */

/**
 * @typedef {object} FindingFields
 * @property {boolean} fails Whether its severity is `error`.
 * @property {Row} [row] Without one, the message names its own subject.
 * @property {string} [reason] Shared by the kernels that were not evaluated for one reason.
 * @property {boolean} [isRegression] Whether it comes from the comparison with a baseline.
 * @property {string} [covers] The code of a regression that its message also describes.
 */
/** @typedef {Diagnostic & FindingFields} Finding */

/**
 * @typedef {object} GateVerdict
 * @property {boolean} passed
 * @property {number} count The kernels on which every check was made.
 * @property {Finding[]} findings
 * @property {string} summary What a pass means, such as "3 kernels, no spills".
 */

/** For each kind of finding. A CI log stays readable, and JSON has them all. */
const MAX_LISTED = 25;
/** Above this count, kernels that were not evaluated for one reason share a line. */
const MAX_NAMED = 3;

/** @type {Record<string, string>} */
const LABELS = { unknown: 'not evaluated: ', note: 'note: ' };
const CODE_ORDER = ['no-kernels', 'min-occupancy', 'drop', 'spills', 'unknown', 'note'];

/** @type {(code: string, message: string, row?: Row) => Finding} */
export const createViolation = (code, message, row) => ({
  code,
  severity: 'error',
  fails: true,
  message,
  row,
});

/** @type {(message: string, row?: Row, reason?: string) => Finding} A check that could not be made. */
export const createUnknown = (message, row, reason = message) => ({
  ...createViolation('unknown', message, row),
  reason,
});

/** @type {(message: string) => Finding} */
export const createNote = (message) => ({ code: 'note', severity: 'info', fails: false, message });

/**
 * A check that could not be made fails unless `allowUnknown`. A `count` of 0 always fails.
 * @param {readonly Finding[]} checked
 * @param {{ count: number, summary: string, allowUnknown?: boolean }} options
 * @returns {GateVerdict}
 */
export function decideGate(checked, { count, summary, allowUnknown }) {
  /** @type {Finding[]} */
  const findings = checked.map((finding) =>
    allowUnknown && finding.code === 'unknown'
      ? { ...finding, severity: 'warning', fails: false }
      : finding,
  );
  if (!count && !findings.some(({ fails }) => fails)) {
    findings.unshift(createViolation('no-kernels', 'no kernel could be evaluated'));
  }
  return { passed: !findings.some(({ fails }) => fails), count, findings, summary };
}

/** @type {(verdict: GateVerdict, findings: Finding[]) => string} */
function formatSummaryLine({ passed, summary }, findings) {
  const unknownCount = findings.filter(({ code }) => code === 'unknown').length;
  const unknowns = `${formatCount(unknownCount, 'case')} not evaluated`;
  if (passed) return `Gate passed: ${summary}${unknownCount ? `; ${unknowns}` : ''}.`;
  const failures = findings.filter(({ fails }) => fails);
  if (failures.every(({ code }) => code === 'unknown')) {
    return `Gate failed: ${unknowns} (see --allow-unknown).`;
  }
  const rows = new Set(failures.map(({ row }) => row));
  const hasSeveralEach = rows.size < failures.length && !rows.has(undefined);
  return `Gate failed: ${formatCount(failures.length, 'problem')}${hasSeveralEach ? ` in ${formatCount(rows.size, 'kernel')}` : ''}.`;
}

/** @type {(finding: Finding) => number} Lowest for the worst among findings of one code. */
const getRank = ({ code, row }) =>
  code === 'spills' ? -(row?.spills ?? row?.stack ?? 0) : (row?.occupancy ?? 1);

/** @type {(a: Finding, b: Finding) => number} */
const compareWorstFirst = (a, b) =>
  Number(b.fails) - Number(a.fails) ||
  CODE_ORDER.indexOf(a.code) - CODE_ORDER.indexOf(b.code) ||
  getRank(a) - getRank(b);

/**
 * A line has the findings of one kernel, or those of many kernels with the same message.
 * @param {readonly Finding[]} findings
 */
function groupIntoLines(findings) {
  const byReason = groupBy(
    findings,
    ({ row, reason, message }) => row && reason === message && reason,
  );
  const lines = groupBy(findings, (finding) => {
    const { row, message } = finding;
    return (byReason.get(message)?.length ?? 0) > MAX_NAMED ? message : (row ?? finding);
  });
  return [...lines.values()];
}

/**
 * @typedef {object} TextStyle
 * @property {(name: string) => string} [formatName] Marks up the name of a kernel or a file.
 * @property {(text: string) => string} [escapeText] Escapes the rest.
 * @property {(finding: Finding) => boolean} [isListed]
 * @property {number} [maxListed] For each kind of finding.
 */

/** @type {(findings: Finding[], style: TextStyle) => string} */
function formatLine(findings, { formatName = String, escapeText = String }) {
  const messages = new Set(findings.map(({ code, message }) => (LABELS[code] ?? '') + message));
  const text = escapeText([...messages].reduce((a, b) => `${a.replace(/\.$/, '')}. Also, ${b}`));
  const rows = [...new Set(findings.flatMap(({ row }) => row ?? []))];
  const names = rows
    .slice(0, MAX_NAMED)
    .map(({ shortName, target, loaderName, place }) =>
      [
        formatName(shortName),
        target && ` for ${escapeText(target)}`,
        loaderName && ` on ${escapeText(loaderName)}`,
        place && ` in ${formatName(place)}`,
      ].join(''),
    );
  if (rows.length <= 1) return [...names, text].join(': ');
  if (rows.length > names.length) names.push(`${formatNumber(rows.length - names.length)} more`);
  return `${text}. This applies to ${formatCount(rows.length, 'kernel')}: ${formatList(names, 'and')}`;
}

/**
 * A summary line, then a line for each kernel with findings, the worst first.
 * @param {GateVerdict} verdict
 * @param {TextStyle} [style]
 */
export function verdictLines(verdict, style = {}) {
  const { isListed = () => true, maxListed = MAX_LISTED } = style;
  const covering = groupBy(
    verdict.findings.filter(({ covers }) => covers),
    ({ row }) => row,
  );
  const findings = verdict.findings.filter(
    ({ isRegression, row, code }) =>
      !(isRegression && covering.get(row)?.some(({ covers }) => covers === code)),
  );
  const linesByKind = groupBy(
    groupIntoLines(findings.filter(isListed).sort(compareWorstFirst)),
    ([{ code, row, reason }]) => (row && reason) || `${code} ${Boolean(row)}`,
  );
  const details = [...linesByKind.values()].flatMap((lines) => {
    const listed = lines.slice(0, maxListed).map((line) => formatLine(line, style));
    const omittedCount = lines.length - listed.length;
    return omittedCount ? [...listed, `and ${formatNumber(omittedCount)} more like these`] : listed;
  });
  return [formatSummaryLine(verdict, findings), ...details];
}
