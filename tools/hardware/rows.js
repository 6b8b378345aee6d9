// Reads the CSV files that probe.cu and timings.cu write.
import { csvParse } from 'd3-dsv';

/** @import { Kernel } from '../../web/lib/types.js' */

/** @typedef {Record<string, any>} Row */

/**
 * Converts numeric cells, except in `arch`, where 9.0 is a name.
 * @param {string} text
 * @returns {Row[]}
 */
export function parseRows(text) {
  /** @param {[string, string]} cell */
  const parseCell = ([column, value]) => [
    column,
    column !== 'arch' && /^-?[\d.]+$/.test(value) ? Number(value) : value,
  ];
  return [...csvParse(text, (row) => Object.fromEntries(Object.entries(row).map(parseCell)))];
}

/**
 * Creates the kernel that a row's input columns describe.
 * @param {Row} row
 * @returns {Kernel}
 */
export const createKernelFromRow = (row) => ({
  blockSize: row.block_size,
  registers: row.registers,
  staticShared: row.static_shared,
  dynamicShared: row.dynamic_shared,
  optIn: Boolean(row.opt_in),
  carveout: row.carveout < 0 ? undefined : row.carveout,
  barriers: row.barriers,
  clusterSize: row.cluster_size,
});
