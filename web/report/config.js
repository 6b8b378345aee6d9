// The config file: devices, and each kernel's launch, minimum, spill budget or exemption.
import { getDevice } from '../lib/devices.js';
import { KEY_DESCRIPTIONS, parseKernelValue } from '../lib/messages/keys.js';
import {
  checkExtent,
  checkFlag,
  checkInteger,
  checkObject,
  createKeyError,
  createValueError,
} from '../util/checks.js';
import { getVolume, groupBy } from '../util/collections.js';
import { OccupancyError, tryCall } from '../util/error.js';
import { formatList, quoteValue } from '../util/format.js';
import { parseBytes, parsePercent } from '../util/parse.js';
import { parseJson } from './json.js';
import { listKeys } from './kernel-keys.js';
import { validateQuery } from './query.js';

/** @import { Kernel, KernelKey } from '../lib/index.js' */
/** @import { Diagnostic } from '../util/diagnostic.js' */
/** @import { Row } from './row.js' */
/** @import { Budget, Entry, Launch, Settings } from './types.js' */

/** @typedef {(key: string, value: any) => unknown} FieldParser */

export const CONFIG_FILE_NAME = 'gpu-occupancy.json';

/**
 * Calls `parse`, and prefixes its error with `path`, the position in the file.
 * @template T
 * @param {string} path
 * @param {() => T} parse
 */
function parseAt(path, parse) {
  const result = tryCall(parse);
  if (result instanceof OccupancyError)
    throw new OccupancyError('invalid-settings', `${path}: ${result.message}`);
  return result;
}

/** @type {FieldParser} A value may be a string, as it would be typed after a flag. */
function parseKernelField(key, field) {
  const value =
    typeof field === 'string' && field ? parseAt(key, () => parseKernelValue(key, field)) : field;
  const { type } = KEY_DESCRIPTIONS[/** @type {KernelKey} */ (key)];
  if (type === 'extent') return checkExtent(key, value, 1);
  if (type === 'flag') return parseBoolean(key, value);
  if (type === 'percent' && value > 100) throw createValueError(key, 'from 0 to 100', value);
  return checkInteger(key, value);
}

/** @type {FieldParser} */
function parseString(key, value) {
  if (typeof value !== 'string') throw createValueError(key, 'text', value);
  return value;
}

/** @type {FieldParser} */
const parseBoolean = (key, value) => Boolean(checkFlag(key, value));

/** @type {(parseItem: (item: any) => unknown) => FieldParser} */
const createListParser = (parseItem) => (key, items) => {
  if (!Array.isArray(items)) throw createValueError(key, 'a list', items);
  return items.map((item, i) => parseAt(`${key}[${i}]`, () => parseItem(item)));
};

/** @type {(object: any, parsers: Record<string, FieldParser>) => any} */
function parseObject(object, parsers) {
  checkObject('it', object);
  const fields = Object.entries(object).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    fields.map(([key, value]) => {
      if (!Object.hasOwn(parsers, key)) throw createKeyError('key', key, Object.keys(parsers));
      if (value === null) throw createValueError(key, 'given a value or omitted', value);
      return [key, parsers[key](key, value)];
    }),
  );
}

const KERNEL_FIELDS = Object.fromEntries(
  Object.keys(KEY_DESCRIPTIONS).map((key) => [key, parseKernelField]),
);
const LAUNCH_FIELDS = { ...KERNEL_FIELDS, sharedIncludesStatic: parseBoolean };

/** @type {Record<keyof Budget, FieldParser>} */
const BUDGET_FIELDS = {
  minOccupancy: (key, value) =>
    parseAt(key, () => parsePercent(typeof value === 'string' ? value : JSON.stringify(value))),
  maxSpills: (key, value) =>
    checkInteger(key, typeof value === 'string' ? parseBytes(value) : value),
};

const ENTRY_FIELDS = {
  match: parseString,
  comment: parseString,
  ignore: parseBoolean,
  ...BUDGET_FIELDS,
  ...LAUNCH_FIELDS,
  otherLaunches: createListParser((launch) => parseObject(launch, LAUNCH_FIELDS)),
};

/** @type {(object: unknown) => Entry} */
function parseEntry(object) {
  const { match, comment, ignore, minOccupancy, maxSpills, otherLaunches, ...launch } = parseObject(
    object,
    ENTRY_FIELDS,
  );
  parseString('match', match);
  parseAt('match', () => validateQuery(match));
  return { match, ignore, minOccupancy, maxSpills, launch, otherLaunches };
}

const TOP_LEVEL_FIELDS = {
  $schema: parseString,
  comment: parseString,
  devices: createListParser((name) => getDevice(`${parseString('a device', name)}`) && name),
  ...BUDGET_FIELDS,
  ...KERNEL_FIELDS,
  kernels: createListParser(parseEntry),
};

/**
 * Validates and normalizes the keys of a kernel, on no particular device.
 * @type {(kernel: Kernel) => Kernel}
 */
export const parseKernelKeys = (kernel) => parseObject(kernel, KERNEL_FIELDS);

/**
 * @param {string | object} content The text of a config file, or its parsed JSON.
 * @returns {Settings}
 * @throws {OccupancyError} Naming the invalid key.
 */
export function parseSettings(content) {
  const object = typeof content === 'string' ? parseJson(content, 'invalid-settings') : content;
  const {
    $schema,
    comment,
    devices,
    minOccupancy,
    maxSpills,
    kernels = [],
    ...defaults
  } = parseObject(object, TOP_LEVEL_FIELDS);
  return {
    devices: devices?.length ? devices : undefined,
    minOccupancy,
    maxSpills,
    defaults,
    kernels,
  };
}

/**
 * Whether a text is meant as a config file, even an invalid one.
 * @param {string} content
 */
export function isSettings(content) {
  const [, firstKey] = /^\s*\{\s*"([$\w]+)"\s*:/.exec(content) ?? [];
  return (
    Object.hasOwn(TOP_LEVEL_FIELDS, firstKey) &&
    /"(?:devices|match|minOccupancy|maxSpills|blockSize)"\s*:/.test(content) &&
    !content.includes('"traceEvents"')
  );
}

/**
 * `sharedIncludesStatic` describes the size in its own launch, and not a later one.
 * @type {(earlier: Launch, later: Launch) => Launch}
 */
const overrideLaunch = (earlier, later) => ({
  ...earlier,
  ...(later.dynamicShared !== undefined && { sharedIncludesStatic: false }),
  ...later,
});

/**
 * The launches that a kernel's entries give it. Later entries take precedence.
 * @param {readonly Entry[]} entries
 * @returns {Launch[]} At least one.
 */
export function mergeLaunches(entries) {
  /** @type {Launch[]} */
  let launches = [{}];
  for (const { launch, otherLaunches } of entries) {
    launches = launches.map((earlier) => overrideLaunch(earlier, launch));
    const [first] = launches;
    if (otherLaunches)
      launches = [first, ...otherLaunches.map((other) => overrideLaunch(first, other))];
  }
  return launches;
}

/**
 * The keys of an entry for which a compiled kernel has another value.
 * @type {(entry: Entry, row: Row) => string[]}
 */
function findOverriddenKeys({ launch }, { launches, record }) {
  const compiled = /** @type {Kernel} */ (launches ? {} : record.kernel);
  return listKeys(launch).filter(
    (key) =>
      compiled[key] !== undefined && getVolume(compiled[key]) !== getVolume(launch[key] ?? 0),
  );
}

/**
 * A diagnostic for each entry that matches no row, or that a build overrides.
 * @param {readonly Row[]} rows All that `reportRows` made with these settings.
 * @param {Settings} settings
 * @returns {Diagnostic[]}
 */
export function settingsWarnings(rows, settings) {
  const uses = rows.flatMap((row) => row.entries.map((entry) => ({ row, entry })));
  const usesByEntry = groupBy(uses, ({ entry }) => entry);
  return settings.kernels.flatMap((entry) => {
    const matches = usesByEntry.get(entry);
    const row = matches?.find((use) => findOverriddenKeys(entry, use.row).length)?.row;
    if (matches && !row) return [];
    const predicate = row
      ? `is not used for ${formatList(findOverriddenKeys(entry, row), 'and')}, since the build has another value for ${quoteValue(row.shortName)}`
      : 'matches no kernel';
    const message = `the config file's entry ${quoteValue(entry.match)} ${predicate}`;
    return { code: 'unused-entry', severity: 'info', message };
  });
}
