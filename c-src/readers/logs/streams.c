/* Separates the output of parallel jobs by line prefix, and detects interleaving without one. */
#include "log.h"

/* MSBuild's "3>" or "3:2>" as 3; else 0. */
static uint32_t parse_project_number(occ_cursor token) {
  uint32_t numbers[2];
  if (!occ_is_digit(occ_peek_u8(token, 0))) return 0;
  bool found = occ_scan_format(&token, "#>", numbers) == OCC_MATCH ||
               occ_scan_format(&token, "#:#>", numbers) == OCC_MATCH;
  return found ? numbers[0] : 0;
}

/* Docker's "#12 3.400" as 12; else 0. */
static uint32_t parse_step_number(occ_cursor token) {
  uint32_t numbers[3];
  return occ_skip_text(&token, "#") && occ_scan_format(&token, "# #.#", numbers) == OCC_MATCH
             ? numbers[0]
             : 0;
}

void occ_track_project(occ_log *log, occ_cursor line) {
  uint32_t project = parse_project_number(line);
  if (project) log->last_project = project;
}

static uint64_t compute_stream_id(const occ_log *log, occ_cursor prefix) {
  uint64_t project = 0, step = 0;
  for (; !prefix.failed; occ_take_bytes(&prefix, occ_slice_before(prefix, ' ').size + 1)) {
    if (!project) project = parse_project_number(prefix);
    if (!step) step = parse_step_number(prefix);
  }
  return step << 32 | (project ? project : log->last_project);
}

static bool has_open_report(const occ_stream *stream) {
  return stream->ptxas.count || stream->nvlink.count || stream->remarks.count ||
         stream->listing.in_metadata;
}

/* Returns the stream's slot, else a free one, else the least recently used, idle streams first. */
static occ_stream **find_stream_slot(occ_log *log, uint64_t id) {
  occ_stream **oldest = log->streams;
  for (occ_stream **slot = log->streams; slot < log->streams + OCC_MAX_STREAMS; slot++) {
    if (!*slot || (*slot)->id == id) return slot;
    bool is_open = has_open_report(*slot);
    if (is_open == has_open_report(*oldest) ? (*slot)->last_line < (*oldest)->last_line : !is_open)
      oldest = slot;
  }
  return oldest;
}

bool occ_select_stream(occ_log *log, occ_cursor prefix) {
  uint64_t id = compute_stream_id(log, prefix);
  occ_stream **slot = find_stream_slot(log, id);
  if (!*slot || (*slot)->id != id) {
    if (*slot) occ_end_stream(log, *slot);
    occ_stream_free(*slot);
    *slot = calloc(1, sizeof(occ_stream));
    if (!occ_check_alloc(log->reader, *slot)) return false;
    (*slot)->id = id;
    (*slot)->orphan_frame = occ_make_record(OCC_ORIGIN_PTXAS);
    (*slot)->calls.unit = (*slot)->calls.last_kernel = (*slot)->listing.function = OCC_UNSTATED;
    (*slot)->dump_arch = (*slot)->dump_name = (*slot)->listing.arch = OCC_UNSTATED;
  }
  log->stream = *slot;
  log->stream->last_line = log->line_number;
  return true;
}

static void report_truncated(occ_log *log, const occ_stream *stream,
                             const occ_open_reports *reports) {
  for (uint32_t i = 0; i < reports->count; i++)
    occ_add_diagnostic(log->reader, OCC_NOTE_CUT_OFF, reports->kernels[i].name, stream->last_line);
}

void occ_end_stream(occ_log *log, occ_stream *stream) {
  occ_end_function(log, stream);
  report_truncated(log, stream, &stream->ptxas);
  report_truncated(log, stream, &stream->nvlink);
  report_truncated(log, stream, &stream->remarks);
  if (stream->listing.in_metadata) occ_end_metadata(log, &stream->listing, true);
  if (stream->listing.descriptors.size) occ_log_diagnostic(log, OCC_NOTE_CUT_OFF, OCC_UNSTATED);
}

void occ_stream_free(occ_stream *stream) {
  if (!stream) return;
  occ_buffer_free(&stream->listing.kernels);
  occ_buffer_free(&stream->listing.descriptors);
  occ_map_free(&stream->listing.descriptor_names);
  occ_map_free(&stream->listing.function_spills);
  free(stream);
}

void occ_open_report(occ_log *log, occ_open_reports *reports, occ_origin origin, uint32_t name,
                     uint32_t arch) {
  if (reports->count || reports->evicted_count) {
    reports->is_interleaved = log->stream->was_interleaved = true;
    occ_log_diagnostic(log, OCC_NOTE_INTERLEAVED, OCC_UNSTATED);
  }
  if (reports->count == OCC_MAX_OPEN_REPORTS) {
    memmove(reports->kernels, reports->kernels + 1, --reports->count * sizeof *reports->kernels);
    reports->evicted_count++;
  }
  occ_compiled_kernel *kernel = &reports->kernels[reports->count++];
  *kernel = occ_make_record(origin);
  kernel->name = name;
  kernel->arch = arch;
}

occ_compiled_kernel *occ_get_last_report(occ_open_reports *reports) {
  return reports->count ? &reports->kernels[reports->count - 1] : NULL;
}

void occ_move_report_last(occ_open_reports *reports, uint32_t index) {
  occ_compiled_kernel *slot = &reports->kernels[index], *last = occ_get_last_report(reports);
  if (slot == last) return;
  occ_compiled_kernel moved = *slot;
  memmove(slot, slot + 1, (size_t)(last - slot) * sizeof moved);
  *last = moved;
}

occ_compiled_kernel occ_close_report(occ_open_reports *reports, occ_origin origin) {
  occ_compiled_kernel kernel = occ_make_record(origin);
  if (reports->count)
    kernel = reports->kernels[--reports->count];
  else if (reports->evicted_count)
    reports->evicted_count--;
  if (reports->is_interleaved) kernel.uncertain = 1;
  if (!reports->count && !reports->evicted_count) reports->is_interleaved = false;
  return kernel;
}
