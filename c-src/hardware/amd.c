/* AMD architectures: every gfx8 or later target of LLVM 22, and gfx940 and gfx941, which earlier
 * versions had for the first MI300s. The limits come from LLVM's source and AMDGPUUsage,
 * compared with Mesa, HIP and AMD's device_info.
 * docs/accuracy.md says which was adopted where they disagree. */
#include "tables.h"

enum { NONE = OCC_AGPR_NONE, SPLIT = OCC_AGPR_SPLIT, UNIFIED = OCC_AGPR_UNIFIED };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order of the columns. */
typedef struct {
  char name[16], family[11];
  uint8_t wave_size;
  bool has_wave64;
  uint8_t cus_per_unit, simds_per_cu;
  uint8_t wave_slots, resident_waves, hip_waves;    /* Per SIMD. */
  uint16_t vgprs_per_simd, vgpr_granule, max_vgprs; /* Per lane, at wave_size. */
  uint8_t agpr_file;
  uint16_t sgprs_per_simd; /* 0 is no limit. */
  uint8_t max_sgprs;       /* The full allocation, which assembly kernels specify. */
  uint16_t lds_per_cu_kib, lds_granule;
  bool checks_grid; /* Whether HIP rejects an ordinary launch with a large y or z. */
  uint8_t status;
} amd_row;

// clang-format off
static const amd_row rows[] = {
// name               family       wave  wave64  CUs  SIMDs  slots  resident  HIP  VGPRs  granule  max   AGPRs    SGPRs  max  LDS  granule  grid   status
  {"gfx801",          "GCN3",      64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  NONE,    800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx802",          "GCN3",      64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  NONE,    800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx803",          "GCN3/GCN4", 64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  NONE,    800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx805",          "GCN3",      64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  NONE,    800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx810",          "GCN3",      64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  NONE,    800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx900",          "GCN5",      64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  NONE,    800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx902",          "GCN5",      64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  NONE,    800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx904",          "GCN5",      64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  NONE,    800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx906",          "GCN5",      64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  NONE,    800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx909",          "GCN5",      64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  NONE,    800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx90c",          "GCN5",      64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  NONE,    800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx9-generic",    "GCN5",      64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  NONE,    800,   112, 64,  512,     false, GENERIC},
  {"gfx908",          "CDNA1",     64,   true,   1,   4,     10,    8,        8,   256,   4,       256,  SPLIT,   800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx90a",          "CDNA2",     64,   true,   1,   4,     8,     8,        8,   512,   8,       256,  UNIFIED, 800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx940",          "CDNA3",     64,   true,   1,   4,     8,     8,        8,   512,   8,       256,  UNIFIED, 800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx941",          "CDNA3",     64,   true,   1,   4,     8,     8,        8,   512,   8,       256,  UNIFIED, 800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx942",          "CDNA3",     64,   true,   1,   4,     8,     8,        8,   512,   8,       256,  UNIFIED, 800,   112, 64,  512,     false, ESTABLISHED},
  {"gfx9-4-generic",  "CDNA3",     64,   true,   1,   4,     8,     8,        8,   512,   8,       256,  UNIFIED, 800,   112, 64,  512,     false, GENERIC},
  {"gfx950",          "CDNA4",     64,   true,   1,   4,     8,     8,        8,   512,   8,       256,  UNIFIED, 800,   112, 160, 1280,    false, ESTABLISHED},
  {"gfx1010",         "RDNA1",     32,   true,   2,   2,     20,    20,       16,  1024,  8,       256,  NONE,    0,     128, 64,  512,     false, ESTABLISHED},
  {"gfx1011",         "RDNA1",     32,   true,   2,   2,     20,    20,       16,  1024,  8,       256,  NONE,    0,     128, 64,  512,     false, ESTABLISHED},
  {"gfx1012",         "RDNA1",     32,   true,   2,   2,     20,    20,       16,  1024,  8,       256,  NONE,    0,     128, 64,  512,     false, ESTABLISHED},
  {"gfx1013",         "RDNA1",     32,   true,   2,   2,     20,    20,       16,  1024,  8,       256,  NONE,    0,     128, 64,  512,     false, ESTABLISHED},
  {"gfx10-1-generic", "RDNA1",     32,   true,   2,   2,     20,    20,       16,  1024,  8,       256,  NONE,    0,     128, 64,  512,     false, GENERIC},
  {"gfx1030",         "RDNA2",     32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1031",         "RDNA2",     32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1032",         "RDNA2",     32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1033",         "RDNA2",     32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1034",         "RDNA2",     32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1035",         "RDNA2",     32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1036",         "RDNA2",     32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx10-3-generic", "RDNA2",     32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, GENERIC},
  {"gfx1100",         "RDNA3",     32,   true,   2,   2,     16,    16,       16,  1536,  24,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1101",         "RDNA3",     32,   true,   2,   2,     16,    16,       16,  1536,  24,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1102",         "RDNA3",     32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1103",         "RDNA3",     32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx11-generic",   "RDNA3",     32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, GENERIC},
  {"gfx1150",         "RDNA3.5",   32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1151",         "RDNA3.5",   32,   true,   2,   2,     16,    16,       16,  1536,  24,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1152",         "RDNA3.5",   32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1153",         "RDNA3.5",   32,   true,   2,   2,     16,    16,       16,  1024,  16,      256,  NONE,    0,     128, 64,  1024,    false, ESTABLISHED},
  {"gfx1200",         "RDNA4",     32,   true,   2,   2,     16,    16,       16,  1536,  24,      256,  NONE,    0,     128, 64,  1024,    true,  ESTABLISHED},
  {"gfx1201",         "RDNA4",     32,   true,   2,   2,     16,    16,       16,  1536,  24,      256,  NONE,    0,     128, 64,  1024,    true,  ESTABLISHED},
  {"gfx12-generic",   "RDNA4",     32,   true,   2,   2,     16,    16,       16,  1536,  24,      256,  NONE,    0,     128, 64,  1024,    true,  GENERIC},
  {"gfx1250",         "GFX12.5",   32,   false,  1,   4,     16,    16,       16,  1024,  16,      1024, NONE,    0,     128, 320, 2048,    true,  PROVISIONAL},
  {"gfx1251",         "GFX12.5",   32,   false,  1,   4,     16,    16,       16,  1024,  16,      1024, NONE,    0,     128, 320, 2048,    true,  PROVISIONAL},
};
// clang-format on

const int occ_amd_count = LENGTH(rows);

static void fill_limits(const amd_row *row, occ_device *device) {
  int64_t simds = row->cus_per_unit * row->simds_per_cu;
  device->enforced_grid_yz = row->checks_grid ? UINT16_MAX + 1 : UINT32_MAX;
  device->agpr_file = row->agpr_file;
  device->warp_size = device->warp_sizes[0] = row->wave_size;
  if (row->has_wave64 && row->wave_size != 64) device->warp_sizes[1] = 64;
  device->max_threads_per_block = 1024;
  for (int axis = 0; axis < 3; axis++) {
    device->max_block_dim[axis] = 1024;
    device->max_grid_dim[axis] = axis ? UINT16_MAX : INT32_MAX;
  }
  device->max_threads_per_grid_axis = UINT32_MAX;
  device->compute_units_per_sm = row->cus_per_unit;
  device->partitions_per_sm = simds;
  device->max_warps_per_sm = simds * row->resident_waves;
  device->wave_slots_per_simd = row->wave_slots;
  device->runtime_waves_per_simd = row->hip_waves;
  device->barriers_per_sm = 16 * row->cus_per_unit;
  device->registers_per_sm = simds * row->vgprs_per_simd * row->wave_size;
  device->register_unit = row->vgpr_granule * row->wave_size;
  device->max_registers_per_thread = row->max_vgprs;
  device->max_accumulation_registers = row->agpr_file == NONE ? 0 : 256;
  device->max_scalar_registers = row->max_sgprs;
  if (row->sgprs_per_simd) device->scalar_registers_per_simd = row->sgprs_per_simd;
  device->scalar_register_unit = 16;
  device->scalar_trap_reserve = row->sgprs_per_simd ? 16 : 0;
  device->shared_mem_per_block_bytes = row->lds_per_cu_kib * KIB;
  device->shared_mem_per_sm_bytes = row->cus_per_unit * device->shared_mem_per_block_bytes;
  device->shared_unit_bytes = row->lds_granule;
}

architecture_text occ_describe_amd(int index, occ_device *device) {
  const amd_row *row = &rows[index];
  if (device) fill_limits(row, device);
  return (architecture_text){row->name, row->family, "llvm mesa hip", row->status};
}
