/* What the readers' fuzz targets share. */
#ifndef FUZZ_READERS_H
#define FUZZ_READERS_H

#include "../c/readers/harness.h"

#include <stdlib.h>

/* Reads the input. `is_alternate` selects a second mode, which must give the same results. */
typedef void input_reader(occ_reader *reader, const uint8_t *bytes, size_t size, bool is_alternate);

/* Some inputs are read with targets or devices, to cover code selection. */
static inline uint64_t digest_input(input_reader *read, const uint8_t *bytes, size_t size,
                                    bool is_alternate) {
  occ_reader *reader = occ_reader_new();
  if (size % 3 == 0) {
    occ_reader_keep_target(reader, "sm_90");
    occ_reader_keep_target(reader, "gfx90a");
  }
  if (size % 2 == 0) {
    occ_reader_add_device(reader, "sm_89");
    occ_reader_add_device(reader, "sm_90");
    occ_reader_add_device(reader, "gfx1100");
    occ_reader_add_device(reader, "xe-hpg-g11");
  }
  read(reader, bytes, size, is_alternate);
  uint64_t digest = merge_and_digest(reader);
  occ_reader_free(reader);
  return digest;
}

static inline int check_modes_agree(input_reader *read, const uint8_t *bytes, size_t size) {
  if (digest_input(read, bytes, size, false) != digest_input(read, bytes, size, true)) abort();
  return 0;
}

#endif
