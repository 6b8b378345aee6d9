// Nsight Systems' SQLite export.
import { getVolume } from '../../../util/collections.js';
import { createGpuResolver, formatSmArch, getCommonValue } from '../gpus.js';
import { LaunchList } from '../launches.js';
import { countThreads, toCount, toDimensions, toDuration } from '../numbers.js';

/** @import { Reported } from '../../types.js' */
/** @import { ReportedGpu } from '../gpus.js' */
/** @import { Database } from '../sqlite.js' */

/** Newer exports have the first table. Its `smMajor` column is not the compute capability. */
const GPU_TABLES = {
  TARGET_INFO_GPU: ['id', 'name', 'computeMajor', 'computeMinor', 'smCount'],
  TARGET_INFO_CUDA_GPU: [
    'deviceId',
    'name',
    'computeCapabilityMajor',
    'computeCapabilityMinor',
    'numMultiprocessors',
  ],
};

const KERNEL_COLUMNS = [
  ...['grid', 'block', 'cluster'].flatMap((shape) => [`${shape}X`, `${shape}Y`, `${shape}Z`]),
  'registersPerThread',
  'staticSharedMemory',
  'dynamicSharedMemory',
  'sharedMemoryRequestedPercentage',
  'start',
  '("end" - "start") / 1e3',
  'mangledName',
  'demangledName',
  '"globalPid" >> 24 & 0xffffff',
  'deviceId',
];

/**
 * Returns a function that maps a process's device index to its GPU.
 * @param {Database} database
 * @returns {Promise<(process: number, device: number) => ReportedGpu>}
 */
async function readGpus(database) {
  /** @type {Map<number, ReportedGpu>} */
  const gpus = new Map();
  for (const [table, columns] of Object.entries(GPU_TABLES)) {
    await database.forEachRow(table, columns, ([id, name, major, minor, count]) => {
      const arch = formatSmArch(major, minor);
      if (!gpus.get(id)?.arch)
        gpus.set(id, { name: String(name ?? ''), arch, multiProcessorCount: toCount(count) });
    });
  }
  /** @type {Map<string, number>} CUDA_VISIBLE_DEVICES renumbers the GPUs for each process. */
  const ids = new Map();
  await database.forEachRow(
    'TARGET_INFO_CUDA_DEVICE',
    ['pid', 'cudaId', 'gpuId'],
    ([process, device, id]) => ids.set(`${process} ${device}`, id),
  );
  const onlyGpu = getCommonValue([...gpus.values()]);
  return (process, device) => gpus.get(ids.get(`${process} ${device}`) ?? device) ?? onlyGpu ?? {};
}

/**
 * @param {import('../../job.js').Job} job
 * @param {Database} database
 */
export async function readNsysExport(job, database) {
  /** @type {LaunchList<Reported & { nameId: number, process: number, device: number, carveout?: number }>} */
  const launches = new LaunchList();
  await database.forEachRow('CUPTI_ACTIVITY_KIND_KERNEL', KERNEL_COLUMNS, (row) => {
    const [grid, block, cluster] = [0, 3, 6].map((index) =>
      toDimensions(row.slice(index, index + 3)),
    );
    const [registers, staticShared, dynamicShared, carveout] = row.slice(9, 13);
    const [start, duration, mangled, demangled, process, device] = row.slice(13);
    if (!block) return database.warnCorrupt();
    const attributes = {
      nameId: mangled ?? demangled,
      process,
      device,
      block,
      clusterDims: cluster && getVolume(cluster) > 1 ? cluster : undefined,
      registers: toCount(registers),
      staticShared: toCount(staticShared),
      dynamicShared: toCount(dynamicShared),
      // 0 means that the launch requested no carve-out.
      carveout: (carveout <= 100 && toCount(carveout)) || undefined,
    };
    launches.add('', attributes, { grid, start, duration: toDuration(duration) });
  });
  if (!launches.variants.length) return;
  const getGpu = await readGpus(database);
  const nameIds = new Set(launches.variants.map(({ attributes }) => attributes.nameId));
  const names = new Map();
  await database.forEachRow('StringIds', ['id', 'value'], ([id, value]) => {
    // The other strings hold command lines and environments.
    if (nameIds.has(id) && typeof value === 'string') names.set(id, launches.internName(value));
  });
  const resolveGpu = createGpuResolver(job, 'nvidia');
  launches.addRecords(
    job,
    ({ nameId, process, device, block, clusterDims, carveout, ...resources }) => ({
      name: names.get(nameId) ?? null,
      gpu: resolveGpu(getGpu(process, device)),
      reported: { ...resources, block, clusterDims },
      kernel: { blockSize: countThreads(block), ...resources, clusterSize: clusterDims, carveout },
    }),
  );
}
