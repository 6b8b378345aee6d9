/* The rules that all three vendors share. Each lane is one kernel. */
#pragma once

#include "lanes.h"
#include "rows.h"

/* A loop over the limits would keep a resource_usage in memory instead of registers. */
#define FOR_EACH_LIMITER(DO) DO(7) DO(6) DO(5) DO(4) DO(3) DO(2) DO(1) DO(0)
_Static_assert(OCC_LIMITER_COUNT == 8, "FOR_EACH_LIMITER lists them, last first");

/* A kernel's usage of one SM. A batch reads only the limits; the compiler drops the rest. */
typedef struct {
  lanes limits[OCC_LIMITER_COUNT];
  lanes warp_size, warps_per_block, max_warps, partitions;
  lanes registers_per_thread, registers_per_warp, register_pool, warps_per_partition;
  lanes padded_warps_per_partition;
  lanes scalar_registers_per_warp, scalar_warps_per_partition;
  lanes requested_shared, allocated_shared, max_shared, shared_pool;
  lanes barrier_pool, barriers_per_block;
  lanes tensor_memory_pool, tensor_memory_per_block;
} resource_usage;

/* LIMIT(field) is a limit of the device in every lane. The rules read none wider than 32 bits. */
#define LIMIT(field) splat_integer((int32_t)device->field)
#define LIMIT_OR_UNLIMITED(field) select_lanes(LIMIT(field) < 0, UNLIMITED, LIMIT(field))

#ifdef ONE_LANE
typedef struct {
  const occ_device *device;
  const occ_kernel *kernel;
} rule_inputs;

INLINE lanes get_input(rule_inputs inputs, int key) {
  return (lane)resolve_input(inputs.device, inputs.kernel, key);
}
#else
/* The two sets are compile-time constants. The compiler drops the rules for an input that is not
 * `specified`, and moves the arithmetic on one that is not `varying` out of the loop. */
typedef struct {
  const row_set *rows;
  size_t first_row;
  unsigned specified, varying;
} rule_inputs;

INLINE lanes get_input(rule_inputs inputs, int key) {
  if (!(inputs.specified & BIT(key))) return splat((lane)get_default_input(key));
  return *(const lanes *)&inputs.rows
              ->inputs[key][inputs.varying & BIT(key) ? inputs.first_row : 0];
}
#endif

/* False where the compiler can prove that no rule sets the limit, which removes its comparisons. */
INLINE bool may_limit(lanes limit) {
  lane first;
  memcpy(&first, &limit, sizeof first);
  return !__builtin_constant_p(first) || first < INFINITY;
}

INLINE lanes find_min_limit(const resource_usage *usage) {
  lanes blocks = UNLIMITED;
#define APPLY_MIN(i)                                                                               \
  if (may_limit(usage->limits[i]))                                                                 \
    blocks = may_limit(blocks) ? min_lanes(blocks, usage->limits[i]) : usage->limits[i];
  FOR_EACH_LIMITER(APPLY_MIN)
#undef APPLY_MIN
  return blocks;
}

/* Returns the smallest shared memory step that holds `bytes`, else `fallback`. */
INLINE lanes find_shared_step(const occ_device *device, lanes bytes, lanes fallback) {
  int step_count = get_list_length(device->shared_steps_bytes, OCC_MAX_STEPS);
  lanes found = UNLIMITED;
  for (int i = 0; i < step_count; i++) {
    lanes step = LIMIT(shared_steps_bytes[i]);
    found = min_lanes_unless(step < bytes, found, step);
  }
  return select_lanes(found == UNLIMITED, fallback, found);
}

/* The limits on threads, warps and blocks, given warp_size and max_warps. Every other limit starts
 * as none, so a vendor's rules set only those that it has. */
INLINE void apply_block_rules(const occ_device *device, rule_inputs inputs, resource_usage *usage) {
#define SET_UNLIMITED(i) usage->limits[i] = UNLIMITED;
  FOR_EACH_LIMITER(SET_UNLIMITED)
#undef SET_UNLIMITED
  usage->scalar_registers_per_warp = usage->scalar_warps_per_partition = UNLIMITED;
  usage->padded_warps_per_partition = usage->tensor_memory_pool = usage->tensor_memory_per_block =
      UNLIMITED;

  lanes threads = get_input(inputs, OCC_KEY_BLOCK_SIZE),
        required = get_input(inputs, OCC_KEY_REQUIRED_BLOCK_SIZE);
  lanes bound = get_input(inputs, OCC_KEY_MAX_THREADS);
  mask too_large = threads > LIMIT(max_threads_per_block);
  mask rejected = too_large | ((bound > 0) & (threads > bound)) |
                  ((required > 0) & (required != threads)) |
                  (get_input(inputs, INPUT_INVALID_SHAPE) > 0);
  usage->warps_per_block = divide_ceil(threads, usage->warp_size);
  usage->limits[OCC_LIMITER_THREADS_PER_BLOCK] = zero_if(rejected, UNLIMITED);
  usage->limits[OCC_LIMITER_WARPS] =
      zero_if(too_large, divide_floor(usage->max_warps, usage->warps_per_block));
  usage->limits[OCC_LIMITER_BLOCKS_PER_SM] = LIMIT_OR_UNLIMITED(max_blocks_per_sm);
  usage->requested_shared =
      get_input(inputs, OCC_KEY_STATIC_SHARED) + get_input(inputs, OCC_KEY_DYNAMIC_SHARED);
  lanes per_thread = get_input(inputs, OCC_KEY_DYNAMIC_SHARED_PER_THREAD);
  if (any_lane(per_thread > 0)) usage->requested_shared += per_thread * threads;
}

/* A warp's registers are all in one partition of the register file. Reads registers_per_thread. */
INLINE lanes count_blocks_by_registers(const occ_device *device, resource_usage *usage) {
  usage->registers_per_warp =
      round_up_lanes(usage->registers_per_thread * usage->warp_size, LIMIT(register_unit));
  lanes per_partition = divide_floor(LIMIT(registers_per_sm), LIMIT(partitions_per_sm));
  usage->register_pool = per_partition * usage->partitions;
  usage->warps_per_partition = divide_floor(per_partition, usage->registers_per_warp);
  return divide_floor(usage->warps_per_partition * usage->partitions, usage->warps_per_block);
}

/* Reads allocated_shared, max_shared and shared_pool. */
INLINE void apply_shared_rule(resource_usage *usage) {
  /* An empty pool still holds any number of blocks that allocate 0 bytes. */
  lanes blocks = divide_floor(max_lanes(usage->shared_pool, splat(0.5F)), usage->allocated_shared);
  usage->limits[OCC_LIMITER_SHARED_MEMORY] =
      zero_if(usage->requested_shared > usage->max_shared, blocks);
}

INLINE void apply_barrier_rule(resource_usage *usage, lanes pool, lanes per_block) {
  usage->barrier_pool = pool;
  usage->barriers_per_block = per_block;
  usage->limits[OCC_LIMITER_BARRIERS] = divide_floor(pool, per_block);
}
