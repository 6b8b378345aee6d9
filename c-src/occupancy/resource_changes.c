/* The minimal changes to a kernel's keys that raise its limits to a number of blocks. */
#include "advice.h"

/* The keys that can raise each limit, in order of preference. */
static const struct {
  uint8_t limiter, key;
} parameters[] = {
    {OCC_LIMITER_THREADS_PER_BLOCK, OCC_KEY_GRF_MODE},
    {OCC_LIMITER_REGISTERS, OCC_KEY_REGISTERS},
    {OCC_LIMITER_REGISTERS, OCC_KEY_ACCUMULATION_REGISTERS},
    {OCC_LIMITER_REGISTERS, OCC_KEY_GRF_MODE},
    {OCC_LIMITER_SCALAR_REGISTERS, OCC_KEY_SCALAR_REGISTERS},
    {OCC_LIMITER_SHARED_MEMORY, OCC_KEY_OPT_IN},
    {OCC_LIMITER_SHARED_MEMORY, OCC_KEY_CARVEOUT},
    {OCC_LIMITER_SHARED_MEMORY, OCC_KEY_DYNAMIC_SHARED},
    {OCC_LIMITER_SHARED_MEMORY, OCC_KEY_DYNAMIC_SHARED_PER_THREAD},
    {OCC_LIMITER_SHARED_MEMORY, OCC_KEY_STATIC_SHARED},
    {OCC_LIMITER_BLOCKS_PER_SM, OCC_KEY_CLUSTER_SIZE},
    {OCC_LIMITER_BARRIERS, OCC_KEY_BARRIERS},
    {OCC_LIMITER_TENSOR_MEMORY, OCC_KEY_TENSOR_MEMORY},
    {OCC_LIMITER_TENSOR_MEMORY, OCC_KEY_USES_TENSOR_MEMORY},
};
enum { PARAMETER_COUNT = LENGTH(parameters) };

static bool increases_occupancy(occ_key key) {
  return key == OCC_KEY_OPT_IN || key == OCC_KEY_CARVEOUT;
}

/* Returns the parameter's value, or OCC_NONE if it belongs to another limiter or is fixed. */
static int64_t get_adjustable_value(const search_constraint *constraint, const occ_kernel *kernel,
                                    int parameter_index, occ_limiter limiter, unsigned fixed_keys) {
  occ_key key = parameters[parameter_index].key;
  if (parameters[parameter_index].limiter != limiter || fixed_keys & BIT(key)) return OCC_NONE;
  return occ_get_effective_value(constraint->device, kernel, key);
}

/* Sets `key` to the value nearest to `from` that satisfies the constraint; false if none does. */
static bool adjust_key(search_constraint *constraint, occ_key key, int64_t from) {
  constraint->key = key;
  int64_t value = OCC_NONE;
  if (increases_occupancy(key)) {
    int64_t max = occ_get_valid_values(constraint->device, key).max;
    if (occ_is_satisfied_at(constraint, max) || occ_is_satisfied_at(constraint, from))
      for (value = from; !occ_is_satisfied_at(constraint, value);) value++;
  } else if (occ_is_satisfied_at(constraint, from)) {
    value = from;
  } else if (key != OCC_KEY_GRF_MODE) {
    value = occ_find_max_value(constraint, from);
  } else if (from > DEFAULT_GRF && occ_find_max_value(constraint, DEFAULT_GRF) == DEFAULT_GRF) {
    value = DEFAULT_GRF; /* DPC++ accepts no other mode below the large one. */
  }
  occ_kernel_set(&constraint->kernel, key, value);
  return value != OCC_NONE;
}

/* If no single key raises the limit: minimizes all, then restores each as far as possible. */
static bool adjust_all_keys(search_constraint *constraint, occ_limiter limiter,
                            unsigned fixed_keys) {
  const occ_kernel original = constraint->kernel;
  int64_t from[PARAMETER_COUNT];
  for (int i = 0; i < PARAMETER_COUNT; i++) {
    occ_key key = parameters[i].key;
    from[i] = get_adjustable_value(constraint, &original, i, limiter, fixed_keys);
    if (from[i] == OCC_NONE || key == OCC_KEY_GRF_MODE) continue;
    key_values range = occ_get_valid_values(constraint->device, key);
    int64_t min = key == OCC_KEY_REGISTERS ? min_int64(1, from[i]) : range.min;
    occ_kernel_set(&constraint->kernel, key, increases_occupancy(key) ? range.max : min);
  }
  for (int i = PARAMETER_COUNT - 1; i >= 0; i--)
    if (from[i] != OCC_NONE && !adjust_key(constraint, parameters[i].key, from[i])) return false;
  return occ_count_guaranteed_blocks(constraint->device, &constraint->kernel,
                                     constraint->limiters) >= constraint->blocks;
}

/* Applies the next change that raises one limit, continuing from *parameter_index. */
static bool raise_limit(search_constraint *constraint, occ_limiter limiter, unsigned fixed_keys,
                        int *parameter_index) {
  const occ_kernel original = constraint->kernel;
  bool is_first = *parameter_index == 0;
  constraint->limiters = BIT(limiter);
  while (*parameter_index < PARAMETER_COUNT) {
    occ_key key = parameters[*parameter_index].key;
    int64_t from =
        get_adjustable_value(constraint, &original, (*parameter_index)++, limiter, fixed_keys);
    if (from == OCC_NONE) continue;
    if (adjust_key(constraint, key, from)) return true;
    constraint->kernel = original;
  }
  return is_first && adjust_all_keys(constraint, limiter, fixed_keys);
}

static void copy_limiter_keys(occ_limiter limiter, occ_kernel *to, const occ_kernel *from) {
  for (int i = 0; i < PARAMETER_COUNT; i++)
    if (parameters[i].limiter == limiter &&
        occ_kernel_get(to, parameters[i].key) != occ_kernel_get(from, parameters[i].key))
      occ_kernel_set(to, parameters[i].key, occ_kernel_get(from, parameters[i].key));
}

/* Raises every limit below `blocks` at once, then suggests each alternative for one of them. */
void occ_suggest_resource_changes(const advice_context *context, const occ_kernel *base,
                                  int64_t blocks) {
  search_constraint constraint = {context->device, *base, OCC_KEY_REGISTERS, 0, blocks};
  int next_parameter[OCC_LIMITER_COUNT] = {0};
  for (occ_limiter limiter = 0; limiter < OCC_LIMITER_COUNT; limiter++)
    if (occ_count_guaranteed_blocks(context->device, base, BIT(limiter)) < blocks &&
        !raise_limit(&constraint, limiter, context->fixed_keys, &next_parameter[limiter]))
      return;
  const occ_kernel first = constraint.kernel;
  occ_suggest_change(context, &first);

  for (occ_limiter limiter = 0; limiter < OCC_LIMITER_COUNT; limiter++)
    while (next_parameter[limiter]) {
      constraint.kernel = first;
      copy_limiter_keys(limiter, &constraint.kernel, base);
      if (!raise_limit(&constraint, limiter, context->fixed_keys, &next_parameter[limiter])) break;
      occ_suggest_change(context, &constraint.kernel);
    }
}
