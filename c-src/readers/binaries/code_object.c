/* AMD's code object: an ELF file with metadata in a note, and a descriptor for each kernel. */
#include "../amd_metadata.h"
#include "elf.h"
#include "msgpack.h"

enum { METADATA_NOTE = 32, OLD_VERSION_NOTE = 1, OLD_METADATA_NOTE = 10 };
enum { DESCRIPTOR_BYTES = 64, OBJECT_SYMBOL = 1 };

typedef struct {
  occ_compiled_kernel record;
  occ_cursor symbol;
} kernel_entry;

typedef struct {
  occ_elf elf;
  occ_buffer kernels; /* of kernel_entry */
  uint32_t arch;
  occ_elf_symbols symbols;
  occ_map symbol_names; /* to indices in `symbols` */
  bool is_corrupt, is_version_2;
} code_object;

static uint32_t get_field_value(occ_msgpack_value value) {
  return value.type == OCC_MSGPACK_NUMBER && value.number <= INT32_MAX ? (uint32_t)value.number
                                                                       : OCC_UNSTATED;
}

static void read_kernel(code_object *file, occ_cursor *data) {
  occ_reader *reader = file->elf.parser->reader;
  kernel_entry entry = {occ_make_record(OCC_ORIGIN_AMD_METADATA), occ_wrap_string("")};
  occ_msgpack_value map = occ_unpack_value(data);
  if (map.type != OCC_MSGPACK_MAP) *data = OCC_FAILED_CURSOR;
  for (uint64_t i = 0; i < map.number && !data->failed; i++) {
    occ_cursor key = occ_unpack_value(data).string;
    occ_msgpack_value value = occ_unpack_value(data);
    if (occ_is_text(key, ".reqd_workgroup_size") && value.type == OCC_MSGPACK_ARRAY &&
        value.number == 3) {
      for (unsigned axis = 0; axis < 3; axis++)
        entry.record.required_threads[axis] = get_field_value(occ_unpack_value(data));
      continue;
    }
    if (occ_is_text(key, ".name") && value.string.size <= OCC_MAX_NAME_BYTES)
      entry.record.name = occ_intern_text(reader, occ_slice_before(value.string, 0));
    if (occ_is_text(key, ".symbol")) entry.symbol = value.string;
    occ_amd_set_field(&entry.record, key, get_field_value(value));
    occ_skip_children(data, value);
  }
  if (data->failed || !occ_amd_is_complete(&entry.record))
    file->is_corrupt = true;
  else
    OCC_PUSH(reader, &file->kernels, entry);
}

static void read_metadata(code_object *file, occ_cursor data) {
  occ_msgpack_value map = occ_unpack_value(&data);
  if (map.type != OCC_MSGPACK_MAP) data = OCC_FAILED_CURSOR;
  for (uint64_t i = 0; i < map.number && !data.failed; i++) {
    occ_cursor key = occ_unpack_value(&data).string;
    occ_msgpack_value value = occ_unpack_value(&data);
    if (occ_is_text(key, "amdhsa.target"))
      file->arch = occ_intern_amd_target(file->elf.parser->reader, value.string);
    if (occ_is_text(key, "amdhsa.kernels") && value.type == OCC_MSGPACK_ARRAY)
      for (uint64_t k = 0; k < value.number && !data.failed; k++) read_kernel(file, &data);
    else
      occ_skip_children(&data, value);
  }
  file->is_corrupt |= data.failed;
}

/* An object linked from several has a note from each. */
static void read_notes(code_object *file, occ_cursor notes) {
  for (occ_elf_note note; occ_elf_take_note(&notes, &note);) {
    if (note.type == METADATA_NOTE && occ_is_text(note.owner, "AMDGPU"))
      read_metadata(file, note.data);
    if (note.type == OLD_VERSION_NOTE || note.type == OLD_METADATA_NOTE)
      file->is_version_2 |= occ_is_text(note.owner, "AMD");
  }
  file->is_corrupt |= notes.failed;
}

static void index_symbols(code_object *file) {
  occ_parser *parser = file->elf.parser;
  occ_elf_load_symbols(&file->elf, OCC_ELF_SYMTAB, &file->symbols);
  if (!file->symbols.count) occ_elf_load_symbols(&file->elf, OCC_ELF_DYNSYM, &file->symbols);
  for (uint32_t i = 0; i < file->symbols.count; i++) {
    occ_elf_symbol symbol = occ_elf_get_symbol(&file->symbols, i);
    if (symbol.type != OBJECT_SYMBOL || !symbol.section) continue;
    occ_cursor name = occ_read_string(parser, file->symbols.names, symbol.name);
    if (name.size) occ_check_alloc(parser->reader, occ_map_add(&file->symbol_names, name, i));
  }
}

static occ_cursor load_descriptor(const code_object *file, occ_cursor name) {
  const occ_map_entry *entry = occ_map_find(&file->symbol_names, name);
  if (!entry) return OCC_FAILED_CURSOR;
  occ_elf_symbol symbol = occ_elf_get_symbol(&file->symbols, entry->value);
  occ_elf_section section = occ_elf_get_section(&file->elf, symbol.section);
  if (!occ_is_in_bounds(symbol.value - section.address, DESCRIPTOR_BYTES, section.size))
    return OCC_FAILED_CURSOR;
  return occ_load_bytes(file->elf.parser, section.offset + symbol.value - section.address,
                        DESCRIPTOR_BYTES);
}

static void add_kernel(code_object *file, kernel_entry *entry) {
  enum { VGPR_GRANULES = 0x3f, WGP_MODE = 1 << 29 };
  occ_reader *reader = file->elf.parser->reader;
  occ_compiled_kernel *record = &entry->record;
  occ_cursor descriptor = load_descriptor(file, entry->symbol);
  uint32_t pgm_rsrc1 = occ_read_u32(&descriptor, 48);
  record->arch = file->arch;
  file->is_corrupt |= descriptor.failed;
  if (!descriptor.failed && occ_is_set(file->arch)) {
    occ_amd_target target = occ_get_amd_target(reader, record);
    record->allocated_registers = ((pgm_rsrc1 & VGPR_GRANULES) + 1) * target.descriptor_step;
    if (target.has_wgp_mode) record->cu_mode = !(pgm_rsrc1 & WGP_MODE);
  }
  occ_add_image_kernel(file->elf.parser, record);
}

void occ_read_code_object(occ_parser *parser) {
  code_object file = {.arch = OCC_UNSTATED};
  if (!occ_elf_open(&file.elf, parser, "code object")) return;
  for (uint32_t i = 0; i < file.elf.section_count; i++) {
    occ_elf_section section = occ_elf_get_section(&file.elf, i);
    if (section.type == OCC_ELF_NOTE) read_notes(&file, occ_elf_load_section(&file.elf, section));
  }
  /* Hand-written code, and code from before version 4, names its target only in the header. */
  if (!occ_is_set(file.arch))
    file.arch = occ_intern_string(parser->reader, occ_find_amd_processor(file.elf.flags & 0xff));
  index_symbols(&file);
  OCC_FOR_EACH(kernel_entry, entry, file.kernels) add_kernel(&file, entry);
  if (file.is_version_2 && !file.kernels.size)
    occ_emit_diagnostic(parser, OCC_NOTE_OLD_AMD_CODE, NULL, 0);
  occ_emit_diagnostic(parser, file.is_corrupt ? OCC_NOTE_DAMAGED : OCC_NOTE_DEVICE_CODE,
                      "code object", 0);
  occ_buffer_free(&file.kernels);
  occ_map_free(&file.symbol_names);
}
