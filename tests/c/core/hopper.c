/* The residency that was measured on an H200. */
#include "vectors.h"

static bool can_launch(const occ_device *device, const occ_kernel *kernel) {
  occ_launch launch = occ_default_launch();
  launch.non_portable_cluster = 1;
  occ_problem problems[OCC_MAX_PROBLEMS];
  size_t count = 0;
  CHECK_EQUAL(occ_check_launch(device, kernel, &launch, problems, &count), OCC_STATUS_OK);
  return !count;
}

TEST(residency_matches_the_measurements) {
  occ_device h200 = find_device("H200 SXM");
  vectors file;
  for (open_vectors(&file, "hopper/residency", 12000); read_next_row(&file);) {
    occ_kernel kernel = create_row_kernel(&file);
    occ_result result = compute_result(&h200, &kernel);
    CHECK_EQUAL(result.blocks_per_sm, get_number(&file, "measured_min"));
    CHECK_EQUAL(result.blocks_per_sm, get_number(&file, "measured_max"));
    CHECK_EQUAL(result.runtime_blocks_per_sm, get_number(&file, "runtime_blocks_per_sm"));
    CHECK_EQUAL(can_launch(&h200, &kernel), !*get_cell(&file, "launch_error"));
  }
}

TEST(clusters_match_the_measurements) {
  occ_device h200 = find_device("H200 SXM");
  vectors file;
  for (open_vectors(&file, "hopper/clusters", 2627); read_next_row(&file);) {
    occ_kernel kernel = create_row_kernel(&file);
    occ_launch launch = occ_default_launch();
    launch.grid[0] = kernel.cluster_size[0];
    occ_split split;
    occ_plan plan;
    CHECK_EQUAL(occ_plan_launch(&h200, &kernel, &launch, &split, &plan), OCC_STATUS_OK);
    CHECK_EQUAL(plan.max_clusters, get_number(&file, "measured_clusters"));
    CHECK_EQUAL(plan.runtime_max_clusters, get_number(&file, "runtime_max_clusters"));
    CHECK(!plan.clusters_are_upper_bound);
    CHECK_EQUAL(compute_result(&h200, &kernel).runtime_blocks_per_sm,
                get_number(&file, "runtime_blocks_per_sm"));
    CHECK_EQUAL(can_launch(&h200, &kernel), !*get_cell(&file, "launch_error"));
  }
}

TEST(more_shared_memory_can_fit_more_blocks_under_a_carveout) {
  occ_device device = find_device("sm_90");
  occ_kernel kernel = create_kernel(128, OCC_NONE, 5504);
  kernel.carveout = 25;
  CHECK_EQUAL(compute_result(&device, &kernel).blocks_per_sm, 10);
  kernel.static_shared = 5632;
  CHECK_EQUAL(compute_result(&device, &kernel).blocks_per_sm, 15);
}
