/* Parses the output of ptxas -v and nvlink -v. */
#include "log.h"

/* 'NAME' for 'ARCH'. A name or a target without its closing quote is truncated. */
void occ_on_entry_function(occ_log *log, occ_cursor rest) {
  occ_end_function(log, log->stream);
  occ_skip_text(&rest, " ");
  if (rest.size && !occ_skip_text(&rest, "'")) return;
  occ_cursor target = occ_find_text(rest, "' for");
  occ_cursor name = target.failed ? occ_slice_before_last(rest, '\'')
                                  : occ_slice(rest, 0, rest.size - target.size);
  bool is_old_format = target.failed && !name.failed;
  target =
      occ_skip_text(&target, "' for '") ? occ_slice_before_last(target, '\'') : OCC_FAILED_CURSOR;
  if (target.failed && !is_old_format && !log->is_unterminated)
    occ_log_diagnostic(log, OCC_NOTE_WRAPPED, OCC_UNSTATED);
  occ_open_report(log, &log->stream->ptxas, OCC_ORIGIN_PTXAS, occ_intern_text(log->reader, name),
                  occ_intern_target(log->reader, target));
  log->stream->expects_kernel_frame = false;
}

static uint32_t parse_link_target(occ_log *log, occ_cursor text) {
  return occ_intern_target(log->reader, occ_slice_after(text, "(target: "));
}

static bool starts_with_name(const occ_log *log, occ_cursor text, uint32_t name) {
  occ_cursor stored = occ_slice_from(occ_wrap_buffer(&log->reader->texts.keys), name);
  /* Bounded by the line's length, so that a long name does not make short lines slow. */
  occ_cursor expected =
      occ_slice_before(occ_slice(stored, 0, occ_min(stored.size, text.size + 1)), 0);
  return occ_equals(occ_slice(text, 0, expected.size), expected) &&
         !occ_is_name_byte(occ_peek_u8(text, expected.size));
}

/* nvlink quotes the name, and prints this for kernels only. ptxas prints it for every function. */
void occ_on_function_properties(occ_log *log, occ_cursor rest) {
  if (occ_skip_text(&rest, "'")) {
    uint32_t name = occ_intern_text(log->reader, occ_slice_before_last(rest, '\''));
    occ_open_report(log, &log->stream->nvlink, OCC_ORIGIN_NVLINK, name,
                    parse_link_target(log, rest));
    return;
  }
  occ_open_reports *open = &log->stream->ptxas;
  log->stream->expects_kernel_frame = false;
  for (uint32_t i = open->count; i-- > 0;) {
    if (!starts_with_name(log, rest, open->kernels[i].name)) continue;
    /* Among interleaved reports, the one named last is the likeliest to end next. */
    occ_move_report_last(open, i);
    log->stream->expects_kernel_frame = true;
    return;
  }
}

void occ_on_stack_frame(occ_log *log, occ_cursor rest) {
  occ_stream *stream = log->stream;
  occ_compiled_kernel *kernel = occ_get_last_report(&stream->ptxas);
  /* Where a wrapped line lost the name, the first frame is the kernel's. */
  bool is_first_frame = kernel && !occ_is_set(kernel->name) && !occ_is_set(kernel->stack);
  if (kernel && !stream->expects_kernel_frame && !is_first_frame) return;
  if (!kernel) {
    kernel = &stream->orphan_frame;
    *kernel = occ_make_record(OCC_ORIGIN_PTXAS);
    occ_log_diagnostic(log, OCC_NOTE_DEVICE_CODE, OCC_UNSTATED);
  }
  stream->expects_kernel_frame = false;
  uint32_t bytes;
  if (occ_scan_format(&rest, "# bytes stack frame", &bytes) == OCC_MATCH) kernel->stack = bytes;
  if (occ_scan_format(&rest, ", # bytes spill stores", &bytes) == OCC_MATCH)
    kernel->spill_stores = bytes;
  if (occ_scan_format(&rest, ", # bytes spill loads", &bytes) == OCC_MATCH)
    kernel->spill_loads = bytes;
  if (kernel != &stream->orphan_frame || !occ_is_set(kernel->spill_loads)) return;
  occ_end_function(log, stream);
  stream->calls.function = (occ_frame){kernel->stack, kernel->spill_stores, kernel->spill_loads};
  stream->calls.is_in_function = true;
}

/* Reads one item of a usage line. Returns false if the item is truncated. */
static bool read_item(occ_cursor item, bool is_last, occ_compiled_kernel *kernel) {
  const struct {
    const char *format;
    uint32_t *field;
  } items[] = {{"Used # registers", &kernel->registers},
               {"used # registers", &kernel->registers},
               {"used # barriers", &kernel->barriers},
               {"# bytes smem", &kernel->static_shared},
               {"#+# bytes smem", &kernel->static_shared},
               {"# bytes cumulative stack size", &kernel->stack},
               {"# stack", &kernel->stack},
               {"# bytes cmem[#]", NULL},
               {"# bytes lmem", NULL}};
  bool is_truncated = false;
  for (size_t i = 0; i < OCC_ARRAY_LENGTH(items); i++) {
    uint32_t numbers[2] = {0, 0};
    occ_match match = occ_scan_format(&item, items[i].format, numbers);
    is_truncated |= match == OCC_MATCH_TRUNCATED;
    if (match != OCC_MATCH) continue;
    if (items[i].field) *items[i].field = numbers[0] + numbers[1];
    return true;
  }
  return !(is_truncated && is_last);
}

static bool read_items(occ_cursor rest, occ_compiled_kernel *kernel) {
  for (;;) {
    occ_cursor item = occ_take_bytes(&rest, occ_slice_before(rest, ',').size);
    if (!read_item(item, !rest.size, kernel)) return false;
    if (!occ_skip_text(&rest, ",")) return true;
    occ_skip_text(&rest, " ");
  }
}

void occ_on_compiled_usage(occ_log *log, occ_cursor rest) {
  occ_stream *stream = log->stream;
  bool lacks_header = !stream->ptxas.count && !stream->ptxas.evicted_count;
  occ_compiled_kernel kernel =
      lacks_header ? stream->orphan_frame : occ_close_report(&stream->ptxas, OCC_ORIGIN_PTXAS);
  stream->orphan_frame = occ_make_record(OCC_ORIGIN_PTXAS);
  /* The frame before a usage line with no header is the kernel's, not a device function's. */
  if (lacks_header) stream->calls.is_in_function = false;
  uint32_t frame = kernel.stack;
  kernel.static_shared = 0;
  if (!read_items(rest, &kernel)) {
    occ_log_diagnostic(log, OCC_NOTE_CUT_OFF, kernel.name);
    return;
  }
  /* Shared memory comes late in the line, and only constant memory follows it. */
  if (log->is_unterminated && occ_find_text(rest, " smem").failed &&
      occ_find_text(rest, " cmem").failed)
    occ_log_diagnostic(log, OCC_NOTE_UNTERMINATED, kernel.name);
  occ_add_compiled_kernel(log, &kernel, frame, !occ_find_text(rest, "cumulative").failed);
}

void occ_on_linked_usage(occ_log *log, occ_cursor rest) {
  bool lacks_header = !log->stream->nvlink.count;
  occ_compiled_kernel kernel = occ_close_report(&log->stream->nvlink, OCC_ORIGIN_NVLINK);
  if (!read_items(rest, &kernel) || !occ_is_set(kernel.static_shared)) {
    /* Without an open report or an smem item, the line is not from nvlink. */
    if (!lacks_header) occ_log_diagnostic(log, OCC_NOTE_CUT_OFF, kernel.name);
    return;
  }
  if (lacks_header) kernel.arch = parse_link_target(log, occ_slice_before_last(rest, ')'));
  occ_remove_reserved_shared(log->reader, &kernel);
  occ_add_linked_kernel(log, &kernel);
}
