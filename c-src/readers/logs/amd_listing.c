/* Parses the directives and comments of AMD assembly, which supplement its YAML metadata. */
#include "../amd_metadata.h"
#include "log.h"

enum { SPILLED_REGISTER_BYTES = 4 };

occ_compiled_kernel *occ_get_last_amd_kernel(const occ_buffer *kernels) {
  size_t count = OCC_ITEM_COUNT(occ_compiled_kernel, *kernels);
  return count ? &OCC_ITEMS(occ_compiled_kernel, *kernels)[count - 1] : NULL;
}

occ_compiled_kernel *occ_append_amd_kernel(occ_log *log, occ_buffer *kernels) {
  occ_compiled_kernel record = occ_make_record(OCC_ORIGIN_AMD_METADATA);
  if (OCC_ITEM_COUNT(occ_compiled_kernel, *kernels) == OCC_MAX_KERNELS)
    occ_reader_fail(log->reader, OCC_READ_TOO_MANY_KERNELS);
  return OCC_PUSH(log->reader, kernels, record) ? occ_get_last_amd_kernel(kernels) : NULL;
}

void occ_on_amd_target(occ_log *log, occ_cursor rest) {
  log->stream->listing.arch = occ_intern_amd_target(log->reader, rest);
  occ_log_diagnostic(log, OCC_NOTE_DEVICE_CODE, OCC_UNSTATED);
}

void occ_on_amd_directive(occ_log *log, occ_cursor rest) {
  occ_amd_listing *listing = &log->stream->listing;
  occ_compiled_kernel *descriptor = occ_get_last_amd_kernel(&listing->descriptors);
  if (occ_skip_text(&rest, "kernel ")) {
    uint32_t index = OCC_ITEM_COUNT(occ_compiled_kernel, listing->descriptors);
    descriptor = occ_append_amd_kernel(log, &listing->descriptors);
    if (!descriptor) return;
    descriptor->callee_spills = listing->callee_spills / SPILLED_REGISTER_BYTES;
    occ_skip_text(&rest, "\"");
    occ_map_put(log->reader, &listing->descriptor_names, occ_slice_name(rest), index);
  } else if (descriptor && occ_skip_text(&rest, "next_free_vgpr ")) {
    descriptor->allocated_registers = occ_parse_number(rest);
  } else if (descriptor && occ_skip_text(&rest, "workgroup_processor_mode ")) {
    occ_amd_set_field(descriptor, occ_wrap_string(".workgroup_processor_mode"),
                      occ_parse_number(rest));
  }
}

void occ_on_amd_occupancy(occ_log *log, occ_cursor rest) {
  occ_compiled_kernel *descriptor = occ_get_last_amd_kernel(&log->stream->listing.descriptors);
  if (descriptor) descriptor->compiler_occupancy = occ_parse_number(rest);
}

void occ_on_old_amd_code(occ_log *log, occ_cursor rest) {
  if (!rest.size) occ_log_diagnostic(log, OCC_NOTE_OLD_AMD_CODE, OCC_UNSTATED);
}

/* The metadata omits callees' spills. LLVM emits each function before its callers. */
void occ_on_amd_function(occ_log *log, occ_cursor rest) {
  occ_amd_listing *listing = &log->stream->listing;
  uint32_t spills = occ_add_optional(listing->local_spills, listing->callee_spills);
  if (spills)
    occ_check_alloc(log->reader, occ_map_add(&listing->function_spills,
                                             occ_get_text(log->reader, listing->function), spills));
  listing->function = occ_intern_text(log->reader, occ_slice_name(rest));
  listing->local_spills = listing->callee_spills = 0;
}

void occ_on_amd_spill(occ_log *log, occ_cursor rest) {
  occ_amd_listing *listing = &log->stream->listing;
  uint32_t bytes = 0;
  occ_scan_format(&rest, "; #", &bytes);
  listing->local_spills = occ_add_optional(listing->local_spills, bytes);
}

/* A call first takes its function's address, as in NAME@rel32@lo. */
void occ_on_amd_reference(occ_log *log, occ_cursor rest) {
  (void)rest;
  occ_amd_listing *listing = &log->stream->listing;
  occ_cursor operands = occ_slice_before_last(log->prefix, '@');
  occ_cursor name = occ_slice_from(operands, occ_slice_before_last(operands, ' ').size + 1);
  const occ_map_entry *callee = occ_map_find(&listing->function_spills, name);
  if (callee && callee->value > listing->callee_spills) listing->callee_spills = callee->value;
}

static void apply_descriptor(const occ_log *log, const occ_amd_listing *listing,
                             occ_compiled_kernel *kernel) {
  const occ_map_entry *entry =
      occ_map_find(&listing->descriptor_names, occ_get_text(log->reader, kernel->name));
  if (!entry) return;
  const occ_compiled_kernel *descriptor =
      &OCC_ITEMS(occ_compiled_kernel, listing->descriptors)[entry->value];
  uint32_t vgpr_count = descriptor->allocated_registers;
  if (occ_is_set(vgpr_count))
    kernel->allocated_registers = (uint32_t)occ_align_up(
        vgpr_count ? vgpr_count : 1, occ_get_amd_target(log->reader, kernel).descriptor_step);
  if (occ_is_set(descriptor->cu_mode)) kernel->cu_mode = descriptor->cu_mode;
  kernel->compiler_occupancy = descriptor->compiler_occupancy;
  if (!descriptor->callee_spills) return;
  kernel->callee_spills = descriptor->callee_spills;
  kernel->vgpr_spills = occ_add_optional(kernel->vgpr_spills, descriptor->callee_spills);
}

void occ_end_metadata(occ_log *log, occ_amd_listing *listing, bool is_truncated) {
  OCC_FOR_EACH(occ_compiled_kernel, kernel, listing->kernels) {
    kernel->arch = listing->arch;
    apply_descriptor(log, listing, kernel);
    if (occ_amd_is_complete(kernel))
      occ_add_kernel(log->reader, kernel);
    else
      occ_log_diagnostic(log, OCC_NOTE_CUT_OFF, kernel->name);
  }
  if (is_truncated) occ_log_diagnostic(log, OCC_NOTE_CUT_OFF, OCC_UNSTATED);
  listing->kernels.size = listing->descriptors.size = 0;
  occ_map_free(&listing->descriptor_names);
  occ_map_free(&listing->function_spills);
  listing->arch = OCC_UNSTATED;
  listing->flow_depth = 0;
  listing->in_metadata = false;
  log->listings_in_metadata--;
}
