/* The register counts that AMD's profilers print. They decode them from the kernel descriptor, and
 * a profiler that does not know the target prints half of the allocation. */
#pragma once

#include "../gpu_occupancy.h"

/* A count that the file does not have is OCC_NONE. */
typedef struct {
  int64_t vgprs;
  int64_t agprs;
  int64_t sgprs;
  int64_t block_size;
  int64_t assumes_granule; /* 1 if this profiler never queries the target. */
  int64_t is_halved;       /* 1 to decode vgprs as half of the allocation. */
} occ_rocprof_counts;

typedef enum { OCC_SCALE_UNKNOWN, OCC_SCALE_FULL, OCC_SCALE_HALVED } occ_rocprof_scale;

typedef struct {
  int64_t allocation; /* Per thread, with AGPRs; OCC_NONE if unknown. */
  int64_t registers;  /* This and the next two are kernel keys, or OCC_NONE. */
  int64_t accumulation_registers;
  int64_t scalar_registers;
  int64_t may_omit_agprs; /* 1 if the file may omit AGPRs that add to the allocation. */
  int64_t scale;          /* The occ_rocprof_scale that this dispatch indicates. */
  int64_t scale_priority; /* Of a file's dispatches on one target, the highest sets the scale. */
} occ_rocprof_registers;

/* `device` is NULL if the target is unknown. */
void occ_decode_rocprof(const occ_device *device, const occ_rocprof_counts *counts,
                        occ_rocprof_registers *out);
