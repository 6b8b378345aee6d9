/* The C interface: statuses, short buffers, lookup and changed limits. */
#include "vectors.h"

#include <string.h>

TEST(every_entry_is_found_by_its_name) {
  for (int entry = 0; entry < occ_catalogue_count(); entry++) {
    occ_device listed, found = find_device(check_context = occ_entry_text(entry, OCC_TEXT_NAME));
    CHECK_EQUAL(occ_device_at(entry, &listed), OCC_STATUS_OK);
    CHECK(!memcmp(&found, &listed, sizeof found));
    occ_bad_limit invalid_limit;
    CHECK_EQUAL(occ_settle_device(&found, &listed, &invalid_limit), OCC_STATUS_OK);
    CHECK(!memcmp(&found, &listed, sizeof found));
  }
}

TEST(entries_outside_the_catalogue_are_rejected) {
  occ_device device;
  CHECK_EQUAL(occ_device_at(-1, &device), OCC_STATUS_UNKNOWN_DEVICE);
  CHECK_EQUAL(occ_device_at(occ_catalogue_count(), &device), OCC_STATUS_UNKNOWN_DEVICE);
  CHECK(!*occ_entry_text(occ_catalogue_count(), OCC_TEXT_NAME));
}

TEST(lookup_distinguishes_unknown_from_ambiguous_names) {
  occ_device device;
  occ_matches matches;
  CHECK_EQUAL(occ_find_device("RTX 4009", &device, &matches), OCC_STATUS_UNKNOWN_DEVICE);
  CHECK(!strcmp(occ_entry_text((int)matches.suggestion, OCC_TEXT_NAME), "GeForce RTX 4090"));
  CHECK_EQUAL(occ_find_device("RTX 6000", &device, NULL), OCC_STATUS_AMBIGUOUS_DEVICE);
  CHECK_EQUAL(occ_find_device("", &device, NULL), OCC_STATUS_UNKNOWN_DEVICE);
  char long_name[OCC_MAX_NAME + 2] = {0};
  memset(long_name, '+', OCC_MAX_NAME + 1);
  CHECK_EQUAL(occ_find_device(long_name, &device, NULL), OCC_STATUS_UNKNOWN_DEVICE);
  /* The longest valid name, of the character that the parser expands most. */
  CHECK_EQUAL(occ_find_device(long_name + 1, &device, NULL), OCC_STATUS_UNKNOWN_DEVICE);
}

TEST(a_name_resolves_to_the_common_limits_of_its_products_and_its_target_suffix) {
  occ_device h100 = find_device("H100");
  CHECK_EQUAL(h100.multi_processor_count, OCC_NONE);
  CHECK_EQUAL(h100.max_static_shared_bytes, 49152);
  CHECK_EQUAL(find_device("A100").multi_processor_count, 108);
  CHECK_EQUAL(find_device("sm_90a").max_static_shared_bytes, 232448);
}

TEST(an_invalid_limit_is_reported_with_its_range) {
  occ_device base = find_device("sm_90"), device = base;
  device.max_warps_per_sm = 0;
  occ_bad_limit invalid_limit;
  CHECK_EQUAL(occ_settle_device(&device, &base, &invalid_limit), OCC_STATUS_INVALID_ARGUMENT);
  CHECK_EQUAL(invalid_limit.field, offsetof(occ_device, max_warps_per_sm) / sizeof(int64_t));
  CHECK_EQUAL(invalid_limit.least, 1);
  CHECK_EQUAL(invalid_limit.most, 255);
}

TEST(a_short_buffer_still_receives_the_point_count) {
  occ_device device = find_device("sm_80");
  occ_kernel kernel = create_kernel(256, 32, 0);
  occ_point points[2];
  size_t count = 0, count_without_buffer = 0;
  CHECK_EQUAL(occ_curve(&device, &kernel, OCC_KEY_REGISTERS, points, 2, &count), OCC_STATUS_OK);
  CHECK_EQUAL(occ_curve(&device, &kernel, OCC_KEY_REGISTERS, NULL, 0, &count_without_buffer),
              OCC_STATUS_OK);
  CHECK_EQUAL(count, 256);
  CHECK_EQUAL(count_without_buffer, count);
  CHECK_EQUAL(points[1].value, 1);
}

TEST(invalid_arguments_return_an_error_status) {
  occ_device device = find_device("sm_90");
  occ_kernel kernel = occ_default_kernel();
  occ_result result;
  CHECK_EQUAL(occ_occupancy(&device, &kernel, &result), OCC_STATUS_MISSING_BLOCK_SIZE);
  kernel.block_size[0] = 0;
  CHECK_EQUAL(occ_occupancy(&device, &kernel, &result), OCC_STATUS_INVALID_KERNEL);
  kernel.block_size[0] = 32;

  size_t count = 0;
  CHECK_EQUAL(occ_curve(&device, &kernel, OCC_KEY_COUNT, NULL, 0, &count),
              OCC_STATUS_INVALID_ARGUMENT);
  int64_t bytes = 0;
  CHECK_EQUAL(occ_available_shared(&device, &kernel, 0, &bytes), OCC_STATUS_INVALID_ARGUMENT);
  occ_recommendation recommended;
  CHECK_EQUAL(occ_recommend_block_size(&device, &kernel, 1000, &recommended),
              OCC_STATUS_MISSING_SM_COUNT);

  const int32_t values[] = {1, -5};
  uint8_t out[4], other[4];
  const occ_series repeated[] = {{OCC_KEY_REGISTERS, values, 1}, {OCC_KEY_REGISTERS, values, 1}};
  const occ_series uneven[] = {{OCC_KEY_REGISTERS, values, 1}, {OCC_KEY_BARRIERS, values, 2}};
  CHECK_EQUAL(occ_batch(&device, &kernel, repeated, 2, out, other), OCC_STATUS_INVALID_ARGUMENT);
  CHECK_EQUAL(occ_batch(&device, &kernel, uneven, 2, out, other), OCC_STATUS_INVALID_ARGUMENT);
  CHECK_EQUAL(occ_batch(&device, &kernel, &uneven[1], 1, out, other), OCC_STATUS_INVALID_KERNEL);
  CHECK_EQUAL(occ_grid(&device, &kernel, uneven, 2, out, other), OCC_STATUS_INVALID_KERNEL);
}

TEST(statuses_and_limiters_have_names) {
  for (occ_status status = 0; status <= OCC_STATUS_CANNOT_LAUNCH; status++)
    CHECK(*occ_status_name(status));
  CHECK(!strcmp(occ_limiter_name(OCC_LIMITER_SHARED_MEMORY), "shared memory"));
  CHECK(!*occ_limiter_name(OCC_LIMITER_COUNT));
}

TEST(a_device_is_created_from_runtime_properties) {
  /* The output of cudaGetDeviceProperties on an H100 PCIe. */
  const struct {
    int major, minor, multiProcessorCount, maxThreadsPerBlock, maxThreadsPerMultiProcessor,
        maxBlocksPerMultiProcessor, regsPerMultiprocessor, regsPerBlock;
    size_t totalGlobalMem, sharedMemPerMultiprocessor, sharedMemPerBlock, sharedMemPerBlockOptin,
        reservedSharedMemPerBlock;
  } cuda = {9, 0, 114, 1024, 2048, 32, 65536, 65536, 85017624576, 233472, 49152, 232448, 1024};
  occ_properties properties = OCC_CUDA_PROPERTIES(cuda);
  occ_device device, expected = find_device("sm_90");
  expected.multi_processor_count = 114;
  expected.global_mem_capacity_bytes = 85017624576;
  CHECK_EQUAL(occ_device_from_properties(&properties, &device), OCC_STATUS_OK);
  CHECK(!memcmp(&device, &expected, sizeof device));
  properties.major = 42;
  CHECK_EQUAL(occ_device_from_properties(&properties, &device), OCC_STATUS_UNKNOWN_DEVICE);

  /* HIP counts the WGPs of an 84-CU card. */
  const struct {
    char gcnArchName[32];
    int multiProcessorCount;
    size_t totalGlobalMem;
  } hip = {"gfx1100", 42, 21458059264};
  CHECK_EQUAL(occ_device_from_properties(&(occ_properties)OCC_HIP_PROPERTIES(hip), &device),
              OCC_STATUS_OK);
  CHECK_EQUAL(device.compute_units, 84);
}

TEST(an_overridden_limit_does_not_inherit_another_change) {
  occ_device base = find_device("sm_90"), overrides = occ_default_overrides(), device;
  occ_bad_limit invalid_limit;
  overrides.registers_per_sm = 131072;
  CHECK_EQUAL(occ_override_device(&base, &overrides, &device, &invalid_limit), OCC_STATUS_OK);
  CHECK_EQUAL(device.max_registers_per_block, 131072);
  overrides.max_registers_per_block = 65536;
  CHECK_EQUAL(occ_override_device(&base, &overrides, &device, &invalid_limit), OCC_STATUS_OK);
  CHECK_EQUAL(device.max_registers_per_block, 65536);
  CHECK_EQUAL(device.edited, 1);
}
