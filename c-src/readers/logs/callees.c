/* Attributes device functions' spills to kernels, and detects kernels that await a device link.
 *
 * In whole-program mode, each function is compiled with a calling kernel, and is reported after it.
 * With -rdc or -G it is compiled separately, and the log does not name its callers. With -G, ptxas
 * still computes each kernel's total stack; with -rdc the linker does. */
#include "log.h"

typedef struct {
  uint32_t record; /* index in the reader's kernels */
  uint32_t unit;   /* index in `units` */
} unit_kernel;

/* One run of ptxas. */
typedef struct {
  bool has_kernels, has_separate_functions;
  bool has_total_stacks, lacks_total_stacks;
} unit;

/* Each run of ptxas starts a unit. */
void occ_on_unit(occ_log *log, occ_cursor rest) {
  (void)rest;
  occ_log_diagnostic(log, OCC_NOTE_DEVICE_CODE, OCC_UNSTATED);
  occ_end_function(log, log->stream);
  occ_call_state *calls = &log->stream->calls;
  calls->unit = OCC_ITEM_COUNT(unit, log->callees.units);
  calls->last_kernel = OCC_UNSTATED;
  unit new_unit = {.has_total_stacks = calls->has_stack_warning};
  calls->has_stack_warning = false;
  if (!OCC_PUSH(log->reader, &log->callees.units, new_unit)) calls->unit = OCC_UNSTATED;
}

/* Returns NULL before the first unit, as in a log with a truncated start. */
static unit *get_current_unit(const occ_log *log, const occ_stream *stream) {
  return occ_is_set(stream->calls.unit) ? &OCC_ITEMS(unit, log->callees.units)[stream->calls.unit]
                                        : NULL;
}

/* This warning precedes the line that starts its unit. */
void occ_on_unknown_stack(occ_log *log, occ_cursor rest) {
  (void)rest;
  log->stream->calls.has_stack_warning |= !occ_find_text(log->prefix, "ptxas").failed;
}

static void add_spills(occ_compiled_kernel *kernel, occ_frame callee) {
  if (!callee.spill_stores && !callee.spill_loads) return;
  kernel->spill_stores = occ_add_optional(kernel->spill_stores, callee.spill_stores);
  kernel->spill_loads = occ_add_optional(kernel->spill_loads, callee.spill_loads);
  kernel->callee_spills = occ_add_optional(kernel->callee_spills, callee.spill_stores);
}

static void index_function(occ_log *log, occ_frame function) {
  occ_callees *callees = &log->callees;
  if (!function.size) return;
  uint32_t index = OCC_ITEM_COUNT(occ_frame, callees->frames);
  occ_map_entry *entry = occ_map_add(&callees->frames_by_size,
                                     occ_wrap_bytes(&function.size, sizeof function.size), index);
  if (!occ_check_alloc(log->reader, entry)) return;
  if (entry->value == index)
    OCC_PUSH(log->reader, &callees->frames, function);
  else if (function.spill_stores > OCC_ITEMS(occ_frame, callees->frames)[entry->value].spill_stores)
    OCC_ITEMS(occ_frame, callees->frames)[entry->value] = function;
  occ_frame *min_frame = &callees->min_spilling_frame;
  if (function.spill_stores && (!min_frame->size || function.size < min_frame->size))
    *min_frame = function;
}

/* The stack beyond the kernel's `frame` is its callees'. The callee is assumed to be a function
 * with exactly that frame size, else the smallest spilling one that fits. */
static void add_spills_by_stack(const occ_log *log, occ_compiled_kernel *kernel, uint32_t frame) {
  const occ_callees *callees = &log->callees;
  if (!occ_is_set(kernel->stack) || kernel->stack <= frame || log->reader->status) return;
  uint32_t size = kernel->stack - frame;
  const occ_map_entry *entry =
      occ_map_find(&callees->frames_by_size, occ_wrap_bytes(&size, sizeof size));
  if (entry)
    add_spills(kernel, OCC_ITEMS(occ_frame, callees->frames)[entry->value]);
  else if (callees->min_spilling_frame.size <= size)
    add_spills(kernel, callees->min_spilling_frame);
}

static void end_separate_function(occ_log *log, occ_stream *stream) {
  unit *current = get_current_unit(log, stream);
  if (current) current->has_separate_functions = true;
  index_function(log, stream->calls.function);
  stream->calls.is_in_function = false;
}

void occ_end_function(occ_log *log, occ_stream *stream) {
  occ_call_state *calls = &stream->calls;
  if (!calls->is_in_function) return;
  if (!occ_is_set(calls->last_kernel)) {
    end_separate_function(log, stream);
    return;
  }
  add_spills(&OCC_ITEMS(occ_compiled_kernel, log->reader->kernels)[calls->last_kernel],
             calls->function);
  /* Without compile times, it may have been compiled separately, for other callers too. */
  if (!log->callees.has_compile_times) index_function(log, calls->function);
  calls->is_in_function = false;
}

/* Since CUDA 12.8, a compile time follows each separately compiled function. */
void occ_on_compile_time(occ_log *log, occ_cursor rest) {
  (void)rest;
  occ_call_state *calls = &log->stream->calls;
  log->callees.has_compile_times = true;
  /* With interleaved jobs, the time may belong to another job. */
  if (calls->is_in_function && !log->stream->was_interleaved)
    end_separate_function(log, log->stream);
}

void occ_add_compiled_kernel(occ_log *log, occ_compiled_kernel *kernel, uint32_t frame,
                             bool has_total_stack) {
  occ_stream *stream = log->stream;
  occ_callees *callees = &log->callees;
  unit *current = get_current_unit(log, stream);
  if (!occ_is_set(frame)) frame = 0;
  if (current && current->has_separate_functions) add_spills_by_stack(log, kernel, frame);
  unit_kernel added = {OCC_ITEM_COUNT(occ_compiled_kernel, log->reader->kernels),
                       stream->calls.unit};
  occ_add_kernel(log->reader, kernel);
  if (log->reader->status) return;
  stream->calls.last_kernel = added.record;
  occ_cursor name = occ_wrap_bytes(&kernel->name, sizeof kernel->name);
  if (frame || occ_map_find(&callees->kernel_frames, name))
    occ_map_put(log->reader, &callees->kernel_frames, name, frame);
  if (!current) return;
  current->has_kernels = true;
  current->has_total_stacks |= has_total_stack;
  current->lacks_total_stacks |= frame && !has_total_stack;
  OCC_PUSH(log->reader, &callees->kernels, added);
}

void occ_add_linked_kernel(occ_log *log, occ_compiled_kernel *kernel) {
  occ_end_function(log, log->stream);
  const occ_map_entry *entry =
      occ_map_find(&log->callees.kernel_frames, occ_wrap_bytes(&kernel->name, sizeof kernel->name));
  add_spills_by_stack(log, kernel, entry ? entry->value : 0);
  occ_add_kernel(log->reader, kernel);
  log->callees.has_link_reports = true;
}

void occ_mark_unlinked(occ_log *log) {
  const occ_callees *callees = &log->callees;
  bool has_function_library = false, is_debug_build = false;
  if (log->reader->status) return;
  OCC_FOR_EACH(unit, run, callees->units) {
    has_function_library |= run->has_separate_functions && !run->has_kernels;
    is_debug_build |= run->has_separate_functions && run->has_total_stacks;
  }
  if (is_debug_build) return;
  /* A unit with functions but no kernels exists to be linked, so any kernel may call it. */
  bool has_unknown_callers = has_function_library && !callees->has_link_reports;
  OCC_FOR_EACH(unit_kernel, kernel, callees->kernels) {
    unit run = OCC_ITEMS(unit, callees->units)[kernel->unit];
    /* Only toolkits that print compile times always print the total stack. */
    bool is_relocatable =
        run.has_separate_functions || (run.lacks_total_stacks && callees->has_compile_times);
    if (!run.has_total_stacks && (is_relocatable || has_unknown_callers))
      OCC_ITEMS(occ_compiled_kernel, log->reader->kernels)[kernel->record].unlinked = 1;
  }
}
