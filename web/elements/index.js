// gpu-occupancy/element: importing it defines <gpu-occupancy>.
export { GpuOccupancy } from './gpu-occupancy.js';
