export { OccupancyError } from '../util/error.js';
export { advise } from './advice.js';
export { useWasmModule } from './bridge/memory.js';
export { occupancyBatch, occupancyGrid } from './bulk.js';
export { architectures, DEVICE_LIMITS, devices, dimensionLimits, getDevice } from './devices.js';
export { estimateOccupancy } from './estimate.js';
export {
  availableShared,
  launchBoundsCap,
  maxOccupancyBlockSize,
  recommendBlockSize,
  registerBudget,
} from './inverse.js';
export { adaptKernel, KERNEL_KEYS, kernelKeysFor } from './kernel.js';
export { assess, checkLaunch, planLaunch } from './launch.js';
export { explain, LIMITERS, occupancy, occupancyCurve } from './occupancy.js';
export { persistentGrid } from './persistent-grid.js';
export { registerSplit } from './register-split.js';
export { SEGMENT_FORMATS, SEGMENT_MAPPINGS, segmentLaunch } from './segment-launch.js';
export * from './types.js';
