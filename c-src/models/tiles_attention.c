/* The forward pass of FlashAttention-2. Q stays in shared memory, tiles of K and V stream through
 * it, and the probabilities P pass through it when a row of them is spread over several warps. */
#include "tiles.h"

typedef struct {
  int64_t q, k, v, p;
} tile_bytes;

static int64_t compute_prefetched_bytes(const matrix_unit *unit, const occ_tile *tile,
                                        tile_bytes bytes) {
  int64_t m = tile->block_m, stages = tile->num_stages, rows = unit->rows_per_warp;
  bool shares_p = (m > rows && m < rows * tile->num_warps) || (tile->block_n == 16 && m > 16);
  int64_t p = shares_p ? bytes.p : 0;
  /* Q moves to registers before the loop begins, which reuses its buffer. */
  if (stages == 1) return max_int64(max_int64(bytes.q, p), max_int64(bytes.k, bytes.v));
  /* Four stages select a schedule for chained dots, with one buffer for each operand. */
  int64_t buffers = stages == 4 ? 1 : stages - 1;
  return max_int64(bytes.q, (bytes.k + bytes.v) * buffers + p);
}

static int64_t compute_streamed_bytes(const occ_tile *tile, tile_bytes bytes, int64_t buffers) {
  return tile->num_stages == 1 ? max_int64(bytes.k, bytes.v) : (bytes.k + bytes.v) * buffers;
}

static int64_t compute_shared_bytes(const matrix_unit *unit, const occ_tile *tile,
                                    tile_bytes bytes) {
  /* Without a pipeline, one operand at a time is staged besides Q, widened to four bytes. */
  if (unit->copy == COPY_THROUGH_REGISTERS)
    return (bytes.q + max_int64(max_int64(bytes.k, bytes.v), bytes.p)) / get_element_bytes(tile) *
           4;
  if (unit->copy == COPY_PREFETCHED) return compute_prefetched_bytes(unit, tile, bytes);
  int64_t all_stage_bytes = bytes.q + compute_streamed_bytes(tile, bytes, tile->num_stages);
  /* The mbarriers, and the scratch in which two warpgroups combine their halves of a row. */
  int64_t synchronization_bytes = tile->num_stages == 1
                                      ? MBARRIER_BYTES
                                      : 4 * MBARRIER_BYTES + (tile->num_warps == 8 ? 512 : 0);
  if (tile_uses_tensor_memory(unit, tile)) return all_stage_bytes + synchronization_bytes;
  if (unit->mma == MMA_WARPGROUP && fills_warpgroup(tile)) return all_stage_bytes;
  int64_t p = tile->block_m < tile->head_dim ? bytes.p : 0;
  return bytes.q + compute_streamed_bytes(tile, bytes, tile->num_stages - 1) + p;
}

void occ_predict_attention(const matrix_unit *unit, const occ_tile *tile, occ_tile_needs *needs) {
  int64_t element = get_element_bytes(tile), m = tile->block_m, n = tile->block_n;
  tile_bytes bytes = {
      .q = element * m * tile->head_dim,
      .k = element * n * tile->head_dim,
      .v = element * n * tile->value_head_dim,
      .p = element * m * n,
  };
  needs->shared_bytes = compute_shared_bytes(unit, tile, bytes);
  if (tile_uses_tensor_memory(unit, tile)) {
    /* The scores, the probabilities at half their width, and the output. */
    int64_t columns = count_accumulator_columns(m, n * 3 / 2 + tile->value_head_dim);
    for (needs->tensor_memory = 32; needs->tensor_memory < columns;) needs->tensor_memory *= 2;
  }
  add_uncertainty_if(is_too_small_to_pipeline(bytes.k, needs), OCC_DOUBT_SMALL_TILE, needs);
  add_uncertainty_if(unit->attention_basis == BASIS_SIMILAR, OCC_DOUBT_SIMILAR_TARGET, needs);
  add_uncertainty_if(unit->attention_basis == BASIS_UNCHECKED, OCC_DOUBT_UNCHECKED_TARGET, needs);
  add_uncertainty_if(tile->head_dim < 64 || tile->value_head_dim != tile->head_dim,
                     OCC_DOUBT_UNCHECKED_SIZE, needs);
  add_uncertainty_if(element != 2 || tile->output_bytes != 2, OCC_DOUBT_UNCHECKED_TYPE, needs);
}
