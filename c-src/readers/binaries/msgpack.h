/* The subset of MessagePack that AMD's metadata needs. Malformed input fails the cursor. */
#pragma once

#include "../cursor.h"

typedef enum {
  OCC_MSGPACK_OTHER,
  OCC_MSGPACK_NUMBER,
  OCC_MSGPACK_STRING,
  OCC_MSGPACK_ARRAY,
  OCC_MSGPACK_MAP
} occ_msgpack_type;

typedef struct {
  occ_msgpack_type type;
  uint64_t number; /* the value, 0 or 1 for a boolean, or the item or pair count */
  occ_cursor string;
} occ_msgpack_value;

/* Reads the next value. The children of an array or a map follow it. */
occ_msgpack_value occ_unpack_value(occ_cursor *data);

/* Advances past the children of `value`, which must be the last one read. */
void occ_skip_children(occ_cursor *data, occ_msgpack_value value);
