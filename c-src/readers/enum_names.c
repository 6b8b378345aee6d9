/* The names of the enumerations that a program may want to print. */
#include "../gpu_occupancy_readers.h"

const char *occ_read_status_name(occ_read_status status) {
  switch (status) {
  case OCC_READ_OK: return "ok";
  case OCC_READ_UNAVAILABLE: return "unavailable";
  case OCC_READ_TOO_MANY_KERNELS: return "too-many-kernels";
  case OCC_READ_TOO_MUCH_TEXT: return "too-much-text";
  case OCC_READ_IMAGE_TOO_LARGE: return "image-too-large";
  case OCC_READ_NESTED_TOO_DEEPLY: return "nested-too-deeply";
  case OCC_READ_OUT_OF_MEMORY: return "out-of-memory";
  case OCC_READ_TOO_MANY_DEVICES: return "too-many-devices";
  }
  return "unknown";
}

const char *occ_note_kind_name(occ_note_kind kind) {
  switch (kind) {
  case OCC_NOTE_DAMAGED: return "damaged";
  case OCC_NOTE_CUT_OFF: return "cut-off";
  case OCC_NOTE_UNTERMINATED: return "unterminated";
  case OCC_NOTE_UNSUPPORTED: return "unsupported";
  case OCC_NOTE_OLD_AMD_CODE: return "old-amd-code";
  case OCC_NOTE_PATCH_TOKENS: return "patch-tokens";
  case OCC_NOTE_EXTERNAL_CODE: return "external-code";
  case OCC_NOTE_INTERLEAVED: return "interleaved";
  case OCC_NOTE_WRAPPED: return "wrapped";
  case OCC_NOTE_SYMBOLIC: return "symbolic";
  case OCC_NOTE_BUILD_FAILED: return "build-failed";
  case OCC_NOTE_OTHER_TARGET: return "other-target";
  case OCC_NOTE_PTX: return "ptx";
  case OCC_NOTE_LTO: return "lto";
  case OCC_NOTE_SPIRV: return "spirv";
  case OCC_NOTE_BITCODE: return "bitcode";
  case OCC_NOTE_DEVICE_CODE: return "device-code";
  case OCC_NOTE_HOST_CODE: return "host-code";
  case OCC_NOTE_UNKNOWN_FORMAT: return "unknown-format";
  }
  return "unknown";
}
