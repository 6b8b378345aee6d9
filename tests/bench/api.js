// Every other public function, on random kernels, for each vendor.
import * as api from 'gpu-occupancy';
import {
  createRandomColumn,
  formatDuration,
  getRandomInteger,
  measureNanoseconds,
  printTable,
} from './measure.js';

const DEVICES = ['H200', 'MI300X', 'Arc B580'];
const KERNELS = Array.from({ length: 1000 }, () => ({
  blockSize: 32 * getRandomInteger(1, 32),
  registers: getRandomInteger(16, 128),
  dynamicShared: getRandomInteger(0, 1) * getRandomInteger(0, 65_536),
}));

const createColumns = (length) => ({
  blockSize: createRandomColumn(length, 1, 1024),
  registers: createRandomColumn(length, 16, 255),
});
const [SMALL_BATCH, LARGE_BATCH] = [createColumns(16), createColumns(100_000)];
const ARRAYS = { blockSize: [...LARGE_BATCH.blockSize], registers: [...LARGE_BATCH.registers] };
const SMALL_AXES = createColumns(32);
const CUSTOM = Object.fromEntries(DEVICES.map((name) => [name, api.getDevice(name)]));
let aliasCount = 0;

/** Each is [label, call, calls in a round]. */
const CALLS = [
  ['`assess`', api.assess],
  ['`assess`, with a grid', (device, kernel) => api.assess(device, kernel, { grid: 4096 })],
  [
    '`assessCurve`, registers',
    (device, kernel) => api.assessCurve(device, kernel, 'registers'),
    100,
  ],
  ['`advise`', api.advise],
  [
    '`registerSplit`',
    (_, { registers }) => api.registerSplit('H200', { registers }, [40, 232, 232]),
  ],
  [
    '`advise`, with a carve-out',
    (device, kernel) => api.advise(device, { ...kernel, carveout: 25 }),
  ],
  ['`checkLaunch`', (device, kernel) => api.checkLaunch(device, kernel, { grid: 4096 })],
  ['`planLaunch`', (device, kernel) => api.planLaunch(device, kernel, { items: 1e9 })],
  [
    '`recommendBlockSize`',
    (device, kernel) => api.recommendBlockSize(device, kernel, { items: 1e5 }),
  ],
  ['`availableShared`', (device, kernel) => api.availableShared(device, kernel, 2)],
  ['`registerBudget`', (device, kernel) => api.registerBudget(device, kernel, 2)],
  ['`launchBoundsCap`', (_, kernel) => api.launchBoundsCap('H200', kernel.blockSize, 2)],
  ['`explain`', api.explain],
  ...['blockSize', 'registers', 'dynamicShared'].map((key) => [
    `\`occupancyCurve\`, ${key}`,
    (device, kernel) => api.occupancyCurve(device, kernel, key),
  ]),
  [
    '`occupancyBatch`, 16 rows',
    (device, kernel) => api.occupancyBatch(device, kernel, SMALL_BATCH),
  ],
  [
    '`occupancyBatch`, 100,000 rows',
    (device, kernel) => api.occupancyBatch(device, kernel, LARGE_BATCH),
    5,
  ],
  ['The same from plain arrays', (device, kernel) => api.occupancyBatch(device, kernel, ARRAYS), 5],
  ['`occupancyGrid`, 32 x 32', (device, kernel) => api.occupancyGrid(device, kernel, SMALL_AXES)],
  ['`persistentGrid`', (device, kernel) => api.persistentGrid(device, { kernel })],
  [
    '`segmentLaunch`',
    (device) => api.segmentLaunch(device, { segments: 1e6, operation: 'reduce' }),
  ],
  [
    '`estimateOccupancy`',
    () => api.estimateOccupancy({ workGroups: 9, threadsPerGroup: 96 }, 64, 32),
  ],
  ['`dimensionLimits`', (device) => api.dimensionLimits(device, 3)],
  ['`getDevice`', api.getDevice],
  [
    '`getDevice`, an uncached name',
    (device) =>
      api.getDevice(device + ' '.repeat(++aliasCount % 150) + '-'.repeat(aliasCount / 150)),
    50,
  ],
  ['`devices`', api.devices, 20],
  [
    '`occupancy` on a `getDevice` result',
    (device, kernel) => api.occupancy(CUSTOM[device], kernel),
  ],
  [
    '`occupancy` on an override literal',
    (arch, kernel) => api.occupancy({ arch, multiProcessorCount: 8 }, kernel),
  ],
];

export async function run() {
  const rows = CALLS.map(([label, call, count = KERNELS.length]) => {
    const kernels = KERNELS.slice(0, count);
    const measureDevice = (device) =>
      measureNanoseconds(() => {
        for (const kernel of kernels) call(device, kernel);
      }, count);
    return [label, ...DEVICES.map((device) => formatDuration(measureDevice(device)))];
  });
  printTable('Other functions', ['Time per call', ...DEVICES], rows);
}
