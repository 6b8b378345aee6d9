// Infers a kernel's name, input type and variant from the log lines and file name around a config.
import { findLastIndexBefore } from './source-text.js';

/** @import { TileConfig, TileType } from '../types.js' */
/** @import { SourceText } from './source-text.js' */
/** @import { ConfigSpan } from './config-spans.js' */

/** @type {[TileType, RegExp][]} */
const TYPE_NAMES = [
  ['bf16', /^(bfloat16|bf16)/],
  ['fp16', /^(float16|fp16|half)/],
  ['fp32', /^(float32|fp32)/],
  ['fp8', /^(float8|fp8)/],
  ['int8', /^u?int8/],
];

/** @type {[RegExp, TileConfig][]} The config keys that a kernel's name implies. */
const NAME_PATTERNS = [
  [/flex_|attn|attention/, { operation: 'attention' }],
  [/(attn|attention).*(backward|bwd)/, { operation: 'attention-backward' }],
  [/convolution/, { operation: 'convolution' }],
  [/persistent/, { persistent: true }],
  [/_tma(_|$)/, { tensorDescriptors: true }],
  [/scaled_mm/, { scaled: true }],
];

/** The two header lines of an Inductor ranking: its title and its operand types. */
const RANKING_HEADER = /AUTOTUNE \w+\(|dtypes: (?:torch\.)?(\w+)(?:, (?:torch\.)?(\w+))?/g;
const CANDIDATE = /\b(triton_\w+) +[\d.]+ ?m?s\b/;
const AUTOTUNED = /Autotuning kernel (\w+) with config/;
const OBJECT_KEY = /["']?(\w{1,40})["']?\s*:\s*$/;
const VLLM_FILE = /dtype=([a-z]+\d+)(?:_w(\d+)a(\d+))?(,block_shape)?/;

/** @param {string} name */
export const findTileType = (name) => TYPE_NAMES.find(([, pattern]) => pattern.test(name))?.[0];

/**
 * vLLM specifies the input type of its configs only in the file name.
 * @param {string} text
 * @returns {TileConfig}
 */
function parseVllmFileName(text) {
  const [, name = '', weightBits, activationBits, blockShape] =
    /device_name=/.test(text) || /\.json/.test(text) ? (VLLM_FILE.exec(text) ?? []) : [];
  if (weightBits !== activationBits) return { type: 'fp16', mixedTypes: true };
  const type = findTileType(name) ?? (/device_name=/.test(text) && !name ? 'fp16' : undefined);
  return { ...(type && { type }), ...(blockShape && { scaled: true }) };
}

/**
 * @param {RegExpExecArray | undefined} header
 * @returns {TileConfig}
 */
function parseRankingTypes(header) {
  const first = findTileType(header?.[1] ?? '');
  const second = header?.[2] ? findTileType(header[2]) : first;
  return { ...(first && { type: first }), ...(first !== second && { mixedTypes: true }) };
}

/**
 * Returns a function from a span to its label, its `hasRun` and the config keys of its kernel.
 * @param {SourceText} source
 * @param {string} fileName
 */
export function createContextLookup(source, fileName) {
  const [nameInText = ''] =
    /[^\s/\\]{0,80}(?:device_name|dtype)=\S{0,160}\.json/.exec(source.text.slice(0, 1e4)) ?? [];
  const fileKeys = parseVllmFileName(`${fileName} ${nameInText}`);
  const headers = [...source.code.matchAll(RANKING_HEADER)];

  /** @param {ConfigSpan} span */
  return ({ start, form }) => {
    const prefix = source.getCodeBefore(start, Math.min(start - source.getLineStart(start), 400));
    const candidate = CANDIDATE.exec(prefix)?.[1];
    const name = candidate ?? AUTOTUNED.exec(prefix)?.[1];
    const key =
      form === 'object' ? OBJECT_KEY.exec(source.getCodeBefore(start, 60))?.[1] : undefined;
    // Inductor logs a failed candidate before the two header lines of its ranking.
    const offset = prefix.includes('TritonTemplateCaller') ? 2 : 0;
    const header = headers[findLastIndexBefore(headers, start, ({ index }) => index) + offset];
    const nameKeys = NAME_PATTERNS.map(([pattern, keys]) => pattern.test(name ?? '') && keys);
    return {
      label: name ?? key ?? null,
      hasRun: Boolean(candidate) || prefix.includes('best config selected'),
      /** @type {TileConfig} */
      kernel: Object.assign({}, fileKeys, parseRankingTypes(header), ...nameKeys),
    };
  };
}
