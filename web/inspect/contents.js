// Reads strings, bytes and Blobs, with web workers for a large binary.
import { OccupancyError } from '../util/error.js';
import { getTypeTag } from '../util/format.js';
import { inspectFiles } from './inspection.js';
import { BlobSource, createBytesSource } from './sources.js';

/** @import { InspectOptions, InspectResult } from './types.js' */

/** @typedef {string | ArrayBufferLike | ArrayBufferView | Blob} Content */

/** @type {(content: any, isInCollection: boolean) => import('./input-file.js').FileEntry} */
function createFileEntry(content, isInCollection) {
  const type = getTypeTag(content);
  if (typeof content === 'string') {
    return { size: content.length, isInCollection, open: () => content };
  }
  if (type === 'Blob' || type === 'File') {
    const name = content.webkitRelativePath || content.name;
    return { name, size: content.size, isInCollection, open: () => new BlobSource(content) };
  }
  if (type.endsWith('ArrayBuffer')) return createFileEntry(new DataView(content), isInCollection);
  if (!ArrayBuffer.isView(content)) {
    const message = `input must be a string, bytes, a Blob or an array of them, not a value of type ${type}`;
    throw new OccupancyError('invalid-input', message);
  }
  const bytes = new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  return { size: bytes.length, isInCollection, open: () => createBytesSource(bytes) };
}

/**
 * In a collection, such as a directory, a file of unknown format produces no warning.
 * @param {{ content: Content, isInCollection: boolean }[]} inputs
 * @param {InspectOptions} options
 * @returns {Promise<InspectResult>}
 */
export function inspectContents(inputs, options) {
  const entries = inputs.map(({ content, isInCollection }) =>
    createFileEntry(content, isInCollection),
  );
  const platform = options.startWorker && {
    coreCount: globalThis.navigator?.hardwareConcurrency ?? 2,
    getFileHandle: (/** @type {unknown} */ source) => source instanceof BlobSource && source.blob,
    startWorker: options.startWorker,
  };
  return inspectFiles(() => entries, options, platform);
}
