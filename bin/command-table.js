// The subcommands and their options. The parser and the help read this table, and each command's code
// is loaded only when it runs.
import { getLaunchKeys } from '../web/lib/kernel.js';
import { KEY_DESCRIPTIONS } from '../web/lib/messages/keys.js';
import { TILE_SIZES, TILE_VARIANTS } from '../web/tiles/options.js';
import { toKebabCase } from '../web/util/format.js';

/** @import { Request } from './flags.js' */

/** @typedef {[value: string, help: string]} Option An empty `value` makes it a switch. */
/** @typedef {Record<string, Option>} Options */
/**
 * @typedef {object} Command
 * @property {string} usage
 * @property {string} summary
 * @property {boolean} [hasPositionals] Whether it has arguments other than flags.
 * @property {Record<string, Options>} sections Options, under their headings.
 * @property {string[]} examples
 * @property {() => Promise<{ run: (request: Request) => Promise<number> }>} load
 */

const PLACEHOLDERS = { count: 'N', bytes: 'BYTES', percent: 'PERCENT', extent: 'SIZE', flag: '' };

/** @type {Options} A flag for each kernel key. `--no-` before a switch turns it off. */
export const KERNEL_OPTIONS = Object.fromEntries(
  Object.entries(KEY_DESCRIPTIONS).map(([key, { type, help }]) => [
    toKebabCase(key),
    [PLACEHOLDERS[type], key === 'optIn' ? `${help}; --no-opt-in if not` : help],
  ]),
);

/** @type {Options} */
const DEVICE_OPTIONS = {
  device: ['NAME', 'A product or architecture: H100, "RTX 4090", sm_90, gfx942. Repeat to compare'],
  set: ['LIMIT=N', 'Change a limit of the device, such as multiProcessorCount=114'],
};

/** @type {Options} */
const OUTPUT_OPTIONS = { output: ['FILE', 'Write to a file instead of standard output'] };

/** @type {Options} */
const TABLE_OPTIONS = {
  format: ['FORMAT', 'table (default), json, markdown or csv'],
  ...OUTPUT_OPTIONS,
};

/** @type {Options} */
const SELECTION_OPTIONS = {
  device: ['NAME', 'Keep the code that this GPU loads, and calculate on it. Can be repeated'],
  filter: ['QUERY', 'Keep the rows that match, such as "gemm sm_90 registers>64 spills>0"'],
};

/** @type {Options} */
const CONFIG_OPTIONS = {
  config: ['FILE', 'The config file (default: gpu-occupancy.json, if there is one)'],
  'no-config': ['', 'Read no config file'],
};

/** @returns {Options} Not a constant, since the core must not start before the address space is checked. */
const listLaunchOptions = () =>
  Object.fromEntries(
    getLaunchKeys()
      .map(toKebabCase)
      .map((flag) => [flag, KERNEL_OPTIONS[flag]]),
  );

/** @type {Options} */
const BUDGET_OPTIONS = {
  'min-occupancy': ['PERCENT', 'Fail if a kernel is below this occupancy'],
  'no-spills': ['', 'Fail if a kernel spills registers'],
  'max-spills': ['N', 'Fail if a kernel spills more: bytes on NVIDIA, registers on AMD'],
  'allow-unknown': ['', 'Only warn about what a gate cannot evaluate'],
};

/** @type {Options} */
const LAYOUT_OPTIONS = {
  limit: ['N', 'Show N rows, or "all" (default: 50 in a terminal, else all)'],
  width: ['N', "Fit the table to N columns (default: the terminal's)"],
  quiet: ['', 'Show only warnings and the verdict of the gate'],
};

/** @type {Record<string, string>} */
export const SHORT_FLAGS = {
  device: 'd',
  'block-size': 'b',
  registers: 'r',
  format: 'f',
  output: 'o',
  quiet: 'q',
  help: 'h',
  version: 'v',
};

/**
 * @param {Command} command
 * @returns {Options}
 */
export const listOptions = ({ sections }) => Object.assign({}, ...Object.values(sections));

/** @type {Command} */
const calculate = {
  usage: '[calculate] --device NAME [options]',
  summary: 'One kernel: its occupancy, what limits it, and what to change',
  sections: {
    Device: DEVICE_OPTIONS,
    'Kernel (with no block size, one is recommended)': KERNEL_OPTIONS,
    Launch: {
      items: ['SIZE', 'Plan a grid with one thread per item, such as 1e6 or 1920x1080'],
      grid: ['SIZE', 'Check and plan this grid, in blocks'],
      cooperative: ['', 'The launch is cooperative'],
      'non-portable-cluster': ['', 'Opted in to clusters above the portable size, as is assumed'],
      'no-non-portable-cluster': ['', 'Not opted in, so a larger cluster fails'],
    },
    Gate: {
      'min-occupancy': ['PERCENT', 'Fail below this occupancy, or if the launch would fail'],
    },
    Output: { format: ['FORMAT', 'text (default) or json'], ...OUTPUT_OPTIONS },
  },
  examples: [
    '-d H100 --block-size 128 --registers 168 --dynamic-shared 49k',
    '--device MI300X --registers 96 --items 1e6',
  ],
  load: () => import('./commands/calculate.js'),
};

/** @type {Command} */
const report = {
  usage: '[report] [options] PATH...',
  summary: 'Every kernel in build logs, binaries, profiles or directories; - is standard input',
  hasPositionals: true,
  sections: {
    'What to read': { ...SELECTION_OPTIONS, ...CONFIG_OPTIONS },
    get 'Where the input does not say'() {
      return listLaunchOptions();
    },
    Gate: {
      ...BUDGET_OPTIONS,
      baseline: [
        'FILE',
        'Fail if a kernel has a lower occupancy or more spills than in this baseline',
      ],
      'save-baseline': ['FILE', 'Write a baseline, unless a gate fails'],
      check: ['', 'Fail unless a flag or the config file enables the gate'],
    },
    Output: {
      ...TABLE_OPTIONS,
      summary: ['', 'Show a line for each template and target, or for each kernel of a profile'],
      details: ['', 'Show the notes on each row, and its code snippet'],
      sort: ['COLUMN', 'Such as name, registers or gain; -registers is descending'],
      ...LAYOUT_OPTIONS,
    },
  },
  examples: [
    'build/libkernels.so --device H100 --filter "occupancy<50"',
    'trace.json.gz build.log',
    'build.log --block-size 256 --min-occupancy 50 --no-spills',
  ],
  load: () => import('./commands/report.js'),
};

/** @type {Command} */
const diff = {
  usage: 'diff [options] OLD NEW',
  summary: 'What changed between two builds, profiles or baselines, regressions first',
  hasPositionals: true,
  sections: {
    'What to read': { ...SELECTION_OPTIONS, ...CONFIG_OPTIONS },
    get 'Where the input does not say'() {
      return listLaunchOptions();
    },
    'Gate, on NEW': {
      'no-regressions': ['', 'Fail if a kernel has a lower occupancy or more spills than in OLD'],
      ...BUDGET_OPTIONS,
    },
    Output: { ...TABLE_OPTIONS, ...LAYOUT_OPTIONS },
  },
  examples: ['diff main.log branch.log', 'diff occupancy.json build/ --format markdown'],
  load: () => import('./commands/diff.js'),
};

/** @type {Command} */
const init = {
  usage: 'init [options] PROFILE...',
  summary:
    'Writes gpu-occupancy.json from the launches in a profile; with a build beside it, only for that build',
  hasPositionals: true,
  sections: {
    Options: {
      ...SELECTION_OPTIONS,
      output: ['FILE', 'Write this file instead of gpu-occupancy.json; - is standard output'],
    },
  },
  examples: ['init report.ncu-rep', 'init trace.json.gz build.log'],
  load: () => import('./commands/init.js'),
};

/** @type {Command} */
const tiles = {
  usage: 'tiles [options] [PATH...]',
  summary: 'Which Triton configs fit which GPUs, or what an "out of resource" error means',
  hasPositionals: true,
  sections: {
    'Device (default: five common GPUs)': DEVICE_OPTIONS,
    Kernel: {
      type: ['TYPE', 'Of the inputs: fp16 (default), bf16, fp32, fp8 or int8'],
      variant: ['NAME', `${Object.keys(TILE_VARIANTS).join(', ')}. Can be repeated`],
    },
    'Values to sweep, such as 64,128 (with a PATH, only --head-dim)': Object.fromEntries(
      Object.entries(TILE_SIZES).map(([key, [, help]]) => [toKebabCase(key), ['LIST', help]]),
    ),
    Gate: {
      check: ['', 'Fail if a config does not fit a named device'],
      'allow-unknown': ['', 'Only warn about estimates, and configs that cannot be evaluated'],
    },
    Output: {
      prune: ['', 'Print the input without the configs that do not fit every device'],
      ...TABLE_OPTIONS,
    },
  },
  examples: [
    'tiles matmul.py -d "RTX 4090" -d MI300X --check',
    'tiles --block-m 64,128 --block-n 128,256 --block-k 64',
    'tiles error.txt',
  ],
  load: () => import('./commands/tiles.js'),
};

/** @type {Command} */
const gpus = {
  usage: 'gpus [options] [PATH...] [WORD...]',
  summary: 'Which GPUs can run a kernel: all, or those whose vendor, family or name has a word',
  hasPositionals: true,
  sections: {
    'Kernel (with no block size, each GPU gets its recommended one)': KERNEL_OPTIONS,
    'The kernel in a log, a binary or a profile': {
      filter: SELECTION_OPTIONS.filter,
      ...CONFIG_OPTIONS,
    },
    Output: TABLE_OPTIONS,
  },
  examples: [
    'gpus --block-size 256 --registers 168 --dynamic-shared 128k',
    'gpus kernels.o --filter gemm --dynamic-shared 96k',
    'gpus nvidia --cluster-size 2',
  ],
  load: () => import('./commands/gpus.js'),
};

/** @type {Command} */
const registers = {
  usage: 'registers --device NAME [options] COUNT...',
  summary: "Whether a setmaxnreg split fits, given each warpgroup's registers",
  hasPositionals: true,
  sections: {
    Device: DEVICE_OPTIONS,
    Kernel: {
      'block-size': ['SIZE', 'Threads per block (default: 128 for each count)'],
      registers: [KERNEL_OPTIONS.registers[0], 'What the compiler reports (default: all that fit)'],
    },
    Output: { format: ['FORMAT', 'text (default) or json'], ...OUTPUT_OPTIONS },
  },
  examples: ['registers -d H100 40,232,232', 'registers -d B200 --block-size 512 32'],
  load: () => import('./commands/registers.js'),
};

/** @type {Command} */
const devices = {
  usage: 'devices [options] [WORD...]',
  summary: 'The known GPUs, or those whose name, vendor or architecture has every word',
  hasPositionals: true,
  sections: {
    Options: { architectures: ['', 'List architectures instead of products'], ...TABLE_OPTIONS },
  },
  examples: ['devices h100', 'devices --architectures amd'],
  load: () => import('./commands/devices.js'),
};

/** @type {Command} */
const svg = {
  usage: 'svg --device NAME [options]',
  summary: 'A chart of occupancy; with several devices, a comparison',
  sections: {
    Chart: {
      over: ['KEY', 'The axis: block-size (default), registers, dynamic-shared, ...'],
      'heat-map': ['', 'Draw a heat map instead of a curve'],
      theme: ['THEME', 'auto (default), light or dark'],
      width: ['PIXELS', 'Width of the image'],
      height: ['PIXELS', 'Height of the image'],
      ...OUTPUT_OPTIONS,
    },
    Device: DEVICE_OPTIONS,
    Kernel: KERNEL_OPTIONS,
  },
  examples: ['svg --device H100 --block-size 256 --registers 64 -o chart.svg'],
  load: () => import('./commands/svg.js'),
};

export const COMMANDS = { calculate, report, diff, init, tiles, gpus, registers, devices, svg };

/** @typedef {keyof typeof COMMANDS} CommandName */
