// The C tables against the files that they were written from.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { architectures, devices, getDevice } from 'gpu-occupancy';
import { assertIncludes } from '../support/assertions.js';
import { parseNumberList, readCsvText, readVectors } from '../support/vectors.js';

const toSmName = (arch) => `sm_${arch.replace('.', '')}`;
const parseKibList = (cell) => parseNumberList(cell).map((size) => size * 1024);
const parseGib = (cell) => (cell === '' ? null : cell * 2 ** 30);
const countByVendor = (list, vendor) => list.filter((device) => device.vendor === vendor).length;

/** Targets that LLVM has folded into another, and that the file therefore lacks. */
const RETIRED_TARGETS = { gfx940: 'gfx942', gfx941: 'gfx942' };

function getAmdLimits(row) {
  const cus = 1 + row.has_wgp;
  const simds = cus * row.simds_per_cu;
  return {
    family: row.family,
    status: row.status,
    provisional: row.status === 'provisional',
    warpSize: row.default_wave_size,
    warpSizes: [...new Set([row.default_wave_size, row.wave64 ? 64 : 32])],
    computeUnitsPerSm: cus,
    partitionsPerSm: simds,
    waveSlotsPerSimd: row.wave_slots_per_simd,
    maxWarpsPerSm: simds * row.resident_waves_per_simd,
    registersPerSm: simds * row.vgprs_per_simd * row.default_wave_size,
    registerUnit: row.vgpr_granule * row.default_wave_size,
    maxRegistersPerThread: row.max_vgprs,
    maxAccumulationRegisters: row.max_agprs,
    scalarRegistersPerSimd: row.sgprs_per_simd || null,
    ...(row.sgprs_per_simd && { scalarRegisterUnit: row.sgpr_granule }),
    scalarTrapReserve: row.sgpr_trap_reserve,
    // The file has the maximum that LLVM assigns; a kernel descriptor may allocate more.
    maxScalarRegisters: row.sgprs_per_simd ? 112 : 128,
    sharedMemPerSmBytes: cus * row.lds_per_cu,
    sharedMemPerBlockBytes: row.max_lds_per_block,
    sharedUnitBytes: row.lds_granule,
    barriersPerSm: cus * row.barriers_per_cu,
    maxThreadsPerBlock: row.max_block_size,
  };
}

const getNvidiaLimits = (row) => ({
  arch: toSmName(row.arch),
  family: row.family,
  provisional: !row.has_vectors,
  sources: `${row.sources}${row.arch === '9.0' ? ' measured' : ''}`.split(' '),
  warpSize: 32,
  maxWarpsPerSm: row.warps_per_sm,
  maxBlocksPerSm: row.blocks_per_sm,
  maxThreadsPerBlock: row.threads_per_block,
  registersPerSm: row.registers_per_sm,
  maxRegistersPerBlock: row.registers_per_block,
  maxRegistersPerThread: row.registers_per_thread,
  registerUnit: row.register_unit,
  partitionsPerSm: row.partitions,
  checkPartitions: row.check_partitions,
  sharedMemPerSmBytes: row.shared_per_sm,
  sharedMemPerBlockBytes: row.shared_per_block,
  sharedMemPerBlockOptInBytes: row.shared_per_block_opt_in,
  reservedSharedBytes: row.shared_reserved,
  sharedUnitBytes: row.shared_unit,
  sharedStepsBytes: parseKibList(row.shared_steps_kib),
  barriersPerSm: row.barriers_limit ? row.barriers_per_sm : null,
  portableClusterSize: row.cluster_portable,
  maxClusterSize: row.cluster_max === '' ? null : row.cluster_max,
  maxBlockDim: [row.block_x, row.block_y, row.block_z],
  maxGridDim: [row.grid_x, row.grid_y, row.grid_z],
});

const getIntelLimits = (row) => ({
  family: row.name,
  provisional: !row.calculator_target,
  partitionsPerSm: row.xves_per_core,
  maxWarpsPerSm: row.xves_per_core * row.threads_per_xve,
  warpSizes: parseNumberList(row.sub_group_sizes),
  grfModes: parseNumberList(row.grf_modes),
  threadsPerXveByGrf: parseNumberList(row.threads_per_xve_by_grf),
  sharedMemPerSmBytes: row.slm_per_core_kib * 1024,
  sharedMemPerBlockBytes: row.max_slm_per_group_kib * 1024,
  sharedStepsBytes: parseKibList(row.slm_steps_kib),
  maxThreadsPerBlock: row.max_work_group_size,
  barriersPerSm: row.barriers_per_core,
  cooperativeBarriersPerSm: row.cooperative_barriers_per_core,
});

const getSourceFields = (row) => ({
  name: row.name,
  arch: row.arch,
  smCountSource: { '': 'recalled', 'third-party': 'report' }[row.count_source] ?? 'vendor',
  memorySource: row.memory_status,
});

const vendors = {
  nvidia: {
    getLimits: getNvidiaLimits,
    getProduct: (row) => ({
      name: row.product,
      arch: toSmName(row.arch),
      multiProcessorCount: row.sm_count,
      smCountSource: row.sm_count_source,
    }),
  },
  amd: {
    getLimits: getAmdLimits,
    getProduct: (row) => ({
      ...getSourceFields(row),
      computeUnits: row.compute_units,
      multiProcessorCount: row.compute_units / (/^gfx1/.test(row.arch) ? 2 : 1),
    }),
  },
  intel: {
    getLimits: getIntelLimits,
    getProduct: (row) => ({ ...getSourceFields(row), multiProcessorCount: row.xe_cores }),
  },
};

for (const [vendor, { getLimits, getProduct }] of Object.entries(vendors)) {
  test(`every ${vendor} architecture has its table's limits`, () => {
    const rows = readVectors(`${vendor}/architectures`);
    const catalogued = architectures().filter(({ arch }) => !(arch in RETIRED_TARGETS));
    assert.equal(countByVendor(catalogued, vendor), rows.length);
    for (const row of rows) {
      const expected = { vendor, multiProcessorCount: null, ...getLimits(row) };
      assertIncludes(getDevice(row.arch), expected, row.arch);
    }
  });

  test(`every ${vendor} product is found by its name, with its table's values`, () => {
    const rows = readVectors(`${vendor}/devices`);
    assert.ok(countByVendor(devices(), vendor) >= rows.length);
    for (const row of rows) {
      const expected = {
        vendor,
        globalMemCapacityBytes: parseGib(row.memory_gib),
        ...getProduct(row),
      };
      assertIncludes(getDevice(expected.name), expected);
    }
  });
}

test('a retired target has the limits of its successor', () => {
  for (const [retired, successor] of Object.entries(RETIRED_TARGETS)) {
    const row = readVectors('amd/architectures').find(({ arch }) => arch === successor);
    assertIncludes(getDevice(retired), { arch: retired, ...getAmdLimits(row) });
  }
});

test("NVIDIA's driver names find their product, or all that share the name", () => {
  const rows = readVectors('nvidia/devices');
  for (const { name } of rows) {
    const products = rows.filter((row) => row.name === name).map((row) => row.product);
    const device = getDevice(name);
    const found = device.candidates ?? [device.name];
    // The Jetsons that the file lacks print the same names as those that it has.
    assert.deepEqual(
      found.filter((product) => !product.startsWith('Jetson') || products.includes(product)),
      products,
    );
  }
});

test("AMD's and Intel's products are found with their brand in front", () => {
  for (const [vendor, brand] of Object.entries({ amd: 'AMD', intel: 'Intel(R)' })) {
    for (const { name } of readVectors(`${vendor}/devices`)) {
      assert.equal(getDevice(`${brand} ${name}`).name, name);
    }
  }
});

test('the ids that links store still name the same products', () => {
  const pinned = readVectors('product-ids');
  for (const { id, name } of pinned) assertIncludes(getDevice(id), { id, name });
  const unpinned = devices().filter(({ id }) => !readCsvText('product-ids').includes(`\n${id},`));
  assert.deepEqual(unpinned, [], 'add new products to tests/data/product-ids.csv');
});
