/* The occupancy that LLVM 22 and HIP (before mid-2026) report. Both can exceed the resident one. */
#include "single.h"

static int64_t get_vgpr_wave_limit(const occ_breakdown *breakdown) {
  return get_or_default(breakdown->warps_per_partition, UNLIMITED_BLOCKS);
}

static bool has_sgpr_limit(const occ_device *device, const occ_kernel *kernel) {
  return device->scalar_registers_per_simd != OCC_NONE && kernel->scalar_registers != OCC_NONE;
}

/* HIP ignores barriers, the trap reserve and LDS rounding, and uses max_shared as the pool. */
static int64_t compute_hip_blocks(const occ_device *device, const occ_kernel *kernel,
                                  const occ_breakdown *breakdown) {
  if (breakdown->threads > device->max_threads_per_block) return 0;
  int64_t waves = min_int64(device->runtime_waves_per_simd, get_vgpr_wave_limit(breakdown));
  if (has_sgpr_limit(device, kernel))
    waves = min_int64(
        waves, device->scalar_registers_per_simd /
                   round_up(max_int64(kernel->scalar_registers, 1), device->scalar_register_unit));
  int64_t blocks = breakdown->partitions * waves / breakdown->warps_per_block;
  return breakdown->requested_shared
             ? min_int64(blocks, breakdown->max_shared / breakdown->requested_shared)
             : blocks;
}

/* LLVM counts static LDS only, unrounded, and every wave slot. */
static int64_t compute_llvm_groups(const occ_breakdown *breakdown, int64_t slots, int64_t lds,
                                   int64_t waves) {
  /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a valid kernel has a wave. */
  int64_t groups = slots / waves;
  if (waves > 1 && breakdown->barrier_pool != OCC_NONE)
    groups = min_int64(groups, breakdown->barrier_pool);
  return lds > 0 ? min_int64(groups, breakdown->shared_pool / lds) : groups;
}

static int64_t compute_llvm_waves(const occ_device *device, const occ_kernel *kernel,
                                  const occ_breakdown *breakdown) {
  int64_t slots = breakdown->partitions * device->wave_slots_per_simd, lds = kernel->static_shared;
  int64_t min_waves = breakdown->warps_per_block, max_waves = min_waves;
  if (kernel->max_threads != OCC_NONE && kernel->required_block_size[0] == OCC_NONE) {
    min_waves = 1;
    max_waves = divide_up(kernel->max_threads, breakdown->warp_size);
  }
  int64_t total = compute_llvm_groups(breakdown, slots, lds, max_waves) * max_waves;
  int64_t small_groups =
      min_waves < max_waves ? compute_llvm_groups(breakdown, slots, lds, min_waves) : 0;
  if (small_groups && total < small_groups * min_waves)
    total = small_groups * min_int64(slots / small_groups, max_waves);

  int64_t waves =
      min_int64(divide_up(total, breakdown->partitions), get_vgpr_wave_limit(breakdown));
  waves = min_int64(waves, get_or_default(breakdown->padded_warps_per_partition, waves));
  int64_t sgprs = kernel->scalar_registers;
  if (has_sgpr_limit(device, kernel))
    waves = min_int64(waves, 10 - (sgprs > 80) - (sgprs > 88) - (sgprs > 100));
  return max_int64(1, min_int64(waves, device->wave_slots_per_simd));
}

void occ_add_amd_reported_occupancy(const occ_device *device, const occ_kernel *kernel,
                                    const occ_breakdown *breakdown, occ_result *result) {
  result->runtime_blocks_per_sm = compute_hip_blocks(device, kernel, breakdown);
  result->compiler_waves_per_simd = compute_llvm_waves(device, kernel, breakdown);
}

occ_compiler_figure occ_compute_llvm_occupancy(const occ_device *device, const occ_kernel *kernel,
                                               const occ_breakdown *breakdown,
                                               const occ_result *result) {
  /* HIP compiles a kernel without a launch bound for every block size. */
  occ_kernel compiled = *kernel;
  compiled.max_threads = get_or_default(kernel->max_threads, device->max_threads_per_block);
  bool is_specified = kernel->max_waves_per_simd > 0;
  bool is_range = !is_specified && kernel->required_block_size[0] == OCC_NONE;
  occ_compiler_figure reported = {
      .waves_per_simd = is_specified ? kernel->max_waves_per_simd
                                     : compute_llvm_waves(device, &compiled, breakdown),
      .max_threads = is_range ? compiled.max_threads : OCC_NONE,
      .resident_waves_per_simd = divide_up(result->active_warps, breakdown->partitions),
  };
  if (reported.resident_waves_per_simd >= reported.waves_per_simd) return reported;
  compiled.max_threads = OCC_NONE;
  bool size_limits = compute_llvm_waves(device, &compiled, breakdown) < reported.waves_per_simd;
  bool dynamic_shared_limits = result->limiters & BIT(OCC_LIMITER_SHARED_MEMORY) &&
                               breakdown->requested_shared > max_int64(kernel->static_shared, 0);
  reported.gap = size_limits             ? OCC_GAP_OTHER_SIZES
                 : dynamic_shared_limits ? OCC_GAP_DYNAMIC_SHARED
                                         : OCC_GAP_ROUNDING;
  return reported;
}
