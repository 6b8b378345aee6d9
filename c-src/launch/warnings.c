/* The warnings of a verdict: its assumptions and uncertain inputs. */
#include "launch.h"

static occ_caution *add_warning(occ_verdict *verdict, occ_caution_code code, int key,
                                int64_t value) {
  occ_caution *warning = &verdict->cautions[verdict->caution_count++];
  *warning = (occ_caution){code, key, value, OCC_NONE};
  return warning;
}

static void add_key_warnings(const occ_device *device, const occ_kernel *kernel, occ_verdict *out) {
  int64_t assumed_keys = out->result.assumptions;
  if (assumed_keys & BIT(OCC_KEY_REGISTERS))
    add_warning(out, OCC_CAUTION_BEST_CASE, OCC_KEY_REGISTERS, OCC_NONE);
  if (assumed_keys & BIT(OCC_KEY_SUB_GROUP_SIZE))
    add_warning(out, OCC_CAUTION_ABSENT_KEY, OCC_KEY_SUB_GROUP_SIZE, device->warp_size);
  if (assumed_keys & BIT(OCC_KEY_TENSOR_MEMORY)) {
    occ_kernel minimal = *kernel;
    minimal.tensor_memory = TENSOR_MEMORY_UNIT;
    add_warning(out, OCC_CAUTION_ABSENT_KEY, OCC_KEY_TENSOR_MEMORY, device->tensor_memory_columns)
        ->most_blocks = occ_count_guaranteed_blocks(device, &minimal, ALL_LIMITERS);
  }
  for (occ_key key = 0; key < OCC_KEY_COUNT; key++) {
    int64_t value = *get_key_field(kernel, key);
    /* A chip ignores these without their feature. Another missing feature is a launch problem. */
    bool is_hint = key == OCC_KEY_CARVEOUT || key == OCC_KEY_GRID_IN_CLUSTERS ||
                   key == OCC_KEY_REALLOCATES_REGISTERS;
    if (value != OCC_NONE && value != key_rows[key].default_value &&
        !(is_hint ? occ_has_feature(device, key) : key_applies(device, key)))
      add_warning(out, OCC_CAUTION_IGNORED_KEY, (int)key, occ_kernel_get(kernel, key));
  }
}

void occ_list_warnings(const occ_device *device, const occ_kernel *kernel, const occ_launch *launch,
                       occ_verdict *out) {
  out->caution_count = 0;
  add_key_warnings(device, kernel, out);

  if (uses_tensor_memory(device, kernel) && out->blocks_per_sm > 1)
    add_warning(out, OCC_CAUTION_EARLY_RELINQUISH, OCC_KEY_TENSOR_MEMORY, OCC_NONE);
  if (out->has_plan && out->plan.clusters_are_upper_bound)
    add_warning(out, OCC_CAUTION_UPPER_BOUND, OCC_KEY_CLUSTER_SIZE, out->plan.max_clusters);
  if (has_work(launch) && get_unit_count(device, kernel) == OCC_NONE)
    add_warning(out, OCC_CAUTION_UNKNOWN_SM_COUNT, OCC_NONE, OCC_NONE);
  if (out->has_plan && device->edited <= 0 && *occ_entry_text((int)device->entry, OCC_TEXT_NOTE))
    add_warning(out, OCC_CAUTION_DEVICE_NOTE, OCC_NONE, OCC_NONE);
  int64_t max_axis = max_int64(get_axis_size(launch->grid, 1), get_axis_size(launch->grid, 2));
  int64_t advertised = max_int64(device->max_grid_dim[1], device->max_grid_dim[2]);
  if (!out->problem_count && max_axis > advertised)
    add_warning(out, OCC_CAUTION_UNADVERTISED_GRID, OCC_NONE, advertised);

  if (device->maturity == OCC_MATURITY_PROVISIONAL)
    add_warning(out, OCC_CAUTION_PROVISIONAL_DEVICE, OCC_NONE, OCC_NONE);
  if (device->maturity == OCC_MATURITY_GENERIC)
    add_warning(out, OCC_CAUTION_GENERIC_TARGET, OCC_NONE, OCC_NONE);
  if (device->edited > 0) add_warning(out, OCC_CAUTION_EDITED_DEVICE, OCC_NONE, OCC_NONE);
}
