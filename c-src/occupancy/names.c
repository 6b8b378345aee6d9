/* The names of statuses and limiters, for C programs to print. */
#include "../hardware/counts.h"

const char *occ_status_name(occ_status status) {
  static const char *const names[] = {
      [OCC_STATUS_OK] = "ok",
      [OCC_STATUS_UNKNOWN_DEVICE] = "unknown device",
      [OCC_STATUS_AMBIGUOUS_DEVICE] = "ambiguous device",
      [OCC_STATUS_INVALID_KERNEL] = "invalid kernel",
      [OCC_STATUS_INVALID_ARGUMENT] = "invalid argument",
      [OCC_STATUS_MISSING_BLOCK_SIZE] = "missing block size",
      [OCC_STATUS_MISSING_SM_COUNT] = "missing SM count",
      [OCC_STATUS_MISSING_MEMORY] = "missing memory size",
      [OCC_STATUS_NOT_POWER_OF_TWO] = "not a power of two",
      [OCC_STATUS_UNSUPPORTED] = "unsupported",
      [OCC_STATUS_TOO_LARGE] = "too large",
      [OCC_STATUS_CANNOT_LAUNCH] = "cannot launch",
  };
  return (size_t)status < LENGTH(names) ? names[status] : "";
}

const char *occ_limiter_name(occ_limiter limiter) {
  static const char *const names[] = {
      [OCC_LIMITER_THREADS_PER_BLOCK] = "block size",
      [OCC_LIMITER_WARPS] = "warp slots",
      [OCC_LIMITER_REGISTERS] = "registers",
      [OCC_LIMITER_SCALAR_REGISTERS] = "scalar registers",
      [OCC_LIMITER_SHARED_MEMORY] = "shared memory",
      [OCC_LIMITER_BLOCKS_PER_SM] = "block slots",
      [OCC_LIMITER_BARRIERS] = "barriers",
      [OCC_LIMITER_TENSOR_MEMORY] = "tensor memory",
  };
  _Static_assert(LENGTH(names) == OCC_LIMITER_COUNT, "a name for each limiter");
  return (size_t)limiter < LENGTH(names) ? names[limiter] : "";
}
