/* Name lookup. For any text, the result has valid entries and a usable device. */
#include "../../c-src/gpu_occupancy.h"

#include <stdlib.h>
#include <string.h>

static void assert_true(bool condition) {
  if (!condition) abort();
}

static bool is_entry(int64_t entry) {
  return entry >= 0 && entry < occ_catalogue_count();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  /* Exactly as long as the name, so that the sanitizer sees a read past its end. */
  char *name = calloc(size + 1, 1);
  assert_true(name);
  memcpy(name, bytes, size);
  occ_device device;
  occ_matches matches;
  occ_status status = occ_find_device(name, &device, &matches);
  free(name);

  assert_true(matches.suggestion == OCC_NONE || is_entry(matches.suggestion));
  assert_true((status == OCC_STATUS_UNKNOWN_DEVICE) == (matches.entries[0] == OCC_NONE));
  for (const int64_t *entry = matches.entries; *entry != OCC_NONE; entry++)
    assert_true(is_entry(*entry));
  if (status) return 0;

  occ_device resolved = device;
  occ_bad_limit invalid_limit;
  assert_true(is_entry(device.entry) && !occ_settle_device(&resolved, &device, &invalid_limit));
  occ_kernel kernel = occ_default_kernel();
  kernel.block_size[0] = 64;
  occ_result result;
  assert_true(!occ_occupancy(&device, &kernel, &result) && result.blocks_per_sm > 0);
  return 0;
}
