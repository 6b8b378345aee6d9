/* The verdict: combines the launch check, the plan and the advice. */
#include "../occupancy/advice.h"
#include "../occupancy/heuristics.h"
#include "launch.h"

/* A scalar block size has no shape, so it takes the required one. */
static occ_kernel apply_required_shape(const occ_kernel *kernel) {
  occ_kernel launched = *kernel;
  if (is_scalar_extent(kernel->block_size) &&
      kernel->block_size[0] == get_volume(kernel->required_block_size))
    memcpy(launched.block_size, kernel->required_block_size, sizeof launched.block_size);
  return launched;
}

static occ_status find_problems(const occ_device *device, const occ_kernel *kernel,
                                const occ_launch *launch, occ_problem *out, size_t *count) {
  occ_kernel launched = apply_required_shape(kernel);
  occ_launch with_grid = *launch;
  if (launch->items[0] != OCC_NONE) {
    occ_split split;
    occ_status status = occ_split_work(device, &launched, launch, &split);
    if (status) return status;
    memcpy(with_grid.grid, split.grid, sizeof with_grid.grid);
  }
  return occ_list_problems(device, &launched, &with_grid, CHECK_AS_INTENDED, out, count);
}

bool occ_can_launch(const occ_device *device, const occ_kernel *kernel, const occ_launch *launch) {
  occ_problem problems[OCC_MAX_PROBLEMS];
  size_t count = 0;
  return !find_problems(device, kernel, launch, problems, &count) && !count;
}

static void list_requirements(const occ_device *device, const occ_kernel *kernel,
                              const occ_launch *launch, occ_code *out) {
  out->count = 0;
  if (kernel->opt_in) occ_add_opt_in_line(device, kernel, out);
  int64_t cluster = get_cluster_size(device, kernel);
  if (launch->non_portable_cluster && cluster > max_int64(device->portable_cluster_size, 1) &&
      cluster <= get_max_cluster_size(device))
    occ_add_line(out, OCC_LINE_CLUSTER_OPT_IN, 1, OCC_NONE);
}

static void add_advice(const occ_device *device, const occ_kernel *kernel, const occ_launch *launch,
                       occ_verdict *out) {
  /* At the kernel's launch bound, a snippet adds no new restriction. */
  bool size_is_guess = launch->block_size_is_guess > 0 && out->threads != kernel->max_threads;
  launch_constraints constraints = {out->problem_count > 0, size_is_guess, 0, occ_can_launch,
                                    launch};
  if (launch->cooperative > 0 && out->has_plan)
    constraints.blocks_per_sm = divide_up(out->split.blocks, get_unit_count(device, kernel));
  occ_advise_launch(device, kernel, &out->result, &constraints, &out->advice);
  if (out->problem_count) return;

  int64_t runtime = out->result.runtime_blocks_per_sm;
  if (runtime != OCC_NONE && runtime != out->blocks_per_sm)
    out->advice.remarks |= BIT(OCC_REMARK_RUNTIME_FIGURE);
  if (out->result.compiler_waves_per_simd == OCC_NONE) return;
  out->advice.remarks |= BIT(OCC_REMARK_COMPILER_FIGURE);
  occ_breakdown breakdown;
  occ_explain(device, kernel, &breakdown);
  out->compiler = occ_compute_llvm_occupancy(device, kernel, &breakdown, &out->result);
}

occ_status occ_assess_outcome(const occ_device *device, const occ_kernel *kernel,
                              const occ_launch *launch, occ_verdict *out) {
  size_t problem_count = 0;
  occ_status status = occ_occupancy(device, kernel, &out->result);
  if (!status) status = find_problems(device, kernel, launch, out->problems, &problem_count);
  if (status) return status;

  out->problem_count = (int64_t)problem_count;
  out->outcome = problem_count ? OCC_OUTCOME_FAILS : OCC_OUTCOME_LAUNCHES;
  for (size_t i = 0; i < problem_count; i++)
    if (out->problems[i].stops_compiler) out->outcome = OCC_OUTCOME_DOES_NOT_COMPILE;
  out->blocks_per_sm = problem_count ? 0 : out->result.blocks_per_sm;
  out->active_warps = problem_count ? 0 : out->result.active_warps;
  return OCC_STATUS_OK;
}

occ_status occ_assess(const occ_device *device, const occ_kernel *kernel, const occ_launch *launch,
                      occ_verdict *out) {
  const occ_kernel sized = occ_apply_launch_bound(device, kernel);
  occ_status status = occ_assess_outcome(device, &sized, launch, out);
  if (status) return status;
  out->threads = count_threads(&sized);
  /* An empty or oversized grid is a problem, and an unknown SM count is a warning. */
  occ_kernel launched = apply_required_shape(&sized);
  out->has_plan =
      has_work(launch) && !occ_plan_launch(device, &launched, launch, &out->split, &out->plan);
  list_requirements(device, &sized, launch, &out->requirements);
  occ_list_warnings(device, &sized, launch, out);
  add_advice(device, &sized, launch, out);
  return OCC_STATUS_OK;
}
