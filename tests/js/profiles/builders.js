// Writes profiles in the profilers' native formats, for the tests and the benchmark.
import { readFileSync } from 'node:fs';
import loadSqlite from '@sqlite.org/sqlite-wasm';
import { PbfWriter } from 'pbf';

export const readSample = (name) =>
  readFileSync(new URL(`../../data/profiles/${name}`, import.meta.url));

function encodeSizePrefixed(write) {
  const pbf = new PbfWriter();
  write(pbf);
  const message = pbf.finish();
  const size = Buffer.alloc(4);
  size.writeUInt32LE(message.length);
  return Buffer.concat([size, message]);
}

const writeShape = (sizes, pbf) => {
  for (const [axis, size] of sizes.entries()) pbf.writeVarintField(axis + 1, size);
};

function writeValue(value, pbf) {
  if (typeof value === 'string') pbf.writeStringField(1, value);
  else if (Number.isInteger(value)) pbf.writeVarintField(5, value);
  else pbf.writeDoubleField(3, value);
}

export const H100_METRICS = {
  device__attribute_display_name: 'NVIDIA H100 80GB HBM3',
  device__attribute_compute_capability_major: 9,
  device__attribute_compute_capability_minor: 0,
  device__attribute_multiprocessor_count: 132,
  launch__registers_per_thread: 64,
  launch__shared_mem_per_block_static: 1001,
  launch__shared_mem_per_block_dynamic: 0,
};

/** An .ncu-rep. A block is `{ launches, sources, ranges }`, and lists the metric names that no earlier block has. */
export function createNcuReport(blocks) {
  const strings = [];
  const parts = blocks.flatMap(({ launches = [], sources = 0, ranges = 0 }) => {
    const names = new Set(launches.flatMap(({ metrics }) => Object.keys(metrics)));
    const newStrings = [...names].filter((name) => !strings.includes(name));
    strings.push(...newStrings);
    const writeMetric = ([name, value], pbf) => {
      pbf.writeVarintField(1, strings.indexOf(name));
      pbf.writeMessage(2, writeValue, value);
    };
    const createFillerMessages = (count) =>
      Array.from({ length: count }, () =>
        encodeSizePrefixed((pbf) => pbf.writeStringField(3, 'other')),
      );
    const results = launches.map(({ name, grid = [264, 1, 1], block = [256, 1, 1], metrics }) =>
      encodeSizePrefixed((pbf) => {
        pbf.writeStringField(5, name);
        pbf.writeMessage(10, writeShape, grid);
        pbf.writeMessage(11, writeShape, block);
        pbf.writeStringField(12, 'secret-host');
        for (const metric of Object.entries(metrics)) pbf.writeMessage(13, writeMetric, metric);
      }),
    );
    const payload = Buffer.concat([
      ...createFillerMessages(sources),
      ...results,
      ...createFillerMessages(ranges),
    ]);
    const header = encodeSizePrefixed((pbf) => {
      pbf.writeVarintField(1, sources);
      pbf.writeVarintField(2, launches.length);
      pbf.writeMessage(
        4,
        (list) => {
          for (const name of list) pbf.writeStringField(1, name);
        },
        newStrings,
      );
      pbf.writeVarintField(5, payload.length);
      pbf.writeVarintField(7, ranges);
    });
    return [header, payload];
  });
  return Buffer.concat([
    Buffer.from('NVR\0'),
    encodeSizePrefixed((pbf) => pbf.writeVarintField(1, 7)),
    ...parts,
  ]);
}

const sqlite = await loadSqlite();

export function createDatabase(sql) {
  const connection = new sqlite.oo1.DB();
  connection.exec(sql);
  const bytes = sqlite.capi.sqlite3_js_db_export(connection);
  connection.close();
  return Buffer.from(bytes);
}

/** SQL for a table `counter` whose column `i` runs from 0 to `count` - 1. */
const formatCounterSql = (count) =>
  `WITH RECURSIVE counter(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM counter WHERE i + 1 < ${count})`;

/**
 * An Nsight Systems export as of 2023. Launch i starts at 1000 i and lasts 500 ns; it is of
 * kernel i % kernels, with 32 + i % kernels % 200 registers and a grid of 1 + i % 100.
 */
export const createNsysExport = (launches, { kernels = 2, extraSql = '' } = {}) =>
  createDatabase(`
    CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE TARGET_INFO_GPU (id, name, smCount, computeMajor, computeMinor, smMajor, smMinor);
    CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (
      start INTEGER, -- When (ns), and a comma.
      end INTEGER, deviceId, globalPid, demangledName, mangledName, registersPerThread,
      gridX, gridY, gridZ, blockX, blockY, blockZ, staticSharedMemory, dynamicSharedMemory,
      sharedMemoryExecuted);
    INSERT INTO TARGET_INFO_GPU VALUES (0, 'NVIDIA GeForce RTX 5090', 170, 12, 0, 10, 4);
    INSERT INTO StringIds VALUES (0, 'TOKEN=secret'), (1, 'plain(int)');
    ${formatCounterSql(kernels)} INSERT INTO StringIds SELECT 2 + i, printf('_Z10kernel%04di', i) FROM counter;
    ${formatCounterSql(launches)} INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL
      SELECT 1000 * i, 1000 * i + 500, 0, (1 << 48) + (77 << 24), 1, 2 + i % ${kernels},
        32 + i % ${kernels} % 200, 1 + i % 100, 1, 1, 32, 4, 1, 1001, 2048, 65536 FROM counter;
    ${extraSql}`);

/** SQL for one process's tables in a rocpd file. Its one kernel has 1024 bytes of static LDS. */
export const formatRocpdSql = (
  suffix,
  launches,
  { name = 'blend', vgprs = 92, agprs = 4 } = {},
) => `
  CREATE TABLE "rocpd_info_agent${suffix}" (id INTEGER PRIMARY KEY, name, product_name, extdata);
  CREATE TABLE "rocpd_info_kernel_symbol${suffix}" (id INTEGER PRIMARY KEY, kernel_name,
    group_segment_size, sgpr_count, arch_vgpr_count, accum_vgpr_count);
  CREATE TABLE "rocpd_kernel_dispatch${suffix}" (id INTEGER PRIMARY KEY, agent_id, kernel_id, start, "end",
    private_segment_size, group_segment_size, workgroup_size_x, workgroup_size_y, workgroup_size_z,
    grid_size_x, grid_size_y, grid_size_z);
  INSERT INTO "rocpd_info_agent${suffix}" VALUES (0, 'AMD EPYC', 'AMD EPYC', '{'),
    (2, 'gfx942', 'AMD Instinct MI300X', '{"cu_count":304}');
  INSERT INTO "rocpd_info_kernel_symbol${suffix}" VALUES (5, '${name}.kd', 1024, 112, ${vgprs}, ${agprs});
  ${formatCounterSql(launches)} INSERT INTO "rocpd_kernel_dispatch${suffix}"
    SELECT i, 2, 5, (1 << 55) + 1000 * i, (1 << 55) + 1000 * i + 501, 16, 9216, 64, 4, 1, 650, 8, 1 FROM counter;`;

/** One process's entry in rocprofv3's JSON. */
export function createRocprofProcess(
  launches,
  { name = 'blend', arch = 'gfx942', computeUnits = 304, vgprs = 92, agprs = 4 } = {},
) {
  const dispatches = Array.from({ length: launches }, (_, i) => ({
    start_timestamp: 1000 * i,
    end_timestamp: 1000 * i + 501,
    dispatch_info: {
      agent_id: { handle: 9 },
      kernel_id: 5,
      dispatch_id: i + 1,
      private_segment_size: 16,
      group_segment_size: 9216,
      workgroup_size: { x: 64, y: 4, z: 1 },
      grid_size: { x: 650, y: 8, z: 1 },
    },
  }));
  return {
    metadata: { command: ['app', '--token=secret'] },
    agents: [
      { id: { handle: 8 }, name: 'AMD EPYC', cu_count: 64 },
      { id: { handle: 9 }, name: arch, cu_count: computeUnits, caches: [{ size: 32 }] },
    ],
    kernel_symbols: [
      {
        kernel_id: 5,
        kernel_name: `${name}.kd`,
        group_segment_size: 1024,
        sgpr_count: 112,
        arch_vgpr_count: vgprs,
        accum_vgpr_count: agprs,
      },
    ],
    callback_records: { counter_collection: [{ dispatch_data: dispatches[0], records: [] }] },
    buffer_records: { kernel_dispatch: dispatches },
  };
}

export const formatRocprofJson = (...processes) =>
  JSON.stringify({ 'rocprofiler-sdk-tool': processes });

export const NSYS_HEADER =
  'Start (ns),Duration (ns),CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,StcSMem (MB),DymSMem (MB),Bytes (MB),Device,Ctx,Strm,Name';

export const formatNsysRow = ({
  staticSize = '0.000',
  dynamicSize = '0.000',
  device = 'Tesla T4 (0)',
  name = '"k(int, int)"',
} = {}) => `100,2500,7,640,2,1,64,1,1,40,${staticSize},${dynamicSize},,${device},1,7,${name}`;
