/* The launch outcome along one key. It can change where occupancy does not, as at the limit on
 * static shared memory. Between two steps in occupancy each check is monotonic, so bisection finds
 * those steps. */
#include "../occupancy/heuristics.h"
#include "../occupancy/search.h"
#include "launch.h"

_Static_assert(OCC_PROBLEM_TENSOR_MEMORY < 31, "a set of problems is a 32-bit integer");

typedef struct {
  const occ_device *device;
  occ_kernel kernel;
  const occ_launch *launch;
  occ_key key;
  occ_verdict_point *points, last_point;
  size_t capacity, point_count;
} verdict_curve;

static occ_status assess_point(verdict_curve *curve, int64_t value, occ_verdict_point *point) {
  occ_verdict verdict;
  occ_kernel_set(&curve->kernel, curve->key, value);
  occ_kernel sized = occ_apply_launch_bound(curve->device, &curve->kernel);
  occ_status status = occ_assess_outcome(curve->device, &sized, curve->launch, &verdict);
  if (status == OCC_STATUS_TOO_LARGE) {
    const occ_launch default_launch = occ_default_launch();
    status = occ_assess_outcome(curve->device, &sized, &default_launch, &verdict);
  }
  if (status) return status;
  *point = (occ_verdict_point){value,
                               verdict.outcome,
                               verdict.blocks_per_sm,
                               verdict.active_warps,
                               verdict.result.max_warps,
                               verdict.result.limiters,
                               0};
  for (int i = 0; i < verdict.problem_count; i++) point->problems |= BIT(verdict.problems[i].code);
  return OCC_STATUS_OK;
}

static void append_point(verdict_curve *curve, const occ_verdict_point *point) {
  if (curve->point_count && point->value == curve->last_point.value) return;
  if (curve->point_count < curve->capacity) curve->points[curve->point_count] = *point;
  curve->point_count++;
  curve->last_point = *point;
}

/* Appends the points on each side of every step in outcome or problems from `low` to `high`. */
static occ_status append_steps(verdict_curve *curve, const occ_verdict_point *low,
                               const occ_verdict_point *high) {
  if (low->outcome == high->outcome && low->problems == high->problems) return OCC_STATUS_OK;
  if (high->value - low->value == 1) {
    append_point(curve, low);
    append_point(curve, high);
    return OCC_STATUS_OK;
  }
  occ_verdict_point middle;
  occ_status status = assess_point(curve, (low->value + high->value) / 2, &middle);
  if (!status) status = append_steps(curve, low, &middle);
  return status ? status : append_steps(curve, &middle, high);
}

occ_status occ_assess_curve(const occ_device *device, const occ_kernel *kernel,
                            const occ_launch *launch, occ_key key, occ_verdict_point *points,
                            size_t capacity, size_t *point_count) {
  const occ_launch default_launch = occ_default_launch();
  const occ_kernel sized = occ_apply_launch_bound(device, kernel);
  /* A kernel without a block size follows these two keys. */
  bool key_sets_size = key == OCC_KEY_MAX_THREADS || key == OCC_KEY_REQUIRED_BLOCK_SIZE;
  verdict_curve curve = {
      .device = device,
      .kernel = key_sets_size ? *kernel : sized,
      .launch = launch ? launch : &default_launch,
      .key = key,
      .points = points,
      .capacity = capacity,
  };
  curve_values list;
  /* A cooperative grid must fit in the guaranteed blocks. */
  occ_status status =
      occ_list_curve_values(device, &sized, key, curve.launch->cooperative > 0, &list);
  /* The values between two choices, such as sub-group sizes, are invalid. */
  bool is_range = !status && !occ_get_valid_values(device, key).choice_count;
  for (size_t i = 0; !status && i < list.count; i++) {
    occ_verdict_point previous = curve.last_point, point;
    status = assess_point(&curve, list.values[i], &point);
    if (!status && i && is_range) status = append_steps(&curve, &previous, &point);
    if (!status) append_point(&curve, &point);
  }
  *point_count = curve.point_count;
  return curve.point_count > OCC_MAX_POINTS ? OCC_STATUS_TOO_LARGE : status;
}
