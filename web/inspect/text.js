// Decodes a file into one string, for the formats that read the entire text.
// Node's TextDecoder fails on more than 256 MB of UTF-16.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { createLimitError, MAX_STRING_BYTES } from './limits.js';
import { concatBytes } from './sources.js';

/** @import { Content } from './content.js' */

const SAMPLE_BYTES = 4096;
const LARGE_TEXT_BYTES = 16e6;
/** Every log and report matches this. */
const REGISTER_PATTERN = /\breg(?:isters|s\*|:|\/trd)|gpr/i;
/** The overlap between chunks, which exceeds any match of REGISTER_PATTERN. */
const OVERLAP_LENGTH = 16;

const utf8Decoder = new TextDecoder();

/** @param {Uint8Array} bytes Copied if they are in shared memory, which browsers do not decode. */
export const decodeUtf8 = (bytes) =>
  utf8Decoder.decode(bytes.buffer instanceof ArrayBuffer ? bytes : bytes.slice());

/** @param {Uint8Array} head */
export const hasUtf16Bom = ([first, second]) => [0xfffe, 0xfeff].includes((first << 8) | second);

/** @param {string} sample Text if at most a tenth of it is NUL or undecodable. */
const isText = (sample) => sample.replace(/[^\0\ufffd]/g, '').length * 10 <= sample.length;

/** @param {AsyncIterable<Uint8Array>} chunks */
async function mentionsRegisters(chunks) {
  let text = '';
  for await (const chunk of chunks) {
    // Without its NUL bytes, UTF-16 decodes as ASCII.
    text = text.slice(-OVERLAP_LENGTH) + decodeUtf8(chunk).replaceAll('\0', '');
    if (REGISTER_PATTERN.test(text)) return true;
  }
  return false;
}

/**
 * Concatenates a stream of unknown size, and throws once it exceeds MAX_STRING_BYTES.
 * @param {AsyncIterable<Uint8Array>} stream
 */
export async function drainStream(stream) {
  const chunks = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_STRING_BYTES) throw createLimitError('textTooLarge');
    chunks.push(chunk);
  }
  return concatBytes(chunks);
}

/**
 * Returns undefined for binary content.
 * @param {Content} content
 * @param {boolean} isOptional If set, it also returns undefined for large text that cannot be a
 *   report, such as a data set, without holding it in memory.
 */
export async function decodeContent({ head, size, chunks, getSource }, isOptional) {
  if (!isText(legacyHookDecode(head.subarray(0, SAMPLE_BYTES)))) return undefined;
  const isLarge = size === undefined || size > LARGE_TEXT_BYTES;
  if (isOptional && isLarge && !(await mentionsRegisters(chunks))) return undefined;
  if (size === undefined) return legacyHookDecode(await drainStream(chunks));
  if (size > MAX_STRING_BYTES) throw createLimitError('textTooLarge');
  return legacyHookDecode(await (await getSource()).read(0, size));
}
