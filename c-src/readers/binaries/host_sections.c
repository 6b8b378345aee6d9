/* Finds the sections of a program, library or object that contain GPU code. */
#include "elf.h"
#include "msgpack.h"

typedef enum {
  OTHER,
  CONTAINERS,
  LINKED_FATBINS,
  UNLINKED_FATBINS,
  SYCL,
  SPIRV,
  BITCODE,
  KPACK
} section_role;

/* The first matching row applies. PE truncates names to 8 bytes, so most prefixes are that long. */
static const struct {
  const char *prefix, *suffix;
  section_role role;
} SECTION_NAMES[] = {{".nv_fatb", "", LINKED_FATBINS},
                     {"__nv_rel", "", UNLINKED_FATBINS},
                     {".hip_fat", "", CONTAINERS},
                     {".llvm.of", "", CONTAINERS},
                     {".rocm_kpack_ref", "", KPACK},
                     {".kpackrf", "", KPACK},
                     {"__CLANG_OFFLOAD_BUNDLE__", "spir64_gen", SYCL},
                     {"__CLANG_OFFLOAD_BUNDLE__", "spir64", SPIRV},
                     {"__CLANG_OFFLOAD_BUNDLE__", "", BITCODE},
                     {"spir64_gen", "", SYCL},
                     {"spir64", "", SPIRV},
                     {"__CLANG_", "__CLANG_", SYCL}};

static section_role find_role(occ_cursor name) {
  for (size_t i = 0; i < OCC_ARRAY_LENGTH(SECTION_NAMES); i++)
    if (occ_starts_with(name, SECTION_NAMES[i].prefix) &&
        occ_ends_with(name, SECTION_NAMES[i].suffix))
      return SECTION_NAMES[i].role;
  return OTHER;
}

/* ROCm's packaging moves a library's code to .kpack files, and lists them in MessagePack. */
static void report_kpack(occ_parser *parser, occ_host_section section) {
  enum { MAX_LIST_BYTES = 1 << 16 };
  occ_cursor data = occ_load_bytes(parser, section.offset, occ_min(section.size, MAX_LIST_BYTES));
  uint32_t path = OCC_UNSTATED;
  while (data.size && !occ_is_set(path)) {
    occ_cursor text = occ_unpack_value(&data).string;
    if (occ_ends_with(text, ".kpack") || occ_ends_with(text, ".kpm"))
      path = occ_intern_text(parser->reader, occ_slice_before(text, 0));
  }
  occ_add_diagnostic(parser->reader, OCC_NOTE_EXTERNAL_CODE, path, parser->part.offset);
}

static void add_section(occ_parser *parser, occ_host_section section, occ_part_kind kind) {
  occ_part part = {.kind = kind, .offset = section.offset, .size = section.size};
  if (!section.size || occ_add_part(parser, part)) return;
  occ_report_corrupt(parser, "section", occ_min(section.offset, parser->part.size));
  part.size = parser->part.size - section.offset;
  if (part.size < section.size) occ_add_part(parser, part);
}

void occ_read_host_sections(occ_parser *parser, occ_buffer *sections) {
  bool is_linked = false, has_external_code = false;
  OCC_FOR_EACH(occ_host_section, section, *sections) {
    section_role role = find_role(section->name);
    is_linked |= role == LINKED_FATBINS;
    has_external_code |= role == KPACK;
  }
  OCC_FOR_EACH(occ_host_section, section, *sections) {
    section_role role = find_role(section->name);
    if (role == KPACK) report_kpack(parser, *section);
    if (role == SPIRV) occ_emit_diagnostic(parser, OCC_NOTE_SPIRV, NULL, section->offset);
    if (role == BITCODE) occ_emit_diagnostic(parser, OCC_NOTE_BITCODE, NULL, section->offset);
    /* A linked file retains stale unlinked fatbins, and a kpack split leaves stub bundles. */
    if ((role == UNLINKED_FATBINS && is_linked) || (role == CONTAINERS && has_external_code))
      continue;
    if (role == CONTAINERS || role == LINKED_FATBINS || role == UNLINKED_FATBINS)
      add_section(parser, *section, OCC_PART_SECTION);
    else if (role == SYCL)
      add_section(parser, *section, OCC_PART_SYCL);
    else if (section->is_data) /* Vendor libraries embed fatbins in data sections. */
      add_section(parser, *section, OCC_PART_DATA);
  }
  occ_buffer_free(sections);
}

void occ_read_host_elf(occ_parser *parser, occ_cursor head) {
  enum { ALLOCATED = 2, EXECUTABLE = 4 };
  occ_elf elf;
  bool is_object = occ_elf_get_type(head) == OCC_ELF_RELOCATABLE;
  occ_report_host_file(parser, is_object ? OCC_PACKAGING_OBJECT : OCC_PACKAGING_LINKED);
  /* Without a table, the entire file is scanned. The table comes last, so truncation removes it. */
  if (!occ_elf_has_sections(head) || !occ_elf_open(&elf, parser, "ELF section table")) {
    occ_add_remainder(parser, OCC_PART_DATA, 0);
    return;
  }
  occ_buffer sections = {0};
  for (uint32_t i = 0; i < elf.section_count; i++) {
    occ_elf_section header = occ_elf_get_section(&elf, i);
    if (header.type != OCC_ELF_PROGBITS && header.type < OCC_ELF_FIRST_EXTENSION) continue;
    bool is_data =
        header.type == OCC_ELF_PROGBITS && (header.flags & (ALLOCATED | EXECUTABLE)) == ALLOCATED;
    occ_host_section section = {occ_elf_read_name(&elf, header), header.offset, header.size,
                                is_data};
    OCC_PUSH(parser->reader, &sections, section);
  }
  occ_read_host_sections(parser, &sections);
}
