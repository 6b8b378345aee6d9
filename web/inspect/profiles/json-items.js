// A trace can exceed the maximum string length, and most of its events are CPU events. This scanner
// extracts the relevant objects, so that JSON.parse reads them one at a time.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { createLimitError, MAX_TRACE_BYTES } from '../limits.js';
import { concatBytes } from '../sources.js';
import { MALFORMED_JSON, TRUNCATED_PROFILE } from './messages.js';

const [QUOTE, BACKSLASH, NEWLINE, OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = Array.from(
  '"\\\n{}[]',
  (character) => character.charCodeAt(0),
);
const MAX_ITEM_BYTES = 1 << 26;
/** Includes the colon and whitespace after an array's key. */
const MAX_KEY_BYTES = 64;

/**
 * @typedef {object} ItemFilter
 * @property {string[]} keys The keys of the arrays to scan; '' for a top-level array.
 * @property {string[]} markers An item is skipped unless one of its keys or values is among these.
 */

/** Finds the objects of the selected arrays, at any depth, in chunked JSON. */
export class JsonItemScanner {
  #keys;
  #markers;
  #onItem;
  /** Brackets open inside the current item; 0 between items. */
  #depth = 0;
  #openArrayCount = 0;
  /** @type {string | undefined} The key of the selected array that is open. */
  #key;
  /** @type {Uint8Array} The last bytes of the previous chunk, where a key may have started. */
  #tail = new Uint8Array();
  #isInString = false;
  #isEscaped = false;
  /** @type {Uint8Array[]} The start of an item that continues in the next chunk. */
  #pendingChunks = [];
  #pendingBytes = 0;
  /** For each byte value, 1 if a marker starts with it. */
  #isMarkerInitial = new Uint8Array(256);

  /**
   * @param {ItemFilter} filter
   * @param {(json: Uint8Array, key: string) => void} onItem `json` is empty if the item exceeds
   *   MAX_ITEM_BYTES.
   */
  constructor({ keys, markers }, onItem) {
    this.#keys = keys;
    this.#markers = markers.map((marker) => new TextEncoder().encode(`${marker}"`));
    for (const marker of this.#markers) this.#isMarkerInitial[marker[0]] = 1;
    this.#onItem = onItem;
  }

  /** False if the JSON ends inside an array. */
  get isComplete() {
    return this.#openArrayCount === 0;
  }

  /** @type {(bytes: Uint8Array, start: number) => boolean} */
  #isMarkerAt(bytes, start) {
    return this.#markers.some((marker) => marker.every((byte, i) => bytes[start + i] === byte));
  }

  /** @type {(bytes: Uint8Array, end: number) => Uint8Array} */
  #getBytesBefore(bytes, end) {
    if (end >= MAX_KEY_BYTES) return bytes.subarray(end - MAX_KEY_BYTES, end);
    return concatBytes([this.#tail, bytes.subarray(0, end)]).subarray(-MAX_KEY_BYTES);
  }

  /** @type {(bytes: Uint8Array, index: number) => void} */
  #openArray(bytes, index) {
    const precedingText = String.fromCharCode.apply(
      null,
      /** @type {any} */ (this.#getBytesBefore(bytes, index)),
    );
    const [, key = this.#openArrayCount ? undefined : ''] =
      /"([^"]*)"\s*:\s*$/.exec(precedingText) ?? [];
    this.#key = this.#keys.find((selectedKey) => selectedKey === key);
    this.#openArrayCount++;
  }

  /** @param {Uint8Array} bytes */
  scanChunk(bytes) {
    const initials = this.#isMarkerInitial;
    let depth = this.#depth;
    let start = 0;
    // A marker can span two chunks, so an item that spans them is always emitted.
    let hasMarker = depth > 0;
    for (
      let i = this.#isInString ? this.#findStringEnd(bytes, +this.#isEscaped) + 1 : 0;
      i < bytes.length;
      i++
    ) {
      const byte = bytes[i];
      if (byte === QUOTE) {
        if (initials[bytes[i + 1]]) hasMarker ||= this.#isMarkerAt(bytes, i + 1);
        i = this.#findStringEnd(bytes, i + 1);
      } else if (byte < OPEN_ARRAY) {
        // Fast path for whitespace, digits and punctuation.
      } else if (depth > 0) {
        if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) depth++;
        else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --depth === 0 && hasMarker) {
          this.#emitItem(bytes.subarray(start, i + 1));
        }
      } else if (byte === OPEN_OBJECT && this.#key !== undefined) {
        depth = 1;
        start = i;
        hasMarker = false;
      } else if (byte === OPEN_ARRAY) {
        this.#openArray(bytes, i);
      } else if (byte === CLOSE_ARRAY) {
        this.#key = undefined;
        this.#openArrayCount--;
      }
    }
    this.#depth = depth;
    this.#tail = this.#getBytesBefore(bytes, bytes.length).slice();
    if (depth > 0 && this.#pendingBytes < MAX_ITEM_BYTES) {
      this.#pendingChunks.push(bytes.subarray(start));
      this.#pendingBytes += bytes.length - start;
    }
  }

  /**
   * The index of the closing quote, or the chunk's length. A line break also ends a string, because
   * some PyTorch versions do not escape the quotes in a name.
   * @type {(bytes: Uint8Array, start: number) => number}
   */
  #findStringEnd(bytes, start) {
    let i = start;
    for (; i < bytes.length; i++) {
      const byte = bytes[i];
      if (byte === QUOTE || byte === NEWLINE) break;
      if (byte === BACKSLASH) i++;
    }
    this.#isInString = i >= bytes.length;
    this.#isEscaped = i > bytes.length;
    return i;
  }

  /** @param {Uint8Array} end */
  #emitItem(end) {
    const start = this.#pendingChunks.splice(0);
    const fits = this.#pendingBytes < MAX_ITEM_BYTES;
    this.#pendingBytes = 0;
    const json = start.length && fits ? concatBytes([...start, end]) : end;
    this.#onItem(fits ? json : new Uint8Array(), this.#key ?? '');
  }
}

/**
 * @param {import('../job.js').Job} job
 * @param {AsyncIterable<Uint8Array> | Uint8Array[]} chunks The JSON, in UTF-8.
 * @param {ItemFilter} filter
 * @param {(item: any, key: string) => void} onItem
 */
export async function readJsonItems({ file }, chunks, filter, onItem) {
  const scanner = new JsonItemScanner(filter, (json, key) => {
    let item;
    try {
      item = JSON.parse(legacyHookDecode(json));
    } catch {
      file.addWarning('damaged', MALFORMED_JSON);
      return;
    }
    onItem(item, key);
  });
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_TRACE_BYTES) throw createLimitError('traceTooLarge');
    scanner.scanChunk(chunk);
  }
  if (!scanner.isComplete) file.addWarning('cut-off', TRUNCATED_PROFILE);
}
