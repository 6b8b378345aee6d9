#include "harness.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Far above any test file, and low enough for a fuzzer's memory limit. */
enum { MAX_DECOMPRESSED_BYTES = 1 << 22 };

typedef struct {
  const uint8_t *bytes;
  size_t size;
  bool fails_once;
  unsigned requests_until_failure; /* 0 for never */
} memory_source;

static bool copy_bytes(void *context, uint64_t offset, size_t size, uint8_t *out) {
  memory_source *source = context;
  if (offset > source->size || size > source->size - offset) abort();
  if (source->requests_until_failure && !--source->requests_until_failure) return false;
  memcpy(out, source->bytes + offset, size);
  return true;
}

/* Loads libzstd at run time, so that the tests build without its development package. */
static size_t decompress_zstd(void *out, size_t out_size, const void *frame, size_t size) {
  static size_t (*decompress)(void *, size_t, const void *, size_t);
  if (!decompress) {
    void *library = dlopen("libzstd.so.1", RTLD_NOW);
    if (!library) library = dlopen("libzstd.1.dylib", RTLD_NOW);
    if (!library) {
      fputs("The readers' tests need zstd's shared library.\n", stderr);
      abort();
    }
    void *symbol = dlsym(library, "ZSTD_decompress");
    memcpy(&decompress, &symbol, sizeof symbol);
  }
  return decompress(out, out_size, frame, size);
}

static occ_read_status read_part(occ_reader *reader, memory_source *file, occ_part part);

static occ_read_status read_zstd(occ_reader *reader, const memory_source *file, occ_part part) {
  uint8_t *bytes = malloc(part.expanded_size);
  memory_source decompressed = {bytes, part.expanded_size, file->fails_once, 0};
  occ_part image = part;
  image.offset = image.codec = image.expanded_size = 0;
  image.size = decompressed.size;
  occ_read_status status = OCC_READ_OK;
  if (decompress_zstd(bytes, decompressed.size, file->bytes + part.offset, part.size) ==
      decompressed.size)
    status = read_part(reader, &decompressed, image);
  free(bytes);
  return status;
}

static occ_read_status read_part(occ_reader *reader, memory_source *file, occ_part part) {
  if (part.offset > file->size || part.size > file->size - part.offset) abort();
  if (part.expanded_size > MAX_DECOMPRESSED_BYTES || part.codec == OCC_CODEC_ZLIB)
    return OCC_READ_OK;
  if (part.codec == OCC_CODEC_ZSTD) return read_zstd(reader, file, part);

  occ_source source = {copy_bytes, file};
  file->requests_until_failure = file->fails_once ? 1 + (unsigned)(part.size % 11) : 0;
  occ_read_status status = occ_read_part(reader, &source, &part);
  if (status == OCC_READ_UNAVAILABLE) status = occ_read_part(reader, &source, &part);

  occ_findings result = occ_reader_findings(reader);
  if (!result.part_count) return status;
  occ_part *children = malloc(result.part_count * sizeof *children);
  memcpy(children, result.parts, result.part_count * sizeof *children);
  for (size_t i = 0; i < result.part_count && !status; i++)
    status = read_part(reader, file, children[i]);
  free(children);
  return status;
}

occ_read_status feed_binary(occ_reader *reader, const uint8_t *bytes, size_t size,
                            bool fails_once) {
  return read_part(reader, &(memory_source){bytes, size, fails_once, 0}, occ_whole_file(size));
}

static bool decompress_image(void *context, occ_codec codec, const uint8_t *bytes, size_t size,
                             uint8_t *out, size_t out_size) {
  (void)context;
  return codec == OCC_CODEC_ZSTD && decompress_zstd(out, out_size, bytes, size) == out_size;
}

occ_read_status feed_in_memory(occ_reader *reader, const uint8_t *bytes, size_t size) {
  occ_binary_options options = occ_default_binary_options();
  options.decompress = decompress_image;
  return occ_read_binary(reader, bytes, size, &options);
}

occ_read_status feed_image(occ_reader *reader, const uint8_t *bytes, size_t size) {
  return read_part(reader, &(memory_source){bytes, size, false, 0},
                   (occ_part){.kind = OCC_PART_IMAGE, .size = size});
}

occ_read_status feed_log(occ_reader *reader, const uint8_t *bytes, size_t size, size_t chunk_size) {
  for (; size > chunk_size; size -= chunk_size, bytes += chunk_size)
    occ_read_log(reader, bytes, chunk_size, false);
  return occ_read_log(reader, bytes, size, true);
}

static uint64_t mix_bytes(uint64_t digest, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    digest = (digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
  return digest;
}

static uint64_t mix_text(uint64_t digest, occ_findings result, uint64_t offset) {
  if (offset == OCC_UNSTATED) return digest + 1;
  if (offset >= result.text_size) abort();
  return mix_bytes(digest, result.text + offset, strlen(result.text + offset));
}

uint64_t merge_and_digest(occ_reader *reader) {
  occ_findings result = occ_reader_findings(reader);
  uint64_t digest = mix_bytes(0, result.gaps, result.device_count * sizeof *result.gaps);
  digest += occ_reader_merge(reader);
  result = occ_reader_findings(reader);
  for (size_t i = 0; i < result.kernel_count; i++) {
    occ_compiled_kernel kernel = result.kernels[i];
    bool has_usage = kernel.registers != OCC_UNSTATED && kernel.static_shared != OCC_UNSTATED;
    if (!has_usage && kernel.origin < OCC_ORIGIN_ZEBIN) abort();
    digest = mix_text(mix_text(digest, result, kernel.name), result, kernel.arch);
    kernel.name = kernel.arch = 0;
    digest = mix_bytes(digest, &kernel, sizeof kernel);
  }
  for (size_t i = 0; i < result.note_count; i++) {
    occ_note note = result.notes[i];
    digest = mix_text(digest, result, note.text);
    note.text = 0;
    digest = mix_bytes(digest, &note, sizeof note);
  }
  return digest;
}
