/* The results of Intel's calculator, and Xe3, which it does not cover. */
#include "vectors.h"

TEST(intel_groups_match_the_vectors) {
  vectors file;
  for (open_vectors(&file, "intel/occupancy", 1500); read_next_row(&file);) {
    occ_kernel kernel = create_kernel(get_number(&file, "work_group_size"), OCC_NONE,
                                      get_number(&file, "slm_bytes"));
    kernel.sub_group_size = get_number(&file, "sub_group_size");
    kernel.grf_mode = get_number(&file, "grf");
    kernel.barriers = get_number(&file, "uses_barrier");
    CHECK_EQUAL(compute_result(get_row_device(&file), &kernel).blocks_per_sm,
                get_number(&file, "spec_groups_per_core"));
  }
}

TEST(xe3_rounds_registers_up_to_a_mode) {
  static const struct {
    int threads, grf, slm, groups, percent;
  } cases[] = {
      {256, 96, 0, 5, 100},    {256, 128, 0, 4, 80}, {256, 192, 0, 2, 40},
      {256, 96, 40000, 4, 80}, {1024, 160, 0, 0, 0}, {256, 97, 0, 4, 80},
  };
  occ_device device = find_device("xe3-lpg");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    occ_kernel kernel = create_kernel(cases[i].threads, OCC_NONE, cases[i].slm);
    kernel.sub_group_size = 16;
    kernel.grf_mode = cases[i].grf;
    occ_result result = compute_result(&device, &kernel);
    CHECK_EQUAL(result.blocks_per_sm, cases[i].groups);
    CHECK_EQUAL(100 * result.active_warps / result.max_warps, cases[i].percent);
  }
}
