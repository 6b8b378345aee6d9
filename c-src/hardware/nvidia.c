/* NVIDIA architectures. Sources: header (cuda_occupancy.h), nsight (its tables), ptxas (probed),
 * cccl (its architecture traits), guide (the programming guide), spreadsheet (the retired
 * calculator), device (a published query), measured (residency counted on a GPU).
 * docs/accuracy.md says which was adopted where they disagree. */
#include "tables.h"

/* Pool sizes in KiB. An architecture has those below its full pool, and the full pool. */
enum { FIXED, FROM_0, FROM_16, FERMI, FROM_32, FROM_80 };
static const uint16_t step_series[][10] = {
    [FIXED] = {UINT16_MAX}, [FROM_0] = {0, 8, 16, 32, 64, 100, 132, 164, 196},
    [FROM_16] = {16, 32},   [FERMI] = {16},
    [FROM_32] = {32},       [FROM_80] = {80, 96},
};

enum {
  IGNORED = OCC_CARVEOUT_IGNORED,
  CACHE = OCC_CARVEOUT_CACHE_PREFERENCE,
  PERCENT = OCC_CARVEOUT_PERCENT,
  MEASURED = OCC_CARVEOUT_PERCENT_MEASURED,
};

typedef struct {
  char name[8], family[10];
  uint8_t warps, blocks, barriers; /* Per SM; 0 barriers is no limit. */
  uint8_t kilo_registers_per_sm, kilo_registers_per_block, registers_per_thread;
  uint16_t register_unit;
  uint8_t partitions, check_partitions;
  uint16_t shared_per_sm_kib, opt_in_kib, reserved_kib, shared_unit;
  uint8_t steps, carveout_rule;
  int16_t portable_cluster, max_cluster, blocks_in_clusters; /* -1 is unknown; 0 blocks no cap. */
  uint8_t grid_x_bits;
  uint16_t tensor_columns;
  bool has_specific_targets;
  uint8_t status;
  const char *sources;
} nvidia_row;

// clang-format off
static const nvidia_row rows[] = {
// name      family       warps  blocks  barriers  regs  /block  /thread  unit  parts  check  shared  opt-in  reserved  unit  steps    carve-out  cluster  max  blocks  grid  tensor  sm_XYa  status       sources
  {"sm_20",  "Fermi",     48,    8,      0,        32,   32,     63,      64,   2,     2,     48,     48,     0,        128,  FERMI,   IGNORED,   0,       0,   0,      16,   0,      false,  PROVISIONAL, "spreadsheet device"},
  {"sm_21",  "Fermi",     48,    8,      0,        32,   32,     63,      64,   2,     2,     48,     48,     0,        128,  FERMI,   IGNORED,   0,       0,   0,      16,   0,      false,  PROVISIONAL, "spreadsheet"},
  {"sm_30",  "Kepler",    64,    16,     0,        64,   64,     63,      256,  4,     4,     48,     48,     0,        256,  FROM_16, CACHE,     0,       0,   0,      31,   0,      false,  ESTABLISHED, "header spreadsheet device"},
  {"sm_32",  "Kepler",    64,    16,     0,        64,   32,     255,     256,  4,     4,     48,     48,     0,        256,  FROM_16, CACHE,     0,       0,   0,      31,   0,      false,  ESTABLISHED, "header device"},
  {"sm_35",  "Kepler",    64,    16,     0,        64,   64,     255,     256,  4,     4,     48,     48,     0,        256,  FROM_16, CACHE,     0,       0,   0,      31,   0,      false,  ESTABLISHED, "header spreadsheet device"},
  {"sm_37",  "Kepler",    64,    16,     0,        128,  64,     255,     256,  4,     4,     112,    48,     0,        256,  FROM_80, CACHE,     0,       0,   0,      31,   0,      false,  ESTABLISHED, "header spreadsheet"},
  {"sm_50",  "Maxwell",   64,    32,     0,        64,   64,     255,     256,  4,     4,     64,     48,     0,        256,  FIXED,   IGNORED,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas cccl"},
  {"sm_52",  "Maxwell",   64,    32,     0,        64,   64,     255,     256,  4,     4,     96,     48,     0,        256,  FIXED,   IGNORED,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas cccl device"},
  {"sm_53",  "Maxwell",   64,    32,     0,        64,   32,     255,     256,  4,     4,     64,     48,     0,        256,  FIXED,   IGNORED,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas cccl device"},
  {"sm_60",  "Pascal",    64,    32,     0,        64,   64,     255,     256,  2,     4,     64,     48,     0,        256,  FIXED,   IGNORED,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas cccl"},
  {"sm_61",  "Pascal",    64,    32,     0,        64,   64,     255,     256,  4,     4,     96,     48,     0,        256,  FIXED,   IGNORED,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas cccl device"},
  {"sm_62",  "Pascal",    64,    32,     0,        64,   32,     255,     256,  4,     4,     64,     48,     0,        256,  FIXED,   IGNORED,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas cccl device"},
  {"sm_70",  "Volta",     64,    32,     0,        64,   64,     255,     256,  4,     4,     96,     96,     0,        256,  FROM_0,  PERCENT,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas cccl"},
  {"sm_72",  "Volta",     64,    32,     0,        64,   64,     255,     256,  4,     4,     96,     96,     0,        256,  FROM_0,  PERCENT,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas device"},
  {"sm_75",  "Turing",    32,    16,     0,        64,   64,     255,     256,  4,     4,     64,     64,     0,        256,  FROM_32, PERCENT,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas cccl guide device"},
  {"sm_80",  "Ampere",    64,    32,     0,        64,   64,     255,     256,  4,     4,     164,    163,    1,        128,  FROM_0,  PERCENT,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas cccl guide"},
  {"sm_86",  "Ampere",    48,    16,     0,        64,   64,     255,     256,  4,     4,     100,    99,     1,        128,  FROM_0,  PERCENT,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas cccl guide"},
  {"sm_87",  "Ampere",    48,    16,     0,        64,   64,     255,     256,  4,     4,     164,    163,    1,        128,  FROM_0,  PERCENT,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas cccl guide device"},
  {"sm_88",  "Ampere",    48,    16,     0,        64,   64,     255,     256,  4,     4,     100,    99,     1,        128,  FROM_0,  PERCENT,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header ptxas cccl"},
  {"sm_89",  "Ada",       48,    24,     0,        64,   64,     255,     256,  4,     4,     100,    99,     1,        128,  FROM_0,  PERCENT,   0,       0,   0,      31,   0,      false,  ESTABLISHED, "header nsight ptxas cccl guide device"},
  {"sm_90",  "Hopper",    64,    32,     64,       64,   64,     255,     256,  4,     4,     228,    227,    1,        128,  FROM_0,  MEASURED,  8,       16,  8,      31,   0,      true,   ESTABLISHED, "header nsight ptxas cccl guide measured"},
  {"sm_100", "Blackwell", 64,    32,     64,       64,   64,     255,     256,  4,     4,     228,    227,    1,        128,  FROM_0,  PERCENT,   8,       16,  0,      31,   512,    true,   ESTABLISHED, "header nsight ptxas cccl guide device"},
  {"sm_101", "Blackwell", 48,    24,     24,       64,   64,     255,     256,  4,     4,     228,    227,    1,        128,  FROM_0,  PERCENT,   8,       8,   0,      31,   512,    true,   ESTABLISHED, "header ptxas"},
  {"sm_103", "Blackwell", 64,    32,     64,       64,   64,     255,     256,  4,     4,     228,    227,    1,        128,  FROM_0,  PERCENT,   8,       16,  0,      31,   512,    true,   ESTABLISHED, "header nsight ptxas cccl guide device"},
  {"sm_107", "Rubin",     32,    16,     0,        64,   64,     255,     256,  4,     4,     228,    227,    1,        128,  FROM_0,  PERCENT,   8,       -1,  0,      31,   576,    true,   PROVISIONAL, "guide device"},
  {"sm_110", "Blackwell", 48,    24,     24,       64,   64,     255,     256,  4,     4,     228,    227,    1,        128,  FROM_0,  PERCENT,   8,       8,   0,      31,   512,    true,   ESTABLISHED, "header nsight ptxas cccl guide device"},
  {"sm_120", "Blackwell", 48,    24,     24,       64,   64,     255,     256,  4,     4,     100,    99,     1,        128,  FROM_0,  PERCENT,   8,       -1,  0,      31,   0,      true,   ESTABLISHED, "header nsight ptxas cccl guide device"},
  {"sm_121", "Blackwell", 48,    24,     24,       64,   64,     255,     256,  4,     4,     100,    99,     1,        128,  FROM_0,  PERCENT,   8,       8,   0,      31,   0,      true,   ESTABLISHED, "header nsight ptxas cccl guide device"},
};
// clang-format on

const int occ_nvidia_count = LENGTH(rows);

static void fill_steps(const nvidia_row *row, int64_t *steps) {
  occ_copy_list(steps, step_series[row->steps], LENGTH(step_series[0]), KIB);
  int64_t pool = row->shared_per_sm_kib * KIB;
  int count = 0;
  while (steps[count] != OCC_NONE && steps[count] < pool) count++;
  steps[count++] = pool;
  while (count < OCC_MAX_STEPS) steps[count++] = OCC_NONE;
}

static void fill_limits(const nvidia_row *row, occ_device *device) {
  device->carveout_rule = row->carveout_rule;
  device->has_specific_targets = row->has_specific_targets;
  device->tensor_memory_columns = row->tensor_columns;
  device->warp_size = 32;
  device->max_threads_per_block = device->max_block_dim[0] = device->max_block_dim[1] = 1024;
  device->max_block_dim[2] = 64;
  device->max_grid_dim[0] = ((int64_t)1 << row->grid_x_bits) - 1;
  device->max_grid_dim[1] = device->max_grid_dim[2] = UINT16_MAX;
  device->max_warps_per_sm = row->warps;
  device->max_blocks_per_sm = row->blocks;
  if (row->barriers) device->barriers_per_sm = row->barriers;
  device->partitions_per_sm = row->partitions;
  device->check_partitions = row->check_partitions;
  device->registers_per_sm = row->kilo_registers_per_sm * KIB;
  device->max_registers_per_block = row->kilo_registers_per_block * KIB;
  device->max_registers_per_thread = row->registers_per_thread;
  device->register_unit = row->register_unit;
  device->shared_mem_per_sm_bytes = row->shared_per_sm_kib * KIB;
  device->shared_mem_per_block_bytes = device->max_static_shared_bytes = 48 * KIB;
  device->shared_mem_per_block_opt_in_bytes = row->opt_in_kib * KIB;
  device->reserved_shared_bytes = row->reserved_kib * KIB;
  device->shared_unit_bytes = row->shared_unit;
  fill_steps(row, device->shared_steps_bytes);
  device->portable_cluster_size = row->portable_cluster;
  device->max_cluster_size = row->max_cluster;
  if (row->blocks_in_clusters) device->max_blocks_per_sm_in_clusters = row->blocks_in_clusters;
}

architecture_text occ_describe_nvidia(int index, occ_device *device) {
  const nvidia_row *row = &rows[index];
  if (device) fill_limits(row, device);
  return (architecture_text){row->name, row->family, row->sources, row->status};
}
