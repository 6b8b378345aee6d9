/* NVIDIA: the runtime's rules, then the differences that were measured on a GPU. */
#pragma once

#include "rules.h"

INLINE lanes find_pool_size(const occ_device *device, lanes bytes) {
  lanes full_pool = LIMIT(shared_mem_per_sm_bytes);
  return min_lanes(full_pool, find_shared_step(device, bytes, full_pool));
}

/* percent * pool / 100, in two parts so that every product is exact in a float. */
INLINE lanes compute_preferred_share(const occ_device *device, lanes percent) {
  lanes hundredth = divide_floor(LIMIT(shared_mem_per_sm_bytes), splat(100));
  lanes remainder = LIMIT(shared_mem_per_sm_bytes) - hundredth * 100;
  return max_lanes(percent, splat(0)) * hundredth +
         divide_floor(max_lanes(percent, splat(0)) * remainder, splat(100));
}

/* A carve-out is only a hint: a block that exceeds the preferred pool gets a larger one. */
INLINE lanes select_carveout_pool(const occ_device *device, lanes percent, lanes allocated) {
  lanes full_pool = LIMIT(shared_mem_per_sm_bytes);
  if (device->carveout_rule == OCC_CARVEOUT_CACHE_PREFERENCE) {
    lanes step = select_lanes(percent < splat(PREFERS_EQUAL_FROM), LIMIT(shared_steps_bytes[0]),
                              LIMIT(shared_steps_bytes[1]));
    return select_lanes((percent < splat(PREFERS_SHARED_FROM)) & (allocated <= step),
                        min_lanes(step, full_pool), full_pool);
  }
  return find_pool_size(device, max_lanes(compute_preferred_share(device, percent), allocated));
}

INLINE void apply_nvidia_runtime_rules(const occ_device *device, rule_inputs inputs,
                                       resource_usage *usage) {
  usage->warp_size = LIMIT(warp_size);
  usage->max_warps = LIMIT(max_warps_per_sm);
  usage->partitions = LIMIT(partitions_per_sm);
  apply_block_rules(device, inputs, usage);

  usage->registers_per_thread = max_lanes(get_input(inputs, OCC_KEY_REGISTERS), splat(0));
  lanes by_file = count_blocks_by_registers(device, usage);
  lanes checked =
      usage->registers_per_warp * round_up_lanes(usage->warps_per_block, LIMIT(check_partitions));
  mask rejected = (usage->registers_per_thread > LIMIT(max_registers_per_thread)) |
                  (checked > LIMIT(max_registers_per_block));
  usage->limits[OCC_LIMITER_REGISTERS] = zero_if(rejected, by_file);

  usage->allocated_shared = round_up_lanes(usage->requested_shared + LIMIT(reserved_shared_bytes),
                                           LIMIT(shared_unit_bytes));
  usage->max_shared =
      max_lanes(LIMIT(shared_mem_per_block_bytes),
                get_input(inputs, OCC_KEY_OPT_IN) * LIMIT(shared_mem_per_block_opt_in_bytes));
  usage->shared_pool = LIMIT(shared_mem_per_sm_bytes);
  lanes percent = get_input(inputs, OCC_KEY_CARVEOUT);
  if (any_lane(percent >= 0) && device->carveout_rule != OCC_CARVEOUT_IGNORED)
    usage->shared_pool =
        select_lanes(percent >= 0, select_carveout_pool(device, percent, usage->allocated_shared),
                     usage->shared_pool);
  apply_shared_rule(usage);

  apply_barrier_rule(usage, LIMIT_OR_UNLIMITED(barriers_per_sm),
                     get_input(inputs, OCC_KEY_BARRIERS));
}

/* The driver counts the blocks that the preferred share holds without their reserved bytes, then
 * selects a pool large enough for that many. */
INLINE void apply_measured_pool(const occ_device *device, rule_inputs inputs,
                                resource_usage *usage) {
  lanes percent = get_input(inputs, OCC_KEY_CARVEOUT);
  if (!any_lane(percent >= 0) || device->carveout_rule != OCC_CARVEOUT_PERCENT_MEASURED) return;
  usage->limits[OCC_LIMITER_SHARED_MEMORY] = UNLIMITED;
  lanes share = compute_preferred_share(device, percent);
  lanes unreserved = round_up_lanes(usage->requested_shared, LIMIT(shared_unit_bytes));
  lanes in_share = select_lanes(unreserved > 0, divide_floor(share, unreserved), UNLIMITED);
  lanes target_blocks = max_lanes(splat(1), min_lanes(find_min_limit(usage), in_share));
  lanes pool = find_pool_size(device, max_lanes(share, target_blocks * usage->allocated_shared));
  usage->shared_pool = select_lanes(percent >= 0, pool, usage->shared_pool);
  apply_shared_rule(usage);
}

INLINE void apply_cluster_rule(const occ_device *device, rule_inputs inputs,
                               resource_usage *usage) {
  lanes size = get_input(inputs, OCC_KEY_CLUSTER_SIZE),
        *limit = &usage->limits[OCC_LIMITER_BLOCKS_PER_SM];
  if (!any_lane(size > 0)) return;
  lanes capped = min_lanes(*limit, LIMIT_OR_UNLIMITED(max_blocks_per_sm_in_clusters));
  *limit = select_lanes(
      size > 0, zero_if(size > splat_integer((int32_t)get_max_cluster_size(device)), capped),
      *limit);
}

/* A block with an unknown column count is assumed to allocate all columns. */
INLINE void apply_tensor_memory_rule(const occ_device *device, rule_inputs inputs,
                                     resource_usage *usage) {
  lanes columns = get_input(inputs, OCC_KEY_TENSOR_MEMORY), pool = LIMIT(tensor_memory_columns);
  mask uses = (columns > 0) | (get_input(inputs, OCC_KEY_USES_TENSOR_MEMORY) > 0);
  if (!any_lane(uses)) return;
  lanes unit = splat(TENSOR_MEMORY_UNIT);
  usage->tensor_memory_pool = pool;
  usage->tensor_memory_per_block = select_lanes(columns > 0, round_up_lanes(columns, unit), pool);
  lanes blocks = divide_floor(pool, max_lanes(usage->tensor_memory_per_block, splat(1)));
  usage->limits[OCC_LIMITER_TENSOR_MEMORY] = select_lanes(uses, blocks, UNLIMITED);
}

/* Returns the blocks that the runtime reports. `guaranteed` omits the measured pool. */
INLINE lanes apply_nvidia_rules(const occ_device *device, rule_inputs inputs, resource_usage *usage,
                                bool guaranteed) {
  apply_nvidia_runtime_rules(device, inputs, usage);
  lanes runtime_blocks = find_min_limit(usage);
  if (!guaranteed) apply_measured_pool(device, inputs, usage);
  apply_cluster_rule(device, inputs, usage);
  apply_tensor_memory_rule(device, inputs, usage);
  /* The runtime treats tensor memory as one resource, and allocates all of it to one block. */
  lanes tensor_blocks = select_lanes(usage->tensor_memory_pool == UNLIMITED, UNLIMITED,
                                     min_lanes(usage->tensor_memory_pool, splat(1)));
  return min_lanes(runtime_blocks, tensor_blocks);
}
