// Finds the kernels of a config in a Python file, and how they differ from the ordinary kernel.
// A prediction is exact only for that one.
import { memoizeBy, sumBy } from '../../util/collections.js';
import { findLastIndexBefore, SourceText } from './source-text.js';

/** @import { TileConfig } from '../types.js' */
/** @import { ConfigSpan } from './config-spans.js' */

/**
 * A function under `triton.jit`. It starts at the first of Triton's decorators.
 * @typedef {{ name: string, start: number, end: number, decorators: string, body: string }} JitFunction
 */

/**
 * The properties of a kernel's code that affect its shared memory.
 * @typedef {object} KernelShape
 * @property {number} dotCount Calls of `tl.dot`. Those with the same operands count once.
 * @property {boolean} hasLoop
 * @property {boolean} hasStore Without a store, the kernel's text is truncated.
 * @property {boolean} computesOperand A `tl.dot` operand is computed, such as unpacked weights.
 * @property {TileConfig} features
 */

const DOCSTRING = /"""[\s\S]*?"""|'''[\s\S]*?'''/g;
const DECORATOR = /^([ \t]*)@(?:triton\.|gluon\.)?(autotune|heuristics|jit)\b/gm;
const DEFINITION = /^[ \t]*def (\w+)|^(\w+)(?: *:[^=\r\n]{1,80})? *=(?!=)/gm;
const DOT_CALL = /\btl\.dot(?:_scaled)?\(/g;
const ASSIGNMENT = /^[ \t]*(\w+) *([-+*/&|^]|>>|<<)?=(?!=)/gm;
/** Transposes, reshapes and casts, which do not count as computing an operand. */
const VIEW_CALL = /^(?:(?:tl\.(?:trans|reshape|permute))?\()+/;
const VIEW_METHOD = /\.T\b|\.(?:to|trans|reshape|permute)\([^()]*(?:\([^()]*\)[^()]*)?\)/g;
const LOAD = /^[\w.]*load(?:_tensor_descriptor)?\(/;
const ARITHMETIC = /[-+*/&|^<>]/;
const MAX_CALLEES = 64;
const MAX_OPERAND_LENGTH = 2000;

/** @type {[keyof TileConfig, RegExp][]} */
const FEATURES = [
  ['tensorDescriptors', /_tensor_descriptor\(|_descriptor_load\(|(?<!\btl|\blanguage)\.load\(/],
  ['warpSpecialized', /\bwarp_specialize\s*=\s*True/],
  ['persistent', /^def \w*persistent|\bflatten\s*=\s*True/],
  ['scaled', /\btl\.dot_scaled\(/],
];

/** @type {Record<string, (shape: KernelShape) => boolean>} True for an operation's ordinary kernel. */
const SHAPE_TESTS = {
  matmul: ({ dotCount, hasLoop, computesOperand }) => dotCount === 1 && hasLoop && !computesOperand,
  attention: ({ dotCount, hasLoop }) => dotCount === 2 && hasLoop,
};

/** @param {string} code */
const listIdentifiers = (code) => [...new Set(code.match(/\b[a-z_]\w*/gi))];

/**
 * @param {string} code Without comments and docstrings.
 * @returns {JitFunction[]}
 */
function findJitFunctions(code) {
  const functions = [];
  let first;
  for (const { 1: indent, 2: decorator, index } of code.matchAll(DECORATOR)) {
    if (index < (functions.at(-1)?.end ?? 0)) continue;
    first ??= index;
    if (decorator !== 'jit') continue;
    const definition = /\bdef (\w+)/g;
    definition.lastIndex = index;
    const match = definition.exec(code);
    if (!match) break;
    const { 1: name, index: bodyStart } = match;
    const nextStatement = new RegExp(`[\\r\\n][ \\t]{0,${indent.length}}[^\\s)]|$`, 'g');
    nextStatement.lastIndex = bodyStart;
    const end = /** @type {RegExpExecArray} */ (nextStatement.exec(code)).index;
    const [decorators, body] = [code.slice(first, bodyStart), code.slice(bodyStart, end)];
    functions.push({ name, start: first, end, decorators, body });
    first = undefined;
  }
  return functions;
}

/**
 * The variable or load that `expression` is a view of, such as `a` for `tl.trans(a).to(half)`.
 * Undefined if `expression` computes a value.
 * @param {string} expression
 */
function findOperandSource(expression) {
  if (expression.length > MAX_OPERAND_LENGTH) return undefined;
  const compact = expression.replace(/\s/g, '');
  const tile = compact.replace(VIEW_CALL, '').replace(VIEW_METHOD, '');
  if (!LOAD.test(tile)) return /^(\w+)(?:,[\w,()[\]]*)?\)*$/.exec(tile)?.[1];
  // Arithmetic inside a load's brackets computes addresses, not values.
  const load = new SourceText(tile).readExpression(0, ARITHMETIC);
  return ARITHMETIC.test(tile.slice(load.length)) ? undefined : load;
}

/**
 * The shape of one function, without its callees.
 * @param {SourceText} source
 * @param {JitFunction} jitFunction
 * @returns {KernelShape}
 */
function getLocalShape(source, { body, end }) {
  const start = end - body.length;
  const operands = [...body.matchAll(DOT_CALL)].map(({ 0: call, index }) => {
    const first = source.readExpression(start + index + call.length, /,/);
    const second = source.readExpression(start + index + call.length + first.length + 1, /,/);
    return [first, second].map(findOperandSource);
  });
  const tiles = new Set(operands.flat());
  const isModified = [...body.matchAll(ASSIGNMENT)].some((match) => {
    const [prefix, name, operator] = match;
    if (!tiles.has(name)) return false;
    const value = source.readExpression(start + match.index + prefix.length, /[\r\n]/);
    const origin = findOperandSource(value);
    return Boolean(operator) || (origin !== name && !LOAD.test(origin ?? ''));
  });
  const usedFeatures = FEATURES.filter(([, pattern]) => pattern.test(body));
  return {
    dotCount: new Set(operands.map(String)).size,
    hasLoop: /^[ \t]*for\b/m.test(body),
    hasStore: /store\(|\.atomic_/.test(body),
    computesOperand: isModified || tiles.has(undefined),
    features: Object.fromEntries(usedFeatures.map(([key]) => [key, true])),
  };
}

/**
 * @param {KernelShape[]} shapes
 * @returns {KernelShape}
 */
const mergeShapes = (shapes) => ({
  dotCount: sumBy(shapes, ({ dotCount }) => dotCount),
  hasLoop: shapes.some(({ hasLoop }) => hasLoop),
  hasStore: shapes.some(({ hasStore }) => hasStore),
  computesOperand: shapes.some(({ computesOperand }) => computesOperand),
  features: shapes.reduce((merged, { features }) => Object.assign(merged, features), {}),
});

/**
 * Returns a function from a kernel's index to its shape, merged with its transitive callees'.
 * @param {SourceText} source
 * @param {JitFunction[]} functions
 * @returns {(kernelIndex: number) => KernelShape}
 */
function createShapeLookup(source, functions) {
  const byName = new Map(functions.map(({ name }, index) => [name, index]));
  const shapes = functions.map((jitFunction) => getLocalShape(source, jitFunction));
  const callees = functions.map(({ body }) =>
    listIdentifiers(body.slice(body.indexOf('('))).flatMap((name) => byName.get(name) ?? []),
  );
  return memoizeBy(Number, (kernelIndex) => {
    const reachable = new Set([kernelIndex]);
    for (const index of reachable) {
      if (reachable.size >= MAX_CALLEES) break;
      for (const callee of callees[index].slice(0, MAX_CALLEES)) reachable.add(callee);
    }
    return mergeShapes([...reachable].map((index) => shapes[index]));
  });
}

/**
 * Maps each identifier to the indexes of the texts that contain it.
 * @param {string[]} texts
 */
function indexByIdentifier(texts) {
  /** @type {Map<string, number[]>} */
  const indexes = new Map();
  for (const [index, text] of texts.entries()) {
    for (const name of listIdentifiers(text)) {
      if (!indexes.get(name)?.push(index)) indexes.set(name, [index]);
    }
  }
  return indexes;
}

/**
 * Returns a function from a span to its kernel's name and the config keys that the kernel implies.
 * @param {SourceText} source
 * @returns {(span: ConfigSpan) => { name?: string, getVariantKeys: (operation: string) => TileConfig }}
 */
export function createKernelLookup(source) {
  const code = source.code.replace(DOCSTRING, (text) => ' '.repeat(text.length));
  const functions = findJitFunctions(code);
  const getShape = createShapeLookup(source, functions);
  const definitions = functions.length ? [...code.matchAll(DEFINITION)] : [];
  const decorators = functions.map(({ decorators }) =>
    /autotune/.test(decorators) ? decorators : '',
  );
  const autotunedCount = decorators.filter(Boolean).length;
  const byDecorator = indexByIdentifier(decorators);
  const byBody = indexByIdentifier(functions.map(({ body }) => body));

  /**
   * The indexes of the kernel that contains `span`, else of those whose decorator names its list,
   * else of all that use its BLOCK_M parameter.
   * @param {ConfigSpan} span
   */
  function findKernels({ start, settings }) {
    const index = findLastIndexBefore(functions, start, (kernel) => kernel.start);
    if (start < functions[index]?.end) return [index];
    const definition = definitions[findLastIndexBefore(definitions, start, (match) => match.index)];
    const [blockMName = ''] = [...settings].find(([, { key }]) => key === 'blockM') ?? [];
    return byDecorator.get(definition?.[1] ?? definition?.[2]) ?? byBody.get(blockMName) ?? [];
  }

  /** @param {number[]} kernels */
  function describeKernels(kernels) {
    const shapes = kernels.map(getShape);
    // A list that several kernels share is for those that call tl.dot, if any does.
    const dotShapes = shapes.filter(({ dotCount }) => dotCount);
    const selected = dotShapes.length ? dotShapes : shapes.filter(({ hasStore }) => hasStore);
    const { features } = mergeShapes(selected);
    const unusual = Object.keys(SHAPE_TESTS).filter((key) => !selected.every(SHAPE_TESTS[key]));
    return {
      name: kernels.length === 1 && autotunedCount > 1 ? functions[kernels[0]].name : undefined,
      getVariantKeys: (/** @type {string} */ operation) =>
        unusual.includes(operation) ? { ...features, unusualLoop: true } : features,
    };
  }
  // A list of several kernels comes from one of the two maps, so its identity is a valid key.
  const getDescription = memoizeBy((list) => (list.length > 1 ? list : list[0]), describeKernels);
  return (span) => getDescription(findKernels(span));
}
