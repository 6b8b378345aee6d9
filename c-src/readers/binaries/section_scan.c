/* Finds the containers and images in a section. Each is skipped by its size, since a magic number
 * can also occur inside one. */
#include "parser.h"

static uint64_t report_spirv(occ_parser *parser, uint64_t offset) {
  occ_emit_diagnostic(parser, OCC_NOTE_SPIRV, NULL, offset);
  return 0;
}

static const struct {
  const char *magic, *name;
  uint64_t (*read)(occ_parser *parser, uint64_t offset);
} CONTAINERS[] = {{"\x50\xED\x55\xBA", "fatbin", occ_read_fatbin},
                  {"__CLANG_OFFLOAD_BUNDLE__", "offload bundle", occ_read_bundle},
                  {"CCOB", "compressed offload bundle", occ_read_compressed_bundle},
                  {"\x10\xFF\x10\xAD", "offload binary", occ_read_offload_binary},
                  /* Other data has these too, so they count only in SYCL sections. */
                  {"\177ELF", "zebin", occ_read_embedded_zebin},
                  {OCC_ARCHIVE_MAGIC, "archive", occ_read_embedded_archive},
                  {OCC_ZSTD_MAGIC, "compressed image", occ_read_zstd_image},
                  {OCC_SPIRV_MAGIC, "SPIR-V", report_spirv}};
enum { COMMON_COUNT = 4, SYCL_COUNT = OCC_ARRAY_LENGTH(CONTAINERS), MAX_MAGIC_BYTES = 24 };

/* The next container is usually close, so the search window starts small. In bytes. */
enum { MIN_WINDOW = 256, MAX_WINDOW = 1 << 17, BLOCK_BYTES = 64 };

/* Returns the index in CONTAINERS of the magic number at `bytes`, or `kind_count` if none. */
static size_t match_container(occ_cursor bytes, size_t kind_count) {
  size_t i = 0;
  while (i < kind_count && !occ_starts_with(bytes, CONTAINERS[i].magic)) i++;
  return i;
}

bool occ_is_gpu_container(occ_cursor head) {
  return match_container(head, COMMON_COUNT) < COMMON_COUNT;
}

/* Tests two bytes of each common magic number at every offset of a block. The loop vectorizes. */
static bool may_contain_magic(occ_cursor bytes) {
  if (bytes.size < BLOCK_BYTES + 3) return true;
  uint8_t found = 0;
  for (size_t i = 0; i < BLOCK_BYTES; i++) {
    uint8_t first = bytes.bytes[i], fourth = bytes.bytes[i + 3];
    found |= (uint8_t)(((first == 0x50) & (fourth == 0xBA)) | ((first == '_') & (fourth == 'L')) |
                       ((first == 'C') & (fourth == 'B')) | ((first == 0x10) & (fourth == 0xAD)));
  }
  return found;
}

/* Returns the first offset in [start, end) with a magic number, or `end`. */
static size_t find_magic(occ_cursor window, size_t start, size_t end, size_t kind_count) {
  for (size_t block = start; block < end; block += BLOCK_BYTES) {
    if (kind_count == COMMON_COUNT && !may_contain_magic(occ_slice_from(window, block))) continue;
    for (size_t i = block; i < block + BLOCK_BYTES && i < end; i++)
      if (match_container(occ_slice_from(window, i), kind_count) < kind_count) return i;
  }
  return end;
}

static bool is_padding(occ_cursor bytes) {
  for (size_t i = 0; i < bytes.size; i++)
    if (occ_peek_u8(bytes, i)) return false;
  return true;
}

/* Reads the containers that start in the first `end` bytes of `window`. Returns the next offset. */
static uint64_t read_window(occ_parser *parser, uint64_t offset, occ_cursor window, size_t end,
                            bool *is_strict) {
  size_t kind_count = parser->part.kind == OCC_PART_SYCL ? SYCL_COUNT : COMMON_COUNT;
  uint64_t position = 0;
  while (position < end) {
    size_t found = find_magic(window, (size_t)position, end, kind_count);
    if (*is_strict && !is_padding(occ_slice(window, position, found - position))) {
      occ_report_corrupt(parser, "GPU code section", offset + position);
      *is_strict = false;
    }
    if (found == end) return offset + end;
    size_t kind = match_container(occ_slice_from(window, found), kind_count);
    uint64_t size = CONTAINERS[kind].read(parser, offset + found);
    if (!size && *is_strict) {
      occ_report_corrupt(parser, CONTAINERS[kind].name, offset + found);
      *is_strict = false;
    }
    position = found + (size ? size : 1);
  }
  return offset + position;
}

void occ_scan_section(occ_parser *parser) {
  /* In data sections, and after corruption, bytes that are not a valid container are skipped. */
  bool is_strict = parser->part.kind == OCC_PART_SECTION;
  uint64_t offset = 0, window_size = MIN_WINDOW;
  while (offset < parser->part.size && offset < OCC_BYTES_PER_CALL) {
    occ_cursor window = occ_load_up_to(parser, offset, window_size + MAX_MAGIC_BYTES);
    if (window.failed) {
      occ_report_corrupt(parser, "section", offset);
      return;
    }
    uint64_t next =
        read_window(parser, offset, window, (size_t)occ_min(window_size, window.size), &is_strict);
    window_size = next > offset + window_size ? MIN_WINDOW : occ_min(window_size * 8, MAX_WINDOW);
    offset = next;
  }
  bool is_corrupt = parser->part.kind == OCC_PART_SECTION && !is_strict;
  occ_add_remainder(parser, is_corrupt ? OCC_PART_DATA : (occ_part_kind)parser->part.kind, offset);
}
