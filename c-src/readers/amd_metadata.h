/* AMD's kernel metadata and descriptor, which come both as text and in code objects. */
#pragma once

#include "targets.h"

/* Stores the value of a key such as ".vgpr_count". Returns false if `key` names no field. */
bool occ_amd_set_field(occ_compiled_kernel *kernel, occ_cursor key, uint32_t value);

/* Whether the record has the fields that the metadata of every kernel specifies. */
bool occ_amd_is_complete(const occ_compiled_kernel *kernel);

/* Interns the processor in a triple such as amdgcn-amd-amdhsa--gfx90a:xnack-, or OCC_UNSTATED. */
uint32_t occ_intern_amd_target(occ_reader *reader, occ_cursor triple);

occ_amd_target occ_get_amd_target(const occ_reader *reader, const occ_compiled_kernel *kernel);

/* Splits charged_registers into VGPRs and AGPRs, and sets padded_registers. */
void occ_amd_charge_registers(const occ_reader *reader, occ_compiled_kernel *kernel);
