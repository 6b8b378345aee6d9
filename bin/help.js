import { readFileSync } from 'node:fs';
import { COMMANDS, SHORT_FLAGS } from './command-table.js';
import { EXIT_CODES } from './exit.js';
import { wrapText } from './output/text.js';

/** @import { CommandLine } from './arguments.js' */
/** @import { Command, Option } from './command-table.js' */

const WIDTH = 80;

/** @type {(term: string, text: string, indent: number) => string[]} */
function formatEntry(term, text, indent) {
  const lines = wrapText(text, WIDTH - indent).map((line) => ' '.repeat(indent) + line);
  const start = `  ${term}  `;
  return start.length > indent
    ? [`  ${term}`, ...lines]
    : lines.with(0, start + lines[0].slice(start.length));
}

/** @param {[string, Option]} option */
function formatOption([name, [value, text]]) {
  const short = name in SHORT_FLAGS ? `-${SHORT_FLAGS[name]}, ` : '';
  return formatEntry(`${short}--${name} ${value}`.trim(), text, 28);
}

/** @param {string[]} examples */
const formatExamples = (examples) => examples.map((example) => `  gpu-occupancy ${example}`);

const EXIT_LINES = [
  'Exit codes',
  `  ${EXIT_CODES.ok} done   ${EXIT_CODES.gateFailed} a gate failed   ${EXIT_CODES.badInput} bad options or input   ${EXIT_CODES.internalError} internal error`,
];

/** @param {Command} command */
const formatCommandHelp = ({ usage, summary, sections, examples }) => [
  [`Usage: gpu-occupancy ${usage}`],
  wrapText(`${summary}.`, WIDTH),
  ...Object.entries(sections).map(([heading, options]) => [
    heading,
    ...Object.entries(options).flatMap(formatOption),
  ]),
  ['Examples', ...formatExamples(examples)],
  EXIT_LINES,
];

const formatOverview = () => [
  wrapText(
    'Exact GPU occupancy for NVIDIA, AMD and Intel: how many blocks fit, what limits them, and what to change. It predicts residency, not speed.',
    WIDTH,
  ),
  ...Object.values(COMMANDS).map(({ usage, summary }) => [
    `gpu-occupancy ${usage}`,
    ...wrapText(`${summary}.`, WIDTH - 4).map((line) => `    ${line}`),
  ]),
  [
    'Examples',
    ...formatExamples(['--device H100 --block-size 128 --registers 168']),
    '  nvcc -c kernels.cu -arch=sm_90 -Xptxas -v 2>&1 | gpu-occupancy',
    ...formatExamples([
      'build/ --min-occupancy 50 --baseline occupancy.json',
      'build.log --no-spills --format markdown',
    ]),
  ],
  ["gpu-occupancy COMMAND --help lists a command's options; --version, the release."],
  EXIT_LINES,
];

/**
 * The lines that --help or --version prints.
 * @param {CommandLine} request
 * @returns {string[]}
 */
export function formatHelp({ command, isNamed, positionals, flags }) {
  if (!flags.has('help')) {
    const manifest = readFileSync(new URL('../package.json', import.meta.url), 'utf8');
    return [`${JSON.parse(manifest).version}\n`];
  }
  const isSpecific = isNamed || positionals.length > 0 || flags.size > 1;
  const paragraphs = isSpecific ? formatCommandHelp(COMMANDS[command]) : formatOverview();
  return [`${paragraphs.map((lines) => lines.join('\n')).join('\n\n')}\n`];
}
