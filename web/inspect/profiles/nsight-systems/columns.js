// A GPU trace in space-aligned columns. It is tokenized, since pasting can shift the alignment.
import { splitTokens } from '../lines.js';

const LAST_NUMERIC_HEADING = /^(?:DymSMem|DSMem)/i;
const SHAPE = /\((\d+)\s(\d+)\s(\d+)\)/g;
const MEMCPY = /\[(?:CUDA|Unified) /;
const EMPTY_CELL = /^(?:-|None)$/;
const ID_OR_EMPTY_CELL = /^(?:\d+|-|None)$/;
const DEVICE_END = /^\(\d+\)$|…$/;

/**
 * The numeric columns are followed by the device, the context and stream IDs, and the kernel name.
 * @param {string[]} tokens
 */
function parseDeviceAndName(tokens) {
  const start = tokens.findIndex((token) => !EMPTY_CELL.test(token));
  const isId = (/** @type {number} */ index) => ID_OR_EMPTY_CELL.test(tokens[index] ?? '');
  const firstId = tokens.findIndex((_, index) => index > start && isId(index) && isId(index + 1));
  if (firstId < 0) return [];
  const nameStart = tokens.findIndex((_, index) => index > firstId && !isId(index));
  if (nameStart < 0) return [];
  // nvprof truncates the device name, which can then end in a number, and prints exactly two IDs.
  const idCount = tokens
    .slice(firstId, nameStart)
    .filter((token) => !EMPTY_CELL.test(token)).length;
  const end = !DEVICE_END.test(tokens[firstId - 1]) && idCount > 2 ? firstId + 1 : firstId;
  return [tokens.slice(start, end).join(' '), tokens.slice(nameStart).join(' ')];
}

/**
 * @param {string} headerLine
 * @returns {import('../tables.js').Layout}
 */
export function createSpacedLayout(headerLine) {
  const headings = splitTokens(
    splitTokens(headerLine)
      .join(' ')
      .replaceAll(' (', '(')
      .replace(/(Grid|Block) Size/g, '$1X $1Y $1Z'),
  );
  const numericCount = headings.findIndex((heading) => LAST_NUMERIC_HEADING.test(heading)) + 1;
  return {
    headings: [...headings.slice(0, numericCount), 'Device', 'Name'],
    splitCells(line) {
      // A memory copy has empty cells, which tokenizing would lose.
      if (MEMCPY.test(line)) return [];
      const tokens = splitTokens(line.replace(SHAPE, '$1 $2 $3'));
      const startsLikeRow =
        /\d/.test(tokens[0] + tokens[1]) &&
        /^\d/.test(tokens[2] ?? '') &&
        /^\d/.test(tokens[3] ?? '');
      return startsLikeRow
        ? [...tokens.slice(0, numericCount), ...parseDeviceAndName(tokens.slice(numericCount))]
        : [];
    },
  };
}
