#include "rocprof.h"

#include "../hardware/tables.h"
#include "../occupancy/kernel.h"

/* A profiler that does not know a target counts this many registers per granule. */
enum { ASSUMED_GRANULE = 4 };

static bool has_unified_file(const occ_device *device) {
  return device && device->agpr_file == OCC_AGPR_UNIFIED;
}

static void decode_counts(const occ_device *device, const occ_rocprof_counts *counts,
                          bool is_halved, occ_rocprof_registers *out) {
  int64_t vgprs = counts->vgprs, agprs = max_int64(counts->agprs, 0);
  int64_t total = has_unified_file(device) ? vgprs + agprs : max_int64(vgprs, agprs);
  if (is_halved) total = 2 * vgprs;
  if (vgprs == OCC_NONE || (agprs && !device)) total = OCC_NONE;
  if (has_unified_file(device) && total > 0) {
    /* Only the sum is reliable: either printed count can exceed the addressable maximum. */
    agprs = min_int64(max_int64(agprs, total - device->max_registers_per_thread),
                      min_int64(total, device->max_accumulation_registers));
    vgprs = total - agprs;
  } else if (device) {
    /* With separate files, both columns hold the one allocation. */
    vgprs = total;
    agprs = 0;
  }
  out->allocation = total;
  out->registers = vgprs;
  out->accumulation_registers = agprs ? agprs : OCC_NONE;
  /* The printed count is rounded up past the maximum, and is meaningless without an SGPR pool. */
  bool has_sgprs = device && counts->sgprs > 0 && device->scalar_registers_per_simd != OCC_NONE;
  out->scalar_registers =
      has_sgprs ? min_int64(counts->sgprs, device->max_scalar_registers) : OCC_NONE;
}

static bool fails_if_halved(const occ_device *device, const occ_rocprof_counts *counts) {
  occ_rocprof_registers decoded;
  decode_counts(device, counts, true, &decoded);
  occ_kernel kernel = occ_default_kernel();
  kernel.block_size[0] = counts->block_size;
  kernel.registers = decoded.registers;
  kernel.accumulation_registers = decoded.accumulation_registers;
  kernel.scalar_registers = decoded.scalar_registers;
  occ_result result;
  return !occ_occupancy(device, &kernel, &result) && !result.blocks_per_sm;
}

/* Odd priorities indicate full counts, and even ones halved counts. */
static int rank_scale_evidence(const occ_device *device, const occ_rocprof_counts *counts) {
  enum {
    NO_EVIDENCE,
    TOO_LARGE_IF_HALVED,
    PARTIAL_GRANULE,
    KNOWN_TARGET,
    NO_QUERY,
    NARROW_GRANULE
  };
  if (!device || device->register_unit <= ASSUMED_GRANULE * device->warp_size)
    return NARROW_GRANULE;
  if (counts->assumes_granule > 0) return NO_QUERY;
  if (!occ_is_recent_in_rocprof(device) || counts->agprs > 0) return KNOWN_TARGET;
  if (counts->vgprs > 0 && counts->vgprs % (2 * ASSUMED_GRANULE)) return PARTIAL_GRANULE;
  return fails_if_halved(device, counts) ? TOO_LARGE_IF_HALVED : NO_EVIDENCE;
}

void occ_decode_rocprof(const occ_device *device, const occ_rocprof_counts *counts,
                        occ_rocprof_registers *out) {
  decode_counts(device, counts, counts->is_halved > 0, out);
  out->may_omit_agprs = has_unified_file(device) && counts->vgprs > 0 &&
                        counts->agprs == OCC_NONE && counts->assumes_granule <= 0;
  int priority = rank_scale_evidence(device, counts);
  out->scale_priority = priority;
  out->scale = priority % 2 ? OCC_SCALE_FULL : priority ? OCC_SCALE_HALVED : OCC_SCALE_UNKNOWN;
}
