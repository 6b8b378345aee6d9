/* NVIDIA's fatbin: a sequence of entries, each with the code for one target. */
#include "parser.h"

enum {
  HEADER_BYTES = 16,
  ENTRY_HEADER_BYTES = 64,
  OLD_ENTRY_HEADER_BYTES = 48,
  MAX_ENTRIES = 4096
};
enum { PTX = 1, CUBIN = 2, LTO = 8 };
enum { LZ4 = 0x2000, ZSTD = 0x8000, SUFFIX_A = 0x100000, SUFFIX_F = 0x200000 };

uint64_t occ_read_fatbin(occ_parser *parser, uint64_t offset) {
  occ_cursor header = occ_load_bytes(parser, offset, HEADER_BYTES);
  uint64_t size = occ_read_u64(&header, 8), start = offset + HEADER_BYTES;
  if (occ_read_u16(&header, 4) != 1 || occ_read_u16(&header, 6) != HEADER_BYTES) return 0;
  if (size > parser->part.size - start) {
    /* The fatbin is truncated, or its size is corrupt. Its first entries may be intact. */
    if (size > UINT32_MAX) return 0;
    occ_report_corrupt(parser, "fatbin", offset);
    size = parser->part.size - start;
  }
  occ_add_part(parser, (occ_part){.kind = OCC_PART_ENTRIES, .offset = start, .size = size});
  return HEADER_BYTES + size;
}

static void add_candidate(occ_parser *parser, occ_buffer *candidates, occ_cursor header,
                          uint64_t start, uint64_t size) {
  uint64_t flags = occ_read_u64(&header, 40);
  occ_part image = {.kind = OCC_PART_IMAGE, .offset = start, .size = size};
  image.suffix = flags & SUFFIX_F ? 'f' : flags & SUFFIX_A ? 'a' : 0;
  if (flags & (LZ4 | ZSTD)) {
    uint32_t compressed_size = occ_read_u32(&header, 16);
    image.codec = flags & ZSTD ? OCC_CODEC_ZSTD : OCC_CODEC_LZ4;
    image.size = compressed_size <= size ? compressed_size : 0;
    image.expanded_size = occ_read_u64(&header, 56);
  }
  uint32_t arch = occ_intern_sm(parser->reader, occ_read_u32(&header, 28), (uint8_t)image.suffix);
  occ_candidate candidate = {
      .arch = arch, .is_portable = occ_read_u16(&header, 0) == PTX, .image = image};
  OCC_PUSH(parser->reader, candidates, candidate);
}

void occ_read_fatbin_entries(occ_parser *parser) {
  occ_buffer candidates = {0};
  occ_part_kind remainder_kind = OCC_PART_ENTRIES;
  uint64_t offset = 0;
  for (size_t entry_count = 0; offset < parser->part.size; entry_count++) {
    /* A loader selects among all of a fatbin's entries, so with devices one call reads them all. */
    if (parser->reader->device_count ? entry_count == MAX_ENTRIES : offset >= OCC_BYTES_PER_CALL)
      break;
    occ_cursor header = occ_load_up_to(parser, offset, ENTRY_HEADER_BYTES);
    uint16_t kind = occ_read_u16(&header, 0);
    uint64_t header_size = occ_read_u32(&header, 4), size = occ_read_u64(&header, 8);
    if (header_size < OLD_ENTRY_HEADER_BYTES ||
        !occ_is_in_bounds(offset + header_size, size, parser->part.size)) {
      occ_report_corrupt(parser, "fatbin entry", offset);
      remainder_kind = OCC_PART_DATA;
      break;
    }
    if (kind == CUBIN || kind == PTX)
      add_candidate(parser, &candidates, header, offset + header_size, size);
    if (kind == PTX) occ_emit_diagnostic(parser, OCC_NOTE_PTX, NULL, offset);
    if (kind == LTO) occ_emit_diagnostic(parser, OCC_NOTE_LTO, NULL, offset);
    offset += header_size + size;
  }
  occ_select_images(parser, &candidates, "fatbin entry");
  occ_add_remainder(parser, remainder_kind, offset);
}
