import {
  checkExtent,
  checkObject,
  checkOptionalInteger,
  checkOptions,
  copyOptions,
} from '../util/checks.js';
import { getVolume } from '../util/collections.js';
import { OccupancyError } from '../util/error.js';
import { formatCount, formatNumber, toKebabCase } from '../util/format.js';
import { createStatusError, createTooLargeError, invokeCore } from './bridge/call.js';
import { PERSISTENT, PERSISTENT_RULE, STATUS } from './bridge/generated/layout.js';
import { decodeBitmask, readRequest } from './bridge/memory.js';
import { resolveDevice } from './devices.js';
import { copyKernel } from './kernel.js';

/** @import { ResolvedDevice } from './bridge/catalogue.js' */
/** @import { PersistentRecord } from './bridge/generated/layout.js' */
/** @import { DeviceInput, Kernel, PersistentGrid, PersistentOptions, PlainDevice } from './types.js' */

const OPTIONS = ['blockSize', 'minBlocks', 'residentBlocks', 'maxDepth', 'kernel'];
/** The other rules are the same for every kernel. */
const KERNEL_RULES = ['floorInRange', 'depthInRange', 'residentCoversFloor', 'depthIsResident'];

/**
 * The unit count and the warp size of a device that names no product or architecture, or null.
 * @param {unknown} device
 */
function parsePlainDevice(device) {
  if (typeof device === 'number') return { units: checkOptionalInteger('device', device) };
  const plain = /** @type {PlainDevice} */ (device ?? {});
  if (typeof plain !== 'object' || ['id', 'arch', 'name'].some((key) => key in plain)) return null;
  checkOptions(plain, ['multiProcessorCount', 'computeUnits', 'warpSize']);
  return {
    units: checkOptionalInteger('computeUnits', plain.multiProcessorCount ?? plain.computeUnits),
    warpSize: checkOptionalInteger('warpSize', plain.warpSize),
  };
}

/** @param {unknown} value */
const getKernelNames = (value) => (typeof value === 'object' && value ? Object.keys(value) : []);

/**
 * @param {string} key
 * @param {unknown} value A number for every kernel, or a map by name.
 * @param {string} name
 */
function getKernelValue(key, value, name) {
  if (typeof value !== 'object' || !value) return checkOptionalInteger(key, value);
  checkObject(key, value);
  const entry = Object.hasOwn(value, name) ? Reflect.get(value, name) : undefined;
  return checkOptionalInteger(`${key}.${name}`, entry);
}

/** @type {(device: ResolvedDevice | null, kernel: Kernel | null, request: Partial<PersistentRecord>) => PersistentRecord} */
function queryPersistentGrid(device, kernel, request) {
  const status = invokeCore('occ_persistent_grid', {
    device,
    kernel,
    request: [PERSISTENT, request],
  });
  const grid = readRequest(PERSISTENT);
  if (STATUS[status] === 'tooLarge') {
    throw createTooLargeError('gridThreads', [grid.units, grid.residentBlocks, grid.blockSize]);
  }
  if (status) throw createStatusError(status, /** @type {ResolvedDevice} */ (device));
  return grid;
}

/** @type {(rule: typeof PERSISTENT_RULE[number], grid: PersistentRecord) => string} */
function formatFailedRule(rule, grid) {
  const { blockSize, warpSize, minBlocks, residentBlocks, maxDepth, blocksPerSm } = grid;
  return {
    computeUnitsPositive: 'computeUnits is 0, below the minimum of 1',
    blockSizePositive: 'blockSize is 0, below the minimum of 1',
    blockSizeMultipleOfWarp: `blockSize is ${blockSize}, not a multiple of the warp size, ${warpSize}`,
    floorInRange: `minBlocks is ${minBlocks}, outside the range of 1 to ${maxDepth}`,
    depthInRange: `residentBlocks is ${residentBlocks}, outside the range of 1 to ${maxDepth}`,
    residentCoversFloor: `residentBlocks is ${residentBlocks}, below the minBlocks of ${minBlocks}`,
    depthIsResident:
      blocksPerSm < residentBlocks
        ? `residentBlocks is ${residentBlocks}, but only ${formatCount(blocksPerSm, 'block')} of this kernel can be resident`
        : `the grid has ${formatCount(grid.gridBlocks, 'block')}, but only ${formatNumber(grid.blocksInClusters)} can be resident in these clusters`,
  }[rule];
}

/**
 * The blocks and threads of a grid that is a fixed number of blocks deep on each compute unit.
 * @template {number | Record<string, number>} [Depth=number]
 * @param {DeviceInput | PlainDevice | number | null} [device] Default: 60 units with warps of 64.
 * @param {PersistentOptions<Depth>} [options]
 * @returns {PersistentGrid<Depth extends number ? number : Record<string, number>>}
 */
export function persistentGrid(device, options = {}) {
  const { kernel, minBlocks, residentBlocks, blockSize, maxDepth } = copyOptions(options, OPTIONS);
  const plain = parsePlainDevice(device);
  if (plain && kernel) {
    const message = 'kernel needs a device that names a product or an architecture';
    throw new OccupancyError('incomplete-device', message, 'device');
  }
  const resolved = plain ? null : resolveDevice(/** @type {DeviceInput} */ (device));
  const kernelCopy = kernel ? copyKernel(kernel) : null;
  const common = {
    ...plain,
    blockSize:
      blockSize == null ? undefined : getVolume(checkExtent('blockSize', blockSize, 0, true)),
    maxDepth: checkOptionalInteger('maxDepth', maxDepth),
  };

  const names = [...new Set([...getKernelNames(minBlocks), ...getKernelNames(residentBlocks)])];
  const grids = (names.length ? names : ['']).map((name) =>
    queryPersistentGrid(resolved, kernelCopy, {
      ...common,
      minBlocks: getKernelValue('minBlocks', minBlocks, name),
      residentBlocks: getKernelValue('residentBlocks', residentBlocks, name),
    }),
  );
  const problems = grids.flatMap((grid, i) =>
    decodeBitmask(grid.failedRules, PERSISTENT_RULE).flatMap((rule) => {
      const isKernelRule = KERNEL_RULES.includes(rule);
      const name = (isKernelRule && names[i]) || null;
      const message = (name ? `${name}: ` : '') + formatFailedRule(rule, grid);
      return isKernelRule || !i
        ? [{ code: toKebabCase(rule), severity: 'error', message, kernel: name }]
        : [];
    }),
  );
  /** @type {(key: 'gridBlocks' | 'gridThreads' | 'minBlocks' | 'residentBlocks', input?: unknown) => unknown} */
  const collectField = (key, input = residentBlocks) =>
    getKernelNames(input).length
      ? Object.fromEntries(names.map((name, i) => [name, grids[i][key]]))
      : grids[0][key];
  /** @param {string} code */
  const passesRule = (code) => !problems.some((problem) => problem.code === code);
  return /** @type {any} */ ({
    gridBlocks: collectField('gridBlocks'),
    gridThreads: collectField('gridThreads'),
    minBlocks: collectField('minBlocks', minBlocks ?? null),
    residentBlocks: collectField('residentBlocks'),
    residentCoversFloor: passesRule('resident-covers-floor'),
    depthIsResident: kernel ? passesRule('depth-is-resident') : null,
    blocksPerSm: kernel ? grids[0].blocksPerSm : null,
    clustersAreUpperBound: grids[0].clustersAreUpperBound > 0,
    problems,
  });
}
