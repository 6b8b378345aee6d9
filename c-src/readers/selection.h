/* Selects code by the requested targets, and by what each device's loader would load. */
#pragma once

#include "targets.h"

/* Whether `arch` is unset, or is requested and runs on some device. If not, adds a diagnostic. */
bool occ_is_target_selected(occ_reader *reader, uint32_t arch);

/* The same, but ignores the devices. */
bool occ_is_target_requested(occ_reader *reader, uint32_t arch);

/* Adds the record if its target is selected. One from ptxas or nvlink is always added. */
void occ_add_kernel(occ_reader *reader, const occ_compiled_kernel *kernel);

/* Returns the one name that the vendor's targets and devices share, or OCC_UNSTATED. */
uint32_t occ_find_only_target(const occ_reader *reader, occ_target_vendor vendor);

/* Returns a bit mask of the vendor's devices, or of all devices for OCC_TARGET_UNKNOWN. */
uint32_t occ_get_vendor_mask(const occ_reader *reader, occ_target_vendor vendor);

/* The loaders' selection among the variants of one module. Zero-initialize it, and pass every
 * variant to occ_rank_code before querying it. */
typedef struct {
  uint32_t max_priority[OCC_MAX_DEVICES]; /* per device */
  uint32_t vendor_mask, jit_mask;         /* the vendor's devices, and those that can JIT-compile */
} occ_selection;

/* `is_portable` is for PTX and SPIR-V, which the driver compiles. */
void occ_rank_code(const occ_reader *reader, occ_selection *selection, uint32_t arch,
                   bool is_portable);

/* Returns a bit mask of the devices that load the machine code for `arch`. */
uint32_t occ_get_loader_mask(const occ_reader *reader, const occ_selection *selection,
                             uint32_t arch);

/* Increments the missing-code count of each device that has no machine code. */
void occ_count_missing_code(occ_reader *reader, const occ_selection *selection);
