/* setmaxnreg redistributes a block's initial registers among its warpgroups. */
#include "single.h"

enum { WARPGROUP_THREADS = 128, REGISTER_UNIT = 8, MIN_REGISTERS = 24, MAX_REGISTERS = 256 };

static void distribute_registers(const int64_t *register_counts, size_t length,
                                 occ_register_pool *out) {
  int64_t initial_count = round_up(out->registers, REGISTER_UNIT), producer_registers = 0;
  out->pool = multiply_saturating(out->warpgroups, initial_count);
  for (int i = 0; i < out->warpgroups; i++) {
    int64_t requested = (size_t)i < length ? register_counts[i] : initial_count;
    bool is_valid =
        is_in_range(requested, MIN_REGISTERS, MAX_REGISTERS) && requested % REGISTER_UNIT == 0;
    if ((size_t)i < length && !is_valid) set_default(&out->bad_count, requested);
    out->used += requested;
    if (requested < initial_count)
      producer_registers += requested;
    else
      out->consumers++;
  }
  if (out->consumers)
    out->largest_consumer =
        min_int64(MAX_REGISTERS,
                  round_down((out->pool - producer_registers) / out->consumers, REGISTER_UNIT));
}

occ_status occ_register_split(const occ_device *device, const occ_kernel *kernel,
                              const int64_t *register_counts, size_t length,
                              occ_register_pool *out) {
  if (occ_invalid_key(device, kernel) != OCC_NONE) return OCC_STATUS_INVALID_KERNEL;
  if (!occ_has_feature(device, OCC_KEY_REALLOCATES_REGISTERS)) return OCC_STATUS_UNSUPPORTED;
  if (!length || length > OCC_MAX_WARPGROUPS) return OCC_STATUS_INVALID_ARGUMENT;
  for (size_t i = 0; i < length; i++)
    if (!is_count(register_counts[i])) return OCC_STATUS_INVALID_ARGUMENT;

  int64_t threads =
      get_or_default(count_threads(kernel),
                     get_or_default(kernel->max_threads, (int64_t)length * WARPGROUP_THREADS));
  occ_register_cap cap;
  if (threads % WARPGROUP_THREADS || threads / WARPGROUP_THREADS < (int64_t)length ||
      occ_launch_bounds_cap(device, threads, 1, &cap))
    return OCC_STATUS_INVALID_ARGUMENT;

  occ_kernel initial_kernel = occ_default_kernel();
  initial_kernel.block_size[0] = threads;
  initial_kernel.registers = get_or_default(kernel->registers, max_int64(cap.registers, 1));
  *out = (occ_register_pool){
      .threads = threads,
      .warpgroups = threads / WARPGROUP_THREADS,
      .registers = initial_kernel.registers,
      .largest_consumer = OCC_NONE,
      .bad_count = OCC_NONE,
      .least_count = MIN_REGISTERS,
      .most_count = MAX_REGISTERS,
      .count_unit = REGISTER_UNIT,
  };
  distribute_registers(register_counts, length, out);
  if (out->bad_count != OCC_NONE)
    out->outcome = OCC_SPLIT_DOES_NOT_COMPILE;
  else if (!occ_count_guaranteed_blocks(device, &initial_kernel, ALL_LIMITERS))
    out->outcome = OCC_SPLIT_FAILS;
  else
    out->outcome = out->used > out->pool ? OCC_SPLIT_HANGS : OCC_SPLIT_FITS;
  return OCC_STATUS_OK;
}
