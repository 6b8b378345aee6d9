import { checkInteger, createValueError } from '../util/checks.js';
import { getVolume } from '../util/collections.js';
import { OccupancyError } from '../util/error.js';
import { formatCount, formatNumber } from '../util/format.js';
import { createStatusError, queryRecords } from './bridge/call.js';
import { MAX_WARPGROUPS, REGISTER_POOL, SPLIT_OUTCOME, STATUS } from './bridge/generated/layout.js';
import { toNullable, toPublicCode } from './bridge/memory.js';
import { resolveInputs } from './kernel.js';

/** @import { RegisterPoolRecord } from './bridge/generated/layout.js' */
/** @import { DeviceInput, Kernel, RegisterSplit } from './types.js' */

/** The array of counts, as a record with one field. */
const COUNTS = { counts: 0, end: MAX_WARPGROUPS };

/** @param {RegisterPoolRecord} split */
function formatSplit(split) {
  const { used, pool, warpgroups, registers, largestConsumer } = split;
  const budget = `${formatNumber(pool)} that ${formatCount(warpgroups, 'warpgroup')} of ${registers} registers start with`;
  const consumerLimit =
    largestConsumer > 0 ? ` Each consumer could take at most ${largestConsumer}.` : '';
  return {
    fits: `The split fits: it takes ${formatNumber(used)} of the ${budget}.${consumerLimit}`,
    hangs: `The split hangs: it asks for ${formatNumber(used)}, more than the ${budget}, and the assembler does not warn.${consumerLimit}`,
    fails: `A block of ${formatNumber(split.threads)} threads with ${registers} registers each cannot launch.`,
    doesNotCompile: `${formatNumber(split.badCount)} does not compile: setmaxnreg takes multiples of ${split.countUnit} from ${split.leastCount} to ${split.mostCount}.`,
  }[SPLIT_OUTCOME[split.outcome]];
}

/**
 * Whether `setmaxnreg` can give each warpgroup its count, and the maximum count for a consumer.
 * @param {DeviceInput} device
 * @param {Kernel} kernel Its block size and registers, where they are known.
 * @param {readonly number[]} counts Warpgroups beyond these keep the registers that they start with.
 * @returns {RegisterSplit}
 */
export function registerSplit(device, kernel, counts) {
  if (!Array.isArray(counts) || !counts.length || counts.length > MAX_WARPGROUPS) {
    throw createValueError('split', 'a list of register counts, one for each warpgroup', counts);
  }
  const checkedCounts = Array.from(counts, (count) => checkInteger('split', count));
  const inputs = resolveInputs(device, kernel);
  const [status, pool] = queryRecords(
    'occ_register_split',
    { ...inputs, request: [COUNTS, { counts: checkedCounts }], scalars: [counts.length] },
    REGISTER_POOL,
  );
  const { arch, maxThreadsPerBlock } = inputs.device.properties;
  if (STATUS[status] === 'unsupported') {
    const reason = `${arch} has no setmaxnreg`;
    throw new OccupancyError('unsupported', reason, 'device', 'it came with sm_90a');
  }
  if (STATUS[status] === 'invalidArgument') {
    const { blockSize, requiredBlockSize, maxThreads } = inputs.kernel;
    const size = blockSize ?? requiredBlockSize ?? maxThreads ?? 128 * counts.length;
    const expected = `a multiple of 128 up to ${formatNumber(maxThreadsPerBlock)}, with a warpgroup for each of the ${formatCount(counts.length, 'count')}`;
    throw createValueError('blockSize', expected, getVolume(size));
  }
  if (status) throw createStatusError(status, inputs.device);
  return {
    status: /** @type {RegisterSplit['status']} */ (toPublicCode(SPLIT_OUTCOME[pool.outcome])),
    fits: SPLIT_OUTCOME[pool.outcome] === 'fits',
    blockSize: pool.threads,
    warpgroups: pool.warpgroups,
    registers: pool.registers,
    pool: pool.pool,
    used: pool.used,
    consumers: pool.consumers,
    largestConsumer: toNullable(pool.largestConsumer),
    message: formatSplit(pool),
  };
}
