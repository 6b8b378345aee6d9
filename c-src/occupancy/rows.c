#include "rows.h"

#include "amd_rules.h"
#include "intel_rules.h"
#include "nvidia_rules.h"

_Static_assert(OCC_LIMITER_COUNT <= 8, "a batch gives each set of limiters as one byte");

/* The rules are compiled again for each vendor, without branches, for rows that specify only the
 * COMMON_INPUTS and vary only the COMMON_VARYING_INPUTS. */
enum {
  COMMON_VARYING_INPUTS = BIT(OCC_KEY_BLOCK_SIZE) | BIT(OCC_KEY_REGISTERS) |
                          BIT(OCC_KEY_STATIC_SHARED) | BIT(OCC_KEY_DYNAMIC_SHARED),
  COMMON_INPUTS = COMMON_VARYING_INPUTS | BIT(OCC_KEY_BARRIERS) | BIT(OCC_KEY_OPT_IN) |
                  BIT(OCC_KEY_WAVE_SIZE) | BIT(OCC_KEY_GRF_MODE) | BIT(OCC_KEY_SUB_GROUP_SIZE),
  ALL_INPUTS = BIT(INPUT_COUNT) - 1,
};

static bool has_only_common_inputs(const occ_kernel *kernel) {
  int64_t others = kernel->block_size[1] & kernel->block_size[2];
#pragma GCC unroll 32
  for (occ_key key = 0; key < OCC_KEY_COUNT; key++)
    if (!(COMMON_INPUTS & BIT(key))) others &= *get_key_field(kernel, key);
  return others == OCC_NONE;
}

void occ_fill_rows(row_set *rows, const occ_device *device, const occ_kernel *kernel,
                   unsigned varying, size_t count) {
  rows->device = device;
  if (count > MAX_ROWS) count = MAX_ROWS;
  rows->is_common_case = !(varying & ~COMMON_VARYING_INPUTS) && has_only_common_inputs(kernel);
  unsigned read_per_row = rows->is_common_case ? COMMON_VARYING_INPUTS : ALL_INPUTS;
  for (unsigned remaining = rows->is_common_case ? COMMON_INPUTS : ALL_INPUTS; remaining;
       remaining &= remaining - 1) {
    int input = __builtin_ctz(remaining);
    lanes value = splat((lane)resolve_input(device, kernel, input));
    for (size_t row = 0; row < (read_per_row & BIT(input) ? count : 1); row += LANES)
      *(lanes *)&rows->inputs[input][row] = value;
  }
}

void occ_set_row_sequence(row_set *rows, occ_key key, int32_t first, int32_t step, size_t count) {
  lanes values = splat_integer(first) + (lanes){0, 1, 2, 3} * splat_integer(step);
  for (size_t row = 0; row < count; row += LANES, values += splat_integer(LANES * step))
    *(lanes *)&rows->inputs[key][row] = values;
}

INLINE mask pack_results(const resource_usage *usage) {
  lanes blocks = find_min_limit(usage);
  /* Adding 2^23 leaves the integer in the low bits, for less than a conversion costs. */
  lanes packed = blocks + 0x1p23F;
#define APPEND(i)                                                                                  \
  if (may_limit(usage->limits[i]))                                                                 \
    packed += zero_if(blocks < usage->limits[i], splat(1 << ((i) + 8)));
  FOR_EACH_LIMITER(APPEND)
#undef APPEND
  return (mask)packed;
}

/* `restrict` lets the compiler move the loads of limits and constant inputs out of the loop. */
INLINE void evaluate_lanes(const occ_device *restrict device, rule_inputs inputs, int64_t vendor,
                           bool guaranteed, int32_t *restrict results, size_t count) {
  resource_usage usage;
  if (vendor == OCC_VENDOR_INTEL) select_grf_mode(device, inputs, &usage);
  do {
    if (vendor == OCC_VENDOR_NVIDIA) {
      apply_nvidia_rules(device, inputs, &usage, guaranteed);
    } else if (vendor == OCC_VENDOR_AMD) {
      apply_amd_rules(device, inputs, &usage, guaranteed);
    } else {
      if (inputs.varying & BIT(OCC_KEY_GRF_MODE)) select_grf_mode(device, inputs, &usage);
      apply_intel_rules(device, inputs, &usage);
    }
    *(mask *)&results[inputs.first_row] = pack_results(&usage);
  } while ((inputs.first_row += LANES) < count);
}

/* Each vendor has its own loop, so that the device's limits are converted outside it. */
INLINE void evaluate_by_vendor(row_set *rows, unsigned specified, unsigned varying, size_t count,
                               bool guaranteed) {
  const rule_inputs inputs = {rows, 0, specified, varying};
  if (rows->device->vendor == OCC_VENDOR_NVIDIA)
    evaluate_lanes(rows->device, inputs, OCC_VENDOR_NVIDIA, guaranteed, rows->results, count);
  else if (rows->device->vendor == OCC_VENDOR_AMD)
    evaluate_lanes(rows->device, inputs, OCC_VENDOR_AMD, guaranteed, rows->results, count);
  else
    evaluate_lanes(rows->device, inputs, OCC_VENDOR_INTEL, guaranteed, rows->results, count);
}

void occ_evaluate_rows(row_set *rows, size_t count, bool guaranteed) {
  if (rows->is_common_case)
    evaluate_by_vendor(rows, COMMON_INPUTS, COMMON_VARYING_INPUTS, count, guaranteed);
  else
    evaluate_by_vendor(rows, ALL_INPUTS, ALL_INPUTS, count, guaranteed);
}

void occ_copy_result_bytes(const row_set *rows, int byte, uint8_t *out, size_t count) {
  typedef int32_t result_vector __attribute__((vector_size(64)));
  typedef uint8_t byte_vector __attribute__((vector_size(16)));
  size_t row = 0;
  for (; row + sizeof(byte_vector) <= count; row += sizeof(byte_vector)) {
    result_vector results;
    memcpy(&results, &rows->results[row], sizeof results);
    byte_vector bytes = __builtin_convertvector(results >> 8 * byte, byte_vector);
    memcpy(&out[row], &bytes, sizeof bytes);
  }
  for (; row < count; row++) out[row] = (uint8_t)(rows->results[row] >> 8 * byte);
}

occ_status occ_apply_series(const occ_device *device, occ_kernel *kernel, const occ_series *series,
                            size_t count) {
  unsigned seen = 0;
  for (size_t i = 0; i < count; i++) {
    occ_key key = series[i].key;
    if ((unsigned)key >= OCC_KEY_COUNT || seen & BIT(key)) return OCC_STATUS_INVALID_ARGUMENT;
    seen |= BIT(key);
    if (!series[i].length) return OCC_STATUS_INVALID_ARGUMENT;
    occ_kernel_set(kernel, key, series[i].values[0]);
  }
  /* A required size is the default block size only when it is the same in every row. */
  if (seen & BIT(OCC_KEY_REQUIRED_BLOCK_SIZE) && kernel->block_size[0] == OCC_NONE)
    return OCC_STATUS_MISSING_BLOCK_SIZE;
  return occ_check_kernel(device, kernel);
}
