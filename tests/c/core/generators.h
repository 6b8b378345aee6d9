/* Generates devices and kernels from a byte stream, biased toward the edge cases of the arithmetic.
 * The tests supply seeded bytes, and the fuzzer its input. */
#ifndef GENERATORS_H
#define GENERATORS_H

#include "../../../c-src/gpu_occupancy.h"

typedef struct {
  const uint8_t *position, *end;
} byte_stream;

/* Returns 0 at the end of the stream. */
static inline int read_byte(byte_stream *stream) {
  return stream->position < stream->end ? *stream->position++ : 0;
}

static inline int generate_below(byte_stream *stream, int bound) {
  int high = read_byte(stream);
  return (high << 8 | read_byte(stream)) % bound;
}

static inline int64_t generate_number(byte_stream *stream) {
  switch (read_byte(stream) % 8) {
  case 0: return OCC_NONE;
  case 1: return read_byte(stream) % 18;
  case 2: return read_byte(stream);
  case 3: return (int64_t)32 * (read_byte(stream) % 34);
  case 4: return generate_below(stream, 1 << 16);
  case 5: return (int64_t)128 * generate_below(stream, 2048);
  default: break;
  }
  int shift = read_byte(stream) % 66;
  if (shift > 62) return shift == 63 ? INT64_MIN : shift == 64 ? INT64_MAX : -2;
  return ((int64_t)1 << shift) + read_byte(stream) % 3 - 1;
}

/* Changes up to `max` fields of a struct, which is an array of int64_t. */
static inline void mutate_fields(byte_stream *stream, void *record, size_t size, int max) {
  for (int changes = read_byte(stream) % (max + 1); changes > 0; changes--) {
    int field = generate_below(stream, (int)(size / sizeof(int64_t)));
    ((int64_t *)record)[field] = generate_number(stream);
  }
}

/* Returns false if the changed limits are invalid. */
static inline bool generate_device(byte_stream *stream, int max_changes, occ_device *device) {
  occ_device base;
  occ_bad_limit invalid_limit;
  occ_device_at(generate_below(stream, occ_catalogue_count()), &base);
  *device = base;
  size_t fixed = offsetof(occ_device, multi_processor_count);
  mutate_fields(stream, (char *)device + fixed, sizeof *device - fixed, max_changes);
  return !occ_settle_device(device, &base, &invalid_limit);
}

static inline occ_kernel generate_kernel(byte_stream *stream) {
  occ_kernel kernel = occ_default_kernel();
  kernel.block_size[0] = 1 + generate_below(stream, 1024) / (1 + read_byte(stream) % 4);
  mutate_fields(stream, &kernel, sizeof kernel, 6);
  return kernel;
}

#endif
