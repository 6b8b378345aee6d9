#include "elf.h"

enum { HEADER_BYTES = 64, SYMBOL_BYTES = 24, EXTENDED_INDEX = 0xffff };

uint16_t occ_elf_get_machine(occ_cursor head) {
  if (!occ_starts_with(head, "\177ELF")) return 0;
  uint16_t machine = occ_read_u16(&head, 18);
  return machine ? machine : UINT16_MAX;
}

uint16_t occ_elf_get_type(occ_cursor head) {
  return occ_elf_get_machine(head) ? occ_read_u16(&head, 16) : 0;
}

static bool is_little_endian_64(occ_cursor head) {
  return occ_starts_with(head, "\177ELF\2\1");
}

bool occ_elf_has_sections(occ_cursor head) {
  return is_little_endian_64(head) && (occ_read_u64(&head, 40) || head.failed);
}

static unsigned get_entry_size(const occ_elf *elf) {
  return 16 + 6 * elf->word_size;
}

bool occ_elf_load_table(occ_elf *elf, occ_parser *parser, uint64_t start) {
  *elf = (occ_elf){.parser = parser, .header = occ_load_bytes(parser, start, HEADER_BYTES)};
  unsigned word = elf->word_size = occ_peek_u8(elf->header, 4) == 1 ? 4 : 8;
  uint64_t table = occ_read_uint(&elf->header, 24 + 2 * word, word);
  uint64_t count = occ_read_u16(&elf->header, 36 + 3 * word);
  elf->flags = occ_read_u32(&elf->header, 24 + 3 * word);
  if (!table || table > parser->part.size) return false;
  /* A section count too large for the header is stored in the size of section 0. */
  if (!count) {
    elf->sections = occ_load_bytes(parser, start + table, get_entry_size(elf));
    count = occ_min(occ_elf_get_section(elf, 0).size, UINT32_MAX);
  }
  elf->sections = occ_load_bytes(parser, start + table, count * get_entry_size(elf));
  elf->section_count = (uint32_t)(elf->sections.size / get_entry_size(elf));
  elf->table_end = table + elf->sections.size;
  return elf->section_count;
}

bool occ_elf_open(occ_elf *elf, occ_parser *parser, const char *format_name) {
  bool has_table = occ_elf_load_table(elf, parser, 0);
  if (!elf->header.failed && !is_little_endian_64(elf->header) &&
      occ_elf_get_machine(elf->header) != OCC_ELF_INTEL_GPU) {
    occ_emit_diagnostic(parser, OCC_NOTE_UNSUPPORTED, "32-bit GPU image", 0);
    return false;
  }
  uint32_t names_index = occ_read_u16(&elf->header, 38 + 3 * elf->word_size);
  if (names_index == EXTENDED_INDEX) names_index = occ_elf_get_section(elf, 0).link;
  elf->section_names = occ_elf_load_section(elf, occ_elf_get_section(elf, names_index));
  if (has_table && elf->section_names.size) return true;
  occ_report_corrupt(parser, format_name, 0);
  return false;
}

static inline occ_elf_section parse_section(occ_cursor entry, unsigned word) {
  return (occ_elf_section){.name = occ_read_u32(&entry, 0),
                           .type = occ_read_u32(&entry, 4),
                           .flags = occ_read_uint(&entry, 8, word),
                           .address = occ_read_uint(&entry, 8 + word, word),
                           .offset = occ_read_uint(&entry, 8 + 2 * word, word),
                           .size = occ_read_uint(&entry, 8 + 3 * word, word),
                           .link = occ_read_u32(&entry, 8 + 4 * word),
                           .info = occ_read_u32(&entry, 12 + 4 * word)};
}

occ_elf_section occ_elf_get_section(const occ_elf *elf, uint32_t index) {
  occ_cursor entry =
      occ_slice(elf->sections, (uint64_t)index * get_entry_size(elf), get_entry_size(elf));
  if (entry.failed) return (occ_elf_section){0};
  return elf->word_size == 4 ? parse_section(entry, 4) : parse_section(entry, 8);
}

occ_cursor occ_elf_read_name(const occ_elf *elf, occ_elf_section section) {
  return occ_read_string(elf->parser, elf->section_names, section.name);
}

occ_cursor occ_elf_load_section(const occ_elf *elf, occ_elf_section section) {
  return occ_load_bytes(elf->parser, section.offset, section.size);
}

bool occ_elf_load_symbols(const occ_elf *elf, uint32_t type, occ_elf_symbols *symbols) {
  *symbols = (occ_elf_symbols){occ_wrap_string(""), occ_wrap_string(""), 0};
  for (uint32_t i = 0; i < elf->section_count; i++) {
    occ_elf_section section = occ_elf_get_section(elf, i);
    if (section.type != type) continue;
    symbols->entries = occ_elf_load_section(elf, section);
    symbols->names = occ_elf_load_section(elf, occ_elf_get_section(elf, section.link));
    symbols->count = (uint32_t)(symbols->entries.size / SYMBOL_BYTES);
    break;
  }
  return !symbols->entries.failed && !symbols->names.failed;
}

occ_elf_symbol occ_elf_get_symbol(const occ_elf_symbols *symbols, uint32_t index) {
  occ_cursor entry = occ_slice(symbols->entries, (uint64_t)index * SYMBOL_BYTES, SYMBOL_BYTES);
  return (occ_elf_symbol){.name = occ_read_u32(&entry, 0),
                          .type = occ_peek_u8(entry, 4) & 0xf,
                          .other = occ_peek_u8(entry, 5),
                          .section = occ_read_u16(&entry, 6),
                          .value = occ_read_u64(&entry, 8)};
}

bool occ_elf_take_note(occ_cursor *notes, occ_elf_note *note) {
  if (!notes->size) return false;
  occ_cursor header = occ_take_bytes(notes, 12);
  uint32_t size = occ_read_u32(&header, 4);
  note->type = occ_read_u32(&header, 8);
  note->owner =
      occ_slice_before(occ_take_bytes(notes, occ_align_up(occ_read_u32(&header, 0), 4)), 0);
  note->data = occ_take_bytes(notes, size);
  if (notes->size) occ_take_bytes(notes, occ_align_up(size, 4) - size);
  return true;
}
