// The input limits of `inspect`. Those that the C enforces come from its header.
import { OccupancyError } from '../util/error.js';
import { formatNumber, toKebabCase } from '../util/format.js';
import { MAX_IMAGE_BYTES, MAX_KERNELS, MAX_NESTING, MAX_TEXT_BYTES } from './generated/layout.js';

export const MAX_FILE_BYTES = 16e9;
export const MAX_TRACE_BYTES = 4e9;
/** The maximum size of text that is decoded into one string. */
export const MAX_STRING_BYTES = 500e6;
const MAX_COMPRESSION_RATIO = 100;
/** Each archive member counts as this many decompressed bytes, which also limits the member count. */
export const MEMBER_COST_BYTES = 4096;

/** @param {number} bytes */
const formatSize = (bytes) => (bytes < 1e9 ? `${bytes / 1e6} MB` : `${bytes / 1e9} GB`);

const REDUCE_INPUT = 'read fewer files, or keep one target with "arch"';

/** The keys include the C's READ_STATUS names. */
const MESSAGES = {
  fileTooLarge: `the file size exceeds the maximum of ${formatSize(MAX_FILE_BYTES)}; read its parts separately`,
  textTooLarge: `the log, report or pipe exceeds the maximum of ${formatSize(MAX_STRING_BYTES)}; split it, or pass the file's path`,
  traceTooLarge: `the trace size exceeds the maximum of ${formatSize(MAX_TRACE_BYTES)}; profile fewer steps`,
  imageTooLarge: `a GPU code image exceeds the maximum of ${formatSize(MAX_IMAGE_BYTES)}; build for fewer targets`,
  decompressedTooLarge: `the decompressed size exceeds the maximum of ${formatSize(MAX_IMAGE_BYTES)} plus ${MAX_COMPRESSION_RATIO} times the file size; extract it, or build without compression`,
  tooManyKernels: `the count of kernels and launches exceeds the maximum of ${formatNumber(MAX_KERNELS)}; ${REDUCE_INPUT}`,
  tooMuchText: `the total size of the kernel names exceeds the maximum of ${formatSize(MAX_TEXT_BYTES)}; read fewer files`,
  nestedTooDeeply: `the nesting depth of containers exceeds the maximum of ${MAX_NESTING}; extract the outer one`,
  outOfMemory: `out of memory; ${REDUCE_INPUT}`,
};

/** @type {{ [kind in keyof typeof MESSAGES]?: string }} Any other kind's code is its name in kebab case. */
const SHARED_CODES = {
  textTooLarge: 'file-too-large',
  traceTooLarge: 'file-too-large',
  imageTooLarge: 'decompressed-too-large',
  tooMuchText: 'too-many-kernels',
};

const FILE_LIMIT_CODES = /** @type {const} */ ([
  'file-too-large',
  'decompressed-too-large',
  'nested-too-deeply',
]);

/**
 * Whether `error` concerns only one file, so that other files can still be read.
 * @param {unknown} error
 * @returns {error is OccupancyError & { code: typeof FILE_LIMIT_CODES[number] }}
 */
export const isFileLimitError = (error) =>
  error instanceof OccupancyError && FILE_LIMIT_CODES.some((code) => code === error.code);

/** @param {keyof typeof MESSAGES} kind */
export const createLimitError = (kind) =>
  new OccupancyError(SHARED_CODES[kind] ?? toKebabCase(kind), MESSAGES[kind]);

/**
 * Appends to a list of kernels or launches, and throws once it exceeds MAX_KERNELS.
 * @type {<T>(list: T[], item: T) => void}
 */
export const pushWithinLimit = (list, item) => {
  if (list.push(item) > MAX_KERNELS) throw createLimitError('tooManyKernels');
};

/**
 * Returns a function that counts a file's decompressed bytes, and throws once they exceed the limit.
 * @param {number} fileSize
 */
export function createDecompressionCounter(fileSize) {
  let remainingBytes = MAX_IMAGE_BYTES + MAX_COMPRESSION_RATIO * fileSize;
  return (/** @type {number} */ bytes) => {
    remainingBytes -= bytes;
    if (remainingBytes < 0) throw createLimitError('decompressedTooLarge');
  };
}
