/* The rules that predict Triton's memory allocation for a tile config. */
#pragma once

#include "../hardware/matrix.h"

/* The minimum tile side that was checked, and that fills a matrix instruction. */
enum { MIN_TILE_SIDE = 16 };
enum { MBARRIER_BYTES = 8 };

/* Returns the config with each unset field that has a default replaced by it. */
occ_tile occ_apply_tile_defaults(const matrix_unit *unit, const occ_tile *tile);

/* `unit` is the result of occ_find_matrix_unit for `device`. */
occ_tile_needs occ_predict_tile(const occ_device *device, const matrix_unit *unit,
                                const occ_tile *tile);

/* Each takes a complete, valid config, and adds its memory and uncertainty reasons to `needs`. */
void occ_predict_matmul(const matrix_unit *unit, const occ_tile *tile, occ_tile_needs *needs);
void occ_predict_attention(const matrix_unit *unit, const occ_tile *tile, occ_tile_needs *needs);

INLINE int64_t get_element_bytes(const occ_tile *tile) {
  if (tile->type == OCC_TYPE_FP32) return 4;
  return tile->type == OCC_TYPE_FP8 || tile->type == OCC_TYPE_INT8 ? 1 : 2;
}

/* A matrix instruction is 16 elements deep, or 32 of 8 bits. */
INLINE int64_t get_min_depth(const occ_tile *tile) {
  return get_element_bytes(tile) == 1 ? 2 * MIN_TILE_SIDE : MIN_TILE_SIDE;
}

INLINE void add_uncertainty_if(bool applies, occ_tile_doubt reason, occ_tile_needs *needs) {
  if (applies) needs->doubts |= BIT(reason);
}

/* Triton pipelines a load only if it gives every thread at least four bytes. */
INLINE bool is_too_small_to_pipeline(int64_t tile_bytes, const occ_tile_needs *needs) {
  return tile_bytes < 4 * needs->threads;
}

/* Warpgroup instructions process 64 rows at a time, with at least four warps. */
INLINE bool fills_warpgroup(const occ_tile *tile) {
  return tile->block_m >= 64 && tile->num_warps >= 4;
}

INLINE bool tile_uses_tensor_memory(const matrix_unit *unit, const occ_tile *tile) {
  return unit->mma == MMA_TENSOR_MEMORY && fills_warpgroup(tile) && tile->num_warps <= 8 &&
         tile->type != OCC_TYPE_INT8;
}

/* Tensor memory has 128 rows, and an allocation has at least 32 columns. */
INLINE int64_t count_accumulator_columns(int64_t rows, int64_t columns) {
  return max_int64(32, columns * max_int64(1, rows / 128));
}
