import { OccupancyError } from '../util/error.js';
import { quoteValue } from '../util/format.js';
import { WasmInstance } from './wasm-instance.js';

/** With back references, a short name can demangle to gigabytes of text. */
const MAX_MEMORY_BYTES = 8 << 20;

/** @type {WasmInstance | undefined} */
let demangler;

/**
 * Demangles a C++ name. Any other name, or one whose result is too large, is returned unchanged.
 * @param {string} name
 * @returns {string}
 */
export function demangle(name) {
  if (typeof name !== 'string') {
    throw new OccupancyError('invalid-input', `name must be a string, not ${quoteValue(name)}`);
  }
  // With -rdc, nvcc prefixes a static kernel's name with a file identifier and its length.
  const [prefix, length] = /^__nv_static_(\d+)_/.exec(name) ?? [];
  const mangled = prefix ? name.slice(prefix.length + Number(length) + 1) : name;
  // The demangler also accepts types, and would turn a kernel named "f" into "float".
  if (!mangled.startsWith('_Z')) return name;
  demangler ??= new WasmInstance({ maxBytes: MAX_MEMORY_BYTES });
  try {
    const address = demangler.withString(mangled, demangler.exports.demangleName);
    if (!address) return name;
    const text = demangler.readString(address);
    demangler.exports.freeMemory(address);
    // A SYCL kernel's name is the typeinfo symbol of its type.
    return text.replace(/^typeinfo name for /, '');
  } catch {
    demangler = undefined; // A trap leaves its stack and heap in an invalid state.
    return name;
  }
}

/** @type {Map<string, string>} By mangled name, since a library repeats a name for each target. */
const displayNames = new Map();

/** Each call of `inspect` starts with this, which bounds the cache. */
export const clearDisplayNames = () => displayNames.clear();

/** The descriptor of a record's `displayName`. Sharing it keeps all records in one hidden class. */
export const DISPLAY_NAME = {
  enumerable: true,
  configurable: true,
  /** @this {{ name: string | null }} */
  get() {
    const { name } = this;
    if (!name) return name;
    if (!displayNames.has(name)) displayNames.set(name, demangle(name));
    return displayNames.get(name);
  },
  /** @param {string | null} value */
  set(value) {
    Object.defineProperty(this, 'displayName', { value, writable: true });
  },
};
