/* The valid values and the features of each kernel key on a device. */
#include "kernel.h"

static void set_choices(key_values *values, const int64_t *list) {
  values->choice_count = get_list_length(list, OCC_MAX_MODES);
  for (int i = 0; i < values->choice_count; i++) values->choices[i] = list[i];
}

bool occ_contains_value(const key_values *values, int64_t value) {
  for (int i = 0; i < values->choice_count; i++)
    if (values->choices[i] == value) return true;
  return !values->choice_count && value >= values->min && value <= values->max;
}

key_values occ_get_valid_values(const occ_device *device, occ_key key) {
  key_values values;
  values.min = get_kind_min(key_rows[key].kind);
  values.max = get_kind_max(key_rows[key].kind);
  values.choice_count = 0;
  if (key_rows[key].kind != CHOICE || !key_applies(device, key)) return values;
  if (key != OCC_KEY_GRF_MODE) {
    set_choices(&values, device->warp_sizes);
    if (occ_contains_value(&values, device->warp_size)) return values;
    /* Curves and searches rely on the choices ascending. */
    int i = values.choice_count++;
    for (; i && values.choices[i - 1] > device->warp_size; i--)
      values.choices[i] = values.choices[i - 1];
    values.choices[i] = device->warp_size;
    return values;
  }
  set_choices(&values, device->grf_modes);
  /* With more modes than small and large, any count is rounded up to the next one. */
  if (values.choice_count > 2)
    values = (key_values){.min = 1, .max = values.choices[values.choice_count - 1]};
  return values;
}

static int64_t get_search_max(const occ_device *device, occ_key key) {
  switch (key) {
  case OCC_KEY_BLOCK_SIZE:
  case OCC_KEY_MAX_THREADS:
  case OCC_KEY_REQUIRED_BLOCK_SIZE: return device->max_threads_per_block;
  case OCC_KEY_STATIC_SHARED:
  case OCC_KEY_DYNAMIC_SHARED:
  case OCC_KEY_DYNAMIC_SHARED_PER_THREAD: return get_max_shared(device) + 1;
  case OCC_KEY_BARRIERS: return MAX_BARRIERS;
  case OCC_KEY_CARVEOUT: return get_kind_max(PERCENT);
  case OCC_KEY_CLUSTER_SIZE: return get_max_cluster_size(device);
  case OCC_KEY_ACCUMULATION_REGISTERS: return device->max_accumulation_registers;
  case OCC_KEY_SCALAR_REGISTERS: return device->max_scalar_registers;
  case OCC_KEY_TENSOR_MEMORY: return device->tensor_memory_columns;
  case OCC_KEY_MAX_WAVES_PER_SIMD: return device->wave_slots_per_simd;
  default: return get_or_default(device->max_registers_per_thread, UINT8_MAX);
  }
}

key_values occ_get_search_range(const occ_device *device, occ_key key) {
  key_values values = occ_get_valid_values(device, key);
  if (key == OCC_KEY_GRF_MODE) set_choices(&values, device->grf_modes);
  values.max = min_int64(values.max, max_int64(0, get_search_max(device, key)));
  return values;
}

bool occ_has_feature(const occ_device *device, occ_key key) {
  if (!key_applies(device, key)) return false;
  switch (key) {
  case OCC_KEY_OPT_IN: return get_max_shared(device) > device->shared_mem_per_block_bytes;
  case OCC_KEY_CARVEOUT: return device->carveout_rule != OCC_CARVEOUT_IGNORED;
  case OCC_KEY_CLUSTER_SIZE:
  case OCC_KEY_GRID_IN_CLUSTERS: return device->portable_cluster_size > 0;
  case OCC_KEY_ACCUMULATION_REGISTERS: return device->max_accumulation_registers > 0;
  case OCC_KEY_WAVE_SIZE: return device->warp_sizes[1] != OCC_NONE;
  case OCC_KEY_CU_MODE: return device->compute_units_per_sm > 1;
  case OCC_KEY_TENSOR_MEMORY:
  case OCC_KEY_USES_TENSOR_MEMORY: return device->tensor_memory_columns > 0;
  case OCC_KEY_ARCH_SPECIFIC:
  case OCC_KEY_REALLOCATES_REGISTERS: return device->has_specific_targets > 0;
  default: return true;
  }
}

occ_key occ_get_register_key(const occ_device *device) {
  return key_applies(device, OCC_KEY_GRF_MODE) ? OCC_KEY_GRF_MODE : OCC_KEY_REGISTERS;
}
