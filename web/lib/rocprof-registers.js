// rocprof prints the registers that it decodes from a kernel descriptor, wrongly on some targets.
import { getVolume } from '../util/collections.js';
import { queryRecords } from './bridge/call.js';
import { ROCPROF_COUNTS, ROCPROF_REGISTERS, ROCPROF_SCALE } from './bridge/generated/layout.js';
import { resolveDevice } from './devices.js';

/** @import { DeviceInput, Extent, Kernel } from './types.js' */

/**
 * Converts the counts that rocprof printed for one dispatch to kernel keys. A file's scale for one
 * GPU is the `scale` of its dispatch with the highest `scalePriority`.
 * @param {DeviceInput | null | undefined} device Null if the target is unknown.
 * @param {{ vgprs?: number, agprs?: number, sgprs?: number, blockSize?: Extent, assumesGranule?: boolean }} dispatch
 * @param {boolean} [isHalved] Whether `vgprs` is half of the allocation.
 */
export function decodeRocprofRegisters(device, dispatch, isHalved = false) {
  const { vgprs, agprs, sgprs, blockSize, assumesGranule } = dispatch;
  const counts = {
    vgprs,
    agprs,
    sgprs,
    blockSize: blockSize && getVolume(blockSize),
    assumesGranule: assumesGranule ? 1 : 0,
    isHalved: isHalved ? 1 : 0,
  };
  const [, decoded] = queryRecords(
    'occ_decode_rocprof',
    { device: device ? resolveDevice(device) : null, request: [ROCPROF_COUNTS, counts] },
    ROCPROF_REGISTERS,
  );
  const { allocation, mayOmitAgprs, scale, scalePriority, ...registers } = decoded;
  return {
    /** @type {Pick<Kernel, keyof typeof registers>} */
    kernel: Object.fromEntries(Object.entries(registers).filter(([, count]) => count >= 0)),
    allocation: allocation < 0 ? undefined : allocation,
    mayOmitAgprs: mayOmitAgprs > 0,
    scale: ROCPROF_SCALE[scale],
    scalePriority,
  };
}
