#include "line.h"

#include "../reader.h"

enum { ESCAPE = 0x1b, BELL = 7 };

/* Most text is already normalized, and is tested eight bytes at a time. */
#define EACH_BYTE (UINT64_MAX / 255)

static bool has_byte_below(uint64_t bytes, uint8_t limit) {
  return (bytes - EACH_BYTE * limit) & ~bytes & EACH_BYTE * 0x80;
}

/* Whether the next eight bytes are printable ASCII with no consecutive spaces. */
static bool is_clean_run(occ_cursor text, bool after_space) {
  uint64_t bytes = occ_read_u64(&text, 0), xor_space = bytes ^ EACH_BYTE * ' ';
  return !(bytes & EACH_BYTE * 0x80) && !has_byte_below(bytes, ' ') &&
         !has_byte_below(xor_space | xor_space << 8 | !after_space, 1);
}

occ_cursor occ_slice_line(occ_cursor text) {
  size_t length = 0;
  while (text.size - length >= 8 && !has_byte_below(occ_read_u64(&text, length), '\r' + 1))
    length += 8;
  while (length < text.size && occ_peek_u8(text, length) != '\n' &&
         occ_peek_u8(text, length) != '\r')
    length++;
  return occ_slice(text, 0, length);
}

/* Returns the length of the ANSI escape sequence (CSI, OSC or other) that starts `text`. */
static size_t measure_escape(occ_cursor text) {
  size_t i = 2;
  if (occ_peek_u8(text, 1) == '[') {
    while (occ_peek_u8(text, i) >= 0x20 && occ_peek_u8(text, i) < 0x40) i++;
    return i + 1;
  }
  if (occ_peek_u8(text, 1) == ']') {
    while (i < text.size && occ_peek_u8(text, i) != BELL && occ_peek_u8(text, i) != ESCAPE) i++;
    return i;
  }
  return occ_peek_u8(text, 1) == '(' ? 3 : occ_peek_u8(text, 1) == '\\' ? 2 : 1;
}

/* Characters that editors and web pages substitute for ASCII; 0 drops a zero-width one. */
static const struct {
  const char *utf8;
  uint8_t ascii;
} SUBSTITUTIONS[] = {{"\xC2\xA0", ' '},      {"\xE2\x80\xAF", ' '},  {"\xE2\x80\x98", '\''},
                     {"\xE2\x80\x99", '\''}, {"\xE2\x80\x8B", '\0'}, {"\xEF\xBB\xBF", '\0'}};

/* Maps one character that is not printable ASCII to *ascii, 0 to drop it. Returns its length. */
static size_t normalize_character(occ_cursor text, uint8_t *ascii) {
  uint8_t first = occ_peek_u8(text, 0);
  *ascii = first == '\t' ? ' ' : first < ' ' ? 0 : first;
  if (first == ESCAPE) return measure_escape(text);
  for (size_t i = 0; first >= 0x80 && i < OCC_ARRAY_LENGTH(SUBSTITUTIONS); i++) {
    if (!occ_starts_with(text, SUBSTITUTIONS[i].utf8)) continue;
    *ascii = SUBSTITUTIONS[i].ascii;
    return strlen(SUBSTITUTIONS[i].utf8);
  }
  return 1;
}

occ_cursor occ_normalize_line(occ_cursor raw, uint8_t *out) {
  size_t size = 0;
  bool after_space = true;
  for (size_t i = 0; i < raw.size;) {
    for (; is_clean_run(occ_slice_from(raw, i), after_space); i += 8, size += 8) {
      memcpy(out + size, occ_slice_from(raw, i).bytes, 8);
      after_space = occ_peek_u8(raw, i + 7) == ' ';
    }
    for (size_t end = (size_t)occ_min(i + 8, raw.size); i < end;) {
      uint8_t byte = occ_peek_u8(raw, i), ascii = byte;
      i += byte >= ' ' && byte < 0x80 ? 1 : normalize_character(occ_slice_from(raw, i), &ascii);
      if (!ascii) continue;
      out[size] = ascii;
      size += !(ascii == ' ' && after_space);
      after_space = ascii == ' ';
    }
  }
  return occ_wrap_bytes(out, size - (size && after_space));
}

bool occ_take_hexadecimal(occ_cursor *text, uint64_t *value) {
  occ_cursor rest = *text;
  if (!occ_skip_text(&rest, "0x")) return false;
  size_t digits = 0;
  for (*value = 0; *value <= INT32_MAX; digits++) {
    uint8_t byte = occ_peek_u8(rest, digits), letter = byte | 0x20;
    if (!occ_is_digit(byte) && (letter < 'a' || letter > 'f')) break;
    *value = *value * 16 + (uint64_t)(occ_is_digit(byte) ? byte - '0' : letter - 'a' + 10);
  }
  if (!digits || *value > INT32_MAX) return false;
  *text = occ_slice_from(rest, digits);
  return true;
}

uint32_t occ_parse_number(occ_cursor text) {
  uint32_t number;
  const char *format = occ_starts_with(text, "0x") ? "%" : "#";
  bool is_number =
      occ_scan_format(&text, format, &number) == OCC_MATCH && !occ_slice_before(text, ' ').size;
  return is_number ? number : OCC_UNSTATED;
}
