/* AMD: workgroups resident on a CU or WGP. amd_reported.c has LLVM's and HIP's results. */
#pragma once

#include "rules.h"

INLINE lanes count_allocated_vgprs(const occ_device *device, lanes vgprs, lanes agprs) {
  if (device->agpr_file != OCC_AGPR_UNIFIED) return max_lanes(vgprs, agprs);
  return select_lanes(agprs > 0, ceil_lanes(vgprs * 0.25F) * 4 + agprs, vgprs);
}

INLINE void apply_vgpr_rule(const occ_device *device, rule_inputs inputs, resource_usage *usage) {
  lanes vgprs = get_input(inputs, OCC_KEY_REGISTERS),
        agprs = get_input(inputs, OCC_KEY_ACCUMULATION_REGISTERS);
  lanes allocated = count_allocated_vgprs(device, max_lanes(vgprs, splat(0)), agprs);
  /* A count of 0 still allocates one granule; an unset one allocates nothing. */
  usage->registers_per_thread = max_lanes(allocated, zero_if(vgprs < 0, splat(1)));
  mask rejected =
      (vgprs > LIMIT(max_registers_per_thread)) | (agprs > LIMIT(max_accumulation_registers));
  usage->limits[OCC_LIMITER_REGISTERS] =
      zero_if(rejected, count_blocks_by_registers(device, usage));
}

INLINE void apply_sgpr_rule(const occ_device *device, rule_inputs inputs, resource_usage *usage) {
  lanes sgprs = get_input(inputs, OCC_KEY_SCALAR_REGISTERS);
  if (!any_lane(sgprs >= 0)) return;
  usage->scalar_registers_per_warp =
      round_up_lanes(max_lanes(sgprs, splat(1)), LIMIT(scalar_register_unit)) +
      LIMIT(scalar_trap_reserve);
  usage->scalar_warps_per_partition =
      divide_floor(LIMIT_OR_UNLIMITED(scalar_registers_per_simd), usage->scalar_registers_per_warp);
  lanes blocks =
      divide_floor(usage->scalar_warps_per_partition * usage->partitions, usage->warps_per_block);
  usage->limits[OCC_LIMITER_SCALAR_REGISTERS] =
      zero_if(sgprs > LIMIT(max_scalar_registers), select_lanes(sgprs >= 0, blocks, UNLIMITED));
}

/* LLVM allocates more VGPRs than are in use where LDS or an attribute limits the waves anyway.
 * Residency follows the allocation, but it is the limiter only if no other limit is as low.
 * Searches need independent limits, which `guaranteed` selects. */
INLINE void apply_padding_rule(const occ_device *device, rule_inputs inputs, resource_usage *usage,
                               bool guaranteed) {
  lanes padded = get_input(inputs, OCC_KEY_PADDED_REGISTERS),
        max_waves = get_input(inputs, OCC_KEY_MAX_WAVES_PER_SIMD);
  if (!any_lane((padded > 0) | (max_waves > 0))) return;
  lanes per_wave = round_up_lanes(padded * usage->warp_size, LIMIT(register_unit));
  usage->padded_warps_per_partition =
      min_lanes(divide_floor(usage->register_pool / usage->partitions, per_wave),
                select_lanes(max_waves > 0, max_waves, UNLIMITED));
  lanes blocks =
      divide_floor(usage->padded_warps_per_partition * usage->partitions, usage->warps_per_block);
  lanes *limit = &usage->limits[OCC_LIMITER_REGISTERS];
  *limit = select_lanes(blocks < (guaranteed ? *limit : find_min_limit(usage)), blocks, *limit);
}

INLINE void apply_amd_rules(const occ_device *device, rule_inputs inputs, resource_usage *usage,
                            bool guaranteed) {
  /* In CU mode a block can use only one CU's share of a WGP. */
  mask cu_mode = get_input(inputs, OCC_KEY_CU_MODE) > 0;
  lanes cu_count = LIMIT(compute_units_per_sm);
#define UNIT_SHARE(total) select_lanes(cu_mode, divide_floor(total, cu_count), total)
  usage->warp_size = get_input(inputs, OCC_KEY_WAVE_SIZE);
  usage->max_warps = UNIT_SHARE(LIMIT(max_warps_per_sm));
  usage->partitions = UNIT_SHARE(LIMIT(partitions_per_sm));
  usage->shared_pool = UNIT_SHARE(LIMIT(shared_mem_per_sm_bytes));
  lanes barriers = max_lanes(splat(1), UNIT_SHARE(LIMIT_OR_UNLIMITED(barriers_per_sm)));
#undef UNIT_SHARE
  apply_block_rules(device, inputs, usage);
  apply_vgpr_rule(device, inputs, usage);
  apply_sgpr_rule(device, inputs, usage);

  usage->allocated_shared = round_up_lanes(usage->requested_shared, LIMIT(shared_unit_bytes));
  usage->max_shared = LIMIT(shared_mem_per_block_bytes);
  apply_shared_rule(usage);

  /* A block of several waves allocates a barrier whether or not it synchronizes. */
  apply_barrier_rule(usage, barriers, zero_if(usage->warps_per_block <= 1, splat(1)));
  apply_padding_rule(device, inputs, usage, guaranteed);
}
