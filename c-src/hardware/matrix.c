/* The properties come from NVIDIA's PTX manual and AMD's instruction set manuals. docs/triton.md
 * says what was compared with Triton. */
#include "matrix.h"

enum { REGISTERS = COPY_THROUGH_REGISTERS, ASYNC = COPY_ASYNCHRONOUS, PREFETCH = COPY_PREFETCHED };
enum { NONE = MMA_NONE, WARP = MMA_WARP, WARPGROUP = MMA_WARPGROUP, TENSOR = MMA_TENSOR_MEMORY };
enum { COMPILED = BASIS_COMPILED, SIMILAR = BASIS_SIMILAR, UNCHECKED = BASIS_UNCHECKED };
enum {
  TYPES_16 = BIT(OCC_TYPE_FP16) | BIT(OCC_TYPE_BF16),
  FP32 = BIT(OCC_TYPE_FP32),
  FP8 = BIT(OCC_TYPE_FP8),
  INT8 = BIT(OCC_TYPE_INT8),
  ALL = TYPES_16 | FP32 | FP8 | INT8,
};

/* The first row that matches applies. Triton 3.6 does not use the tensor memory of sm_110, nor the
 * matrix instructions of sm_70. */
// clang-format off
static const matrix_unit rows[] = {
// arch       copy       MMA        rows  matrix types          rejects  stmatrix  direct  pads   matmul     attention
  {"sm_75",   REGISTERS, WARP,      16,   TYPES_16,               INT8,    false,    false,  false, COMPILED,  UNCHECKED},
  {"sm_7?",   REGISTERS, NONE,      0,    0,                    0,       false,    false,  false, UNCHECKED, UNCHECKED},
  {"sm_80",   ASYNC,     WARP,      16,   TYPES_16 | FP32 | INT8, 0,       false,    false,  false, COMPILED,  COMPILED},
  {"sm_86",   ASYNC,     WARP,      16,   TYPES_16 | FP32 | INT8, 0,       false,    false,  false, COMPILED,  COMPILED},
  {"sm_89",   ASYNC,     WARP,      16,   ALL,                  0,       false,    false,  false, COMPILED,  COMPILED},
  {"sm_8?",   ASYNC,     WARP,      16,   TYPES_16 | FP32 | INT8, 0,       false,    false,  false, SIMILAR,   SIMILAR},
  {"sm_90",   ASYNC,     WARPGROUP, 16,   ALL,                  0,       true,     false,  false, COMPILED,  COMPILED},
  {"sm_100",  ASYNC,     TENSOR,    16,   ALL,                  0,       true,     false,  false, COMPILED,  UNCHECKED},
  {"sm_10?",  ASYNC,     TENSOR,    16,   ALL,                  0,       true,     false,  false, SIMILAR,   UNCHECKED},
  {"sm_110",  ASYNC,     WARP,      16,   ALL,                  0,       true,     false,  false, SIMILAR,   SIMILAR},
  {"sm_120",  ASYNC,     WARP,      16,   ALL,                  0,       true,     false,  false, COMPILED,  COMPILED},
  {"sm_121",  ASYNC,     WARP,      16,   ALL,                  0,       true,     false,  false, SIMILAR,   SIMILAR},
  {"gfx908",  PREFETCH,  WARP,      32,   TYPES_16 | FP32 | INT8, 0,       false,    false,  true,  SIMILAR,   SIMILAR},
  {"gfx90a",  PREFETCH,  WARP,      32,   TYPES_16 | FP32 | INT8, 0,       false,    false,  true,  COMPILED,  SIMILAR},
  {"gfx942",  PREFETCH,  WARP,      32,   ALL,                  0,       false,    false,  true,  COMPILED,  COMPILED},
  {"gfx950",  PREFETCH,  WARP,      32,   ALL,                  0,       false,    true,   true,  COMPILED,  SIMILAR},
  {"gfx103?", PREFETCH,  NONE,      0,    0,                    0,       false,    false,  true,  UNCHECKED, UNCHECKED},
  {"gfx1100", PREFETCH,  WARP,      16,   TYPES_16 | INT8,        0,       false,    false,  true,  COMPILED,  UNCHECKED},
  {"gfx11??", PREFETCH,  WARP,      16,   TYPES_16 | INT8,        0,       false,    false,  true,  SIMILAR,   UNCHECKED},
  {"gfx1201", PREFETCH,  WARP,      16,   TYPES_16 | FP8 | INT8,  0,       false,    false,  true,  COMPILED,  UNCHECKED},
  {"gfx1200", PREFETCH,  WARP,      16,   TYPES_16 | FP8 | INT8,  0,       false,    false,  true,  SIMILAR,   UNCHECKED},
};
// clang-format on

static bool matches_pattern(const char *pattern, const char *name) {
  for (; *pattern && *name; pattern++, name++)
    if (*pattern != '?' && *pattern != *name) return false;
  return *pattern == *name;
}

const matrix_unit *occ_find_matrix_unit(const occ_device *device) {
  const char *arch = occ_entry_text((int)device->entry, OCC_TEXT_ARCH);
  for (size_t i = 0; i < LENGTH(rows); i++)
    if (matches_pattern(rows[i].arch, arch)) return &rows[i];
  return NULL;
}
