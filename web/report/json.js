// JSON files that people read, edit and merge.
import { OccupancyError } from '../util/error.js';
import { escapeControls } from '../util/escape.js';

/**
 * @param {string} text
 * @param {string} errorCode
 */
export function parseJson(text, errorCode) {
  try {
    return JSON.parse(text.replace(/^\ufeff/, ''));
  } catch (error) {
    const cause = /^<{7} /m.test(text)
      ? 'it has merge conflict markers'
      : /** @type {Error} */ (error).message;
    throw new OccupancyError(errorCode, `it is not valid JSON (${cause})`);
  }
}

/**
 * `JSON.stringify` leaves some terminal control characters unescaped.
 * @param {unknown} value
 */
export const formatJsonLine = (value) => escapeControls(JSON.stringify(value));

/** A list that is written with an item on each line, without holding all of its text in memory. */
export class JsonList {
  /**
   * @param {readonly any[]} items
   * @param {(item: any) => unknown} [toData]
   */
  constructor(items, toData = (item) => item) {
    this.items = items;
    this.toData = toData;
  }
}

/** @type {(value: unknown, indent: string) => Generator<string>} */
function* serializeValue(value, indent) {
  const inner = `${indent}  `;
  if (value instanceof JsonList) {
    yield '[';
    for (const [i, item] of value.items.entries())
      yield `${i ? ',' : ''}\n${inner}${formatJsonLine(value.toData(item))}`;
    yield value.items.length ? `\n${indent}]` : ']';
  } else if (Object.values(value ?? {}).some((field) => field instanceof JsonList)) {
    const fields = Object.entries(value ?? {}).filter(([, field]) => field !== undefined);
    for (const [i, [key, field]] of fields.entries()) {
      yield `${i ? ',' : '{'}\n${inner}"${key}": `;
      yield* serializeValue(field, inner);
    }
    yield `\n${indent}}`;
  } else {
    yield formatJsonLine(value);
  }
}

/**
 * The text of `object` in chunks. An object that holds a `JsonList` has a field on each line.
 * @param {object} object
 */
export function* serializeJson(object) {
  yield* serializeValue(object, '');
  yield '\n';
}
