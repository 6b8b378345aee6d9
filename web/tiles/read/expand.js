// Expands a span into the values of its configs, one row for each iteration of its loops.
import { quoteValue } from '../../util/format.js';
import { computeProduct } from '../sweep.js';
import { getSettingText } from './config-spans.js';

/** @import { CanonicalKey, ConfigSpan } from './config-spans.js' */
/** @import { Scope, Value } from './python.js' */

/** @typedef {Partial<Record<CanonicalKey, number>>} ConfigValues */

/**
 * @typedef {object} Expansion
 * @property {{ values: ConfigValues, loopValues: Value[] }[]} rows
 * @property {string[]} loopNames The loop variables that identify a row. It may be empty.
 * @property {boolean} isComprehension
 * @property {boolean} hasCondition The span has an `if` condition that was not evaluated.
 */

/**
 * Variables that vary together. Each row has one value for each of `names`.
 * @typedef {{ names: string[], rows: Value[][] }} Axis
 */

/**
 * @param {string[]} names
 * @param {Value | undefined} value
 * @returns {Axis | undefined}
 */
function createAxis(names, value) {
  if (value === undefined) return undefined;
  const rows = [value].flat().map((row) => [row].flat());
  const isFlat = rows.every((row) => row.length === names.length && !row.some(Array.isArray));
  return isFlat ? { names, rows } : undefined;
}

/** @param {string} expression */
const describeUnknown = (expression) => ({
  code: 'unknown-value',
  reason: `${quoteValue(expression)} cannot be evaluated`,
});

/**
 * @param {Scope} scope
 * @param {ConfigSpan} span
 * @returns {Expansion | { code: string, reason: string }} The latter if `span` cannot be read.
 */
export function expandSpan(scope, span) {
  if (span.end <= span.start) return { code: 'cut-off', reason: 'it has no closing bracket' };
  const hasTile =
    getSettingText(span, 'backwardBlock') ??
    (getSettingText(span, 'blockM') && getSettingText(span, 'blockN'));
  if (!hasTile) return { code: 'no-tile', reason: 'it does not specify both BLOCK_M and BLOCK_N' };

  const settings = [...span.settings.values()];
  const expressions = new Set(settings.map(({ value }) => value));
  const clauses = scope.findForClauses(span);
  const statements = [...expressions]
    .filter((name) => !clauses.some(({ names }) => names.includes(name)))
    .flatMap((name) => scope.findForStatement(name, span) ?? []);
  const loops = [...new Set([...clauses, ...statements])].filter(({ names }) =>
    names.some((name) => expressions.has(name)),
  );

  /** @type {Axis[]} */
  const axes = [];
  for (const { names, iterable } of loops) {
    const axis = createAxis(names, scope.evaluateExpression(iterable));
    if (!axis) return describeUnknown(iterable.trim());
    axes.push(axis);
  }
  const loopNames = axes.flatMap(({ names }) => names);
  // Two settings with the same list vary independently, so each gets an axis.
  for (const [name, { value }] of span.settings) {
    if (loopNames.includes(value)) continue;
    const axis = createAxis([`=${name}`], scope.evaluateExpression(value));
    if (!axis) return describeUnknown(value);
    axes.push(axis);
  }

  const names = axes.flatMap((axis) => axis.names);
  const columns = [...span.settings].map(([name, { value }]) =>
    names.indexOf(loopNames.includes(value) ? value : `=${name}`),
  );
  const { exclusions, hasCondition } = scope.findConditions(span);
  /** @param {Value[]} row */
  const isExcluded = (row) =>
    exclusions.some((rule) =>
      rule.rows.has(`${rule.names.map((name) => row[names.indexOf(name)])}`),
    );
  // A `for` statement's unused variables may belong to a loop that has already ended.
  const rowNames = loopNames.filter((name) => !statements.length || expressions.has(name));
  const rows = computeProduct(axes.map((axis) => axis.rows))
    .map((row) => row.flat())
    .filter((row) => !isExcluded(row))
    .map((row) => ({
      values: Object.fromEntries(settings.map(({ key }, i) => [key, row[columns[i]]])),
      loopValues: rowNames.map((name) => row[names.indexOf(name)]),
    }));
  return { rows, loopNames: rowNames, isComprehension: clauses.length > 0, hasCondition };
}
