// A log, a binary, a profile or a directory of them, as a `FileInput` of the report pipeline.
import { inspectContents } from '../../../inspect/contents.js';
import { formatList, formatNumber } from '../../../util/format.js';

/** @import { InspectOptions, InspectResult } from '../../../inspect/index.js' */
/** @import { FileInput } from '../../../report/pipeline.js' */

/**
 * Pasted text, a file, or a directory with its files.
 * @typedef {{ name: string, content: string | File[], isDirectory: boolean }} Item
 */

/** The name of a worker that only reads parts of a large binary for another one. */
export const POOL_WORKER_NAME = 'pool';

const startWorker = () => new Worker(location.href, { type: 'module', name: POOL_WORKER_NAME });

export class Build {
  #items;
  #getOptions;
  /** @type {{ key: string, result: InspectResult } | undefined} The latest read for named devices. */
  #selection;
  /** @type {InspectResult | undefined} With the code for every target. */
  #complete;

  /**
   * @param {Item[]} items
   * @param {() => InspectOptions} getOptions The signal and the progress callback of a read.
   */
  constructor(items, getOptions) {
    this.#items = items;
    this.#getOptions = getOptions;
    const names = items.map(({ name }) => name);
    this.name =
      names.length > 3
        ? `${names[0]} and ${formatNumber(names.length - 1)} more`
        : formatList(names, 'and');
  }

  /** @type {FileInput['read']} */
  async read(devices) {
    this.#complete ??= await this.#inspectItems();
    if (!devices) return this.#complete;
    const key = JSON.stringify(devices);
    if (this.#selection?.key !== key)
      this.#selection = { key, result: await this.#inspectItems(devices) };
    return this.#selection.result;
  }

  /** @param {InspectOptions['device']} [device] */
  #inspectItems(device) {
    const contents = this.#items.flatMap(({ content, isDirectory }) =>
      [content].flat().map((each) => ({ content: each, isInCollection: isDirectory })),
    );
    return inspectContents(contents, { ...this.#getOptions(), device, startWorker });
  }

  /** @param {string} [file] */
  isNamed(file) {
    return (
      file === undefined ||
      this.#items.some(({ name, isDirectory }) => !isDirectory && name === file)
    );
  }
}
