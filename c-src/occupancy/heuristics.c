#include "heuristics.h"

bool occ_has_spills(const occ_device *device, const occ_kernel *kernel) {
  bool uses_max_registers = key_applies(device, OCC_KEY_REGISTERS) &&
                            kernel->registers >= device->max_registers_per_thread;
  /* Triton has no local arrays, so its stack holds only spills. */
  bool stack_is_spills = uses_max_registers || kernel->is_triton > 0;
  return kernel->has_spills > 0 || (stack_is_spills && kernel->has_stack > 0);
}

static bool is_warp_specialized(const occ_device *device, const occ_kernel *kernel) {
  return reallocates_registers(device, kernel) || uses_tensor_memory(device, kernel);
}

bool occ_has_fixed_block_size(const occ_device *device, const occ_kernel *kernel) {
  bool has_shared = kernel->static_shared > 0 || kernel->dynamic_shared > 0 ||
                    kernel->dynamic_shared_per_thread > 0;
  return kernel->required_block_size[0] != OCC_NONE || kernel->is_triton > 0 ||
         (kernel->max_threads != OCC_NONE && has_shared) || is_warp_specialized(device, kernel);
}

bool occ_runs_at_launch_bound(const occ_device *device, const occ_kernel *kernel) {
  return is_warp_specialized(device, kernel) && kernel->max_threads != OCC_NONE &&
         kernel->required_block_size[0] == OCC_NONE;
}

occ_kernel occ_apply_launch_bound(const occ_device *device, const occ_kernel *kernel) {
  occ_kernel sized = *kernel;
  if (!has_block_size(kernel) && occ_runs_at_launch_bound(device, kernel))
    sized.block_size[0] = kernel->max_threads;
  return sized;
}

unsigned occ_get_fixed_keys(const occ_device *device, const occ_kernel *kernel, bool fits) {
  unsigned fixed_keys = 0;
  /* Under setmaxnreg the count sets the block's pool, and a smaller one deadlocks the consumers. */
  if (reallocates_registers(device, kernel) || (fits && occ_has_spills(device, kernel)))
    fixed_keys |= BIT(OCC_KEY_REGISTERS) | BIT(OCC_KEY_ACCUMULATION_REGISTERS) |
                  BIT(OCC_KEY_SCALAR_REGISTERS) | BIT(OCC_KEY_GRF_MODE);
  if (fits) fixed_keys |= BIT(OCC_KEY_TENSOR_MEMORY) | BIT(OCC_KEY_USES_TENSOR_MEMORY);
  return fixed_keys;
}

/* From 1,090 builds of 625 library kernels, each under the launch bounds that add one or two
 * blocks. docs/accuracy.md has the method. */
static const struct {
  uint8_t max_reduction_percent, spilled_percent, spilled_badly_percent;
} risks[] = {
    [OCC_RISK_LOW] = {20, 42, 5},
    [OCC_RISK_MEDIUM] = {30, 60, 22},
    [OCC_RISK_HIGH] = {100, 78, 55},
};

static int64_t classify_reduction(int64_t from, int64_t to) {
  if (to >= from) return OCC_NONE;
  int risk = OCC_RISK_LOW;
  while ((from - to) * 100 > from * risks[risk].max_reduction_percent) risk++;
  return risk;
}

static int64_t get_register_count(const occ_device *device, const occ_kernel *kernel, occ_key key) {
  return occ_has_feature(device, key) ? max_int64(0, occ_get_effective_value(device, kernel, key))
                                      : 0;
}

static int64_t count_vector_registers(const occ_device *device, const occ_kernel *kernel) {
  return get_register_count(device, kernel, occ_get_register_key(device)) +
         get_register_count(device, kernel, OCC_KEY_ACCUMULATION_REGISTERS);
}

void occ_estimate_spill_risk(const occ_device *device, const occ_kernel *before,
                             const occ_kernel *after, occ_change *change) {
  int64_t risk =
      max_int64(classify_reduction(count_vector_registers(device, before),
                                   count_vector_registers(device, after)),
                classify_reduction(get_register_count(device, before, OCC_KEY_SCALAR_REGISTERS),
                                   get_register_count(device, after, OCC_KEY_SCALAR_REGISTERS)));
  change->spill_risk = risk;
  change->spilled_percent = risk == OCC_NONE ? OCC_NONE : risks[risk].spilled_percent;
  change->spilled_badly_percent = risk == OCC_NONE ? OCC_NONE : risks[risk].spilled_badly_percent;
}
