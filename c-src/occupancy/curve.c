/* The range of a key is split into cells within which the result is constant. Every cell is
 * evaluated, since some rules are not monotonic and bisection would miss their steps. */
#include "rows.h"
#include "search.h"

static void append_value(curve_values *list, int64_t value) {
  if (list->count < LENGTH(list->values) && (!list->count || value > list->values[list->count - 1]))
    list->values[list->count++] = (int32_t)value;
}

static int64_t find_gcd(int64_t a, int64_t b) {
  return b > 0 ? find_gcd(b, a % b) : a;
}

/* Every rounding of a block's shared memory, and every bound on it, falls on a multiple of this. */
static int64_t get_shared_cell_width(const occ_device *device) {
  int64_t cell = find_gcd(max_int64(device->shared_unit_bytes, 0), device->reserved_shared_bytes);
  cell = find_gcd(cell, device->shared_mem_per_block_bytes);
  cell = find_gcd(cell, device->shared_mem_per_block_opt_in_bytes);
  /* Beyond the last step, a device without a unit allocates by the byte. */
  bool is_rounded = device->shared_unit_bytes != OCC_NONE;
  for (int i = 0; i < get_list_length(device->shared_steps_bytes, OCC_MAX_STEPS); i++) {
    cell = find_gcd(cell, device->shared_steps_bytes[i]);
    is_rounded |= device->shared_steps_bytes[i] >= device->shared_mem_per_block_bytes;
  }
  return is_rounded ? max_int64(cell, 1) : 1;
}

/* Cells end at first, first + width, and so on. Multiples of sample_interval are always points. */
typedef struct {
  int64_t first, width, last, sample_interval;
} cell_partition;

static cell_partition split_into_cells(const occ_device *device, const occ_kernel *kernel,
                                       occ_key key, const key_values *range) {
  cell_partition partition = {range->min, 1, range->max, 1};
  if (key == OCC_KEY_BLOCK_SIZE) partition.sample_interval = get_warp_size(device, kernel);
  if (!is_shared_size(key)) return partition;
  shared_size_formula formula = occ_get_shared_size_formula(device, kernel, key);
  partition.sample_interval = 0;
  if (key == OCC_KEY_DYNAMIC_SHARED_PER_THREAD) {
    partition.last = (range->max - 1) / formula.slope + 1;
  } else {
    partition.width = get_shared_cell_width(device);
    partition.first = (partition.width - formula.base % partition.width) % partition.width;
  }
  return partition;
}

occ_status occ_list_curve_values(const occ_device *device, const occ_kernel *kernel, occ_key key,
                                 bool with_guaranteed_steps, curve_values *out) {
  if ((unsigned)key >= OCC_KEY_COUNT) return OCC_STATUS_INVALID_ARGUMENT;
  if (occ_invalid_key(device, kernel) != OCC_NONE) return OCC_STATUS_INVALID_KERNEL;
  if (key != OCC_KEY_BLOCK_SIZE && !has_block_size(kernel)) return OCC_STATUS_MISSING_BLOCK_SIZE;
  key_values range = occ_get_search_range(device, key);
  out->count = 0;
  for (int i = 0; i < range.choice_count; i++) append_value(out, range.choices[i]);
  if (range.choice_count) return OCC_STATUS_OK;

  int64_t current_value = occ_kernel_get(kernel, key);
  occ_kernel swept = *kernel;
  memcpy(swept.block_size, get_block_size(kernel), sizeof swept.block_size);
  occ_kernel_set(&swept, key, range.min);
  append_value(out, range.min);
  cell_partition partition = split_into_cells(device, &swept, key, &range);
  size_t cell_count =
      (size_t)divide_up(max_int64(partition.last - partition.first, 0), partition.width) + 1;
  row_set rows;
  occ_fill_rows(&rows, device, &swept, BIT(key), cell_count);
  int previous_bits = 0;
  for (size_t start = 0; start < cell_count; start += MAX_ROWS) {
    size_t count = cell_count - start < MAX_ROWS ? cell_count - start : MAX_ROWS;
    int64_t end = partition.first + (int64_t)start * partition.width;
    occ_set_row_sequence(&rows, key, (int32_t)end, (int32_t)partition.width, count);
    uint8_t guaranteed_blocks[MAX_ROWS] = {0};
    if (with_guaranteed_steps) {
      occ_evaluate_rows(&rows, count, true);
      occ_copy_result_bytes(&rows, BLOCKS_BYTE, guaranteed_blocks, count);
    }
    occ_evaluate_rows(&rows, count, false);

    for (size_t row = 0; row < count; row++, end += partition.width) {
      int result_bits = (uint16_t)rows.results[row] | guaranteed_blocks[row] << 16;
      int64_t previous_end = end - partition.width;
      if (start + row &&
          (result_bits != previous_bits ||
           (partition.sample_interval && previous_end % partition.sample_interval == 0))) {
        append_value(out, previous_end);
        append_value(out, previous_end + 1);
      }
      if (current_value <= end && current_value <= partition.last) append_value(out, current_value);
      previous_bits = result_bits;
    }
  }
  append_value(out, partition.last);
  return out->count > OCC_MAX_POINTS ? OCC_STATUS_TOO_LARGE : OCC_STATUS_OK;
}

occ_status occ_curve(const occ_device *device, const occ_kernel *kernel, occ_key key,
                     occ_point *points, size_t capacity, size_t *point_count) {
  curve_values list;
  occ_status status = occ_list_curve_values(device, kernel, key, false, &list);
  *point_count = status ? 0 : list.count;
  occ_kernel swept = *kernel;
  memcpy(swept.block_size, get_block_size(kernel), sizeof swept.block_size);
  for (size_t i = 0; i < *point_count && i < capacity; i++) {
    occ_result result;
    occ_kernel_set(&swept, key, list.values[i]);
    occ_occupancy(device, &swept, &result);
    points[i] = (occ_point){list.values[i], result.blocks_per_sm, result.active_warps,
                            result.max_warps, result.limiters};
  }
  return status;
}
