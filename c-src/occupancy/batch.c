#include "lanes.h"
#include "rows.h"

/* Sets `key` in the first `count` rows; false if a value is invalid. */
static bool set_column(row_set *rows, occ_key key, const key_values *valid, const int32_t *values,
                       size_t count) {
  enum { UNROLLED_ROWS = 4 * LANES };
  float *column = rows->inputs[key];
  lanes min_value = splat((lane)valid->min), max_value = min_value;
  size_t vector_rows = count - count % UNROLLED_ROWS;
  for (size_t start = 0; start < vector_rows; start += UNROLLED_ROWS) {
#pragma GCC unroll 4
    for (size_t row = 0; row < UNROLLED_ROWS; row += LANES) {
      mask integers;
      memcpy(&integers, &values[start] + row, sizeof integers);
      lanes value = *(lanes *)(&column[start] + row) = __builtin_convertvector(integers, lanes);
      min_value = min_lanes(min_value, value);
      max_value = max_lanes(max_value, value);
    }
  }
  mask invalid = (min_value < splat((lane)valid->min)) | (max_value > splat((lane)valid->max));
  for (size_t row = 0; valid->choice_count && row < vector_rows; row += LANES) {
    mask listed = {0};
    for (int i = 0; i < valid->choice_count; i++)
      listed |= *(lanes *)&column[row] == splat_integer((int32_t)valid->choices[i]);
    invalid |= ~listed;
  }
  for (size_t row = vector_rows; row < count; row++) {
    if (!occ_contains_value(valid, values[row])) return false;
    column[row] = (float)values[row];
  }
  return !any_lane(invalid);
}

occ_status occ_batch(const occ_device *device, const occ_kernel *kernel, const occ_series *columns,
                     size_t column_count, uint8_t *blocks_per_sm, uint8_t *limiters) {
  occ_kernel first = *kernel;
  occ_status status = occ_apply_series(device, &first, columns, column_count);
  if (status || !column_count) return status ? status : OCC_STATUS_INVALID_ARGUMENT;
  size_t length = columns[0].length;
  key_values valid[OCC_KEY_COUNT];
  unsigned varying = 0;
  for (size_t i = 0; i < column_count; i++) {
    if (columns[i].length != length) return OCC_STATUS_INVALID_ARGUMENT;
    valid[i] = occ_get_valid_values(device, columns[i].key);
    varying |= BIT(columns[i].key);
  }

  row_set rows;
  occ_fill_rows(&rows, device, &first, varying, length);
  for (size_t start = 0; start < length; start += MAX_ROWS) {
    size_t count = length - start < MAX_ROWS ? length - start : MAX_ROWS;
    for (size_t i = 0; i < column_count; i++)
      if (!set_column(&rows, columns[i].key, &valid[i], &columns[i].values[start], count))
        return OCC_STATUS_INVALID_KERNEL;
    occ_evaluate_rows(&rows, count, false);
    occ_copy_result_bytes(&rows, BLOCKS_BYTE, &blocks_per_sm[start], count);
    occ_copy_result_bytes(&rows, LIMITERS_BYTE, &limiters[start], count);
  }
  return OCC_STATUS_OK;
}
