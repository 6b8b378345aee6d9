/* A device with changed limits, then every public function on a generated kernel. */
#include "../c/core/properties.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The fuzzer keeps an input only if it ends the process. */
void check_equal(int64_t actual, int64_t expected, const char *expression, const char *file,
                 int line) {
  if (actual == expected) return;
  (void)fprintf(stderr, "%s:%d: %s is %" PRId64 ", not %" PRId64 "\n", file, line, expression,
                actual, expected);
  abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  check_properties(&(byte_stream){bytes, bytes + size}, 8);
  return 0;
}
