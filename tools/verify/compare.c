/* Compares the core with NVIDIA's cuda_occupancy.h. run.js builds and runs it. */
#include "../../c-src/gpu_occupancy.h"

#include <cuda_occupancy.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 1025, MAX_REGISTERS = 257, MAX_BARRIERS = 16, MAX_REPORTS = 5 };

/* The count that ptxas records for every kernel that uses tensor memory. */
enum { ALL_VIRTUAL_RESOURCES = 128 };

typedef struct {
  const char *name;
  occ_device device;
  cudaOccDeviceProp properties;
  int64_t cases, departures, differences;
} comparison;

static cudaOccDeviceProp create_properties(const char *name, const occ_device *device) {
  int capability = (int)strtol(name + strlen("sm_"), NULL, 10);
  return (cudaOccDeviceProp){
      .computeMajor = capability / 10,
      .computeMinor = capability % 10,
      .maxThreadsPerBlock = (int)device->max_threads_per_block,
      .maxThreadsPerMultiprocessor = (int)(device->max_warps_per_sm * device->warp_size),
      .regsPerBlock = (int)device->max_registers_per_block,
      .regsPerMultiprocessor = (int)device->registers_per_sm,
      .warpSize = (int)device->warp_size,
      .sharedMemPerBlock = (size_t)device->shared_mem_per_block_bytes,
      .sharedMemPerMultiprocessor = (size_t)device->shared_mem_per_sm_bytes,
      .numSms = 1,
      .sharedMemPerBlockOptin = (size_t)device->shared_mem_per_block_opt_in_bytes,
      .reservedSharedMemPerBlock = (size_t)device->reserved_shared_bytes,
  };
}

static cudaOccFuncAttributes create_attributes(const occ_device *device, const occ_kernel *kernel) {
  int64_t max_shared = kernel->opt_in ? device->shared_mem_per_block_opt_in_bytes
                                      : device->shared_mem_per_block_bytes;
  return (cudaOccFuncAttributes){
      .maxThreadsPerBlock = (int)device->max_threads_per_block,
      .numRegs = (int)kernel->registers,
      .sharedSizeBytes = (size_t)kernel->static_shared,
      .shmemLimitConfig = kernel->opt_in ? FUNC_SHMEM_LIMIT_OPTIN : FUNC_SHMEM_LIMIT_DEFAULT,
      .maxDynamicSharedSizeBytes = (size_t)(max_shared - kernel->static_shared),
      .numBlockBarriers = (int)kernel->barriers,
      .virtualResourceCount = kernel->uses_tensor_memory > 0 ? ALL_VIRTUAL_RESOURCES : 0,
  };
}

/* Kepler has three cache preferences instead of a percentage. */
static cudaOccDeviceState create_state(const occ_device *device, int64_t carveout) {
  if (device->carveout_rule != OCC_CARVEOUT_CACHE_PREFERENCE || carveout == OCC_NONE)
    return (cudaOccDeviceState){CACHE_PREFER_NONE, (int)carveout};
  cudaOccCacheConfig preference = carveout < 25   ? CACHE_PREFER_L1
                                  : carveout < 75 ? CACHE_PREFER_EQUAL
                                                  : CACHE_PREFER_SHARED;
  return (cudaOccDeviceState){preference, SHAREDMEM_CARVEOUT_DEFAULT};
}

static bool query_header(const comparison *c, const occ_kernel *kernel, cudaOccResult *out) {
  cudaOccFuncAttributes attributes = create_attributes(&c->device, kernel);
  cudaOccDeviceState state = create_state(&c->device, kernel->carveout);
  return cudaOccMaxActiveBlocksPerMultiprocessor(
             out, &c->properties, &attributes, &state, (int)kernel->block_size[0],
             (size_t)kernel->dynamic_shared) == CUDA_OCC_SUCCESS;
}

/* The header allows 255 registers on 3.0 and 256 from 7.0 on, which no assembler gives a kernel. */
static bool is_departure(const comparison *c, const occ_kernel *kernel) {
  if (c->properties.computeMajor >= 7) return kernel->registers == 256;
  return !strcmp(c->name, "sm_30") && kernel->registers > 63 && kernel->registers < 256;
}

static void count_case(comparison *c, const occ_kernel *kernel, bool agrees, int64_t actual) {
  c->cases++;
  if (agrees) return;
  if (!actual && is_departure(c, kernel)) {
    c->departures++;
  } else if (c->differences++ < MAX_REPORTS) {
    printf("%s differs:", c->name);
    for (occ_key key = 0; key <= OCC_KEY_CARVEOUT; key++)
      printf(" %" PRId64, occ_kernel_get(kernel, key));
    puts(" (the fields of occ_kernel, in order)");
  }
}

static bool is_same_limit(int64_t actual, int expected) {
  return actual == (expected == INT_MAX ? OCC_NONE : expected);
}

static void compare_occupancy(comparison *c, const occ_kernel *kernel) {
  occ_result actual = {0};
  cudaOccResult expected;
  /* Only in this case was the hardware measured to hold more blocks than the header reports. */
  bool may_hold_more =
      c->device.carveout_rule == OCC_CARVEOUT_PERCENT_MEASURED && kernel->carveout != OCC_NONE;
  bool agrees =
      !occ_occupancy(&c->device, kernel, &actual) && query_header(c, kernel, &expected) &&
      actual.runtime_blocks_per_sm == expected.activeBlocksPerMultiprocessor &&
      actual.allocated_registers == expected.allocatedRegistersPerBlock &&
      actual.allocated_shared == (int64_t)expected.allocatedSharedMemPerBlock &&
      is_same_limit(actual.limits[OCC_LIMITER_WARPS], expected.blockLimitWarps) &&
      is_same_limit(actual.limits[OCC_LIMITER_REGISTERS], expected.blockLimitRegs) &&
      is_same_limit(actual.limits[OCC_LIMITER_BLOCKS_PER_SM], expected.blockLimitBlocks) &&
      is_same_limit(actual.limits[OCC_LIMITER_BARRIERS], expected.blockLimitBarriers) &&
      (may_hold_more ? actual.blocks_per_sm >= actual.runtime_blocks_per_sm
                     : actual.blocks_per_sm == actual.runtime_blocks_per_sm &&
                           is_same_limit(actual.limits[OCC_LIMITER_SHARED_MEMORY],
                                         expected.blockLimitSharedMem));
  count_case(c, kernel, agrees, actual.blocks_per_sm);
}

static void compare_best_block_size(comparison *c, const occ_kernel *kernel) {
  cudaOccFuncAttributes attributes = create_attributes(&c->device, kernel);
  cudaOccDeviceState state = create_state(&c->device, kernel->carveout);
  occ_best_size actual = {0};
  int blocks = 0, size = 0;
  bool agrees =
      !occ_max_occupancy_block_size(&c->device, kernel, &actual) &&
      !cudaOccMaxPotentialOccupancyBlockSize(&blocks, &size, &c->properties, &attributes, &state,
                                             NULL, (size_t)kernel->dynamic_shared) &&
      actual.block_size == size && actual.blocks_per_sm == blocks;
  count_case(c, kernel, agrees, actual.blocks_per_sm);
}

static occ_kernel create_small_kernel(void) {
  occ_kernel kernel = occ_default_kernel();
  kernel.block_size[0] = 32;
  kernel.registers = 16;
  kernel.barriers = 1;
  kernel.static_shared = kernel.dynamic_shared = kernel.opt_in = 0;
  return kernel;
}

static void sweep_block_sizes(comparison *c, occ_kernel kernel) {
  for (kernel.block_size[0] = 1; kernel.block_size[0] <= MAX_THREADS; kernel.block_size[0]++)
    compare_occupancy(c, &kernel);
  for (kernel.dynamic_shared = 0; kernel.dynamic_shared < 50000; kernel.dynamic_shared += 7000)
    compare_best_block_size(c, &kernel);
}

static void sweep_registers_and_barriers(comparison *c) {
  occ_kernel kernel = create_small_kernel();
  for (kernel.registers = 0; kernel.registers <= MAX_REGISTERS; kernel.registers++)
    sweep_block_sizes(c, kernel);
  kernel = create_small_kernel();
  for (kernel.barriers = 0; kernel.barriers <= MAX_BARRIERS; kernel.barriers++)
    sweep_block_sizes(c, kernel);
}

/* Every allocation step and the byte after it, to beyond the entire pool. */
static void sweep_shared_steps(comparison *c, occ_kernel kernel) {
  int64_t unit = c->device.shared_unit_bytes;
  for (int64_t step = 0; step <= c->device.shared_mem_per_sm_bytes + unit; step += unit)
    for (int64_t bytes = step; bytes <= step + 1; bytes++) {
      kernel.dynamic_shared = bytes - kernel.static_shared;
      if (kernel.dynamic_shared >= 0) compare_occupancy(c, &kernel);
    }
}

static void sweep_shared_memory(comparison *c) {
  occ_kernel kernel = create_small_kernel();
  for (kernel.carveout = OCC_NONE; kernel.carveout <= 100; kernel.carveout++)
    for (kernel.opt_in = 0; kernel.opt_in <= 1; kernel.opt_in++)
      for (kernel.static_shared = 0; kernel.static_shared <= 1000; kernel.static_shared += 1000)
        sweep_shared_steps(c, kernel);
}

/* With an unknown column count, a kernel allocates all columns, so one block is resident. */
static void sweep_tensor_memory(comparison *c) {
  occ_kernel kernel = create_small_kernel();
  kernel.uses_tensor_memory = kernel.opt_in = 1;
  for (kernel.registers = 0; kernel.registers <= UINT8_MAX; kernel.registers++)
    for (kernel.block_size[0] = 1; kernel.block_size[0] <= MAX_THREADS; kernel.block_size[0]++)
      compare_occupancy(c, &kernel);
  kernel.registers = kernel.block_size[0] = 32;
  sweep_shared_steps(c, kernel);
}

static void print_row(const comparison *c) {
  printf("%-8s %12" PRId64 " %12" PRId64 " %12" PRId64 "\n", c->name, c->cases, c->departures,
         c->differences);
}

int main(void) {
  comparison total = {.name = "total"};
  printf("%-8s %12s %12s %12s\n", "", "cases", "departures", "differences");
  for (int entry = occ_product_count(); entry < occ_catalogue_count(); entry++) {
    comparison c = {.name = occ_entry_text(entry, OCC_TEXT_NAME)};
    if (occ_device_at(entry, &c.device) || c.device.vendor != OCC_VENDOR_NVIDIA) continue;
    c.properties = create_properties(c.name, &c.device);
    occ_kernel kernel = create_small_kernel();
    cudaOccResult result;
    if (!strstr(occ_entry_text(entry, OCC_TEXT_SOURCES), "header") ||
        !query_header(&c, &kernel, &result)) {
      printf("%-8s unknown to the header\n", c.name);
      continue;
    }
    sweep_registers_and_barriers(&c);
    sweep_shared_memory(&c);
    if (c.device.tensor_memory_columns) sweep_tensor_memory(&c);
    print_row(&c);
    total.cases += c.cases;
    total.departures += c.departures;
    total.differences += c.differences;
  }
  print_row(&total);
  return total.differences || !total.cases;
}
