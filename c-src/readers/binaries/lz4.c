/* The LZ4 block format: runs of literal bytes, each followed by a copy of earlier output. */
#include "parser.h"

/* Copies are rounded up to CHUNK_BYTES wherever the buffers have capacity for the overrun. */
enum { CHUNK_BYTES = 16, MIN_MATCH = 4, EXTENDED_LENGTH = 15 };

static size_t take_length(occ_cursor *block, size_t length) {
  if (length < EXTENDED_LENGTH) return length;
  for (uint8_t byte = UINT8_MAX; byte == UINT8_MAX && length <= OCC_MAX_IMAGE_BYTES; length += byte)
    byte = occ_peek_u8(occ_take_bytes(block, 1), 0);
  return length;
}

static void copy_chunks(uint8_t *to, const uint8_t *from, size_t length) {
  size_t copied = 0;
  do memcpy(to + copied, from + copied, CHUNK_BYTES);
  while ((copied += CHUNK_BYTES) < length);
}

static void copy_match(uint8_t *to, size_t distance, size_t length, size_t capacity) {
  const uint8_t *from = to - distance;
  size_t copied = 0;
  if (distance < CHUNK_BYTES) {
    /* A short match is periodic, so after one period it can be copied from a chunk's distance. */
    size_t period = (size_t)occ_align_up(CHUNK_BYTES, distance);
    for (; copied < length && copied < period; copied++) to[copied] = from[copied];
    if (copied == length) return;
    distance = period;
  }
  if (capacity - length >= CHUNK_BYTES)
    copy_chunks(to + copied, to + copied - distance, length - copied);
  else
    for (; copied < length; copied++) to[copied] = from[copied];
}

bool occ_decode_lz4(occ_cursor block, uint8_t *out, size_t out_size) {
  size_t written = 0;
  for (;;) {
    uint8_t token = occ_peek_u8(occ_take_bytes(&block, 1), 0);
    size_t length = take_length(&block, token >> 4);
    occ_cursor literals = occ_take_bytes(&block, length);
    if (literals.failed || length > out_size - written) return false;
    if (block.size >= CHUNK_BYTES && out_size - written - length >= CHUNK_BYTES)
      copy_chunks(out + written, literals.bytes, length);
    else
      memcpy(out + written, literals.bytes, length);
    written += length;
    if (written == out_size) return true;

    size_t distance = occ_read_u16(&block, 0);
    occ_take_bytes(&block, 2);
    length = take_length(&block, token & EXTENDED_LENGTH) + MIN_MATCH;
    if (block.failed || !distance || distance > written || length > out_size - written)
      return false;
    copy_match(out + written, distance, length, out_size - written);
    written += length;
  }
}
