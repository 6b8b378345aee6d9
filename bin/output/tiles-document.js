// The result of the tiles command: diagnoses, matrices and footnotes.
import { formatDeviceName } from '../../web/lib/messages/outcome.js';
import { TRITON_VERSION } from '../../web/tiles/fit.js';
import { describeDiagnoses } from '../../web/tiles/format-diagnosis.js';
import {
  describeFailures,
  formatCellParts,
  formatFittingCount,
  formatGpuTitle,
  getConfigColumns,
  LEGEND,
  listFootnotes,
} from '../../web/tiles/format-matrix.js';
import { TILE_SIZE_KEYS } from '../../web/tiles/options.js';
import { formatCsv } from '../../web/util/csv.js';
import { formatNumber } from '../../web/util/format.js';
import { formatJson, printToStderr } from './streams.js';
import { COLUMN_GAP, getColumnWidths } from './text.js';

/** @import { TileMatrix } from '../../web/tiles/matrix.js' */
/** @import { TileColumn, TileList } from '../../web/tiles/types.js' */
/** @import { Block, Document } from './document.js' */

/** @typedef {TileMatrix & { file: string | null }} FileMatrix */
/** @typedef {{ title: string, numeric?: boolean, cells: string[] }} Column */

const CONFIG_KEYS = /** @type {const} */ (['operation', 'type', ...TILE_SIZE_KEYS]);
const RESULT_KEYS = ['fits', 'shared', 'limit', 'tensorMemory', 'blocksPerSm', 'certainty'];

/** @type {(list: TileList, column: TileColumn) => Column} The byte counts are right-aligned. */
function createGpuColumn(list, column) {
  const parts = list.entries.map((_, row) => formatCellParts(column.at(row)));
  parts.unshift([' ', formatNumber(column.limit), '']);
  const [, width] = getColumnWidths(parts);
  const cells = parts.map(([marker, bytes, detail]) =>
    `${marker} ${bytes.padStart(width)} ${detail}`.trimEnd(),
  );
  cells.push(formatFittingCount(list, [column]));
  return { title: formatGpuTitle(column.device), cells };
}

/** @param {Column[]} columns */
const measureColumns = (columns) =>
  columns
    .map(({ title, cells }) =>
      cells.reduce((max, cell) => Math.max(max, cell.length), title.length),
    )
    .reduce((sum, width) => sum + COLUMN_GAP.length + width);

/**
 * The GPUs that exceed `width` continue in another table, which repeats the config's columns.
 * @param {TileMatrix} matrix
 * @param {number} width
 * @returns {Block[]}
 */
function createTables({ list, columns }, width) {
  const configColumns = getConfigColumns(list.entries).map(({ title, numeric, getValue }, i) => {
    const values = list.entries.map((entry) => `${getValue(entry) ?? ''}`);
    return { title, numeric, cells: [i ? '' : 'Limit', ...values, i ? '' : 'Fit'] };
  });
  /** @type {Column[][]} */
  const tables = [];
  for (const column of columns.map((column) => createGpuColumn(list, column))) {
    const last = tables.at(-1);
    if (last && measureColumns([...last, column]) <= width) last.push(column);
    else tables.push([...configColumns, column]);
  }
  return tables.map((table) => ({
    columns: table.map((column) => ({ ...column, text: (row) => column.cells[row] })),
    rows: [...table[0].cells.keys()],
  }));
}

/** @type {(matrices: FileMatrix[], isGated: boolean, width: number) => Generator<Block>} */
function* createBlocks(matrices, isGated, width) {
  for (const matrix of matrices) {
    const hasConfigs = matrix.list.entries.length > 0;
    if (matrices.length > 1) yield { text: `${matrix.file ?? 'Standard input'}:` };
    yield* describeDiagnoses(matrix.diagnoses);
    if (hasConfigs) yield* createTables(matrix, width);
    // The gate lists the failures itself.
    const failures = isGated ? [] : describeFailures(matrix);
    yield { notes: [...failures, ...(hasConfigs ? [LEGEND] : []), ...listFootnotes(matrix)] };
  }
}

/** @param {FileMatrix[]} matrices One CSV row is one config on one GPU. */
function* formatCsvRows(matrices) {
  // CSV has no column for the diagnostics of a list.
  printToStderr(...matrices.flatMap((matrix) => listFootnotes(matrix, [])));
  yield formatCsv([
    ['file', 'line', 'name', ...CONFIG_KEYS, 'device', 'arch', ...RESULT_KEYS, 'triton', 'refusal'],
  ]);
  for (const { file, list, columns } of matrices) {
    for (const [index, { config, line, label }] of list.entries.entries()) {
      const configCells = [file, line, label, ...CONFIG_KEYS.map((key) => config[key])];
      const rows = columns.map(({ device, at }) => {
        const result = at(index);
        const values = RESULT_KEYS.map((key) => Reflect.get(result, key));
        const resultCells = [...values, TRITON_VERSION, result.refusal?.message];
        return [...configCells, formatDeviceName(device), device.arch, ...resultCells];
      });
      yield formatCsv(rows);
    }
  }
}

/** @param {FileMatrix[]} matrices */
function createJsonData(matrices) {
  /** @param {(matrix: TileMatrix) => object[]} getItems */
  const collectItems = (getItems) =>
    matrices.flatMap((matrix) => getItems(matrix).map((item) => ({ file: matrix.file, ...item })));
  return {
    tritonVersion: TRITON_VERSION,
    devices: matrices[0].columns.map(({ device, limit }) => ({
      name: formatDeviceName(device),
      arch: device.arch,
      limit,
    })),
    configs: collectItems(({ list, columns }) =>
      list.entries.map((entry, row) => ({ ...entry, results: columns.map(({ at }) => at(row)) })),
    ),
    errors: collectItems(({ diagnoses }) => diagnoses),
    unread: collectItems(({ list }) => list.unread),
    notes: collectItems(({ list }) => list.notes),
  };
}

/** @type {(matrices: FileMatrix[], isGated: boolean, width: number) => Document} */
export const createTilesDocument = (matrices, isGated, width) => ({
  getBlocks: () => createBlocks(matrices, isGated, width),
  getMarkdownBlocks: () => createBlocks(matrices, isGated, Infinity),
  getJson: () => [formatJson(createJsonData(matrices))],
  getCsv: () => formatCsvRows(matrices),
});
