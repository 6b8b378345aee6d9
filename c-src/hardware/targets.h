/* Compiler targets, for the readers: which code runs on which chip, each target's features, and its
 * number in binaries. An unknown target has no features, and runs only on itself. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
  OCC_TARGET_UNKNOWN,
  OCC_TARGET_NVIDIA,
  OCC_TARGET_AMD,
  OCC_TARGET_INTEL
} occ_target_vendor;

occ_target_vendor occ_get_target_vendor(const char *target);

/* Returns 0 if `chip` cannot run machine code for `code`. It loads the highest-ranked code. */
uint32_t occ_get_code_priority(const char *code, const char *chip);

/* Whether the driver can compile PTX or SPIR-V that was made for `code` for the chip. */
bool occ_can_compile_for(const char *code, const char *chip);

/* ---- NVIDIA ---- */

typedef struct {
  uint32_t number; /* 90 for sm_90 and sm_90a; 0 for another vendor's target */
  char suffix;
  bool has_tensor_memory, can_reallocate_registers;
  /* The driver's reserved shared memory, where a linked cubin or nvlink's report includes it. */
  uint32_t reserved_bytes_in_cubin, reserved_bytes_in_link_report;
} occ_nvidia_target;

/* The maximum over all targets. */
enum { OCC_RESERVED_SHARED_BYTES = 1024 };

occ_nvidia_target occ_parse_nvidia_target(const char *target);

/* ---- AMD ---- */

typedef struct {
  /* Where VGPRs and AGPRs share a file, the VGPRs come first, padded to a multiple of this. */
  uint32_t agpr_alignment;
  uint32_t addressable_vgprs;
  uint32_t descriptor_step; /* The registers per unit of the descriptor's field. */
  bool has_wgp_mode;
} occ_amd_target;

occ_amd_target occ_find_amd_target(const char *target, uint32_t wave_size);

/* The processor with this number in the low byte of an ELF header's flags, or "". */
const char *occ_find_amd_processor(uint32_t machine);

/* ---- Intel ---- */

/* A product config has its major number in bits 22 to 31, and its minor in bits 14 to 21. */
#define OCC_INTEL_CONFIG(major, minor) ((uint32_t)(major) << 22 | (uint32_t)(minor) << 14)

/* Returns the config for an ocloc name such as "dg2", or 0. */
uint32_t occ_find_intel_config(const char *name);

/* Returns the architecture of the first of the three numbers that is known, or "". */
const char *occ_find_intel_architecture(uint32_t config, uint32_t product_family,
                                        uint32_t core_family);
