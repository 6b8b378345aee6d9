/* The results of NVIDIA's header and of ptxas. */
#include "vectors.h"

TEST(nvidia_occupancy_matches_the_header) {
  vectors file;
  for (open_vectors(&file, "nvidia/occupancy", 12000); read_next_row(&file);) {
    const occ_device *device = get_row_device(&file);
    occ_kernel kernel = create_row_kernel(&file);
    occ_result result = compute_result(device, &kernel);
    CHECK_EQUAL(result.runtime_blocks_per_sm, get_number(&file, "blocks_per_sm"));
    CHECK_EQUAL(result.limits[OCC_LIMITER_WARPS], get_number(&file, "limit_warps"));
    CHECK_EQUAL(result.limits[OCC_LIMITER_REGISTERS], get_number(&file, "limit_registers"));
    CHECK_EQUAL(result.limits[OCC_LIMITER_BLOCKS_PER_SM], get_number(&file, "limit_blocks"));
    CHECK_EQUAL(result.limits[OCC_LIMITER_BARRIERS], get_number(&file, "limit_barriers"));
    CHECK_EQUAL(result.allocated_registers, get_number(&file, "allocated_registers"));
    CHECK_EQUAL(result.allocated_shared, get_number(&file, "allocated_shared"));
    if (device->carveout_rule == OCC_CARVEOUT_PERCENT_MEASURED && kernel.carveout != OCC_NONE) {
      CHECK(result.blocks_per_sm >= result.runtime_blocks_per_sm);
      continue;
    }
    CHECK_EQUAL(result.blocks_per_sm, result.runtime_blocks_per_sm);
    CHECK_EQUAL(result.limits[OCC_LIMITER_SHARED_MEMORY], get_number(&file, "limit_shared"));
  }
}

TEST(best_block_size_matches_the_header) {
  vectors file;
  for (open_vectors(&file, "nvidia/best-block-size", 4000); read_next_row(&file);) {
    occ_kernel kernel = create_row_kernel(&file);
    kernel.block_size[0] = OCC_NONE; /* Here that column is the expected result. */
    occ_best_size best;
    CHECK_EQUAL(occ_max_occupancy_block_size(get_row_device(&file), &kernel, &best), OCC_STATUS_OK);
    CHECK_EQUAL(best.block_size, get_number(&file, "block_size"));
    CHECK_EQUAL(best.blocks_per_sm, get_number(&file, "blocks_per_sm"));
  }
}

TEST(available_shared_is_the_maximum_that_the_header_accepts) {
  vectors file;
  for (open_vectors(&file, "nvidia/available-shared", 4000); read_next_row(&file);) {
    occ_kernel kernel = create_row_kernel(&file);
    int64_t bytes = 0;
    CHECK_EQUAL(
        occ_available_shared(get_row_device(&file), &kernel, get_number(&file, "blocks"), &bytes),
        OCC_STATUS_OK);
    CHECK_EQUAL(bytes, get_number(&file, "available_shared"));
  }
}

TEST(register_cap_matches_ptxas) {
  vectors file;
  for (open_vectors(&file, "nvidia/launch-bounds", 2310); read_next_row(&file);) {
    int64_t threads = get_number(&file, "max_threads"), blocks = get_number(&file, "min_blocks");
    occ_register_cap cap;
    CHECK_EQUAL(occ_launch_bounds_cap(get_row_device(&file), threads, blocks, &cap), OCC_STATUS_OK);
    CHECK_EQUAL(cap.registers, get_number(&file, "register_cap"));
    CHECK_EQUAL(cap.honoured, get_number(&file, "min_blocks_honoured"));
    if (!cap.honoured) continue;

    occ_kernel kernel = create_kernel(threads, OCC_NONE, 0);
    int64_t budget = 0;
    CHECK_EQUAL(occ_register_budget(get_row_device(&file), &kernel, blocks, &budget),
                OCC_STATUS_OK);
    CHECK_EQUAL(budget, get_number(&file, "registers_used"));
  }
}

/* The cases of OptiRS's documentation, with NVIDIA's result where OptiRS's is too high. */
TEST(limiters_tie_in_order) {
  enum {
    THREADS = 1 << OCC_LIMITER_THREADS_PER_BLOCK,
    WARPS = 1 << OCC_LIMITER_WARPS,
    REGISTERS = 1 << OCC_LIMITER_REGISTERS,
    SHARED = 1 << OCC_LIMITER_SHARED_MEMORY,
    BLOCKS = 1 << OCC_LIMITER_BLOCKS_PER_SM,
  };
  static const struct {
    const char *arch;
    int threads, registers, shared, blocks, limiters;
  } cases[] = {
      {"8.0", 256, 32, 0, 8, WARPS | REGISTERS}, {"8.0", 256, 64, 0, 4, REGISTERS},
      {"8.0", 128, 16, 49152, 3, SHARED},        {"8.0", 32, 0, 0, 32, BLOCKS},
      {"8.0", 2048, 32, 0, 0, THREADS | WARPS},  {"8.0", 1024, 65, 0, 0, REGISTERS},
      {"8.0", 96, 33, 0, 16, REGISTERS},         {"8.0", 128, 64, 20992, 7, SHARED},
      {"8.0", 672, 96, 0, 0, REGISTERS},         {"8.9", 32, 16, 0, 24, BLOCKS},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    occ_device device = find_device(cases[i].arch);
    occ_kernel kernel = create_kernel(cases[i].threads, cases[i].registers, cases[i].shared);
    occ_result result = compute_result(&device, &kernel);
    CHECK_EQUAL(result.blocks_per_sm, cases[i].blocks);
    CHECK_EQUAL(result.limiters, cases[i].limiters);
  }
}
