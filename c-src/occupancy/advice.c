/* The changes to suggest for a kernel, and its headroom before it loses a block. */
#include "advice.h"

#include "heuristics.h"

static occ_kernel copy_with_block_size(const occ_kernel *kernel, int64_t size) {
  occ_kernel sized = *kernel;
  occ_kernel_set(&sized, OCC_KEY_BLOCK_SIZE, size);
  return sized;
}

/* Finds the nearest size with more than `warps` resident; on a tie, the one with more warps. */
static int64_t find_better_block_size(const advice_context *context, int64_t warps) {
  block_sizes sizes;
  occ_evaluate_block_sizes(context->device, context->kernel, &sizes);
  int64_t threads = count_threads(context->kernel), min_distance = INT64_MAX;
  int best = OCC_NONE;
  for (int i = 0; i < sizes.count; i++) {
    int64_t size = get_size(&sizes, i), distance = max_int64(size - threads, threads - size);
    if (count_active_warps(&sizes, i) <= warps || distance > min_distance) continue;
    if (best != OCC_NONE && distance == min_distance &&
        count_active_warps(&sizes, i) <= count_active_warps(&sizes, best))
      continue;
    best = i;
    min_distance = distance;
  }
  return best == OCC_NONE ? OCC_NONE : get_size(&sizes, best);
}

/* Finds the nearest size within the thread and warp limits, ignoring other resources. */
static int64_t find_permitted_block_size(const advice_context *context) {
  search_constraint constraint = {context->device, *context->kernel, OCC_KEY_BLOCK_SIZE,
                                  BIT(OCC_LIMITER_THREADS_PER_BLOCK) | BIT(OCC_LIMITER_WARPS), 1};
  int64_t required = get_volume(context->kernel->required_block_size);
  if (required != OCC_NONE) return occ_is_satisfied_at(&constraint, required) ? required : OCC_NONE;
  return occ_find_max_value(&constraint, count_threads(context->kernel));
}

/* Suggests changes that give `blocks`, starting from the nearest kernels that compile. */
static void suggest_compilable_changes(const advice_context *context, occ_kernel base,
                                       int64_t blocks) {
  if (exceeds_barrier_limit(context->device, &base)) base.barriers = MAX_BARRIERS;
  if (exceeds_static_shared_limit(context->device, &base)) {
    /* Static shared memory that does not compile can become dynamic, if the total is allowed. */
    occ_kernel moved = base;
    moved.dynamic_shared = max_int64(base.dynamic_shared, 0) + base.static_shared;
    moved.static_shared = 0;
    if (!base.opt_in) moved.opt_in = 1;
    if (moved.dynamic_shared <= get_max_shared(context->device) &&
        occ_count_guaranteed_blocks(context->device, &moved, BIT(OCC_LIMITER_SHARED_MEMORY)))
      occ_suggest_resource_changes(context, &moved, blocks);
    base.static_shared = get_max_static_shared(context->device, &base);
  }
  occ_suggest_resource_changes(context, &base, blocks);
}

static void suggest_block_size(const advice_context *context) {
  int64_t size = find_better_block_size(context, context->baseline_warps);
  if (size == OCC_NONE) return;
  occ_kernel resized = copy_with_block_size(context->kernel, size);
  if (!occ_has_fixed_block_size(context->device, context->kernel))
    occ_suggest_change(context, &resized);
  else if (!reallocates_registers(context->device, context->kernel))
    context->advice->remarks |= BIT(OCC_REMARK_TILE_FIXES_BLOCK_SIZE);
}

static void suggest_changes(const advice_context *context, const occ_kernel *kernel,
                            int64_t blocks) {
  int64_t permitted = context->size_is_rejected ? find_permitted_block_size(context) : OCC_NONE;
  occ_kernel resized = copy_with_block_size(kernel, permitted);
  if (permitted != OCC_NONE) suggest_compilable_changes(context, resized, blocks);
  /* A size that only large GRF mode rejects can also stay unchanged. */
  suggest_compilable_changes(context, *kernel, blocks);
  if (permitted != OCC_NONE && occ_count_guaranteed_blocks(context->device, &resized, ALL_LIMITERS))
    return;
  if (can_compile(context->device, kernel)) suggest_block_size(context);
}

static void add_headroom(const advice_context *context, occ_key key) {
  int64_t from = occ_get_effective_value(context->device, context->kernel, key);
  int64_t max = occ_get_search_range(context->device, key).max;
  if (from == OCC_NONE || from > max || !max) return;
  search_constraint constraint = {context->device, *context->kernel, key, ALL_LIMITERS,
                                  context->advice->blocks_per_sm};
  int64_t end = occ_find_range_end(&constraint, from, max);
  if (end == max && key == OCC_KEY_BARRIERS) return;
  occ_headroom *headroom = &context->advice->headroom[context->advice->headroom_count++];
  *headroom =
      (occ_headroom){.key = key, .value = end, .spare = end - from, .blocks_after = OCC_NONE};
  occ_kernel_set(&constraint.kernel, key, end + 1);
  if (end < max)
    headroom->blocks_after =
        occ_count_guaranteed_blocks(context->device, &constraint.kernel, ALL_LIMITERS);
  if (key != OCC_KEY_REGISTERS || !occ_has_spills(context->device, context->kernel)) return;

  constraint.kernel.registers = end;
  occ_add_register_line(context, &constraint.kernel, constraint.blocks, &headroom->code);
  if (headroom->blocks_after > 0)
    occ_register_budget(context->device, context->kernel, headroom->blocks_after,
                        &context->advice->registers_one_block_down);
}

static void add_all_headroom(const advice_context *context) {
  if (!reallocates_registers(context->device, context->kernel))
    add_headroom(context, OCC_KEY_REGISTERS);
  add_headroom(context, OCC_KEY_ACCUMULATION_REGISTERS);
  add_headroom(context, OCC_KEY_SCALAR_REGISTERS);
  add_headroom(context, OCC_KEY_DYNAMIC_SHARED);
  add_headroom(context, OCC_KEY_BARRIERS);
  if (context->kernel->tensor_memory > 0) add_headroom(context, OCC_KEY_TENSOR_MEMORY);
}

/* Returns the set of reasons why a kernel that launches gets fewer suggestions than possible. */
static unsigned find_remarks(const advice_context *context, const occ_result *current,
                             bool padding_limits) {
  bool spills = occ_has_spills(context->device, context->kernel);
  bool reallocates = reallocates_registers(context->device, context->kernel);
  bool has_no_improvement =
      !context->advice->has_next_step && current->active_warps < current->max_warps;
  unsigned remarks = 0;
  if (reallocates) remarks |= BIT(OCC_REMARK_REALLOCATES_REGISTERS);
  if (spills && !reallocates) remarks |= BIT(OCC_REMARK_SPILLS_ALREADY);
  if (padding_limits) remarks |= BIT(OCC_REMARK_COMPILER_PADS);
  if (has_no_improvement && current->limiters & BIT(OCC_LIMITER_TENSOR_MEMORY))
    remarks |= BIT(OCC_REMARK_TENSOR_MEMORY_BINDS);
  return has_no_improvement && !remarks && !context->constraints->size_is_guess
             ? BIT(OCC_REMARK_SENSIBLE_POINT)
             : remarks;
}

void occ_advise_launch(const occ_device *device, const occ_kernel *kernel,
                       const occ_result *current, const launch_constraints *constraints,
                       occ_advice *out) {
  bool fits = current->blocks_per_sm && can_compile(device, kernel),
       launches = fits && !constraints->fails;
  advice_context context = {
      .device = device,
      .kernel = kernel,
      .constraints = constraints,
      .advice = out,
      .fixed_keys = occ_get_fixed_keys(device, kernel, fits),
      .baseline_warps = launches ? current->active_warps : 0,
      .size_is_rejected =
          !current->limits[OCC_LIMITER_THREADS_PER_BLOCK] || !current->limits[OCC_LIMITER_WARPS],
  };
  out->blocks_per_sm = occ_count_guaranteed_blocks(device, kernel, ALL_LIMITERS);
  out->code.count = out->change_count = out->headroom_count = out->remarks = 0;
  out->registers_one_block_down = OCC_NONE;
  if (out->blocks_per_sm) occ_add_opt_in_line(device, kernel, &out->code);

  /* Padding that only reflects another limit changes with it. Requested padding stays. */
  occ_kernel unpadded = *kernel;
  unpadded.padded_registers = unpadded.max_waves_per_simd = OCC_NONE;
  bool padding_limits =
      fits && is_padded(device, kernel) &&
      occ_count_guaranteed_blocks(device, &unpadded, ALL_LIMITERS) > out->blocks_per_sm;
  /* An improvement must exceed the resident blocks, which can be more than the guaranteed ones. */
  int64_t blocks = max_int64(constraints->blocks_per_sm, fits ? current->blocks_per_sm + 1 : 1);
  suggest_changes(&context, padding_limits ? kernel : &unpadded, blocks);
  out->has_next_step =
      out->change_count && (!launches || out->changes[0].spill_risk != OCC_RISK_HIGH);
  if (!launches) return;
  if (!constraints->size_is_guess) add_all_headroom(&context);
  out->remarks |= find_remarks(&context, current, padding_limits);
}

occ_status occ_advise(const occ_device *device, const occ_kernel *kernel, occ_advice *out) {
  occ_result current;
  occ_status status = occ_occupancy(device, kernel, &current);
  if (!status) occ_advise_launch(device, kernel, &current, &(launch_constraints){0}, out);
  return status;
}
