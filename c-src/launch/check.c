/* Lists every problem that would stop a launch, in the order of the runtime's checks. */
#include "../occupancy/search.h"
#include "launch.h"

typedef struct {
  const occ_device *device;
  occ_launch launch; /* With its grid in blocks. */
  check_mode mode;
  occ_kernel kernel;
  occ_result result;
  occ_breakdown breakdown;
  occ_problem *problems;
  size_t count;
} launch_check;

static occ_problem *add_problem(launch_check *check, occ_problem_code code, int axis,
                                int64_t actual, int64_t limit) {
  occ_problem *problem = &check->problems[check->count++];
  *problem = (occ_problem){.code = code, .axis = axis, .actual = actual, .limit = limit};
  return problem;
}

/* Adds a problem, and returns true, if `limit` is set and `actual` exceeds it. */
static bool check_axis_limit(launch_check *check, occ_problem_code code, int axis, int64_t actual,
                             int64_t limit) {
  bool exceeded = limit != OCC_NONE && actual > limit;
  if (exceeded) add_problem(check, code, axis, actual, limit);
  return exceeded;
}

static bool check_limit(launch_check *check, occ_problem_code code, int64_t actual, int64_t limit) {
  return check_axis_limit(check, code, OCC_NONE, actual, limit);
}

static void check_grid_axes(launch_check *check) {
  for (int axis = 0; axis < 3; axis++) {
    int64_t blocks = get_axis_size(check->launch.grid, axis);
    if (!blocks) add_problem(check, OCC_PROBLEM_EMPTY_GRID, axis, 0, 1);
    check_axis_limit(check, OCC_PROBLEM_GRID_AXIS, axis, blocks,
                     get_enforced_grid_limit(check->device, axis));
  }
}

static void check_grid_totals(launch_check *check) {
  const occ_device *device = check->device;
  const int64_t *grid = check->launch.grid;
  /* Unless a caller lowered it, the total limit only repeats those of the axes. */
  if (device->max_blocks_per_grid < get_volume(device->max_grid_dim))
    check_limit(check, OCC_PROBLEM_BLOCKS_PER_GRID, get_volume(grid), device->max_blocks_per_grid);
  for (int axis = 0; axis < 3; axis++)
    check_axis_limit(check, OCC_PROBLEM_THREADS_PER_GRID_AXIS, axis,
                     multiply_saturating(get_axis_size(grid, axis),
                                         get_axis_size(get_block_size(&check->kernel), axis)),
                     device->max_threads_per_grid_axis);
}

static void check_block(launch_check *check) {
  const occ_device *device = check->device;
  const int64_t *block = get_block_size(&check->kernel),
                *required = check->kernel.required_block_size;
  int64_t threads = check->breakdown.threads, max = device->max_threads_per_block;
  bool has_shape = check->mode == CHECK_AS_SPECIFIED || !is_scalar_extent(block);
  bool needs_shape = check->mode == CHECK_AS_SPECIFIED || !is_scalar_extent(required);
  for (int axis = 0; has_shape && axis < 3; axis++)
    if (get_axis_size(block, axis) < threads || device->max_block_dim[axis] < max)
      check_axis_limit(check, OCC_PROBLEM_BLOCK_AXIS, axis, get_axis_size(block, axis),
                       device->max_block_dim[axis]);
  check_limit(check, OCC_PROBLEM_THREADS_PER_BLOCK, threads, max);
  check_limit(check, OCC_PROBLEM_LAUNCH_BOUNDS, threads, check->kernel.max_threads);
  if (required[0] != OCC_NONE &&
      (needs_shape ? !has_same_shape(block, required) : threads != required[0]))
    add_problem(check, OCC_PROBLEM_REQUIRED_BLOCK_SIZE, OCC_NONE, threads, get_volume(required));
  if (device->vendor == OCC_VENDOR_INTEL && check->breakdown.registers_per_thread == LARGE_GRF &&
      check->breakdown.warp_size != device->warp_size)
    check_limit(check, OCC_PROBLEM_LARGE_GRF_BLOCK, threads, device->max_threads_with_large_grf);
}

static void check_static_shared(launch_check *check) {
  const occ_device *device = check->device;
  if (!exceeds_static_shared_limit(device, &check->kernel)) return;
  occ_problem *problem =
      add_problem(check, OCC_PROBLEM_STATIC_SHARED, OCC_NONE, check->kernel.static_shared,
                  get_max_static_shared(device, &check->kernel));
  problem->stops_compiler = true;
  if (check->breakdown.requested_shared > get_max_shared(device)) return;
  problem->remedies = BIT(OCC_REMEDY_MAKE_DYNAMIC);
  if (device->has_specific_targets > 0) problem->remedies |= BIT(OCC_REMEDY_SPECIFIC_TARGET);
}

static void check_shared(launch_check *check) {
  int64_t requested = check->breakdown.requested_shared, max = get_max_shared(check->device);
  check_static_shared(check);
  if (requested > max)
    add_problem(check, OCC_PROBLEM_SHARED_MEMORY, OCC_NONE, requested, max)->stops_compiler =
        check->kernel.static_shared > max;
  else
    check_limit(check, OCC_PROBLEM_SHARED_OPT_IN, requested, check->breakdown.max_shared);
}

static void check_registers(launch_check *check) {
  const occ_device *device = check->device;
  const occ_kernel *kernel = &check->kernel;
  bool is_reported = check_limit(check, OCC_PROBLEM_REGISTERS_PER_THREAD, kernel->registers,
                                 device->max_registers_per_thread);
  is_reported |= check_limit(check, OCC_PROBLEM_ACCUMULATION_REGISTERS,
                             kernel->accumulation_registers, device->max_accumulation_registers);
  check_limit(check, OCC_PROBLEM_SCALAR_REGISTERS, kernel->scalar_registers,
              device->max_scalar_registers);
  if (is_reported || check->result.limits[OCC_LIMITER_REGISTERS]) return;

  search_constraint constraint = {device, *kernel, occ_get_register_key(device),
                                  BIT(OCC_LIMITER_REGISTERS), 1};
  constraint.kernel.accumulation_registers = constraint.kernel.padded_registers =
      constraint.kernel.max_waves_per_simd = 0;
  int64_t allocated = max_int64(check->breakdown.registers_per_thread,
                                occ_get_effective_value(device, kernel, OCC_KEY_PADDED_REGISTERS));
  int64_t max = occ_find_max_value(&constraint, OCC_MAX_COUNT);
  /* Otherwise the cause is max_waves_per_simd. */
  if (allocated > max)
    add_problem(check, OCC_PROBLEM_REGISTERS_PER_BLOCK, OCC_NONE, allocated, max);
}

static int64_t find_max_group_size(const occ_device *device) {
  int64_t max_size = OCC_NONE;
  for (int i = 0; i < get_list_length(device->cluster_groups, OCC_MAX_GROUPS); i++)
    max_size = max_int64(max_size, device->cluster_groups[i]);
  return get_or_default(max_size, get_or_default(device->multi_processor_count, OCC_MAX_COUNT));
}

static void check_cluster(launch_check *check) {
  const occ_device *device = check->device;
  int64_t size = get_cluster_size(device, &check->kernel);
  if (size <= 1) return;
  if (!device->portable_cluster_size) {
    add_problem(check, OCC_PROBLEM_CLUSTERS_UNSUPPORTED, OCC_NONE, size, 1);
    return;
  }
  int64_t max = min_int64(get_max_cluster_size(device), find_max_group_size(device));
  if (!check_limit(check, OCC_PROBLEM_CLUSTER_SIZE, size, max) &&
      !check->launch.non_portable_cluster)
    check_limit(check, OCC_PROBLEM_CLUSTER_OPT_IN, size, device->portable_cluster_size);
  for (int axis = 0; check->launch.grid[0] != OCC_NONE && axis < 3; axis++) {
    int64_t blocks = get_axis_size(check->launch.grid, axis),
            cluster = get_axis_size(check->kernel.cluster_size, axis);
    if (blocks % cluster)
      add_problem(check, OCC_PROBLEM_CLUSTER_DIVISIBILITY, axis, blocks, cluster);
  }
}

static void check_kernel(launch_check *check) {
  size_t before = check->count;
  check_block(check);
  check_shared(check);
  check_registers(check);
  if (exceeds_barrier_limit(check->device, &check->kernel))
    add_problem(check, OCC_PROBLEM_BARRIERS, OCC_NONE, check->kernel.barriers, MAX_BARRIERS)
        ->stops_compiler = true;
  int64_t pool = check->breakdown.tensor_memory_pool;
  if (!check->result.limits[OCC_LIMITER_TENSOR_MEMORY])
    add_problem(check, pool ? OCC_PROBLEM_TENSOR_MEMORY : OCC_PROBLEM_TENSOR_MEMORY_UNSUPPORTED,
                OCC_NONE, check->breakdown.tensor_memory_per_block, pool);
  check_cluster(check);
  if (check->count == before && !check->result.blocks_per_sm)
    add_problem(check, OCC_PROBLEM_DOES_NOT_FIT, OCC_NONE, check->result.limiters, OCC_NONE);
}

occ_status occ_list_problems(const occ_device *device, const occ_kernel *kernel,
                             const occ_launch *launch, check_mode mode, occ_problem *out,
                             size_t *count) {
  bool has_grid = launch->grid[0] != OCC_NONE;
  if (!has_only_optional_counts(launch, sizeof *launch) || (launch->cooperative > 0 && !has_grid))
    return OCC_STATUS_INVALID_ARGUMENT;
  if (launch->memory_bytes != OCC_NONE && device->global_mem_capacity_bytes == OCC_NONE)
    return OCC_STATUS_MISSING_MEMORY;
  launch_check check = {
      .device = device, .launch = *launch, .mode = mode, .kernel = *kernel, .problems = out};
  check.kernel.opt_in = get_or_default(kernel->opt_in, mode == CHECK_AS_INTENDED);
  check.launch.non_portable_cluster =
      get_or_default(launch->non_portable_cluster, mode == CHECK_AS_INTENDED);
  occ_status status = occ_occupancy(device, &check.kernel, &check.result);
  if (status) return status;
  occ_explain(device, &check.kernel, &check.breakdown);
  for (int axis = 0; has_grid && axis < 3; axis++)
    check.launch.grid[axis] =
        multiply_saturating(get_axis_size(launch->grid, axis), get_grid_unit(device, kernel, axis));

  if (has_grid) check_grid_axes(&check);
  check_kernel(&check);
  if (has_grid) check_grid_totals(&check);
  occ_plan plan = {0};
  if (launch->cooperative > 0) status = occ_compute_capacity(device, &check.kernel, &plan);
  if (plan.resident_blocks)
    check_limit(&check, OCC_PROBLEM_COOPERATIVE_GRID, get_volume(check.launch.grid),
                plan.max_cooperative_blocks);
  check_limit(&check, OCC_PROBLEM_GLOBAL_MEMORY, launch->memory_bytes,
              device->global_mem_capacity_bytes);
  *count = check.count;
  return status;
}

occ_status occ_check_launch(const occ_device *device, const occ_kernel *kernel,
                            const occ_launch *launch, occ_problem *problems,
                            size_t *problem_count) {
  return occ_list_problems(device, kernel, launch, CHECK_AS_SPECIFIED, problems, problem_count);
}
