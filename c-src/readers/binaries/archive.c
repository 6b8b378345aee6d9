/* ar archives in the GNU, BSD and Windows dialects: static libraries and ocloc's output. */
#include "parser.h"

enum { HEADER_BYTES = 60, NAME_BYTES = 16, SIZE_OFFSET = 48, END_MARKER_OFFSET = 58 };
#define MAX_MEMBER_BYTES 9999999999U

/* Returns false if `header` is not a member header. */
static bool read_member_size(occ_cursor header, uint64_t *size) {
  occ_cursor field = occ_slice_from(header, SIZE_OFFSET);
  return occ_is_text(occ_slice_from(header, END_MARKER_OFFSET), "`\n") &&
         occ_take_decimal(&field, MAX_MEMBER_BYTES, size);
}

/* ocloc names a member for its pointer size and its device, as in 64.12.55.8 or 64.dg2. */
static uint32_t parse_intel_config(occ_cursor header) {
  occ_cursor name = occ_slice_before(occ_slice_before(occ_slice(header, 0, NAME_BYTES), '/'), ' ');
  uint64_t major, minor;
  if (!occ_skip_text(&name, "64.") && !occ_skip_text(&name, "32.")) return 0;
  if (occ_take_decimal(&name, UINT8_MAX, &major) && occ_skip_text(&name, ".") &&
      occ_take_decimal(&name, UINT8_MAX, &minor))
    return OCC_INTEL_CONFIG(major, minor);
  char family[NAME_BYTES] = "";
  memcpy(family, name.bytes, name.size);
  return occ_find_intel_config(family);
}

uint64_t occ_read_embedded_archive(occ_parser *parser, uint64_t offset) {
  uint64_t end = offset + strlen(OCC_ARCHIVE_MAGIC);
  for (uint64_t size; read_member_size(occ_load_bytes(parser, end, HEADER_BYTES), &size);)
    end += HEADER_BYTES + occ_align_up(size, 2);
  occ_part archive = {
      .kind = OCC_PART_FILE, .offset = offset, .size = occ_min(end, parser->part.size) - offset};
  return occ_add_part(parser, archive) ? archive.size : 0;
}

void occ_read_archive_members(occ_parser *parser) {
  uint64_t offset = 0;
  while (offset < parser->part.size && offset < OCC_BYTES_PER_CALL) {
    occ_cursor header = occ_load_bytes(parser, offset, HEADER_BYTES);
    uint64_t size, name_size = 0, start = offset + HEADER_BYTES;
    if (!read_member_size(header, &size)) {
      occ_report_corrupt(parser, "archive member header", offset);
      occ_add_remainder(parser, OCC_PART_DATA, offset);
      return;
    }
    if (size > parser->part.size - start) {
      occ_report_corrupt(parser, "archive member", offset);
      size = parser->part.size - start;
    }
    /* The symbol index and the table of long names: "/", "//" or "/SYM64/", but not "/123". */
    bool is_index = occ_peek_u8(header, 0) == '/' && !occ_is_digit(occ_peek_u8(header, 1));
    /* BSD puts a long name in front of the data. */
    if (occ_skip_text(&header, "#1/")) occ_take_decimal(&header, size, &name_size);
    if (!is_index)
      occ_add_part(parser, (occ_part){.kind = OCC_PART_FILE,
                                      .offset = start + name_size,
                                      .size = size - name_size,
                                      .intel_config = parse_intel_config(header)});
    offset = start + occ_align_up(size, 2);
  }
  occ_add_remainder(parser, OCC_PART_MEMBERS, offset);
}
