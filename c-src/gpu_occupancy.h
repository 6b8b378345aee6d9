/* Exact GPU occupancy and launch configuration for NVIDIA, AMD and Intel.
 *
 *   occ_device h100;
 *   occ_kernel kernel = occ_default_kernel();
 *   occ_launch launch = occ_default_launch();
 *   occ_verdict verdict;
 *   kernel.block_size[0] = 128;
 *   kernel.registers = 168;
 *   if (!occ_find_device("H100", &h100, NULL) && !occ_assess(&h100, &kernel, &launch, &verdict))
 *     use(verdict.outcome, verdict.blocks_per_sm);
 *
 * The library does no I/O, allocates nothing and keeps no state, so any thread may call it. The
 * caller owns every buffer, and no pointer may be NULL unless its function allows it. A function
 * that fails leaves its outputs undefined. A kernel that cannot launch is a result, not an error.
 *
 * "Block", "warp" and "SM" stand for each vendor's equivalent, and sizes are bytes. An extent is
 * x, y and z; with y and z left OCC_NONE it is a scalar. A list ends at its first OCC_NONE.
 * A set has the bit 1 << member for each of its members.
 *
 * The JavaScript layouts are derived from this file, so a struct holds int64_t fields only. */
#ifndef GPU_OCCUPANCY_H
#define GPU_OCCUPANCY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks the functions that a shared library exports. Its build defines OCC_BUILD_SHARED. */
#if defined(_WIN32) && defined(OCC_BUILD_SHARED)
#define OCC_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define OCC_API __attribute__((visibility("default")))
#else
#define OCC_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define OCC_VERSION_MAJOR 0
#define OCC_VERSION_MINOR 2
#define OCC_VERSION_PATCH 0
/* The version as one number that can be compared: 0.2.0 is 200. */
#define OCC_VERSION (OCC_VERSION_MAJOR * 10000 + OCC_VERSION_MINOR * 100 + OCC_VERSION_PATCH)

/* Unset, unknown, not applicable or unlimited, as each field specifies. */
#define OCC_NONE (-1)
/* The maximum value of any input: 2^53. */
#define OCC_MAX_COUNT 9007199254740992

typedef enum {
  OCC_STATUS_OK,
  OCC_STATUS_UNKNOWN_DEVICE,
  OCC_STATUS_AMBIGUOUS_DEVICE,   /* The name matches several architectures. */
  OCC_STATUS_INVALID_KERNEL,     /* occ_invalid_key returns the invalid key. */
  OCC_STATUS_INVALID_ARGUMENT,   /* Another argument is negative, zero or out of range. */
  OCC_STATUS_MISSING_BLOCK_SIZE, /* Neither block_size nor required_block_size is set. */
  OCC_STATUS_MISSING_SM_COUNT,   /* The query needs multi_processor_count. */
  OCC_STATUS_MISSING_MEMORY,     /* The query needs global_mem_capacity_bytes. */
  OCC_STATUS_NOT_POWER_OF_TWO,
  OCC_STATUS_UNSUPPORTED,
  OCC_STATUS_TOO_LARGE, /* The work exceeds OCC_MAX_COUNT items or blocks. */
  OCC_STATUS_CANNOT_LAUNCH,
} occ_status;

/* Returns a static string such as "unknown device", or "" if `status` is invalid. */
OCC_API const char *occ_status_name(occ_status status);

/* ---- Devices ------------------------------------------------------------------------------- */

typedef enum { OCC_VENDOR_NVIDIA, OCC_VENDOR_AMD, OCC_VENDOR_INTEL } occ_vendor;

typedef enum {
  OCC_MATURITY_ESTABLISHED,
  OCC_MATURITY_PROVISIONAL, /* No vendor's tool or GPU has confirmed the limits. */
  OCC_MATURITY_GENERIC,     /* A compiler target that is not a chip. */
} occ_maturity;

/* How a carve-out preference selects the shared memory pool. */
typedef enum {
  OCC_CARVEOUT_IGNORED,
  OCC_CARVEOUT_CACHE_PREFERENCE, /* 0, 50 and 100 select the first three steps. */
  OCC_CARVEOUT_PERCENT,
  OCC_CARVEOUT_PERCENT_MEASURED, /* The driver selects a larger pool than it reports. */
} occ_carveout_rule;

typedef enum { OCC_AGPR_NONE, OCC_AGPR_SPLIT, OCC_AGPR_UNIFIED } occ_agpr_file;

#define OCC_MAX_STEPS 16
#define OCC_MAX_MODES 8
#define OCC_MAX_GROUPS 64

/* Every field from multi_processor_count on may be changed; then call occ_settle_device. A limit
 * that the vendor does not have is OCC_NONE. On RDNA the per-SM values are those of a WGP. */
typedef struct {
  int64_t entry;                /* The index in the catalogue. */
  int64_t vendor;               /* An occ_vendor. */
  int64_t maturity;             /* An occ_maturity. */
  int64_t carveout_rule;        /* An occ_carveout_rule. */
  int64_t agpr_file;            /* An occ_agpr_file. */
  int64_t target_suffix;        /* 'a' or 'f' if the name was a target such as sm_90a. */
  int64_t edited;               /* 1 if the caller has changed a limit. */
  int64_t enforced_grid_yz;     /* The accepted grid y and z, if above max_grid_dim. */
  int64_t has_specific_targets; /* 1 if targets such as sm_90a exist, and with them setmaxnreg. */

  int64_t multi_processor_count; /* OCC_NONE for an architecture. */
  int64_t compute_units;         /* AMD's CUs. */
  int64_t global_mem_capacity_bytes;
  int64_t warp_size;                 /* The default wave or sub-group size. */
  int64_t warp_sizes[OCC_MAX_MODES]; /* The sizes that an AMD or Intel kernel may use. */

  int64_t max_threads_per_block;
  int64_t max_block_dim[3];
  int64_t max_grid_dim[3];
  int64_t max_blocks_per_grid;
  int64_t max_threads_per_grid_axis;

  int64_t max_warps_per_sm;
  int64_t max_blocks_per_sm; /* OCC_NONE is no limit. */
  int64_t barriers_per_sm;   /* OCC_NONE is no limit. */
  int64_t partitions_per_sm; /* SIMDs on AMD, XVEs on Intel. A warp cannot span two. */

  int64_t registers_per_sm; /* 32-bit registers. */
  int64_t max_registers_per_block;
  int64_t max_registers_per_thread;
  int64_t register_unit;    /* A warp's registers are rounded up to this. */
  int64_t check_partitions; /* The launch check rounds a block's warps up to this. */

  int64_t shared_mem_per_sm_bytes;
  int64_t shared_mem_per_block_bytes; /* Without the opt-in. */
  int64_t shared_mem_per_block_opt_in_bytes;
  int64_t max_static_shared_bytes;
  int64_t reserved_shared_bytes; /* Added to every block. */
  int64_t shared_unit_bytes;
  int64_t shared_steps_bytes[OCC_MAX_STEPS]; /* NVIDIA's pool sizes; Intel's allocation sizes. */

  int64_t portable_cluster_size; /* 0 if there are no clusters. */
  int64_t max_cluster_size;      /* After the non-portable opt-in. OCC_NONE is unknown. */
  int64_t max_blocks_per_sm_in_clusters;
  int64_t tensor_memory_columns; /* Per SM; 0 if there is no tensor memory. */

  int64_t compute_units_per_sm; /* 2 where CUs pair into WGPs. */
  int64_t max_accumulation_registers;
  int64_t max_scalar_registers;
  int64_t scalar_registers_per_simd; /* OCC_NONE is no limit. */
  int64_t scalar_register_unit;
  int64_t scalar_trap_reserve;    /* ROCm adds it; Mesa does not. */
  int64_t wave_slots_per_simd;    /* The limit that LLVM assumes. */
  int64_t runtime_waves_per_simd; /* The limit that HIP assumes. */

  int64_t grf_modes[OCC_MAX_MODES];
  int64_t threads_per_xve_by_grf[OCC_MAX_MODES];
  int64_t max_threads_with_large_grf; /* Applies unless the sub-group size is warp_size. */
  int64_t cooperative_barriers_per_sm;

  int64_t cluster_groups[OCC_MAX_GROUPS]; /* The SM count of each group; a cluster spans one. */
} occ_device;

/* The catalogue numbers the products from 0, and then the architectures. */
OCC_API int occ_product_count(void);
OCC_API int occ_catalogue_count(void);

/* Fills in the device at catalogue index `entry`, which must be below occ_catalogue_count(). */
OCC_API occ_status occ_device_at(int entry, occ_device *out);

typedef enum {
  OCC_TEXT_NAME,
  OCC_TEXT_ARCH,
  OCC_TEXT_FAMILY,
  OCC_TEXT_STATUS,  /* The architecture's maturity: established, provisional or generic. */
  OCC_TEXT_SOURCES, /* The sources of the architecture's limits, separated by spaces. */
  OCC_TEXT_SM_COUNT_SOURCE,
  OCC_TEXT_MEMORY_SOURCE,
  OCC_TEXT_NOTE,
} occ_text;

/* Returns a static string about an entry, which is empty where the text does not apply. */
OCC_API const char *occ_entry_text(int entry, occ_text text);

/* Whether `entry` is one of the few products that represent their architecture in a summary. */
OCC_API bool occ_is_well_known(int entry);

#define OCC_MAX_NAME 200
#define OCC_MAX_MATCHES 512

typedef struct {
  int64_t suggestion; /* For an unknown name, the most similar entry, or OCC_NONE. */
  int64_t is_variant; /* 1 for a vGPU, a MIG slice or a memory size without an entry. */
  int64_t name_start; /* The byte range of the name within a renderer string. */
  int64_t name_end;
  int64_t entries[OCC_MAX_MATCHES];
} occ_matches;

/* Finds a product or an architecture by a `name` of up to OCC_MAX_NAME bytes, as users type it or
 * drivers print it. If it matches several products, `out` has their common limits. `matches`
 * receives the matching entries, even when the call fails, and may be NULL. */
OCC_API occ_status occ_find_device(const char *name, occ_device *out, occ_matches *matches);

typedef struct {
  int64_t field; /* The offset in occ_device, in int64_t units. */
  int64_t least; /* This and `most` are OCC_NONE if the vendor has no such limit. */
  int64_t most;
} occ_bad_limit;

/* Completes `device`, a copy of `base` with some limits changed: it updates the dependent limits
 * and validates all. If one is out of range, `invalid_limit` identifies it, and the device must not
 * be used. No other function validates its device. */
OCC_API occ_status occ_settle_device(occ_device *device, const occ_device *base,
                                     occ_bad_limit *invalid_limit);

/* In overrides, a field that keeps the base's value or is derived from another field. */
#define OCC_INHERIT (-2)

/* Returns overrides in which every field is OCC_INHERIT. */
OCC_API occ_device occ_default_overrides(void);

/* Creates and validates `out` from `base` and `overrides`. Unlike occ_settle_device, this can keep
 * a limit at the base's value while the limit that it depends on changes. */
OCC_API occ_status occ_override_device(const occ_device *base, const occ_device *overrides,
                                       occ_device *out, occ_bad_limit *invalid_limit);

/* A runtime's device properties. A field left OCC_NONE takes the architecture's value. */
typedef struct {
  const char *arch_name; /* Such as "gfx942:xnack-". If it is NULL, major and minor are used. */
  int64_t major;
  int64_t minor;
  int64_t multi_processor_count;
  int64_t total_global_mem;
  int64_t max_threads_per_block;
  int64_t max_threads_per_multi_processor;
  int64_t max_blocks_per_multi_processor;
  int64_t regs_per_multiprocessor;
  int64_t regs_per_block;
  int64_t shared_mem_per_multiprocessor;
  int64_t shared_mem_per_block;
  int64_t shared_mem_per_block_optin;
  int64_t reserved_shared_mem_per_block;
} occ_properties;

/* These initialize an occ_properties from a cudaDeviceProp, or from a hipDeviceProp_t of an AMD
 * GPU. HIP's other limits are omitted, because several differ from the hardware's. */
// clang-format off
#define OCC_CUDA_PROPERTIES(p)                                                                     \
  {NULL, (p).major, (p).minor, (p).multiProcessorCount, (int64_t)(p).totalGlobalMem,               \
   (p).maxThreadsPerBlock, (p).maxThreadsPerMultiProcessor, (p).maxBlocksPerMultiProcessor,        \
   (p).regsPerMultiprocessor, (p).regsPerBlock, (int64_t)(p).sharedMemPerMultiprocessor,           \
   (int64_t)(p).sharedMemPerBlock, (int64_t)(p).sharedMemPerBlockOptin,                            \
   (int64_t)(p).reservedSharedMemPerBlock}
#define OCC_HIP_PROPERTIES(p)                                                                      \
  {(p).gcnArchName, OCC_NONE, OCC_NONE, (p).multiProcessorCount, (int64_t)(p).totalGlobalMem,      \
   OCC_NONE, OCC_NONE, OCC_NONE, OCC_NONE, OCC_NONE, OCC_NONE, OCC_NONE, OCC_NONE, OCC_NONE}
// clang-format on

/* Returns properties in which every field is unset. */
OCC_API occ_properties occ_default_properties(void);

/* Fills in a device from a runtime's `properties`. The architecture must be in the catalogue, which
 * has the rules that no runtime reports; else the status is OCC_STATUS_UNKNOWN_DEVICE. */
OCC_API occ_status occ_device_from_properties(const occ_properties *properties, occ_device *out);

typedef struct {
  int64_t max_threads_per_block;
  int64_t max_blocks_per_grid;
} occ_axis_limits;

/* Gives the limits at `position` of a launch with `dimensions` axes. Position 0 is the slowest
 * axis. Beyond three dimensions a launch is flattened, so each position has the limit of x. */
OCC_API occ_status occ_dimension_limits(const occ_device *device, int dimensions, int position,
                                        occ_axis_limits *out);

/* ---- Kernels ------------------------------------------------------------------------------- */

/* OCC_NONE is unset, and a flag is 0 or 1. Another vendor's fields are ignored. */
typedef struct {
  int64_t block_size[3];
  int64_t registers; /* Per thread; on AMD, VGPRs without AGPRs. The default is no limit. */
  int64_t static_shared;
  int64_t dynamic_shared;
  int64_t dynamic_shared_per_thread;
  int64_t barriers;    /* The default is 1. */
  int64_t max_threads; /* The launch bound. */
  int64_t required_block_size[3];
  int64_t opt_in;   /* NVIDIA's shared memory opt-in, by default assumed where needed. */
  int64_t carveout; /* NVIDIA's preferred pool, in percent. */
  int64_t cluster_size[3];
  int64_t accumulation_registers;
  int64_t scalar_registers;
  int64_t wave_size;
  int64_t cu_mode;
  int64_t grf_mode; /* The default is 128. */
  int64_t sub_group_size;
  int64_t tensor_memory;         /* The columns that a block allocates. */
  int64_t uses_tensor_memory;    /* A flag. Without a count, it allocates all columns. */
  int64_t padded_registers;      /* VGPRs in AMD's kernel descriptor; 0 is no padding. */
  int64_t max_waves_per_simd;    /* The occupancy that LLVM reports; 0 is no limit. */
  int64_t grid_in_clusters;      /* A flag: the kernel's grid counts clusters, not blocks. */
  int64_t arch_specific;         /* A flag: it is compiled for a target such as sm_90a. */
  int64_t reallocates_registers; /* A flag for setmaxnreg. From here on, only for advice. */
  int64_t has_spills;
  int64_t has_stack;
  int64_t is_triton;
  int64_t stages; /* Triton's num_stages. */
} occ_kernel;

/* The fields of occ_kernel, in order. */
typedef enum {
  OCC_KEY_BLOCK_SIZE,
  OCC_KEY_REGISTERS,
  OCC_KEY_STATIC_SHARED,
  OCC_KEY_DYNAMIC_SHARED,
  OCC_KEY_DYNAMIC_SHARED_PER_THREAD,
  OCC_KEY_BARRIERS,
  OCC_KEY_MAX_THREADS,
  OCC_KEY_REQUIRED_BLOCK_SIZE,
  OCC_KEY_OPT_IN,
  OCC_KEY_CARVEOUT,
  OCC_KEY_CLUSTER_SIZE,
  OCC_KEY_ACCUMULATION_REGISTERS,
  OCC_KEY_SCALAR_REGISTERS,
  OCC_KEY_WAVE_SIZE,
  OCC_KEY_CU_MODE,
  OCC_KEY_GRF_MODE,
  OCC_KEY_SUB_GROUP_SIZE,
  OCC_KEY_TENSOR_MEMORY,
  OCC_KEY_USES_TENSOR_MEMORY,
  OCC_KEY_PADDED_REGISTERS,
  OCC_KEY_MAX_WAVES_PER_SIMD,
  OCC_KEY_GRID_IN_CLUSTERS,
  OCC_KEY_ARCH_SPECIFIC,
  OCC_KEY_REALLOCATES_REGISTERS,
  OCC_KEY_HAS_SPILLS,
  OCC_KEY_HAS_STACK,
  OCC_KEY_IS_TRITON,
  OCC_KEY_STAGES,
} occ_key;
#define OCC_KEY_COUNT 28

/* Returns a kernel in which every key is unset. */
OCC_API occ_kernel occ_default_kernel(void);

/* These read and write one key. An extent is read as its product, and written as a scalar. */
OCC_API int64_t occ_kernel_get(const occ_kernel *kernel, occ_key key);
OCC_API void occ_kernel_set(occ_kernel *kernel, occ_key key, int64_t value);

/* Returns the first key whose value is invalid on `device`, or OCC_NONE. */
OCC_API int occ_invalid_key(const occ_device *device, const occ_kernel *kernel);

#define OCC_MAX_CHOICES 9

typedef struct {
  int64_t applies;       /* 1 if the key is this vendor's, or common to all. */
  int64_t has_feature;   /* 1 if this chip also has the key's feature. */
  int64_t is_main;       /* 1 if most kernels on this chip need it. */
  int64_t default_value; /* The value of an unset key, or OCC_NONE. */
  int64_t step;          /* The increment for an input control. */
  int64_t least;
  int64_t most;
  int64_t choices[OCC_MAX_CHOICES]; /* A list; empty unless only these values are valid. */
} occ_key_info;

/* Describes `key` on `device`, for a form or an error message. */
OCC_API occ_status occ_describe_key(const occ_device *device, occ_key key, occ_key_info *out);

/* Adapts `kernel` to another device: it clears the chip-specific keys that `device` does not
 * support, such as AGPRs or a wave size. Returns the set of cleared keys. */
OCC_API uint32_t occ_adapt_kernel(const occ_device *device, occ_kernel *kernel);

/* ---- Occupancy ----------------------------------------------------------------------------- */

/* When limits tie, the earlier is named first. */
typedef enum {
  OCC_LIMITER_THREADS_PER_BLOCK,
  OCC_LIMITER_WARPS,
  OCC_LIMITER_REGISTERS,
  OCC_LIMITER_SCALAR_REGISTERS,
  OCC_LIMITER_SHARED_MEMORY,
  OCC_LIMITER_BLOCKS_PER_SM,
  OCC_LIMITER_BARRIERS,
  OCC_LIMITER_TENSOR_MEMORY,
} occ_limiter;
#define OCC_LIMITER_COUNT 8

/* Returns a static string such as "shared memory", or "" if the value is no limiter. */
OCC_API const char *occ_limiter_name(occ_limiter limiter);

typedef struct {
  int64_t blocks_per_sm;
  int64_t active_warps;
  int64_t max_warps;
  int64_t limiters;                  /* The set of the limiters at the minimum. */
  int64_t limits[OCC_LIMITER_COUNT]; /* The blocks that each allows. OCC_NONE is no limit. */
  int64_t allocated_registers;       /* Per block, as is the next. */
  int64_t allocated_shared;
  int64_t needs_opt_in;
  int64_t assumptions;             /* The set of unset keys that the result depends on. */
  int64_t runtime_blocks_per_sm;   /* As CUDA or HIP reports. OCC_NONE on Intel. */
  int64_t compiler_waves_per_simd; /* As LLVM reports. OCC_NONE except on AMD. */
} occ_result;

/* Counts the blocks that are resident on one SM. The kernel needs a block size. This is the
 * arithmetic alone: occ_assess also checks whether the kernel compiles and launches. */
OCC_API occ_status occ_occupancy(const occ_device *device, const occ_kernel *kernel,
                                 occ_result *out);

/* OCC_NONE is "not applicable", or no limit. */
typedef struct {
  int64_t threads;
  int64_t warp_size;
  int64_t warps_per_block;
  int64_t partitions;
  int64_t registers_per_thread; /* As allocated: with AGPRs, or the GRF mode. */
  int64_t requested_registers;  /* Per block, before rounding. */
  int64_t registers_per_warp;
  int64_t register_pool;
  int64_t warps_per_partition;        /* The limit from the registers in use. */
  int64_t padded_warps_per_partition; /* The limit from the compiler's padding. */
  int64_t scalar_registers_per_warp;
  int64_t scalar_warps_per_partition;
  int64_t requested_shared;
  int64_t max_shared; /* Per block, given the opt-in. */
  int64_t shared_pool;
  int64_t barrier_pool;
  int64_t barriers_per_block;
  int64_t tensor_memory_pool; /* In columns, as is the next. */
  int64_t tensor_memory_per_block;
} occ_breakdown;

/* Gives the intermediate values of occ_occupancy, for showing the arithmetic. */
OCC_API occ_status occ_explain(const occ_device *device, const occ_kernel *kernel,
                               occ_breakdown *out);

typedef struct {
  int64_t value;
  int64_t blocks_per_sm;
  int64_t active_warps;
  int64_t max_warps;
  int64_t limiters;
} occ_point;

#define OCC_MAX_POINTS 4096

/* Evaluates the range of `key` into points[0..capacity), ascending, with a point on each side of
 * every step. *point_count receives the number of points, at most OCC_MAX_POINTS, even if it
 * exceeds `capacity`. `points` may be NULL if `capacity` is 0. */
OCC_API occ_status occ_curve(const occ_device *device, const occ_kernel *kernel, occ_key key,
                             occ_point *points, size_t capacity, size_t *point_count);

/* The values of one kernel key: a column of a batch, or an axis of a grid. */
typedef struct {
  occ_key key;
  const int32_t *values;
  size_t length;
} occ_series;

/* Evaluates many kernels: row i is `kernel` with value i of each column. The columns need distinct
 * keys and one length, and each output needs that many bytes. */
OCC_API occ_status occ_batch(const occ_device *device, const occ_kernel *kernel,
                             const occ_series *columns, size_t column_count, uint8_t *blocks_per_sm,
                             uint8_t *limiters);

/* Evaluates every combination of the axes, the last varying fastest. The axes need distinct keys,
 * and blocks_per_sm and scratch each need as many bytes as the product of their lengths. */
OCC_API occ_status occ_grid(const occ_device *device, const occ_kernel *kernel,
                            const occ_series *axes, size_t axis_count, uint8_t *blocks_per_sm,
                            uint8_t *scratch);

/* ---- Inverse queries and advice ------------------------------------------------------------
 * These count the guaranteed blocks. That is blocks_per_sm, except under a carve-out on
 * sm_90, where the hardware can hold more than the runtime reports. */

typedef struct {
  int64_t block_size; /* 0 if none launches. */
  int64_t blocks_per_sm;
} occ_best_size;

/* Finds the size with the most resident threads, and the larger on a tie. The kernel's block_size
 * is ignored, here and in occ_recommend_block_size. */
OCC_API occ_status occ_max_occupancy_block_size(const occ_device *device, const occ_kernel *kernel,
                                                occ_best_size *out);

typedef enum {
  OCC_REASON_NOTHING_LAUNCHES,
  OCC_REASON_ONLY_CHOICE,  /* No other size keeps as many warps resident. */
  OCC_REASON_USUAL_SIZE,   /* The size with the most warps nearest to preferred_size. */
  OCC_REASON_FILLS_SMS,    /* The same, among those that give every SM a block. */
  OCC_REASON_SMALL_GRID,   /* None gives every SM a block, so it is the smallest. */
  OCC_REASON_LAUNCH_BOUND, /* A warp-specialized kernel runs at its launch bound. */
} occ_reason;

typedef struct {
  int64_t block_size; /* 0 if none launches. */
  int64_t blocks_per_sm;
  int64_t active_warps;
  int64_t preferred_size;
  int64_t reason;            /* An occ_reason. */
  int64_t tile_may_overrule; /* 1 if the kernel is probably written for one size. */
} occ_recommendation;

/* Finds the size likely to run a one-thread-per-item kernel fastest. `items` may be OCC_NONE; any
 * other value needs a device with a known number of SMs. */
OCC_API occ_status occ_recommend_block_size(const occ_device *device, const occ_kernel *kernel,
                                            int64_t items, occ_recommendation *out);

/* These find the maximum dynamic_shared, or registers (the GRF mode on Intel), at which `blocks`
 * are resident. *out is OCC_NONE if there is none. On NVIDIA the register budget also respects the
 * cap of ptxas. */
OCC_API occ_status occ_available_shared(const occ_device *device, const occ_kernel *kernel,
                                        int64_t blocks, int64_t *out);
OCC_API occ_status occ_register_budget(const occ_device *device, const occ_kernel *kernel,
                                       int64_t blocks, int64_t *out);

typedef struct {
  int64_t registers;
  int64_t honoured; /* 0 if ptxas ignores min_blocks; the cap is then only an upper bound. */
} occ_register_cap;

/* Gives the register cap of ptxas under __launch_bounds__(max_threads, min_blocks). Pass 0 to omit
 * min_blocks. Another vendor's device gives OCC_STATUS_UNSUPPORTED. */
OCC_API occ_status occ_launch_bounds_cap(const occ_device *device, int64_t max_threads,
                                         int64_t min_blocks, occ_register_cap *out);

/* A code snippet, with `first` and `second` as its arguments. */
typedef enum {
  OCC_LINE_LAUNCH_BOUNDS,       /* __launch_bounds__(first, second) */
  OCC_LINE_MAX_REGISTERS,       /* __maxnreg__(first) */
  OCC_LINE_BOUND_WAVES_PER_EU,  /* __launch_bounds__(second) with amdgpu_waves_per_eu(first) */
  OCC_LINE_WAVES_PER_EU,        /* amdgpu_waves_per_eu(first) */
  OCC_LINE_SCALAR_REGISTERS,    /* amdgpu_num_sgpr(first) */
  OCC_LINE_GRF_SIZE,            /* grf_size<first> */
  OCC_LINE_CARVEOUT,            /* cudaFuncAttributePreferredSharedMemoryCarveout */
  OCC_LINE_PREFER_EQUAL,        /* cudaFuncCachePreferEqual */
  OCC_LINE_PREFER_SHARED,       /* cudaFuncCachePreferShared */
  OCC_LINE_SHARED_OPT_IN,       /* cudaFuncAttributeMaxDynamicSharedMemorySize */
  OCC_LINE_CLUSTER_OPT_IN,      /* cudaFuncAttributeNonPortableClusterSizeAllowed */
  OCC_LINE_TRITON_REGISTERS,    /* maxnreg=first */
  OCC_LINE_TRITON_WAVES_PER_EU, /* waves_per_eu=first */
  OCC_LINE_TRITON_WARPS,        /* num_warps=first */
  OCC_LINE_TRITON_STAGES,       /* num_stages=first */
} occ_line_kind;

typedef struct {
  int64_t kind; /* An occ_line_kind. */
  int64_t first;
  int64_t second;
} occ_line;

#define OCC_MAX_LINES 5

typedef struct {
  int64_t count;
  occ_line lines[OCC_MAX_LINES];
} occ_code;

/* The spill risk of a register reduction, by its size: up to 20%, up to 30%, or more. */
typedef enum { OCC_RISK_LOW, OCC_RISK_MEDIUM, OCC_RISK_HIGH } occ_risk;

typedef enum {
  OCC_CONDITION_FREE_BLOCK_SIZE,  /* The kernel must not be written for one block size. */
  OCC_CONDITION_FEWER_STAGES,     /* Triton needs fewer stages or a smaller tile. */
  OCC_CONDITION_SMALLER_TILE,     /* Triton needs a smaller tile. */
  OCC_CONDITION_NO_LAUNCH_BOUNDS, /* The snippet does not compile with launch bounds. */
} occ_condition;

typedef struct {
  int64_t values[OCC_KEY_COUNT]; /* By key; OCC_NONE where unchanged. */
  int64_t blocks_per_sm;         /* This and the next two apply after the change. */
  int64_t active_warps;
  int64_t max_warps;
  int64_t distance;              /* The largest change in any key, in millionths of its value. */
  int64_t spill_risk;            /* An occ_risk, or OCC_NONE without a register reduction. */
  int64_t spilled_percent;       /* Of the measured builds with that risk, those that spilled, */
  int64_t spilled_badly_percent; /* and those that spilled 64 bytes or more. */
  int64_t conditions;            /* A set of occ_condition. */
  occ_code code;
} occ_change;

typedef struct {
  int64_t key;
  int64_t value;        /* The maximum value that keeps the block count. */
  int64_t spare;        /* `value` minus the current value. */
  int64_t blocks_after; /* At the next value, or OCC_NONE if there is none. */
  occ_code code;        /* For a kernel that spills, the snippet that raises its cap. */
} occ_headroom;

typedef enum {
  OCC_REMARK_SPILLS_ALREADY,        /* No register reduction is suggested; so too the next. */
  OCC_REMARK_REALLOCATES_REGISTERS, /* No other block size is suggested either. */
  OCC_REMARK_TILE_FIXES_BLOCK_SIZE, /* A size with more warps exists, but is not suggested. */
  OCC_REMARK_TENSOR_MEMORY_BINDS,
  OCC_REMARK_COMPILER_PADS,   /* The compiler's register padding is the limit. */
  OCC_REMARK_SENSIBLE_POINT,  /* No low-risk change adds a block. */
  OCC_REMARK_COMPILER_FIGURE, /* Only occ_assess sets this and the next. */
  OCC_REMARK_RUNTIME_FIGURE,  /* The runtime's count differs from the resident one. */
} occ_remark;

#define OCC_MAX_ADVICE 12

typedef struct {
  int64_t blocks_per_sm; /* The guaranteed blocks before any change. */
  occ_code code;         /* The snippets that the unchanged kernel needs. */
  int64_t change_count;
  occ_change changes[OCC_MAX_ADVICE];
  int64_t has_next_step; /* 1 if the first change is recommended. */
  int64_t headroom_count;
  occ_headroom headroom[OCC_MAX_ADVICE];
  int64_t remarks;                  /* A set of occ_remark. */
  int64_t registers_one_block_down; /* If it spills, its register budget with one block fewer. */
} occ_advice;

/* Lists alternative changes, each the smallest of its kind that adds a block or makes the kernel
 * compile and launch, with the high-risk ones last. It omits those that would break or slow this
 * kernel. It also gives each resource's headroom before a block is lost. */
OCC_API occ_status occ_advise(const occ_device *device, const occ_kernel *kernel, occ_advice *out);

#define OCC_MAX_WARPGROUPS 32

typedef enum {
  OCC_SPLIT_FITS,
  OCC_SPLIT_HANGS,            /* A warpgroup blocks on registers that none releases. */
  OCC_SPLIT_FAILS,            /* The block does not fit an SM with its initial registers. */
  OCC_SPLIT_DOES_NOT_COMPILE, /* bad_count is invalid for setmaxnreg. */
} occ_split_outcome;

typedef struct {
  int64_t outcome; /* An occ_split_outcome. */
  int64_t threads;
  int64_t warpgroups;
  int64_t registers; /* Per thread, at kernel entry. */
  int64_t pool;      /* The maximum sum of the warpgroups' counts. */
  int64_t used;
  int64_t consumers;        /* The warpgroups that release no registers. */
  int64_t largest_consumer; /* The maximum count per consumer, or OCC_NONE without one. */
  int64_t bad_count;
  int64_t least_count; /* These three give the valid counts for setmaxnreg. */
  int64_t most_count;
  int64_t count_unit;
} occ_register_pool;

/* Checks whether setmaxnreg can give each warpgroup of 128 threads its entry of
 * register_counts[0..length). Further warpgroups keep their initial registers. Without a block size
 * or a launch bound, the block has `length` warpgroups. Without registers, the kernel starts with
 * the maximum for one block of that size. A device without setmaxnreg gives OCC_STATUS_UNSUPPORTED,
 * and a block with too few warpgroups OCC_STATUS_INVALID_ARGUMENT. */
OCC_API occ_status occ_register_split(const occ_device *device, const occ_kernel *kernel,
                                      const int64_t *register_counts, size_t length,
                                      occ_register_pool *out);

/* ---- Launches ------------------------------------------------------------------------------ */

/* OCC_NONE is unset, and a flag is 0 or 1. */
typedef struct {
  int64_t grid[3];  /* In blocks, or in clusters for a kernel with grid_in_clusters. */
  int64_t items[3]; /* One per thread, instead of a grid. occ_check_launch ignores it. */
  int64_t cooperative;
  int64_t non_portable_cluster;
  int64_t memory_bytes;
  int64_t block_size_is_guess; /* If 1, the advice stays valid for other block sizes. */
} occ_launch;

/* Returns a launch in which every field is unset. */
OCC_API occ_launch occ_default_launch(void);

typedef enum {
  OCC_PROBLEM_EMPTY_GRID,
  OCC_PROBLEM_GRID_AXIS,
  OCC_PROBLEM_BLOCK_AXIS,
  OCC_PROBLEM_THREADS_PER_BLOCK,
  OCC_PROBLEM_BLOCKS_PER_GRID,
  OCC_PROBLEM_THREADS_PER_GRID_AXIS,
  OCC_PROBLEM_LAUNCH_BOUNDS,
  OCC_PROBLEM_REQUIRED_BLOCK_SIZE,
  OCC_PROBLEM_LARGE_GRF_BLOCK,
  OCC_PROBLEM_STATIC_SHARED,
  OCC_PROBLEM_SHARED_MEMORY,
  OCC_PROBLEM_SHARED_OPT_IN,
  OCC_PROBLEM_REGISTERS_PER_THREAD,
  OCC_PROBLEM_ACCUMULATION_REGISTERS,
  OCC_PROBLEM_SCALAR_REGISTERS,
  OCC_PROBLEM_REGISTERS_PER_BLOCK, /* `limit` is the maximum per thread that fits. */
  OCC_PROBLEM_BARRIERS,
  OCC_PROBLEM_CLUSTERS_UNSUPPORTED,
  OCC_PROBLEM_CLUSTER_SIZE,
  OCC_PROBLEM_CLUSTER_OPT_IN,
  OCC_PROBLEM_CLUSTER_DIVISIBILITY,
  OCC_PROBLEM_DOES_NOT_FIT, /* Custom limits allow no block; `actual` is the set of limiters. */
  OCC_PROBLEM_COOPERATIVE_GRID,
  OCC_PROBLEM_GLOBAL_MEMORY,
  OCC_PROBLEM_TENSOR_MEMORY_UNSUPPORTED,
  OCC_PROBLEM_TENSOR_MEMORY,
} occ_problem_code;

typedef enum {
  OCC_REMEDY_MAKE_DYNAMIC,    /* The same bytes would fit as dynamic shared memory. */
  OCC_REMEDY_SPECIFIC_TARGET, /* A target such as sm_90a would compile it. */
} occ_remedy;

typedef struct {
  int64_t code; /* An occ_problem_code. */
  int64_t axis; /* From 0 to 2, or OCC_NONE. */
  int64_t actual;
  int64_t limit;
  int64_t stops_compiler; /* 1 if the kernel does not compile. */
  int64_t remedies;       /* A set of occ_remedy, besides reducing the usage. */
} occ_problem;

#define OCC_MAX_PROBLEMS 40

/* Lists every reason why the launch would fail into problems[0..OCC_MAX_PROBLEMS), and their number
 * into *problem_count. It assumes no unset opt-in, and treats a scalar block size as x. A
 * cooperative launch needs a grid, and a device with a known number of SMs. */
OCC_API occ_status occ_check_launch(const occ_device *device, const occ_kernel *kernel,
                                    const occ_launch *launch, occ_problem *problems,
                                    size_t *problem_count);

/* Returns a static string with the error that the vendor's runtime gives for `code`, or "" if it is
 * unknown. Where versions or launch calls differ, it has several, separated by spaces. */
OCC_API const char *occ_runtime_errors(const occ_device *device, const occ_kernel *kernel,
                                       occ_problem_code code);

/* Work can be too large for one grid. Along an axis, launch i starts at i * grid and has a grid of
 * that size, except that the last has last_grid. */
typedef struct {
  int64_t grid[3];
  int64_t last_grid[3];
  int64_t launches_per_axis[3];
  int64_t launches;
  int64_t blocks; /* In all launches. */
} occ_split;

/* The fields from tail_blocks to no_tail_above are OCC_NONE if no block is resident. */
typedef struct {
  int64_t resident_blocks; /* On the entire device: one wave. */
  int64_t tail_blocks;
  int64_t no_tail_below; /* The nearest full waves, in blocks. OCC_NONE under one wave. */
  int64_t no_tail_above;
  int64_t max_cooperative_blocks;
  int64_t max_clusters; /* OCC_NONE without clusters. */
  int64_t runtime_max_clusters;
  int64_t clusters_are_upper_bound; /* 1 if the device's cluster_groups are unknown. */
  int64_t fills_device;             /* 1 if the grid has at least one full wave. */
} occ_plan;

/* Computes the grid, its waves and its tail. The launch needs either a grid or items, and the
 * device needs a known number of SMs. */
OCC_API occ_status occ_plan_launch(const occ_device *device, const occ_kernel *kernel,
                                   const occ_launch *launch, occ_split *split, occ_plan *plan);

/* ---- The verdict --------------------------------------------------------------------------- */

typedef enum { OCC_OUTCOME_LAUNCHES, OCC_OUTCOME_FAILS, OCC_OUTCOME_DOES_NOT_COMPILE } occ_outcome;

typedef enum {
  OCC_CAUTION_BEST_CASE,         /* `key` is unset, and treated as no limit. */
  OCC_CAUTION_ABSENT_KEY,        /* `key` is unset, and treated as `value`. */
  OCC_CAUTION_IGNORED_KEY,       /* `key` is set, but has no effect on this device. */
  OCC_CAUTION_EARLY_RELINQUISH,  /* Sharing tensor memory needs relinquish_alloc_permit. */
  OCC_CAUTION_UPPER_BOUND,       /* The chip's layout is unknown, so fewer clusters may fit. */
  OCC_CAUTION_UNKNOWN_SM_COUNT,  /* The grid was checked, but could not be planned. */
  OCC_CAUTION_UNADVERTISED_GRID, /* An axis exceeds `value`, which some calls reject. */
  OCC_CAUTION_DEVICE_NOTE, /* The plan depends on an SM count that the entry's note qualifies. */
  OCC_CAUTION_PROVISIONAL_DEVICE,
  OCC_CAUTION_GENERIC_TARGET,
  OCC_CAUTION_EDITED_DEVICE,
} occ_caution_code;

typedef struct {
  int64_t code; /* An occ_caution_code. */
  int64_t key;  /* An occ_key, or OCC_NONE. */
  int64_t value;
  int64_t most_blocks; /* For unknown tensor memory columns, the blocks at the minimum. */
} occ_caution;

#define OCC_MAX_CAUTIONS 36

/* Why fewer waves are resident than LLVM reports. */
typedef enum {
  OCC_GAP_NONE,
  OCC_GAP_OTHER_SIZES,    /* LLVM takes the best of all the sizes that the kernel allows. */
  OCC_GAP_DYNAMIC_SHARED, /* LLVM ignores dynamic shared memory. */
  OCC_GAP_ROUNDING,       /* LLVM rounds neither to blocks nor to allocation units. */
} occ_gap;

/* The occupancy that LLVM reports. Without a launch bound, it is for block sizes up to 1,024. */
typedef struct {
  int64_t waves_per_simd;
  int64_t max_threads; /* The assumed bound; OCC_NONE for one size, or a specified value. */
  int64_t resident_waves_per_simd;
  int64_t gap; /* An occ_gap. */
} occ_compiler_figure;

typedef struct {
  occ_result result;
  int64_t outcome;       /* An occ_outcome. */
  int64_t blocks_per_sm; /* This and active_warps are 0 unless the kernel launches. */
  int64_t active_warps;
  int64_t threads;  /* The block size that was assessed. */
  int64_t has_plan; /* 1 if split and plan are filled in. */
  occ_split split;
  occ_plan plan;
  int64_t problem_count; /* 0 exactly when the kernel launches. */
  occ_problem problems[OCC_MAX_PROBLEMS];
  occ_code requirements; /* The opt-ins that the launch needs. */
  int64_t caution_count;
  occ_caution cautions[OCC_MAX_CAUTIONS];
  occ_compiler_figure compiler; /* Filled in if the advice has OCC_REMARK_COMPILER_FIGURE. */
  occ_advice advice;            /* Each of its changes gives a kernel that launches. */
} occ_verdict;

/* Gives the complete verdict: whether the kernel compiles and launches, how many blocks fit, the
 * assumptions, and the suggested changes. An opt-in that is not 0 is assumed, and is listed in the
 * requirements. A scalar block size specifies no shape. The launch may have a grid, items or
 * neither; a cooperative one needs one of them, and a device with a known number of SMs. */
OCC_API occ_status occ_assess(const occ_device *device, const occ_kernel *kernel,
                              const occ_launch *launch, occ_verdict *out);

/* The fields of an occ_verdict that a chart needs, at one value of a key. */
typedef struct {
  int64_t value;
  int64_t outcome;       /* An occ_outcome. */
  int64_t blocks_per_sm; /* This and active_warps are 0 unless the kernel launches. */
  int64_t active_warps;
  int64_t max_warps;
  int64_t limiters; /* A set of occ_limiter. */
  int64_t problems; /* A set of occ_problem_code. */
} occ_verdict_point;

/* Assesses `kernel` over the range of `key` into points[0..capacity), ascending, with a point on
 * each side of every step. `launch` may be NULL, and is ignored at a value where it has more than
 * OCC_MAX_COUNT blocks. *point_count receives the number of points, at most OCC_MAX_POINTS, even if
 * it exceeds `capacity`. `points` may be NULL if `capacity` is 0. */
OCC_API occ_status occ_assess_curve(const occ_device *device, const occ_kernel *kernel,
                                    const occ_launch *launch, occ_key key,
                                    occ_verdict_point *points, size_t capacity,
                                    size_t *point_count);

/* Gives the threads per block at which to assess `kernel`: its block size or required size, else
 * the recommended size for `items`. If no size launches, it is 128, capped by the launch bound and
 * the device's limit. `items` may be OCC_NONE, and is ignored if the SM count is unknown. */
OCC_API occ_status occ_default_block_size(const occ_device *device, const occ_kernel *kernel,
                                          int64_t items, int64_t *block_size);

/* ---- Launch models ------------------------------------------------------------------------- */

typedef struct {
  int64_t active_warps;
  int64_t max_warps;
  int64_t total_warps;
  int64_t stalled_warps;
} occ_estimate;

/* Makes a rough estimate, which puts the entire grid on one SM and counts only its warps. */
OCC_API occ_status occ_estimate_occupancy(int64_t work_groups, int64_t threads_per_group,
                                          int64_t sm_warp_limit, int64_t warp_size,
                                          occ_estimate *out);

typedef enum {
  OCC_RULE_COMPUTE_UNITS_POSITIVE,
  OCC_RULE_BLOCK_SIZE_POSITIVE,
  OCC_RULE_BLOCK_SIZE_MULTIPLE_OF_WARP,
  OCC_RULE_FLOOR_IN_RANGE,
  OCC_RULE_DEPTH_IN_RANGE,
  OCC_RULE_RESIDENT_COVERS_FLOOR,
  OCC_RULE_DEPTH_IS_RESIDENT,
} occ_persistent_rule;

/* A grid with resident_blocks blocks on each unit. */
typedef struct {
  int64_t units;           /* The default is the device's, or 60. */
  int64_t warp_size;       /* The default is the device's, or 64. */
  int64_t block_size;      /* The default is the kernel's, or 256. */
  int64_t min_blocks;      /* The minimum depth; the default is 1. */
  int64_t resident_blocks; /* The depth; the default is 4. */
  int64_t max_depth;       /* The default is 10. */
  int64_t grid_blocks;     /* The fields from here on are outputs. */
  int64_t grid_threads;
  int64_t blocks_per_sm;      /* The blocks that fit, or OCC_NONE without a kernel. */
  int64_t failed_rules;       /* A set of occ_persistent_rule. */
  int64_t blocks_in_clusters; /* The device's capacity, or OCC_NONE without clusters. */
  int64_t clusters_are_upper_bound;
} occ_persistent;

/* Returns a request in which every input takes its default. */
OCC_API occ_persistent occ_default_persistent(void);

/* Fills in the inputs of `grid` that are OCC_NONE, and then its outputs. The device and the kernel
 * may be NULL, but a kernel needs a device. */
OCC_API occ_status occ_persistent_grid(const occ_device *device, const occ_kernel *kernel,
                                       occ_persistent *grid);

typedef enum {
  OCC_FORMAT_CSR,
  OCC_FORMAT_ADAPTIVE_CSR,
  OCC_FORMAT_ELLPACK,
  OCC_FORMAT_SLICED_ELLPACK,
  OCC_FORMAT_BI_ELLPACK,
  OCC_FORMAT_CHUNKED_ELLPACK,
} occ_segment_format;

typedef enum {
  OCC_MAPPING_DEFAULT,
  OCC_MAPPING_UNIFORM,
  OCC_MAPPING_PER_ELEMENT,
  OCC_MAPPING_TIERED,
  OCC_MAPPING_ADAPTIVE,
} occ_segment_mapping;

/* Work on the segments [range_begin, range_end) of a sparse structure. */
typedef struct {
  int64_t format;  /* An occ_segment_format. */
  int64_t mapping; /* An occ_segment_mapping. */
  int64_t reduce;  /* 1 to reduce; the default is to traverse. */
  int64_t row_major;
  int64_t range_begin;
  int64_t range_end;
  int64_t all_segments; /* 1 if the range is the entire structure. */
  int64_t index_list;
  int64_t with_argument;
  int64_t threads_per_segment;     /* A power of two. The default is 1. */
  int64_t elements;                /* If set, threads_per_segment is the mean segment size, */
  int64_t min_threads_per_segment; /* within these bounds: by default, 1 and the warp size. */
  int64_t max_threads_per_segment;
  int64_t block_size;  /* 1 selects the default too. */
  int64_t slice_size;  /* The default is 32. */
  int64_t value_bytes; /* The default is 8. */
  int64_t work_items;  /* AdaptiveCSR's items, or ChunkedEllpack's slices. */
} occ_segments;

/* Returns a request in which every field takes its default. */
OCC_API occ_segments occ_default_segments(void);

typedef struct {
  int64_t mapping;
  int64_t threads_per_segment; /* OCC_NONE where the format has a dedicated kernel. */
  int64_t threads;
  int64_t block_size;
  int64_t dynamic_shared;
  int64_t strided;            /* 1 if the grid is smaller than the work, and loops over it. */
  int64_t assumed_work_items; /* 1 if work_items was needed but unset. */
} occ_segment_plan;

/* Sizes the launch for work on segments. If the format does not support the mapping or the thread
 * count, the status is OCC_STATUS_UNSUPPORTED, and `plan` holds those two values. */
OCC_API occ_status occ_segment_launch(const occ_device *device, const occ_segments *request,
                                      occ_segment_plan *plan, occ_split *split);

typedef struct {
  int64_t least; /* Threads per segment. */
  int64_t most;  /* 0 if the mapping is unsupported. */
  int64_t also_one;
} occ_segment_support;

/* Gives the thread counts that the request's format and operation accept under its mapping. */
OCC_API occ_status occ_segment_supports(const occ_device *device, const occ_segments *request,
                                        occ_segment_support *out);

/* ---- Triton tiles ----------------------------------------------------------------------------
 * The memory that Triton allocates for a standard kernel, predicted without compiling it. */

/* The version of Triton that the rules describe. */
#define OCC_TRITON_MAJOR 3
#define OCC_TRITON_MINOR 6

/* Only the first two have rules. The others give OCC_REFUSAL_OPERATION. */
typedef enum {
  OCC_OPERATION_MATMUL,
  OCC_OPERATION_ATTENTION,
  OCC_OPERATION_ATTENTION_BACKWARD,
  OCC_OPERATION_CONVOLUTION,
} occ_tile_operation;

typedef enum {
  OCC_TYPE_FP16,
  OCC_TYPE_BF16,
  OCC_TYPE_FP32,
  OCC_TYPE_FP8,
  OCC_TYPE_INT8,
} occ_tile_type;

/* One config. Start from occ_default_tile; a field left OCC_NONE takes its default. The fields
 * from transposed_b on are 0 or 1, and all but that one default to 0. */
typedef struct {
  int64_t operation; /* occ_tile_operation. Default: a matmul. */
  int64_t type;      /* occ_tile_type of the inputs. Default: fp16. */
  int64_t block_m;
  int64_t block_n;
  int64_t block_k;        /* For a matmul. */
  int64_t head_dim;       /* For attention. */
  int64_t value_head_dim; /* Default: head_dim. */
  int64_t num_warps;      /* Default 4. */
  int64_t num_stages;     /* Default 3, or 2 on AMD, as in Triton. */
  int64_t num_ctas;       /* Default 1. */
  int64_t output_bytes;   /* Of one stored element. Default: an input's, but at least 2. */
  int64_t transposed_b;   /* B is contiguous along K. It matters for 8-bit inputs. Default 1. */
  int64_t ieee;           /* fp32 is multiplied in full precision, not as tf32. */
  int64_t persistent;     /* A flattened loop takes each block through many tiles. */
  int64_t async_copy;     /* TRITON_HIP_USE_ASYNC_COPY is set. */
  int64_t unaligned;      /* A tensor's size or stride is not a multiple of 16. */
  int64_t tensor_descriptors;
  int64_t warp_specialized;
  int64_t scaled; /* The loop also loads scales. */
  int64_t mixed_types;
  int64_t unusual_loop; /* Its tl.dot calls or operands differ from the standard loop's. */
} occ_tile;

OCC_API occ_tile occ_default_tile(void);

typedef enum {
  OCC_CERTAINTY_EXACT,
  OCC_CERTAINTY_AT_MOST,
  OCC_CERTAINTY_ESTIMATE,
} occ_tile_certainty;

/* The reasons why a prediction is uncertain. */
typedef enum {
  OCC_DOUBT_NEWER_TRITON, /* Later versions need more on this target. It is still exact. */
  OCC_DOUBT_SMALL_TILE,   /* From here on, the prediction is an upper bound. */
  OCC_DOUBT_SINGLE_STAGE,
  OCC_DOUBT_BYTE_LAYOUT,
  OCC_DOUBT_NO_MATRIX_INSTRUCTIONS,
  OCC_DOUBT_SIMILAR_TARGET, /* From here on, it is an estimate. */
  OCC_DOUBT_UNCHECKED_TARGET,
  OCC_DOUBT_UNCHECKED_SIZE,
  OCC_DOUBT_UNCHECKED_TYPE,
  OCC_DOUBT_CONVERTED_TYPE,
  OCC_DOUBT_PERSISTENT,
  OCC_DOUBT_ASYNC_COPY,
  OCC_DOUBT_UNALIGNED,
  OCC_DOUBT_UNCOVERED_FEATURE,
  OCC_DOUBT_UNUSUAL_LOOP,
} occ_tile_doubt;

/* Why there is no prediction. */
typedef enum {
  OCC_REFUSAL_NONE,
  OCC_REFUSAL_OUT_OF_RANGE,
  OCC_REFUSAL_MISSING_SIZE,
  OCC_REFUSAL_NOT_POWER_OF_TWO,
  OCC_REFUSAL_OPERATION,
  OCC_REFUSAL_TARGET,
  OCC_REFUSAL_TYPE,  /* Triton does not compile this type for this target, */
  OCC_REFUSAL_DEPTH, /* or a tl.dot with K below that of its matrix instructions. */
} occ_tile_refusal;

/* If refusal is set, the other fields are 0. */
typedef struct {
  int64_t refusal; /* occ_tile_refusal */
  int64_t threads;
  int64_t stages;
  int64_t shared_bytes;
  int64_t tensor_memory; /* Columns. */
  int64_t certainty;     /* occ_tile_certainty */
  int64_t doubts;
} occ_tile_needs;

#define OCC_MAX_TILE_ALTERNATIVES 6

typedef struct {
  occ_tile_needs needs;
  occ_kernel kernel; /* Its registers are not known, so its occupancy is an upper bound. */
  int64_t fits;
  int64_t alternative_count;                        /* 0 if the config fits. */
  occ_tile alternatives[OCC_MAX_TILE_ALTERNATIVES]; /* Configs that fit, nearest first. */
} occ_tile_fit;

/* Predicts the memory of `tile` on `device`, and whether it fits. A config that has no prediction
 * gives OCC_STATUS_UNSUPPORTED, with the reason in out->needs.refusal. */
OCC_API occ_status occ_fit_tile(const occ_device *device, const occ_tile *tile, occ_tile_fit *out);

#ifdef __cplusplus
}
#endif

#endif
