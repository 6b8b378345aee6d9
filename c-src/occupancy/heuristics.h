/* Heuristics for the cost of a change, and for the changes that must not be suggested. */
#pragma once

#include "kernel.h"

/* A stack in a kernel at the register maximum is assumed to hold spills. */
bool occ_has_spills(const occ_device *device, const occ_kernel *kernel);

bool occ_has_fixed_block_size(const occ_device *device, const occ_kernel *kernel);

/* Whether the kernel's launch bound is the size that it is launched with. */
bool occ_runs_at_launch_bound(const occ_device *device, const occ_kernel *kernel);

/* A kernel that has no block size and always runs at its launch bound gets that bound. */
occ_kernel occ_apply_launch_bound(const occ_device *device, const occ_kernel *kernel);

/* Returns the set of keys that advice must not change. `fits` is false if no block launches. */
unsigned occ_get_fixed_keys(const occ_device *device, const occ_kernel *kernel, bool fits);

/* Fills in the spill risk of a change. */
void occ_estimate_spill_risk(const occ_device *device, const occ_kernel *before,
                             const occ_kernel *after, occ_change *change);
