/* occ_read_binary: reads every part of a binary that is entirely in memory. */
#include "../reader.h"

typedef struct {
  occ_reader *reader;
  const occ_binary_options *options;
  occ_memory_range range;
  bool is_decompressed;
} memory_source;

bool occ_copy_from_memory(void *context, uint64_t offset, size_t size, uint8_t *out) {
  const occ_memory_range *range = context;
  memcpy(out, range->bytes + (offset - range->start), size);
  return true;
}

static void read_parts(memory_source *file, occ_part root);

static void add_diagnostic(const memory_source *file, occ_note_kind kind, const char *text,
                           occ_part part) {
  occ_add_diagnostic(file->reader, kind, occ_intern_string(file->reader, text), part.offset);
}

static void read_compressed_part(const memory_source *file, occ_part part) {
  const occ_binary_options *options = file->options;
  if (!options->decompress) {
    add_diagnostic(file, OCC_NOTE_UNSUPPORTED, "compressed image without a decompressor", part);
    return;
  }
  if (file->is_decompressed) {
    occ_reader_fail(file->reader, OCC_READ_NESTED_TOO_DEEPLY);
    return;
  }
  size_t size = (size_t)part.expanded_size;
  uint8_t *bytes = malloc(size);
  if (!occ_check_alloc(file->reader, bytes)) return;
  if (options->decompress(options->context, (occ_codec)part.codec, file->range.bytes + part.offset,
                          (size_t)part.size, bytes, size)) {
    memory_source decompressed = {file->reader, options, {bytes, part.offset}, true};
    part.size = size;
    part.codec = OCC_CODEC_NONE;
    part.expanded_size = 0;
    read_parts(&decompressed, part);
  } else {
    add_diagnostic(file, OCC_NOTE_DAMAGED, "compressed image", part);
  }
  free(bytes);
}

static void read_parts(memory_source *file, occ_part root) {
  occ_reader *reader = file->reader;
  occ_buffer pending = {0}; /* a stack of occ_part */
  OCC_PUSH(reader, &pending, root);
  while (pending.size && !reader->status) {
    pending.size -= sizeof(occ_part);
    occ_part part = OCC_ITEMS(occ_part, pending)[OCC_ITEM_COUNT(occ_part, pending)];
    if (part.codec == OCC_CODEC_ZSTD || part.codec == OCC_CODEC_ZLIB) {
      read_compressed_part(file, part);
      continue;
    }
    occ_read_part(reader, &(occ_source){occ_copy_from_memory, &file->range}, &part);
    for (size_t i = OCC_ITEM_COUNT(occ_part, reader->parts); i-- > 0;)
      OCC_PUSH(reader, &pending, OCC_ITEMS(occ_part, reader->parts)[i]);
  }
  occ_buffer_free(&pending);
}

occ_binary_options occ_default_binary_options(void) {
  return (occ_binary_options){NULL, NULL};
}

occ_read_status occ_read_binary(occ_reader *reader, const uint8_t *bytes, size_t size,
                                const occ_binary_options *options) {
  memory_source file = {.reader = reader, .options = options, .range.bytes = bytes};
  read_parts(&file, occ_whole_file(size));
  return reader->status;
}
