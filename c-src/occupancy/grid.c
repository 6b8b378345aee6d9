/* The result is the minimum of several limits, and each reads only a few keys. So the rules run on
 * small tables, one for each group of keys, and a point of the grid costs only a comparison. */
#include "rows.h"

static unsigned get_group_keys(int group) {
  unsigned keys = 0;
  for (occ_key key = 0; key < OCC_KEY_COUNT; key++)
    if (key_rows[key].group == group) keys |= BIT(key);
  return keys;
}

typedef struct {
  const occ_device *device;
  occ_kernel kernel;
  const occ_series *axes;
  size_t axis_count;
} grid_request;

/* Evaluates every combination of the axes that are not in omitted_keys. */
static void fill_table(const grid_request *grid, unsigned omitted_keys, uint8_t *table) {
  occ_kernel kernel = grid->kernel;
  memcpy(kernel.block_size, get_block_size(&grid->kernel), sizeof kernel.block_size);
  /* An omitted key takes its least restrictive value. */
  for (occ_key key = 0; key < OCC_KEY_COUNT; key++)
    if (omitted_keys & BIT(key))
      occ_kernel_set(&kernel, key,
                     key == OCC_KEY_BLOCK_SIZE ? 1
                     : key == OCC_KEY_BARRIERS ? 0
                                               : OCC_NONE);
  size_t size = 1;
  unsigned varying = 0;
  for (size_t i = 0; i < grid->axis_count; i++) {
    if (omitted_keys & BIT(grid->axes[i].key)) continue;
    size *= grid->axes[i].length;
    varying |= BIT(grid->axes[i].key);
  }

  row_set rows;
  occ_fill_rows(&rows, grid->device, &kernel, varying, size);
  for (size_t start = 0; start < size; start += MAX_ROWS) {
    size_t count = size - start < MAX_ROWS ? size - start : MAX_ROWS, stride = size;
    for (const occ_series *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++) {
      if (omitted_keys & BIT(axis->key)) continue;
      stride /= axis->length;
      size_t index = start / stride % axis->length, repeats = start % stride;
      for (size_t row = 0; row < count; row++) {
        set_row(&rows, row, axis->key, axis->values[index]);
        if (++repeats < stride) continue;
        repeats = 0;
        if (++index == axis->length) index = 0;
      }
    }
    occ_evaluate_rows(&rows, count, false);
    occ_copy_result_bytes(&rows, BLOCKS_BYTE, &table[start], count);
  }
}

typedef uint8_t byte_vector __attribute__((vector_size(16)));

/* out[i] becomes at most table[i], or at most table[0] if the table does not vary. */
INLINE void apply_min(uint8_t *out, const uint8_t *table, bool varies, size_t length) {
  size_t i = 0;
  byte_vector limit = table[0] - (byte_vector){0}, blocks;
  for (; i + sizeof blocks <= length; i += sizeof blocks) {
    if (varies) memcpy(&limit, &table[i], sizeof limit);
    memcpy(&blocks, &out[i], sizeof blocks);
    byte_vector is_lower = (byte_vector)(limit < blocks);
    blocks = (limit & is_lower) | (blocks & ~is_lower);
    memcpy(&out[i], &blocks, sizeof blocks);
  }
  for (; i < length; i++) out[i] = (uint8_t)min_int64(out[i], table[varies ? i : 0]);
}

/* Clamps the grid to the table, which is broadcast along the omitted axes. */
static void apply_table(const grid_request *grid, unsigned omitted_keys, const uint8_t *table,
                        uint8_t *out, size_t points) {
  /* Adjacent axes that are both in the table, or both omitted, are merged. Fastest first. */
  struct {
    size_t length, table_stride, index;
  } runs[OCC_KEY_COUNT + 1] = {{.length = 1}};
  size_t last = 0, table_size = 1, offset = 0;
  for (size_t i = grid->axis_count; i--;) {
    size_t length = grid->axes[i].length;
    bool varies = !(omitted_keys & BIT(grid->axes[i].key));
    if (length == 1) continue;
    if (runs[last].length > 1 && varies != (runs[last].table_stride > 0)) runs[++last].length = 1;
    if (runs[last].length == 1) runs[last].table_stride = varies ? table_size : 0;
    runs[last].length *= length;
    if (varies) table_size *= length;
  }
  for (size_t start = 0; start < points; start += runs[0].length) {
    apply_min(&out[start], &table[offset], runs[0].table_stride, runs[0].length);
    for (size_t i = 1; i <= last; i++) {
      offset += runs[i].table_stride;
      if (++runs[i].index < runs[i].length) break;
      offset -= runs[i].table_stride * runs[i].length;
      runs[i].index = 0;
    }
  }
}

occ_status occ_grid(const occ_device *device, const occ_kernel *kernel, const occ_series *axes,
                    size_t axis_count, uint8_t *blocks_per_sm, uint8_t *scratch) {
  grid_request grid = {device, *kernel, axes, axis_count};
  occ_status status = occ_apply_series(device, &grid.kernel, axes, axis_count);
  if (status) return status;
  size_t points = 1;
  bool shared_needs_threads = grid.kernel.dynamic_shared_per_thread > 0;
  for (const occ_series *axis = axes; axis < axes + axis_count; axis++) {
    key_values valid = occ_get_valid_values(device, axis->key);
    for (size_t i = 0; i < axis->length; i++)
      if (!occ_contains_value(&valid, axis->values[i])) return OCC_STATUS_INVALID_KERNEL;
    points *= axis->length;
    shared_needs_threads |= axis->key == OCC_KEY_DYNAMIC_SHARED_PER_THREAD;
  }

  /* The measured pool depends on every other limit, so no key can be omitted. */
  if (device->carveout_rule == OCC_CARVEOUT_PERCENT_MEASURED && grid.kernel.carveout != OCC_NONE) {
    fill_table(&grid, 0, blocks_per_sm);
    return OCC_STATUS_OK;
  }
  unsigned registers = get_group_keys(REGISTER_LIMIT), shared = get_group_keys(SHARED_LIMIT);
  unsigned others = get_group_keys(OTHER_LIMITS);
  const unsigned omitted_keys[] = {
      shared | others,
      registers | shared,
      registers | others | (shared_needs_threads ? 0 : BIT(OCC_KEY_BLOCK_SIZE)),
  };
  memset(blocks_per_sm, UINT8_MAX, points);
  for (size_t i = 0; i < LENGTH(omitted_keys); i++) {
    fill_table(&grid, omitted_keys[i], scratch);
    apply_table(&grid, omitted_keys[i], scratch, blocks_per_sm, points);
  }
  return OCC_STATUS_OK;
}
