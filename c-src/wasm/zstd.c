/* The reference zstd decoder, whose source wasm-build.sh provides, and its exports. */

/* zstd supports being built as one unit. */
#include <common/entropy_common.c>
#include <common/error_private.c>
#include <common/fse_decompress.c>
#include <common/zstd_common.c>
#include <decompress/huf_decompress.c>
#include <decompress/zstd_ddict.c>
#include <decompress/zstd_decompress.c>
#include <decompress/zstd_decompress_block.c>

#include <stdbool.h>

#define EXPORT(name) __attribute__((export_name(#name)))

/* The maximum window of a 32-bit decoder, as from zstd --long=30. */
enum { MAX_WINDOW_LOG = 30 };

/* An instance decodes one frame or one stream at a time. */
static ZSTD_DCtx *decoder;

/* Creates the decoder, before any other call. Returns false if out of memory. */
EXPORT(startZstd) bool start_zstd(void) {
  if (!decoder) decoder = ZSTD_createDCtx();
  if (decoder) ZSTD_DCtx_setParameter(decoder, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
  return decoder;
}

/* Returns false unless the frame decompresses to exactly `out_size` bytes. */
EXPORT(decodeZstd) bool decode_zstd(const void *frame, size_t size, void *out, size_t out_size) {
  return ZSTD_decompressDCtx(decoder, out, out_size, frame, size) == out_size;
}

/* Advances both buffers. Returns 0 at the end of a frame, 1 inside one, and -1 if it is corrupt. */
EXPORT(streamZstd) int stream_zstd(ZSTD_inBuffer *in, ZSTD_outBuffer *out) {
  size_t result = ZSTD_decompressStream(decoder, out, in);
  return ZSTD_isError(result) ? -1 : result != 0;
}
