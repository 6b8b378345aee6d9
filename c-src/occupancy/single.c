#include "single.h"

#define ONE_LANE
#include "amd_rules.h"
#include "intel_rules.h"
#include "nvidia_rules.h"

/* Returns the blocks that NVIDIA's runtime reports. `guaranteed` omits the measured pool. */
static double evaluate_kernel(const occ_device *device, const occ_kernel *kernel, bool guaranteed,
                              resource_usage *usage) {
  const rule_inputs inputs = {device, kernel};
  if (device->vendor == OCC_VENDOR_NVIDIA)
    return apply_nvidia_rules(device, inputs, usage, guaranteed);
  if (device->vendor == OCC_VENDOR_AMD) {
    apply_amd_rules(device, inputs, usage, guaranteed);
  } else {
    select_grf_mode(device, inputs, usage);
    apply_intel_rules(device, inputs, usage);
  }
  return INFINITY;
}

/* For values that the device's limits bound. Adding 2^52 leaves the integer in the low bits. */
INLINE int64_t to_small_count(lanes value) {
  union {
    double number;
    uint64_t bits;
  } shifted = {value + 0x1p52};
  return (uint32_t)shifted.bits;
}

INLINE int64_t to_limit(lanes value) {
  return value < INFINITY ? to_small_count(value) : OCC_NONE;
}

/* For values that grow with the kernel's inputs. */
static int64_t to_saturated_count(double value) {
  return value < 0x1p63 ? (int64_t)value : value < INFINITY ? INT64_MAX : OCC_NONE;
}

INLINE int64_t to_count(double value) {
  return value < 0x1p32 ? to_small_count(value) : to_saturated_count(value);
}

int64_t occ_count_guaranteed_blocks(const occ_device *device, const occ_kernel *kernel,
                                    unsigned limiters) {
  resource_usage usage;
  evaluate_kernel(device, kernel, true, &usage);
  lanes blocks = splat(UNLIMITED_BLOCKS);
  for (int i = 0; i < OCC_LIMITER_COUNT; i++)
    if (limiters & BIT(i)) blocks = min_lanes(blocks, usage.limits[i]);
  return to_small_count(blocks);
}

/* The byte offsets of the fields that resource_usage and occ_breakdown share. */
#define FIELD(name)                                                                                \
  { offsetof(resource_usage, name), offsetof(occ_breakdown, name) }
static const struct {
  uint8_t source, destination;
} breakdown_fields[] = {
    FIELD(warp_size),
    FIELD(warps_per_block),
    FIELD(partitions),
    FIELD(registers_per_thread),
    FIELD(registers_per_warp),
    FIELD(register_pool),
    FIELD(warps_per_partition),
    FIELD(padded_warps_per_partition),
    FIELD(scalar_registers_per_warp),
    FIELD(scalar_warps_per_partition),
    FIELD(requested_shared),
    FIELD(max_shared),
    FIELD(shared_pool),
    FIELD(barrier_pool),
    FIELD(barriers_per_block),
    FIELD(tensor_memory_pool),
    FIELD(tensor_memory_per_block),
};

static void fill_breakdown(const occ_device *device, const occ_kernel *kernel,
                           const resource_usage *usage, occ_breakdown *out) {
  for (size_t i = 0; i < LENGTH(breakdown_fields); i++) {
    lanes value = *(const lanes *)((const char *)usage + breakdown_fields[i].source);
    *(int64_t *)((char *)out + breakdown_fields[i].destination) = to_count(value);
  }
  out->threads = count_threads(kernel);
  out->requested_registers =
      multiply_saturating(out->registers_per_thread,
                          device->vendor == OCC_VENDOR_INTEL ? out->warps_per_block : out->threads);
}

occ_status occ_explain(const occ_device *device, const occ_kernel *kernel, occ_breakdown *out) {
  occ_status status = occ_check_kernel(device, kernel);
  if (status) return status;
  resource_usage usage;
  evaluate_kernel(device, kernel, false, &usage);
  fill_breakdown(device, kernel, &usage, out);
  return OCC_STATUS_OK;
}

INLINE unsigned find_assumptions(const occ_device *device, const occ_kernel *kernel,
                                 bool depends_on_opt_in) {
  if (device->vendor == OCC_VENDOR_INTEL)
    return (unsigned)(kernel->sub_group_size == OCC_NONE) << OCC_KEY_SUB_GROUP_SIZE;
  bool assumes_columns = kernel->uses_tensor_memory > 0 && kernel->tensor_memory <= 0 &&
                         device->tensor_memory_columns > 0;
  return (unsigned)(kernel->registers == OCC_NONE) << OCC_KEY_REGISTERS |
         (unsigned)assumes_columns << OCC_KEY_TENSOR_MEMORY |
         (unsigned)(depends_on_opt_in & (kernel->opt_in == OCC_NONE)) << OCC_KEY_OPT_IN;
}

occ_status occ_occupancy(const occ_device *device, const occ_kernel *kernel, occ_result *out) {
  occ_status status = occ_check_kernel(device, kernel);
  if (status) return status;
  resource_usage usage;
  double runtime_blocks = evaluate_kernel(device, kernel, false, &usage);
  lanes blocks = find_min_limit(&usage);
  int limiters = 0;
#pragma GCC unroll 8
  for (int i = 0; i < OCC_LIMITER_COUNT; i++) {
    out->limits[i] = to_limit(usage.limits[i]);
    limiters |= (out->limits[i] == to_small_count(blocks)) << i;
  }
  out->limiters = limiters;
  out->blocks_per_sm = to_small_count(blocks);
  out->active_warps = to_small_count(blocks * usage.warps_per_block);
  out->max_warps = to_small_count(usage.max_warps);
  out->allocated_registers = to_count(usage.registers_per_warp * usage.warps_per_block);
  out->allocated_shared = to_count(usage.allocated_shared);

  double requested = usage.requested_shared;
  bool needs_opt_in = (requested > (double)device->shared_mem_per_block_bytes) &
                      (get_max_shared(device) > device->shared_mem_per_block_bytes);
  out->needs_opt_in = needs_opt_in;
  out->assumptions =
      find_assumptions(device, kernel, needs_opt_in & (requested <= usage.max_shared));
  out->runtime_blocks_per_sm = to_limit(splat(runtime_blocks));
  out->compiler_waves_per_simd = OCC_NONE;
  if (device->vendor == OCC_VENDOR_AMD) {
    occ_breakdown breakdown;
    fill_breakdown(device, kernel, &usage, &breakdown);
    occ_add_amd_reported_occupancy(device, kernel, &breakdown, out);
  }
  return OCC_STATUS_OK;
}
