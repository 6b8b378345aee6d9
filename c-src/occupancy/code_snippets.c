/* The code snippets that apply a change, for each kind of kernel. */
#include "advice.h"

void occ_add_line(occ_code *code, occ_line_kind kind, int64_t first, int64_t second) {
  if (code->count < OCC_MAX_LINES) code->lines[code->count++] = (occ_line){kind, first, second};
}

void occ_add_register_line(const advice_context *context, const occ_kernel *kernel, int64_t blocks,
                           occ_code *code) {
  const occ_device *device = context->device;
  int64_t threads = count_threads(kernel);
  /* Launch bounds conflict with a required size, and a guessed bound could reject the launch. */
  bool omits_bounds =
      kernel->required_block_size[0] != OCC_NONE || context->constraints->size_is_guess;
  bool is_triton = kernel->is_triton > 0;
  if (device->vendor == OCC_VENDOR_AMD) {
    occ_breakdown breakdown;
    occ_explain(device, kernel, &breakdown);
    occ_line_kind kind = is_triton      ? OCC_LINE_TRITON_WAVES_PER_EU
                         : omits_bounds ? OCC_LINE_WAVES_PER_EU
                                        : OCC_LINE_BOUND_WAVES_PER_EU;
    occ_add_line(code, kind, divide_up(blocks * breakdown.warps_per_block, breakdown.partitions),
                 threads);
  } else if (is_triton || omits_bounds) {
    occ_add_line(code, is_triton ? OCC_LINE_TRITON_REGISTERS : OCC_LINE_MAX_REGISTERS,
                 kernel->registers, OCC_NONE);
  } else {
    occ_add_line(code, OCC_LINE_LAUNCH_BOUNDS, threads, blocks);
  }
}

void occ_add_opt_in_line(const occ_device *device, const occ_kernel *kernel, occ_code *code) {
  /* Triton's launcher opts in by itself. */
  if (!occ_has_feature(device, OCC_KEY_OPT_IN) || kernel->is_triton > 0) return;
  int64_t per_block =
      multiply_saturating(max_int64(kernel->dynamic_shared_per_thread, 0), count_threads(kernel));
  int64_t dynamic = min_int64(per_block, OCC_MAX_COUNT) + max_int64(kernel->dynamic_shared, 0),
          total = dynamic + max_int64(kernel->static_shared, 0);
  if (dynamic && total > device->shared_mem_per_block_bytes && total <= get_max_shared(device))
    occ_add_line(code, OCC_LINE_SHARED_OPT_IN, dynamic, OCC_NONE);
}

static bool changes_key(const occ_change *change, occ_key key) {
  return change->values[key] != OCC_NONE;
}

static void generate_cpp_code(const occ_device *device, const occ_kernel *after,
                              occ_change *change) {
  occ_code *code = &change->code;
  if (changes_key(change, OCC_KEY_SCALAR_REGISTERS))
    occ_add_line(code, OCC_LINE_SCALAR_REGISTERS, after->scalar_registers, OCC_NONE);
  occ_line_kind carveout_kind = device->carveout_rule != OCC_CARVEOUT_CACHE_PREFERENCE
                                    ? OCC_LINE_CARVEOUT
                                : after->carveout < PREFERS_SHARED_FROM ? OCC_LINE_PREFER_EQUAL
                                                                        : OCC_LINE_PREFER_SHARED;
  if (changes_key(change, OCC_KEY_CARVEOUT))
    occ_add_line(code, carveout_kind, after->carveout, OCC_NONE);
  if (changes_key(change, OCC_KEY_GRF_MODE))
    occ_add_line(code, OCC_LINE_GRF_SIZE, after->grf_mode, OCC_NONE);
  if (changes_key(change, OCC_KEY_OPT_IN) || changes_key(change, OCC_KEY_DYNAMIC_SHARED) ||
      changes_key(change, OCC_KEY_DYNAMIC_SHARED_PER_THREAD) ||
      (changes_key(change, OCC_KEY_BLOCK_SIZE) && after->dynamic_shared_per_thread > 0))
    occ_add_opt_in_line(device, after, code);
}

static void generate_triton_code(const occ_device *device, const occ_kernel *before,
                                 const occ_kernel *after, occ_change *change) {
  if (changes_key(change, OCC_KEY_BLOCK_SIZE))
    occ_add_line(&change->code, OCC_LINE_TRITON_WARPS,
                 divide_up(count_threads(after), get_warp_size(device, after)), OCC_NONE);
  if (!changes_key(change, OCC_KEY_DYNAMIC_SHARED)) return;
  /* The loop's buffers shrink at least in proportion to the stages, down to two stages. */
  int64_t stages = multiply_saturating(max_int64(before->stages, 0), after->dynamic_shared) /
                   max_int64(before->dynamic_shared, 1);
  bool stages_suffice = stages >= 2 && stages < before->stages;
  change->conditions |=
      BIT(stages_suffice ? OCC_CONDITION_FEWER_STAGES : OCC_CONDITION_SMALLER_TILE);
  if (stages_suffice) occ_add_line(&change->code, OCC_LINE_TRITON_STAGES, stages, OCC_NONE);
}

void occ_generate_code(const advice_context *context, const occ_kernel *after, occ_change *change) {
  const occ_device *device = context->device;
  change->code.count = 0;
  /* A build for a chip without AGPRs uses none, so that change needs no snippet. */
  bool reduces_agprs = changes_key(change, OCC_KEY_ACCUMULATION_REGISTERS) &&
                       occ_has_feature(device, OCC_KEY_ACCUMULATION_REGISTERS);
  if (changes_key(change, OCC_KEY_REGISTERS) || reduces_agprs)
    occ_add_register_line(context, after, change->blocks_per_sm, &change->code);
  if (context->constraints->size_is_guess && change->code.count &&
      change->code.lines[0].kind == OCC_LINE_MAX_REGISTERS)
    change->conditions |= BIT(OCC_CONDITION_NO_LAUNCH_BOUNDS);
  if (after->is_triton > 0)
    generate_triton_code(device, context->kernel, after, change);
  else
    generate_cpp_code(device, after, change);
}
