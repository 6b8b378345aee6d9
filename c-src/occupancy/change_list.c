/* Converts a changed kernel into an entry of advice.changes. */
#include "advice.h"
#include "heuristics.h"

enum { MILLION = 1000000 };

/* Fills in the values and the distance, and returns whether the change needs recompilation. */
static bool list_differences(const advice_context *context, const occ_kernel *after,
                             occ_change *out) {
  bool recompiles = false;
  out->distance = 0;
  for (occ_key key = 0; key < OCC_KEY_COUNT; key++) {
    out->values[key] = OCC_NONE;
    if (*get_key_field(after, key) == *get_key_field(context->kernel, key) &&
        key_rows[key].kind != EXTENT)
      continue;
    int64_t old_value = occ_get_effective_value(context->device, context->kernel, key);
    int64_t new_value = occ_get_effective_value(context->device, after, key);
    if (old_value == new_value) continue;
    out->values[key] = new_value;
    int64_t difference = max_int64(new_value - old_value, old_value - new_value);
    out->distance = max_int64(out->distance,
                              multiply_saturating(difference, MILLION) / max_int64(old_value, 1));
    recompiles |= key_rows[key].traits & COMPILED;
  }
  if (occ_resolve_input(context->device, context->kernel, INPUT_INVALID_SHAPE))
    out->values[OCC_KEY_BLOCK_SIZE] = count_threads(after);
  return recompiles;
}

/* Changes keep their order, except that high-risk ones come last. */
static void insert_change(occ_advice *advice, const occ_change *change) {
  int64_t i = advice->change_count++;
  for (; i && change->spill_risk != OCC_RISK_HIGH &&
         advice->changes[i - 1].spill_risk == OCC_RISK_HIGH;
       i--)
    advice->changes[i] = advice->changes[i - 1];
  advice->changes[i] = *change;
}

void occ_suggest_change(const advice_context *context, const occ_kernel *changed) {
  const occ_device *device = context->device;
  const occ_kernel *before = context->kernel;
  occ_change change;
  occ_kernel after = *changed;
  after.padded_registers = before->padded_registers;
  after.max_waves_per_simd = before->max_waves_per_simd;
  /* Only recompilation removes the padding that the search ignored. */
  if (list_differences(context, &after, &change) && !is_padded(device, changed) &&
      is_padded(device, before)) {
    if (before->padded_registers > 0)
      change.values[OCC_KEY_PADDED_REGISTERS] = after.padded_registers = 0;
    if (before->max_waves_per_simd > 0)
      change.values[OCC_KEY_MAX_WAVES_PER_SIMD] = after.max_waves_per_simd = 0;
  }

  occ_result result;
  occ_occupancy(device, &after, &result);
  change.blocks_per_sm = occ_count_guaranteed_blocks(device, &after, ALL_LIMITERS);
  change.active_warps =
      change.blocks_per_sm * divide_up(count_threads(&after), get_warp_size(device, &after));
  change.max_warps = result.max_warps;
  for (int i = 0; i < context->advice->change_count; i++)
    if (!memcmp(context->advice->changes[i].values, change.values, sizeof change.values)) return;
  if (change.active_warps <= context->baseline_warps ||
      context->advice->change_count == OCC_MAX_ADVICE ||
      (context->constraints->accepts &&
       !context->constraints->accepts(device, &after, context->constraints->launch)))
    return;

  bool is_resized = change.values[OCC_KEY_BLOCK_SIZE] != OCC_NONE;
  change.conditions =
      is_resized && !context->size_is_rejected ? BIT(OCC_CONDITION_FREE_BLOCK_SIZE) : 0;
  occ_estimate_spill_risk(device, before, &after, &change);
  occ_generate_code(context, &after, &change);
  insert_change(context->advice, &change);
}
