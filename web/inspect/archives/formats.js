// The format table's rows for compressed files and archives.
import { inflateChunks } from '../streams.js';

/** @import { Format, Head } from '../job.js' */

/** @type {(magic: string, offset?: number) => (head: Head) => boolean} */
export const matchMagic =
  (magic, offset = 0) =>
  ({ bytes }) =>
    [...magic].every((character, index) => bytes[offset + index] === character.charCodeAt(0));

/**
 * @param {string} name
 * @param {string[]} magics
 * @param {(chunks: AsyncIterable<Uint8Array>, onCorrupt: () => void) => AsyncIterable<Uint8Array>} decompress
 * @returns {Format}
 */
const createCompressionFormat = (name, magics, decompress) => ({
  inputType: 'chunks',
  matches: (head) => magics.some((magic) => matchMagic(magic)(head)),
  read: (job, chunks) =>
    job.readStream(async function* () {
      const onCorrupt = () =>
        job.file.addWarning('damaged', `corrupt ${name} data; kernels after it are missing`);
      for await (const chunk of decompress(chunks, onCorrupt)) {
        job.countDecompressedBytes(chunk.length);
        yield chunk;
      }
    }),
});

/** pzstd's output starts with a skippable frame. */
const ZSTD_MAGICS = ['\x28\xb5\x2f\xfd', '\x50\x2a\x4d\x18'];

/** @type {Format[]} */
export const ARCHIVE_FORMATS = [
  createCompressionFormat('gzip', ['\x1f\x8b'], (chunks, onCorrupt) =>
    inflateChunks(chunks, 'gzip', onCorrupt),
  ),
  createCompressionFormat('zstd', ZSTD_MAGICS, async function* (chunks, onCorrupt) {
    yield* (await import('./zstd.js')).decompressZstd(chunks, onCorrupt);
  }),
  {
    inputType: 'chunks',
    matches: (head) => matchMagic('ustar', 257)(head) && head.bytes.subarray(0, 512).includes(0),
    read: async (job, chunks) => (await import('./tar.js')).readTar(job, chunks),
  },
  {
    inputType: 'source',
    matches: (head) => matchMagic('PK\x03\x04')(head) || matchMagic('PK\x05\x06')(head),
    read: async (job, source) => (await import('./zip.js')).readZip(job, source),
  },
];
