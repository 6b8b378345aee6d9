// Reads the configs and the "out of resource" errors of a text.
import { checkTileConfig, getOperation } from '../../lib/tiles.js';
import { checkObject, createValueError } from '../../util/checks.js';
import { OccupancyError } from '../../util/error.js';
import { formatNumber } from '../../util/format.js';
import { createListWarning } from '../messages.js';
import { checkConfigCount } from '../sweep.js';
import { findSpans, getSettingText } from './config-spans.js';
import { createContextLookup } from './context.js';
import { findErrors } from './errors.js';
import { expandSpan } from './expand.js';
import { createKernelLookup } from './kernels.js';
import { pruneText } from './prune.js';
import { parseLiteral, Scope } from './python.js';
import { SourceText } from './source-text.js';

/** @import { TileConfig, TileEntry, TileList } from '../types.js' */
/** @import { CanonicalKey, ConfigSpan } from './config-spans.js' */
/** @import { ConfigValues, Expansion } from './expand.js' */

/**
 * Config keys that override those of every config, and the file's `name`.
 * @typedef {TileConfig & { name?: string }} ReadOptions
 */

export const MAX_TEXT_LENGTH = 1 << 24;
/** The default arguments of triton.Config. The other forms get the target's defaults. */
const CONFIG_DEFAULTS = { numWarps: 4, numStages: 3 };

/**
 * Outside triton.Config, only a literal size distinguishes a config from code that forwards one.
 * @param {ConfigSpan} span
 * @param {Scope} scope
 */
function isConfigSpan(span, scope) {
  if (span.form === 'call') return true;
  /** @type {CanonicalKey[]} */
  const sizeKeys =
    span.form === 'object' ? ['blockM', 'blockN', 'backwardBlock'] : ['blockM', 'backwardBlock'];
  const sizes = sizeKeys.flatMap((key) => getSettingText(span, key) ?? []);
  return (
    sizes.some((size) => /^[\d[]/.test(size)) ||
    (sizes.length > 0 && scope.findForClauses(span).length > 0)
  );
}

/**
 * The head dimension is seldom tuned, but the text may specify one value outside the configs.
 * @param {ConfigSpan[]} spans Those that are not configs.
 */
function findUniqueHeadDim(spans) {
  const values = new Set(spans.map((span) => parseLiteral(getSettingText(span, 'headDim') ?? '')));
  values.delete(undefined);
  return values.size === 1 ? Number([...values][0]) : undefined;
}

/**
 * @param {ConfigValues} values
 * @param {TileConfig} kernel The keys that were inferred from the context.
 * @param {TileConfig} overrides
 * @returns {TileConfig}
 */
function createConfig(values, kernel, overrides) {
  const { allowTf32, ieee, backwardBlock, warpSpecialized, tensorDescriptors, ...sizes } = values;
  const isMatmul = 'blockK' in values && !('headDim' in values);
  const { operation = isMatmul ? 'matmul' : 'attention', ...kernelKeys } = kernel;
  const config = /** @type {TileConfig} */ ({
    operation: backwardBlock ? 'attention-backward' : operation,
    type: 'fp16',
    ...kernelKeys,
    ...sizes,
    ...(warpSpecialized && { warpSpecialized: true }),
    ...(tensorDescriptors && { tensorDescriptors: true }),
    ...overrides,
  });
  const mayBeFp32 = (overrides.type ?? kernel.type ?? 'fp32') === 'fp32';
  if (mayBeFp32 && (allowTf32 === 0 || ieee)) config.ieee ??= true;
  if (config.operation === 'matmul') delete config.headDim;
  if (config.valueHeadDim === config.headDim) delete config.valueHeadDim;
  if (config.numCtas === 1) delete config.numCtas;
  return config;
}

/**
 * @param {string} text
 * @param {ReadOptions} options
 */
function checkArguments(text, options) {
  if (typeof text !== 'string') throw createValueError('text', 'a string', text);
  if (text.length > MAX_TEXT_LENGTH) {
    const message = `text has ${formatNumber(text.length)} characters, above the maximum of ${formatNumber(MAX_TEXT_LENGTH)}; pass only the lines with configs`;
    throw new OccupancyError('too-large', message);
  }
  checkObject('options', options);
  const { name = '', ...overrides } = options;
  checkTileConfig(overrides);
  const specified = Object.entries(overrides).filter(([, value]) => value != null);
  return { name, overrides: /** @type {TileConfig} */ (Object.fromEntries(specified)) };
}

/**
 * Reads an autotune list, vLLM's JSON, or a log of Triton's autotuner or of Inductor.
 * @param {string} text
 * @param {ReadOptions} [options]
 * @returns {TileList}
 */
export function readTiles(text, options = {}) {
  const { name, overrides } = checkArguments(text, options);
  const source = new SourceText(text);
  const scope = new Scope(source);
  const getContext = createContextLookup(source, name);
  const getKernel = createKernelLookup(source);
  const spans = findSpans(source);
  const configSpans = new Set(spans.filter((span) => isConfigSpan(span, scope)));
  const headDim = findUniqueHeadDim(spans.filter((span) => !configSpans.has(span)));

  /** @type {TileEntry[]} */
  const entries = [];
  /** @type {TileList['unread']} */
  const unread = [];
  /** @type {{ span: ConfigSpan, expansion: Expansion, firstIndex: number }[]} */
  const expandedSpans = [];
  for (const span of configSpans) {
    const line = source.getLineNumber(span.start);
    const expansion = expandSpan(scope, span);
    if ('code' in expansion) {
      const message = `The config on line ${line} was not read, because ${expansion.reason}.`;
      unread.push({ code: expansion.code, severity: 'error', message, line });
      continue;
    }
    checkConfigCount(entries.length + expansion.rows.length);
    expandedSpans.push({ span, expansion, firstIndex: entries.length });
    const { label, hasRun, kernel } = getContext(span);
    const contextConfig = {
      ...kernel,
      ...(headDim && { headDim }),
      ...(span.form === 'call' && CONFIG_DEFAULTS),
    };
    const typeIsAssumed = !kernel.type && !overrides.type;
    const { name: kernelName = null, getVariantKeys } = getKernel(span);
    for (const { values } of expansion.rows) {
      const base = createConfig(values, contextConfig, overrides);
      const config = { ...getVariantKeys(getOperation(base)), ...base };
      entries.push({ config, line, label: label ?? kernelName, typeIsAssumed, hasRun });
    }
  }

  const notes = [];
  if (entries.some((entry) => entry.typeIsAssumed)) notes.push(createListWarning('assumed-type'));
  if (expandedSpans.some(({ expansion }) => expansion.hasCondition))
    notes.push(createListWarning('ignored-condition'));
  if (unread.some(({ code }) => code === 'no-tile')) notes.push(createListWarning('other-kernels'));
  /** @type {TileList['prune']} */
  const prune = (keep) => {
    const keepFlags = entries.map((entry, index) => Boolean(keep(entry, index)));
    const selections = expandedSpans.map(({ span, expansion, firstIndex }) => ({
      span,
      expansion,
      keepFlags: keepFlags.slice(firstIndex, firstIndex + expansion.rows.length),
    }));
    return pruneText(source, selections);
  };
  return { entries, unread, notes, errors: findErrors(source), prune };
}

/**
 * The configs in `text`. `readTiles` also returns their lines, and those that could not be read.
 * @param {string} text
 * @param {ReadOptions} [options]
 * @returns {TileConfig[]}
 */
export const parseTiles = (text, options) =>
  readTiles(text, options).entries.map(({ config }) => config);
