/* Measures a zstd frame without decoding it: a header, then size-prefixed blocks. */
#include "parser.h"

enum { FLAGS_OFFSET = 4, MAX_HEADER_BYTES = 18, SINGLE_SEGMENT = 0x20, HAS_CHECKSUM = 4 };

typedef struct {
  uint64_t size, content_size; /* content_size is 0 if unspecified */
  unsigned checksum_size;
} frame_header;

static frame_header read_frame_header(occ_parser *parser, uint64_t offset) {
  static const uint8_t DICTIONARY_BYTES[] = {0, 1, 2, 4}, CONTENT_SIZE_BYTES[] = {0, 2, 4, 8};
  occ_cursor bytes = occ_load_up_to(parser, offset, MAX_HEADER_BYTES);
  uint8_t flags = occ_peek_u8(bytes, FLAGS_OFFSET);
  bool has_window = !(flags & SINGLE_SEGMENT);
  unsigned size_offset = FLAGS_OFFSET + 1 + has_window + DICTIONARY_BYTES[flags & 3];
  unsigned width = flags >> 6 ? CONTENT_SIZE_BYTES[flags >> 6] : !has_window;
  return (frame_header){.size = size_offset + width,
                        .content_size =
                            occ_read_uint(&bytes, size_offset, width) + (width == 2 ? 256 : 0),
                        .checksum_size = flags & HAS_CHECKSUM ? 4 : 0};
}

uint64_t occ_measure_zstd_frame(occ_parser *parser, uint64_t offset) {
  enum { LAST_BLOCK = 1, RLE_BLOCK = 1 };
  frame_header frame = read_frame_header(parser, offset);
  uint64_t size = frame.size;
  for (uint64_t block = 0; !(block & LAST_BLOCK);) {
    occ_cursor header = occ_load_bytes(parser, offset + size, 3);
    block = occ_read_uint(&header, 0, 3);
    if (!block) return 0;
    size += 3 + ((block >> 1 & 3) == RLE_BLOCK ? 1 : block >> 3);
  }
  return size + frame.checksum_size;
}

uint64_t occ_read_zstd_image(occ_parser *parser, uint64_t offset) {
  occ_part image = {.kind = OCC_PART_IMAGE,
                    .offset = offset,
                    .size = occ_measure_zstd_frame(parser, offset),
                    .codec = OCC_CODEC_ZSTD,
                    .expanded_size = read_frame_header(parser, offset).content_size};
  if (image.size && occ_has_valid_ratio(image) && occ_add_part(parser, image)) return image.size;
  occ_report_corrupt(parser, "compressed image", offset);
  return 0;
}
