// What was pasted, dropped or chosen, in a form that can be sent to the worker.
import { groupBy } from '../../util/collections.js';

/** @import { Input } from '../types.js' */
/** @import { Item } from './worker/build.js' */

/**
 * The files under an entry, each named by its path.
 * @param {FileSystemEntry} entry
 * @returns {Promise<File[]>}
 */
async function listFiles(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [renameFile(file, entry.fullPath.slice(1))];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const entries = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) return (await Promise.all(entries.map(listFiles))).flat();
    entries.push(...batch);
  }
}

/** @type {(file: File, name: string) => File} */
const renameFile = (file, name) => new File([file], name, { lastModified: file.lastModified });

/**
 * @param {Input} input
 * @returns {Promise<Item[]>}
 */
export async function toItems(input) {
  if (typeof input === 'string')
    return [{ name: 'pasted text', content: input, isDirectory: false }];
  const lists = await Promise.all(
    input.map((item) => {
      if (!(item instanceof File)) return listFiles(item);
      return item.webkitRelativePath ? renameFile(item, item.webkitRelativePath) : item;
    }),
  );
  const files = lists.flat();
  const getTopLevelName = (/** @type {File} */ { name }) => name.split('/')[0];
  const groups = groupBy(files, (file) => (file.name.includes('/') ? getTopLevelName(file) : file));
  return [...groups].map(([top, content]) => ({
    name: getTopLevelName(content[0]),
    content,
    isDirectory: typeof top === 'string',
  }));
}
