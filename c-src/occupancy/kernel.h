/* Derived values of a kernel, and the inputs of the rules. */
#pragma once

#include "keys.h"

enum {
  MAX_BARRIERS = 16, /* Barrier numbers are four bits wide. */
  TENSOR_MEMORY_UNIT = 32,
  PREFERS_EQUAL_FROM = 25, /* The carve-outs that map to Kepler's cache preferences. */
  PREFERS_SHARED_FROM = 75,
};

/* Fails unless the kernel is valid and has a block size. */
occ_status occ_check_kernel(const occ_device *device, const occ_kernel *kernel);

INLINE const int64_t *get_block_size(const occ_kernel *kernel) {
  return kernel->block_size[0] == OCC_NONE ? kernel->required_block_size : kernel->block_size;
}

INLINE bool has_block_size(const occ_kernel *kernel) {
  return get_block_size(kernel)[0] != OCC_NONE;
}

/* Returns the threads per block, or OCC_NONE without a block size. */
static inline int64_t count_threads(const occ_kernel *kernel) {
  return get_volume(get_block_size(kernel));
}

static inline bool has_same_shape(const int64_t a[3], const int64_t b[3]) {
  return a[0] == b[0] && get_axis_size(a, 1) == get_axis_size(b, 1) &&
         get_axis_size(a, 2) == get_axis_size(b, 2);
}

/* Only for a block with specified axes: a scalar size has no shape. */
static inline bool has_invalid_shape(const occ_device *device, const occ_kernel *kernel) {
  const int64_t *block = get_block_size(kernel), *required = kernel->required_block_size;
  for (int axis = 0; axis < 3; axis++)
    if (block[axis] > device->max_block_dim[axis]) return true;
  return !is_scalar_extent(required) && !has_same_shape(block, required);
}

INLINE int64_t get_warp_size(const occ_device *device, const occ_kernel *kernel) {
  int64_t chosen = device->vendor == OCC_VENDOR_AMD     ? kernel->wave_size
                   : device->vendor == OCC_VENDOR_INTEL ? kernel->sub_group_size
                                                        : OCC_NONE;
  return get_or_default(chosen, device->warp_size);
}

/* Returns the SMs, WGPs or, in CU mode, CUs that run the kernel's blocks; OCC_NONE if unknown. */
static inline int64_t get_unit_count(const occ_device *device, const occ_kernel *kernel) {
  bool by_cu = device->vendor == OCC_VENDOR_AMD && kernel->cu_mode > 0;
  return by_cu ? device->compute_units : device->multi_processor_count;
}

INLINE int64_t get_max_shared(const occ_device *device) {
  return max_int64(device->shared_mem_per_block_bytes, device->shared_mem_per_block_opt_in_bytes);
}

static inline int64_t get_max_cluster_size(const occ_device *device) {
  return max_int64(1, max_int64(device->portable_cluster_size, device->max_cluster_size));
}

/* Returns the compiler's limit on static shared memory, or OCC_NONE if only the launch has one. */
static inline int64_t get_max_static_shared(const occ_device *device, const occ_kernel *kernel) {
  bool is_specific = kernel->arch_specific > 0 && device->has_specific_targets > 0;
  return is_specific ? get_max_shared(device) : device->max_static_shared_bytes;
}

static inline bool exceeds_static_shared_limit(const occ_device *device, const occ_kernel *kernel) {
  return kernel->static_shared >
         get_or_default(get_max_static_shared(device, kernel), OCC_MAX_COUNT);
}

static inline bool exceeds_barrier_limit(const occ_device *device, const occ_kernel *kernel) {
  return device->vendor == OCC_VENDOR_NVIDIA && kernel->barriers > MAX_BARRIERS;
}

/* Whether the kernel is within the limits that only the compiler enforces. */
static inline bool can_compile(const occ_device *device, const occ_kernel *kernel) {
  return !exceeds_static_shared_limit(device, kernel) && !exceeds_barrier_limit(device, kernel);
}

static inline bool is_padded(const occ_device *device, const occ_kernel *kernel) {
  return key_applies(device, OCC_KEY_PADDED_REGISTERS) &&
         (kernel->padded_registers > 0 || kernel->max_waves_per_simd > 0);
}

static inline bool uses_tensor_memory(const occ_device *device, const occ_kernel *kernel) {
  return key_applies(device, OCC_KEY_TENSOR_MEMORY) &&
         (kernel->tensor_memory > 0 || kernel->uses_tensor_memory > 0);
}

static inline bool reallocates_registers(const occ_device *device, const occ_kernel *kernel) {
  return key_applies(device, OCC_KEY_REALLOCATES_REGISTERS) && kernel->reallocates_registers > 0;
}

static inline bool is_shared_size(occ_key key) {
  return key >= OCC_KEY_STATIC_SHARED && key <= OCC_KEY_DYNAMIC_SHARED_PER_THREAD;
}

/* The rules read one number for each key, and whether the block's shape is invalid. */
enum { INPUT_INVALID_SHAPE = OCC_KEY_COUNT, INPUT_COUNT };

INLINE int get_default_input(int input) {
  return input == INPUT_INVALID_SHAPE ? 0 : key_rows[input].default_value;
}

INLINE int64_t get_volume_inline(const int64_t extent[3]) {
  return is_scalar_extent(extent) ? extent[0] : get_volume(extent);
}

INLINE int64_t resolve_input(const occ_device *device, const occ_kernel *kernel, int input) {
  switch (input) {
  case INPUT_INVALID_SHAPE:
    return !is_scalar_extent(get_block_size(kernel)) && has_invalid_shape(device, kernel);
  case OCC_KEY_BLOCK_SIZE: return get_volume_inline(get_block_size(kernel));
  case OCC_KEY_WAVE_SIZE:
  case OCC_KEY_SUB_GROUP_SIZE: return get_warp_size(device, kernel);
  default: break;
  }
  const int64_t *field = get_key_field(kernel, (occ_key)input);
  if (key_rows[input].kind == EXTENT) return get_volume_inline(field);
  return get_or_default(*field, get_default_input(input));
}

/* resolve_input as a call, for where `input` is not a constant. */
int64_t occ_resolve_input(const occ_device *device, const occ_kernel *kernel, int input);

/* Returns the key's value with its default applied, or OCC_NONE if the key does not apply. */
int64_t occ_get_effective_value(const occ_device *device, const occ_kernel *kernel, occ_key key);
