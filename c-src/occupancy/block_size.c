/* Block sizes: the one with the maximum occupancy, the likely fastest, and the default. */
#include "heuristics.h"
#include "search.h"

occ_status occ_max_occupancy_block_size(const occ_device *device, const occ_kernel *kernel,
                                        occ_best_size *out) {
  if (occ_check_kernel(device, kernel) == OCC_STATUS_INVALID_KERNEL)
    return OCC_STATUS_INVALID_KERNEL;
  block_sizes sizes;
  occ_evaluate_block_sizes(device, kernel, &sizes);
  /* The index is in the low bits, so that a tie in threads selects the larger size. */
  uint32_t last = sizes.count - 1,
           best = (uint32_t)sizes.max_size * sizes.blocks[last] * MAX_BLOCK_SIZES + last;
  for (uint32_t i = 0, size = sizes.step; i < last; i++, size += sizes.step) {
    uint32_t ranked = size * sizes.blocks[i] * MAX_BLOCK_SIZES + i;
    best = ranked > best ? ranked : best;
  }
  int i = (int)(best % MAX_BLOCK_SIZES);
  *out = (occ_best_size){sizes.blocks[i] ? get_size(&sizes, i) : 0, sizes.blocks[i]};
  return OCC_STATUS_OK;
}

/* In the timings of tests/data, sizes near this had the smallest slowdown from the best one. */
enum { PREFERRED_SIZE = 256 };

/* A power of two comes first, then the size nearer the preferred one by ratio. */
static bool is_preferred(int64_t larger, int64_t smaller) {
  if (is_power_of_two(larger) != is_power_of_two(smaller)) return is_power_of_two(larger);
  return larger * smaller < PREFERRED_SIZE * PREFERRED_SIZE;
}

occ_status occ_recommend_block_size(const occ_device *device, const occ_kernel *kernel,
                                    int64_t items, occ_recommendation *out) {
  if (occ_check_kernel(device, kernel) == OCC_STATUS_INVALID_KERNEL)
    return OCC_STATUS_INVALID_KERNEL;
  if (!items || !is_optional_count(items)) return OCC_STATUS_INVALID_ARGUMENT;
  int64_t units = get_unit_count(device, kernel);
  if (items != OCC_NONE && units == OCC_NONE) return OCC_STATUS_MISSING_SM_COUNT;
  block_sizes sizes;
  occ_evaluate_block_sizes(device, kernel, &sizes);
  *out =
      (occ_recommendation){.preferred_size = PREFERRED_SIZE, .reason = OCC_REASON_NOTHING_LAUNCHES};
  if (occ_runs_at_launch_bound(device, kernel)) {
    out->blocks_per_sm = sizes.blocks[sizes.count - 1];
    if (!out->blocks_per_sm) return OCC_STATUS_OK;
    out->block_size = sizes.max_size;
    out->active_warps = count_active_warps(&sizes, sizes.count - 1);
    out->reason = OCC_REASON_LAUNCH_BOUND;
    return OCC_STATUS_OK;
  }
  /* A last warp that a launch bound truncates is resident, but partly idle. */
  if (sizes.count > 1 && sizes.max_size % sizes.step) sizes.count--;

  int64_t max_warps = 0;
  for (int i = 0; i < sizes.count; i++)
    max_warps = max_int64(max_warps, count_active_warps(&sizes, i));
  out->active_warps = max_warps;
  out->tile_may_overrule = sizes.count > 1 && occ_has_fixed_block_size(device, kernel);

  int64_t default_size = 0;
  for (int i = 0; max_warps && i < sizes.count; i++) {
    if (count_active_warps(&sizes, i) < max_warps) continue;
    int64_t size = get_size(&sizes, i);
    bool fills_sms = items == OCC_NONE || divide_up(items, size) >= units, is_first = !default_size;
    if (is_first || is_preferred(size, default_size)) default_size = size;
    if (is_first || (fills_sms && is_preferred(size, out->block_size))) {
      out->block_size = size;
      out->blocks_per_sm = sizes.blocks[i];
    }
    if (is_first)
      out->reason = OCC_REASON_ONLY_CHOICE;
    else if (out->block_size == default_size)
      out->reason = OCC_REASON_USUAL_SIZE;
    else
      out->reason =
          divide_up(items, out->block_size) >= units ? OCC_REASON_FILLS_SMS : OCC_REASON_SMALL_GRID;
  }
  return OCC_STATUS_OK;
}

/* If no size launches, a common small one shows why, and gives the advice a realistic target. */
enum { FALLBACK_BLOCK_SIZE = 128 };

occ_status occ_default_block_size(const occ_device *device, const occ_kernel *kernel, int64_t items,
                                  int64_t *block_size) {
  if (occ_invalid_key(device, kernel) != OCC_NONE) return OCC_STATUS_INVALID_KERNEL;
  if (!items || !is_optional_count(items)) return OCC_STATUS_INVALID_ARGUMENT;
  const occ_kernel sized = occ_apply_launch_bound(device, kernel);
  *block_size = count_threads(&sized);
  if (*block_size != OCC_NONE) return OCC_STATUS_OK;

  occ_recommendation recommended = {0};
  if (get_unit_count(device, kernel) == OCC_NONE) items = OCC_NONE;
  occ_recommend_block_size(device, kernel, items, &recommended);
  int64_t limit =
      min_int64(device->max_threads_per_block, get_or_default(kernel->max_threads, INT64_MAX));
  *block_size =
      recommended.block_size ? recommended.block_size : min_int64(FALLBACK_BLOCK_SIZE, limit);
  return OCC_STATUS_OK;
}
