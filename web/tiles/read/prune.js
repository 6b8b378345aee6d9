// Removes configs from a text, and leaves the rest of it unchanged.
import { findAppendStatement } from './config-spans.js';

/** @import { PruneResult } from '../types.js' */
/** @import { ConfigSpan } from './config-spans.js' */
/** @import { Expansion } from './expand.js' */
/** @import { SourceText } from './source-text.js' */

/** @typedef {{ start: number, end: number, text?: string }} Edit */
/** @typedef {{ span: ConfigSpan, expansion: Expansion, keepFlags: boolean[] }} Selection One flag per row. */

const KEY_BEFORE = /(?:"[^"\n]*"|'[^'\n]*'|\b\d+)\s*:\s*$/;
const ITEM_END = /\s*,[ \t]*|(?=\s*(?:[\]}]|$)|[ \t]*[\r\n](?!\s*(?:if|for)\b))/y;

/**
 * Deletes from `start` to `end`, or the entire lines if only whitespace and comments would remain.
 * @param {SourceText} source
 * @param {number} start
 * @param {number} end
 * @returns {Edit}
 */
function createDeletion(source, start, end) {
  const [lineStart, lineEnd] = [source.getLineStart(start), source.getLineEnd(end - 1)];
  const remainder = source.code.slice(lineStart, start) + source.code.slice(end, lineEnd);
  return /\S/.test(remainder) ? { start, end } : { start: lineStart, end: lineEnd };
}

/**
 * Deletes an item of a list or an object. Undefined for an argument or an assigned value.
 * @param {SourceText} source
 * @param {ConfigSpan} span
 * @returns {Edit | undefined}
 */
function createItemDeletion(source, { start, end, outer }) {
  const key = outer?.kind === '{' ? KEY_BEFORE.exec(source.getCodeBefore(start))?.[0] : '';
  if (key === undefined || outer?.kind === '(') return undefined;
  const itemStart = start - key.length;
  const isItem = outer
    ? /[[{,]$/.test(source.getCodeBefore(itemStart, 4000).trimEnd())
    : /(^|[\r\n,])[ \t\ufeff]*$/.test(source.getCodeBefore(itemStart));
  if (!isItem) return undefined;
  ITEM_END.lastIndex = end;
  const ending = ITEM_END.exec(source.code)?.[0];
  return ending === undefined ? undefined : createDeletion(source, itemStart, end + ending.length);
}

/**
 * The `if … not in …` that excludes the removed rows. Undefined if no loop variable identifies them.
 * @param {Selection} selection
 */
function formatExclusion({ expansion: { rows, loopNames }, keepFlags }) {
  /** @param {unknown[]} items */
  const formatTuple = (items) => (items.length > 1 ? `(${items.join(', ')})` : `${items}`);
  const tuples = rows.map(({ loopValues }) => formatTuple(loopValues));
  const dropped = new Set(tuples.filter((_, i) => !keepFlags[i]));
  if (!loopNames.length || tuples.some((tuple, i) => keepFlags[i] && dropped.has(tuple)))
    return undefined;
  return `if ${formatTuple(loopNames)} not in [${[...dropped].join(', ')}]`;
}

/**
 * Guards an append statement with a condition if some of its rows are kept, and else deletes it.
 * @param {SourceText} source
 * @param {Selection} selection
 * @param {{ start: number, end: number, indent: string }} statement
 * @returns {Edit | undefined}
 */
function createAppendEdit(source, selection, { start, end, indent }) {
  const lines = source.text.slice(start, end);
  const [lineBreak] = /\r?\n/.exec(source.text.slice(Math.max(0, start - 2), end)) ?? ['\n'];
  if (selection.keepFlags.includes(true)) {
    const condition = formatExclusion(selection);
    const indented = lines.replace(/^(?=.)/gm, indent.includes('\t') ? '\t' : '    ');
    return condition
      ? { start, end, text: `${indent}${condition}:${lineBreak}${indented}` }
      : undefined;
  }
  const opensBlock = source.getCodeBefore(start, 4000).trimEnd().endsWith(':');
  return { start, end, text: opensBlock ? `${indent}pass${lineBreak}` : '' };
}

/**
 * Adds a condition after the last clause of a comprehension.
 * @param {SourceText} source
 * @param {Selection} selection
 * @returns {Edit | undefined}
 */
function createComprehensionEdit(source, selection) {
  const { span } = selection;
  const { outer } = span;
  const condition = formatExclusion(selection);
  if (!outer || !condition) return undefined;
  const clauses = source.code.slice(span.end, outer.close).trimEnd();
  const [lineBreak] = /\r?\n[ \t]*(?=.*$)/.exec(clauses) ?? [' '];
  // After a line break, the condition goes below any comment on the last clause.
  const end = span.end + clauses.length;
  const comment =
    lineBreak === ' ' ? '' : /^[ \t]*#[^\r\n]*/.exec(source.text.slice(end, outer.close))?.[0];
  const position = end + (comment?.length ?? 0);
  return { start: position, end: position, text: lineBreak + condition };
}

/**
 * @param {SourceText} source
 * @param {Selection} selection
 * @param {Set<number>} sharedLines The numbers of the lines with more than one config.
 * @returns {Edit | undefined}
 */
function createEdit(source, selection, sharedLines) {
  const { span, expansion, keepFlags } = selection;
  if (expansion.isComprehension) return createComprehensionEdit(source, selection);
  const statement = findAppendStatement(source, span);
  if (statement) return createAppendEdit(source, selection, statement);
  if (keepFlags.includes(true) || span.form === 'mixed') return undefined;
  if (span.form !== 'lines') return createItemDeletion(source, span);
  // Only a log line can be deleted. In a program, these settings are arguments or assignments.
  const [first, last] = [span.start, span.end - 1];
  if ([first, last].some((position) => sharedLines.has(source.getLineNumber(position))))
    return undefined;
  const isArgument =
    source.getBracket(first) && !source.getCodeBefore(first, 600).includes('TritonTemplateCaller');
  if (isArgument || / = /.test(source.code.slice(first, last))) return undefined;
  return { start: source.getLineStart(first), end: source.getLineEnd(last) };
}

/**
 * JSON allows no trailing comma, so deleting the last item also deletes the comma before it.
 * @param {SourceText} source
 * @param {Edit[]} edits In source order.
 * @returns {Edit[]}
 */
function createCommaDeletions({ code }, edits) {
  return edits.flatMap((edit, index) => {
    const wasLast = /^\s*[\]}]/.test(code.slice(edit.end, edit.end + 200));
    if (edit.text || !wasLast || code.slice(edit.start, edit.end).trimEnd().endsWith(','))
      return [];
    let first = index;
    while (first && !/\S/.test(code.slice(edits[first - 1].end, edits[first].start))) first--;
    const start = edits[first - 1]?.end ?? 0;
    const prefix = code.slice(start, edits[first].start).trimEnd();
    const comma = start + prefix.length - 1;
    return prefix.endsWith(',') ? { start: comma, end: comma + 1 } : [];
  });
}

/**
 * @param {SourceText} source
 * @param {Selection[]} selections In source order.
 * @returns {PruneResult}
 */
export function pruneText(source, selections) {
  const lines = selections.map(({ span }) => source.getLineNumber(span.start));
  const sharedLines = new Set(lines.filter((line, i) => line === lines[i - 1]));
  /** @type {Edit[]} */
  const edits = [];
  const stuckLines = [];
  let removed = 0;
  for (const [i, selection] of selections.entries()) {
    if (!selection.keepFlags.includes(false)) continue;
    const edit = createEdit(source, selection, sharedLines);
    if (edit) {
      edits.push(edit);
      removed += selection.keepFlags.filter((keep) => !keep).length;
    } else {
      stuckLines.push(lines[i]);
    }
  }
  let [text, copiedLength] = ['', 0];
  const allEdits = [...edits, ...createCommaDeletions(source, edits)];
  for (const edit of allEdits.sort((a, b) => a.start - b.start)) {
    text += source.text.slice(copiedLength, edit.start) + (edit.text ?? '');
    copiedLength = edit.end;
  }
  return { text: text + source.text.slice(copiedLength), removed, stuckLines };
}
