// Compiled against the installed package. Each line marked as an error must fail to compile.
import {
  advise,
  assessCurve,
  getDevice,
  type Kernel,
  OccupancyError,
  occupancy,
  occupancyBatch,
  occupancyCurve,
  planLaunch,
  type Result,
  useWasmModule,
} from 'gpu-occupancy';
import core from 'gpu-occupancy/core.wasm';
import type { GpuOccupancy } from 'gpu-occupancy/element';
import { inspect, type KernelRecord } from 'gpu-occupancy/inspect';
import { inspectPaths } from 'gpu-occupancy/inspect/node';
import { type Row, reportRows } from 'gpu-occupancy/report';
import { comparisonSvg, curveSvg, type SvgOptions } from 'gpu-occupancy/svg';
import { fitTile, parseTiles } from 'gpu-occupancy/tiles';

useWasmModule(core);
export const fitted = parseTiles('BLOCK_M=128').map((config) => fitTile('H100', config).fits);

const kernel: Kernel = { blockSize: [16, 8], registers: 168, optIn: true };
export const result: Result = occupancy(getDevice('H100'), kernel);
export const values: number[] = occupancyCurve('sm_90', kernel, 'registers').map((p) => p.value);
export const curve: number[] = assessCurve('H100', kernel, 'registers').map((p) => p.value);
export const batch: ArrayLike<number> = occupancyBatch('H100', kernel, {
  registers: [32],
}).blocksPerSm;
export const waves: number | null = planLaunch('H100 SXM', kernel, { items: 1e6 }).waves;
export const messages: string[] = advise('H100', kernel).changes.map(({ message }) => message);
export const getErrorCode = (error: unknown): string =>
  error instanceof OccupancyError ? error.code : '';

// @ts-expect-error A misspelt kernel key.
occupancy('H100', { blockSize: 128, regsiters: 32 });
// @ts-expect-error A misspelt override.
occupancy({ arch: 'sm_90', multiprocessorCount: 114 }, kernel);
// @ts-expect-error A misspelt axis.
occupancyCurve('H100', kernel, 'blocksize');
// @ts-expect-error A misspelt result.
result.blocksPerSM;

const records: KernelRecord[] = (await inspect(new Uint8Array())).kernels;
occupancy('H100', records[0].kernel);
// @ts-expect-error Not content.
await inspect(42);
const { gpus } = await inspectPaths('nvidia-smi.txt');
if (gpus?.[0].device) occupancy(gpus[0].device, kernel);
export const rows: Row[] = reportRows(records, {});

const options: SvgOptions = { theme: 'dark', width: 600 };
export const charts: string[] = [
  curveSvg('H100', kernel, 'blockSize', options),
  comparisonSvg(['H100', 'MI300X'], kernel),
];
// @ts-expect-error Not a theme.
curveSvg('H100', kernel, 'blockSize', { theme: 'night' });

const element: GpuOccupancy = document.createElement('gpu-occupancy');
document.body.append(element);
element.device = 'H100';
element.kernel = kernel;
element.blockSize = [16, 16];
element.dynamicShared = '49k';
element.compare = 'A100,MI300X';
element.show = 'verdict';
export const displayed: Result | null | undefined = document.querySelector('gpu-occupancy')?.result;
element.addEventListener('change', ({ detail }) => detail.result?.blocksPerSm.toFixed());
element.addEventListener('click', ({ clientX }) => clientX.toFixed());
// @ts-expect-error A misspelt property.
element.blocksize = 128;
// @ts-expect-error The result is read-only.
element.result = null;
// @ts-expect-error Not in the event.
element.addEventListener('change', ({ detail }) => detail.occupancy);
