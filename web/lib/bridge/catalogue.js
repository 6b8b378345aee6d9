// Reads devices out of the C tables: by name, by catalogue entry, or with overrides.
import { checkInteger, createKeyError, createValueError } from '../../util/checks.js';
import { OccupancyError } from '../../util/error.js';
import { formatList, formatNumber, quoteValue } from '../../util/format.js';
import {
  BAD_LIMIT,
  DEVICE,
  MATCHES,
  MAX_COUNT,
  MAX_NAME,
  STATUS,
  TEXT,
  VENDOR,
} from './generated/layout.js';
import {
  DEVICE_SLOT,
  getFields,
  getPointer,
  initializeWasm,
  OUT_SLOT,
  REQUEST_SLOT,
  readInt64,
  readList,
  readRecord,
  readString,
  toNullable,
  wasm,
  words,
  writeField,
  writeString,
} from './memory.js';

/** @import { Device } from '../types.js' */

/**
 * A device's C record, and its public properties.
 * @typedef {{ record: Int32Array, properties: Device }} ResolvedDevice
 */

// These functions build a device in the request slot, so that DEVICE_SLOT stays valid.
const SLOT = REQUEST_SLOT;
const MATCHES_SLOT = SLOT + DEVICE.end;
const OVERRIDES_SLOT = MATCHES_SLOT;

export const LIMIT_FIELDS = getFields(DEVICE).filter(
  ([, offset]) => offset >= DEVICE.multiProcessorCount,
);

/**
 * @param {number} entry
 * @param {typeof TEXT[number]} text
 */
const readEntryText = (entry, text) => readString(wasm.occ_entry_text(entry, TEXT.indexOf(text)));

/**
 * An id is looked up as a name, so it normalizes a plus sign as the lookup does.
 * @param {string} name
 */
const toDeviceId = (name) =>
  name
    .toLowerCase()
    .replaceAll('+', 'plus-')
    .replace(/[^a-z\d.]+/g, '-')
    .replace(/^-|-$/g, '');

/**
 * @param {object} description
 * @returns {ResolvedDevice}
 */
function readDevice(description) {
  /** @type {[string, unknown][]} */
  const entries = [...Object.entries(description), ['edited', readInt64(SLOT + DEVICE.edited) > 0]];
  for (const [name, offset, length] of LIMIT_FIELDS) {
    const first = toNullable(readInt64(SLOT + offset));
    entries.push([name, length > 1 && first !== null ? readList(SLOT + offset, length) : first]);
  }
  return {
    record: words.slice(2 * SLOT, 2 * (SLOT + DEVICE.end)),
    properties: /** @type {Device} */ (Object.fromEntries(entries)),
  };
}

function readDescription() {
  const entry = readInt64(SLOT + DEVICE.entry);
  const [name, arch, family, status, sources, smCountSource, memorySource, note] = TEXT.map(
    (text) => readEntryText(entry, text),
  );
  const letter = readInt64(SLOT + DEVICE.targetSuffix);
  const suffix = letter > 0 ? String.fromCharCode(letter) : '';
  return {
    id: name === arch ? arch + suffix : toDeviceId(name),
    name: name + suffix,
    vendor: VENDOR[readInt64(SLOT + DEVICE.vendor)],
    arch,
    family,
    status,
    provisional: status === 'provisional',
    sources: sources.split(' '),
    smCountSource: smCountSource || null,
    memorySource: memorySource || null,
    note: note || null,
    wellKnown: !!wasm.occ_is_well_known(entry),
    candidates: null,
  };
}

/** @param {number} entry */
export function resolveEntry(entry) {
  wasm.occ_device_at(entry, getPointer(SLOT));
  return readDevice(readDescription());
}

/** @param {string[]} names */
export function formatCandidates(names) {
  const items = names.length > 13 ? [...names.slice(0, 12), `${names.length - 12} more`] : names;
  return `choose ${formatList(items, 'or')}`;
}

/** @param {string} name */
export function resolveName(name) {
  initializeWasm();
  const text = writeString(name.replaceAll('\0', ' '), MAX_NAME + 4);
  const status = STATUS[wasm.occ_find_device(text, getPointer(SLOT), getPointer(MATCHES_SLOT))];
  const { suggestion, entries, isVariant, nameStart, nameEnd } = readRecord(MATCHES, MATCHES_SLOT);
  if (status === 'unknownDevice') {
    const hint =
      suggestion < 0
        ? 'name a product (H100, MI300X, Arc B580) or an architecture (sm_90, gfx942, xe-hpc)'
        : `did you mean "${readEntryText(suggestion, 'name')}"?`;
    const reason = `unknown device ${quoteValue(name)}`;
    throw new OccupancyError('unknown-device', reason, 'device', hint);
  }
  if (entries.length === 1 && !isVariant) return readDevice(readDescription());

  const candidates = entries.map((entry) => readEntryText(entry, 'name'));
  if (status === 'ambiguousDevice') {
    const reason = `${quoteValue(name)} fits several architectures`;
    throw new OccupancyError('ambiguous-device', reason, 'device', formatCandidates(candidates));
  }
  // The input name, in the letter case of the first candidate.
  const [first] = candidates;
  const inputName = name.slice(nameStart, nameEnd);
  const displayName = inputName.trim().replace(/[a-z\d]+/gi, (token) => {
    const index = first.toLowerCase().indexOf(token.toLowerCase());
    return index < 0 ? token : first.slice(index, index + token.length);
  });
  return readDevice({
    ...readDescription(),
    id: toDeviceId(inputName),
    name: displayName,
    note: null,
    candidates: entries.length > 1 ? candidates : null,
  });
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {number} length
 */
function checkLimit(key, value, length) {
  if (value === null) return null;
  if (length === 1) return checkInteger(key, value);
  if (Array.isArray(value) && value.length <= length)
    return Array.from(value, (item) => checkInteger(key, item));
  throw createValueError(key, `a list of up to ${length} numbers`, value);
}

/**
 * The error for the `occ_bad_limit` in the output.
 * @type {(arch: string, overrides: Record<string, unknown>) => OccupancyError}
 */
function createLimitError(arch, overrides) {
  const { field, least: min, most: max } = readRecord(BAD_LIMIT, OUT_SLOT);
  const [[key, , length]] = getFields(DEVICE).filter(([, offset]) => offset === field);
  if (min < 0) return new OccupancyError('invalid-device', `${arch} has no ${key}`, key);
  const range = min === max ? min : `from ${min} to ${formatNumber(max)}`;
  const expected = length > 1 ? `a complete, ordered list of numbers ${range}` : range;
  // The invalid limit is not among the overrides if another override contradicts it.
  const value = overrides[key];
  const actual = value === undefined ? '' : `, not ${JSON.stringify(value)}`;
  return new OccupancyError('invalid-device', `${key} must be ${expected}${actual}`, key);
}

/**
 * @param {ResolvedDevice} base
 * @param {Record<string, unknown>} overrides
 * @returns {ResolvedDevice}
 */
export function resolveOverrides(base, overrides) {
  const original = /** @type {Record<string, unknown>} */ (base.properties);
  words.set(base.record, 2 * SLOT);
  wasm.occ_default_overrides(getPointer(OVERRIDES_SLOT));
  for (const [key, value] of Object.entries(overrides)) {
    if (!Object.hasOwn(original, key))
      throw createKeyError('device limit', key, Object.keys(original));
    if (key === 'vendor' && value != null && value !== original.vendor) {
      const message = `vendor is ${quoteValue(value)}, but the vendor of ${original.arch} is ${original.vendor}; give another arch`;
      throw new OccupancyError('invalid-device', message, key);
    }
    const [, offset, length] = LIMIT_FIELDS.find(([name]) => name === key) ?? [];
    if (!offset || !length || value === undefined) continue;
    // A total beyond 2^53 is only the rounded product of the axes, which C recomputes.
    if (key === 'maxBlocksPerGrid' && typeof value === 'number' && value > MAX_COUNT) continue;
    writeField(OVERRIDES_SLOT + offset, length, checkLimit(key, value, length));
  }
  if (wasm.occ_override_device(...[SLOT, OVERRIDES_SLOT, SLOT, OUT_SLOT].map(getPointer))) {
    throw createLimitError(base.properties.arch, overrides);
  }
  const resolved = readDevice(original);
  const { properties } = resolved;
  if (typeof overrides.name === 'string' && (overrides.arch || overrides.id)) {
    properties.name = overrides.name;
  }
  if (properties.multiProcessorCount !== original.multiProcessorCount) {
    properties.smCountSource = 'custom';
  }
  return resolved;
}

/** @type {ResolvedDevice | undefined} */
let currentDevice;

/**
 * Copies the device to DEVICE_SLOT, unless it is there already, and returns its pointer.
 * @param {ResolvedDevice} device
 */
export function writeDevice(device) {
  if (device !== currentDevice) words.set(device.record, 2 * DEVICE_SLOT);
  currentDevice = device;
  return getPointer(DEVICE_SLOT);
}
