/* Validates a device with changed limits. The bounds are far above any real chip, and keep every
 * value exact in the 32-bit floats and single bytes of the batch path. */
#include "counts.h"

enum {
  OPTIONAL = 8, /* May be OCC_NONE. */
  MAY_BE_ZERO = 16,
  ASCENDING = 32,
};

typedef struct {
  uint8_t field, length, traits, max_bits; /* At most 2^max_bits, or one less for WARP_BITS. */
} limit_rule;

enum { WARP_BITS = 8, THREAD_BITS = 12, POOL_BITS = 22, COUNT_BITS = 53, ANY_BITS = 63 };

enum { FIELD_BYTES = sizeof(int64_t) };
#define FIELD(name) (int64_t)(offsetof(occ_device, name) / FIELD_BYTES)
#define LIMIT(name, traits, max_bits)                                                              \
  { FIELD(name), sizeof(((occ_device *)0)->name) / FIELD_BYTES, traits, max_bits }

static const limit_rule rules[] = {
    LIMIT(compute_units, AMD | OPTIONAL, 32),
    LIMIT(multi_processor_count, ALL_VENDORS | OPTIONAL, 32),
    LIMIT(global_mem_capacity_bytes, ALL_VENDORS | OPTIONAL, COUNT_BITS),
    LIMIT(warp_size, ALL_VENDORS, WARP_BITS),
    LIMIT(warp_sizes, AMD | INTEL | ASCENDING, WARP_BITS),
    LIMIT(max_threads_per_block, ALL_VENDORS, THREAD_BITS),
    LIMIT(max_block_dim, ALL_VENDORS, THREAD_BITS),
    LIMIT(max_grid_dim, ALL_VENDORS, COUNT_BITS),
    LIMIT(max_blocks_per_grid, ALL_VENDORS, ANY_BITS),
    LIMIT(max_threads_per_grid_axis, ALL_VENDORS | OPTIONAL, COUNT_BITS),
    LIMIT(max_warps_per_sm, ALL_VENDORS, WARP_BITS),
    LIMIT(max_blocks_per_sm, ALL_VENDORS | OPTIONAL, POOL_BITS),
    LIMIT(barriers_per_sm, ALL_VENDORS | OPTIONAL, POOL_BITS),
    LIMIT(partitions_per_sm, ALL_VENDORS, WARP_BITS),
    LIMIT(registers_per_sm, NVIDIA | AMD, POOL_BITS),
    LIMIT(max_registers_per_block, NVIDIA, POOL_BITS),
    LIMIT(max_registers_per_thread, NVIDIA | AMD, 11),
    LIMIT(register_unit, NVIDIA | AMD, 16),
    LIMIT(check_partitions, NVIDIA, WARP_BITS),
    LIMIT(shared_mem_per_sm_bytes, ALL_VENDORS, POOL_BITS),
    LIMIT(shared_mem_per_block_bytes, ALL_VENDORS | MAY_BE_ZERO, POOL_BITS),
    LIMIT(shared_mem_per_block_opt_in_bytes, NVIDIA | MAY_BE_ZERO, POOL_BITS),
    LIMIT(max_static_shared_bytes, NVIDIA | MAY_BE_ZERO, POOL_BITS),
    LIMIT(reserved_shared_bytes, NVIDIA | MAY_BE_ZERO, 16),
    LIMIT(shared_unit_bytes, NVIDIA | AMD, 16),
    LIMIT(shared_steps_bytes, NVIDIA | INTEL | MAY_BE_ZERO | ASCENDING, POOL_BITS),
    LIMIT(portable_cluster_size, NVIDIA | MAY_BE_ZERO, 10),
    LIMIT(max_cluster_size, NVIDIA | OPTIONAL | MAY_BE_ZERO, 10),
    LIMIT(max_blocks_per_sm_in_clusters, NVIDIA | OPTIONAL, POOL_BITS),
    LIMIT(tensor_memory_columns, NVIDIA | MAY_BE_ZERO, 11),
    LIMIT(cluster_groups, NVIDIA | OPTIONAL, 16),
    LIMIT(compute_units_per_sm, AMD, 2),
    LIMIT(max_accumulation_registers, AMD | MAY_BE_ZERO, 11),
    LIMIT(max_scalar_registers, AMD, 11),
    LIMIT(scalar_registers_per_simd, AMD | OPTIONAL, POOL_BITS),
    LIMIT(scalar_register_unit, AMD, 11),
    LIMIT(scalar_trap_reserve, AMD | MAY_BE_ZERO, 11),
    LIMIT(wave_slots_per_simd, AMD, WARP_BITS),
    LIMIT(runtime_waves_per_simd, AMD, WARP_BITS),
    LIMIT(grf_modes, INTEL | ASCENDING, 11),
    LIMIT(threads_per_xve_by_grf, INTEL, WARP_BITS),
    LIMIT(max_threads_with_large_grf, INTEL, THREAD_BITS),
    LIMIT(cooperative_barriers_per_sm, INTEL, POOL_BITS),
};

static bool check_rule(const occ_device *device, const limit_rule *rule,
                       occ_bad_limit *invalid_limit) {
  const int64_t *values = (const int64_t *)device + rule->field;
  *invalid_limit = (occ_bad_limit){rule->field, OCC_NONE, OCC_NONE};
  if (!(rule->traits & BIT(device->vendor))) return values[0] == OCC_NONE;

  invalid_limit->least = !(rule->traits & MAY_BE_ZERO);
  invalid_limit->most = rule->max_bits == ANY_BITS
                            ? INT64_MAX
                            : ((int64_t)1 << rule->max_bits) - (rule->max_bits == WARP_BITS);
  int length = get_list_length(values, rule->length);
  int min_length = rule->traits & OPTIONAL ? 0 : rule->length == 3 ? 3 : 1;
  for (int i = 0; i < length; i++) {
    if (values[i] < invalid_limit->least || values[i] > invalid_limit->most) return false;
    if (i && rule->traits & ASCENDING && values[i] <= values[i - 1]) return false;
  }
  return length >= min_length;
}

static int64_t count_grouped_sms(const occ_device *device) {
  int64_t sum = 0;
  for (int i = 0; i < get_list_length(device->cluster_groups, OCC_MAX_GROUPS); i++)
    sum += device->cluster_groups[i];
  return sum;
}

#define CHANGED(field) (memcmp(&device->field, &base->field, sizeof base->field) != 0)

/* An unset limit that equals `source` in the base device takes the new value of `source`. */
#define INHERIT_CHANGE(limit, source)                                                              \
  if (specified->limit == OCC_INHERIT && base->limit == base->source) device->limit = device->source

static void update_dependents(occ_device *device, const occ_device *base,
                              const occ_device *specified) {
  for (int axis = 0; axis < 3; axis++) INHERIT_CHANGE(max_block_dim[axis], max_threads_per_block);
  INHERIT_CHANGE(max_registers_per_block, registers_per_sm);
  INHERIT_CHANGE(shared_mem_per_block_opt_in_bytes, shared_mem_per_block_bytes);
  if (!CHANGED(max_blocks_per_grid)) device->max_blocks_per_grid = get_volume(device->max_grid_dim);
  if (CHANGED(max_grid_dim)) device->enforced_grid_yz = OCC_NONE;

  if (device->vendor == OCC_VENDOR_AMD) {
    int64_t cus_per_sm = device->compute_units_per_sm;
    if (CHANGED(compute_units) && !CHANGED(multi_processor_count) && device->compute_units > 0)
      device->multi_processor_count = max_int64(1, device->compute_units / cus_per_sm);
    else if (!CHANGED(compute_units) && device->multi_processor_count > 0)
      device->compute_units = device->multi_processor_count * cus_per_sm;
  }
  if (!CHANGED(cluster_groups)) {
    if (CHANGED(multi_processor_count)) device->cluster_groups[0] = OCC_NONE;
  } else if (!CHANGED(multi_processor_count) && count_grouped_sms(device)) {
    device->multi_processor_count = count_grouped_sms(device);
  }
}

static occ_status reject_limit(occ_bad_limit *invalid_limit, int64_t field, int64_t min,
                               int64_t max) {
  *invalid_limit = (occ_bad_limit){field, min, max};
  return OCC_STATUS_INVALID_ARGUMENT;
}

static occ_status resolve_limits(occ_device *device, const occ_device *base,
                                 const occ_device *specified, occ_bad_limit *invalid_limit) {
  for (size_t i = 0; i < LENGTH(rules); i++)
    if (!check_rule(device, &rules[i], invalid_limit)) return OCC_STATUS_INVALID_ARGUMENT;
  update_dependents(device, base, specified);
  if (memcmp(device, base, sizeof *base) != 0) device->edited = true;

  int64_t grouped = count_grouped_sms(device),
          cus_per_sm = get_or_default(device->compute_units_per_sm, 1);
  if (grouped && grouped != device->multi_processor_count)
    return reject_limit(invalid_limit, FIELD(multi_processor_count), grouped, grouped);
  if (device->partitions_per_sm < cus_per_sm)
    return reject_limit(invalid_limit, FIELD(partitions_per_sm), cus_per_sm, UINT8_MAX);
  if (device->max_warps_per_sm < cus_per_sm)
    return reject_limit(invalid_limit, FIELD(max_warps_per_sm), cus_per_sm, UINT8_MAX);
  if (device->vendor != OCC_VENDOR_INTEL && device->registers_per_sm < device->partitions_per_sm)
    return reject_limit(invalid_limit, FIELD(registers_per_sm), device->partitions_per_sm,
                        1 << POOL_BITS);
  if (get_list_length(device->threads_per_xve_by_grf, OCC_MAX_MODES) <
      get_list_length(device->grf_modes, OCC_MAX_MODES))
    return reject_limit(invalid_limit, FIELD(threads_per_xve_by_grf), 1, UINT8_MAX);
  return OCC_STATUS_OK;
}

enum { DEVICE_FIELDS = sizeof(occ_device) / FIELD_BYTES };

occ_device occ_default_overrides(void) {
  occ_device overrides;
  for (int i = 0; i < DEVICE_FIELDS; i++) ((int64_t *)&overrides)[i] = OCC_INHERIT;
  return overrides;
}

occ_status occ_override_device(const occ_device *base, const occ_device *overrides, occ_device *out,
                               occ_bad_limit *invalid_limit) {
  occ_device device = *base;
  for (int i = FIELD(multi_processor_count); i < DEVICE_FIELDS; i++) {
    int64_t value = ((const int64_t *)overrides)[i];
    if (value != OCC_INHERIT) ((int64_t *)&device)[i] = value;
  }
  occ_status status = resolve_limits(&device, base, overrides, invalid_limit);
  *out = device;
  return status;
}

occ_status occ_settle_device(occ_device *device, const occ_device *base,
                             occ_bad_limit *invalid_limit) {
  occ_device specified = *device;
  for (int i = 0; i < DEVICE_FIELDS; i++)
    if (((int64_t *)&specified)[i] == ((const int64_t *)base)[i])
      ((int64_t *)&specified)[i] = OCC_INHERIT;
  return resolve_limits(device, base, &specified, invalid_limit);
}
