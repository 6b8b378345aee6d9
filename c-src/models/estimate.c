/* The quick estimate of OxiMedia's kernel scheduler, without its 32-bit overflow. */
#include "../hardware/counts.h"

occ_status occ_estimate_occupancy(int64_t work_groups, int64_t threads_per_group,
                                  int64_t sm_warp_limit, int64_t warp_size, occ_estimate *out) {
  if (!is_count(work_groups) || !is_count(threads_per_group) || !is_count(sm_warp_limit) ||
      !is_count(warp_size))
    return OCC_STATUS_INVALID_ARGUMENT;
  out->total_warps =
      multiply_saturating(work_groups, divide_up(threads_per_group, max_int64(warp_size, 1)));
  out->active_warps = min_int64(out->total_warps, sm_warp_limit);
  out->max_warps = max_int64(sm_warp_limit, 1);
  out->stalled_warps = out->total_warps - out->active_warps;
  return OCC_STATUS_OK;
}
