/* Little-endian ELF, as host files, cubins, AMD code objects and zebins use it. */
#pragma once

#include "parser.h"

enum { OCC_ELF_CUDA = 190, OCC_ELF_INTEL_GPU = 205, OCC_ELF_AMDGPU = 224 };
enum { OCC_ELF_RELOCATABLE = 1, OCC_ELF_EXECUTABLE = 2 };
enum {
  OCC_ELF_PROGBITS = 1,
  OCC_ELF_SYMTAB = 2,
  OCC_ELF_NOTE = 7,
  OCC_ELF_NOBITS = 8,
  OCC_ELF_DYNSYM = 11,
  OCC_ELF_FIRST_EXTENSION = 0x60000000
};

typedef struct {
  occ_parser *parser;
  occ_cursor header, sections, section_names;
  uint32_t section_count, flags;
  uint64_t table_end;
  unsigned word_size; /* of addresses, offsets and sizes: all that ELF32 and ELF64 differ in */
} occ_elf;

typedef struct {
  uint32_t name, type, link, info;
  uint64_t flags, address, offset, size;
} occ_elf_section;

typedef struct {
  occ_cursor entries, names;
  uint32_t count;
} occ_elf_symbols;

typedef struct {
  uint32_t name;
  uint8_t type, other;
  uint16_t section; /* 0 if the symbol is undefined */
  uint64_t value;
} occ_elf_symbol;

typedef struct {
  uint32_t type;
  occ_cursor owner, data;
} occ_elf_note;

/* Both are 0 unless the bytes start an ELF file. */
uint16_t occ_elf_get_machine(occ_cursor head);
uint16_t occ_elf_get_type(occ_cursor head);

/* False for a file that has no section table, or is not little-endian ELF64. */
bool occ_elf_has_sections(occ_cursor head);

/* Loads the section table of the ELF file at `start`. Returns false if it has none. */
bool occ_elf_load_table(occ_elf *elf, occ_parser *parser, uint64_t start);

/* Loads the part's section table and section names. On failure, adds a diagnostic that names
 * `format_name`, and returns false. Only a zebin may be ELF32. */
bool occ_elf_open(occ_elf *elf, occ_parser *parser, const char *format_name);

/* All zeros if there is no such section or symbol. */
occ_elf_section occ_elf_get_section(const occ_elf *elf, uint32_t index);
occ_elf_symbol occ_elf_get_symbol(const occ_elf_symbols *symbols, uint32_t index);

occ_cursor occ_elf_read_name(const occ_elf *elf, occ_elf_section section);
occ_cursor occ_elf_load_section(const occ_elf *elf, occ_elf_section section);

/* Loads the first symbol table of `type`, or an empty one. Returns false if it is corrupt. */
bool occ_elf_load_symbols(const occ_elf *elf, uint32_t type, occ_elf_symbols *symbols);

/* Returns false at the end, where notes->failed means that they were corrupt. */
bool occ_elf_take_note(occ_cursor *notes, occ_elf_note *note);
