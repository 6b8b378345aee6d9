/* A loop that loads a tile of A and one of B and calls tl.dot, then one store. The loop's buffers
 * are free by the time that the epilogue needs one, so the allocation is the larger one. */
#include "tiles.h"

typedef enum { UNPIPELINED, SCALAR, PREFETCHED, WARPGROUP, TENSOR, WARP } matmul_path;

enum { SCRATCH_BYTES_PER_WARP = 2048, VECTOR_BYTES = 16, LANE_BITS = 5 };

INLINE bool has_matrix_instructions(const matrix_unit *unit, const occ_tile *tile) {
  if (tile->type != OCC_TYPE_FP32) return unit->mma != MMA_NONE;
  /* AMD's instructions for fp32 are exact; NVIDIA's round to tf32. */
  return unit->matrix_types & BIT(OCC_TYPE_FP32) && (!tile->ieee || unit->copy == COPY_PREFETCHED);
}

INLINE matmul_path select_path(const matrix_unit *unit, const occ_tile *tile) {
  if (unit->copy == COPY_THROUGH_REGISTERS) return UNPIPELINED;
  if (!has_matrix_instructions(unit, tile)) return SCALAR;
  if (unit->copy == COPY_PREFETCHED) return PREFETCHED;
  if (unit->mma == MMA_WARPGROUP && fills_warpgroup(tile)) return WARPGROUP;
  return tile_uses_tensor_memory(unit, tile) ? TENSOR : WARP;
}

INLINE bool copies_directly(const matrix_unit *unit, const occ_tile *tile) {
  return unit->has_direct_to_lds && tile->async_copy && tile->num_stages > 1;
}

INLINE int64_t compute_loop_bytes(const matrix_unit *unit, const occ_tile *tile, matmul_path path) {
  int64_t element = get_element_bytes(tile), stages = tile->num_stages;
  int64_t a = tile->block_m * tile->block_k * element, b = tile->block_n * tile->block_k * element;
  /* Without a pipeline, one operand at a time is staged, widened to four bytes. */
  if (path == UNPIPELINED) return element == 4 ? a + b : max_int64(a, b) / element * 4;
  if (path == TENSOR) return (a + b) * stages + MBARRIER_BYTES * min_int64(stages, 2);
  if (path == WARPGROUP || copies_directly(unit, tile)) return (a + b) * stages;
  if (stages == 1) return unit->copy == COPY_PREFETCHED ? max_int64(a, b) : a + b;
  return (a + b) * (stages - 1);
}

INLINE int get_log2(int64_t power) {
  return __builtin_ctzll(power);
}

/* Returns the bits in [first, end), or 0 unless end > first. */
INLINE int64_t create_bit_range(int64_t first, int64_t end) {
  return end > first ? ((int64_t)1 << end) - ((int64_t)1 << first) : 0;
}

INLINE bool has_all_bits(int64_t set, int64_t required) {
  return (set & required) == required;
}

/* Of an element's index in the row-major result, the bits that select among one thread's registers
 * in the accumulator. m, n and w are the logarithms of M, N and the warps. */
INLINE int64_t get_accumulator_bits(matmul_path path, int m, int n, int w) {
  if (path == TENSOR) {
    int per_thread = m + n - LANE_BITS - w;
    return create_bit_range(0, min_int64(per_thread, n)) |
           (per_thread > n ? create_bit_range(n + 7, n + 8) : 0);
  }
  int64_t warps_across =
      path == WARP ? min_int64(w, max_int64(0, w + n - m + 1) / 2) : max_int64(0, w + 4 - m);
  int64_t rows = (8 | create_bit_range(4 + w - warps_across, m)) << n;
  int64_t columns =
      path == WARP ? create_bit_range(3 + warps_across, n) : create_bit_range(3, n - warps_across);
  return 1 | columns | rows;
}

/* The result goes through shared memory in rounds, from the accumulator's layout to the store's.
 * Each index bit that stays in a thread's registers in both, beyond those that one instruction
 * moves, halves the buffer. */
INLINE int64_t compute_epilogue_bytes(const matrix_unit *unit, const occ_tile *tile,
                                      matmul_path path) {
  int64_t output = tile->output_bytes, result = tile->block_m * tile->block_n * output;
  if (path == PREFETCHED) return 0;
  if (path == UNPIPELINED || path == SCALAR)
    return min_int64(result, SCRATCH_BYTES_PER_WARP * tile->num_warps);

  int m = get_log2(tile->block_m), n = get_log2(tile->block_n), w = get_log2(tile->num_warps);
  int64_t accumulator_bits = get_accumulator_bits(path, m, n, w);
  int64_t vector = max_int64(0, min_int64(get_log2(VECTOR_BYTES / output), m + n - LANE_BITS - w));
  int64_t store_bits =
      create_bit_range(0, vector) | create_bit_range(vector + LANE_BITS + w, m + n);
  bool uses_stmatrix = vector == 3 && unit->has_stmatrix && path != TENSOR;
  bool moves_words =
      has_all_bits(accumulator_bits, 3 << vector) ||
      (output == 2 && (has_all_bits(accumulator_bits, 28 << vector) || uses_stmatrix));
  int moved = get_log2((moves_words ? 4 : VECTOR_BYTES) / output);
  return result >> max_int64(0, __builtin_popcountll(accumulator_bits & store_bits) - moved);
}

INLINE void add_uncertainties(const matrix_unit *unit, const occ_tile *tile, matmul_path path,
                              occ_tile_needs *needs) {
  int64_t element = get_element_bytes(tile), row_bytes = tile->block_k * element;
  int64_t smaller_tile = min_int64(tile->block_m, tile->block_n) * row_bytes;
  bool is_16_bit = element == 2 && tile->output_bytes == 2;
  add_uncertainty_if(unit->has_direct_to_lds && !tile->async_copy && tile->num_stages > 1,
                     OCC_DOUBT_NEWER_TRITON, needs);
  add_uncertainty_if(is_too_small_to_pipeline(smaller_tile, needs), OCC_DOUBT_SMALL_TILE, needs);
  add_uncertainty_if(tile->num_stages == 1 && (element == 1 || row_bytes < 128),
                     OCC_DOUBT_SINGLE_STAGE, needs);
  add_uncertainty_if(element == 1 && !tile->transposed_b, OCC_DOUBT_BYTE_LAYOUT, needs);
  add_uncertainty_if(path == SCALAR || (path == UNPIPELINED && !is_16_bit),
                     OCC_DOUBT_NO_MATRIX_INSTRUCTIONS, needs);
  add_uncertainty_if(unit->matmul_basis == BASIS_SIMILAR, OCC_DOUBT_SIMILAR_TARGET, needs);
  add_uncertainty_if(unit->matmul_basis == BASIS_UNCHECKED, OCC_DOUBT_UNCHECKED_TARGET, needs);
  add_uncertainty_if(tile->output_bytes < max_int64(2, element), OCC_DOUBT_UNCHECKED_TYPE, needs);
  add_uncertainty_if(tile->type == OCC_TYPE_FP8 && !(unit->matrix_types & BIT(OCC_TYPE_FP8)),
                     OCC_DOUBT_CONVERTED_TYPE, needs);
  add_uncertainty_if(copies_directly(unit, tile), OCC_DOUBT_ASYNC_COPY, needs);
}

void occ_predict_matmul(const matrix_unit *unit, const occ_tile *tile, occ_tile_needs *needs) {
  matmul_path path = select_path(unit, tile);
  int64_t loop = compute_loop_bytes(unit, tile, path),
          epilogue = compute_epilogue_bytes(unit, tile, path);
  /* A persistent kernel loads its next tile while it stores the last. */
  needs->shared_bytes = tile->persistent ? loop + epilogue : max_int64(loop, epilogue);
  if (path == TENSOR)
    needs->tensor_memory = count_accumulator_columns(tile->block_m, tile->block_n);
  add_uncertainties(unit, tile, path, needs);
}
