/* Cubins, AMD code objects and zebins, which the fuzzer would seldom reach through compression. */
#include "readers.h"

static void read_image(occ_reader *reader, const uint8_t *bytes, size_t size, bool is_alternate) {
  (void)is_alternate;
  feed_image(reader, bytes, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  digest_input(read_image, bytes, size, false);
  return 0;
}
