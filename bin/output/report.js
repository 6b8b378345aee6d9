// The table of kernels as a document: any summary, the rows, and the footnotes.
import { sep } from 'node:path';
import { getDevice } from '../../web/lib/devices.js';
import { getVendorTerms } from '../../web/lib/messages/terms.js';
import { columnsFor } from '../../web/report/columns.js';
import { reportCsv, rowData, tableCsv } from '../../web/report/export.js';
import { tableNotes } from '../../web/report/footnotes.js';
import { JsonList, serializeJson } from '../../web/report/json.js';
import { groupData, summaryByTemplate, totalsByKernel } from '../../web/report/summary.js';
import { formatCount, formatNumber } from '../../web/util/format.js';
import { COMMENT_LIMITS, createCommonFields, createGateBlocks, formatWarnings } from './diff.js';
import { escapeMarkdown, formatCodeSpan } from './markdown.js';

/** @import { ListedGpu } from '../../web/inspect/index.js' */
/** @import { ReportVerdict } from '../../web/report/checks/rows.js' */
/** @import { Column } from '../../web/report/columns.js' */
/** @import { LoadedReport } from '../../web/report/pipeline.js' */
/** @import { Row } from '../../web/report/row.js' */
/** @import { Summary } from '../../web/report/summary.js' */
/** @import { Block, Document, Layout } from './document.js' */
/** @import { Table } from './text-table.js' */

/**
 * @typedef {object} ReportView
 * @property {LoadedReport} report
 * @property {Row[]} rows Those that pass the filter, sorted.
 * @property {Row[]} visible Those within the limit.
 * @property {Summary | null} summary With --summary, which replaces the rows.
 * @property {boolean} hasDetails
 * @property {ReportVerdict | null} gate
 * @property {Layout} layout
 */

/** A summary that precedes the rows must leave space for them. */
const MAX_LEADING_GROUPS = 15;

const FLAG_HINTS = {
  blockSize: '--block-size',
  dynamicShared: '--dynamic-shared',
  cuMode: '--cu-mode',
  target: '--device',
  limit: '--limit, --filter and --sort',
};

/** @param {ListedGpu} gpu */
function describeListedGpu({ name, device }) {
  if (!device) return [];
  const properties = getDevice(device);
  const { arch, multiProcessorCount: count } = properties;
  const size = count ? `, ${formatCount(count, getVendorTerms(properties).unit)}` : '';
  const flags =
    typeof device === 'string'
      ? `"${device}"`
      : `${arch}${count ? ` --set multiProcessorCount=${count}` : ''}`;
  return `The listing has ${name ?? 'a GPU'} (${arch}${size}). To calculate for it, give --device ${flags}.`;
}

/** @param {ReportView} view */
const listFootnotes = ({ report: { current }, rows, visible, hasDetails }) =>
  current.rows.length
    ? tableNotes(rows, { total: current.rows.length, visible, hasDetails, hints: FLAG_HINTS })
    : current.gpus.flatMap(describeListedGpu);

/**
 * A profile's totals if any kernel has several shapes, or the templates of a build that a terminal truncates.
 * @param {ReportView} view
 */
function selectLeadingSummary({ rows, visible, layout }) {
  const totals = totalsByKernel(rows);
  if (totals.groups.some(({ count }) => count > 1)) return totals;
  const isTruncated =
    layout.isTerminal && layout.explicitLimit === undefined && visible.length < rows.length;
  const templates = isTruncated && !totals.groups.length ? summaryByTemplate(rows) : null;
  return templates && templates.groups.length < rows.length ? templates : null;
}

/** @type {(view: ReportView) => Block} */
function createSummaryTable(view) {
  const summary = view.summary ?? selectLeadingSummary(view);
  if (!summary) return {};
  const { title, columns, groups } = summary;
  const rows = groups.slice(
    0,
    Math.min(view.layout.limit, view.summary ? Infinity : MAX_LEADING_GROUPS),
  );
  const part = ` (${rows.length} of ${formatNumber(groups.length)}; see ${view.summary ? '--limit' : '--summary'})`;
  return {
    caption: title + (rows.length < groups.length ? part : ''),
    columns,
    rows,
    isVerbatim: true,
  };
}

/** @param {readonly string[]} paths */
function findCommonDirectory(paths) {
  const [first = '', ...others] = new Set(paths);
  let directory = first.slice(0, first.lastIndexOf(sep) + 1);
  while (others.some((path) => !path.startsWith(directory))) {
    directory = directory.slice(0, directory.slice(0, -1).lastIndexOf(sep) + 1);
  }
  return directory;
}

/**
 * With a limited width, paths lose their common directory, and a single target goes to the footnotes.
 * @type {(view: ReportView) => Column[]}
 */
function selectTextColumns({ rows, visible, layout }) {
  const columns = columnsFor(visible);
  if (!Number.isFinite(layout.width)) return columns;
  const hasOneTarget = rows.every((row) => row.target === rows[0].target);
  return columns.flatMap((column) => {
    if (column.key === 'target' && hasOneTarget) return [];
    if (column.key !== 'file') return column;
    const { length } = findCommonDirectory(visible.map(column.text));
    return { ...column, text: (row) => column.text(row).slice(length) };
  });
}

/** @type {(a: Row, b: Row) => boolean} For two rows with one assessment; names are not compared. */
const haveEqualCells = (a, b) =>
  !a.launches &&
  !b.launches &&
  a.target === b.target &&
  a.spills === b.spills &&
  a.stack === b.stack &&
  a.place === b.place &&
  a.record.reported.compilerOccupancy === b.record.reported.compilerOccupancy &&
  a.record.reported.numWarps === b.record.reported.numWarps;

/** @type {(view: ReportView) => Table<Row>} */
function createTextTable(view) {
  /** @type {Map<object, Row>} */
  const latestByAssessment = new Map();
  return {
    columns: selectTextColumns(view),
    rows: view.visible,
    getNameKey: (row) => row.record.name,
    getEqualRow(row) {
      const latest = latestByAssessment.get(row.assessment);
      if (latest && haveEqualCells(latest, row)) return latest;
      latestByAssessment.set(row.assessment, row);
      return row;
    },
    getNotes: view.hasDetails ? (row) => row.ownNotes : undefined,
  };
}

/**
 * For a pull request or a job summary: the verdict first, and if it failed only the failing rows.
 * @type {(view: ReportView) => Generator<Block>}
 */
function* createMarkdownBlocks(view) {
  const { visible, gate, layout } = view;
  if (gate)
    yield* createGateBlocks(
      gate,
      gate.diff?.changes.length ? gate.diff : null,
      layout.explicitLimit,
    );
  if (gate && !gate.passed) {
    const failing = new Set(
      gate.findings.flatMap(
        ({ fails, row, isRegression }) => (fails && !isRegression && row) || [],
      ),
    );
    const rows = view.rows
      .filter((row) => failing.has(row))
      .slice(0, layout.explicitLimit ?? COMMENT_LIMITS.rows);
    yield {
      columns: columnsFor(rows),
      rows,
      isVerbatim: true,
      maxNameLength: COMMENT_LIMITS.nameLength,
    };
    return;
  }
  yield createSummaryTable(view);
  yield { columns: columnsFor(visible), rows: visible, isVerbatim: true };
  const details = (view.hasDetails ? visible : []).flatMap((row) => {
    const notes = row.ownNotes.join(' ');
    return notes ? `${formatCodeSpan(row.shortName)}: ${escapeMarkdown(notes)}` : [];
  });
  const notes = [...listFootnotes(view), ...formatWarnings(view.report.diagnostics)];
  yield { items: details.concat(notes.map(escapeMarkdown)), isVerbatim: true };
}

/** @param {ReportView} view */
function serializeReport({ report, rows, visible, summary, hasDetails, gate, layout }) {
  const { gpus } = report.current;
  const { groups } = summary ?? totalsByKernel(rows);
  return serializeJson({
    ...createCommonFields(gate, report.diagnostics),
    gpus: gpus.length ? new JsonList(gpus) : undefined,
    summary:
      summary || groups.length ? new JsonList(groups.slice(0, layout.limit), groupData) : undefined,
    count: rows.length,
    kernels: new JsonList(visible, (row) =>
      hasDetails ? { ...rowData(row), notes: row.notes } : rowData(row),
    ),
  });
}

/** @type {(view: ReportView) => Document} */
export const createReportDocument = (view) => ({
  getBlocks: () => [
    createSummaryTable(view),
    createTextTable(view),
    { notes: listFootnotes(view) },
  ],
  getMarkdownBlocks: () => createMarkdownBlocks(view),
  getJson: () => serializeReport(view),
  getCsv: () =>
    view.summary
      ? [tableCsv(view.summary.columns, view.summary.groups.slice(0, view.layout.limit))]
      : reportCsv(view.visible),
});
