#include "amd_metadata.h"

static uint32_t *find_field(occ_compiled_kernel *kernel, occ_cursor key) {
  if (occ_is_text(key, ".vgpr_count")) return &kernel->registers;
  if (occ_is_text(key, ".agpr_count")) return &kernel->agprs;
  if (occ_is_text(key, ".sgpr_count")) return &kernel->sgprs;
  if (occ_is_text(key, ".group_segment_fixed_size")) return &kernel->static_shared;
  if (occ_is_text(key, ".private_segment_fixed_size")) return &kernel->stack;
  if (occ_is_text(key, ".max_flat_workgroup_size")) return &kernel->max_threads;
  if (occ_is_text(key, ".wavefront_size")) return &kernel->wave_size;
  if (occ_is_text(key, ".vgpr_spill_count")) return &kernel->vgpr_spills;
  if (occ_is_text(key, ".sgpr_spill_count")) return &kernel->sgpr_spills;
  if (occ_is_text(key, ".workgroup_processor_mode")) return &kernel->cu_mode;
  return NULL;
}

bool occ_amd_set_field(occ_compiled_kernel *kernel, occ_cursor key, uint32_t value) {
  uint32_t *field = find_field(kernel, key);
  if (field == &kernel->max_threads && !value) value = OCC_UNSTATED;
  if (field == &kernel->cu_mode && occ_is_set(value)) value = !value;
  if (field) *field = value;
  return field;
}

bool occ_amd_is_complete(const occ_compiled_kernel *kernel) {
  const uint32_t *required = kernel->required_threads;
  if (occ_is_set(required[0]) && !occ_multiply_dims(required)) return false;
  return occ_is_set(kernel->name) && occ_is_set(kernel->registers) &&
         occ_is_set(kernel->static_shared) && occ_is_set(kernel->wave_size);
}

uint32_t occ_intern_amd_target(occ_reader *reader, occ_cursor triple) {
  return occ_intern_target(reader, occ_find_text(triple, "gfx"));
}

occ_amd_target occ_get_amd_target(const occ_reader *reader, const occ_compiled_kernel *kernel) {
  return occ_find_amd_target(occ_get_target_name(reader, kernel->arch), kernel->wave_size);
}

/* Hand-written metadata may omit the AGPRs from .vgpr_count. The descriptor counts both. */
static bool excludes_agprs(const occ_compiled_kernel *kernel, occ_amd_target target) {
  if (!target.agpr_alignment || !occ_is_set(kernel->agprs) ||
      kernel->agprs < target.descriptor_step)
    return false;
  uint64_t combined_count = occ_align_up(kernel->registers, target.agpr_alignment) + kernel->agprs;
  return kernel->registers <= target.addressable_vgprs &&
         occ_align_up(kernel->allocated_registers, target.descriptor_step) ==
             occ_align_up(combined_count, target.descriptor_step);
}

void occ_amd_charge_registers(const occ_reader *reader, occ_compiled_kernel *kernel) {
  occ_amd_target target = occ_get_amd_target(reader, kernel);
  uint32_t total = kernel->registers, agprs = occ_is_set(kernel->agprs) ? kernel->agprs : 0;
  kernel->charged_agprs = kernel->agprs;
  if (excludes_agprs(kernel, target)) return;
  /* An allocation that only rounds up the count is not padding, and would hide headroom. */
  if (occ_is_set(kernel->allocated_registers) &&
      kernel->allocated_registers > occ_align_up(total ? total : 1, target.descriptor_step))
    kernel->padded_registers = kernel->allocated_registers;
  if (kernel->origin == OCC_ORIGIN_AMD_REMARKS || !target.agpr_alignment || agprs > total ||
      (!agprs && total <= target.addressable_vgprs))
    return;
  uint32_t vgprs = (total - agprs) / target.agpr_alignment * target.agpr_alignment;
  kernel->charged_registers = (uint32_t)occ_min(vgprs, target.addressable_vgprs);
  kernel->charged_agprs = total - kernel->charged_registers;
}
