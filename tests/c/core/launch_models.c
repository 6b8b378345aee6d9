/* The worked examples of the launch models. */
#include "vectors.h"

#include <string.h>

TEST(the_estimate_counts_warps_in_64_bits) {
  static const struct {
    int64_t groups, threads, limit, warp, active, max, stalled;
  } cases[] = {
      {2, 64, 32, 32, 4, 32, 0},
      {3, 100, 40, 64, 6, 40, 0},
      {100, 1024, 64, 32, 64, 64, 3136},
      {4, 0, 64, 32, 0, 64, 0},
      {2, 5, 64, 0, 10, 64, 0},
      {4, 256, 0, 32, 0, 1, 32},
      {1, 4096, 64, 32, 64, 64, 64},
      {1 << 27, 1024, 64, 32, 64, 64, (1LL << 32) - 64},
      {1, UINT32_MAX, 64, 32, 64, 64, (1 << 27) - 64},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    occ_estimate estimate;
    CHECK_EQUAL(occ_estimate_occupancy(cases[i].groups, cases[i].threads, cases[i].limit,
                                       cases[i].warp, &estimate),
                OCC_STATUS_OK);
    CHECK_EQUAL(estimate.active_warps, cases[i].active);
    CHECK_EQUAL(estimate.max_warps, cases[i].max);
    CHECK_EQUAL(estimate.stalled_warps, cases[i].stalled);
  }
}

TEST(a_persistent_grid_is_units_times_depth) {
  static const struct {
    const char *device;
    int floor, depth, blocks, threads, failed_rules;
  } cases[] = {
      {NULL, OCC_NONE, OCC_NONE, 240, 61440, 0},
      {"MI50 32GB", 3, 3, 180, 46080, 0},
      {"H100 SXM", 1, 4, 528, 135168, 0},
      {"MI300X", 3, 4, 1216, 311296, 0},
      {NULL, 5, 4, 240, 61440, 1 << OCC_RULE_RESIDENT_COVERS_FLOOR},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    occ_persistent grid;
    memset(&grid, OCC_NONE, sizeof grid);
    grid.min_blocks = cases[i].floor;
    grid.resident_blocks = cases[i].depth;
    occ_device device;
    if (cases[i].device) device = find_device(cases[i].device);
    CHECK_EQUAL(occ_persistent_grid(cases[i].device ? &device : NULL, NULL, &grid), OCC_STATUS_OK);
    CHECK_EQUAL(grid.grid_blocks, cases[i].blocks);
    CHECK_EQUAL(grid.grid_threads, cases[i].threads);
    CHECK_EQUAL(grid.failed_rules, cases[i].failed_rules);
  }
}

TEST(segment_launch_sizes_match_tnl) {
  enum { TRAVERSE, REDUCE, REJECTED = 0 };
  static const struct {
    int format, operation, mapping, threads, row_major, begin, end, blocks, block_size;
  } cases[] = {
      {OCC_FORMAT_CSR, REDUCE, OCC_MAPPING_DEFAULT, 1, 0, 0, 1000, 125, 256},
      {OCC_FORMAT_CSR, TRAVERSE, OCC_MAPPING_UNIFORM, 4, 0, 0, 1000, 32, 128},
      {OCC_FORMAT_CSR, REDUCE, OCC_MAPPING_UNIFORM, 4, 0, 0, 1000, 16, 256},
      {OCC_FORMAT_CSR, TRAVERSE, OCC_MAPPING_TIERED, 8, 0, 0, 1000, 32, 256},
      {OCC_FORMAT_ELLPACK, REDUCE, OCC_MAPPING_UNIFORM, 64, 1, 0, 1000, REJECTED, 0},
      {OCC_FORMAT_ELLPACK, REDUCE, OCC_MAPPING_UNIFORM, 64, 0, 0, 1000, 4, 256},
      {OCC_FORMAT_SLICED_ELLPACK, REDUCE, OCC_MAPPING_UNIFORM, 4, 0, 30, 70, 2, 256},
      {OCC_FORMAT_SLICED_ELLPACK, REDUCE, OCC_MAPPING_UNIFORM, 16, 0, 30, 70, REJECTED, 0},
      {OCC_FORMAT_SLICED_ELLPACK, TRAVERSE, OCC_MAPPING_PER_ELEMENT, 8, 0, 0, 1000, 32, 256},
      {OCC_FORMAT_SLICED_ELLPACK, TRAVERSE, OCC_MAPPING_PER_ELEMENT, 16, 0, 0, 1000, REJECTED, 0},
  };
  occ_device device = find_device("sm_80");
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    occ_segments request;
    memset(&request, OCC_NONE, sizeof request);
    request.format = cases[i].format;
    request.reduce = cases[i].operation;
    request.mapping = cases[i].mapping;
    request.threads_per_segment = cases[i].threads;
    request.row_major = cases[i].row_major;
    request.range_begin = cases[i].begin;
    request.range_end = cases[i].end;
    request.block_size = 128;
    occ_segment_plan plan;
    occ_split split;
    occ_status status = occ_segment_launch(&device, &request, &plan, &split);
    CHECK_EQUAL(status, cases[i].blocks == REJECTED ? OCC_STATUS_UNSUPPORTED : OCC_STATUS_OK);
    if (status) continue;
    CHECK_EQUAL(split.blocks, cases[i].blocks);
    CHECK_EQUAL(plan.block_size, cases[i].block_size);
  }
}

TEST(a_split_leaves_no_empty_grid) {
  const int64_t full = 256LL * INT32_MAX;
  const struct {
    const char *device;
    int64_t threads, launches, last_grid;
  } cases[] = {
      {"A30", 1LL << 32, 1, 16777216}, {"A30", full, 1, INT32_MAX}, {"A30", full + 1, 2, 1},
      {"MI210", 1LL << 32, 2, 1},      {"MI210", full, 129, 127},   {"MI210", full + 1, 129, 128},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    occ_device device = find_device(cases[i].device);
    occ_kernel kernel = create_kernel(256, 32, 0);
    occ_launch launch = occ_default_launch();
    launch.items[0] = cases[i].threads;
    occ_split split;
    occ_plan plan;
    CHECK_EQUAL(occ_plan_launch(&device, &kernel, &launch, &split, &plan), OCC_STATUS_OK);
    CHECK_EQUAL(split.launches, cases[i].launches);
    CHECK_EQUAL(split.last_grid[0], cases[i].last_grid);
  }
}
