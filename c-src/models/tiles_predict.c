/* Predicts a config's memory: its defaults, its validation, and the certainty of the result. */
#include "tiles.h"

/* Triton rejects a tensor of more elements. The other two bounds keep every value under 2^31. */
enum { MAX_TENSOR_ELEMENTS = 1 << 20, MAX_WARPS = 1024, MAX_STAGES = 64 };
/* The rules were checked up to these. */
enum { CHECKED_SIDE = 256, CHECKED_WARPS = 16, CHECKED_STAGES = 6 };

INLINE int64_t get_depth(const occ_tile *tile) {
  return tile->operation == OCC_OPERATION_MATMUL ? tile->block_k : tile->head_dim;
}

occ_tile occ_default_tile(void) {
  return UNSET_RECORD(occ_tile);
}

occ_tile occ_apply_tile_defaults(const matrix_unit *unit, const occ_tile *tile) {
  bool prefetches = unit && unit->copy == COPY_PREFETCHED;
  occ_tile complete = *tile;
  set_default(&complete.operation, OCC_OPERATION_MATMUL);
  set_default(&complete.type, OCC_TYPE_FP16);
  set_default(&complete.value_head_dim, tile->head_dim);
  set_default(&complete.num_warps, 4);
  set_default(&complete.num_stages, prefetches ? 2 : 3);
  set_default(&complete.output_bytes, max_int64(2, get_element_bytes(&complete)));
  complete.transposed_b = tile->transposed_b != 0;
  complete.ieee = tile->ieee > 0;
  complete.persistent = tile->persistent > 0;
  complete.async_copy = tile->async_copy > 0;
  return complete;
}

INLINE occ_tile_refusal validate_sizes(const occ_tile *tile) {
  int64_t m = tile->block_m, n = tile->block_n, depth = get_depth(tile);
  int64_t value_depth = tile->operation == OCC_OPERATION_MATMUL ? depth : tile->value_head_dim;
  if (m == OCC_NONE || n == OCC_NONE || depth == OCC_NONE) return OCC_REFUSAL_MISSING_SIZE;
  const int64_t powers[] = {m, n, depth, value_depth, tile->num_warps, tile->output_bytes};
#pragma GCC unroll 6
  for (size_t i = 0; i < LENGTH(powers); i++) {
    if (!is_power_of_two(powers[i])) return OCC_REFUSAL_NOT_POWER_OF_TWO;
    if (powers[i] > MAX_TENSOR_ELEMENTS) return OCC_REFUSAL_OUT_OF_RANGE;
  }
  int64_t max_elements = max_int64(m * n, max_int64(m, n) * max_int64(depth, value_depth));
  bool is_valid = max_elements <= MAX_TENSOR_ELEMENTS && tile->num_warps <= MAX_WARPS &&
                  is_in_range(tile->num_stages, 0, MAX_STAGES) && tile->output_bytes <= 4;
  return is_valid ? OCC_REFUSAL_NONE : OCC_REFUSAL_OUT_OF_RANGE;
}

INLINE occ_tile_refusal validate_tile(const matrix_unit *unit, const occ_tile *tile) {
  if (!is_in_range(tile->operation, OCC_OPERATION_MATMUL, OCC_OPERATION_ATTENTION))
    return OCC_REFUSAL_OPERATION;
  if (!is_in_range(tile->type, OCC_TYPE_FP16, OCC_TYPE_INT8)) return OCC_REFUSAL_OUT_OF_RANGE;
  occ_tile_refusal size_error = validate_sizes(tile);
  if (size_error) return size_error;
  if (!unit) return OCC_REFUSAL_TARGET;
  if (unit->unsupported_types & BIT(tile->type)) return OCC_REFUSAL_TYPE;
  /* The K of attention's second tl.dot is block_n. */
  bool is_matmul = tile->operation == OCC_OPERATION_MATMUL;
  int64_t depth = is_matmul ? tile->block_k : min_int64(tile->head_dim, tile->block_n);
  return depth < get_min_depth(tile) && !unit->pads_depth ? OCC_REFUSAL_DEPTH : OCC_REFUSAL_NONE;
}

INLINE bool has_checked_sizes(const occ_tile *tile) {
  return is_in_range(tile->block_m, MIN_TILE_SIDE, CHECKED_SIDE) &&
         is_in_range(tile->block_n, MIN_TILE_SIDE, CHECKED_SIDE) &&
         is_in_range(get_depth(tile), get_min_depth(tile), CHECKED_SIDE) &&
         is_in_range(tile->num_warps, 2, CHECKED_WARPS) &&
         is_in_range(tile->num_stages, 1, CHECKED_STAGES);
}

occ_tile_needs occ_predict_tile(const occ_device *device, const matrix_unit *unit,
                                const occ_tile *tile) {
  occ_tile complete = occ_apply_tile_defaults(unit, tile);
  occ_tile_needs needs = {.refusal = validate_tile(unit, &complete)};
  if (needs.refusal) return needs;

  add_uncertainty_if(!has_checked_sizes(&complete), OCC_DOUBT_UNCHECKED_SIZE, &needs);
  add_uncertainty_if(complete.persistent, OCC_DOUBT_PERSISTENT, &needs);
  add_uncertainty_if(complete.unaligned > 0, OCC_DOUBT_UNALIGNED, &needs);
  bool has_unmodeled_feature = tile->num_ctas > 1 || tile->tensor_descriptors > 0 ||
                               tile->warp_specialized > 0 || tile->scaled > 0 ||
                               tile->mixed_types > 0;
  add_uncertainty_if(has_unmodeled_feature, OCC_DOUBT_UNCOVERED_FEATURE, &needs);
  add_uncertainty_if(complete.unusual_loop > 0, OCC_DOUBT_UNUSUAL_LOOP, &needs);
  /* Older configs for AMD have 0 stages, which now means no pipeline. */
  needs.stages = complete.num_stages = max_int64(1, complete.num_stages);
  needs.threads = complete.num_warps * device->warp_size;
  if (complete.operation == OCC_OPERATION_MATMUL)
    occ_predict_matmul(unit, &complete, &needs);
  else
    occ_predict_attention(unit, &complete, &needs);
  needs.certainty = needs.doubts >> OCC_DOUBT_SIMILAR_TARGET ? OCC_CERTAINTY_ESTIMATE
                    : needs.doubts >> OCC_DOUBT_SMALL_TILE   ? OCC_CERTAINTY_AT_MOST
                                                             : OCC_CERTAINTY_EXACT;
  return needs;
}
