/* The caller's side of the readers' API, for the tests and the fuzzers. */
#ifndef HARNESS_H
#define HARNESS_H

#include "../../../c-src/gpu_occupancy_readers.h"

/* Reads a log in chunks of `chunk_size` bytes. */
occ_read_status feed_log(occ_reader *reader, const uint8_t *bytes, size_t size, size_t chunk_size);

/* Reads a binary and every part in it. With `fails_once`, the source fails one request of each
 * part, as an asynchronous one would. */
occ_read_status feed_binary(occ_reader *reader, const uint8_t *bytes, size_t size, bool fails_once);

/* Reads `bytes` as one GPU image. */
occ_read_status feed_image(occ_reader *reader, const uint8_t *bytes, size_t size);

/* Merges, and aborts unless the results are well formed. Returns a digest of them. */
uint64_t merge_and_digest(occ_reader *reader);

/* Reads a binary through occ_read_binary. */
occ_read_status feed_in_memory(occ_reader *reader, const uint8_t *bytes, size_t size);

#endif
