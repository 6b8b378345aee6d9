/* PE programs and libraries, and COFF objects with or without /bigobj. */
#include "parser.h"

enum { COFF_HEADER_BYTES = 20, BIG_HEADER_BYTES = 56, SECTION_BYTES = 40, NAME_BYTES = 8 };
enum { INITIALIZED_DATA = 0x40, DISCARDABLE = 0x02000000, EXECUTABLE = 0x20000000 };
#define BIG_SIGNATURE 0xFFFF0000U

typedef struct {
  uint64_t sections, section_count;
  uint64_t strings; /* the string table, after the symbols */
  bool is_linked;
} coff_layout;

static bool is_known_machine(uint16_t machine) {
  return machine == 0x8664 || machine == 0xAA64 || machine == 0x14C;
}

static coff_layout parse_coff_layout(occ_cursor header, uint64_t offset) {
  enum { SYMBOL_BYTES = 18 };
  return (coff_layout){.sections = offset + COFF_HEADER_BYTES + occ_read_u16(&header, 16),
                       .section_count = occ_read_u16(&header, 2),
                       .strings = occ_read_u32(&header, 8) +
                                  (uint64_t)occ_read_u32(&header, 12) * SYMBOL_BYTES,
                       .is_linked = offset != 0};
}

static bool find_layout(occ_parser *parser, occ_cursor head, coff_layout *layout) {
  enum { BIG_SYMBOL_BYTES = 20 };
  if (occ_starts_with(head, "MZ")) {
    uint64_t offset = occ_read_u32(&head, 0x3c);
    occ_cursor header = occ_load_bytes(parser, offset, 4 + COFF_HEADER_BYTES);
    *layout = parse_coff_layout(occ_slice_from(header, 4), offset + 4);
    return occ_read_u32(&header, 0) == 0x4550; /* PE and two NULs */
  }
  if (occ_read_u32(&head, 0) == BIG_SIGNATURE &&
      occ_starts_with(occ_slice_from(head, 12), "\xC7\xA1\xBA\xD1")) {
    *layout = (coff_layout){.sections = BIG_HEADER_BYTES,
                            .section_count = occ_read_u32(&head, 44),
                            .strings = occ_read_u32(&head, 48) +
                                       (uint64_t)occ_read_u32(&head, 52) * BIG_SYMBOL_BYTES};
    return true;
  }
  *layout = parse_coff_layout(head, 0);
  return is_known_machine(occ_read_u16(&head, 0)) && !occ_read_u16(&head, 16) && !head.failed;
}

bool occ_may_be_coff(occ_cursor head) {
  return occ_starts_with(head, "MZ") || occ_read_u32(&head, 0) == BIG_SIGNATURE ||
         is_known_machine(occ_read_u16(&head, 0));
}

bool occ_read_coff(occ_parser *parser, occ_cursor head) {
  coff_layout file;
  if (!find_layout(parser, head, &file)) return false;
  occ_cursor table = occ_load_bytes(parser, file.sections, file.section_count * SECTION_BYTES);
  /* A COFF object has no magic number, so without a section table it is probably another format. */
  if (table.failed && !file.is_linked) return false;
  if (table.failed) occ_report_corrupt(parser, "PE section table", 0);
  occ_cursor strings = file.strings ? occ_load_bytes(parser, file.strings, 4) : OCC_FAILED_CURSOR;
  strings = occ_load_bytes(parser, file.strings, occ_read_u32(&strings, 0));

  occ_buffer sections = {0};
  while (table.size) {
    occ_cursor entry = occ_take_bytes(&table, SECTION_BYTES);
    occ_host_section section = {
        .name = occ_slice_before(occ_slice(entry, 0, NAME_BYTES), 0),
        .offset = occ_read_u32(&entry, 20),
        .size = occ_read_u32(&entry, 16),
        .is_data = (occ_read_u32(&entry, 36) & (INITIALIZED_DATA | DISCARDABLE | EXECUTABLE)) ==
                   INITIALIZED_DATA};
    uint64_t name_offset;
    if (occ_skip_text(&section.name, "/") &&
        occ_take_decimal(&section.name, UINT32_MAX, &name_offset))
      section.name = occ_read_string(parser, strings, name_offset);
    if (section.name.failed) occ_report_corrupt(parser, "COFF string table", 0);
    /* In a linked file, the size on disk is padded. */
    if (file.is_linked) section.size = occ_min(section.size, occ_read_u32(&entry, 8));
    if (section.offset) OCC_PUSH(parser->reader, &sections, section);
  }
  occ_report_host_file(parser, file.is_linked ? OCC_PACKAGING_LINKED : OCC_PACKAGING_OBJECT);
  occ_read_host_sections(parser, &sections);
  return true;
}
