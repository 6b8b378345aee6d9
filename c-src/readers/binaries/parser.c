#include "parser.h"

static bool consume_budget(occ_parser *parser, uint64_t cost) {
  bool is_in_budget = cost <= parser->work_budget;
  parser->work_budget = is_in_budget ? parser->work_budget - cost : 0;
  return is_in_budget;
}

occ_cursor occ_load_bytes(occ_parser *parser, uint64_t offset, uint64_t size) {
  occ_reader *reader = parser->reader;
  if (reader->status || !occ_is_in_bounds(offset, size, parser->part.size) ||
      size > OCC_MAX_IMAGE_BYTES || !consume_budget(parser, size))
    return OCC_FAILED_CURSOR;
  if (parser->decompressed.bytes) return occ_slice(parser->decompressed, offset, size);
  if (!size) return occ_wrap_string("");
  uint8_t *bytes = malloc((size_t)size);
  if (!occ_check_alloc(reader, bytes && occ_buffer_append(&parser->loads, &bytes, sizeof bytes))) {
    free(bytes);
    return OCC_FAILED_CURSOR;
  }
  if (parser->source->copy(parser->source->context, parser->part.offset + offset, (size_t)size,
                           bytes))
    return occ_wrap_bytes(bytes, (size_t)size);
  occ_reader_fail(reader, OCC_READ_UNAVAILABLE);
  return OCC_FAILED_CURSOR;
}

occ_cursor occ_load_up_to(occ_parser *parser, uint64_t offset, uint64_t size) {
  return occ_load_bytes(parser, offset, occ_min(size, parser->part.size - offset));
}

occ_cursor occ_read_string(occ_parser *parser, occ_cursor table, uint64_t offset) {
  if (!parser->work_budget) return OCC_FAILED_CURSOR;
  occ_cursor rest = occ_slice_from(table, offset), string = occ_slice_before(rest, 0);
  bool is_valid = consume_budget(parser, string.size) && string.size < rest.size &&
                  string.size <= OCC_MAX_NAME_BYTES;
  return is_valid ? string : OCC_FAILED_CURSOR;
}

static void append_part(occ_parser *parser, occ_part part) {
  part.offset += parser->part.offset;
  if (part.size) OCC_PUSH(parser->reader, &parser->reader->parts, part);
}

bool occ_add_part(occ_parser *parser, occ_part part) {
  if (!occ_is_in_bounds(part.offset, part.size, parser->part.size) ||
      part.size > parser->unclaimed_bytes)
    return false;
  parser->unclaimed_bytes -= part.size;
  /* Sections and fatbin entries do not count as nesting. */
  part.depth = parser->part.depth + (part.kind == OCC_PART_FILE || part.kind == OCC_PART_IMAGE);
  if (part.depth > OCC_MAX_NESTING) occ_reader_fail(parser->reader, OCC_READ_NESTED_TOO_DEEPLY);
  if (part.kind == OCC_PART_IMAGE &&
      (part.size > OCC_MAX_IMAGE_BYTES || part.expanded_size > OCC_MAX_IMAGE_BYTES))
    occ_reader_fail(parser->reader, OCC_READ_IMAGE_TOO_LARGE);
  if (!part.intel_config) part.intel_config = parser->part.intel_config;
  append_part(parser, part);
  return true;
}

void occ_add_remainder(occ_parser *parser, occ_part_kind kind, uint64_t offset) {
  if (offset < parser->part.size)
    append_part(parser, (occ_part){.kind = kind,
                                   .offset = offset,
                                   .size = parser->part.size - offset,
                                   .depth = parser->part.depth});
}

void occ_add_image_kernel(occ_parser *parser, occ_compiled_kernel *kernel) {
  if (parser->part.loaded_by) kernel->loaded_by = (uint32_t)parser->part.loaded_by;
  occ_add_kernel(parser->reader, kernel);
}

void occ_report_host_file(occ_parser *parser, occ_packaging packaging) {
  if (!parser->part.depth) parser->reader->packaging = packaging;
  occ_emit_diagnostic(parser, OCC_NOTE_HOST_CODE, NULL, 0);
}

void occ_emit_diagnostic(occ_parser *parser, occ_note_kind kind, const char *text,
                         uint64_t offset) {
  occ_add_diagnostic(parser->reader, kind, occ_intern_string(parser->reader, text),
                     parser->part.offset + (parser->decompressed.bytes ? 0 : offset));
}

bool occ_has_valid_ratio(occ_part image) {
  static const uint32_t MAX_RATIO[] = {
      [OCC_CODEC_LZ4] = 255, [OCC_CODEC_ZSTD] = 32768, [OCC_CODEC_ZLIB] = 1032};
  if (image.codec == OCC_CODEC_NONE) return true;
  return image.expanded_size && image.expanded_size / MAX_RATIO[image.codec] <= image.size;
}
