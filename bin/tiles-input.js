// Reads the configs of the tiles command from files or standard input, or sweeps them from flags.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isEmptyList } from '../web/tiles/matrix.js';
import { NO_CONFIGS } from '../web/tiles/messages.js';
import { TILE_SIZE_KEYS } from '../web/tiles/options.js';
import { parseSizes, parseTileType, parseVariants } from '../web/tiles/parse-options.js';
import { MAX_TEXT_LENGTH, readTiles } from '../web/tiles/read/read-tiles.js';
import { sweepTiles } from '../web/tiles/sweep.js';
import { formatCount, formatNumber, toKebabCase } from '../web/util/format.js';
import { createFileError, createInputError } from './exit.js';
import { getFileStats, isStdinRedirected } from './files.js';
import { printToStderr } from './output/streams.js';
import { readLimitedBytes } from './text-file.js';

/** @import { TileList } from '../web/tiles/types.js' */
/** @import { Flags, Request } from './flags.js' */

/** @typedef {{ file: string | null, list: TileList }} TileInput */

const CONFIG_FILE_NAME = /\.py$|device_name=.*\.json$/;

/** @param {string} path */
export const isDirectory = (path) => path !== '-' && Boolean(getFileStats(path)?.isDirectory());

/** @param {string} path */
async function readText(path) {
  const name = path === '-' ? 'standard input' : path;
  const bytes = await readLimitedBytes(path, MAX_TEXT_LENGTH);
  if (bytes) return legacyHookDecode(bytes);
  throw createInputError(
    `${name} is above the maximum of ${formatNumber(MAX_TEXT_LENGTH)} bytes; pass only the lines with configs`,
  );
}

/** @param {Flags} flags */
const parseKernelFlags = (flags) => ({
  type: flags.parse('type', parseTileType),
  ...flags.parse('variant', parseVariants, flags.get('variant')?.join()),
});

/** @param {Flags} flags */
const parseSizeFlags = (flags) =>
  Object.fromEntries(
    TILE_SIZE_KEYS.map((key) => {
      const name = toKebabCase(key);
      return [key, flags.parse(name, parseSizes, flags.get(name)?.join())];
    }),
  );

/** @type {(text: string, path: string, flags: Flags) => TileInput} */
export function parseInput(text, path, flags) {
  const { headDim: headDims = [], ...sizes } = parseSizeFlags(flags);
  const sweptKey = headDims.length > 1 ? 'headDim' : Object.keys(sizes).find((key) => sizes[key]);
  if (sweptKey)
    throw createInputError(`--${toKebabCase(sweptKey)} makes a sweep, which takes no file`);
  const file = path === '-' ? null : path;
  const options = { ...parseKernelFlags(flags), headDim: headDims[0], name: file ?? '' };
  return { file, list: readTiles(text, options) };
}

/**
 * A project has many files with no config, so it is an error only if every input is empty.
 * @param {TileInput[]} inputs
 * @param {string[]} paths As on the command line.
 */
export function selectNonEmptyInputs(inputs, paths) {
  const selected = inputs.filter(({ list }) => !isEmptyList(list));
  const prefix = paths.length === 1 && paths[0] !== '-' ? `${paths[0]}: ` : '';
  if (!selected.length) throw createInputError(prefix + NO_CONFIGS);
  const skippedCount = inputs.length - selected.length;
  if (skippedCount) printToStderr(`Skipped ${formatCount(skippedCount, 'file')} with no config.`);
  return selected;
}

/**
 * `path` itself, or the Python and vLLM JSON files under it, outside hidden directories.
 * @param {string} path
 * @returns {string[]}
 */
function listFiles(path) {
  if (!isDirectory(path)) return [path];
  try {
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) =>
        entry.isDirectory() ? !entry.name.startsWith('.') : CONFIG_FILE_NAME.test(entry.name),
      )
      .map(({ name }) => join(path, name))
      .sort()
      .flatMap(listFiles);
  } catch (error) {
    throw createFileError(`read ${path}`, error);
  }
}

/** @type {(request: Request) => Promise<TileInput[]>} */
export async function readInputs({ positionals: paths, flags }) {
  const [hasM, hasN] = [flags.has('block-m'), flags.has('block-n')];
  if (!paths.length && (hasM || hasN)) {
    if (!hasM || !hasN || flags.has('block-k') === flags.has('head-dim')) {
      throw createInputError(
        'a sweep needs --block-m and --block-n, and either --block-k or --head-dim',
      );
    }
    const sweep = { ...parseKernelFlags(flags), ...parseSizeFlags(flags) };
    return [{ file: null, list: sweepTiles(sweep) }];
  }
  if (!paths.length && !isStdinRedirected()) {
    throw createInputError(
      'give a file, - for standard input, or values to sweep; see "gpu-occupancy tiles --help"',
    );
  }
  const inputs = [];
  for (const path of paths.length ? paths.flatMap(listFiles) : ['-']) {
    const text = await readText(path);
    // Other languages' kernels, such as CuTe's and TileLang's, use the same parameter names.
    const isOtherLanguage = !paths.includes(path) && path.endsWith('.py') && !/triton/i.test(text);
    inputs.push(parseInput(isOtherLanguage ? '' : text, path, flags));
  }
  return selectNonEmptyInputs(inputs, paths);
}
