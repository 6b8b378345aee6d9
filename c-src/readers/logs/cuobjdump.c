/* Parses the output of cuobjdump -res-usage. */
#include "log.h"

void occ_on_dump_section(occ_log *log, occ_cursor rest) {
  if (occ_starts_with(rest, "ptx code")) occ_log_diagnostic(log, OCC_NOTE_PTX, OCC_UNSTATED);
  if (occ_starts_with(rest, "nvvm code")) occ_log_diagnostic(log, OCC_NOTE_LTO, OCC_UNSTATED);
}

void occ_on_dump_heading(occ_log *log, occ_cursor rest) {
  (void)rest;
  occ_log_diagnostic(log, OCC_NOTE_DEVICE_CODE, OCC_UNSTATED);
}

void occ_on_dump_arch(occ_log *log, occ_cursor rest) {
  if (occ_starts_with(rest, "sm_")) log->stream->dump_arch = occ_intern_target(log->reader, rest);
}

void occ_on_dump_function(occ_log *log, occ_cursor rest) {
  log->stream->dump_name = occ_intern_text(log->reader, occ_slice_before_last(rest, ':'));
}

void occ_on_dump_usage(occ_log *log, occ_cursor rest) {
  occ_compiled_kernel kernel = occ_make_record(OCC_ORIGIN_CUOBJDUMP);
  kernel.name = log->stream->dump_name;
  kernel.arch = log->stream->dump_arch;
  kernel.registers = occ_parse_number(occ_slice_after(rest, "REG:"));
  kernel.stack = occ_parse_number(occ_slice_after(rest, "STACK:"));
  kernel.static_shared = occ_parse_number(occ_slice_after(rest, "SHARED:"));
  log->stream->dump_name = OCC_UNSTATED;
  /* Only kernels have constant bank 0, which holds their parameters. */
  bool is_kernel = !occ_find_text(rest, "CONSTANT[0]").failed;
  if (is_kernel && occ_is_set(kernel.registers) && occ_is_set(kernel.static_shared)) {
    occ_remove_reserved_shared(log->reader, &kernel);
    occ_add_kernel(log->reader, &kernel);
  } else if (is_kernel || occ_find_text(rest, "TEXTURE:").failed) {
    occ_log_diagnostic(log, OCC_NOTE_CUT_OFF, kernel.name);
  }
}
