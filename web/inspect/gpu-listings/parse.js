// Parses the output of deviceQuery, rocminfo and nvidia-smi. No pattern is anchored to the start of
// a line, so that log prefixes and quoting are ignored.
import { groupBy } from '../../util/collections.js';

/**
 * @typedef {object} ParsedGpu
 * @property {string} [name]
 * @property {string} [arch]
 * @property {number} [multiProcessorCount]
 * @property {boolean} [isPartitioned] MIG is enabled, and the listing omits the SM counts.
 */

// biome-ignore lint/suspicious/noControlCharactersInRegex: rocminfo colours some of its lines
const ANSI_ESCAPES = /\x1b\[[\d;]*[A-Za-z]/g;

/** @param {string} text */
const normalizeText = (text) =>
  text.replace(ANSI_ESCAPES, '').replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');

/** @type {(text: string, pattern: RegExp) => string | undefined} */
const findCapture = (text, pattern) => pattern.exec(text)?.[1].trim() || undefined;

/** @param {string | undefined} digits */
const parseCount = (digits) => Number(digits) || undefined;

/** @param {string | undefined} capability Such as 8.9. */
const toArch = (capability) => capability && `sm_${capability.replace(/\D/g, '')}`;

/**
 * Splits `text` at each match of `start`. A log may repeat a listing, so sections are deduplicated by
 * the first capture group.
 * @type {(text: string, start: RegExp) => string[]}
 */
function splitSections(text, start) {
  const starts = [...text.matchAll(start)];
  /** @type {Map<string | number, string>} */
  const sections = new Map();
  for (const [position, { index, 1: id = position }] of starts.entries()) {
    if (!sections.has(id)) sections.set(id, text.slice(index, starts[position + 1]?.index));
  }
  return [...sections.values()];
}

/** @type {(text: string) => ParsedGpu[]} */
const parseDeviceQuery = (text) =>
  splitSections(text, /\bDevice (\d+: ["“][^"”\n]{1,200})/g)
    .map((section) => ({
      name: findCapture(section, /^Device \d+: ["“]([^"”\n]{1,200})/),
      arch: toArch(
        findCapture(section, /CUDA Capability Major\/Minor version number:\s*(\d{1,2}\.\d)/),
      ),
      multiProcessorCount: parseCount(findCapture(section, /\( *(\d{1,5})\) Multiprocessors/)),
    }))
    .filter(({ arch }) => arch);

/**
 * CPUs are agents too, and have compute units. A GPU's name is its target. Output that was
 * filtered by grep has no agent headings.
 * @type {(text: string) => ParsedGpu[]}
 */
const parseRocminfo = (text) =>
  splitSections(text, /\bAgent (\d+)[ \t]*$/gm)
    .concat(/\bAgent \d+[ \t]*$/m.test(text) ? [] : splitSections(text, /\bName:[ \t]+gfx/g))
    .map((section) => ({
      name: findCapture(section, /Marketing Name:([^\n]{0,200})/),
      arch: findCapture(section, /\bName:[ \t]+(gfx[\da-f]{3,4})\b/),
      multiProcessorCount: parseCount(findCapture(section, /Compute Unit:[ \t]+(\d{1,5})/)),
    }))
    .filter(({ arch, multiProcessorCount, name }) => arch && (multiProcessorCount || name));

const TABLE_ROW =
  /\| +(\d+) +(\S[^|\n]{0,60}?) +(?:On|Off|N\/A|WDDM|TCC|MCDM) *\| +(?:[\dA-F]{4,8}:[\dA-F]{2}:|N\/A)/gi;
const SLICE_ROW = /\| +(\d+) +(\d+ +\d+ +\d+) +\|[^|\n]{0,80}\| *(\d{1,4}) /g;

/**
 * With MIG, a program sees one slice, whose SM count is in a second table.
 * @type {(text: string) => ParsedGpu[]}
 */
function parseSmiTable(text) {
  // A log may repeat the table.
  const sliceRows = new Map(
    Array.from(text.matchAll(SLICE_ROW), (row) => [`${row[1]} ${row[2]}`, row]),
  );
  const slices = groupBy([...sliceRows.values()], ([, gpu]) => gpu);
  const rows = new Map(Array.from(text.matchAll(TABLE_ROW), ([, gpu, name]) => [gpu, name]));
  return [...rows].flatMap(
    ([gpu, name]) =>
      slices.get(gpu)?.map(([, , , count]) => ({ name, multiProcessorCount: Number(count) })) ?? {
        name,
      },
  );
}

/** @type {(text: string) => ParsedGpu[]} nvidia-smi -L */
const parseSmiList = (text) =>
  splitSections(text, /\bGPU (\d+: [^\n]{1,200}? \(UUID: GPU-[^)\n]{0,40})/g).map((section) => ({
    name: findCapture(section, /: (.*?) \(UUID/),
    isPartitioned: /\(UUID: MIG-/.test(section),
  }));

/** @type {(text: string) => ParsedGpu[]} nvidia-smi -q */
const parseSmiQuery = (text) =>
  splitSections(text, /\bGPU ([\dA-F]{4,8}:[\dA-F]{2}:[\dA-F]{2}\.\d)/gi)
    .map((section) => ({ section, name: findCapture(section, /Product Name +:([^\n]{1,200})/) }))
    .filter(({ name }) => name)
    .flatMap(({ section, name }) => {
      const slices = [...section.matchAll(/Multiprocessor count +: (\d{1,4})/gi)];
      if (!slices.length) return { name };
      return slices.map(([, count]) => ({ name, multiProcessorCount: Number(count) }));
    });

const NVIDIA_NAME = /\b(?:NVIDIA|Tesla|GeForce|Quadro) .*/;

/** @type {(text: string) => ParsedGpu[]} nvidia-smi --query-gpu=name,... with or without a header */
export function parseGpuNames(text) {
  const rows = normalizeText(text)
    .split('\n')
    .map((line) => line.replaceAll('"', '').split(/[,;\t]/));
  const isCapability = (/** @type {string} */ heading) => /compute_cap/i.test(heading);
  const column = rows.find((row) => row.some(isCapability))?.findIndex(isCapability) ?? -1;
  return rows.flatMap((row) => {
    const name = row.map((cell) => NVIDIA_NAME.exec(cell)?.[0].trim()).find(Boolean);
    return name ? { name, arch: toArch(row[column]?.match(/\b\d{1,2}\.\d(?= *$)/)?.[0]) } : [];
  });
}

/** The most detailed first, since a system report often has several listings. */
const NVIDIA_PARSERS = [parseDeviceQuery, parseSmiQuery, parseSmiList, parseSmiTable];

/** @type {(text: string) => ParsedGpu[]} */
export function parseListings(text) {
  const normalized = normalizeText(text);
  const nvidia = NVIDIA_PARSERS.map((parse) => parse(normalized)).filter((gpus) => gpus.length);
  const exact = nvidia.find((gpus) => gpus.every((gpu) => !gpu.isPartitioned));
  return [...(exact ?? nvidia[0] ?? []), ...parseRocminfo(normalized)];
}
