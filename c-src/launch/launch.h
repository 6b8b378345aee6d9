/* The internal interface of the launch queries. */
#pragma once

#include "../occupancy/single.h"

/* Returns 1 for a kernel without clusters, or on another vendor's device. */
static inline int64_t get_cluster_axis_size(const occ_device *device, const occ_kernel *kernel,
                                            int axis) {
  return key_applies(device, OCC_KEY_CLUSTER_SIZE) ? max_int64(1, kernel->cluster_size[axis]) : 1;
}

/* Returns the blocks per cluster, or OCC_NONE without clusters. */
static inline int64_t get_cluster_size(const occ_device *device, const occ_kernel *kernel) {
  return key_applies(device, OCC_KEY_CLUSTER_SIZE) ? get_volume(kernel->cluster_size) : OCC_NONE;
}

/* Returns the blocks per unit of the kernel's grid along `axis`. */
static inline int64_t get_grid_unit(const occ_device *device, const occ_kernel *kernel, int axis) {
  return kernel->grid_in_clusters > 0 ? get_cluster_axis_size(device, kernel, axis) : 1;
}

/* Returns the maximum blocks that a launch accepts along `axis`, which can exceed max_grid_dim. */
static inline int64_t get_enforced_grid_limit(const occ_device *device, int axis) {
  return max_int64(device->max_grid_dim[axis], axis ? device->enforced_grid_yz : 0);
}

static inline bool has_work(const occ_launch *launch) {
  return launch->grid[0] != OCC_NONE || launch->items[0] != OCC_NONE;
}

/* Splits blocks[3] into grids of at most max_blocks[3] that the device accepts. */
occ_status occ_split_grid(const occ_device *device, const occ_kernel *kernel,
                          const int64_t blocks[3], const int64_t max_blocks[3], occ_split *out);

/* Splits a launch's grid or items into grids that the device accepts. */
occ_status occ_split_work(const occ_device *device, const occ_kernel *kernel,
                          const occ_launch *launch, occ_split *out);

/* Fills in the fields of a plan that do not depend on the grid. */
occ_status occ_compute_capacity(const occ_device *device, const occ_kernel *kernel, occ_plan *out);

/* CHECK_AS_INTENDED assumes every opt-in that is not 0, and any shape for a scalar block size. */
typedef enum { CHECK_AS_SPECIFIED, CHECK_AS_INTENDED } check_mode;

occ_status occ_list_problems(const occ_device *device, const occ_kernel *kernel,
                             const occ_launch *launch, check_mode mode, occ_problem *out,
                             size_t *count);

/* Fills in only a verdict's result, problems, outcome, blocks_per_sm and active_warps. */
occ_status occ_assess_outcome(const occ_device *device, const occ_kernel *kernel,
                              const occ_launch *launch, occ_verdict *out);

/* Whether the outcome of occ_assess would be OCC_OUTCOME_LAUNCHES. */
bool occ_can_launch(const occ_device *device, const occ_kernel *kernel, const occ_launch *launch);

/* Adds the warnings to a verdict that has its result, problems and plan. */
void occ_list_warnings(const occ_device *device, const occ_kernel *kernel, const occ_launch *launch,
                       occ_verdict *out);
