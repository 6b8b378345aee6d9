// The hardware tables and expected values of tests/data.
import { existsSync, readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { parseRows } from '../../../tools/hardware/rows.js';

export { createKernelFromRow } from '../../../tools/hardware/rows.js';

/** The text of a file such as `nvidia/occupancy`. */
export function readCsvText(name) {
  const path = new URL(`../../data/${name}.csv`, import.meta.url);
  const bytes = existsSync(path)
    ? readFileSync(path)
    : gunzipSync(readFileSync(new URL(`${path}.gz`)));
  return bytes.toString();
}

export const readVectors = (name) => parseRows(readCsvText(name));

/** The vectors write -1 where the API returns null. */
export const toNullable = (value) => (value === -1 ? null : value);

export const parseNumberList = (cell) => String(cell).split(' ').map(Number);

export const createRange = (first, last, step = 1) =>
  Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, i) => first + i * step);
