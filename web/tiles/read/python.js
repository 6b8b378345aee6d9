// Evaluates the Python of autotune lists without running it: literals, lists, ranges, products,
// constants and loops. Any other expression evaluates to undefined.
import { groupBy, memoizeBy } from '../../util/collections.js';
import { checkConfigCount, computeProduct } from '../sweep.js';
import { findAppendStatement } from './config-spans.js';
import { findLastIndexBefore, SourceText } from './source-text.js';

/** @import { ConfigSpan } from './config-spans.js' */

/** @typedef {number | Value[]} Value True and False are 1 and 0. */
/** @typedef {{ names: string[], iterable: string, start: number }} Loop */

const LOOP = /\bfor[ \t(]+(\w+(?:, *\w+){0,15})[ \t)]+in\b/g;
const ASSIGNMENT = /^[ \t]*(\w+)(?: *: *[\w.[\]]+)? *=(?!=)/gm;
const EXCLUSION = /\bif \(?([\w, ]+)\)? not in /g;
const GUARD = /^[ \t]*if \(?[\w, ]+\)? not in .*:\s*$/;
const CLAUSE_END = /:|\b(?:for|if)\b/;
const MAX_EXPRESSION_LENGTH = 1 << 20;
const MAX_DEPTH = 8;

/**
 * @param {string} text
 * @param {RegExp} separator
 */
function splitOutsideBrackets(text, separator) {
  const source = new SourceText(text);
  const parts = [];
  for (let start = 0; start < text.length; ) {
    const part = source.readExpression(start, separator);
    parts.push(part.trim());
    start += part.length;
    start += separator.exec(text.slice(start, start + 8))?.[0].length ?? text.length;
  }
  return parts.filter(Boolean);
}

/** @param {string} text */
export function parseLiteral(text) {
  if (/^\d+(\.0*)?$/.test(text)) return Number(text);
  return /^(true|false)$/i.test(text) ? Number(/^t/i.test(text)) : undefined;
}

/** @param {Value[]} bounds */
function createRange(bounds) {
  const [first, end, step = 1] = (bounds.length > 1 ? bounds : [0, ...bounds]).map(Number);
  const length = Math.max(0, Math.ceil((end - first) / step));
  checkConfigCount(length);
  return Array.from({ length }, (_, i) => first + i * step);
}

/**
 * The range of the `if … not in …:` lines directly above the append statement of `span`, if any.
 * @param {SourceText} source
 * @param {ConfigSpan} span
 */
function findGuardRange(source, span) {
  const end = findAppendStatement(source, span)?.start ?? 0;
  let start = end;
  while (start) {
    const previousLineStart = source.getLineStart(start - 1);
    if (!GUARD.test(source.code.slice(previousLineStart, start))) break;
    start = previousLineStart;
  }
  return { start, end };
}

/** The loops and assignments of a text. */
export class Scope {
  #source;
  /** @type {Loop[]} */
  #loops;
  #loopsByName;
  #assignments;
  #depth = 0;

  /** @param {SourceText} source */
  constructor(source) {
    this.#source = source;
    this.#loops = [...source.code.matchAll(LOOP)].map(({ 0: prefix, 1: names, index }) => ({
      names: names.split(/, */),
      iterable: source.readExpression(index + prefix.length, CLAUSE_END),
      start: index,
    }));
    const bindings = this.#loops.flatMap((loop) => loop.names.map((name) => ({ name, loop })));
    this.#loopsByName = groupBy(bindings, ({ name }) => name);
    // Inside brackets, `name=` is a keyword argument.
    const statements = [...source.code.matchAll(ASSIGNMENT)].filter(
      ({ index, 1: name, 0: prefix }) => !source.getBracket(index + prefix.indexOf(name)),
    );
    this.#assignments = groupBy(statements, ([, name]) => name);
  }

  /** The value is boxed, since memoizeBy cannot cache undefined. */
  #evaluateConstant = memoizeBy(String, (/** @type {string} */ name) => {
    const expressions = (this.#assignments.get(name) ?? []).map(({ 0: prefix, index }) =>
      this.#source.readExpression(index + prefix.length, /[\r\n]/),
    );
    return { value: this.#evaluateBranches(expressions) };
  });

  /**
   * @param {string} expression
   * @returns {Value | undefined}
   */
  evaluateExpression(expression) {
    const text = expression.trim();
    const literalValue = parseLiteral(text);
    if (literalValue !== undefined) return literalValue;
    if (this.#depth === MAX_DEPTH || text.length > MAX_EXPRESSION_LENGTH) return undefined;
    this.#depth++;
    const value = /^\w+$/.test(text)
      ? this.#evaluateConstant(text).value
      : this.#evaluateCompound(text);
    this.#depth--;
    return value;
  }

  /**
   * The union of the values of `expressions`, since the conditions between them are not evaluated.
   * @param {string[]} expressions
   * @returns {Value | undefined}
   */
  #evaluateBranches(expressions) {
    const branches = expressions.map((text) => this.evaluateExpression(text));
    if (!branches.length || branches.includes(undefined)) return undefined;
    const values = [...new Set(/** @type {Value[]} */ (branches).flat())];
    return values.length === 1 && !Array.isArray(branches[0]) ? values[0] : values;
  }

  /**
   * @param {string} text
   * @returns {Value | undefined}
   */
  #evaluateCompound(text) {
    const clauses = /\belse\b/.test(text) ? splitOutsideBrackets(text, /\b(?:if|else)\b/) : [];
    const branches = clauses.filter((_, i) => i % 2 === 0);
    if (branches.length > 1) return this.#evaluateBranches(branches);

    const terms = text.includes('+') ? splitOutsideBrackets(text, /\+/) : [];
    if (terms.length > 1) {
      const lists = terms.map((term) => this.evaluateExpression(term));
      return lists.every(Array.isArray) ? lists.flat() : undefined;
    }

    const [, callee, opener, inside] = /^(?:itertools\.)?(\w*)([([])(.*)[)\]]$/s.exec(text) ?? [];
    if (!opener) return undefined;
    const parts = splitOutsideBrackets(inside, /,/).map((part) => this.evaluateExpression(part));
    // A bracket that closes early, as in `[1] * [2]`, means that this is not one list.
    if (parts.includes(undefined) || new SourceText(inside).readExpression(0, /$/) !== inside)
      return undefined;
    const items = /** @type {Value[]} */ (parts);
    if (callee === 'range') return createRange(items);
    if (callee === 'product') return computeProduct(items.map((item) => [item].flat()));
    if (callee) return undefined;
    return opener === '(' && items.length === 1 && !/,\s*$/.test(inside) ? items[0] : items;
  }

  /**
   * The `for` clauses that follow `span` in a comprehension.
   * @param {ConfigSpan} span
   */
  findForClauses({ end, outer }) {
    const clauses = [];
    const first = findLastIndexBefore(this.#loops, end - 1, ({ start }) => start) + 1;
    for (let i = first; outer && this.#loops[i]?.start <= outer.close; i++) {
      const { start } = this.#loops[i];
      // The first clause follows the span directly.
      if (!clauses.length && /[^\s\\]/.test(this.#source.code.slice(end, start))) break;
      if (this.#source.getBracket(start) === outer) clauses.push(this.#loops[i]);
    }
    return clauses;
  }

  /**
   * The last `for` statement before `span` that binds `name`.
   * @param {string} name
   * @param {ConfigSpan} span
   */
  findForStatement(name, { start }) {
    const bindings = this.#loopsByName.get(name) ?? [];
    const loop = bindings[findLastIndexBefore(bindings, start, ({ loop }) => loop.start)]?.loop;
    return loop && !this.#source.getBracket(loop.start) ? loop : undefined;
  }

  /**
   * The rows that the `not in` conditions of `span` exclude, and whether it has another condition.
   * @param {ConfigSpan} span
   */
  findConditions(span) {
    const source = this.#source;
    const { start, end } =
      span.outer && this.findForClauses(span).length
        ? { start: span.end, end: span.outer.close }
        : findGuardRange(source, span);
    const code = source.code.slice(start, end);
    const exclusions = [...code.matchAll(EXCLUSION)].flatMap(({ 0: prefix, 1: names, index }) => {
      const list = source.readExpression(start + index + prefix.length, CLAUSE_END);
      const rows = this.evaluateExpression(list);
      if (!Array.isArray(rows)) return [];
      return { names: names.split(/, */), rows: new Set(rows.map(String)) };
    });
    const conditions = [...code.matchAll(/\bif\b/g)].filter(
      ({ index }) => source.getBracket(start + index) === source.getBracket(start),
    );
    return { exclusions, hasCondition: conditions.length > exclusions.length };
  }
}
