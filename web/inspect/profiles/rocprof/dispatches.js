// Converts AMD kernel dispatches, from any profiler and format, to records.
import { decodeRocprofRegisters } from '../../../lib/rocprof-registers.js';
import { groupBy, memoizeBy } from '../../../util/collections.js';
import { computeBlocksPerSm, createGpuResolver, findDevice } from '../gpus.js';
import { NO_DURATIONS } from '../messages.js';
import { toCount } from '../numbers.js';

/** @import { InputFile } from '../../input-file.js' */
/** @import { Dimensions } from '../../types.js' */
/** @import { Description, LaunchList } from '../launches.js' */

/** @typedef {{ arch?: string, name?: string, computeUnits?: number }} Agent */
/** @typedef {ReturnType<typeof decodeRocprofRegisters>['scale']} RegisterScale */

/**
 * @typedef {object} Dispatch
 * @property {string | null} name
 * @property {Agent} [agent]
 * @property {Dimensions} block
 * @property {number} blockSize
 * @property {number} [vgprs] As printed.
 * @property {number} [agprs]
 * @property {number} [sgprs]
 * @property {boolean} [assumesGranule] The profiler decoded the counts without checking the target.
 * @property {number} [staticShared]
 * @property {number} [totalShared]
 * @property {number} [scratch] Bytes per work-item.
 * @property {number} [waveSize]
 */

/** @param {unknown} name */
export const stripDescriptorSuffix = (name) =>
  typeof name === 'string' ? name.replace(/(?: \[clone \.kd\]| \(\.kd\)|\.kd)$/, '') : '';

/** @type {(arch: unknown, name: unknown, computeUnits: unknown) => Agent} */
export const createAgent = (arch, name, computeUnits) => ({
  arch: typeof arch === 'string' ? /^gfx[\da-f]{3,4}\b/.exec(arch.toLowerCase())?.[0] : undefined,
  name: typeof name === 'string' ? name : undefined,
  computeUnits: toCount(computeUnits),
});

/**
 * Converts compute units to multiprocessors, which on RDNA have two each.
 * @param {Agent} [agent]
 */
function toReportedGpu({ arch, name, computeUnits } = {}) {
  const count = Number(computeUnits) / Number(findDevice(arch)?.computeUnitsPerSm);
  return { arch, name, multiProcessorCount: Number.isInteger(count) ? count : undefined };
}

/** @param {Dispatch} dispatch */
function splitSharedMemory({ staticShared, totalShared }) {
  if (totalShared === undefined) return { reported: { staticShared }, kernel: { staticShared } };
  if (staticShared === undefined || staticShared > totalShared) {
    return { reported: { totalShared }, kernel: { dynamicShared: totalShared } };
  }
  const sizes = { staticShared, dynamicShared: totalShared - staticShared };
  return { reported: sizes, kernel: sizes };
}

/**
 * Whether the register counts on `arch` are full or halved, by the strongest evidence in the file.
 * @type {(arch: string | undefined, dispatches: Dispatch[]) => RegisterScale}
 */
const detectRegisterScale = (arch, dispatches) =>
  dispatches
    .map((dispatch) => decodeRocprofRegisters(arch, dispatch))
    .reduce((best, next) => (next.scalePriority > best.scalePriority ? next : best)).scale;

/** @type {(file: InputFile, dispatch: Dispatch, arch: string | undefined, scale?: RegisterScale) => Omit<Description, 'gpu'>} */
function describeDispatch(file, dispatch, arch, scale) {
  const { name, block, blockSize, vgprs, agprs, sgprs, scratch, waveSize } = dispatch;
  const isHalved = scale === 'halved';
  const { allocation, mayOmitAgprs, ...decoded } = decodeRocprofRegisters(arch, dispatch, isHalved);
  const shared = splitSharedMemory(dispatch);
  const hasStack = Number(scratch) > 0 || undefined;
  const kernel = { blockSize, ...decoded.kernel, ...shared.kernel, waveSize, hasStack };
  const dependsOnScale =
    scale === 'unknown' &&
    computeBlocksPerSm(arch, kernel) !==
      computeBlocksPerSm(arch, {
        ...kernel,
        ...decodeRocprofRegisters(arch, dispatch, true).kernel,
      });
  if (dependsOnScale)
    file.addWarning(
      'halved-registers',
      `until May 2026 AMD's profilers printed half of the registers on ${arch}, and this file does not show whether it is affected; counts are as printed, and marked uncertain where twice as many would change the occupancy; read the binary for exact counts`,
    );
  const omitsAgprs = mayOmitAgprs && !isHalved;
  if (omitsAgprs)
    file.addWarning(
      'incomplete-profile',
      'the profile has no column for AGPRs, so its register counts may be too low and are marked uncertain; read the binary, or use a newer rocprofv3',
    );
  return {
    name,
    reported: {
      registers: allocation ?? vgprs,
      allocatedRegisters: allocation,
      registersExcludeAgprs: (allocation === undefined && vgprs !== undefined) || undefined,
      printedRegisters: isHalved ? vgprs : undefined,
      agprs: isHalved ? undefined : agprs,
      sgprs,
      stack: scratch,
      waveSize,
      block,
      ...shared.reported,
    },
    kernel,
    uncertain: dependsOnScale || omitsAgprs,
  };
}

/**
 * @template {Omit<Dispatch, 'name'>} Attributes
 * @param {import('../../job.js').Job} job
 * @param {LaunchList<Attributes>} launches
 * @param {(attributes: Attributes) => Partial<Dispatch>} resolveIds Looks up the agent and the symbol.
 */
export function addDispatchRecords(job, launches, resolveIds) {
  const { file } = job;
  const resolveGpu = createGpuResolver(job, 'amd');
  const identifyAgent = memoizeBy(
    (/** @type {Dispatch} */ { agent }) => agent,
    ({ agent }) => {
      const gpu = resolveGpu(toReportedGpu(agent));
      return { gpu, knownArch: findDevice(gpu.arch)?.arch };
    },
  );
  const dispatches = launches.variants.map(({ name, attributes }) => ({
    name,
    ...attributes,
    ...resolveIds(attributes),
  }));
  const byArch = groupBy(dispatches, (dispatch) => identifyAgent(dispatch).knownArch);
  const getScale = memoizeBy(String, (arch) => detectRegisterScale(arch, byArch.get(arch) ?? []));
  const descriptions = dispatches.map((dispatch) => {
    const { gpu, knownArch } = identifyAgent(dispatch);
    return { ...describeDispatch(file, dispatch, knownArch, getScale(knownArch)), gpu };
  });
  const hasRecords = launches.addRecords(
    job,
    (_attributes, _name, index) => descriptions[index],
    'the profile does not say which GPU ran, and on some GPUs its register counts need doubling; name the device, or read the file with its agent_info.csv or sysinfo.csv',
  );
  if (!hasRecords) return;
  if (dispatches.some(({ vgprs }) => vgprs === undefined))
    file.addWarning(
      'lacks-registers',
      'the profile omits the registers of some launches, so their occupancy is a best case; read the binary, or use a newer rocprofv3',
    );
  if (dispatches.some(({ totalShared }) => totalShared === undefined))
    file.addWarning(
      'no-dynamic-lds',
      "rocprofv3's CSV omits dynamic LDS, so the occupancy is a best case; give the dynamic size, or run rocprofv3 with --output-format rocpd or json",
    );
  if (!launches.hasDurations)
    file.addWarning(
      'no-durations',
      `${NO_DURATIONS}; run rocprofv3 --kernel-trace, or add --timestamp on to rocprof`,
    );
}
