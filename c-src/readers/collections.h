/* A growable buffer, and a hash map from byte strings to integers. Zero-initialize both. */
#pragma once

#include "cursor.h"

#include <stdlib.h>

typedef struct {
  uint8_t *bytes;
  size_t size, capacity;
} occ_buffer;

/* These two return false if out of memory. */
bool occ_buffer_reserve(occ_buffer *buffer, size_t extra_size);
bool occ_buffer_append(occ_buffer *buffer, const void *bytes, size_t size);
void occ_buffer_free(occ_buffer *buffer);

static inline occ_cursor occ_wrap_buffer(const occ_buffer *buffer) {
  return occ_wrap_bytes(buffer->bytes, buffer->size);
}

/* Access to a buffer as an array of `type`. Do not append to it inside OCC_FOR_EACH. */
#define OCC_ITEMS(type, buffer) ((type *)(void *)(buffer).bytes)
#define OCC_ITEM_COUNT(type, buffer) ((buffer).size / sizeof(type))
// NOLINTBEGIN(bugprone-macro-parentheses): `type` and `item` form a declaration
#define OCC_FOR_EACH(type, item, buffer)                                                           \
  for (type *item = OCC_ITEMS(type, buffer);                                                       \
       item && item < OCC_ITEMS(type, buffer) + OCC_ITEM_COUNT(type, buffer); item++)
// NOLINTEND(bugprone-macro-parentheses)
#define OCC_ARRAY_LENGTH(array) (sizeof(array) / sizeof *(array))

typedef struct {
  uint32_t hash; /* 0 in an empty slot */
  uint32_t key;  /* an offset into the map's `keys` */
  uint32_t key_size;
  uint32_t value;
} occ_map_entry;

typedef struct {
  occ_buffer keys; /* copies, each followed by a NUL */
  occ_map_entry *slots;
  size_t capacity, count;
} occ_map;

/* Returns NULL if `key` is absent. An entry is valid until the next occ_map_add. */
occ_map_entry *occ_map_find(const occ_map *map, occ_cursor key);

/* Returns the entry of `key`, set to `value` only if it is new. NULL if out of memory. */
occ_map_entry *occ_map_add(occ_map *map, occ_cursor key, uint32_t value);
void occ_map_free(occ_map *map);
