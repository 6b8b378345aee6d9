/* Descriptions and sets of the kernel keys, for front ends. */
#include "kernel.h"

static int64_t get_step(const occ_device *device, occ_key key) {
  switch (key) {
  case OCC_KEY_BLOCK_SIZE:
  case OCC_KEY_MAX_THREADS:
  case OCC_KEY_REQUIRED_BLOCK_SIZE: return device->warp_size;
  case OCC_KEY_STATIC_SHARED:
  case OCC_KEY_DYNAMIC_SHARED: return 1024;
  case OCC_KEY_DYNAMIC_SHARED_PER_THREAD: return sizeof(float);
  case OCC_KEY_TENSOR_MEMORY: return TENSOR_MEMORY_UNIT;
  default: return 1;
  }
}

occ_status occ_describe_key(const occ_device *device, occ_key key, occ_key_info *out) {
  if ((unsigned)key >= OCC_KEY_COUNT) return OCC_STATUS_INVALID_ARGUMENT;
  const occ_kernel empty_kernel = occ_default_kernel();
  key_values values = occ_get_valid_values(device, key);
  out->applies = key_applies(device, key);
  out->has_feature = occ_has_feature(device, key);
  out->is_main = out->has_feature && key_rows[key].traits & MAIN;
  out->default_value = occ_get_effective_value(device, &empty_kernel, key);
  out->step = get_step(device, key);
  out->least = values.min;
  out->most = values.max;
  for (int i = 0; i < OCC_MAX_CHOICES; i++)
    out->choices[i] = i < values.choice_count ? values.choices[i] : OCC_NONE;
  return OCC_STATUS_OK;
}

uint32_t occ_adapt_kernel(const occ_device *device, occ_kernel *kernel) {
  uint32_t dropped = 0;
  for (occ_key key = 0; key < OCC_KEY_COUNT; key++) {
    int64_t value = occ_kernel_get(kernel, key);
    if (!(key_rows[key].traits & PER_CHIP) || value <= 0 || !key_applies(device, key)) continue;
    key_values valid = occ_get_valid_values(device, key);
    if (key_rows[key].kind == CHOICE ? occ_contains_value(&valid, value)
                                     : occ_has_feature(device, key))
      continue;
    occ_kernel_set(kernel, key, OCC_NONE);
    dropped |= BIT(key);
  }
  return dropped;
}

uint32_t occ_find_missing_features(const occ_device *device, const occ_kernel *kernel) {
  uint32_t missing = 0;
  for (occ_key key = 0; key < OCC_KEY_COUNT; key++) {
    /* The minimum, such as a cluster of one block, does not use the feature. */
    bool is_used = occ_kernel_get(kernel, key) > get_kind_min(key_rows[key].kind);
    if (key_rows[key].traits & FEATURE && is_used && !occ_has_feature(device, key))
      missing |= BIT(key);
  }
  return missing;
}

bool occ_requires_specific_target(const occ_device *device, const occ_kernel *kernel) {
  return kernel->static_shared > get_or_default(device->max_static_shared_bytes, OCC_MAX_COUNT);
}
