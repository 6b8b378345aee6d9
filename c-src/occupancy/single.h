/* The rules applied to one kernel, for the rest of the core. The kernel must be valid. */
#pragma once

#include "kernel.h"

enum { ALL_LIMITERS = BIT(OCC_LIMITER_COUNT) - 1, UNLIMITED_BLOCKS = INT32_MAX };

/* Returns the guaranteed blocks, counting only the set `limiters`. */
int64_t occ_count_guaranteed_blocks(const occ_device *device, const occ_kernel *kernel,
                                    unsigned limiters);

/* Adds runtime_blocks_per_sm and compiler_waves_per_simd. */
void occ_add_amd_reported_occupancy(const occ_device *device, const occ_kernel *kernel,
                                    const occ_breakdown *breakdown, occ_result *result);

/* Returns the occupancy that LLVM reports for a kernel that launches with `result`. */
occ_compiler_figure occ_compute_llvm_occupancy(const occ_device *device, const occ_kernel *kernel,
                                               const occ_breakdown *breakdown,
                                               const occ_result *result);
