// Shortens and normalizes the names of kernels and files.
import { memoizeBy } from '../util/collections.js';

/** A cache directory that is named after a hash, in hexadecimal, base 32 or base 64. */
const HASH_DIRECTORY =
  /(?<=^|[\\/])(?:(?=[A-Za-z]{0,63}\d)[A-Za-z\d]{32,64}|(?=[\w-]{0,42}[A-Z])[\w-]{43})(?=[\\/])/g;
const HASH_PREFIX_LENGTH = 8;

/** @param {string} path */
export const shortenPath = (path) =>
  path.replace(HASH_DIRECTORY, (hash) => `${hash.slice(0, HASH_PREFIX_LENGTH)}…`);

/** A return type, which `enable_if` may compute, or SYCL's prefix for a kernel's type. */
const NAME_PREFIX = /^(?:void|(?:typename )?[\w:]+<.*?>::type|typeinfo name for) /;

/**
 * Removes the return type and the parameters, which seldom distinguish kernels.
 * @param {string} name Demangled.
 */
export function shortenName(name) {
  const start = NAME_PREFIX.exec(name)?.[0].length ?? 0;
  if (!name.endsWith(')')) return name.slice(start);
  let end = name.length;
  for (let depth = 0; end-- > start; ) {
    if (name[end] === ')') depth++;
    else if (name[end] === '(' && --depth === 0) break;
  }
  return name.slice(start, end > start ? end : undefined);
}

/**
 * Caches a function that depends only on a row's name.
 * @template T
 * @param {(row: { name: string, record: { name: string | null } }) => T} compute
 */
export const memoizeByName = (compute) => memoizeBy((row) => row.record.name, compute);

/**
 * The name that all instances of a template share: without parameters or template arguments.
 * @param {string} name Demangled.
 */
export function getTemplateName(name) {
  let depth = 0;
  let template = '';
  for (const part of shortenName(name).split(/([<>])/)) {
    if (part === '<') depth++;
    else if (part === '>' && depth) depth--;
    else if (!depth) template += part;
  }
  return template || name;
}

/**
 * Namespaces that change with a library's version, its list of targets or a file's hash, such as
 * `CUB_300001_SM_800_900`, `ROCPRIM_400000_NS`, `__4`, `_V1` and `v2_1`.
 */
const VERSION_NAMESPACE =
  /\b(?:[A-Z]+_\d{4}\w*|_+V?_?\d\w*|v\d[\d_]*|lts_\d+|__cxx11|_INTERNAL_\w+)::/g;
const VERSION_SUFFIX = /_[vV]\d[\d_]*(?=::)/g;

/** @param {string} name Demangled. */
export const removeVersions = (name) =>
  name.replace(VERSION_NAMESPACE, '').replace(VERSION_SUFFIX, '');

/**
 * Removes what profilers and demanglers print differently: where one has `f<128u, true>`, another
 * has `f<(unsigned int)128, (bool)1>` or `f<128, 1>`.
 * @param {string} name
 */
export const normalizeName = (name) =>
  shortenName(removeVersions(name).replace(/(?: \[clone [^\]]*\]|\.kd)$/, ''))
    .replace(/(?:\(anonymous namespace\)|<?unnamed>|_GLOBAL__N_\w+)::|\bconst\b/g, '')
    .replace(/\([\w: ]+\)(?=-?\d)|(?<=\b\d+)[ul]+\b/g, '')
    .replace(/\b(?:true|false)\b/g, (literal) => (literal === 'true' ? '1' : '0'))
    .replaceAll(' ', '');

/**
 * The normalized names under which a profiler may list a kernel, the most specific first. Nsight
 * Compute can omit the namespaces and the template arguments.
 * @param {string} name Demangled.
 */
export function listNameAliases(name) {
  const normalized = normalizeName(name);
  return [normalized, getTemplateName(normalized)].flatMap((alias) => [
    alias,
    alias.replace(/\b\w+::/g, ''),
  ]);
}
