// Traverses a binary's parts. The C parses each one; this loads and decompresses its bytes.
import { CODEC, PART_KIND } from './generated/layout.js';
import { createLimitError } from './limits.js';

/** @import { Part, Reader, ReaderDiagnostic } from './reader.js' */

/** @typedef {(part: Part) => unknown} Visitor It may be asynchronous. False skips the part. */

const HEADER_BYTES = 1024;
/** After this many images fail to decompress, the rest are skipped. */
const MAX_FAILURES = 1000;

/** @param {Part} part */
export const isImage = (part) => PART_KIND[part.kind] === 'image';

/**
 * @param {Reader} reader
 * @param {import('./sources.js').Source} source
 */
export function createBinaryWalker(reader, source) {
  /** @type {ReaderDiagnostic[]} One for each image that failed to decompress. */
  const failures = [];

  /**
   * Reads `root` and its nested parts, in file order.
   * @param {Part} root
   * @param {Visitor} visitPart
   * @param {boolean} [isDecompressed] Whether `root` is inside the decompression buffer.
   */
  async function walkPart(root, visitPart, isDecompressed = false) {
    const stack = [root];
    for (let part = stack.pop(); part; part = stack.pop()) {
      if ((await visitPart(part)) === false) continue;
      if (CODEC[part.codec] === 'zstd' || CODEC[part.codec] === 'zlib') {
        if (isDecompressed) throw createLimitError('nestedTooDeeply');
        if (failures.length < MAX_FAILURES) await walkCompressedPart(part, visitPart);
        continue;
      }
      const prefetchBytes = isImage(part) ? part.size : Math.min(part.size, HEADER_BYTES);
      if (!isDecompressed) await source.prefetch?.(part.offset, prefetchBytes);
      let children = reader.readPart(source, part, isDecompressed);
      while (!children) {
        await source.loadMissing?.();
        children = reader.readPart(source, part, isDecompressed);
      }
      for (const child of children.reverse()) stack.push(child);
    }
  }

  /** @type {(part: Part, visitPart: Visitor) => Promise<void>} */
  async function walkCompressedPart(part, visitPart) {
    await source.prefetch?.(part.offset, part.size);
    if (await reader.decompressionBuffer.decompressPart(source, part)) {
      const decompressed = { ...part, size: part.expandedSize, codec: 0, expandedSize: 0 };
      await walkPart(decompressed, visitPart, true);
    } else {
      failures.push({ kind: 'damaged', text: 'compressed image', position: part.offset });
    }
  }

  return { walkPart, getDiagnostics: () => [...reader.getDiagnostics(), ...failures] };
}
