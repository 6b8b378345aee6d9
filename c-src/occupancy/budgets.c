/* The maximum usage of a resource at which a number of blocks stays resident. */
#include "search.h"

static occ_status find_budget(const occ_device *device, const occ_kernel *kernel, occ_key key,
                              int64_t blocks, int64_t *out) {
  occ_status status = occ_check_kernel(device, kernel);
  if (status) return status;
  if (blocks < 1) return OCC_STATUS_INVALID_ARGUMENT;
  search_constraint constraint = {device, *kernel, key, ALL_LIMITERS, blocks};
  *out = occ_find_max_value(&constraint, OCC_MAX_COUNT);
  return OCC_STATUS_OK;
}

occ_status occ_available_shared(const occ_device *device, const occ_kernel *kernel, int64_t blocks,
                                int64_t *out) {
  return find_budget(device, kernel, OCC_KEY_DYNAMIC_SHARED, blocks, out);
}

/* ptxas assumes check_partitions, which on sm_60 exceeds the hardware's partitions; elsewhere its
 * cap is the exact inverse of the register rule. */
static int64_t compute_assembler_cap(const occ_device *device, int64_t threads, int64_t blocks) {
  occ_device planned = *device;
  planned.partitions_per_sm = device->check_partitions;
  search_constraint constraint = {&planned, occ_default_kernel(), OCC_KEY_REGISTERS,
                                  BIT(OCC_LIMITER_REGISTERS), blocks};
  constraint.kernel.block_size[0] = threads;
  return occ_find_max_value(&constraint, OCC_MAX_COUNT);
}

occ_status occ_register_budget(const occ_device *device, const occ_kernel *kernel, int64_t blocks,
                               int64_t *out) {
  occ_status status = find_budget(device, kernel, occ_get_register_key(device), blocks, out);
  if (!status && device->check_partitions > device->partitions_per_sm)
    *out = min_int64(*out, compute_assembler_cap(device, count_threads(kernel), blocks));
  return status;
}

occ_status occ_launch_bounds_cap(const occ_device *device, int64_t max_threads, int64_t min_blocks,
                                 occ_register_cap *out) {
  if (device->vendor != OCC_VENDOR_NVIDIA) return OCC_STATUS_UNSUPPORTED;
  if (max_threads < 1 || max_threads > device->max_threads_per_block || min_blocks < 0)
    return OCC_STATUS_INVALID_ARGUMENT;
  occ_kernel kernel = occ_default_kernel();
  kernel.block_size[0] = max_threads;
  unsigned known_to_assembler = BIT(OCC_LIMITER_WARPS) | BIT(OCC_LIMITER_BLOCKS_PER_SM);
  out->honoured =
      min_blocks && min_blocks <= occ_count_guaranteed_blocks(device, &kernel, known_to_assembler);
  out->registers = compute_assembler_cap(device, max_threads, out->honoured ? min_blocks : 1);
  return OCC_STATUS_OK;
}
