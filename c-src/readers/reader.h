/* A reader's state, and the functions through which the parsers add to it. */
#pragma once

#include "../gpu_occupancy_readers.h"
#include "collections.h"

struct occ_reader {
  occ_read_status status;
  uint32_t file;
  occ_packaging packaging;           /* the current file's */
  occ_map texts;                     /* interned, so equal offsets mean equal strings */
  occ_buffer kernels;                /* of occ_compiled_kernel */
  occ_buffer notes;                  /* of occ_note */
  occ_buffer parts;                  /* of occ_part */
  occ_buffer targets;                /* of text offsets: the requested targets; empty for all */
  uint32_t devices[OCC_MAX_DEVICES]; /* their architectures, as text offsets */
  occ_code_gaps gaps[OCC_MAX_DEVICES];
  uint32_t device_count;
  struct occ_log *log; /* the state of an unfinished log, or NULL */
  void (*free_log)(occ_reader *reader);
};

/* Records the first failure. */
void occ_reader_fail(occ_reader *reader, occ_read_status status);

/* Clears the missing-code counts, and a status that applies to one file only. */
void occ_clear_file_state(occ_reader *reader);

/* Returns `succeeded`, and fails the reader with OCC_READ_OUT_OF_MEMORY if it is false. */
static inline bool occ_check_alloc(occ_reader *reader, bool succeeded) {
  if (!succeeded) occ_reader_fail(reader, OCC_READ_OUT_OF_MEMORY);
  return succeeded;
}

/* Appends `item` to a buffer of its type. Fails the reader and gives false if out of memory. */
#define OCC_PUSH(reader, buffer, item)                                                             \
  occ_check_alloc(reader, occ_buffer_append(buffer, &(item), sizeof(item)))

/* Inserts or overwrites `key`, and fails the reader if out of memory. */
void occ_map_put(occ_reader *reader, occ_map *map, occ_cursor key, uint32_t value);

/* These two return the offset of `text` in `texts`, or OCC_UNSTATED if it is empty or NULL. */
uint32_t occ_intern_text(occ_reader *reader, occ_cursor text);
uint32_t occ_intern_string(occ_reader *reader, const char *text);

/* Returns the text at `offset`, valid until the next intern; empty for OCC_UNSTATED. */
occ_cursor occ_get_text(const occ_reader *reader, uint32_t offset);

/* Returns a record with every field but `origin` and `copies` unset. */
occ_compiled_kernel occ_make_record(occ_origin origin);

void occ_add_diagnostic(occ_reader *reader, occ_note_kind kind, uint32_t text, uint64_t position);

/* The context of occ_copy_from_memory, which is the `copy` of an occ_source. */
typedef struct {
  const uint8_t *bytes;
  uint64_t start; /* the part offset of bytes[0] */
} occ_memory_range;
bool occ_copy_from_memory(void *context, uint64_t offset, size_t size, uint8_t *out);

static inline bool occ_is_set(uint32_t value) {
  return value != OCC_UNSTATED;
}

/* Returns the product of the dimensions, or 0 if it exceeds INT32_MAX. */
static inline uint32_t occ_multiply_dims(const uint32_t extent[3]) {
  uint64_t product = 1;
  for (unsigned axis = 0; axis < 3; axis++) {
    product *= extent[axis];
    if (product > INT32_MAX) return 0;
  }
  return (uint32_t)product;
}

/* Adds two values, either of which may be unset. The sum saturates at INT32_MAX. */
static inline uint32_t occ_add_optional(uint32_t a, uint32_t b) {
  if (!occ_is_set(a) || !occ_is_set(b)) return occ_is_set(a) ? a : b;
  return (uint32_t)occ_min((uint64_t)a + b, INT32_MAX);
}

static inline uint32_t occ_to_flag(bool is_set) {
  return is_set ? 1 : OCC_UNSTATED;
}
