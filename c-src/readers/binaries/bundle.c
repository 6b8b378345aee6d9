/* Clang's offload bundle, which holds HIP's code objects, and its compressed form. */
#include "../amd_metadata.h"
#include "parser.h"

enum { HEADER_BYTES = 32, ENTRY_BYTES = 24, MAX_ENTRIES = 1024, MAX_ID_BYTES = 1024 };

static void add_candidate(occ_parser *parser, occ_buffer *candidates, occ_cursor id,
                          uint64_t offset, uint64_t size) {
  occ_cursor spirv = occ_find_text(id, "amdgcnspirv");
  if (!spirv.failed) occ_emit_diagnostic(parser, OCC_NOTE_SPIRV, NULL, offset);
  occ_candidate candidate = {.arch = spirv.failed ? occ_intern_amd_target(parser->reader, id)
                                                  : occ_intern_target(parser->reader, spirv),
                             .is_portable = !spirv.failed,
                             .image = {.kind = OCC_PART_IMAGE, .offset = offset, .size = size}};
  OCC_PUSH(parser->reader, candidates, candidate);
}

uint64_t occ_read_bundle(occ_parser *parser, uint64_t offset) {
  occ_cursor header = occ_load_bytes(parser, offset, HEADER_BYTES);
  uint64_t count = occ_read_u64(&header, 24), end = HEADER_BYTES, position = HEADER_BYTES;
  if (!count || count > MAX_ENTRIES) return 0;
  occ_buffer candidates = {0};
  for (uint64_t i = 0; i < count; i++) {
    occ_cursor entry = occ_load_bytes(parser, offset + position, ENTRY_BYTES);
    uint64_t start = occ_read_u64(&entry, 0), size = occ_read_u64(&entry, 8),
             id_size = occ_read_u64(&entry, 16);
    occ_cursor id = id_size <= MAX_ID_BYTES
                        ? occ_load_bytes(parser, offset + position + ENTRY_BYTES, id_size)
                        : OCC_FAILED_CURSOR;
    if (!id.size && !i) return 0;
    bool is_valid = id.size && occ_is_in_bounds(start, size, parser->part.size - offset);
    if (is_valid && size && !occ_starts_with(id, "host"))
      add_candidate(parser, &candidates, id, offset + start, size);
    if (!is_valid) occ_report_corrupt(parser, "offload bundle entry", offset + position);
    if (!id.size) break;
    position += ENTRY_BYTES + id_size;
    if (is_valid && start + size > end) end = start + size;
  }
  occ_select_images(parser, &candidates, "offload bundle entry");
  return end > position ? end : position;
}

uint64_t occ_read_compressed_bundle(occ_parser *parser, uint64_t offset) {
  enum { ZLIB = 0, ZSTD = 1, HASH_BYTES = 8, ZLIB_FIRST_BYTE = 0x78 };
  occ_cursor header = occ_load_up_to(parser, offset, 2 * HEADER_BYTES);
  uint16_t version = occ_read_u16(&header, 4), method = occ_read_u16(&header, 6);
  if (version < 1 || version > 3 || method > ZSTD) return 0;
  /* Version 1 has no total size, and version 3 has wider sizes. */
  unsigned width = version == 3 ? 8 : 4, size_offset = version == 1 ? 8 : 8 + width;
  uint64_t header_size = size_offset + width + HASH_BYTES,
           total_size = occ_read_uint(&header, 8, width);
  occ_cursor data = occ_slice_from(header, header_size);
  if (method == ZSTD ? !occ_starts_with(data, OCC_ZSTD_MAGIC)
                     : occ_peek_u8(data, 0) != ZLIB_FIRST_BYTE)
    return 0;
  if (version == 1)
    total_size = method == ZSTD ? header_size + occ_measure_zstd_frame(parser, offset + header_size)
                                : parser->part.size - offset;
  occ_part image = {.kind = OCC_PART_IMAGE,
                    .offset = offset + header_size,
                    .size = total_size - header_size,
                    .codec = method == ZSTD ? OCC_CODEC_ZSTD : OCC_CODEC_ZLIB,
                    .expanded_size = occ_read_uint(&header, size_offset, width)};
  return total_size > header_size && occ_has_valid_ratio(image) && occ_add_part(parser, image)
             ? total_size
             : 0;
}
