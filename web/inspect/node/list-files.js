import { createReadStream, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { OccupancyError } from '../../util/error.js';
import { createBytesSource, ReadError } from '../sources.js';
import { drainStream } from '../text.js';
import { FileSource } from './file-source.js';

/** @import { FileEntry } from '../input-file.js' */

/** @type {(name: string, error: unknown) => FileEntry} */
const createUnreadableEntry = (name, error) => ({
  name,
  size: 0,
  isInCollection: true,
  open() {
    throw new ReadError(error);
  },
});

/**
 * Lists the files at and under `paths`, in name order. A file with several links, such as libx.so
 * and libx.so.1, is listed once.
 * @param {readonly string[]} paths
 */
export async function listFiles(paths) {
  /** @type {FileEntry[]} */
  const files = [];
  const visitedIds = new Set();

  /**
   * @param {Buffer} path In bytes, since a name on disk need not be UTF-8.
   * @param {string} name
   * @param {boolean} isInCollection
   */
  async function addPath(path, name, isInCollection) {
    const stats = statSync(path, { bigint: true, throwIfNoEntry: !isInCollection });
    if (!stats) return; // A dangling link.
    const fileId = stats.ino ? `${stats.dev}:${stats.ino}` : name;
    if (visitedIds.has(fileId)) return;
    visitedIds.add(fileId);
    const size = Number(stats.size);
    if (stats.isFile()) {
      files.push({ name, size, isInCollection, open: () => FileSource.open(path, size) });
    } else if (stats.isDirectory()) {
      for (const entry of readdirSync(path, 'buffer').sort(Buffer.compare)) {
        if (String(entry) === '.git') continue;
        const entryName = join(name, String(entry));
        await addPath(Buffer.concat([path, Buffer.from(sep), entry]), entryName, true).catch(
          (error) => files.push(createUnreadableEntry(entryName, error)),
        );
      }
    } else if (!isInCollection) {
      // A pipe, such as /dev/stdin or <(make), has no size and can be read only once.
      const source = createBytesSource(await drainStream(createReadStream(name)));
      files.push({ name, size: source.size, isInCollection, open: () => source });
    }
  }

  for (const path of paths) {
    await addPath(Buffer.from(path), path, false).catch((error) => {
      if (error instanceof OccupancyError) throw error;
      const cause = error.code === 'ENOENT' ? 'no such file or directory' : error.message;
      throw new OccupancyError('unreadable-path', `cannot read ${path}: ${cause}`);
    });
  }
  return files;
}
