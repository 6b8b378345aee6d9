// Formats suggested changes, their code snippets, headroom and remarks.
import { formatCount, formatList, formatNumber, formatPercent } from '../../util/format.js';
import { formatKeyValue } from './keys.js';

/** @import { CONDITION, LINE_KIND, REMARK } from '../bridge/generated/layout.js' */
/** @import { Change, CompilerOccupancy, Headroom, Kernel, KernelKey, Result, SpillRisk } from '../types.js' */
/** @import { VendorTerms } from './terms.js' */

/** @type {(attribute: string, value: number) => string} */
const formatSetAttribute = (attribute, value) =>
  `cudaFuncSetAttribute(kernel, cudaFuncAttribute${attribute}, ${value});`;

/** @param {number} waves */
const formatWavesPerEu = (waves) => `__attribute__((amdgpu_waves_per_eu(${waves})))`;

/** @type {Record<typeof LINE_KIND[number], (first: number, second: number) => string>} */
export const CODE_SNIPPETS = {
  launchBounds: (threads, blocks) => `__launch_bounds__(${threads}, ${blocks})`,
  maxRegisters: (registers) => `__maxnreg__(${registers})`,
  boundWavesPerEu: (waves, threads) => `__launch_bounds__(${threads}) ${formatWavesPerEu(waves)}`,
  wavesPerEu: formatWavesPerEu,
  scalarRegisters: (registers) => `__attribute__((amdgpu_num_sgpr(${registers})))`,
  grfSize: (registers) => `sycl::ext::intel::experimental::grf_size<${registers}>`,
  carveout: (percent) => formatSetAttribute('PreferredSharedMemoryCarveout', percent),
  preferEqual: () => 'cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferEqual);',
  preferShared: () => 'cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferShared);',
  sharedOptIn: (bytes) => formatSetAttribute('MaxDynamicSharedMemorySize', bytes),
  clusterOptIn: () => formatSetAttribute('NonPortableClusterSizeAllowed', 1),
  tritonRegisters: (registers) => `maxnreg=${registers}`,
  tritonWavesPerEu: (waves) => `waves_per_eu=${waves}`,
  tritonWarps: (warps) => `num_warps=${warps}`,
  tritonStages: (stages) => `num_stages=${stages}`,
};

/**
 * @param {Pick<Change, 'kernel' | 'blocksPerSm' | 'occupancy'>} change
 * @param {Kernel} original
 * @param {VendorTerms} terms
 */
export function formatChange({ kernel, blocksPerSm, occupancy }, original, terms) {
  const { dynamicShared = 0 } = kernel;
  const makesDynamic = dynamicShared > (original.dynamicShared ?? 0);
  const parts = [];
  if (makesDynamic) parts.push(`all ${formatNumber(dynamicShared)} B as dynamic ${terms.shared}`);
  for (const key of /** @type {KernelKey[]} */ (Object.keys(kernel))) {
    // Recompiling removes the register padding, so the user has nothing to change for it.
    if (key === 'paddedRegisters' || key === 'maxWavesPerSimd') continue;
    if (makesDynamic && (key === 'staticShared' || key === 'dynamicShared')) continue;
    parts.push(formatKeyValue(key, Number(kernel[key]), terms));
  }
  const summary = parts.length === 1 ? parts[0] : formatList(parts, 'and');
  const outcome = `${formatCount(blocksPerSm, terms.block)} (${formatPercent(occupancy)})`;
  return { summary, message: `${summary} ${parts.length > 1 ? 'give' : 'gives'} ${outcome}` };
}

/** @type {Record<typeof CONDITION[number], (terms: VendorTerms) => string>} */
export const CONDITION_MESSAGES = {
  freeBlockSize: ({ block }) => `This holds only if the ${block} size is free to change.`,
  fewerStages: () =>
    'Fewer stages reach this size if the memory holds their buffers. So does a smaller tile.',
  smallerTile: () => 'This requires a smaller tile.',
  noLaunchBounds: () => 'Since the block size is unknown, this code replaces any launch bounds.',
};

/** @type {(risk: SpillRisk, spilledPercent: number, spilledBadlyPercent: number, terms: VendorTerms) => string} */
export function formatSpillRisk(risk, spilledPercent, spilledBadlyPercent, { vendor }) {
  const caveat = vendor === 'NVIDIA' ? '' : ` It was not measured on ${vendor}.`;
  return `The risk of spills is ${risk}: of such cuts in NVIDIA's libraries, ${spilledBadlyPercent}% spilled 64 B or more, and ${spilledPercent}% spilled at all.${caveat}`;
}

/** @type {(key: KernelKey, value: number, blocksAfter: number | null, terms: VendorTerms) => string} */
export function formatHeadroom(key, value, blocksAfter, terms) {
  const range = `up to ${formatKeyValue(key, value, terms)}`;
  if (blocksAfter === null) return `${range}, which is the maximum`;
  const outcome = blocksAfter
    ? `reduce it to ${formatCount(blocksAfter, terms.block)} per ${terms.unit}`
    : 'not launch';
  return `${range}; ${formatNumber(value + 1)} would ${outcome}`;
}

/**
 * @typedef {object} RemarkContext
 * @property {Headroom[]} headroom
 * @property {number | null} registersOneBlockDown The register budget for one block fewer.
 * @property {CompilerOccupancy | null} [compiler]
 * @property {Result} [result]
 */

/** @type {(context: RemarkContext, terms: VendorTerms) => string} */
function formatSpillRemedy({ headroom, registersOneBlockDown }, { registers, block }) {
  const { spare, value, code, blocksAfter } = headroom.find(({ key }) => key === 'registers') ?? {};
  if (spare) {
    return ` It could take ${value} ${registers} without losing a ${block}: ${code?.join(' ')}.`;
  }
  return blocksAfter && registersOneBlockDown
    ? ` With ${formatCount(blocksAfter, block)} it could take ${registersOneBlockDown} ${registers}, which may be faster.`
    : '';
}

const DISCREPANCY_CAUSES = {
  otherSizes: 'LLVM takes the best of all the sizes that the kernel allows',
  dynamicShared: 'LLVM cannot see dynamic LDS',
  rounding: 'LLVM rounds to neither workgroups nor allocation units',
};

/** @param {CompilerOccupancy} compiler */
function formatCompilerOccupancy({ wavesPerSimd, maxThreads, residentWavesPerSimd, gap }) {
  const sizes = maxThreads ? `, for workgroups of up to ${formatNumber(maxThreads)} threads` : '';
  const reported = `LLVM reports ${formatCount(wavesPerSimd, 'wave')} per SIMD${sizes}.`;
  return gap
    ? `${reported} This launch holds ${residentWavesPerSimd}, because ${DISCREPANCY_CAUSES[gap]}.`
    : reported;
}

/** @type {Partial<Record<typeof REMARK[number], KernelKey>>} The key that a remark concerns. */
export const REMARK_KEYS = {
  spillsAlready: 'hasSpills',
  reallocatesRegisters: 'reallocatesRegisters',
  tileFixesBlockSize: 'blockSize',
  tensorMemoryBinds: 'tensorMemory',
  compilerPads: 'maxWavesPerSimd',
};

/** @type {(name: typeof REMARK[number], context: RemarkContext, terms: VendorTerms) => string} */
export function formatRemark(name, context, terms) {
  const { block, unit, registers, runtime } = terms;
  switch (name) {
    case 'sensiblePoint':
      return `No small, low-risk change fits another ${block} per ${unit}.`;
    case 'spillsAlready':
      return `The kernel spills already, so fewer ${registers} would only add spills.${formatSpillRemedy(context, terms)}`;
    case 'reallocatesRegisters':
      return 'The kernel reallocates its registers with setmaxnreg. Fewer registers or another block size could hang it, so neither is advised.';
    case 'tileFixesBlockSize':
      return `No other ${block} size is advised, since the kernel's tile probably fixes it.`;
    case 'tensorMemoryBinds':
      return 'No more blocks can fit unless the accumulator tile takes fewer columns.';
    case 'compilerPads':
      return 'The compiler allocates more VGPRs than the kernel uses, which limits its waves. A maximum in amdgpu_waves_per_eu does that.';
    case 'compilerFigure':
      return formatCompilerOccupancy(/** @type {CompilerOccupancy} */ (context.compiler));
    case 'runtimeFigure':
      return `${runtime}'s occupancy call says ${formatCount(context.result?.runtimeBlocksPerSm ?? 0, block)}.`;
  }
}
