// Formats the diagnoses of Triton's "out of resource" errors.
import { formatFamilyGroup, getVendorName } from '../lib/which-gpus/families.js';
import { groupBy } from '../util/collections.js';
import { formatList, formatNumber } from '../util/format.js';
import { TRITON_VERSION } from './fit.js';
import { formatAlternatives, formatConfig } from './format-config.js';

/** @import { GpuGroup } from '../lib/which-gpus/families.js' */
/** @import { Diagnosis } from './diagnose.js' */

/** @typedef {{ text: string, items?: string[], isHeading?: boolean }} Paragraph */

const RESOURCES = {
  sharedMemory: {
    noun: 'bytes of shared memory',
    unit: ' B',
    remedy: 'Lower num_stages, then halve BLOCK_K, then the larger of BLOCK_M and BLOCK_N.',
  },
  tensorMemory: {
    noun: 'columns of tensor memory',
    unit: ' columns',
    remedy:
      'Halve BLOCK_N or BLOCK_M. Tensor memory holds the accumulator, so BLOCK_K does not matter.',
  },
  threads: {
    noun: 'threads',
    unit: '',
    remedy: 'Lower num_warps. A warp has 64 threads on AMD Instinct GPUs, and 32 on most others.',
  },
};

/** @param {GpuGroup[]} groups */
const formatVendorLines = (groups) =>
  [...groupBy(groups, getVendorName)].map(
    ([vendor, members]) => `${vendor}: ${members.map(formatFamilyGroup).join('; ')}`,
  );

/** @param {Diagnosis} diagnosis */
function formatSummary({ resource, required, limit, over, kernelName, isHarmless }) {
  const { noun, unit } = RESOURCES[resource];
  const percent = limit && over >= limit / 100 ? ` (${Math.round((100 * over) / limit)}%)` : '';
  const recovery = isHarmless
    ? ' The autotuner skipped that candidate, which is not fatal if another one fits.'
    : '';
  return `${kernelName ?? 'The kernel'} needs ${formatNumber(required)} ${noun}, which is ${formatNumber(over)}${unit}${percent} over the limit of ${formatNumber(limit)}.${recovery}`;
}

/**
 * @param {Diagnosis} diagnosis
 * @param {Diagnosis} [previous] Its lists are not repeated.
 * @returns {Paragraph[]}
 */
function describeGpus(diagnosis, previous) {
  if (diagnosis.resource === 'threads') {
    const text = diagnosis.gpusWithRoom.length
      ? "That limit is the compiled kernel's own, which its registers set."
      : 'No GPU allows a larger block.';
    return [{ text }];
  }
  /** @type {(key: 'gpusWithLimit' | 'gpusWithRoom', text: string, emptyText: string) => Paragraph[]} */
  const describeList = (key, text, emptyText) => {
    const items = formatVendorLines(diagnosis[key]);
    if (previous && `${items}` === `${formatVendorLines(previous[key])}`) return [];
    return [items.length ? { text, items } : { text: emptyText }];
  };
  const roomText = 'That much would fit on these, although Triton allocates differently for each:';
  return [
    ...describeList('gpusWithLimit', 'These GPUs have that limit:', 'No known GPU has that limit.'),
    ...describeList('gpusWithRoom', roomText, 'No known GPU has that much.'),
  ];
}

/** @param {Diagnosis} diagnosis */
function formatAdvice({ resource, suspect: match, isHarmless }) {
  const { remedy, unit } = RESOURCES[resource];
  if (!match)
    return isHarmless ? '' : `${remedy} Give the config with the error to see which sizes fit.`;
  const { config, line, archs, predicted, isGuess, alternatives } = match;
  const name = formatConfig(config);
  if (!match.matches) {
    return `The config on line ${line} (${name}) would need ${formatNumber(predicted)}${unit} on ${archs[0]} in an ordinary kernel under Triton ${TRITON_VERSION}. So this kernel is of another shape, or from another version, and the rules cannot predict what fits. ${remedy}`;
  }
  const targets = archs.length > 4 ? 'GPUs with that limit' : formatList(archs, 'and');
  const claim = isGuess ? `would need exactly that as ${name}` : `(${name}) needs exactly that`;
  return `The config on line ${line} ${claim}, on ${targets} under Triton ${TRITON_VERSION}. ${formatAlternatives(config, alternatives)}`;
}

/** @type {(diagnoses: Diagnosis[]) => Paragraph[]} */
export const describeDiagnoses = (diagnoses) =>
  diagnoses
    .flatMap((diagnosis, index) => [
      { text: formatSummary(diagnosis), isHeading: true },
      { text: formatAdvice(diagnosis) },
      ...describeGpus(diagnosis, diagnoses[index - 1]),
    ])
    .filter(({ text }) => text);
