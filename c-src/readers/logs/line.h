/* Splits, normalizes and scans the lines of a log. */
#pragma once

#include "../cursor.h"

/* Returns the bytes before the first CR or LF, or all of `text`. */
occ_cursor occ_slice_line(occ_cursor text);

/* Copies `raw` into `out`, of at least raw.size bytes, without escape sequences, with whitespace
 * collapsed and trimmed, and with ASCII single quotes. Returns the copy. */
occ_cursor occ_normalize_line(occ_cursor raw, uint8_t *out);

typedef enum { OCC_MISMATCH, OCC_MATCH, OCC_MATCH_TRUNCATED } occ_match;

/* Parses a number such as 0xc000. Returns false, without advancing, if it exceeds INT32_MAX. */
bool occ_take_hexadecimal(occ_cursor *text, uint64_t *value);

/* Advances past text that matches `format`, in which # is a decimal and % a hexadecimal number. The
 * values are stored in `numbers`. */
static inline occ_match occ_scan_format(occ_cursor *text, const char *format, uint32_t *numbers) {
  occ_cursor rest = *text;
  for (;; format++) {
    size_t match_size = 0;
    for (; *format && *format != '#' && *format != '%' &&
           occ_peek_u8(rest, match_size) == (uint8_t)*format;
         format++)
      match_size++;
    if (*format && match_size == rest.size) return OCC_MATCH_TRUNCATED;
    if (*format && *format != '#' && *format != '%') return OCC_MISMATCH;
    occ_take_bytes(&rest, match_size);
    if (!*format) break;
    uint64_t number;
    if (*format == '#' ? !occ_take_decimal(&rest, INT32_MAX, &number)
                       : !occ_take_hexadecimal(&rest, &number))
      return OCC_MISMATCH;
    *numbers++ = (uint32_t)number;
  }
  *text = rest;
  return OCC_MATCH;
}

/* Parses the first token as a number, or returns OCC_UNSTATED. */
uint32_t occ_parse_number(occ_cursor text);

/* Letters, digits, _ $ . and non-ASCII. Branch-free, since mangled names defeat prediction. */
static inline bool occ_is_name_byte(uint8_t byte) {
  static const uint64_t BITS[] = {0x03FF401000000000U, 0x07FFFFFE87FFFFFEU, UINT64_MAX, UINT64_MAX};
  return BITS[byte / 64] >> byte % 64 & 1;
}

/* The symbol name that the text starts with. */
static inline occ_cursor occ_slice_name(occ_cursor text) {
  size_t length = 0;
  while (occ_is_name_byte(occ_peek_u8(text, length))) length++;
  return occ_slice(text, 0, length);
}
