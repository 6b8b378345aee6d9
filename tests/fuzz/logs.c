/* Every log format. The chunk size must not change the results. */
#include "readers.h"

static void read_log(occ_reader *reader, const uint8_t *bytes, size_t size, bool in_chunks) {
  feed_log(reader, bytes, size, in_chunks ? 1 + size % 97 : SIZE_MAX);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  return check_modes_agree(read_log, bytes, size);
}
