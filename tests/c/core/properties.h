/* Calls every public function on generated arguments, and checks the properties that hold for any
 * device and kernel. The tests and the fuzzer share it. */
#ifndef PROPERTIES_H
#define PROPERTIES_H

#include "../check.h"
#include "generators.h"

static inline occ_result compute_result_with(const occ_device *device, occ_kernel kernel,
                                             occ_key key, int64_t value) {
  occ_result result = {0};
  occ_kernel_set(&kernel, key, value);
  CHECK_EQUAL(occ_occupancy(device, &kernel, &result), OCC_STATUS_OK);
  return result;
}

static inline void check_result(const occ_device *device, const occ_kernel *kernel,
                                const occ_result *result) {
  occ_breakdown breakdown;
  CHECK_EQUAL(occ_explain(device, kernel, &breakdown), OCC_STATUS_OK);
  CHECK(result->blocks_per_sm >= 0 && result->active_warps <= result->max_warps);
  CHECK_EQUAL(result->active_warps, result->blocks_per_sm * breakdown.warps_per_block);
  CHECK(result->limiters && result->allocated_registers >= 0 && result->allocated_shared >= 0);
  for (int i = 0; i < OCC_LIMITER_COUNT; i++) {
    CHECK(result->limits[i] == OCC_NONE || result->limits[i] >= result->blocks_per_sm);
    CHECK_EQUAL(result->limiters >> i & 1, result->limits[i] == result->blocks_per_sm);
  }
}

/* A curve ascends, and its result changes only between adjacent values. */
static inline void check_curve(const occ_device *device, const occ_kernel *kernel, occ_key key,
                               byte_stream *stream) {
  static occ_point points[OCC_MAX_POINTS];
  size_t count = 0;
  occ_status status = occ_curve(device, kernel, key, points, OCC_MAX_POINTS, &count);
  CHECK(status == OCC_STATUS_OK || status == OCC_STATUS_TOO_LARGE);
  bool is_range = key < OCC_KEY_WAVE_SIZE;
  for (size_t i = 1; !status && i < count; i++) {
    int64_t gap = points[i].value - points[i - 1].value;
    CHECK(gap > 0);
    if (gap < 2 || !is_range) continue;
    CHECK_EQUAL(points[i].blocks_per_sm, points[i - 1].blocks_per_sm);
    int64_t inside = points[i].value - 1 - read_byte(stream) % (gap - 1);
    CHECK_EQUAL(compute_result_with(device, *kernel, key, inside).blocks_per_sm,
                points[i].blocks_per_sm);
  }
}

/* A batch and a grid over two keys give the same results as single calls. */
static inline void check_bulk(const occ_device *device, const occ_kernel *kernel,
                              byte_stream *stream) {
  enum { COUNT = 5 };
  int32_t values[2][COUNT];
  occ_series series[2];
  for (int s = 0; s < 2; s++) {
    series[s] = (occ_series){(occ_key)(read_byte(stream) % OCC_KEY_COUNT), values[s], COUNT};
    for (int i = 0; i < COUNT; i++) {
      int64_t value = generate_number(stream);
      values[s][i] = value < 0 ? 1 : value > INT32_MAX ? INT32_MAX : (int32_t)value;
    }
  }
  uint8_t blocks[COUNT], limiters[COUNT], grid[COUNT * COUNT], scratch[COUNT * COUNT];
  occ_status status = occ_batch(device, kernel, series, 2, blocks, limiters);
  CHECK_EQUAL(occ_grid(device, kernel, series, 2, grid, scratch), status);
  for (int i = 0; !status && i < COUNT * COUNT; i++) {
    occ_kernel row = *kernel;
    occ_kernel_set(&row, series[0].key, values[0][i / COUNT]);
    occ_result single = compute_result_with(device, row, series[1].key, values[1][i % COUNT]);
    CHECK_EQUAL(grid[i], single.blocks_per_sm);
    if (i / COUNT != i % COUNT) continue;
    CHECK_EQUAL(blocks[i / COUNT], single.blocks_per_sm);
    CHECK_EQUAL(limiters[i / COUNT], single.limiters);
  }
}

static inline void check_inverses(const occ_device *device, const occ_kernel *kernel,
                                  byte_stream *stream) {
  int64_t blocks = generate_number(stream), value = 0;
  if (!occ_available_shared(device, kernel, blocks, &value) && value != OCC_NONE)
    CHECK(compute_result_with(device, *kernel, OCC_KEY_DYNAMIC_SHARED, value).blocks_per_sm >=
          blocks);
  occ_key key = device->vendor == OCC_VENDOR_INTEL ? OCC_KEY_GRF_MODE : OCC_KEY_REGISTERS;
  if (!occ_register_budget(device, kernel, blocks, &value) && value != OCC_NONE)
    CHECK(compute_result_with(device, *kernel, key, value).blocks_per_sm >= blocks);

  occ_best_size best;
  CHECK_EQUAL(occ_max_occupancy_block_size(device, kernel, &best), OCC_STATUS_OK);
  if (best.block_size)
    CHECK(compute_result_with(device, *kernel, OCC_KEY_BLOCK_SIZE, best.block_size).blocks_per_sm >=
          best.blocks_per_sm);
  occ_recommendation recommended;
  if (!occ_recommend_block_size(device, kernel, generate_number(stream), &recommended))
    CHECK_EQUAL(recommended.block_size > 0, best.block_size > 0);
  occ_register_cap cap;
  if (!occ_launch_bounds_cap(device, generate_number(stream), blocks, &cap))
    CHECK(cap.registers <= device->max_registers_per_thread);
}

static inline occ_kernel apply_change(occ_kernel kernel, const occ_change *change) {
  for (occ_key key = 0; key < OCC_KEY_COUNT; key++)
    if (change->values[key] != OCC_NONE) occ_kernel_set(&kernel, key, change->values[key]);
  return kernel;
}

static inline void check_verdict(const occ_device *device, const occ_kernel *kernel,
                                 const occ_launch *launch) {
  static occ_verdict verdict, after;
  if (occ_assess(device, kernel, launch, &verdict)) return;
  CHECK_EQUAL(verdict.outcome == OCC_OUTCOME_LAUNCHES, !verdict.problem_count);
  CHECK_EQUAL(verdict.outcome == OCC_OUTCOME_LAUNCHES, verdict.blocks_per_sm > 0);
  for (int i = 0; i < verdict.advice.change_count; i++) {
    occ_kernel changed = apply_change(*kernel, &verdict.advice.changes[i]);
    CHECK_EQUAL(occ_assess(device, &changed, launch, &after), OCC_STATUS_OK);
    CHECK(after.blocks_per_sm >= verdict.advice.changes[i].blocks_per_sm);
  }
}

static inline void check_advice(const occ_device *device, const occ_kernel *kernel,
                                const occ_result *current) {
  occ_advice advice;
  bool compiles =
      device->vendor != OCC_VENDOR_NVIDIA ||
      (kernel->barriers <= 16 && kernel->static_shared <= device->max_static_shared_bytes);
  CHECK_EQUAL(occ_advise(device, kernel, &advice), OCC_STATUS_OK);
  for (int i = 0; i < advice.change_count; i++) {
    occ_kernel changed = apply_change(*kernel, &advice.changes[i]);
    occ_result after = {0};
    CHECK_EQUAL(occ_occupancy(device, &changed, &after), OCC_STATUS_OK);
    CHECK(after.blocks_per_sm >= advice.changes[i].blocks_per_sm);
    CHECK(advice.changes[i].active_warps > (compiles ? current->active_warps : 0));
  }
  for (int i = 0; i < advice.headroom_count; i++) {
    occ_headroom headroom = advice.headroom[i];
    CHECK(
        compute_result_with(device, *kernel, (occ_key)headroom.key, headroom.value).blocks_per_sm >=
        advice.blocks_per_sm);
    CHECK(headroom.blocks_after < advice.blocks_per_sm);
  }
}

static inline void check_split(const occ_device *device, const occ_split *split) {
  int64_t blocks = 1;
  for (int axis = 0; axis < 3; axis++) {
    CHECK(split->last_grid[axis] <= split->grid[axis]);
    CHECK(split->grid[axis] <= device->max_grid_dim[axis] ||
          split->grid[axis] <= device->enforced_grid_yz);
    blocks *= (split->launches_per_axis[axis] - 1) * split->grid[axis] + split->last_grid[axis];
  }
  CHECK_EQUAL(blocks, split->blocks);
}

static inline void check_launches(const occ_device *device, const occ_kernel *kernel,
                                  const occ_result *result, byte_stream *stream) {
  occ_launch launch = occ_default_launch();
  launch.grid[0] = generate_number(stream);
  mutate_fields(stream, &launch, sizeof launch, 4);
  occ_problem problems[OCC_MAX_PROBLEMS];
  size_t count = 0;
  if (!occ_check_launch(device, kernel, &launch, problems, &count))
    CHECK(count || result->blocks_per_sm);
  occ_split split;
  occ_plan plan;
  if (!occ_plan_launch(device, kernel, &launch, &split, &plan) && plan.resident_blocks &&
      kernel->grid_in_clusters <= 0)
    check_split(device, &split);
  check_verdict(device, kernel, &launch);
  launch = occ_default_launch();
  check_verdict(device, kernel, &launch);

  const int64_t counts[] = {generate_number(stream), generate_number(stream)};
  occ_register_pool pool;
  if (!occ_register_split(device, kernel, counts, 2, &pool))
    CHECK(pool.outcome != OCC_SPLIT_FITS || pool.used <= pool.pool);
}

static inline void check_models(const occ_device *device, const occ_kernel *kernel,
                                byte_stream *stream) {
  occ_persistent grid = occ_default_persistent();
  mutate_fields(stream, &grid, sizeof grid, 4);
  if (!occ_persistent_grid(device, kernel, &grid))
    CHECK_EQUAL(grid.grid_threads, grid.grid_blocks * grid.block_size);

  occ_segments request = occ_default_segments();
  request.format = read_byte(stream) % 6;
  request.mapping = read_byte(stream) % 5;
  request.range_end = generate_number(stream);
  mutate_fields(stream, &request, sizeof request, 5);
  occ_segment_plan plan;
  occ_segment_support support;
  occ_split split;
  occ_status supported = occ_segment_supports(device, &request, &support);
  if (!occ_segment_launch(device, &request, &plan, &split)) {
    CHECK_EQUAL(supported, OCC_STATUS_OK);
    check_split(device, &split);
  }

  occ_estimate estimate;
  int64_t groups = generate_number(stream), threads = generate_number(stream),
          limit = generate_number(stream);
  if (!occ_estimate_occupancy(groups, threads, limit, generate_number(stream), &estimate))
    CHECK(estimate.active_warps <= estimate.max_warps && estimate.stalled_warps >= 0);
}

/* Returns false if the generated device or kernel is invalid. */
static inline bool check_properties(byte_stream *stream, int max_changed_limits) {
  occ_device device;
  if (!generate_device(stream, max_changed_limits, &device)) return false;
  occ_kernel kernel = generate_kernel(stream);
  check_models(&device, &kernel, stream);
  occ_result result;
  occ_status status = occ_occupancy(&device, &kernel, &result);
  CHECK_EQUAL(status == OCC_STATUS_INVALID_KERNEL, occ_invalid_key(&device, &kernel) != OCC_NONE);
  if (status) return false;
  check_result(&device, &kernel, &result);
  check_bulk(&device, &kernel, stream);
  check_inverses(&device, &kernel, stream);
  check_advice(&device, &kernel, &result);
  check_launches(&device, &kernel, &result, stream);
  check_curve(&device, &kernel, (occ_key)(read_byte(stream) % OCC_KEY_COUNT), stream);
  return true;
}

#endif
