/* Persistent grids, as ALICE O2's tracker sizes them: the kernels use grid-stride loops. */
#include "../launch/launch.h"

enum { UNITS = 60, WARP_SIZE = 64, BLOCK_SIZE = 256, MIN_DEPTH = 1, DEPTH = 4, MAX_DEPTH = 10 };

occ_persistent occ_default_persistent(void) {
  return UNSET_RECORD(occ_persistent);
}

static occ_status apply_device(const occ_device *device, const occ_kernel *kernel,
                               occ_persistent *grid) {
  occ_kernel sized = kernel ? *kernel : occ_default_kernel();
  if (occ_invalid_key(device, &sized) != OCC_NONE) return OCC_STATUS_INVALID_KERNEL;
  int64_t kernel_block_size = count_threads(&sized);
  set_default(&grid->block_size, get_or_default(kernel_block_size, BLOCK_SIZE));
  set_default(&grid->warp_size, get_warp_size(device, &sized));
  set_default(&grid->units, get_unit_count(device, &sized));
  if (grid->units == OCC_NONE) return OCC_STATUS_MISSING_SM_COUNT;
  if (!kernel || !grid->block_size) return OCC_STATUS_OK;
  if (grid->block_size != kernel_block_size)
    occ_kernel_set(&sized, OCC_KEY_BLOCK_SIZE, grid->block_size);

  const occ_launch default_launch = occ_default_launch();
  bool launches = occ_can_launch(device, &sized, &default_launch);
  grid->blocks_per_sm = launches ? occ_count_guaranteed_blocks(device, &sized, ALL_LIMITERS) : 0;
  /* Clusters can leave some SMs with fewer blocks than one SM would hold. */
  occ_plan plan;
  if (launches && get_cluster_size(device, &sized) > 0 &&
      !occ_compute_capacity(device, &sized, &plan)) {
    grid->blocks_in_clusters = plan.resident_blocks;
    grid->clusters_are_upper_bound = plan.clusters_are_upper_bound;
  }
  return OCC_STATUS_OK;
}

static unsigned find_failed_rules(const occ_persistent *grid) {
  const bool failed[] = {
      [OCC_RULE_COMPUTE_UNITS_POSITIVE] = !grid->units,
      [OCC_RULE_BLOCK_SIZE_POSITIVE] = !grid->block_size,
      [OCC_RULE_BLOCK_SIZE_MULTIPLE_OF_WARP] =
          !grid->warp_size || grid->block_size % grid->warp_size,
      [OCC_RULE_FLOOR_IN_RANGE] = !grid->min_blocks || grid->min_blocks > grid->max_depth,
      [OCC_RULE_DEPTH_IN_RANGE] = !grid->resident_blocks || grid->resident_blocks > grid->max_depth,
      [OCC_RULE_RESIDENT_COVERS_FLOOR] = grid->resident_blocks < grid->min_blocks,
      [OCC_RULE_DEPTH_IS_RESIDENT] =
          get_or_default(grid->blocks_per_sm, INT64_MAX) < grid->resident_blocks ||
          get_or_default(grid->blocks_in_clusters, INT64_MAX) < grid->grid_blocks,
  };
  unsigned rules = 0;
  for (size_t rule = 0; rule < LENGTH(failed); rule++) rules |= (unsigned)failed[rule] << rule;
  return rules;
}

occ_status occ_persistent_grid(const occ_device *device, const occ_kernel *kernel,
                               occ_persistent *grid) {
  if (!has_only_optional_counts(grid, offsetof(occ_persistent, grid_blocks)) || (kernel && !device))
    return OCC_STATUS_INVALID_ARGUMENT;
  grid->blocks_per_sm = grid->blocks_in_clusters = OCC_NONE;
  grid->clusters_are_upper_bound = false;
  occ_status status = device ? apply_device(device, kernel, grid) : OCC_STATUS_OK;
  if (status) return status;
  set_default(&grid->units, UNITS);
  set_default(&grid->warp_size, WARP_SIZE);
  set_default(&grid->block_size, BLOCK_SIZE);
  set_default(&grid->min_blocks, MIN_DEPTH);
  set_default(&grid->resident_blocks, DEPTH);
  set_default(&grid->max_depth, MAX_DEPTH);

  grid->grid_blocks = multiply_saturating(grid->units, grid->resident_blocks);
  grid->grid_threads = multiply_saturating(grid->grid_blocks, grid->block_size);
  grid->failed_rules = find_failed_rules(grid);
  return grid->grid_threads > OCC_MAX_COUNT ? OCC_STATUS_TOO_LARGE : OCC_STATUS_OK;
}
