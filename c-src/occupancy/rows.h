/* The rules applied to many kernels at a time: fill with one kernel, vary some keys, evaluate. */
#pragma once

#include "kernel.h"

enum { MAX_ROWS = 256 }; /* The columns in use stay in the L1 cache. */

typedef struct {
  _Alignas(16) float inputs[INPUT_COUNT][MAX_ROWS];
  int32_t results[MAX_ROWS]; /* Blocks in the lowest byte, limiters in the next. */
  const occ_device *device;
  bool is_common_case; /* Whether the rows specify and vary only the most common keys. */
} row_set;

enum { BLOCKS_BYTE, LIMITERS_BYTE };

/* Copies one byte of each of the first `count` results. */
void occ_copy_result_bytes(const row_set *rows, int byte, uint8_t *out, size_t count);

/* Sets the first `count` rows, up to MAX_ROWS, to `kernel`. The keys in the set `varying` may
 * then be set row by row. */
void occ_fill_rows(row_set *rows, const occ_device *device, const occ_kernel *kernel,
                   unsigned varying, size_t count);

INLINE void set_row(row_set *rows, size_t row, occ_key key, int32_t value) {
  rows->inputs[key][row] = (float)value;
}

/* Sets `key` in the first `count` rows to first, first + step, and so on. */
void occ_set_row_sequence(row_set *rows, occ_key key, int32_t first, int32_t step, size_t count);

/* `guaranteed` omits the measured pool, which exceeds that of NVIDIA's runtime. */
void occ_evaluate_rows(row_set *rows, size_t count, bool guaranteed);

/* Validates a batch's columns or a grid's axes, and sets each of their keys to its first value. */
occ_status occ_apply_series(const occ_device *device, occ_kernel *kernel, const occ_series *series,
                            size_t count);
