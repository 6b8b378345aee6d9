// Finds the source ranges of configs: triton.Config calls, objects, `name=value` lines, and the
// `configs.append(CONFIG)` statements around them.
import { memoizeBy } from '../../util/collections.js';

/** @import { TileConfig } from '../types.js' */
/** @import { Bracket, SourceText } from './source-text.js' */

/** @typedef {keyof TileConfig | 'allowTf32' | 'backwardBlock'} CanonicalKey */
/** @typedef {{ key: CanonicalKey, value: string }} Setting `value` is not yet evaluated. */

/**
 * @typedef {object} ConfigSpan
 * @property {'call' | 'object' | 'lines' | 'mixed'} form
 * @property {number} start
 * @property {number} end
 * @property {Bracket | null} bracket Of a call or an object.
 * @property {Bracket | null} outer The bracket that encloses the call or the object.
 * @property {Map<string, Setting>} settings By their names in the text.
 */

/** @param {string} axis */
const createSidePattern = (axis) => new RegExp(`^((block|blk|tile)_?(size_)?|b)${axis}(_size)?$`);

/** @type {[CanonicalKey, RegExp][]} The lower-case parameter names that kernels use for each key. */
const KEY_ALIASES = [
  ['blockM', createSidePattern('m')],
  ['blockN', createSidePattern('n')],
  ['blockK', createSidePattern('k')],
  ['backwardBlock', createSidePattern('[mn][12]')],
  ['headDim', /^((qk_)?head_?(dim|size)(_padded|_rounded)?|block_(dmodel|headdim))$/],
  ['valueHeadDim', /^v_head_dim(_rounded)?$/],
  ['numWarps', /^num_warps$/],
  ['numStages', /^num_stages$/],
  ['numCtas', /^num_ctas$/],
  ['warpSpecialized', /^(warp_specialize|num_consumer_groups)$/],
  ['tensorDescriptors', /^use_tma$/],
  ['allowTf32', /^allow_tf32$/],
  ['ieee', /^(float32|input)_precision$/],
];

/** @param {string} name */
const findCanonicalKey = (name) =>
  KEY_ALIASES.find(([, pattern]) => pattern.test(name.toLowerCase()))?.[0] ?? null;

/** @type {(span: ConfigSpan, key: CanonicalKey) => string | undefined} */
export const getSettingText = ({ settings }, key) =>
  [...settings.values()].findLast((setting) => setting.key === key)?.value;

/** Such as `BLOCK_M=`, `"BLOCK_M": ` or `BLOCK_M : tl.constexpr = `. */
const SETTING_NAME =
  /(?<![\w.])([a-z]\w*)\\?["']?\s*(?::\s*(?:tl\.constexpr|int)\s*=|[:=](?!=))\s*/gi;
/** A separator, the next setting, or non-arithmetic text after a number in a log line. */
const VALUE_END = new RegExp(
  [
    /[,;|\r\n]|\\n|\bfor\b/,
    /(?:\s\w+\s?|(?<![=!<>]))[:=](?!=)/,
    /(?<=\d)(?:\.+(?!\d)|[ \t]+(?![-+*/<\s]|if\b|else\b))/,
  ]
    .map(({ source }) => source)
    .join('|'),
);
/** In characters. A longer value is truncated, and then reported as unknown. */
const MAX_VALUE_LENGTH = 1000;
const DECLARATION = /^(tl\.constexpr|int|None|null|)$/;
const CALL_NAME = /(?<![\w.])(?:\w+\.){0,3}Config\s*$/;
const APPEND = /^([ \t]*)[\w.]+\.append$/;
/** Settings this many characters apart belong to different configs. */
const MAX_SETTING_DISTANCE = 300;

/**
 * @param {SourceText} source
 * @param {Bracket | null | undefined} bracket
 */
function findCallStart(source, bracket) {
  const name = bracket?.kind === '(' && CALL_NAME.exec(source.getCodeBefore(bracket.open, 60));
  return name ? bracket.open - name[0].length : -1;
}

/**
 * The range includes the redundant parentheses that a code formatter may put around a call.
 * @param {SourceText} source
 * @param {number} start
 * @param {Bracket} bracket
 */
function getCallRange(source, start, { close, parent }) {
  const isWrapped =
    parent?.kind === '(' &&
    /[[,]\s*\(\s*$/.test(source.getCodeBefore(start)) &&
    /^\s*\)/.test(source.code.slice(close + 1, close + 200));
  return isWrapped
    ? { start: parent.open, end: parent.close + 1, outer: parent.parent }
    : { start, end: close + 1, outer: parent };
}

/**
 * A span without settings for the call, object or line at `position`. If truncated, its `end` is 0.
 * @param {SourceText} source
 * @param {number} position
 * @returns {ConfigSpan}
 */
function createEnclosingSpan(source, position) {
  const inner = source.getBracket(position);
  const settings = new Map();
  for (const bracket of [inner, inner?.parent]) {
    const start = findCallStart(source, bracket);
    if (bracket && start >= 0)
      return { form: 'call', ...getCallRange(source, start, bracket), bracket, settings };
  }
  if (inner?.kind === '{') {
    const { open, close, parent } = inner;
    return { form: 'object', start: open, end: close + 1, outer: parent, bracket: inner, settings };
  }
  return { form: 'lines', start: position, end: position, outer: null, bracket: null, settings };
}

/**
 * One span for each call, object or line that has a setting, in source order.
 * @param {SourceText} source
 */
function findFragments(source) {
  const getCanonicalKey = memoizeBy(String, findCanonicalKey);
  /** @type {ConfigSpan[]} */
  const fragments = [];
  for (const { 0: prefix, 1: name, index } of source.code.matchAll(SETTING_NAME)) {
    const key = getCanonicalKey(name);
    if (!key) continue;
    const expression = source.readExpression(index + prefix.length, VALUE_END);
    const value = expression
      .slice(0, MAX_VALUE_LENGTH)
      .replace(/["'\\`]/g, '')
      .trim();
    if (DECLARATION.test(value)) continue;
    let span = createEnclosingSpan(source, index);
    const last = fragments.at(-1);
    const isOnSameLine = () =>
      source.getLineNumber(last?.start ?? 0) === source.getLineNumber(index) &&
      !last?.settings.has(name);
    if (last?.bracket === span.bracket && (span.bracket || isOnSameLine())) span = last;
    else fragments.push(span);
    span.settings.set(name, { key, value: key === 'ieee' ? `${value === 'ieee'}` : value });
    if (!span.bracket) span.end = index + prefix.length + expression.length;
  }
  return fragments;
}

/**
 * A config that spans several lines continues until a setting's name repeats.
 * @param {ConfigSpan} span
 * @param {ConfigSpan} next
 */
const isContinuation = (span, next) =>
  span.form !== 'call' &&
  next.form !== 'call' &&
  next.start - span.end < MAX_SETTING_DISTANCE &&
  ![...next.settings.keys()].some((name) => span.settings.has(name));

/**
 * triton.Config also takes num_warps, num_stages and num_ctas as positional arguments.
 * @param {SourceText} source
 * @param {ConfigSpan} call
 */
function addPositionalArguments(source, { bracket, settings }) {
  let position = (bracket?.open ?? 0) + 1;
  position += source.readExpression(position, /,/).length;
  for (const key of /** @type {const} */ (['numWarps', 'numStages', 'numCtas'])) {
    if (source.code[position] !== ',') return;
    const expression = source.readExpression(position + 1, /,/);
    if (!expression.trim() || expression.includes('=')) return;
    settings.set(key, { key, value: expression.trim() });
    position += 1 + expression.length;
  }
}

/**
 * The triton.Config calls without a known setting, such as `triton.Config(sizes)`.
 * @param {SourceText} source
 * @param {ConfigSpan[]} spans
 */
function findUnrecognizedCalls(source, spans) {
  const knownBrackets = new Set(spans.map(({ bracket }) => bracket));
  return [...source.code.matchAll(/\btriton\.Config\(/g)]
    .map(({ 0: name, index }) => createEnclosingSpan(source, index + name.length - 1))
    .filter(({ bracket }) => !knownBrackets.has(bracket));
}

/**
 * @param {SourceText} source
 * @returns {ConfigSpan[]} In source order.
 */
export function findSpans(source) {
  /** @type {ConfigSpan[]} */
  const spans = [];
  for (const fragment of findFragments(source)) {
    const last = spans.at(-1);
    if (last && isContinuation(last, fragment)) {
      if (last.bracket || fragment.bracket) last.form = 'mixed';
      last.end = Math.max(last.end, fragment.end);
      for (const [name, setting] of fragment.settings) last.settings.set(name, setting);
    } else {
      spans.push(fragment);
    }
  }
  for (const span of spans) if (span.form === 'call') addPositionalArguments(source, span);
  return [...spans, ...findUnrecognizedCalls(source, spans)].sort((a, b) => a.start - b.start);
}

/**
 * The line range and indent of the append statement whose only argument is `span`, if any.
 * @param {SourceText} source
 * @param {ConfigSpan} span
 */
export function findAppendStatement(source, { start, end, outer }) {
  if (outer?.kind !== '(' || outer.parent || outer.close < 0) return undefined;
  const { code } = source;
  const [lineStart, lineEnd] = [source.getLineStart(outer.open), source.getLineEnd(outer.close)];
  const indent = APPEND.exec(code.slice(lineStart, outer.open))?.[1];
  if (indent === undefined) return undefined;
  const rest = code.slice(outer.open, start) + code.slice(end, lineEnd);
  return /^\([\s,]*\)\s*$/.test(rest) ? { start: lineStart, end: lineEnd, indent } : undefined;
}
