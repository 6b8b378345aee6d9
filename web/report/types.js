// The types that several modules of the report share.

/** @import { KernelRecord } from '../inspect/index.js' */
/** @import { Kernel } from '../lib/index.js' */

/** @typedef {Omit<KernelRecord, 'displayName'> & { displayName?: string | null }} PlainRecord */
/** @typedef {(record: PlainRecord) => string | null | undefined} NameGetter */

/**
 * Kernel keys. With `sharedIncludesStatic`, `dynamicShared` is the sum of both kinds, which is all
 * that a PyTorch trace records.
 * @typedef {Kernel & { sharedIncludesStatic?: boolean }} Launch
 */

/** @typedef {{ minOccupancy?: number, maxSpills?: number }} Budget `minOccupancy` is in percent. */

/**
 * @typedef {object} EntryFields
 * @property {string} match A query.
 * @property {Launch} launch
 * @property {Launch[]} [otherLaunches] Each overrides some keys of `launch`, and gives another row.
 * @property {boolean} [ignore]
 */
/** @typedef {EntryFields & Budget} Entry One of the config file's `kernels`. */
/** @typedef {{ devices?: string[], defaults: Kernel, kernels: Entry[] } & Budget} Settings A parsed config file. */

/**
 * @template T
 * @typedef {object} TableColumn
 * @property {string} key Also its name in a query.
 * @property {string} title
 * @property {string} [help] One sentence.
 * @property {boolean} [numeric] Aligned to the right.
 * @property {(row: T) => string} text
 * @property {(row: T) => number | null} [fraction] From 0 to 1, for a bar.
 * @property {(row: T) => number | null} [getValue] What a query compares, in the displayed unit.
 * @property {(row: T) => number | string | null} [getSortKey] The default is `getValue`, then `text`.
 */

export {};
