// The flags of the command line, and their parsed values.
import { DEVICE_LIMITS } from '../web/lib/devices.js';
import { KEY_DESCRIPTIONS, parseKernelValue } from '../web/lib/messages/keys.js';
import { OccupancyError } from '../web/util/error.js';
import { formatList, quoteValue, toKebabCase } from '../web/util/format.js';
import { parseLimit } from '../web/util/parse.js';
import { createInputError } from './exit.js';

/** @import { DeviceInput, Kernel } from '../web/lib/index.js' */

/** @param {string} text Such as `multiProcessorCount=114` or `cluster-groups=18,18,16`. */
function parseOverride(text) {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name)
    throw createInputError(`${quoteValue(text)} is not a limit such as multiProcessorCount=114`);
  return parseLimit(name, value, DEVICE_LIMITS);
}

/** @extends {Map<string, string[]>} Each flag's values, in the order given. */
export class Flags extends Map {
  /**
   * The last value takes precedence, as in most commands.
   * @param {string} name
   */
  getText(name) {
    return this.get(name)?.at(-1);
  }

  /**
   * @template T
   * @param {string} name
   * @param {(text: string) => T} parse
   * @param {string} [text]
   */
  parse(name, parse, text = this.getText(name)) {
    try {
      return text === undefined ? undefined : parse(text);
    } catch (error) {
      throw error instanceof OccupancyError
        ? createInputError(`--${name}: ${error.message}`)
        : error;
    }
  }

  /**
   * @template {string} T
   * @param {string} name
   * @param {readonly T[]} choices The default first.
   */
  getChoice(name, choices) {
    const text = this.getText(name) ?? choices[0];
    const match = choices.find((choice) => choice === text.toLowerCase());
    if (match) return match;
    throw createInputError(
      `--${name} must be ${formatList(choices, 'or')}, not ${quoteValue(text)}`,
    );
  }

  /** @returns {Kernel} */
  get kernel() {
    const keys = Object.keys(KEY_DESCRIPTIONS).filter((key) => this.has(toKebabCase(key)));
    return Object.fromEntries(
      keys.map((key) => [key, this.parse(toKebabCase(key), (text) => parseKernelValue(key, text))]),
    );
  }

  /** @returns {DeviceInput[]} At least one. */
  get devices() {
    const names = this.get('device');
    if (!names)
      throw createInputError(
        'name a GPU, such as --device H100; "gpu-occupancy devices" lists them',
      );
    const limits = this.get('set')?.map((text) => this.parse('set', parseOverride, text) ?? []);
    return limits ? names.map((id) => ({ id, ...Object.fromEntries(limits) })) : names;
  }
}

/**
 * The parsed arguments that a subcommand receives.
 * @typedef {object} Request
 * @property {boolean} isNamed False if the command was inferred.
 * @property {string[]} positionals The arguments that are not flags.
 * @property {Flags} flags
 */
