/* occ_fit_tile against Triton's recorded allocations. */
#include "vectors.h"

#include <string.h>

static occ_tile_type get_row_type(const vectors *file) {
  int64_t bytes = get_number(file, "element_bytes");
  if (bytes > 1) return bytes == 2 ? OCC_TYPE_FP16 : OCC_TYPE_FP32;
  return strstr("sm_80 sm_86 gfx90a gfx1100", get_cell(file, "arch")) ? OCC_TYPE_INT8
                                                                      : OCC_TYPE_FP8;
}

static void check_rows(const char *name, int rows, occ_tile_operation operation) {
  vectors file;
  for (open_vectors(&file, name, rows); read_next_row(&file);) {
    occ_tile tile = occ_default_tile();
    occ_tile_fit fit, alternative_fit;
    tile.operation = operation;
    tile.type = get_row_type(&file);
    tile.block_m = get_number(&file, "block_m");
    tile.block_n = get_number(&file, "block_n");
    tile.block_k = get_number(&file, "block_k");
    tile.head_dim = get_number(&file, "head_dim");
    tile.num_warps = get_number(&file, "warps");
    tile.num_stages = get_number(&file, "stages");
    CHECK_EQUAL(occ_fit_tile(get_row_device(&file), &tile, &fit), OCC_STATUS_OK);
    CHECK_EQUAL(fit.kernel.dynamic_shared, get_number(&file, "shared"));
    CHECK_EQUAL(fit.needs.tensor_memory, get_number(&file, "tensor_memory"));
    CHECK_EQUAL(fit.needs.certainty, OCC_CERTAINTY_EXACT);
    CHECK_EQUAL(fit.alternative_count == 0, fit.fits);
    for (int i = 0; i < fit.alternative_count; i++)
      CHECK(!occ_fit_tile(get_row_device(&file), &fit.alternatives[i], &alternative_fit) &&
            alternative_fit.fits);
  }
}

TEST(matmul_tiles_match_triton) {
  check_rows("triton/matmul", 3046, OCC_OPERATION_MATMUL);
}

TEST(attention_tiles_match_triton) {
  check_rows("triton/attention", 1200, OCC_OPERATION_ATTENTION);
}

/* The sanitizers detect overflow; a config is either rejected or predicted, never both. */
TEST(any_value_in_any_tile_field_is_predicted_or_rejected) {
  static const int64_t values[] = {INT64_MIN, -2,   0,       1,       2,        3,
                                   64,        1024, 1 << 16, 1 << 20, INT64_MAX};
  static const char *const archs[] = {"sm_75", "sm_89", "sm_90", "sm_100", "gfx942", "xe-hpc"};
  enum { FIELDS = sizeof(occ_tile) / sizeof(int64_t), VALUES = sizeof values / sizeof *values };
  for (size_t arch = 0; arch < sizeof archs / sizeof *archs; arch++) {
    occ_device device = find_device(archs[arch]);
    for (int i = 0; i < 2 * FIELDS * VALUES; i++) {
      occ_tile tile = occ_default_tile();
      occ_tile_fit fit;
      tile.operation = i % 2;
      tile.block_m = tile.block_n = tile.block_k = tile.head_dim = 16;
      ((int64_t *)&tile)[i / 2 % FIELDS] = values[i / 2 / FIELDS];
      occ_status status = occ_fit_tile(&device, &tile, &fit);
      CHECK_EQUAL(status == OCC_STATUS_OK, fit.needs.refusal == OCC_REFUSAL_NONE);
      CHECK_EQUAL(status == OCC_STATUS_OK, fit.needs.shared_bytes > 0);
    }
  }
}
