#include "search.h"

#include "rows.h"

bool occ_is_satisfied_at(search_constraint *constraint, int64_t value) {
  occ_kernel_set(&constraint->kernel, constraint->key, value);
  return occ_count_guaranteed_blocks(constraint->device, &constraint->kernel,
                                     constraint->limiters) >= constraint->blocks;
}

shared_size_formula occ_get_shared_size_formula(const occ_device *device, const occ_kernel *kernel,
                                                occ_key key) {
  occ_kernel zeroed = *kernel;
  occ_breakdown breakdown;
  occ_kernel_set(&zeroed, key, 0);
  occ_explain(device, &zeroed, &breakdown);
  return (shared_size_formula){breakdown.requested_shared,
                               key == OCC_KEY_DYNAMIC_SHARED_PER_THREAD ? breakdown.threads : 1};
}

/* More of a resource never fits more blocks, except that under a carve-out a block that exceeds one
 * pool gets a larger one. So the range splits into monotonic ranges. This lists their ends. */
static int split_into_monotonic_ranges(const search_constraint *constraint, int64_t low,
                                       int64_t high, int64_t ends[OCC_MAX_STEPS + 1]) {
  const occ_device *device = constraint->device;
  int count = 0;
  if (is_shared_size(constraint->key) && constraint->kernel.carveout != OCC_NONE &&
      device->carveout_rule) {
    shared_size_formula formula =
        occ_get_shared_size_formula(device, &constraint->kernel, constraint->key);
    for (int i = 0; i < get_list_length(device->shared_steps_bytes, OCC_MAX_STEPS); i++) {
      int64_t capacity = round_down(device->shared_steps_bytes[i], device->shared_unit_bytes) -
                         device->reserved_shared_bytes;
      int64_t end = capacity < formula.base ? OCC_NONE : (capacity - formula.base) / formula.slope;
      if (end >= low && end < high) ends[count++] = end;
    }
  }
  ends[count] = high;
  return count + 1;
}

/* The constraint is satisfied at `low`, and monotonic up to `high`. */
static int64_t bisect_range(search_constraint *constraint, int64_t low, int64_t high) {
  while (low < high) {
    int64_t middle = high - (high - low) / 2;
    if (occ_is_satisfied_at(constraint, middle))
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

int64_t occ_find_max_value(search_constraint *constraint, int64_t high) {
  key_values range = occ_get_search_range(constraint->device, constraint->key);
  for (int i = range.choice_count - 1; i >= 0; i--)
    if (range.choices[i] <= high && occ_is_satisfied_at(constraint, range.choices[i]))
      return range.choices[i];
  if (range.choice_count) return OCC_NONE;

  /* No kernel runs without registers, so 0 is excluded. */
  int64_t low = constraint->key == OCC_KEY_REGISTERS ? 1 : range.min;
  int64_t ends[OCC_MAX_STEPS + 1];
  int count = split_into_monotonic_ranges(constraint, low, min_int64(high, range.max), ends);
  for (int i = count - 1; i >= 0; i--) {
    int64_t start = i ? ends[i - 1] + 1 : low;
    if (start <= ends[i] && occ_is_satisfied_at(constraint, start))
      return bisect_range(constraint, start, ends[i]);
  }
  return OCC_NONE;
}

int64_t occ_find_range_end(search_constraint *constraint, int64_t low, int64_t high) {
  int64_t ends[OCC_MAX_STEPS + 1];
  int count = split_into_monotonic_ranges(constraint, low, high, ends);
  for (int i = 0; i < count; i++) {
    if (!occ_is_satisfied_at(constraint, ends[i])) return bisect_range(constraint, low, ends[i]);
    low = ends[i]; /* If the next range fails at its start, this is the result. */
  }
  return high;
}

void occ_evaluate_block_sizes(const occ_device *device, const occ_kernel *kernel,
                              block_sizes *out) {
  int64_t required = get_volume(kernel->required_block_size), limit = device->max_threads_per_block;
  out->warp_size = (int32_t)get_warp_size(device, kernel);
  out->max_size = (int32_t)min_int64(
      limit, get_or_default(required, get_or_default(kernel->max_threads, limit)));
  out->step = required == OCC_NONE ? out->warp_size : out->max_size;
  /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): valid sizes are not 0. */
  out->count = (out->max_size + out->step - 1) / out->step;

  /* With its block size unset, the kernel takes the required shape. */
  occ_kernel sized = *kernel;
  occ_kernel_set(&sized, OCC_KEY_BLOCK_SIZE, required == OCC_NONE ? 1 : OCC_NONE);
  row_set rows;
  occ_fill_rows(&rows, device, &sized, BIT(OCC_KEY_BLOCK_SIZE), out->count);
  for (int start = 0; start < out->count; start += MAX_ROWS) {
    int count = (int)min_int64(out->count - start, MAX_ROWS);
    occ_set_row_sequence(&rows, OCC_KEY_BLOCK_SIZE, get_size(out, start), out->step, count);
    set_row(&rows, count - 1, OCC_KEY_BLOCK_SIZE, get_size(out, start + count - 1));
    occ_evaluate_rows(&rows, count, true);
    occ_copy_result_bytes(&rows, BLOCKS_BYTE, &out->blocks[start], count);
  }
}
