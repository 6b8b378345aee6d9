/* Parses build failures, and the errors and warnings that report a kernel's resource usage. */
#include "log.h"

/* Entry function 'NAME' uses too much shared data (0x13880 bytes, 0xc000 max). Old versions add
 * "+ 0x10 bytes system", and nvlink may end with its target. */
static void read_nvidia_error(occ_log *log, occ_cursor text) {
  if (!occ_skip_text(&text, "Entry function '")) return;
  occ_cursor sizes = occ_find_text(text, "' uses too much shared data (");
  occ_cursor name = occ_slice(text, 0, text.size - sizes.size);
  uint32_t bytes[3] = {0};
  if (occ_scan_format(&sizes, "' uses too much shared data (% bytes", bytes) != OCC_MATCH) return;
  occ_scan_format(&sizes, " + % bytes system", bytes + 1);
  if (occ_scan_format(&sizes, ", % max)", bytes + 2) != OCC_MATCH) return;
  occ_compiled_kernel kernel = occ_make_record(OCC_ORIGIN_NVIDIA_ERROR);
  kernel.name = occ_intern_text(log->reader, name);
  kernel.static_shared = occ_add_optional(bytes[0], bytes[1]);
  if (occ_skip_text(&sizes, " (target: ")) kernel.arch = occ_intern_target(log->reader, sizes);
  kernel.exceeded_limit = bytes[2];
  occ_add_kernel(log->reader, &kernel);
}

/* local memory (73728) exceeds limit (65536) in function 'NAME'. clang leaves out "function". */
static bool read_amd_error(occ_log *log, occ_cursor text) {
  uint32_t bytes[2];
  text = occ_find_text(text, "local memory (");
  if (occ_scan_format(&text, "local memory (#) exceeds limit (#)", bytes) != OCC_MATCH)
    return false;
  occ_compiled_kernel kernel = occ_make_record(OCC_ORIGIN_AMD_ERROR);
  if (occ_skip_text(&text, " in function '") || occ_skip_text(&text, " in '"))
    kernel.name = occ_intern_text(log->reader, occ_slice_before_last(text, '\''));
  kernel.static_shared = bytes[0];
  kernel.exceeded_limit = bytes[1];
  occ_add_kernel(log->reader, &kernel);
  return true;
}

/* An error follows a tool's name or a source location. After a double quote, it is a string literal
 * in a source excerpt. */
static bool has_source_prefix(occ_cursor prefix) {
  static const char *const SUFFIXES[] = {": ", "; ", ": fatal ", "ptxas ", "nvlink ", "nvcc "};
  for (size_t i = 0; i < OCC_ARRAY_LENGTH(SUFFIXES); i++)
    if (occ_ends_with(prefix, SUFFIXES[i]))
      return occ_slice_before(prefix, '"').size == prefix.size;
  return false;
}

void occ_on_error(occ_log *log, occ_cursor rest) {
  if (occ_starts_with(rest, "ptxas info") || occ_starts_with(rest, "nvlink info")) return;
  read_nvidia_error(log, rest);
  if (read_amd_error(log, rest) || has_source_prefix(log->prefix)) occ_on_build_failure(log, rest);
}

/* The last line of nvcc's front end, or of clang. */
void occ_on_error_count(occ_log *log, occ_cursor rest) {
  uint32_t count = 0;
  occ_scan_format(&rest, "# error", &count);
  occ_skip_text(&rest, "s");
  if (count && (occ_starts_with(rest, " detected in the compilation") ||
                occ_starts_with(rest, " generated")))
    occ_on_build_failure(log, rest);
}

void occ_on_build_failure(occ_log *log, occ_cursor rest) {
  (void)rest;
  occ_log_diagnostic(log, OCC_NOTE_BUILD_FAILED, OCC_UNSTATED);
}

void occ_on_triton_error(occ_log *log, occ_cursor rest) {
  uint32_t bytes[2];
  if (occ_scan_format(&rest, "#, Hardware limit: #", bytes) != OCC_MATCH) return;
  occ_compiled_kernel kernel = occ_make_record(OCC_ORIGIN_TRITON_ERROR);
  kernel.dynamic_shared = bytes[0];
  kernel.is_triton = 1;
  kernel.exceeded_limit = bytes[1];
  occ_add_kernel(log->reader, &kernel);
}

/* The warning that Intel's compiler gives for a kernel that spills. */
void occ_on_spill_warning(occ_log *log, occ_cursor rest) {
  uint32_t values[3];
  if (occ_scan_format(&rest, "compiled SIMD# allocated # regs and spilled around #", values) !=
      OCC_MATCH)
    return;
  occ_compiled_kernel kernel = occ_make_record(OCC_ORIGIN_IGC_WARNING);
  /* Either "kernel NAME" or "in kernel 'NAME':" comes before the warning. */
  occ_cursor name = occ_slice_after(log->prefix, "kernel ");
  uint8_t terminator = occ_skip_text(&name, "'") ? '\'' : ' ';
  kernel.name = occ_intern_text(log->reader, occ_slice_before_last(name, terminator));
  kernel.sub_group_size = values[0];
  kernel.grf_mode = values[1];
  kernel.grf_spills = values[2];
  occ_add_kernel(log->reader, &kernel);
}
