#include "kernel.h"

occ_kernel occ_default_kernel(void) {
  return UNSET_RECORD(occ_kernel);
}

int64_t occ_kernel_get(const occ_kernel *kernel, occ_key key) {
  const int64_t *field = get_key_field(kernel, key);
  return key_rows[key].kind == EXTENT ? get_volume(field) : *field;
}

void occ_kernel_set(occ_kernel *kernel, occ_key key, int64_t value) {
  int64_t *field = (int64_t *)kernel + key_rows[key].field;
  field[0] = value;
  if (key_rows[key].kind == EXTENT) field[1] = field[2] = OCC_NONE;
}

int64_t occ_resolve_input(const occ_device *device, const occ_kernel *kernel, int input) {
  return resolve_input(device, kernel, input);
}

int64_t occ_get_effective_value(const occ_device *device, const occ_kernel *kernel, occ_key key) {
  return key_applies(device, key) ? occ_resolve_input(device, kernel, (int)key) : OCC_NONE;
}

static bool is_valid(const occ_device *device, const int64_t *field, occ_key key) {
  for (int axis = 1; key_rows[key].kind == EXTENT && axis < 3; axis++)
    if (!field[axis] || !is_optional_count(field[axis])) return false;
  key_values values = occ_get_valid_values(device, key);
  return occ_contains_value(&values, *field);
}

int occ_invalid_key(const occ_device *device, const occ_kernel *kernel) {
  /* Unrolled, one comparison with a constant accepts OCC_NONE and the common values of a key. */
#pragma GCC unroll 32
  for (occ_key key = 0; key < OCC_KEY_COUNT; key++) {
    const int64_t *field = get_key_field(kernel, key);
    int kind = key_rows[key].kind;
    uint64_t max_common = kind == CHOICE ? OCC_NONE : min_int64(get_kind_max(kind), INT32_MAX - 1);
    bool is_common = (uint64_t)*field + 1 <= max_common + 1 && (*field || !get_kind_min(kind));
    if (is_common && (kind != EXTENT || is_scalar_extent(field))) continue;
    if (!is_valid(device, field, key)) return (int)key;
  }
  return OCC_NONE;
}

occ_status occ_check_kernel(const occ_device *device, const occ_kernel *kernel) {
  if (occ_invalid_key(device, kernel) != OCC_NONE) return OCC_STATUS_INVALID_KERNEL;
  return has_block_size(kernel) ? OCC_STATUS_OK : OCC_STATUS_MISSING_BLOCK_SIZE;
}
