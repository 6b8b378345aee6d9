/* occ_assess_curve against a scan with occ_assess, and the default block size. */
#include "vectors.h"

static occ_verdict_point assess_value(const occ_device *device, occ_kernel kernel,
                                      const occ_launch *launch, occ_key key, int64_t value) {
  static occ_verdict verdict;
  occ_kernel_set(&kernel, key, value);
  CHECK_EQUAL(occ_assess(device, &kernel, launch, &verdict), OCC_STATUS_OK);
  occ_verdict_point point = {value,
                             verdict.outcome,
                             verdict.blocks_per_sm,
                             verdict.active_warps,
                             verdict.result.max_warps,
                             verdict.result.limiters,
                             0};
  for (int i = 0; i < verdict.problem_count; i++) point.problems |= 1 << verdict.problems[i].code;
  return point;
}

static void check_same_step(occ_verdict_point actual, occ_verdict_point expected) {
  CHECK_EQUAL(actual.outcome, expected.outcome);
  CHECK_EQUAL(actual.blocks_per_sm, expected.blocks_per_sm);
  CHECK_EQUAL(actual.active_warps, expected.active_warps);
  CHECK_EQUAL(actual.max_warps, expected.max_warps);
  CHECK_EQUAL(actual.limiters, expected.limiters);
  CHECK_EQUAL(actual.problems, expected.problems);
}

/* Checks every point, and the values between points at a stride that gives about sample_count. */
static void check_against_scan(const occ_device *device, const occ_kernel *kernel,
                               const occ_launch *launch, occ_key key, int64_t sample_count) {
  static occ_verdict_point points[OCC_MAX_POINTS];
  size_t count = 0;
  CHECK_EQUAL(occ_assess_curve(device, kernel, launch, key, points, OCC_MAX_POINTS, &count),
              OCC_STATUS_OK);
  occ_key_info info;
  occ_describe_key(device, key, &info);
  bool is_range = info.choices[0] == OCC_NONE && key != OCC_KEY_GRF_MODE;
  int64_t stride = points[count - 1].value / sample_count + 1;
  for (size_t i = 0; i < count; i++) {
    check_same_step(points[i], assess_value(device, *kernel, launch, key, points[i].value));
    if (!i) continue;
    CHECK(points[i].value > points[i - 1].value);
    for (int64_t value = points[i - 1].value + 1; is_range && value < points[i].value;
         value += stride) {
      check_same_step(points[i], points[i - 1]);
      check_same_step(points[i], assess_value(device, *kernel, launch, key, value));
    }
  }
}

TEST(a_verdict_curve_equals_a_scan_on_every_architecture_and_key) {
  for (int entry = occ_product_count(); entry < occ_catalogue_count(); entry++) {
    occ_device device;
    occ_device_at(entry, &device);
    check_context = occ_entry_text(entry, OCC_TEXT_NAME);
    occ_kernel kernel = create_kernel(entry % 2 ? 1024 : 192, 40, 3000);
    if (device.vendor == OCC_VENDOR_INTEL) kernel.sub_group_size = 16;
    const occ_launch launch = occ_default_launch();
    for (occ_key key = 0; key < OCC_KEY_COUNT; key++)
      check_against_scan(&device, &kernel, &launch, key, 256);
  }
}

TEST(a_verdict_curve_has_the_steps_of_a_cooperative_launch) {
  static const char *const names[] = {"H200 SXM", "MI300X", "Arc B580"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    occ_device device = find_device(check_context = names[i]);
    for (int64_t depth = 1; depth < 16; depth++) {
      occ_kernel kernel = create_kernel(100, 32, 0);
      kernel.carveout = 6 * depth;
      occ_launch launch = occ_default_launch();
      launch.cooperative = 1;
      launch.items[0] = 100 * depth * device.multi_processor_count;
      check_against_scan(&device, &kernel, &launch, OCC_KEY_BLOCK_SIZE, 1024);
      check_against_scan(&device, &kernel, &launch, OCC_KEY_DYNAMIC_SHARED, 2048);
    }
  }
}

TEST(a_verdict_curve_ignores_a_launch_with_too_many_blocks_to_count) {
  occ_device device = find_device("H200 SXM");
  occ_kernel kernel = occ_default_kernel();
  occ_launch launch = occ_default_launch();
  launch.items[0] = OCC_MAX_COUNT;
  launch.items[1] = 64;
  occ_verdict_point first;
  size_t count = 0, count_without_launch = 0;
  CHECK_EQUAL(occ_assess_curve(&device, &kernel, &launch, OCC_KEY_BLOCK_SIZE, &first, 1, &count),
              OCC_STATUS_OK);
  CHECK_EQUAL(
      occ_assess_curve(&device, &kernel, NULL, OCC_KEY_BLOCK_SIZE, NULL, 0, &count_without_launch),
      OCC_STATUS_OK);
  CHECK_EQUAL(count, count_without_launch);
  CHECK_EQUAL(first.blocks_per_sm, 32);
}

static int64_t get_default_size(const char *name, occ_kernel kernel, int64_t items) {
  occ_device device = find_device(name);
  int64_t size = 0;
  CHECK_EQUAL(occ_default_block_size(&device, &kernel, items, &size), OCC_STATUS_OK);
  return size;
}

TEST(the_default_block_size_is_the_specified_or_recommended_one) {
  occ_kernel kernel = occ_default_kernel();
  CHECK_EQUAL(get_default_size("sm_90", kernel, OCC_NONE), 256);
  CHECK_EQUAL(get_default_size("sm_90", kernel, 1000), 256);
  CHECK_EQUAL(get_default_size("H200 SXM", kernel, 1000), 64);
  CHECK_EQUAL(get_default_size("sm_90", create_kernel(96, 32, 0), OCC_NONE), 96);
  kernel.required_block_size[0] = kernel.required_block_size[1] = 8;
  CHECK_EQUAL(get_default_size("sm_90", kernel, OCC_NONE), 64);
}

TEST(the_default_block_size_is_128_or_the_bound_if_no_size_launches) {
  occ_kernel kernel = create_kernel(OCC_NONE, 32, 1 << 20);
  CHECK_EQUAL(get_default_size("sm_90", kernel, OCC_NONE), 128);
  kernel.max_threads = 64;
  CHECK_EQUAL(get_default_size("sm_90", kernel, OCC_NONE), 64);
  kernel.max_threads = 384;
  CHECK_EQUAL(get_default_size("sm_90", kernel, OCC_NONE), 128);
  kernel.reallocates_registers = 1;
  CHECK_EQUAL(get_default_size("sm_90", kernel, OCC_NONE), 384);
}
