// The interface of every chart, which the element renders and svg-document.js serializes.

/** @import { Kernel, Verdict } from '../lib/types.js' */
/** @import { Shape } from './shapes.js' */

/** @typedef {(string | number)[][]} Table A row of headings, then the data rows. */

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {string} summary The text alternative, in a sentence or two.
 * @property {string[]} notes The kernel and its diagnostics, for a standalone SVG file.
 * @property {(width: number, height: number) => Drawing} createDrawing
 * @property {() => Table} buildTable For display beside the chart.
 * @property {() => Table} buildCsvTable Each row also has the GPU and the kernel.
 * @property {CursorControl} [cursorControl] Absent if the chart is not interactive.
 */

/**
 * A cursor is a position in a chart, as the kernel keys that it overrides.
 * @typedef {object} CursorControl
 * @property {Kernel} start The position of the current kernel.
 * @property {(cursor: Kernel, dx: number, dy: number) => Kernel} moveCursor By -1, 0 or 1 steps; y is up.
 * @property {(cursor: Kernel) => string} formatReadout
 */

/**
 * @typedef {object} Drawing
 * @property {Shape[]} shapes
 * @property {(x: number, y: number) => Kernel} [findCursor] From pixel coordinates.
 * @property {(cursor: Kernel) => Shape[]} [drawCursor]
 */

/** @typedef {{ gpu: string, kernelText: string, verdict?: Verdict | null }} Caption */

/** @param {Caption} caption */
export function formatNotes({ kernelText, verdict }) {
  const diagnostics = verdict ? [verdict.problems, verdict.requirements, verdict.cautions] : [];
  const messages = diagnostics.flat().map(({ message }) => message);
  return [kernelText && `Kernel: ${kernelText}.`, messages.join(' ')].filter(Boolean);
}

/** @type {(table: Table, caption: Caption) => Table} */
export const addCaptionColumns = (table, { gpu, kernelText }) =>
  table.map((row, i) => [...(i ? [gpu, kernelText] : ['GPU', 'kernel']), ...row]);

/**
 * Completes the chart of one kernel on one GPU with what its exports need.
 * @param {Caption} caption
 * @param {Omit<Chart, 'notes' | 'buildCsvTable'>} chart
 * @param {() => Table} [buildExportTable] If the CSV file has other columns than the table.
 * @returns {Chart}
 */
export const createChart = (caption, chart, buildExportTable = chart.buildTable) => ({
  ...chart,
  notes: formatNotes(caption),
  buildCsvTable: () => addCaptionColumns(buildExportTable(), caption),
});
