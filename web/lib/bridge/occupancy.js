// The queries that callers repeat most: one result, the best block size, and a curve of results.
import { OccupancyError } from '../../util/error.js';
import { formatNumber } from '../../util/format.js';
import { createStatusError, getKeyIndex, writeKernel } from './call.js';
import { writeDevice } from './catalogue.js';
import { BEST_SIZE, KEY, LIMITER, MAX_POINTS, POINT, RESULT, STATUS } from './generated/layout.js';
import {
  COUNT_SLOT,
  decodeBitmask,
  findLowestBit,
  getPointer,
  OUT_SLOT,
  readCount,
  readInt64,
  toNullable,
  wasm,
  words,
} from './memory.js';

/** @import { CurvePoint, Kernel, KernelKey, Result } from '../types.js' */
/** @import { ResolvedDevice } from './catalogue.js' */
/** @import { BestSizeRecord } from './generated/layout.js' */

// V8 folds a module's own constants into the code, but reloads imported ones at every use, which
// would add a tenth to the time of `occupancy`.
const FIELD = RESULT;
const OUT = OUT_SLOT;

/**
 * Reads an output field that the device's limits keep below 2^31. `readInt64` would add a fifth to
 * the time of `occupancy`.
 * @param {number} offset
 */
const readInt32 = (offset) => words[2 * (OUT + offset)];

/**
 * The result at the start of the output.
 * @returns {Result}
 */
export function readResult() {
  const activeWarps = readInt32(FIELD.activeWarps);
  const maxWarps = readInt32(FIELD.maxWarps);
  const limiters = decodeBitmask(readInt32(FIELD.limiters), LIMITER);
  return {
    blocksPerSm: readInt32(FIELD.blocksPerSm),
    activeWarps,
    maxWarps,
    occupancy: activeWarps / maxWarps,
    limiter: limiters[0],
    limiters,
    limits: readLimits(),
    allocatedRegisters: readInt64(OUT + FIELD.allocatedRegisters),
    allocatedShared: readInt64(OUT + FIELD.allocatedShared),
    needsOptIn: readInt32(FIELD.needsOptIn) > 0,
    assumptions: decodeBitmask(readInt32(FIELD.assumptions), KEY),
    runtimeBlocksPerSm: toNullable(readInt32(FIELD.runtimeBlocksPerSm)),
    compilerWavesPerSimd: toNullable(readInt32(FIELD.compilerWavesPerSimd)),
  };
}

/**
 * In the order of LIMITER, from its second entry on. A loop would add half to the time of
 * `occupancy`, and the type checker reports a missing limiter.
 * @returns {Result['limits']}
 */
const readLimits = () => ({
  warps: readInt32(FIELD.limits + 1),
  registers: toNullable(readInt32(FIELD.limits + 2)),
  scalarRegisters: toNullable(readInt32(FIELD.limits + 3)),
  sharedMemory: toNullable(readInt32(FIELD.limits + 4)),
  blocksPerSm: toNullable(readInt32(FIELD.limits + 5)),
  barriers: toNullable(readInt32(FIELD.limits + 6)),
  tensorMemory: toNullable(readInt32(FIELD.limits + 7)),
});

/** @type {(device: ResolvedDevice, kernel: Kernel) => Result} */
export function queryOccupancy(device, kernel) {
  const status = wasm.occ_occupancy(writeDevice(device), writeKernel(kernel), getPointer(OUT));
  if (status) throw createStatusError(status, device);
  return readResult();
}

/** @type {(device: ResolvedDevice, kernel: Kernel) => BestSizeRecord} */
export function queryBestSize(device, kernel) {
  const out = getPointer(OUT);
  const status = wasm.occ_max_occupancy_block_size(writeDevice(device), writeKernel(kernel), out);
  if (status) throw createStatusError(status, device);
  return {
    blockSize: readInt32(BEST_SIZE.blockSize),
    blocksPerSm: readInt32(BEST_SIZE.blocksPerSm),
  };
}

/**
 * Calls `name(device, kernel, ...rest, key, points, capacity, count)`, and returns the count.
 * @type {(name: string, device: ResolvedDevice, kernel: Kernel, key: KernelKey, ...rest: number[]) => number}
 */
export function callCurve(name, device, kernel, key, ...rest) {
  rest.push(getKeyIndex(key), getPointer(OUT_SLOT), MAX_POINTS, getPointer(COUNT_SLOT));
  const status = wasm[name](writeDevice(device), writeKernel(kernel), ...rest);
  if (STATUS[status] === 'tooLarge') {
    const reason = `the curve of ${key} has more than the maximum of ${formatNumber(MAX_POINTS)} points`;
    throw new OccupancyError('too-large', reason, key);
  }
  if (status) throw createStatusError(status, device);
  return readCount();
}

/** @type {(device: ResolvedDevice, kernel: Kernel, key: KernelKey) => CurvePoint[]} */
export function queryCurve(device, kernel, key) {
  const count = callCurve('occ_curve', device, kernel, key);
  const points = [];
  for (let offset = 0; offset < count * POINT.end; offset += POINT.end) {
    points.push({
      value: readInt32(offset + POINT.value),
      blocksPerSm: readInt32(offset + POINT.blocksPerSm),
      occupancy: readInt32(offset + POINT.activeWarps) / readInt32(offset + POINT.maxWarps),
      limiter: LIMITER[findLowestBit(readInt32(offset + POINT.limiters))],
    });
  }
  return points;
}
