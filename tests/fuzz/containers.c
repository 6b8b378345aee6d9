/* Host files, archives, fatbins, bundles, SYCL sections and LZ4, with and without retries. */
#include "readers.h"

static void read_binary(occ_reader *reader, const uint8_t *bytes, size_t size, bool with_retries) {
  feed_binary(reader, bytes, size, with_retries);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  return check_modes_agree(read_binary, bytes, size);
}
