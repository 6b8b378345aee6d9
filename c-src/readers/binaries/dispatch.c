/* Detects a part's format, and dispatches to its parser. */
#include "elf.h"

enum { HEAD_BYTES = 64, PATCH_TOKENS = 0xff04 };
#define THIN_ARCHIVE_MAGIC "!<thin>\n"
#define BITCODE_MAGIC "BC\xC0\xDE"

typedef void image_reader(occ_parser *parser);

static image_reader *find_image_reader(occ_cursor head) {
  switch (occ_elf_get_machine(head)) {
  case OCC_ELF_CUDA: return occ_read_cubin;
  case OCC_ELF_AMDGPU: return occ_read_code_object;
  case OCC_ELF_INTEL_GPU: return occ_read_zebin;
  default: return NULL;
  }
}

bool occ_is_binary(const uint8_t *bytes, size_t size) {
  occ_cursor head = occ_wrap_bytes(bytes, size);
  return occ_elf_get_machine(head) || occ_is_gpu_container(head) || occ_may_be_coff(head) ||
         occ_starts_with(head, OCC_ARCHIVE_MAGIC) || occ_starts_with(head, THIN_ARCHIVE_MAGIC) ||
         occ_starts_with(head, BITCODE_MAGIC) || occ_starts_with(head, OCC_SPIRV_MAGIC);
}

/* Returns true, with a diagnostic, if `head` starts GPU code with no resource usage to read. */
static bool report_unreadable_code(occ_parser *parser, occ_cursor head) {
  if (occ_starts_with(head, BITCODE_MAGIC))
    occ_emit_diagnostic(parser, OCC_NOTE_BITCODE, NULL, 0);
  else if (occ_starts_with(head, OCC_SPIRV_MAGIC))
    occ_emit_diagnostic(parser, OCC_NOTE_SPIRV, NULL, 0);
  else if (occ_elf_get_type(head) == PATCH_TOKENS)
    occ_emit_diagnostic(parser, OCC_NOTE_PATCH_TOKENS, NULL, 0);
  else
    return false;
  return true;
}

/* Lists the contents and returns true if `head` starts an archive or a GPU container. */
static bool open_container(occ_parser *parser, occ_cursor head) {
  if (occ_starts_with(head, OCC_ARCHIVE_MAGIC)) {
    occ_report_host_file(parser, OCC_PACKAGING_ARCHIVE);
    occ_add_remainder(parser, OCC_PART_MEMBERS, strlen(OCC_ARCHIVE_MAGIC));
    return true;
  }
  if (occ_is_gpu_container(head)) occ_add_remainder(parser, OCC_PART_SECTION, 0);
  return occ_is_gpu_container(head);
}

static void read_file(occ_parser *parser) {
  occ_cursor head = occ_load_up_to(parser, 0, HEAD_BYTES);
  if (report_unreadable_code(parser, head) || open_container(parser, head)) return;
  if (find_image_reader(head))
    occ_add_part(parser, (occ_part){.kind = OCC_PART_IMAGE, .size = parser->part.size});
  else if (occ_elf_get_machine(head))
    occ_read_host_elf(parser, head);
  else if (occ_starts_with(head, THIN_ARCHIVE_MAGIC))
    occ_emit_diagnostic(parser, OCC_NOTE_UNSUPPORTED,
                        "thin archive, which holds only its members' paths", 0);
  else if (!occ_read_coff(parser, head) && !parser->part.depth)
    occ_emit_diagnostic(parser, OCC_NOTE_UNKNOWN_FORMAT, NULL, 0);
}

static void read_image(occ_parser *parser) {
  occ_cursor head = occ_load_up_to(parser, 0, HEAD_BYTES);
  if (report_unreadable_code(parser, head)) return;
  image_reader *read = find_image_reader(head);
  if (read)
    read(parser);
  else if (parser->decompressed.bytes || !open_container(parser, head))
    occ_report_corrupt(parser, "GPU image", 0);
}

static void set_part_size(occ_parser *parser, uint64_t size) {
  parser->part.size = parser->unclaimed_bytes = size;
  parser->work_budget = 8 * size + OCC_BYTES_PER_CALL;
}

static void read_lz4_image(occ_parser *parser) {
  occ_cursor block = occ_load_bytes(parser, 0, parser->part.size);
  size_t size = (size_t)parser->part.expanded_size;
  uint8_t *image = malloc(size);
  if (occ_check_alloc(parser->reader, image) && occ_decode_lz4(block, image, size)) {
    parser->decompressed = occ_wrap_bytes(image, size);
    set_part_size(parser, size);
    read_image(parser);
  } else {
    occ_report_corrupt(parser, "compressed image", 0);
  }
  free(image);
}

occ_part occ_whole_file(uint64_t size) {
  return (occ_part){.kind = OCC_PART_FILE, .size = size};
}

occ_read_status occ_read_part(occ_reader *reader, const occ_source *source, const occ_part *part) {
  occ_parser parser = {.reader = reader, .source = source, .part = *part};
  size_t saved_kernels_size = reader->kernels.size, saved_notes_size = reader->notes.size;
  occ_code_gaps saved_gaps[OCC_MAX_DEVICES];
  memcpy(saved_gaps, reader->gaps, sizeof saved_gaps);
  reader->parts.size = 0;
  set_part_size(&parser, part->size);
  switch (parser.part.kind) {
  case OCC_PART_FILE: read_file(&parser); break;
  case OCC_PART_MEMBERS: occ_read_archive_members(&parser); break;
  case OCC_PART_SECTION:
  case OCC_PART_SYCL:
  case OCC_PART_DATA: occ_scan_section(&parser); break;
  case OCC_PART_ENTRIES: occ_read_fatbin_entries(&parser); break;
  default: (parser.part.codec == OCC_CODEC_LZ4 ? read_lz4_image : read_image)(&parser);
  }
  OCC_FOR_EACH(uint8_t *, bytes, parser.loads) free(*bytes);
  occ_buffer_free(&parser.loads);

  if (reader->status != OCC_READ_UNAVAILABLE) return reader->status;
  reader->status = OCC_READ_OK;
  reader->kernels.size = saved_kernels_size;
  reader->notes.size = saved_notes_size;
  memcpy(reader->gaps, saved_gaps, sizeof saved_gaps);
  reader->parts.size = 0;
  return OCC_READ_UNAVAILABLE;
}
