/* Extreme inputs under the sanitizers, and agreement between the entry points. */
#include "properties.h"

#include "vectors.h"

/* Returns the number of cases that were valid, and so fully checked. */
static int check_seeded_cases(uint64_t state, int case_count, int max_changed_limits) {
  static char context[32];
  check_context = context;
  int valid = 0;
  for (int case_index = 0; case_index < case_count; case_index++) {
    uint8_t bytes[256];
    for (size_t i = 0; i < sizeof bytes; i++) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      bytes[i] = (uint8_t)(state >> 56);
    }
    (void)snprintf(context, sizeof context, "draw %d", case_index);
    valid += check_properties(&(byte_stream){bytes, bytes + sizeof bytes}, max_changed_limits);
  }
  return valid;
}

TEST(properties_hold_on_the_catalogue) {
  CHECK(check_seeded_cases(1, 8000, 0) > 2000);
}

TEST(properties_hold_on_custom_devices) {
  CHECK(check_seeded_cases(2, 8000, 3) > 1000);
}

TEST(the_maximum_of_every_key_causes_no_overflow) {
  for (int entry = occ_product_count(); entry < occ_catalogue_count(); entry++) {
    occ_device device;
    CHECK_EQUAL(occ_device_at(entry, &device), OCC_STATUS_OK);
    occ_kernel kernel = create_kernel(OCC_MAX_COUNT, OCC_NONE, OCC_NONE);
    kernel.block_size[1] = kernel.block_size[2] = OCC_MAX_COUNT;
    for (occ_key key = OCC_KEY_REGISTERS; key < OCC_KEY_COUNT; key++) {
      occ_kernel_set(&kernel, key, OCC_MAX_COUNT + 1);
      CHECK_EQUAL(occ_invalid_key(&device, &kernel), key);
      occ_kernel_set(&kernel, key, OCC_MAX_COUNT);
      if (occ_invalid_key(&device, &kernel) != OCC_NONE) occ_kernel_set(&kernel, key, OCC_NONE);
      occ_result result = compute_result(&device, &kernel);
      CHECK_EQUAL(result.blocks_per_sm, 0);
      check_result(&device, &kernel, &result);
      check_advice(&device, &kernel, &result);
    }
  }
}

TEST(single_curve_batch_and_grid_agree_on_every_block_size_and_register_count) {
  enum { SIZES = 1024, REGISTERS = 256 };
  static int32_t sequence[SIZES];
  static uint8_t grid[REGISTERS][SIZES], scratch[REGISTERS * SIZES], batch[SIZES], limiters[SIZES];
  static occ_point curve[OCC_MAX_POINTS];
  for (int i = 0; i < SIZES; i++) sequence[i] = i + 1;
  const occ_series axes[] = {{OCC_KEY_REGISTERS, sequence, REGISTERS},
                             {OCC_KEY_BLOCK_SIZE, sequence, SIZES}};
  static const char *const names[] = {"sm_60", "sm_90", "gfx942", "gfx1100", "xe-hpc"};
  for (size_t n = 0; n < sizeof names / sizeof *names; n++) {
    occ_device device = find_device(check_context = names[n]);
    occ_kernel kernel = create_kernel(1, OCC_NONE, 3000);
    kernel.dynamic_shared_per_thread = 20;
    CHECK_EQUAL(occ_grid(&device, &kernel, axes, 2, grid[0], scratch), OCC_STATUS_OK);
    for (kernel.registers = 1; kernel.registers <= REGISTERS; kernel.registers++) {
      size_t count = 0, point = 0;
      CHECK_EQUAL(occ_batch(&device, &kernel, &axes[1], 1, batch, limiters), OCC_STATUS_OK);
      CHECK_EQUAL(occ_curve(&device, &kernel, OCC_KEY_BLOCK_SIZE, curve, OCC_MAX_POINTS, &count),
                  OCC_STATUS_OK);
      for (int i = 0; i < SIZES; i++) {
        occ_result single = compute_result_with(&device, kernel, OCC_KEY_BLOCK_SIZE, sequence[i]);
        point += point + 1 < count && curve[point + 1].value == sequence[i];
        CHECK_EQUAL(grid[kernel.registers - 1][i], single.blocks_per_sm);
        CHECK_EQUAL(batch[i], single.blocks_per_sm);
        CHECK_EQUAL(limiters[i], single.limiters);
        CHECK_EQUAL(curve[point].blocks_per_sm, single.blocks_per_sm);
        CHECK_EQUAL(curve[point].limiters, single.limiters);
      }
    }
  }
}
