// gpu-occupancy/report: records in; rows, queries, comparison and gate out. It does no I/O and loads
// no reader, so plain copies of records from a worker will do.
export { baselinePieces, isBaseline, parseBaseline } from './baseline.js';
export { isGated, judge } from './checks/rows.js';
export { COLUMNS, columnsFor } from './columns.js';
export { isSettings, parseSettings, settingsWarnings } from './config.js';
export { settingsFromProfile } from './config-from-profile.js';
export { diffRows } from './diff.js';
export { changeData, diffColumnsFor, diffHeadline, diffNotes } from './diff-table.js';
export { reportCsv, rowData, tableCsv } from './export.js';
export { tableNotes } from './footnotes.js';
export { verdictLines } from './gate.js';
export { filterRows, sortBy, sortRows } from './query.js';
export { inDefaultOrder, reportRows } from './rows.js';
export { groupData, summarise, summaryByTemplate, totalsByKernel } from './summary.js';

/** @typedef {import('./row.js').Row} Row */
/** @typedef {import('./rows.js').ReportOptions} ReportOptions */
/** @typedef {import('./columns.js').Column} Column */
/** @typedef {import('./summary.js').Group} Group */
/** @typedef {import('./summary.js').Summary} Summary */
/** @typedef {import('./types.js').Settings} Settings */
/** @typedef {import('./baseline.js').Baseline} Baseline */
/** @typedef {import('./diff.js').Diff} Diff */
/** @typedef {import('./diff.js').KernelChange} KernelChange */
/** @typedef {import('./gate.js').Finding} Finding */
/** @typedef {import('./checks/rows.js').GateOptions} GateOptions */
/** @typedef {import('./checks/rows.js').ReportVerdict} GateVerdict */
