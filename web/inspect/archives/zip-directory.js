// A zip file's central directory, as in section 4.3 of PKWARE's APPNOTE.TXT. Zip libraries return a
// member only as a stream, while random access and bounded memory require its byte range.
// These functions throw a RangeError for a corrupt structure, as a DataView does.
import { MAX_STRING_BYTES } from '../limits.js';
import { sliceSource } from '../sources.js';
import { decodeUtf8 } from '../text.js';

/** @import { Source } from '../sources.js' */

const LOCAL_HEADER = { signature: 0x04034b50, size: 30 };
const CENTRAL_HEADER = { signature: 0x02014b50, size: 46 };
const END_RECORD = { signature: 0x06054b50, size: 22 };
const ZIP64_LOCATOR = { signature: 0x07064b50, size: 20 };
const ZIP64_END_RECORD = { signature: 0x06064b50, size: 56 };
const MAX_TAIL_BYTES = ZIP64_LOCATOR.size + END_RECORD.size + 0xffff;
const ZIP64_EXTRA_ID = 1;
/** A 32-bit field with this value is stored in the ZIP64 extra field. */
const ZIP64_MARKER = 0xffffffff;

/** @type {(source: Source, offset: number, size: number) => Promise<DataView>} */
async function readView(source, offset, size) {
  if (offset + size > source.size || size > MAX_STRING_BYTES) throw new RangeError('out of bounds');
  const bytes = await source.read(offset, size);
  return new DataView(bytes.buffer, bytes.byteOffset, size);
}

/** @type {(view: DataView, offset: number) => number} */
const readUint64 = (view, offset) => Number(view.getBigUint64(offset, true));

/** @type {(view: DataView, offset: number, record: { signature: number }) => boolean} */
const hasSignature = (view, offset, { signature }) =>
  offset >= 0 && view.getUint32(offset, true) === signature;

/** @param {Source} source */
async function locateDirectory(source) {
  const tailSize = Math.min(source.size, MAX_TAIL_BYTES);
  const tail = await readView(source, source.size - tailSize, tailSize);
  // The end record is followed only by a comment, whose length is its last field.
  const lastOffset = tailSize - END_RECORD.size;
  let end = lastOffset;
  while (
    tail.getUint16(end + 20, true) !== lastOffset - end ||
    !hasSignature(tail, end, END_RECORD)
  ) {
    end--;
  }
  const locator = end - ZIP64_LOCATOR.size;
  if (!hasSignature(tail, locator, ZIP64_LOCATOR)) {
    if (tail.getUint16(end + 4, true)) throw new RangeError('multi-volume archive');
    const [size, offset] = [tail.getUint32(end + 12, true), tail.getUint32(end + 16, true)];
    return { entryCount: tail.getUint16(end + 10, true), size, offset };
  }
  const view = await readView(source, readUint64(tail, locator + 8), ZIP64_END_RECORD.size);
  if (!hasSignature(view, 0, ZIP64_END_RECORD)) throw new RangeError('no ZIP64 end record');
  const [entryCount, size, offset] = [32, 40, 48].map((field) => readUint64(view, field));
  return { entryCount, size, offset };
}

/** @type {(view: DataView, start: number, end: number) => number} The offset of its data. */
function findZip64Extra(view, start, end) {
  for (let field = start; field < end; field += 4 + view.getUint16(field + 2, true)) {
    if (view.getUint16(field, true) === ZIP64_EXTRA_ID) return field + 4;
  }
  throw new RangeError('no ZIP64 extra field');
}

/** @param {Source} source */
export async function readEntries(source) {
  const directory = await locateDirectory(source);
  const view = await readView(source, directory.offset, directory.size);
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  const entries = [];
  for (let header = 0; entries.length < directory.entryCount; ) {
    if (!hasSignature(view, header, CENTRAL_HEADER)) throw new RangeError('no central header');
    const nameStart = header + CENTRAL_HEADER.size;
    const extraStart = nameStart + view.getUint16(header + 28, true);
    const extraEnd = extraStart + view.getUint16(header + 30, true);
    let zip64Count = 0;
    const [size, compressedSize, headerOffset] = [24, 20, 42].map((field) => {
      const value = view.getUint32(header + field, true);
      if (value !== ZIP64_MARKER) return value;
      return readUint64(view, findZip64Extra(view, extraStart, extraEnd) + 8 * zip64Count++);
    });
    const name = decodeUtf8(bytes.subarray(nameStart, extraStart));
    const isEncrypted = Boolean(view.getUint16(header + 8, true) & 1);
    const method = view.getUint16(header + 10, true);
    entries.push({ name, isEncrypted, method, size, compressedSize, headerOffset });
    header = extraEnd + view.getUint16(header + 32, true);
  }
  return entries;
}

/** @type {(source: Source, entry: { headerOffset: number, compressedSize: number }) => Promise<Source>} */
export async function openEntryData(source, { headerOffset, compressedSize }) {
  const view = await readView(source, headerOffset, LOCAL_HEADER.size);
  const nameAndExtraSize = view.getUint16(26, true) + view.getUint16(28, true);
  const start = headerOffset + LOCAL_HEADER.size + nameAndExtraSize;
  if (!hasSignature(view, 0, LOCAL_HEADER) || start + compressedSize > source.size) {
    throw new RangeError('corrupt local header');
  }
  return sliceSource(source, start, compressedSize);
}
