/* Whether a config fits, and else the nearest smaller ones that do. A step removes one stage, or
 * halves one side of the tile. Each candidate is predicted again, since a step can change the path
 * or make the epilogue dominate. */
#include "tiles.h"

/* In order of preference: the first has the smallest performance cost. */
typedef enum { STAGES, DEPTH, LONG_SIDE, SHORT_SIDE, DIMENSIONS } dimension;

/* A config that changes only one value is listed even if it takes this many more steps. */
enum { EXTRA_STEPS = 2 };

typedef struct {
  int counts[DIMENSIONS];
} step_counts;

typedef struct {
  const occ_device *device;
  const matrix_unit *unit;
  occ_tile start;
  step_counts max;
  step_counts found[OCC_MAX_TILE_ALTERNATIVES];
  int count;
} tile_search;

static occ_kernel create_tile_kernel(const occ_tile_needs *needs) {
  occ_kernel kernel = occ_default_kernel();
  occ_kernel_set(&kernel, OCC_KEY_BLOCK_SIZE, needs->threads);
  kernel.dynamic_shared = needs->shared_bytes;
  if (needs->tensor_memory) kernel.tensor_memory = needs->tensor_memory;
  kernel.is_triton = 1;
  if (needs->stages) kernel.stages = needs->stages;
  return kernel;
}

static bool fits_device(const occ_tile_needs *needs, const occ_device *device) {
  occ_kernel kernel = create_tile_kernel(needs);
  occ_result result;
  return !occ_occupancy(device, &kernel, &result) && result.blocks_per_sm > 0;
}

static int count_halvings(int64_t size, int64_t min) {
  int count = 0;
  while (size >> count > min) count++;
  return count;
}

static step_counts get_max_steps(const occ_tile *tile) {
  bool is_matmul = tile->operation == OCC_OPERATION_MATMUL;
  return (step_counts){{
      [STAGES] = (int)max_int64(0, tile->num_stages - 1),
      [DEPTH] = is_matmul ? count_halvings(tile->block_k, get_min_depth(tile)) : 0,
      [LONG_SIDE] = count_halvings(max_int64(tile->block_m, tile->block_n), MIN_TILE_SIDE),
      [SHORT_SIDE] = count_halvings(min_int64(tile->block_m, tile->block_n), MIN_TILE_SIDE),
  }};
}

static occ_tile apply_steps(occ_tile tile, const step_counts *taken) {
  bool m_is_longer = tile.block_m > tile.block_n;
  tile.num_stages -= taken->counts[STAGES];
  if (taken->counts[DEPTH]) tile.block_k >>= taken->counts[DEPTH];
  tile.block_m >>= taken->counts[m_is_longer ? LONG_SIDE : SHORT_SIDE];
  tile.block_n >>= taken->counts[m_is_longer ? SHORT_SIDE : LONG_SIDE];
  return tile;
}

static bool includes_steps(const step_counts *longer, const step_counts *shorter) {
  for (int i = 0; i < DIMENSIONS; i++)
    if (longer->counts[i] < shorter->counts[i]) return false;
  return true;
}

static void try_candidate(tile_search *search, const step_counts *taken) {
  if (search->count == OCC_MAX_TILE_ALTERNATIVES) return;
  for (int i = 0; i < search->count; i++)
    if (includes_steps(taken, &search->found[i])) return;
  occ_tile tile = apply_steps(search->start, taken);
  occ_tile_needs needs = occ_predict_tile(search->device, search->unit, &tile);
  if (!needs.refusal && fits_device(&needs, search->device))
    search->found[search->count++] = *taken;
}

/* Tries every way to take `remaining` steps in exactly `changes` dimensions from `first` on. */
static void enumerate_steps(tile_search *search, step_counts taken, int first, int changes,
                            int remaining) {
  if (!changes && !remaining) try_candidate(search, &taken);
  for (int i = first; changes && i < DIMENSIONS; i++) {
    for (int count = (int)min_int64(remaining, search->max.counts[i]); count > 0; count--) {
      taken.counts[i] = count;
      enumerate_steps(search, taken, i + 1, changes - 1, remaining - count);
    }
    taken.counts[i] = 0;
  }
}

static int find_nearest_tiles(const occ_device *device, const matrix_unit *unit,
                              const occ_tile *tile, occ_tile *out) {
  occ_tile complete = occ_apply_tile_defaults(unit, tile);
  tile_search search = {
      .device = device, .unit = unit, .start = complete, .max = get_max_steps(&complete)};
  /* Warps change only if the block has too many threads: fewer could disable warpgroup MMA. */
  for (; search.start.num_warps > 1; search.start.num_warps /= 2) {
    occ_tile_needs threads_only = {.threads = search.start.num_warps * device->warp_size};
    if (fits_device(&threads_only, device)) break;
  }

  int max_distance = 0, distance = 0;
  for (int i = 0; i < DIMENSIONS; i++) max_distance += search.max.counts[i];
  for (; !search.count && distance <= max_distance; distance++)
    for (int changes = 0; changes <= DIMENSIONS; changes++)
      enumerate_steps(&search, (step_counts){{0}}, 0, changes, distance);
  for (int extra = 0; extra < EXTRA_STEPS; extra++)
    enumerate_steps(&search, (step_counts){{0}}, 0, 1, distance + extra);

  /* The changes apply to the input config, so that an unchanged default stays unset. */
  for (int i = 0; i < search.count; i++) {
    occ_tile found = apply_steps(search.start, &search.found[i]);
    out[i] = *tile;
    out[i].block_m = found.block_m;
    out[i].block_n = found.block_n;
    out[i].block_k = found.block_k;
    if (found.num_warps != complete.num_warps) out[i].num_warps = found.num_warps;
    if (found.num_stages != complete.num_stages) out[i].num_stages = found.num_stages;
  }
  return search.count;
}

occ_status occ_fit_tile(const occ_device *device, const occ_tile *tile, occ_tile_fit *out) {
  const matrix_unit *unit = occ_find_matrix_unit(device);
  *out =
      (occ_tile_fit){.needs = occ_predict_tile(device, unit, tile), .kernel = occ_default_kernel()};
  if (out->needs.refusal) return OCC_STATUS_UNSUPPORTED;
  out->kernel = create_tile_kernel(&out->needs);
  out->fits = fits_device(&out->needs, device);
  if (!out->fits)
    out->alternative_count = find_nearest_tiles(device, unit, tile, out->alternatives);
  return OCC_STATUS_OK;
}
