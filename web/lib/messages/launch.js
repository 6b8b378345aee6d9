// Formats a launch's problems and cautions.
import { formatCount, formatList, formatNumber } from '../../util/format.js';
import { CAUTION_CODE, KEY, LIMITER, PROBLEM_CODE, REMEDY } from '../bridge/generated/layout.js';
import { decodeBitmask } from '../bridge/memory.js';
import { formatKeyValue, KEY_DESCRIPTIONS } from './keys.js';
import { formatLimiterList } from './terms.js';

/** @import { CautionRecord, ProblemRecord } from '../bridge/generated/layout.js' */
/** @import { Device, Kernel } from '../types.js' */
/** @import { VendorTerms } from './terms.js' */

const SPLIT_HINT = 'Split it into several launches.';

/** @type {(problem: ProblemRecord, device: Device) => string} */
function formatStaticSharedRemedies({ remedies, limit }, { arch }) {
  const phrases = {
    makeDynamic: 'Make it dynamic and opt in',
    specificTarget: `compile for ${arch}a`,
  };
  const reduction = `${remedies ? 'cut' : 'Cut'} it to ${formatNumber(limit)} B`;
  const options = decodeBitmask(remedies, REMEDY).map((remedy) => phrases[remedy]);
  return `${formatList([...options, reduction], 'or')}.`;
}

/** @type {(problem: ProblemRecord, terms: VendorTerms) => string} The cause in a few words. */
export function summarizeProblem({ code, actual, limit }, terms) {
  const name = PROBLEM_CODE[code];
  if (name === 'doesNotFit') return formatLimiterList(decodeBitmask(actual, LIMITER), terms);
  const { block, registers, shared } = terms;
  return {
    emptyGrid: 'empty grid',
    gridAxis: 'grid size',
    blocksPerGrid: 'grid size',
    threadsPerGridAxis: 'grid size',
    blockAxis: `${block} shape`,
    threadsPerBlock: `${block} size`,
    launchBounds: 'launch bound',
    requiredBlockSize: 'required size',
    largeGrfBlock: `${block} size`,
    staticShared: `static ${shared}`,
    sharedMemory: shared,
    sharedOptIn: 'no opt-in',
    registersPerThread: registers,
    accumulationRegisters: limit ? 'AGPRs' : 'no AGPRs',
    scalarRegisters: 'SGPRs',
    registersPerBlock: registers,
    barriers: 'barriers',
    clustersUnsupported: 'no clusters',
    clusterSize: 'cluster size',
    clusterOptIn: 'no opt-in',
    clusterDivisibility: 'grid size',
    cooperativeGrid: 'cooperative grid',
    globalMemory: 'memory',
    tensorMemoryUnsupported: 'no tensor memory',
    tensorMemory: 'tensor memory',
  }[name];
}

/** @type {(problem: ProblemRecord, device: Device, kernel: Kernel, terms: VendorTerms) => string} */
export function formatProblem(problem, device, kernel, terms) {
  const { unit, block, thread, registers, shared } = terms;
  const actual = formatNumber(problem.actual);
  const limit = formatNumber(problem.limit);
  const axis = 'xyz'[problem.axis];
  const above = `above the limit of ${limit}`;
  const atMost = `Use at most ${limit}`;
  const threads = `A ${block} of ${actual} ${thread}s`;
  const bytes = `${actual} B of ${shared} per ${block} is`;
  switch (PROBLEM_CODE[problem.code]) {
    case 'emptyGrid':
      return `The grid has 0 ${block}s along ${axis}. Skip the launch when there is no work.`;
    case 'gridAxis':
      return `The grid has ${actual} ${block}s along ${axis}, ${above}. ${SPLIT_HINT}`;
    case 'blocksPerGrid':
      return `The grid has ${actual} ${block}s, ${above}. ${SPLIT_HINT}`;
    case 'threadsPerGridAxis':
      return `The grid has ${actual} ${thread}s along ${axis}, ${above}. ${SPLIT_HINT}`;
    case 'blockAxis':
      return `The ${block} has ${actual} ${thread}s along ${axis}, ${above}. Move some to another axis.`;
    case 'threadsPerBlock':
      return `${threads} is ${above}. ${atMost}.`;
    case 'launchBounds':
      return `${threads} is above the kernel's launch bound. ${atMost}, or raise the bound.`;
    case 'requiredBlockSize':
      return `${threads} is not the size and shape that the kernel requires. Use ${[kernel.requiredBlockSize].flat().join(' x ')}.`;
    case 'largeGrfBlock':
      return `${threads} is ${above} in large GRF mode. ${atMost}, or sub-groups of ${device.warpSize}.`;
    case 'staticShared':
      return `${actual} B of static ${shared} is ${above} B, so the kernel does not compile. ${formatStaticSharedRemedies(problem, device)}`;
    case 'sharedMemory':
      return `${bytes} ${above} B. Use ${formatNumber(problem.actual - problem.limit)} B less.`;
    case 'sharedOptIn':
      return `${bytes} above the default limit of ${limit} B. Opt in with cudaFuncSetAttribute and cudaFuncAttributeMaxDynamicSharedMemorySize.`;
    case 'registersPerThread':
      return `${actual} ${registers} per ${thread} is ${above}. ${atMost}.`;
    case 'accumulationRegisters':
      return problem.limit
        ? `${actual} AGPRs is ${above} on ${device.arch}. ${atMost}.`
        : `There are no AGPRs on ${device.arch}. A build for it keeps those values in VGPRs.`;
    case 'scalarRegisters':
      return `${actual} SGPRs is ${above}. ${atMost}.`;
    case 'registersPerBlock':
      return `With ${actual} ${registers} per ${thread}, one ${block} needs more than the ${unit} can give it. ${problem.limit < 0 ? 'Use' : `${atMost}, or`} a smaller ${block}.`;
    case 'barriers':
      return `${actual} barriers is ${above}. ${atMost}.`;
    case 'clustersUnsupported':
      return `${device.arch} has no clusters. Drop the cluster size of ${actual}, or use sm_90 or later.`;
    case 'clusterSize':
      return `A cluster of ${actual} blocks is above the ${limit} that this device is known to allow. ${atMost}.`;
    case 'clusterOptIn':
      return `A cluster of ${actual} blocks is above the portable limit of ${limit}. Set cudaFuncAttributeNonPortableClusterSizeAllowed.`;
    case 'clusterDivisibility':
      return `The grid has ${formatCount(problem.actual, block)} along ${axis}, which is not a multiple of the cluster's ${limit}. Round the grid up.`;
    case 'cooperativeGrid':
      return `A cooperative grid of ${actual} ${block}s is above the ${limit} that can be resident together. ${atMost}, and loop over the work.`;
    case 'globalMemory':
      return `${actual} B is more than the device's ${limit} B of memory. Split the work.`;
    case 'tensorMemoryUnsupported':
      return `${device.arch} has no tensor memory. It needs a version of the kernel that keeps its accumulators in registers.`;
    case 'tensorMemory':
      return `${actual} columns of tensor memory is ${above}. ${atMost}.`;
    case 'doesNotFit':
      return `The ${unit} has insufficient ${summarizeProblem(problem, terms)} for one ${block}.`;
  }
}

/** @type {(caution: CautionRecord, device: Device, terms: VendorTerms) => string} */
export function formatCaution({ code, key, value, mostBlocks: maxBlocks }, device, terms) {
  const { arch, note, multiProcessorCount } = device;
  switch (CAUTION_CODE[code]) {
    case 'bestCase':
      return `No ${terms.registers} are given, so they set no limit and this is a best case.`;
    case 'absentKey': {
      const assumption = `This assumes ${formatKeyValue(KEY[key], value, terms)}`;
      return maxBlocks > 1
        ? `${assumption}, since the kernel's own count is unknown. With fewer, up to ${maxBlocks} blocks might run.`
        : `${assumption}.`;
    }
    case 'ignoredKey':
      return `"${KEY_DESCRIPTIONS[KEY[key]].label(terms)}" is ignored, since it does not apply to ${arch}.`;
    case 'earlyRelinquish':
      return 'Blocks share tensor memory only if each relinquishes its allocation permit early, as Triton does. Otherwise one runs at a time.';
    case 'upperBound':
      return `How this chip groups its SMs is unknown, so ${formatCount(value, 'cluster')} at a time is an upper bound. The launch was checked only against that.`;
    case 'unknownSmCount':
      return `The number of ${terms.unit}s is unknown, so the grid was checked but its waves were not counted. Name a product to see them.`;
    case 'unadvertisedGrid':
      return `The grid's y or z is above the ${formatNumber(value)} that HIP advertises. An ordinary launch accepts it, but hipModuleLaunchKernel may not.`;
    case 'deviceNote':
      return `The plan is for ${formatCount(multiProcessorCount ?? 0, terms.unit)}.${note ? ` ${note}.` : ''}`;
    case 'provisionalDevice':
      return `The limits of ${arch} are provisional.`;
    case 'genericTarget':
      return `${arch} is a target for several chips, and some of them hold more. Name the GPU for its own limits.`;
    case 'editedDevice':
      return "The device's limits were edited, so these are not the vendor's values.";
  }
}
