// The verdict on one kernel, as text for a terminal.
import { formatDeviceName, formatLimiters, STATUS_LABELS } from '../../web/lib/messages/outcome.js';
import { formatLimiter, getVendorTerms } from '../../web/lib/messages/terms.js';
import { getVolume } from '../../web/util/collections.js';
import {
  formatCount,
  formatList,
  formatNumber,
  formatPercent,
  formatWaves,
  toKebabCase,
} from '../../web/util/format.js';
import { formatValue } from '../../web/util/parse.js';
import { alignColumns, wrapText } from './text.js';

/** @import { recommendBlockSize } from '../../web/lib/block-size.js' */
/** @import { Limiter } from '../../web/lib/index.js' */
/** @import { VendorTerms } from '../../web/lib/messages/terms.js' */
/** @import { Device, Extent, Kernel, Verdict } from '../../web/lib/types.js' */

/** @typedef {Verdict & { device: Device, kernel: Kernel & { blockSize: Extent }, recommendation: ReturnType<typeof recommendBlockSize> | null }} Calculation */

/** @type {(calculation: Calculation, terms: VendorTerms) => Generator<string>} */
function* formatSummary({ device, kernel, status, result, recommendation }, terms) {
  const arch = device.name.startsWith(device.arch) ? '' : ` (${device.arch})`;
  const name = formatDeviceName({ ...device, name: device.name + arch });
  const limit = result.occupancy < 1 ? `, limited by ${formatLimiters(result, terms)}` : '';
  const blocks = `${formatCount(result.blocksPerSm, terms.block)} of ${formatCount(getVolume(kernel.blockSize), terms.thread)}`;
  if (status === 'launches') {
    yield `${name}: ${formatPercent(result.occupancy)} occupancy${limit}`;
    yield `${blocks} per ${terms.unit}, ${result.activeWarps} of ${result.maxWarps} ${terms.warp}s`;
  } else yield `${name}: ${STATUS_LABELS[status]}`;
  if (!recommendation) return;
  const { blockSize, reason } = recommendation;
  yield blockSize ? `The recommended size is ${blockSize}. ${reason}` : reason;
}

/** @type {(calculation: Calculation, terms: VendorTerms) => Generator<string[]>} */
function* listLimitRows({ status, result }, terms) {
  // The problems give the true cause, which a limit of 0 may not.
  if (status !== 'launches') return;
  const { limits, limiters, allocatedRegisters, allocatedShared } = result;
  /** @type {Partial<Record<Limiter, string>>} */
  const allocated = {
    registers: allocatedRegisters ? `${formatNumber(allocatedRegisters)} per ${terms.block}` : '',
    sharedMemory: `${formatNumber(allocatedShared)} B per ${terms.block}`,
  };
  for (const [key, blocks] of Object.entries(limits)) {
    if (blocks === null) continue;
    const limiter = /** @type {Limiter} */ (key);
    const marker = limiters.includes(limiter) ? '← limit' : '';
    yield [formatLimiter(limiter, terms), `${blocks}`, marker, allocated[limiter] ?? ''];
  }
}

/** @param {Calculation} calculation */
function getChangesHeading({ status, changes, nextStep }) {
  if (!nextStep) return 'Possible, but not advised';
  const goal = status === 'launches' ? 'To raise it' : 'To launch';
  return changes.length > 1 ? `${goal}, any one of` : goal;
}

/** @type {(calculation: Calculation, terms: VendorTerms) => Generator<string[]>} */
function* listPlanRows({ plan, kernel }, { block, thread }) {
  if (!plan) return;
  const { launches, waves, tailBlocks, maxClusters } = plan;
  const formatBlocks = (/** @type {number} */ count) => formatCount(count, block);
  const threads = `${formatValue(kernel.blockSize)} ${thread}s per ${block}`;
  yield ['grid', `${formatValue(plan.grid)}, with ${threads}`];
  if (launches > 1)
    yield ['launches', `${formatNumber(launches)}; the last is ${formatValue(plan.lastGrid)}`];
  if (waves !== null) {
    const resident = formatNumber(plan.residentBlocks);
    yield ['waves', `${formatWaves(waves)}: ${formatBlocks(plan.blocks)}, ${resident} at a time`];
    if (!plan.fillsDevice) {
      const capacity = formatBlocks(plan.residentBlocks);
      yield ['tail', `the grid never fills the device, which takes ${capacity}`];
    } else if (tailBlocks) {
      const sizes = [plan.noTailBelow, plan.noTailAbove].flatMap((n) => (n ? formatNumber(n) : []));
      yield ['tail', `${formatBlocks(tailBlocks)}; a grid of ${formatList(sizes, 'or')} has none`];
    }
    yield ['cooperative', `up to ${formatBlocks(plan.maxCooperativeBlocks)}`];
  }
  const bound = plan.clustersAreUpperBound ? 'at most ' : '';
  if (maxClusters !== null) yield ['clusters', `${bound}${formatNumber(maxClusters)} at a time`];
}

/** @type {(calculation: Calculation, width: number) => string} */
export function formatCalculation(calculation, width) {
  const terms = getVendorTerms(calculation.device, calculation.kernel);
  const { problems, requirements, cautions, changes, headroom, remarks } = calculation;
  /** @type {(item: { message: string, warning?: string | null }, snippets?: string[]) => string[]} */
  const formatItem = ({ message, warning }, snippets = []) => [
    ...wrapText(`  ${message}`, width, '    '),
    ...snippets.map((snippet) => `    ${snippet}`),
    ...(warning ? wrapText(`    ${warning}`, width, '    ') : []),
  ];
  /** @type {(rows: Iterable<string[]>, isNumeric?: boolean[]) => string[]} */
  const formatRows = (rows, isNumeric = []) =>
    alignColumns([...rows], isNumeric).map((line) => `  ${line}`);
  const sections = {
    Problems: problems.flatMap((problem) => formatItem(problem)),
    [`Limits, in ${terms.block}s per ${terms.unit}`]: formatRows(
      listLimitRows(calculation, terms),
      [false, true],
    ),
    Required: requirements.flatMap((requirement) => formatItem(requirement, [requirement.line])),
    Cautions: cautions.flatMap(({ key, message }) =>
      formatItem({ message: key ? `${message} (--${toKebabCase(key)})` : message }),
    ),
    Remarks: remarks.flatMap((remark) => formatItem(remark)),
    [getChangesHeading(calculation)]: changes.flatMap((change) => formatItem(change, change.code)),
    Headroom: headroom.flatMap((item) => formatItem(item)),
    Launch: formatRows(listPlanRows(calculation, terms)),
  };
  const summary = [...formatSummary(calculation, terms)].flatMap((line) => wrapText(line, width));
  const body = Object.entries(sections).flatMap(([heading, lines]) =>
    lines.length ? ['', heading, ...lines] : [],
  );
  return `${[...summary, ...body].join('\n')}\n`;
}
