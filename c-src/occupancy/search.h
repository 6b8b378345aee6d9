/* Searches over the values of one key. Only occ_list_curve_values validates its kernel. */
#pragma once

#include "single.h"

/* Satisfied by the values of `key` that guarantee `blocks`, counting only the set `limiters`. */
typedef struct {
  const occ_device *device;
  occ_kernel kernel;
  occ_key key;
  unsigned limiters;
  int64_t blocks;
} search_constraint;

bool occ_is_satisfied_at(search_constraint *constraint, int64_t value);

/* Returns the maximum value up to `high` that satisfies the constraint, or OCC_NONE. */
int64_t occ_find_max_value(search_constraint *constraint, int64_t high);

/* Returns the end, at most `high`, of the satisfying range that starts at `low`. */
int64_t occ_find_range_end(search_constraint *constraint, int64_t low, int64_t high);

/* A block requests base + slope * value bytes, for a value of one shared memory key. */
typedef struct {
  int64_t base, slope;
} shared_size_formula;
shared_size_formula occ_get_shared_size_formula(const occ_device *device, const occ_kernel *kernel,
                                                occ_key key);

/* The candidate block sizes, ascending: multiples of the warp size, then the launch bound. */
enum { MAX_BLOCK_SIZES = 4096 };
typedef struct {
  int32_t step, max_size, count;
  int32_t warp_size;
  uint8_t blocks[MAX_BLOCK_SIZES]; /* The guaranteed blocks at each size. */
} block_sizes;

void occ_evaluate_block_sizes(const occ_device *device, const occ_kernel *kernel, block_sizes *out);

INLINE int32_t get_size(const block_sizes *sizes, int i) {
  return (i + 1) * sizes->step < sizes->max_size ? (i + 1) * sizes->step : sizes->max_size;
}

static inline int64_t count_active_warps(const block_sizes *sizes, int i) {
  return sizes->blocks[i] * divide_up(get_size(sizes, i), sizes->warp_size);
}

typedef struct {
  size_t count;
  int32_t values[OCC_MAX_POINTS + 1]; /* A full list indicates too many points. */
} curve_values;

/* Lists the values of `key` on each side of every step in occupancy, ascending.
 * `with_guaranteed_steps` adds the steps in the guaranteed blocks, where those can differ. */
occ_status occ_list_curve_values(const occ_device *device, const occ_kernel *kernel, occ_key key,
                                 bool with_guaranteed_steps, curve_values *out);
