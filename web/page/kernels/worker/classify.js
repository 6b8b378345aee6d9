// Classifies what the user pasted or dropped into a config file, baselines and builds.

import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isBaseline, parseBaseline } from '../../../report/baseline.js';
import { isSettings, parseSettings } from '../../../report/config.js';
import { OccupancyError } from '../../../util/error.js';
import { Build } from './build.js';

/** @import { InspectOptions } from '../../../inspect/index.js' */
/** @import { Baseline } from '../../../report/baseline.js' */
/** @import { Settings } from '../../../report/types.js' */
/** @import { Item } from './build.js' */

/** @typedef {Build | (Baseline & { name: string })} NamedInput */
/** @typedef {{ name: string, settings: Settings }} ConfigFile */

/** A baseline or a config file is recognized by its start, so a large trace is never read entirely. */
const HEAD_BYTES = 65_536;

/** @type {(item: Item, maxBytes?: number) => Promise<string>} */
async function readText({ content, isDirectory }, maxBytes) {
  if (typeof content === 'string') return content;
  return isDirectory
    ? ''
    : legacyHookDecode(new Uint8Array(await content[0].slice(0, maxBytes).arrayBuffer()));
}

/** @type {<T>(item: Item, parse: (text: string) => T) => Promise<T>} */
async function parseItem(item, parse) {
  try {
    return parse(await readText(item));
  } catch (error) {
    if (error instanceof OccupancyError) error.message = `${item.name}: ${error.message}`;
    throw error;
  }
}

/** @param {NamedInput} input */
const readRecords = async (input) =>
  'records' in input ? input.records : (await input.read()).kernels;

/**
 * Whether two inputs look like builds of one source: they share at least half of the smaller one's
 * kernels. A profile's launches do not count, since a profile supplies the launches of a build.
 * @param {[NamedInput, NamedInput]} inputs
 */
export async function areVersionsOfOneBuild(...inputs) {
  const kernelSets = [];
  for (const input of inputs) {
    const compiled = (await readRecords(input)).filter((record) => !record.grid);
    kernelSets.push(new Set(compiled.map(({ name, arch }) => `${name} ${arch}`)));
  }
  const [first, second] = kernelSets;
  const sharedCount = [...first].filter((key) => second.has(key)).length;
  return sharedCount > 0 && 2 * sharedCount >= Math.min(first.size, second.size);
}

/** @param {Item} item */
const getFileType = ({ name, isDirectory }) =>
  isDirectory ? '/' : (/\.\w+$/.exec(name)?.[0] ?? '');

/** @param {Item} item */
const getModifiedTime = ({ content }) =>
  typeof content === 'string'
    ? 0
    : content.reduce((latest, file) => Math.max(latest, file.lastModified), 0);

/**
 * Two files of one type, or two directories, with the same kernels are two builds, the older first.
 * @type {(items: Item[], getOptions: () => InspectOptions) => Promise<Build[]>}
 */
async function createBuilds(items, getOptions) {
  if (items.length === 2 && getFileType(items[0]) === getFileType(items[1])) {
    const [older, newer] = items
      .toSorted((a, b) => getModifiedTime(a) - getModifiedTime(b))
      .map((item) => new Build([item], getOptions));
    if (await areVersionsOfOneBuild(older, newer)) return [older, newer];
  }
  return items.length ? [new Build(items, getOptions)] : [];
}

/**
 * @param {Item[]} items
 * @param {() => InspectOptions} getOptions
 */
export async function classifyItems(items, getOptions) {
  /** @type {ConfigFile | undefined} */
  let config;
  const baselines = [];
  const others = [];
  for (const item of items) {
    const { name } = item;
    // `inspect` reports why a file cannot be read.
    const head = await readText(item, HEAD_BYTES).catch(() => '');
    if (isBaseline(head)) baselines.push({ name, ...(await parseItem(item, parseBaseline)) });
    else if (isSettings(head)) config = { name, settings: await parseItem(item, parseSettings) };
    else others.push(item);
  }
  return { config, baselines, builds: await createBuilds(others, getOptions) };
}
