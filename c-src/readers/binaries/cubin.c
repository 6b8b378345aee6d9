/* NVIDIA's cubin: an ELF file with resource usage in attribute records and section headers. */
#include "elf.h"

enum { FUNCTION = 2, IS_KERNEL = 0x10 };
enum { FORMAT_BYTE = 2, FORMAT_PAYLOAD = 4 };
enum {
  MAX_THREADS = 0x05,
  REQUIRED_THREADS = 0x10,
  FRAME_SIZE = 0x11,
  STACK_SIZE = 0x12,
  REGISTERS = 0x2f,
  TOOLKIT_VERSION = 0x37,
  CLUSTER_DIMS = 0x3d,
  VIRTUAL_RESOURCES = 0x4a, /* Nonzero only with tensor memory. */
  BARRIERS = 0x4c,
  REGISTER_REALLOCATION = 0x54,
  BLOCKS_ARE_CLUSTERS = 0x5b,
  COMPAT_ARCH_SPECIFIC = 9
};

typedef struct {
  uint8_t id;
  uint16_t value;
  occ_cursor payload;
} nv_attribute;

typedef struct {
  occ_compiled_kernel record;
  uint32_t symbol;
  uint32_t text; /* its code section's index; older toolkits store counts in that header */
  uint32_t toolkit_version;
  bool has_stack_size, is_corrupt;
} kernel_entry;

typedef struct {
  occ_elf elf;
  occ_buffer kernels; /* of kernel_entry, in symbol order */
  occ_map names;      /* to indices in `kernels` */
  uint8_t suffix;
  bool is_corrupt;
} cubin;

/* Returns false at the end, where records->failed means that they were corrupt. */
static bool read_attribute(occ_cursor *records, nv_attribute *attribute) {
  if (!records->size) return false;
  occ_cursor head = occ_take_bytes(records, 4);
  uint8_t format = occ_peek_u8(head, 0);
  attribute->id = occ_peek_u8(head, 1);
  attribute->value = format == FORMAT_BYTE ? occ_peek_u8(head, 2) : occ_read_u16(&head, 2);
  attribute->payload = occ_take_bytes(records, format == FORMAT_PAYLOAD ? attribute->value : 0);
  return !records->failed;
}

static void list_kernels(cubin *file) {
  occ_parser *parser = file->elf.parser;
  occ_elf_symbols symbols;
  file->is_corrupt |= !occ_elf_load_symbols(&file->elf, OCC_ELF_SYMTAB, &symbols);
  for (uint32_t i = 0; i < symbols.count && !parser->reader->status; i++) {
    occ_elf_symbol symbol = occ_elf_get_symbol(&symbols, i);
    if (symbol.type != FUNCTION || !(symbol.other & IS_KERNEL) || !symbol.section) continue;
    occ_cursor name = occ_read_string(parser, symbols.names, symbol.name);
    file->is_corrupt |= !name.size;
    if (!name.size) continue;
    uint32_t index = OCC_ITEM_COUNT(kernel_entry, file->kernels);
    if (index == OCC_MAX_KERNELS) occ_reader_fail(parser->reader, OCC_READ_TOO_MANY_KERNELS);
    kernel_entry entry = {.record = occ_make_record(OCC_ORIGIN_CUBIN), .symbol = i};
    entry.record.name = occ_intern_text(parser->reader, name);
    entry.record.static_shared = 0;
    if (OCC_PUSH(parser->reader, &file->kernels, entry))
      occ_check_alloc(parser->reader, occ_map_add(&file->names, name, index));
  }
}

static kernel_entry *find_kernel_by_name(const cubin *file, occ_cursor name) {
  const occ_map_entry *entry = occ_map_find(&file->names, name);
  return entry ? &OCC_ITEMS(kernel_entry, file->kernels)[entry->value] : NULL;
}

static kernel_entry *find_kernel_by_symbol(const cubin *file, uint32_t symbol) {
  kernel_entry *kernels = OCC_ITEMS(kernel_entry, file->kernels);
  for (size_t low = 0, high = OCC_ITEM_COUNT(kernel_entry, file->kernels); low < high;) {
    size_t middle = (low + high) / 2;
    if (kernels[middle].symbol == symbol) return &kernels[middle];
    if (kernels[middle].symbol < symbol)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

static void read_common_attributes(cubin *file, occ_cursor records) {
  for (nv_attribute attribute; read_attribute(&records, &attribute);) {
    if (attribute.id != REGISTERS && attribute.id != STACK_SIZE && attribute.id != FRAME_SIZE)
      continue;
    kernel_entry *owner = find_kernel_by_symbol(file, occ_read_u32(&attribute.payload, 0));
    uint32_t value = occ_read_u32(&attribute.payload, 4);
    if (!owner || attribute.payload.failed) continue;
    if (attribute.id == REGISTERS)
      owner->record.registers = value;
    else if (attribute.id == STACK_SIZE || !owner->has_stack_size)
      owner->record.stack = value;
    owner->has_stack_size |= attribute.id == STACK_SIZE;
  }
  file->is_corrupt |= records.failed;
}

/* Reads three dimensions. Returns their product, or 0 if they are invalid. */
static uint32_t read_extent(occ_cursor payload, uint32_t extent[3]) {
  for (unsigned axis = 0; axis < 3; axis++) extent[axis] = occ_read_u32(&payload, 4 * axis);
  return occ_multiply_dims(extent);
}

static void read_kernel_attributes(kernel_entry *owner, occ_cursor records) {
  occ_compiled_kernel *record = &owner->record;
  for (nv_attribute attribute; read_attribute(&records, &attribute);) {
    uint32_t bounds[3];
    if (attribute.id == BARRIERS) record->barriers = attribute.value;
    if (attribute.id == TOOLKIT_VERSION)
      owner->toolkit_version = occ_read_u32(&attribute.payload, 0);
    if (attribute.id == VIRTUAL_RESOURCES)
      record->uses_tensor_memory = occ_to_flag(attribute.value);
    if (attribute.id == REGISTER_REALLOCATION) record->reallocates_registers = 1;
    if (attribute.id == BLOCKS_ARE_CLUSTERS) record->grid_in_clusters = 1;
    if (attribute.id == MAX_THREADS) record->max_threads = read_extent(attribute.payload, bounds);
    if (attribute.id == REQUIRED_THREADS)
      record->max_threads = read_extent(attribute.payload, record->required_threads);
    if (attribute.id == CLUSTER_DIMS)
      owner->is_corrupt |= !read_extent(attribute.payload, record->cluster_dims);
  }
  owner->is_corrupt |= records.failed || !record->max_threads;
}

static void read_compatibility(cubin *file, occ_cursor records) {
  for (nv_attribute attribute; read_attribute(&records, &attribute);)
    if (attribute.id == COMPAT_ARCH_SPECIFIC && attribute.value == 1 && !file->suffix)
      file->suffix = 'a';
}

/* Only the recorded ptxas command line identifies a family target such as sm_100f. */
static void read_toolkit_note(cubin *file, occ_cursor note) {
  uint64_t number;
  note = occ_slice_after(note, "-arch sm_");
  if (occ_take_decimal(&note, UINT16_MAX, &number) && occ_peek_u8(note, 0) == 'f')
    file->suffix = 'f';
}

static void read_section(cubin *file, uint32_t index) {
  occ_elf_section section = occ_elf_get_section(&file->elf, index);
  occ_cursor name = occ_elf_read_name(&file->elf, section);
  kernel_entry *owner;
  file->is_corrupt |= name.failed;
  if (occ_is_text(name, ".nv.info")) {
    read_common_attributes(file, occ_elf_load_section(&file->elf, section));
  } else if (occ_is_text(name, ".nv.compat")) {
    read_compatibility(file, occ_elf_load_section(&file->elf, section));
  } else if (occ_is_text(name, ".note.nv.tkinfo")) {
    read_toolkit_note(file, occ_elf_load_section(&file->elf, section));
  } else if (occ_skip_text(&name, ".nv.info.")) {
    owner = find_kernel_by_name(file, name);
    if (owner) read_kernel_attributes(owner, occ_elf_load_section(&file->elf, section));
  } else if (occ_skip_text(&name, ".nv.shared.")) {
    owner = find_kernel_by_name(file, name);
    if (owner) owner->record.static_shared = (uint32_t)occ_min(section.size, INT32_MAX);
  } else if (occ_skip_text(&name, ".text.")) {
    owner = find_kernel_by_name(file, name);
    if (owner) owner->text = index;
  }
}

/* The layout of e_flags changed with version 8 of the ABI. */
static uint32_t read_target(cubin *file) {
  occ_parser *parser = file->elf.parser;
  uint32_t flags = file->elf.flags;
  bool is_old_layout = occ_peek_u8(file->elf.header, 8) < 8;
  uint8_t suffix = parser->part.suffix ? (uint8_t)parser->part.suffix : file->suffix;
  if (!suffix && flags & (is_old_layout ? 0x800 : 0x8)) suffix = 'a';
  return occ_intern_sm(parser->reader, (is_old_layout ? flags : flags >> 8) & 0xff, suffix);
}

/* Toolkits before 12.6 have no attribute for setmaxnreg, so the code is scanned for its opcode. */
static bool has_unmarked_reallocation(const cubin *file, const kernel_entry *entry) {
  enum { FIRST_MARKING_TOOLKIT = 126, INSTRUCTION_BYTES = 16, OPCODE = 0xfff, SETMAXNREG = 0x9c8 };
  if (entry->toolkit_version >= FIRST_MARKING_TOOLKIT) return false;
  occ_cursor code = occ_elf_load_section(&file->elf, occ_elf_get_section(&file->elf, entry->text));
  for (size_t offset = 0; offset < code.size; offset += INSTRUCTION_BYTES)
    if ((occ_read_u16(&code, offset) & OPCODE) == SETMAXNREG) return true;
  return false;
}

static void add_kernels(cubin *file) {
  occ_reader *reader = file->elf.parser->reader;
  uint32_t arch = read_target(file);
  uint16_t type = occ_elf_get_type(file->elf.header);
  occ_nvidia_target target = occ_parse_nvidia_target(occ_get_target_name(reader, arch));
  OCC_FOR_EACH(kernel_entry, entry, file->kernels) {
    occ_compiled_kernel *record = &entry->record;
    occ_elf_section text = occ_elf_get_section(&file->elf, entry->text);
    record->arch = arch;
    if (!occ_is_set(record->registers)) record->registers = text.info >> 24;
    if (!occ_is_set(record->barriers)) record->barriers = text.flags >> 20 & 0x1f;
    if (target.can_reallocate_registers && has_unmarked_reallocation(file, entry))
      record->reallocates_registers = 1;
    if (type == OCC_ELF_RELOCATABLE) record->unlinked = 1;
    if (type == OCC_ELF_EXECUTABLE) occ_remove_reserved_shared(reader, record);
    if (entry->is_corrupt || !record->registers)
      file->is_corrupt = true;
    else
      occ_add_image_kernel(file->elf.parser, record);
  }
}

void occ_read_cubin(occ_parser *parser) {
  cubin file = {0};
  if (!occ_elf_open(&file.elf, parser, "cubin")) return;
  list_kernels(&file);
  for (uint32_t i = 0; i < file.elf.section_count && file.kernels.size; i++) read_section(&file, i);
  add_kernels(&file);
  occ_emit_diagnostic(parser, file.is_corrupt ? OCC_NOTE_DAMAGED : OCC_NOTE_DEVICE_CODE, "cubin",
                      0);
  occ_buffer_free(&file.kernels);
  occ_map_free(&file.names);
}
