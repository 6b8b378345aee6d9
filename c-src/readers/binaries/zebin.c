/* Intel's zebin: an ELF file with resource usage as YAML, and its target in ELF notes. */
#include "elf.h"

#define ZE_INFO 0xff000011U
enum { PRODUCT_FAMILY = 1, CORE_FAMILY = 2, PRODUCT_CONFIG = 6 };

/* `indent` includes the dash that starts a list item. */
typedef struct {
  size_t indent;
  bool starts_item;
  occ_cursor key, value;
} yaml_line;

typedef struct {
  occ_parser *parser;
  uint32_t arch;
  bool is_corrupt;
  size_t kernel_indent; /* 0 before the first kernel */
  occ_compiled_kernel kernel;
  occ_cursor section; /* the kernel's key that more indented lines belong to */
  struct {
    occ_cursor type;
    uint32_t size;
  } buffer; /* the current item of per_thread_memory_buffers */
} zebin;

static yaml_line take_line(occ_cursor *text) {
  occ_cursor rest = occ_take_bytes(text, occ_slice_before(*text, '\n').size);
  occ_skip_text(text, "\n");
  yaml_line line = {.indent = rest.size};
  while (occ_skip_text(&rest, " ")) continue;
  line.starts_item = occ_skip_text(&rest, "- ");
  line.indent -= rest.size;
  line.key = occ_slice_before(rest, ':');
  line.value = occ_slice_from(rest, line.key.size + 1);
  while (occ_skip_text(&line.value, " ")) continue;
  while (occ_ends_with(line.value, " ") || occ_ends_with(line.value, "\r")) line.value.size--;
  return line;
}

/* Parses the next number of a value such as 128 or [ 16, 8, 2 ], or returns OCC_UNSTATED. */
static uint32_t take_number(occ_cursor *value) {
  uint64_t number;
  while (occ_skip_text(value, "[") || occ_skip_text(value, ",") || occ_skip_text(value, " "))
    continue;
  return occ_take_decimal(value, INT32_MAX, &number) ? (uint32_t)number : OCC_UNSTATED;
}

static void read_execution_env(occ_compiled_kernel *kernel, yaml_line line) {
  const struct {
    const char *key;
    uint32_t *fields;
    unsigned count;
  } keys[] = {{"grf_count", &kernel->grf_mode, 1},
              {"simd_size", &kernel->sub_group_size, 1},
              {"slm_size", &kernel->static_shared, 1},
              {"barrier_count", &kernel->barriers, 1},
              {"spill_size", &kernel->spill_size, 1},
              {"required_work_group_size", kernel->required_threads, 3}};
  for (size_t i = 0; i < OCC_ARRAY_LENGTH(keys); i++)
    for (unsigned k = 0; k < keys[i].count && occ_is_text(line.key, keys[i].key); k++)
      keys[i].fields[k] = take_number(&line.value);
}

static void end_buffer(zebin *file) {
  if (occ_is_text(file->buffer.type, "scratch"))
    file->kernel.scratch = occ_add_optional(file->kernel.scratch, file->buffer.size);
  file->buffer.type = occ_wrap_string("");
  file->buffer.size = 0;
}

/* A buffer's keys come in the order type, size, is_simt_thread. */
static void read_buffer(zebin *file, yaml_line line) {
  if (line.starts_item) end_buffer(file);
  if (occ_is_text(line.key, "type")) file->buffer.type = line.value;
  if (occ_is_text(line.key, "size")) file->buffer.size = take_number(&line.value);
  if (occ_is_text(line.key, "is_simt_thread") && occ_is_text(line.value, "true") &&
      occ_is_text(file->buffer.type, "global"))
    file->kernel.stack = file->buffer.size;
}

static void end_kernel(zebin *file) {
  occ_compiled_kernel *kernel = &file->kernel;
  if (!file->kernel_indent) return;
  end_buffer(file);
  file->kernel_indent = 0;
  if (occ_is_text(occ_get_text(file->parser->reader, kernel->name),
                  "Intel_Symbol_Table_Void_Program"))
    return;
  if (occ_is_set(kernel->required_threads[0]))
    kernel->max_threads = occ_multiply_dims(kernel->required_threads);
  if (occ_is_set(kernel->name) && occ_is_set(kernel->grf_mode) &&
      occ_is_set(kernel->sub_group_size) && occ_is_set(kernel->static_shared) &&
      kernel->max_threads)
    occ_add_image_kernel(file->parser, kernel);
  else
    file->is_corrupt = true;
}

static void read_kernel_line(zebin *file, yaml_line line) {
  if (line.starts_item && (!file->kernel_indent || line.indent == file->kernel_indent)) {
    end_kernel(file);
    file->kernel = occ_make_record(OCC_ORIGIN_ZEBIN);
    file->kernel.arch = file->arch;
    file->kernel.static_shared = file->kernel.barriers = 0;
    file->kernel.shared_arguments = file->kernel.scratch = 0;
    file->kernel_indent = line.indent;
  }
  if (!file->kernel_indent) return;
  if (line.indent == file->kernel_indent) {
    file->section = line.key;
    if (!occ_is_text(line.key, "name") || line.value.size > OCC_MAX_NAME_BYTES) return;
    if (occ_skip_text(&line.value, "'")) line.value = occ_slice_before_last(line.value, '\'');
    file->kernel.name = occ_intern_text(file->parser->reader, line.value);
  } else if (occ_is_text(file->section, "execution_env")) {
    read_execution_env(&file->kernel, line);
  } else if (occ_is_text(file->section, "payload_arguments")) {
    file->kernel.shared_arguments +=
        occ_is_text(line.key, "addrmode") && occ_is_text(line.value, "slm");
  } else if (occ_is_text(file->section, "per_thread_memory_buffers")) {
    read_buffer(file, line);
  }
}

static void read_ze_info(zebin *file, occ_cursor text) {
  bool in_kernels = false;
  file->is_corrupt |= text.failed;
  for (text = occ_slice_before(text, 0); text.size && !file->parser->reader->status;) {
    yaml_line line = take_line(&text);
    if (line.value.failed) continue;
    if (!line.indent)
      in_kernels = occ_is_text(line.key, "kernels");
    else if (in_kernels)
      read_kernel_line(file, line);
  }
  end_kernel(file);
}

static uint32_t read_target(const occ_elf *elf) {
  uint32_t numbers[PRODUCT_CONFIG + 1] = {0};
  for (uint32_t i = 0; i < elf->section_count; i++) {
    occ_elf_section section = occ_elf_get_section(elf, i);
    if (section.type != OCC_ELF_NOTE ||
        !occ_is_text(occ_elf_read_name(elf, section), ".note.intelgt.compat"))
      continue;
    occ_cursor notes = occ_elf_load_section(elf, section);
    for (occ_elf_note note; occ_elf_take_note(&notes, &note);)
      if (note.type <= PRODUCT_CONFIG && occ_is_text(note.owner, "IntelGT"))
        numbers[note.type] = occ_read_u32(&note.data, 0);
  }
  uint32_t config =
      numbers[PRODUCT_CONFIG] ? numbers[PRODUCT_CONFIG] : (uint32_t)elf->parser->part.intel_config;
  const char *name =
      occ_find_intel_architecture(config, numbers[PRODUCT_FAMILY], numbers[CORE_FAMILY]);
  return occ_intern_string(elf->parser->reader, name);
}

void occ_read_zebin(occ_parser *parser) {
  occ_elf elf;
  if (!occ_elf_open(&elf, parser, "zebin")) return;
  zebin file = {.parser = parser, .arch = read_target(&elf), .buffer.type = occ_wrap_string("")};
  for (uint32_t i = 0; i < elf.section_count; i++) {
    occ_elf_section section = occ_elf_get_section(&elf, i);
    if (section.type == ZE_INFO) read_ze_info(&file, occ_elf_load_section(&elf, section));
  }
  occ_emit_diagnostic(parser, file.is_corrupt ? OCC_NOTE_DAMAGED : OCC_NOTE_DEVICE_CODE, "zebin",
                      0);
}

/* An embedded image has no size field. It ends with its last section or its section table. */
uint64_t occ_read_embedded_zebin(occ_parser *parser, uint64_t offset) {
  occ_elf elf;
  bool has_table = occ_elf_load_table(&elf, parser, offset);
  occ_part image = {.kind = OCC_PART_FILE, .offset = offset, .size = elf.table_end};
  for (uint32_t i = 0; i < elf.section_count; i++) {
    occ_elf_section section = occ_elf_get_section(&elf, i);
    if (section.type != OCC_ELF_NOBITS && section.offset + section.size > image.size)
      image.size = section.offset + section.size;
  }
  if (has_table && occ_add_part(parser, image)) return image.size;
  if (occ_elf_get_machine(elf.header) == OCC_ELF_INTEL_GPU)
    occ_report_corrupt(parser, "zebin", offset);
  return 0;
}
