#include "targets.h"

#include <string.h>

#define ROW_COUNT(table) (sizeof(table) / sizeof *(table))

static bool strings_equal(const char *a, const char *b) {
  return strcmp(a, b) == 0;
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* A list is terminated by 0. */
static bool list_contains(const uint16_t *list, uint32_t number) {
  while (*list && *list != number) list++;
  return *list;
}

/* ---- NVIDIA. The rules are those of the CUDA guide, the PTX manual and nvlink. ---- */

static const uint16_t TEGRA_CHIPS[] = {32, 53, 62, 72, 87, 88, 101, 110, 0};
static const uint16_t CHIPS_WITH_TENSOR_MEMORY[] = {100, 101, 103, 107, 110, 0};
enum { HOPPER = 90, BLACKWELL = 100, MAX_SM_NUMBER = 9999 };

occ_nvidia_target occ_parse_nvidia_target(const char *target) {
  occ_nvidia_target parsed = {0};
  if (!starts_with(target, "sm_")) return parsed;
  const char *next = target + strlen("sm_");
  for (; *next >= '0' && *next <= '9' && parsed.number <= MAX_SM_NUMBER; next++)
    parsed.number = parsed.number * 10 + (uint32_t)(*next - '0');
  parsed.suffix = *next;
  parsed.has_tensor_memory =
      parsed.suffix && list_contains(CHIPS_WITH_TENSOR_MEMORY, parsed.number);
  parsed.can_reallocate_registers = parsed.suffix && parsed.number >= HOPPER;
  if (parsed.number >= HOPPER) parsed.reserved_bytes_in_cubin = OCC_RESERVED_SHARED_BYTES;
  if (parsed.number < BLACKWELL)
    parsed.reserved_bytes_in_link_report = parsed.reserved_bytes_in_cubin;
  return parsed;
}

/* Code runs on later chips of its major version. The newest ranks first, then the most specific. */
static uint32_t rank_nvidia_code(occ_nvidia_target code, uint32_t chip) {
  bool must_match = code.suffix == 'a' || list_contains(TEGRA_CHIPS, chip) ||
                    list_contains(TEGRA_CHIPS, code.number);
  bool runs =
      must_match ? code.number == chip : code.number / 10 == chip / 10 && code.number <= chip;
  return runs ? 3 * code.number + (code.suffix == 'a' ? 2 : code.suffix == 'f') : 0;
}

/* ---- AMD. The numbers and the generic targets are those of LLVM's AMDGPUUsage. ---- */

typedef enum { GCN, UNIFIED, RDNA, WIDE } register_file;

typedef struct {
  const char *name;
  uint32_t machine;
  register_file file;
  const char *generic; /* The generic target whose code it also runs. */
} amd_processor;

// clang-format off
static const amd_processor AMD_PROCESSORS[] = {
// name                machine  file      generic
  {"gfx600",           0x20,    GCN,      ""},
  {"gfx601",           0x21,    GCN,      ""},
  {"gfx602",           0x3a,    GCN,      ""},
  {"gfx700",           0x22,    GCN,      ""},
  {"gfx701",           0x23,    GCN,      ""},
  {"gfx702",           0x24,    GCN,      ""},
  {"gfx703",           0x25,    GCN,      ""},
  {"gfx704",           0x26,    GCN,      ""},
  {"gfx705",           0x3b,    GCN,      ""},
  {"gfx801",           0x28,    GCN,      ""},
  {"gfx802",           0x29,    GCN,      ""},
  {"gfx803",           0x2a,    GCN,      ""},
  {"gfx805",           0x3c,    GCN,      ""},
  {"gfx810",           0x2b,    GCN,      ""},
  {"gfx900",           0x2c,    GCN,      "gfx9-generic"},
  {"gfx902",           0x2d,    GCN,      "gfx9-generic"},
  {"gfx904",           0x2e,    GCN,      "gfx9-generic"},
  {"gfx906",           0x2f,    GCN,      "gfx9-generic"},
  {"gfx909",           0x31,    GCN,      "gfx9-generic"},
  {"gfx90c",           0x32,    GCN,      "gfx9-generic"},
  {"gfx9-generic",     0x51,    GCN,      ""},
  {"gfx908",           0x30,    GCN,      ""},
  {"gfx90a",           0x3f,    UNIFIED,  ""},
  {"gfx940",           0x40,    UNIFIED,  ""},
  {"gfx941",           0x4b,    UNIFIED,  ""},
  {"gfx942",           0x4c,    UNIFIED,  "gfx9-4-generic"},
  {"gfx950",           0x4f,    UNIFIED,  "gfx9-4-generic"},
  {"gfx9-4-generic",   0x5f,    UNIFIED,  ""},
  {"gfx1010",          0x33,    RDNA,     "gfx10-1-generic"},
  {"gfx1011",          0x34,    RDNA,     "gfx10-1-generic"},
  {"gfx1012",          0x35,    RDNA,     "gfx10-1-generic"},
  {"gfx1013",          0x42,    RDNA,     "gfx10-1-generic"},
  {"gfx10-1-generic",  0x52,    RDNA,     ""},
  {"gfx1030",          0x36,    RDNA,     "gfx10-3-generic"},
  {"gfx1031",          0x37,    RDNA,     "gfx10-3-generic"},
  {"gfx1032",          0x38,    RDNA,     "gfx10-3-generic"},
  {"gfx1033",          0x39,    RDNA,     "gfx10-3-generic"},
  {"gfx1034",          0x3e,    RDNA,     "gfx10-3-generic"},
  {"gfx1035",          0x3d,    RDNA,     "gfx10-3-generic"},
  {"gfx1036",          0x45,    RDNA,     "gfx10-3-generic"},
  {"gfx10-3-generic",  0x53,    RDNA,     ""},
  {"gfx1100",          0x41,    RDNA,     "gfx11-generic"},
  {"gfx1101",          0x46,    RDNA,     "gfx11-generic"},
  {"gfx1102",          0x47,    RDNA,     "gfx11-generic"},
  {"gfx1103",          0x44,    RDNA,     "gfx11-generic"},
  {"gfx1150",          0x43,    RDNA,     "gfx11-generic"},
  {"gfx1151",          0x4a,    RDNA,     "gfx11-generic"},
  {"gfx1152",          0x55,    RDNA,     "gfx11-generic"},
  {"gfx1153",          0x58,    RDNA,     "gfx11-generic"},
  {"gfx11-generic",    0x54,    RDNA,     ""},
  {"gfx1200",          0x48,    RDNA,     "gfx12-generic"},
  {"gfx1201",          0x4e,    RDNA,     "gfx12-generic"},
  {"gfx12-generic",    0x59,    RDNA,     ""},
  {"gfx1250",          0x49,    WIDE,     "gfx12-5-generic"},
  {"gfx1251",          0x5a,    WIDE,     "gfx12-5-generic"},
  {"gfx12-5-generic",  0x5b,    WIDE,     ""},
};
// clang-format on

static amd_processor find_processor_row(const char *name) {
  for (size_t i = 0; i < ROW_COUNT(AMD_PROCESSORS); i++)
    if (strings_equal(AMD_PROCESSORS[i].name, name)) return AMD_PROCESSORS[i];
  /* A processor that is newer than this table is assumed to resemble the latest common ones. */
  return (amd_processor){name, 0, starts_with(name, "gfx1") ? RDNA : GCN, ""};
}

occ_amd_target occ_find_amd_target(const char *target, uint32_t wave_size) {
  register_file file = find_processor_row(target).file;
  uint32_t step = wave_size == 32 || file == UNIFIED ? 8 : 4;
  return (occ_amd_target){.agpr_alignment = file == UNIFIED ? 4 : 0,
                          .addressable_vgprs = file == WIDE ? 1024 : 256,
                          .descriptor_step = file == WIDE ? 16 : step,
                          .has_wgp_mode = file == RDNA};
}

const char *occ_find_amd_processor(uint32_t machine) {
  for (size_t i = 0; i < ROW_COUNT(AMD_PROCESSORS); i++)
    if (AMD_PROCESSORS[i].machine == machine) return AMD_PROCESSORS[i].name;
  return "";
}

/* ---- Intel. The numbers are those of compute-runtime; the first matching row applies. ---- */

// clang-format off
static const struct {
  const char *name;
  uint16_t major, first_minor, last_minor;
  uint16_t product_families[7], core_families[3];
  const char *ocloc_name; /* In ocloc archives, for code that runs on an entire family. */
  const char *also_runs;
} INTEL_ARCHITECTURES[] = {
// name           config        product families             core      ocloc  also runs
  {"gen9",        9,  0,  255,  {18, 19, 20, 22, 23},        {12},     "",    ""},
  {"gen11",       11, 0,  255,  {26, 27, 28},                {15, 16}, "",    ""},
  {"xe-lp",       12, 0,  10,   {29, 30, 31, 32, 33, 1210},  {18},     "",    ""},
  {"xe-hpg",      12, 55, 55,   {1270},                      {0xc07},  "dg2", ""},
  {"xe-hpg-g11",  12, 56, 56,   {0},                         {0},      "",    "xe-hpg"},
  {"xe-hpg",      12, 57, 57,   {0},                         {0},      "",    ""},
  {"xe-hpc",      12, 60, 61,   {1271},                      {0xc08},  "",    ""},
  {"xe-lpg",      12, 70, 71,   {1272, 1273},                {0},      "mtl", ""},
  {"xe-lpg-plus", 12, 74, 74,   {0},                         {0},      "",    "xe-lpg"},
  {"xe2-hpg",     20, 1,  2,    {1274},                      {0xc09},  "bmg", ""},
  {"xe2-lpg",     20, 4,  4,    {1275},                      {0},      "",    "xe2-hpg"},
  {"xe3-lpg",     30, 0,  5,    {1300, 1340},                {0x1e00}, "ptl", ""},
  {"xe3p",        35, 10, 11,   {1360, 1380},                {0x2300}, "",    ""},
};
// clang-format on
enum { NO_INTEL_ROW = ROW_COUNT(INTEL_ARCHITECTURES) };

static size_t find_intel_row(const char *name) {
  size_t i = 0;
  while (i < NO_INTEL_ROW && !strings_equal(INTEL_ARCHITECTURES[i].name, name)) i++;
  return i;
}

uint32_t occ_find_intel_config(const char *name) {
  for (size_t i = 0; i < NO_INTEL_ROW && *name; i++)
    if (strings_equal(INTEL_ARCHITECTURES[i].ocloc_name, name))
      return OCC_INTEL_CONFIG(INTEL_ARCHITECTURES[i].major, INTEL_ARCHITECTURES[i].first_minor);
  return 0;
}

const char *occ_find_intel_architecture(uint32_t config, uint32_t product_family,
                                        uint32_t core_family) {
  uint32_t major = config >> 22, minor = config >> 14 & 0xff;
  for (size_t i = 0; i < NO_INTEL_ROW; i++)
    if (INTEL_ARCHITECTURES[i].major == major && INTEL_ARCHITECTURES[i].first_minor <= minor &&
        minor <= INTEL_ARCHITECTURES[i].last_minor)
      return INTEL_ARCHITECTURES[i].name;
  for (size_t i = 0; i < NO_INTEL_ROW; i++)
    if (list_contains(INTEL_ARCHITECTURES[i].product_families, product_family))
      return INTEL_ARCHITECTURES[i].name;
  for (size_t i = 0; i < NO_INTEL_ROW; i++)
    if (list_contains(INTEL_ARCHITECTURES[i].core_families, core_family))
      return INTEL_ARCHITECTURES[i].name;
  return "";
}

/* ---- All vendors ---- */

occ_target_vendor occ_get_target_vendor(const char *target) {
  if (starts_with(target, "sm_")) return OCC_TARGET_NVIDIA;
  if (starts_with(target, "gfx") || strings_equal(target, "amdgcnspirv")) return OCC_TARGET_AMD;
  return find_intel_row(target) == NO_INTEL_ROW ? OCC_TARGET_UNKNOWN : OCC_TARGET_INTEL;
}

uint32_t occ_get_code_priority(const char *code, const char *chip) {
  enum { CANNOT_RUN, COMPATIBLE, EXACT };
  occ_target_vendor vendor = occ_get_target_vendor(chip);
  if (vendor == OCC_TARGET_NVIDIA)
    return rank_nvidia_code(occ_parse_nvidia_target(code), occ_parse_nvidia_target(chip).number);
  if (strings_equal(code, chip)) return EXACT;
  const char *other = vendor == OCC_TARGET_INTEL
                          ? INTEL_ARCHITECTURES[find_intel_row(chip)].also_runs
                          : find_processor_row(chip).generic;
  return *other && strings_equal(code, other) ? COMPATIBLE : CANNOT_RUN;
}

bool occ_can_compile_for(const char *code, const char *chip) {
  occ_nvidia_target ptx = occ_parse_nvidia_target(code);
  if (!ptx.number) return occ_get_target_vendor(code) == occ_get_target_vendor(chip);
  if (ptx.suffix) return occ_get_code_priority(code, chip) > 0;
  return ptx.number <= occ_parse_nvidia_target(chip).number;
}
