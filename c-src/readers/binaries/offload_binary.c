/* LLVM's offload binary, as in .llvm.offloading: OpenMP's device code, and that of clang's CUDA and
 * HIP under the new driver. It holds bitcode in some objects, and finished code in others. */
#include "parser.h"

enum { HEADER_BYTES = 32, ENTRY_BYTES = 40, MAX_ENTRIES = 1024, PTX = 5 };

uint64_t occ_read_offload_binary(occ_parser *parser, uint64_t offset) {
  occ_cursor header = occ_load_bytes(parser, offset, HEADER_BYTES);
  uint32_t version = occ_read_u32(&header, 4);
  uint64_t size = occ_read_u64(&header, 8), entries_offset = occ_read_u64(&header, 16);
  /* Version 1 has a single entry, and stores its size instead of a count. */
  uint64_t count = version == 1 ? 1 : occ_read_u64(&header, 24);
  if (version < 1 || version > 2 || count > MAX_ENTRIES || size < HEADER_BYTES ||
      !occ_is_in_bounds(offset, size, parser->part.size) ||
      !occ_is_in_bounds(entries_offset, count * ENTRY_BYTES, size))
    return 0;
  occ_cursor entries = occ_load_bytes(parser, offset + entries_offset, count * ENTRY_BYTES);
  while (entries.size) {
    occ_cursor entry = occ_take_bytes(&entries, ENTRY_BYTES);
    uint64_t start = occ_read_u64(&entry, 24);
    occ_part image = {
        .kind = OCC_PART_FILE, .offset = offset + start, .size = occ_read_u64(&entry, 32)};
    if (occ_read_u16(&entry, 0) == PTX)
      occ_emit_diagnostic(parser, OCC_NOTE_PTX, NULL, offset);
    else if (!occ_is_in_bounds(start, image.size, size) || !occ_add_part(parser, image))
      occ_report_corrupt(parser, "offload binary", offset);
  }
  return size;
}
