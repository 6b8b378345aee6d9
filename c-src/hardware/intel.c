/* Intel architectures, from Intel's occupancy calculator, its compute-runtime driver and Mesa.
 * docs/accuracy.md says which was adopted where they disagree. */
#include "tables.h"

enum { SMALL, LARGE, VARIABLE };
static const struct {
  uint16_t modes[OCC_MAX_MODES], threads_per_xve[OCC_MAX_MODES];
} grf_series[] = {
    [SMALL] = {{128}, {7}},
    [LARGE] = {{128, 256}, {8, 4}},
    [VARIABLE] = {{32, 64, 96, 128, 160, 192, 256}, {10, 10, 10, 8, 6, 5, 4}},
};

enum { COARSE, FINE };
static const uint16_t slm_steps_kib[][11] = {
    [COARSE] = {1, 2, 4, 8, 16, 32, 64},
    [FINE] = {1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128},
};

typedef struct {
  const char *name;
  uint8_t xves, threads_per_xve, min_sub_group, grf;
  uint16_t slm_per_core_kib, slm_per_group_kib, slm_steps, max_group_size;
  uint8_t barriers;
  bool in_calculator;
  const char *family;
} intel_row;

// clang-format off
static const intel_row rows[] = {
// name           XVEs  threads  SIMD  GRF       SLM  /group  steps   group  barriers  checked  family
  {"gen9",        8,    7,       8,    SMALL,    64,  64,     COARSE, 256,   32,       true,    "Gen9 (Skylake to Comet Lake)"},
  {"gen11",       8,    7,       8,    SMALL,    64,  64,     COARSE, 256,   32,       true,    "Gen11 (Ice Lake)"},
  {"xe-lp",       16,   7,       8,    SMALL,    64,  64,     COARSE, 512,   64,       true,    "Xe-LP (Tiger Lake to Raptor Lake; DG1)"},
  {"xe-lpg",      16,   8,       8,    LARGE,    96,  64,     COARSE, 1024,  128,      true,    "Xe-LPG (Meteor Lake)"},
  {"xe-lpg-plus", 16,   8,       8,    LARGE,    128, 64,     COARSE, 1024,  128,      true,    "Xe-LPG+ (Arrow Lake H)"},
  {"xe-hpg",      16,   8,       8,    LARGE,    128, 64,     COARSE, 1024,  128,      true,    "Xe-HPG (Alchemist G10 and G12 dies)"},
  {"xe-hpg-g11",  16,   8,       8,    LARGE,    96,  64,     COARSE, 1024,  128,      true,    "Xe-HPG (Alchemist G11 die)"},
  {"xe-hpc",      8,    8,       16,   LARGE,    128, 128,    FINE,   1024,  64,       true,    "Xe-HPC (Ponte Vecchio)"},
  {"xe2-lpg",     8,    8,       16,   LARGE,    128, 128,    FINE,   1024,  64,       true,    "Xe2 (Lunar Lake)"},
  {"xe2-hpg",     8,    8,       16,   LARGE,    160, 128,    FINE,   1024,  64,       true,    "Xe2 (Battlemage)"},
  {"xe3-lpg",     8,    10,      16,   VARIABLE, 192, 128,    FINE,   1024,  64,       false,   "Xe3 (Panther Lake)"},
};
// clang-format on

const int occ_intel_count = LENGTH(rows);

static void fill_limits(const intel_row *row, occ_device *device) {
  device->warp_size = 32;
  for (int i = 0; row->min_sub_group << i <= device->warp_size; i++)
    device->warp_sizes[i] = row->min_sub_group << i;
  device->max_threads_per_block = row->max_group_size;
  for (int axis = 0; axis < 3; axis++) {
    device->max_block_dim[axis] = row->max_group_size;
    device->max_grid_dim[axis] = UINT32_MAX;
  }
  device->partitions_per_sm = row->xves;
  device->max_warps_per_sm = row->xves * row->threads_per_xve;
  device->barriers_per_sm = row->barriers;
  device->cooperative_barriers_per_sm = 32;
  device->shared_mem_per_sm_bytes = row->slm_per_core_kib * KIB;
  device->shared_mem_per_block_bytes = row->slm_per_group_kib * KIB;
  occ_copy_list(device->shared_steps_bytes, slm_steps_kib[row->slm_steps], LENGTH(slm_steps_kib[0]),
                KIB);
  occ_copy_list(device->grf_modes, grf_series[row->grf].modes, OCC_MAX_MODES, 1);
  occ_copy_list(device->threads_per_xve_by_grf, grf_series[row->grf].threads_per_xve, OCC_MAX_MODES,
                1);
  device->max_threads_with_large_grf = 512;
}

architecture_text occ_describe_intel(int index, occ_device *device) {
  const intel_row *row = &rows[index];
  if (device) fill_limits(row, device);
  return row->in_calculator
             ? (architecture_text){row->name, row->family, "calculator driver mesa", ESTABLISHED}
             : (architecture_text){row->name, row->family, "driver mesa", PROVISIONAL};
}
