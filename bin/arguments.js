// Splits the command line, and infers the subcommand.
import { parseArgs } from 'node:util';
import { formatList, quoteValue } from '../web/util/format.js';
import { findSimilarNames } from '../web/util/similar-names.js';
import { COMMANDS, KERNEL_OPTIONS, listOptions, SHORT_FLAGS } from './command-table.js';
import { createInputError } from './exit.js';
import { isStdinRedirected } from './files.js';
import { Flags } from './flags.js';

/** @import { CommandName, Options } from './command-table.js' */
/** @import { Request } from './flags.js' */

/** @typedef {Request & { command: CommandName }} CommandLine */

/** @type {Options} */
const GLOBAL_OPTIONS = { help: ['', ''], version: ['', ''] };

/** @type {Map<string, [name: string, value?: string]>} */
const FLAG_ALIASES = new Map([
  ['arch', ['device']],
  ['json', ['format', 'json']],
]);
for (const [name, [value]] of Object.entries(KERNEL_OPTIONS)) {
  if (!value) FLAG_ALIASES.set(`no-${name}`, [name, 'false']);
}

/** @type {(flag: string, known: string[]) => Error} */
function createFlagError(flag, knownOptions) {
  // An abbreviation such as --regs is similar to no flag, but its prefix is.
  const [names = []] = [flag, flag.slice(0, '--abc'.length)]
    .map((prefix) => findSimilarNames(prefix, knownOptions))
    .filter(({ length }) => length);
  const suggestions = names.map((name) => `--${name}`);
  const hint = suggestions.length
    ? `did you mean ${formatList(suggestions.slice(0, 4), 'or')}?`
    : 'see --help';
  return createInputError(`unknown option ${quoteValue(flag)}; ${hint}`);
}

/** @param {string[]} args */
function splitArguments(args) {
  // If two commands define one flag differently, the named command takes precedence.
  const commands = Object.entries(COMMANDS).sort(
    ([a], [b]) => Number(a === args[0]) - Number(b === args[0]),
  );
  /** @type {Options} */
  const knownOptions = Object.assign(
    {},
    GLOBAL_OPTIONS,
    ...commands.map(([, command]) => listOptions(command)),
  );
  /** @type {NonNullable<import('node:util').ParseArgsConfig['options']>} */
  const options = { arch: { type: 'string' } };
  for (const [name, [value]] of Object.entries(knownOptions)) {
    const short = SHORT_FLAGS[name];
    options[name] = { type: value ? 'string' : 'boolean', ...(short && { short }) };
  }
  // Strict parsing would reject values such as -registers, and its messages are for programmers.
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const flags = new Flags();
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const [name, implied] = FLAG_ALIASES.get(token.name) ?? [token.name];
    if (!Object.hasOwn(knownOptions, name))
      throw createFlagError(token.rawName, Object.keys(knownOptions));
    const [placeholder] = knownOptions[name];
    const value = implied ?? token.value ?? '';
    if (placeholder && (!value || (value.startsWith('--') && !token.inlineValue))) {
      throw createInputError(`--${name} needs a value: --${name} ${placeholder}`);
    }
    if (token.inlineValue && (implied || !placeholder))
      throw createInputError(`${token.rawName} takes no value`);
    flags.set(name, [...(flags.get(name) ?? []), value]);
  }
  return { positionals, flags };
}

/** @type {(command: CommandName, name: string) => boolean} */
const acceptsFlag = (command, name) =>
  name in GLOBAL_OPTIONS || name in listOptions(COMMANDS[command]);

/**
 * A command line that is valid for both is a report unless it gives a device and a block size. With a gate
 * it is always a report, so that a gate never passes without having read its input.
 * @param {string[]} positionals
 * @param {Flags} flags
 * @returns {CommandName}
 */
function inferCommand(positionals, flags) {
  if (positionals.length) return 'report';
  const flagNames = [...flags.keys()];
  if (flagNames.some((name) => acceptsFlag('calculate', name) && !acceptsFlag('report', name)))
    return 'calculate';
  if (flagNames.some((name) => !acceptsFlag('calculate', name)) || flags.has('min-occupancy'))
    return 'report';
  if (!flags.has('device')) return 'report';
  return flags.has('block-size') || !isStdinRedirected() ? 'calculate' : 'report';
}

/**
 * @param {string[]} args
 * @returns {CommandLine}
 */
export function parseCommandLine(args) {
  const { positionals, flags } = splitArguments(args);
  if (positionals[0] === 'help') flags.set('help', positionals.splice(0, 1));
  if (!args.length && process.stdin.isTTY) flags.set('help', []);
  const names = /** @type {CommandName[]} */ (Object.keys(COMMANDS));
  const named = names.find((name) => name === positionals[0]);
  if (named) positionals.shift();
  const command = named ?? inferCommand(positionals, flags);
  const request = { command, isNamed: Boolean(named), positionals, flags };
  if (flags.has('help')) return request;

  const unsupported = [...flags.keys()].find((name) => !acceptsFlag(command, name));
  if (unsupported) {
    const owners = names.filter((name) => acceptsFlag(name, unsupported)).map(quoteValue);
    const reason =
      !named && positionals.length ? `; ${quoteValue(positionals[0])} was taken as a path` : '';
    throw createInputError(
      `--${unsupported} is for ${formatList(owners, 'and')}, not for "${command}"${reason}`,
    );
  }
  if (positionals.length && !COMMANDS[command].hasPositionals) {
    throw createInputError(`"${command}" takes only options, not ${quoteValue(positionals[0])}`);
  }
  return request;
}
