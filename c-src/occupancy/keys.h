/* The one table of kernel keys. It is in a header so that loops over it fold into constants. */
#pragma once

#include "../hardware/counts.h"

enum { DEFAULT_GRF = 128, LARGE_GRF = 256 };

/* The values that a key takes. For a CHOICE, a device of the key's vendor lists them. */
enum { COUNT, POSITIVE, EXTENT, FLAG, PERCENT, CHOICE };

/* The limits that read a key. Grids evaluate each group separately. */
enum { ALL_LIMITS, REGISTER_LIMIT, SHARED_LIMIT, OTHER_LIMITS };

enum {
  MAIN = 1,      /* Most kernels need it. */
  COMPILED = 2,  /* The compiler sets it, so it changes only by recompilation. */
  PER_CHIP = 4,  /* A build for another chip would not have this value. */
  LAUNCH = 8,    /* The caller of a kernel chooses it, or may have to supply it. */
  REPORTED = 16, /* A compiler's report has it exactly if it applies to the vendor. */
  FEATURE = 32,  /* The source code uses a feature, so a chip without it needs a port. */
};

typedef struct {
  uint8_t field, kind, vendors, group, traits;
  int16_t default_value; /* The value of an unset key. */
} key_row;

#define KEY(name, field, ...)                                                                      \
  [OCC_KEY_##name] = {offsetof(occ_kernel, field) / sizeof(int64_t), __VA_ARGS__}

// clang-format off
static const key_row key_rows[OCC_KEY_COUNT] = {
//    key                        field                      kind      vendors         group           traits                                 default
  KEY(BLOCK_SIZE,                block_size,                EXTENT,   ALL_VENDORS,    ALL_LIMITS,     MAIN | LAUNCH,                         OCC_NONE),
  KEY(REGISTERS,                 registers,                 COUNT,    NVIDIA | AMD,   REGISTER_LIMIT, MAIN | COMPILED | REPORTED,            OCC_NONE),
  KEY(STATIC_SHARED,             static_shared,             COUNT,    ALL_VENDORS,    SHARED_LIMIT,   MAIN | COMPILED,                       0),
  KEY(DYNAMIC_SHARED,            dynamic_shared,            COUNT,    ALL_VENDORS,    SHARED_LIMIT,   MAIN | LAUNCH,                         0),
  KEY(DYNAMIC_SHARED_PER_THREAD, dynamic_shared_per_thread, COUNT,    ALL_VENDORS,    SHARED_LIMIT,   LAUNCH,                                0),
  KEY(BARRIERS,                  barriers,                  COUNT,    NVIDIA | INTEL, OTHER_LIMITS,   COMPILED,                              1),
  KEY(MAX_THREADS,               max_threads,               POSITIVE, ALL_VENDORS,    OTHER_LIMITS,   COMPILED,                              OCC_NONE),
  KEY(REQUIRED_BLOCK_SIZE,       required_block_size,       EXTENT,   ALL_VENDORS,    OTHER_LIMITS,   COMPILED,                              OCC_NONE),
  KEY(OPT_IN,                    opt_in,                    FLAG,     NVIDIA,         SHARED_LIMIT,   LAUNCH,                                1),
  KEY(CARVEOUT,                  carveout,                  PERCENT,  NVIDIA,         SHARED_LIMIT,   LAUNCH,                                OCC_NONE),
  KEY(CLUSTER_SIZE,              cluster_size,              EXTENT,   NVIDIA,         OTHER_LIMITS,   LAUNCH | FEATURE,                      OCC_NONE),
  KEY(ACCUMULATION_REGISTERS,    accumulation_registers,    COUNT,    AMD,            REGISTER_LIMIT, MAIN | COMPILED | PER_CHIP,            0),
  KEY(SCALAR_REGISTERS,          scalar_registers,          COUNT,    AMD,            OTHER_LIMITS,   MAIN | COMPILED | REPORTED,            OCC_NONE),
  KEY(WAVE_SIZE,                 wave_size,                 CHOICE,   AMD,            ALL_LIMITS,     MAIN | COMPILED | PER_CHIP | LAUNCH,   OCC_NONE),
  KEY(CU_MODE,                   cu_mode,                   FLAG,     AMD,            ALL_LIMITS,     COMPILED | LAUNCH,                     0),
  KEY(GRF_MODE,                  grf_mode,                  CHOICE,   INTEL,          ALL_LIMITS,     MAIN | COMPILED | PER_CHIP,            DEFAULT_GRF),
  KEY(SUB_GROUP_SIZE,            sub_group_size,            CHOICE,   INTEL,          ALL_LIMITS,     MAIN | COMPILED | PER_CHIP | REPORTED, OCC_NONE),
  KEY(TENSOR_MEMORY,             tensor_memory,             COUNT,    NVIDIA,         OTHER_LIMITS,   MAIN | LAUNCH | FEATURE,               0),
  KEY(USES_TENSOR_MEMORY,        uses_tensor_memory,        FLAG,     NVIDIA,         OTHER_LIMITS,   COMPILED | FEATURE,                    0),
  KEY(PADDED_REGISTERS,          padded_registers,          COUNT,    AMD,            REGISTER_LIMIT, 0,                                     0),
  KEY(MAX_WAVES_PER_SIMD,        max_waves_per_simd,        COUNT,    AMD,            REGISTER_LIMIT, 0,                                     0),
  KEY(GRID_IN_CLUSTERS,          grid_in_clusters,          FLAG,     NVIDIA,         OTHER_LIMITS,   COMPILED,                              0),
  KEY(ARCH_SPECIFIC,             arch_specific,             FLAG,     NVIDIA,         OTHER_LIMITS,   COMPILED | PER_CHIP,                   0),
  KEY(REALLOCATES_REGISTERS,     reallocates_registers,     FLAG,     NVIDIA,         OTHER_LIMITS,   COMPILED | FEATURE,                    0),
  KEY(HAS_SPILLS,                has_spills,                FLAG,     ALL_VENDORS,    OTHER_LIMITS,   COMPILED,                              0),
  KEY(HAS_STACK,                 has_stack,                 FLAG,     ALL_VENDORS,    OTHER_LIMITS,   COMPILED,                              0),
  KEY(IS_TRITON,                 is_triton,                 FLAG,     ALL_VENDORS,    OTHER_LIMITS,   0,                                     0),
  KEY(STAGES,                    stages,                    COUNT,    ALL_VENDORS,    OTHER_LIMITS,   COMPILED,                              OCC_NONE),
};
// clang-format on
#undef KEY

_Static_assert(OCC_KEY_COUNT <= 31, "sets of keys are 32-bit integers, in JavaScript too");

INLINE const int64_t *get_key_field(const occ_kernel *kernel, occ_key key) {
  return (const int64_t *)kernel + key_rows[key].field;
}

INLINE int64_t get_kind_min(int kind) {
  return kind == POSITIVE || kind == EXTENT;
}

INLINE int64_t get_kind_max(int kind) {
  return kind == FLAG ? 1 : kind == PERCENT ? 100 : OCC_MAX_COUNT;
}

/* Whether the key is one of this vendor's, or common to all. */
INLINE bool key_applies(const occ_device *device, occ_key key) {
  return key_rows[key].vendors & BIT(device->vendor);
}

/* Whether the key applies, and this chip has its feature. */
bool occ_has_feature(const occ_device *device, occ_key key);

/* Returns the key that holds a thread's registers. */
occ_key occ_get_register_key(const occ_device *device);

/* Returns the set of the FEATURE keys that `kernel` uses and `device` does not have. */
uint32_t occ_find_missing_features(const occ_device *device, const occ_kernel *kernel);

/* Whether the kernel's static shared memory compiles only for a target such as sm_90a. A profile
 * does not name the target, so for a kernel that ran this implies arch_specific. */
bool occ_requires_specific_target(const occ_device *device, const occ_kernel *kernel);

/* The values that a key may take: a range, or only the listed choices. */
typedef struct {
  int64_t min, max;
  int choice_count;
  int64_t choices[OCC_MAX_CHOICES];
} key_values;

key_values occ_get_valid_values(const occ_device *device, occ_key key);
bool occ_contains_value(const key_values *values, int64_t value);

/* Returns the valid values up to the one beyond which the result is constant. */
key_values occ_get_search_range(const occ_device *device, occ_key key);
