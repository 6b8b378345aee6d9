/* Interns target names, and interprets reported values by target. */
#pragma once

#include "../hardware/targets.h"
#include "reader.h"

/* Interns the target name at the start of `text`, without features such as :xnack+. */
uint32_t occ_intern_target(occ_reader *reader, occ_cursor text);

/* `suffix` is a letter, or 0. */
uint32_t occ_intern_sm(occ_reader *reader, uint32_t number, uint8_t suffix);

/* The result is valid until the next intern; empty for OCC_UNSTATED. */
static inline const char *occ_get_target_name(const occ_reader *reader, uint32_t arch) {
  return occ_is_set(arch) ? OCC_ITEMS(char, reader->texts.keys) + arch : "";
}

/* Derives the vendor from the record's origin, so the target may be unset. */
occ_target_vendor occ_get_record_vendor(const occ_compiled_kernel *kernel);

/* For a record from nvlink, cuobjdump or a linked cubin: subtracts the driver's reserved bytes from
 * static_shared if the target includes them, or flags the record if its target is unknown. */
void occ_remove_reserved_shared(const occ_reader *reader, occ_compiled_kernel *kernel);
