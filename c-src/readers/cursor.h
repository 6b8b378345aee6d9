/* Bounds-checked access to all input. A read past the end returns zeros and sets `failed`, so a
 * parser can read several fields and check once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  const uint8_t *bytes;
  size_t size;
  bool failed;
} occ_cursor;

static inline occ_cursor occ_wrap_bytes(const void *bytes, size_t size) {
  return (occ_cursor){size ? bytes : (const void *)"", size, false};
}

static inline occ_cursor occ_wrap_string(const char *text) {
  return occ_wrap_bytes(text, strlen(text));
}

#define OCC_FAILED_CURSOR ((occ_cursor){(const uint8_t *)"", 0, true})

static inline bool occ_is_in_bounds(uint64_t offset, uint64_t size, uint64_t total_size) {
  return offset <= total_size && size <= total_size - offset;
}

static inline uint64_t occ_min(uint64_t a, uint64_t b) {
  return a < b ? a : b;
}

static inline uint64_t occ_align_up(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

static inline occ_cursor occ_slice(occ_cursor cursor, uint64_t offset, uint64_t size) {
  if (cursor.failed || !occ_is_in_bounds(offset, size, cursor.size)) return OCC_FAILED_CURSOR;
  return (occ_cursor){cursor.bytes + offset, (size_t)size, false};
}

static inline occ_cursor occ_slice_from(occ_cursor cursor, uint64_t offset) {
  return occ_slice(cursor, offset, cursor.size - offset);
}

/* Returns the next `size` bytes, and advances the cursor past them. */
static inline occ_cursor occ_take_bytes(occ_cursor *cursor, uint64_t size) {
  occ_cursor slice = occ_slice(*cursor, 0, size);
  *cursor = occ_slice_from(*cursor, size);
  return slice;
}

/* The byte at `offset`, or 0 past the end. */
static inline uint8_t occ_peek_u8(occ_cursor cursor, size_t offset) {
  return offset < cursor.size ? cursor.bytes[offset] : 0;
}

/* Reads a little-endian integer of `width` bytes, at most 8. */
static inline uint64_t occ_read_uint(occ_cursor *cursor, uint64_t offset, unsigned width) {
  if (!occ_is_in_bounds(offset, width, cursor->size)) {
    cursor->failed = true;
    return 0;
  }
  uint8_t b[8] = {0};
  memcpy(b, cursor->bytes + offset, width);
  /* Compilers reduce this expression to one load. */
  return b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 |
         (uint64_t)b[4] << 32 | (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
}

static inline uint16_t occ_read_u16(occ_cursor *cursor, uint64_t offset) {
  return (uint16_t)occ_read_uint(cursor, offset, 2);
}

static inline uint32_t occ_read_u32(occ_cursor *cursor, uint64_t offset) {
  return (uint32_t)occ_read_uint(cursor, offset, 4);
}

static inline uint64_t occ_read_u64(occ_cursor *cursor, uint64_t offset) {
  return occ_read_uint(cursor, offset, 8);
}

static inline bool occ_equals(occ_cursor a, occ_cursor b) {
  return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static inline bool occ_is_text(occ_cursor cursor, const char *text) {
  return occ_equals(cursor, occ_wrap_string(text));
}

static inline bool occ_starts_with(occ_cursor cursor, const char *prefix) {
  size_t length = strlen(prefix);
  return length <= cursor.size && memcmp(cursor.bytes, prefix, length) == 0;
}

static inline bool occ_ends_with(occ_cursor cursor, const char *suffix) {
  return occ_is_text(occ_slice_from(cursor, cursor.size - strlen(suffix)), suffix);
}

/* Advances past `prefix`. Returns false if the cursor does not start with it. */
static inline bool occ_skip_text(occ_cursor *cursor, const char *prefix) {
  if (!occ_starts_with(*cursor, prefix)) return false;
  occ_take_bytes(cursor, strlen(prefix));
  return true;
}

static inline bool occ_is_digit(uint8_t byte) {
  return byte >= '0' && byte <= '9';
}

static inline bool occ_is_letter(uint8_t byte) {
  return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

/* Returns the bytes before the first `byte`, or the entire cursor if there is none. */
static inline occ_cursor occ_slice_before(occ_cursor cursor, uint8_t byte) {
  const uint8_t *found = memchr(cursor.bytes, byte, cursor.size);
  return found ? occ_slice(cursor, 0, (size_t)(found - cursor.bytes)) : cursor;
}

/* Returns the bytes before the last `byte`; failed if there is none. */
static inline occ_cursor occ_slice_before_last(occ_cursor cursor, uint8_t byte) {
  for (size_t i = cursor.size; i-- > 0;)
    if (occ_peek_u8(cursor, i) == byte) return occ_slice(cursor, 0, i);
  return OCC_FAILED_CURSOR;
}

/* Returns the bytes from the first `text` on; failed if there is none. */
static inline occ_cursor occ_find_text(occ_cursor cursor, const char *text) {
  while (!cursor.failed) {
    occ_take_bytes(&cursor, occ_slice_before(cursor, (uint8_t)text[0]).size);
    if (occ_starts_with(cursor, text)) break;
    occ_take_bytes(&cursor, 1);
  }
  return cursor;
}

/* Returns the bytes after the first `text`; failed if there is none. */
static inline occ_cursor occ_slice_after(occ_cursor cursor, const char *text) {
  return occ_slice_from(occ_find_text(cursor, text), strlen(text));
}

/* Parses a decimal. Returns false, without advancing, if there is none or it exceeds `limit`. */
static inline bool occ_take_decimal(occ_cursor *cursor, uint64_t limit, uint64_t *value) {
  uint64_t number = 0;
  size_t digits = 0;
  for (; occ_is_digit(occ_peek_u8(*cursor, digits)); digits++) {
    number = number * 10 + (occ_peek_u8(*cursor, digits) - '0');
    if (number > limit) return false;
  }
  if (!digits) return false;
  occ_take_bytes(cursor, digits);
  *value = number;
  return true;
}
