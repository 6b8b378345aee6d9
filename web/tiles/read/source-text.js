// A text with an index of its brackets and lines, which is all the syntax that the reader needs.
import { memoizeBy } from '../../util/collections.js';

/** @typedef {{ open: number, close: number, kind: string, parent: Bracket | null }} Bracket */

/** A string literal, an ANSI color code or a comment. `#12` is a log prefix, not a comment. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: ANSI codes begin with ESC.
const TOKEN = /("[^"\n]*"|'[^'\n]*')|\x1b\[[\d;]*m|#(?!\d)[^\r\n]*/g;
/** @type {Record<string, string>} */
const OPENING_BRACKETS = { ')': '(', ']': '[', '}': '{' };

/** @type {(stop: string) => RegExp} */
const getDelimiterPattern = memoizeBy(String, (stop) => new RegExp(`[()[\\]{}]|${stop}|$`, 'g'));

/**
 * The index of the last item that starts at or before `position`, or -1.
 * @template T
 * @param {readonly T[]} items In ascending order of `getStart`.
 * @param {number} position
 * @param {(item: T) => number} getStart
 */
export function findLastIndexBefore(items, position, getStart) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (getStart(items[middle]) <= position) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export class SourceText {
  /** @type {{ start: number, bracket: Bracket | null }[]} The innermost bracket from `start` on. */
  #segments = [{ start: 0, bracket: null }];
  #lineStarts = [0];

  /** @param {string} text */
  constructor(text) {
    this.text = text;
    /** `text` with spaces for its comments and color codes, so that positions are equal in both. */
    this.code = text.replace(TOKEN, (match, string) => string ?? ' '.repeat(match.length));
    /** @type {Bracket | null} */
    let bracket = null;
    for (const { 0: delimiter, index } of this.code.matchAll(/[()[\]{}]|\r\n?|\n/g)) {
      if ('([{'.includes(delimiter)) {
        bracket = { open: index, close: -1, kind: delimiter, parent: bracket };
        this.#segments.push({ start: index, bracket });
      } else if (!OPENING_BRACKETS[delimiter]) {
        this.#lineStarts.push(index + delimiter.length);
      } else if (bracket?.kind === OPENING_BRACKETS[delimiter]) {
        bracket.close = index;
        bracket = bracket.parent;
        this.#segments.push({ start: index + 1, bracket });
      }
    }
  }

  /**
   * The innermost bracket around `position`. Its `close` is -1 if the text is truncated.
   * @param {number} position
   */
  getBracket(position) {
    const index = findLastIndexBefore(this.#segments, position, ({ start }) => start);
    return this.#segments[index].bracket;
  }

  /**
   * The first line is 1.
   * @param {number} position
   */
  getLineNumber(position) {
    return findLastIndexBefore(this.#lineStarts, position, (start) => start) + 1;
  }

  /** @param {number} position */
  getLineStart(position) {
    return this.#lineStarts[this.getLineNumber(position) - 1];
  }

  /** @param {number} position The result is past the line break that follows it. */
  getLineEnd(position) {
    return this.#lineStarts[this.getLineNumber(position)] ?? this.text.length;
  }

  /**
   * Up to `length` characters of `code` that end at `position`.
   * @param {number} position
   * @param {number} [length]
   */
  getCodeBefore(position, length = 200) {
    return this.code.slice(Math.max(0, position - length), position);
  }

  /**
   * The code from `start` to the first `stop` outside brackets, or to an unmatched closing bracket.
   * @param {number} start
   * @param {RegExp} stop
   */
  readExpression(start, stop) {
    const pattern = getDelimiterPattern(stop.source);
    pattern.lastIndex = start;
    for (;;) {
      const { 0: delimiter, index } = /** @type {RegExpExecArray} */ (pattern.exec(this.code));
      const close = /^[([{]$/.test(delimiter) ? (this.getBracket(index)?.close ?? -1) : -1;
      if (close < 0) return this.code.slice(start, index);
      pattern.lastIndex = close + 1;
    }
  }
}
