/* Creates a device from a runtime's device properties. */
#include "counts.h"

occ_properties occ_default_properties(void) {
  occ_properties properties = UNSET_RECORD(occ_properties);
  properties.arch_name = NULL;
  return properties;
}

static occ_status find_architecture(const occ_properties *properties, occ_device *out) {
  if (properties->arch_name) return occ_find_device(properties->arch_name, out, NULL);
  int64_t major = properties->major, minor = properties->minor;
  if (major < 1 || major > 99 || minor < 0 || minor > 9) return OCC_STATUS_UNKNOWN_DEVICE;
  char name[] = "sm_000", *digit = &name[3];
  if (major > 9) *digit++ = (char)('0' + major / 10);
  *digit++ = (char)('0' + major % 10);
  *digit++ = (char)('0' + minor);
  *digit = '\0';
  return occ_find_device(name, out, NULL);
}

/* Runtimes report 0 for a property that the GPU or their version does not have. */
static int64_t to_override(int64_t value) {
  return value > 0 ? value : OCC_INHERIT;
}

occ_status occ_device_from_properties(const occ_properties *properties, occ_device *out) {
  occ_device base, specified = occ_default_overrides();
  occ_status status = find_architecture(properties, &base);
  if (status) return status;
  specified.multi_processor_count = to_override(properties->multi_processor_count);
  specified.global_mem_capacity_bytes = to_override(properties->total_global_mem);
  specified.max_threads_per_block = to_override(properties->max_threads_per_block);
  specified.max_warps_per_sm =
      to_override(properties->max_threads_per_multi_processor / base.warp_size);
  specified.max_blocks_per_sm = to_override(properties->max_blocks_per_multi_processor);
  specified.registers_per_sm = to_override(properties->regs_per_multiprocessor);
  specified.max_registers_per_block = to_override(properties->regs_per_block);
  specified.shared_mem_per_sm_bytes = to_override(properties->shared_mem_per_multiprocessor);
  specified.shared_mem_per_block_bytes = to_override(properties->shared_mem_per_block);
  specified.shared_mem_per_block_opt_in_bytes = to_override(properties->shared_mem_per_block_optin);
  specified.reserved_shared_bytes = to_override(properties->reserved_shared_mem_per_block);
  occ_bad_limit invalid_limit;
  status = occ_override_device(&base, &specified, out, &invalid_limit);
  out->edited = base.edited; /* Reported properties are not edits. */
  return status;
}
