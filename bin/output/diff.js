// A diff and a gate's verdict as parts of a document.
import {
  changeData,
  diffColumnsFor,
  diffHeadline,
  diffNotes,
} from '../../web/report/diff-table.js';
import { selectFields, tableCsv } from '../../web/report/export.js';
import { verdictLines } from '../../web/report/gate.js';
import { JsonList, serializeJson } from '../../web/report/json.js';
import { formatDiagnostics } from '../../web/report/pipeline.js';
import { escapeMarkdown, formatCodeSpan } from './markdown.js';
import { truncateMiddle } from './text.js';

/** @import { Diff } from '../../web/report/diff.js' */
/** @import { Finding, GateVerdict } from '../../web/report/gate.js' */
/** @import { Diagnostic } from '../../web/util/diagnostic.js' */
/** @import { Block, Document, Layout } from './document.js' */

/** With these limits, a failed gate's Markdown fits the 65,536 characters of a GitHub comment. */
export const COMMENT_LIMITS = { rows: 20, findings: 8, nameLength: 200, textLength: 600 };

/** @type {(diff: Diff, limit: number) => Block} */
function createDiffTable({ changes }, limit) {
  const rows = changes.slice(0, limit);
  return {
    columns: diffColumnsFor(rows),
    rows,
    isVerbatim: true,
    maxNameLength: COMMENT_LIMITS.nameLength,
  };
}

/** @type {(diff: Diff, limit: number) => Block[]} */
const createDiffBlocks = (diff, limit) => [
  { text: diffHeadline(diff) },
  createDiffTable(diff, limit),
  { notes: diffNotes(diff.changes, limit) },
];

/**
 * The verdict in Markdown. With a diff, its table replaces the findings of regressions.
 * @type {(gate: GateVerdict, diff: Diff | null, limit?: number) => Block[]}
 */
export function createGateBlocks(gate, diff, limit = COMMENT_LIMITS.rows) {
  const [summaryLine, ...items] = verdictLines(gate, {
    formatName: (name) => formatCodeSpan(truncateMiddle(name, COMMENT_LIMITS.nameLength)),
    escapeText: (text) => escapeMarkdown(truncateMiddle(text, COMMENT_LIMITS.textLength)),
    isListed: ({ isRegression }) => !(diff && isRegression),
    maxListed: COMMENT_LIMITS.findings,
  });
  return [
    { text: `**${summaryLine}**`, isVerbatim: true },
    ...(diff ? createDiffBlocks(diff, limit) : []),
    { items, isVerbatim: true },
  ];
}

/** @param {readonly Diagnostic[]} diagnostics */
export const formatWarnings = (diagnostics) =>
  formatDiagnostics(diagnostics, true).map((text) => `Warning: ${text}`);

/** @param {Finding} finding */
const toFindingData = ({ code, severity, fails, message, row }) => ({
  code,
  severity,
  fails,
  message,
  ...(row
    ? selectFields(row, ['name', 'symbol', 'target', 'file'])
    : { name: null, symbol: null, target: null, file: null }),
});

/**
 * The JSON fields that a report and a diff share.
 * @type {(gate: GateVerdict | null, diagnostics: readonly Diagnostic[]) => object}
 */
export const createCommonFields = (gate, diagnostics) => ({
  gate: gate && {
    passed: gate.passed,
    count: gate.count,
    findings: new JsonList(gate.findings, toFindingData),
  },
  warnings: new JsonList(diagnostics),
});

/** @type {(diff: Diff, gate: GateVerdict | null, diagnostics: readonly Diagnostic[], layout: Layout) => Document} */
export function createDiffDocument(diff, gate, diagnostics, { limit, explicitLimit }) {
  const { changes, unchanged } = diff;
  const visible = changes.slice(0, limit);
  return {
    getBlocks: () => [
      createDiffTable(diff, limit),
      { notes: [diffHeadline(diff), ...diffNotes(changes, limit)] },
    ],
    getMarkdownBlocks: () => [
      ...(gate ? createGateBlocks(gate, diff, explicitLimit) : createDiffBlocks(diff, limit)),
      { notes: formatWarnings(diagnostics) },
    ],
    getJson: () =>
      serializeJson({
        ...createCommonFields(gate, diagnostics),
        unchanged,
        count: changes.length,
        changes: new JsonList(visible, changeData),
      }),
    getCsv: () => [tableCsv(diffColumnsFor(visible), visible)],
  };
}
