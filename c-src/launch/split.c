/* Splits work into grids that the device accepts. */
#include "launch.h"

occ_status occ_split_grid(const occ_device *device, const occ_kernel *kernel,
                          const int64_t blocks[3], const int64_t max_blocks[3], occ_split *out) {
  out->blocks = get_volume(blocks);
  if (out->blocks > OCC_MAX_COUNT) return OCC_STATUS_TOO_LARGE;
  out->launches = 1;
  /* In clusters, so that the first axis leaves capacity for one along each of the others. */
  int64_t capacity = device->max_blocks_per_grid / max_int64(1, get_cluster_size(device, kernel));
  for (int axis = 0; axis < 3; axis++) {
    int64_t cluster = get_cluster_axis_size(device, kernel, axis),
            requested = get_axis_size(blocks, axis);
    int64_t max = min_int64(max_blocks[axis], capacity * cluster);
    if (device->max_threads_per_grid_axis != OCC_NONE)
      max = min_int64(max, device->max_threads_per_grid_axis /
                               get_axis_size(get_block_size(kernel), axis));
    max = max_int64(cluster, round_down(max, cluster));

    int64_t launches = divide_up(requested, max);
    out->grid[axis] = min_int64(requested, max);
    out->last_grid[axis] = launches ? requested - (launches - 1) * max : 0;
    out->launches_per_axis[axis] = launches;
    out->launches *= launches;
    capacity /= max_int64(1, divide_up(out->grid[axis], cluster));
  }
  return OCC_STATUS_OK;
}

occ_status occ_split_work(const occ_device *device, const occ_kernel *kernel,
                          const occ_launch *launch, occ_split *out) {
  bool by_items = launch->items[0] != OCC_NONE;
  if (!has_only_optional_counts(launch, sizeof *launch) ||
      by_items == (launch->grid[0] != OCC_NONE) ||
      !get_volume(by_items ? launch->items : launch->grid))
    return OCC_STATUS_INVALID_ARGUMENT;

  /* A computed grid respects max_grid_dim; the caller's grid may use the enforced limit. */
  int64_t blocks[3], max_blocks[3];
  for (int axis = 0; axis < 3; axis++) {
    int64_t min_blocks =
        divide_up(get_axis_size(launch->items, axis), get_axis_size(get_block_size(kernel), axis));
    blocks[axis] = by_items ? round_up(min_blocks, get_cluster_axis_size(device, kernel, axis))
                            : multiply_saturating(get_axis_size(launch->grid, axis),
                                                  get_grid_unit(device, kernel, axis));
    max_blocks[axis] =
        by_items ? device->max_grid_dim[axis] : get_enforced_grid_limit(device, axis);
  }
  occ_status status = occ_split_grid(device, kernel, blocks, max_blocks, out);
  for (int axis = 0; !status && axis < 3; axis++) {
    out->grid[axis] /= get_grid_unit(device, kernel, axis);
    out->last_grid[axis] /= get_grid_unit(device, kernel, axis);
  }
  return status;
}

occ_status occ_dimension_limits(const occ_device *device, int dimensions, int position,
                                occ_axis_limits *out) {
  if (position < 0 || position >= dimensions) return OCC_STATUS_INVALID_ARGUMENT;
  int axis = dimensions > 3 ? 0 : dimensions - 1 - position;
  out->max_threads_per_block =
      min_int64(device->max_threads_per_block, device->max_block_dim[axis]);
  out->max_blocks_per_grid = min_int64(device->max_blocks_per_grid, device->max_grid_dim[axis]);
  return OCC_STATUS_OK;
}
