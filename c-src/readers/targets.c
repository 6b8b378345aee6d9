#include "targets.h"

enum { MAX_TARGET_LENGTH = 32 };

uint32_t occ_intern_target(occ_reader *reader, occ_cursor text) {
  size_t length = 0;
  for (uint8_t byte; length < MAX_TARGET_LENGTH; length++) {
    byte = occ_peek_u8(text, length);
    if (!occ_is_letter(byte) && !occ_is_digit(byte) && byte != '_' && byte != '-') break;
  }
  return occ_intern_text(reader, occ_slice(text, 0, length));
}

uint32_t occ_intern_sm(occ_reader *reader, uint32_t number, uint8_t suffix) {
  uint8_t name[16];
  size_t start = sizeof name;
  if (suffix) name[--start] = suffix;
  do name[--start] = (uint8_t)('0' + number % 10);
  while (number /= 10);
  for (size_t i = 3; i-- > 0;) name[--start] = (uint8_t) "sm_"[i];
  return occ_intern_text(reader, occ_wrap_bytes(name + start, sizeof name - start));
}

occ_target_vendor occ_get_record_vendor(const occ_compiled_kernel *kernel) {
  switch ((occ_origin)kernel->origin) {
  case OCC_ORIGIN_PTXAS:
  case OCC_ORIGIN_NVLINK:
  case OCC_ORIGIN_CUOBJDUMP:
  case OCC_ORIGIN_CUBIN:
  case OCC_ORIGIN_NVIDIA_ERROR: return OCC_TARGET_NVIDIA;
  case OCC_ORIGIN_AMD_REMARKS:
  case OCC_ORIGIN_AMD_METADATA:
  case OCC_ORIGIN_AMD_ERROR: return OCC_TARGET_AMD;
  case OCC_ORIGIN_ZEBIN:
  case OCC_ORIGIN_IGC_WARNING: return OCC_TARGET_INTEL;
  case OCC_ORIGIN_TRITON_ERROR: break;
  }
  return OCC_TARGET_UNKNOWN;
}

void occ_remove_reserved_shared(const occ_reader *reader, occ_compiled_kernel *kernel) {
  kernel->shared_may_include_reserved = OCC_UNSTATED;
  /* A kernel without shared memory shows either 0 or just the reserved bytes. */
  if (kernel->static_shared < OCC_RESERVED_SHARED_BYTES) return;
  occ_nvidia_target target = occ_parse_nvidia_target(occ_get_target_name(reader, kernel->arch));
  if (!target.number) kernel->shared_may_include_reserved = 1;
  kernel->static_shared -= kernel->origin == OCC_ORIGIN_NVLINK
                               ? target.reserved_bytes_in_link_report
                               : target.reserved_bytes_in_cubin;
}
