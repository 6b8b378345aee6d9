/* Intel: work-groups on an Xe-core. A sub-group is a warp, and an XVE a partition. */
#pragma once

#include "rules.h"

/* Sets registers_per_thread to the GRF mode, and warps_per_partition to the threads it allows. */
INLINE void select_grf_mode(const occ_device *device, rule_inputs inputs, resource_usage *usage) {
  lanes requested_mode = get_input(inputs, OCC_KEY_GRF_MODE), mode = requested_mode,
        threads = splat(0);
  for (int i = get_list_length(device->grf_modes, OCC_MAX_MODES) - 1; i >= 0; i--) {
    mask fits = requested_mode <= LIMIT(grf_modes[i]);
    mode = select_lanes(fits, LIMIT(grf_modes[i]), mode);
    threads = select_lanes(fits, LIMIT(threads_per_xve_by_grf[i]), threads);
  }
  usage->registers_per_thread = usage->registers_per_warp = mode;
  usage->warps_per_partition = threads;
}

/* Registers are a limit only where the GRF mode leaves some of an XVE's threads unused. */
INLINE void apply_grf_rule(const occ_device *device, rule_inputs inputs, resource_usage *usage) {
  usage->register_pool = UNLIMITED;
  lanes usable = usage->warps_per_partition * usage->partitions;
  usage->limits[OCC_LIMITER_REGISTERS] = select_lanes(
      usable < usage->max_warps, divide_floor(usable, usage->warps_per_block), UNLIMITED);

  mask rejected = (usage->registers_per_thread == LARGE_GRF) &
                  (usage->warp_size != LIMIT(warp_size)) &
                  (get_input(inputs, OCC_KEY_BLOCK_SIZE) > LIMIT(max_threads_with_large_grf));
  usage->limits[OCC_LIMITER_THREADS_PER_BLOCK] =
      zero_if(rejected, usage->limits[OCC_LIMITER_THREADS_PER_BLOCK]);
}

/* Call select_grf_mode first. */
INLINE void apply_intel_rules(const occ_device *device, rule_inputs inputs, resource_usage *usage) {
  usage->warp_size = get_input(inputs, OCC_KEY_SUB_GROUP_SIZE);
  usage->max_warps = LIMIT(max_warps_per_sm);
  usage->partitions = LIMIT(partitions_per_sm);
  apply_block_rules(device, inputs, usage);
  apply_grf_rule(device, inputs, usage);

  lanes requested = usage->requested_shared;
  usage->allocated_shared = zero_if(requested == 0, find_shared_step(device, requested, requested));
  usage->max_shared = LIMIT(shared_mem_per_block_bytes);
  usage->shared_pool = LIMIT(shared_mem_per_sm_bytes);
  apply_shared_rule(usage);

  apply_barrier_rule(usage, LIMIT_OR_UNLIMITED(barriers_per_sm),
                     min_lanes(get_input(inputs, OCC_KEY_BARRIERS), splat(1)));
}
