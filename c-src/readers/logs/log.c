/* Splits a log into lines, and dispatches each to the handler of the first pattern in it. */
#include "log.h"

/* The longest name, and the text around it. Longer lines are skipped. */
enum { MAX_LINE_BYTES = OCC_MAX_NAME_BYTES + 1000 };

typedef struct {
  const char *format; /* # matches a number; the handler then gets the matched text too */
  occ_pattern_handler *handle;
} pattern;

#define PATTERNS(...) ((const pattern[]){__VA_ARGS__, {NULL, NULL}})

/* Indexed by first byte, so that most tokens cost one lookup. Every digit maps to '0'. */
static const pattern *const PATTERNS_BY_FIRST_BYTE[UINT8_MAX + 1] = {
    ['0'] = PATTERNS({"# bytes stack frame", occ_on_stack_frame}, {"# bytes gmem", occ_on_unit},
                     {"# error", occ_on_error_count}),
    ['.'] = PATTERNS({".amdhsa_", occ_on_amd_directive}, {".amdgcn_target ", occ_on_amd_target},
                     {".amd_kernel_code_t", occ_on_old_amd_code}),
    [';'] = PATTERNS({"; Occupancy: ", occ_on_amd_occupancy},
                     {"; #-byte Folded Spill", occ_on_amd_spill},
                     {"; -- Begin function ", occ_on_amd_function}),
    ['B'] = PATTERNS({"Build FAILED", occ_on_build_failure}),
    ['C'] = PATTERNS({"Compiling entry function", occ_on_entry_function},
                     {"Compile time = ", occ_on_compile_time}),
    ['F'] = PATTERNS({"Function properties for ", occ_on_function_properties},
                     {"Function ", occ_on_dump_function}, {"Fatbin ", occ_on_dump_section}),
    ['R'] = PATTERNS({"REG:#", occ_on_dump_usage}, {"Resource usage:", occ_on_dump_heading}),
    ['S'] = PATTERNS({"Stack size for entry function", occ_on_unknown_stack}),
    ['U'] = PATTERNS({"Used # registers", occ_on_compiled_usage}),
    ['a'] =
        PATTERNS({"arch = ", occ_on_dump_arch}, {"amdhsa.kernels:", occ_on_amd_kernels},
                 {"amdhsa.kernels :", occ_on_amd_kernels}, {"amdhsa.target:", occ_on_amd_target}),
    ['c'] = PATTERNS({"compiled SIMD#", occ_on_spill_warning}),
    ['e'] = PATTERNS({"error: ", occ_on_error}, {"error : ", occ_on_error},
                     {"error C#: ", occ_on_error}, {"error LNK#: ", occ_on_error},
                     {"error MSB#: ", occ_on_error}),
    ['f'] = PATTERNS({"fatal : ", occ_on_error}),
    ['g'] =
        PATTERNS({"gotpcrel32@lo", occ_on_amd_reference}, {"gotpcrel+", occ_on_amd_reference},
                 {"gmake: *** ", occ_on_build_failure}, {"gmake[#]: *** ", occ_on_build_failure}),
    ['m'] = PATTERNS({"make: *** ", occ_on_build_failure}, {"make[#]: *** ", occ_on_build_failure}),
    ['n'] = PATTERNS({"ninja: build stopped", occ_on_build_failure}),
    ['o'] = PATTERNS({"out of resource: shared memory, Required: ", occ_on_triton_error}),
    ['r'] = PATTERNS({"remark: ", occ_on_remark}, {"rel32@lo", occ_on_amd_reference},
                     {"rel64", occ_on_amd_reference}),
    ['u'] = PATTERNS({"used # registers", occ_on_linked_usage}),
};

static bool dispatch_pattern(occ_log *log, occ_cursor line, size_t start) {
  uint8_t first = occ_peek_u8(line, start);
  const pattern *candidate = PATTERNS_BY_FIRST_BYTE[occ_is_digit(first) ? '0' : first];
  for (; candidate && candidate->format; candidate++) {
    if (!occ_is_digit(first) && (uint8_t)candidate->format[1] != occ_peek_u8(line, start + 1))
      continue;
    occ_cursor rest = occ_slice_from(line, start);
    uint32_t number = OCC_UNSTATED;
    if (occ_scan_format(&rest, candidate->format, &number) != OCC_MATCH) continue;
    log->prefix = occ_slice(line, 0, start);
    if (occ_select_stream(log, log->prefix))
      candidate->handle(log, occ_is_set(number) ? occ_slice_from(line, start) : rest);
    /* Some tools put "error:" before all that a compiler writes to standard error. */
    return candidate->handle != occ_on_error && candidate->handle != occ_on_error_count;
  }
  return false;
}

static void read_line(occ_log *log, occ_cursor raw) {
  log->line_number++;
  if (raw.size > MAX_LINE_BYTES) {
    occ_log_diagnostic(log, OCC_NOTE_DAMAGED, occ_intern_string(log->reader, "overlong line"));
    return;
  }
  if (!occ_check_alloc(log->reader, occ_buffer_reserve(&log->normalized_line, raw.size))) return;
  log->raw_line = raw;
  occ_cursor line = occ_normalize_line(raw, log->normalized_line.bytes);
  occ_track_project(log, line);
  if (log->listings_in_metadata && occ_read_metadata_line(log, line)) return;
  for (size_t start = 0; start < line.size; start++) {
    if (dispatch_pattern(log, line, start)) return;
    start += occ_slice_name(occ_slice_from(line, start)).size;
  }
}

static void read_lines(occ_log *log, occ_cursor text) {
  while (text.size && !log->reader->status) {
    if (log->after_carriage_return) occ_skip_text(&text, "\n");
    occ_cursor line = occ_take_bytes(&text, occ_slice_line(text).size);
    log->after_carriage_return = occ_peek_u8(text, 0) == '\r';
    if (log->partial_line.size || !text.size) {
      if (log->partial_line.size <= MAX_LINE_BYTES)
        occ_check_alloc(log->reader, occ_buffer_append(&log->partial_line, line.bytes,
                                                       occ_min(line.size, MAX_LINE_BYTES + 1)));
      if (!text.size) return;
      line = occ_wrap_buffer(&log->partial_line);
    }
    read_line(log, line);
    log->partial_line.size = 0;
    occ_take_bytes(&text, 1);
  }
}

static void free_log(occ_reader *reader) {
  occ_log *log = reader->log;
  for (size_t i = 0; i < OCC_MAX_STREAMS; i++) occ_stream_free(log->streams[i]);
  occ_buffer_free(&log->callees.units);
  occ_buffer_free(&log->callees.kernels);
  occ_buffer_free(&log->callees.frames);
  occ_map_free(&log->callees.frames_by_size);
  occ_map_free(&log->callees.kernel_frames);
  occ_buffer_free(&log->partial_line);
  occ_buffer_free(&log->normalized_line);
  free(log);
  reader->log = NULL;
}

occ_read_status occ_read_log(occ_reader *reader, const uint8_t *bytes, size_t size, bool last) {
  if (!reader->log) reader->log = calloc(1, sizeof(occ_log));
  occ_log *log = reader->log;
  if (!occ_check_alloc(reader, log)) return reader->status;
  log->reader = reader;
  reader->free_log = free_log;
  read_lines(log, occ_wrap_bytes(bytes, size));
  if (!last) return reader->status;

  log->is_unterminated = true;
  if (log->partial_line.size) read_line(log, occ_wrap_buffer(&log->partial_line));
  for (size_t i = 0; i < OCC_MAX_STREAMS && log->streams[i]; i++)
    occ_end_stream(log, log->streams[i]);
  occ_mark_unlinked(log);
  free_log(reader);
  return reader->status;
}
