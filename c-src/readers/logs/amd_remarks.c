/* Parses the output of clang's -Rpass-analysis=kernel-resource-usage. */
#include "log.h"

static uint32_t *find_field(occ_compiled_kernel *kernel, occ_cursor key) {
  if (occ_is_text(key, "SGPRs") || occ_is_text(key, "TotalSGPRs")) return &kernel->sgprs;
  if (occ_is_text(key, "VGPRs")) return &kernel->registers;
  if (occ_is_text(key, "AGPRs")) return &kernel->agprs;
  if (occ_is_text(key, "ScratchSize [bytes/lane]")) return &kernel->stack;
  if (occ_is_text(key, "Occupancy [waves/SIMD]")) return &kernel->compiler_occupancy;
  if (occ_is_text(key, "SGPRs Spill")) return &kernel->sgpr_spills;
  if (occ_is_text(key, "VGPRs Spill")) return &kernel->vgpr_spills;
  if (occ_is_text(key, "LDS Size [bytes/block]")) return &kernel->static_shared;
  return NULL;
}

/* Marks a value that was printed as an expression. */
#define SYMBOLIC (OCC_UNSTATED - 1)

static void add_kernel(occ_log *log, occ_compiled_kernel kernel) {
  if (kernel.registers == SYMBOLIC || kernel.agprs == SYMBOLIC || kernel.sgprs == SYMBOLIC ||
      kernel.static_shared == SYMBOLIC) {
    occ_log_diagnostic(log, OCC_NOTE_SYMBOLIC, kernel.name);
    return;
  }
  if (!occ_is_set(kernel.registers)) {
    occ_log_diagnostic(log, OCC_NOTE_CUT_OFF, kernel.name);
    return;
  }
  uint32_t *optional[] = {&kernel.stack, &kernel.compiler_occupancy, &kernel.sgpr_spills,
                          &kernel.vgpr_spills};
  for (size_t i = 0; i < OCC_ARRAY_LENGTH(optional); i++)
    if (*optional[i] == SYMBOLIC) *optional[i] = OCC_UNSTATED;
  if (occ_is_set(kernel.agprs) && kernel.agprs) kernel.registers_exclude_agprs = 1;
  occ_add_kernel(log->reader, &kernel);
}

void occ_on_remark(occ_log *log, occ_cursor rest) {
  /* From the linker or llc, a source position such as "<unknown>:0:0: " comes before the key. */
  occ_cursor position = occ_slice_before(rest, ' ');
  if (occ_slice_before_last(position, ':').size > occ_slice_before(position, ':').size)
    occ_take_bytes(&rest, position.size + 1);
  occ_cursor key = occ_take_bytes(&rest, occ_slice_before(rest, ':').size);
  if (!occ_skip_text(&rest, ": ")) return;
  occ_cursor flag = occ_find_text(rest, " [-R");
  occ_cursor value = occ_slice(rest, 0, rest.size - flag.size);
  if (occ_is_text(key, "Function Name")) {
    uint32_t name = occ_intern_text(log->reader, value);
    occ_open_report(log, &log->stream->remarks, OCC_ORIGIN_AMD_REMARKS, name, OCC_UNSTATED);
    occ_log_diagnostic(log, OCC_NOTE_DEVICE_CODE, OCC_UNSTATED);
    return;
  }
  occ_compiled_kernel probe;
  const uint32_t *field = find_field(&probe, key);
  if (!field || (log->is_unterminated && occ_find_text(rest, " ").failed)) return;
  uint32_t number = occ_parse_number(value);
  occ_open_reports *open = &log->stream->remarks;
  /* The value belongs to the oldest open report that lacks `key`, or to a new, unnamed one. */
  uint32_t index = 0;
  while (index < open->count && occ_is_set(*find_field(&open->kernels[index], key))) index++;
  if (index == open->count) {
    occ_open_report(log, open, OCC_ORIGIN_AMD_REMARKS, OCC_UNSTATED, OCC_UNSTATED);
    index = open->count - 1;
  }
  *find_field(&open->kernels[index], key) = occ_is_set(number) ? number : SYMBOLIC;
  /* Older compilers report device functions too, with no occupancy and no line for LDS. */
  bool ends_function = field == &probe.vgpr_spills && !open->kernels[index].compiler_occupancy;
  if (!ends_function && field != &probe.static_shared) return;
  occ_move_report_last(open, index);
  occ_compiled_kernel closed = occ_close_report(open, OCC_ORIGIN_AMD_REMARKS);
  if (!ends_function) add_kernel(log, closed);
}
