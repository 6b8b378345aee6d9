/* JavaScript calls the core's functions directly (core.flags lists them). This file adds the buffer
 * for their arguments, and the functions that only JavaScript needs. */
#include "../models/tiles.h"
#include "../occupancy/keys.h"

#define EXPORT(name) __attribute__((export_name(#name))) name

static _Alignas(16) uint8_t transfer[1 << 20];
static occ_series series[OCC_KEY_COUNT];

uint8_t *EXPORT(get_transfer_buffer)(void) {
  return transfer;
}

size_t EXPORT(get_transfer_size)(void) {
  return sizeof transfer;
}

void EXPORT(clear_kernel)(occ_kernel *kernel) {
  /* Individual stores are several times faster than memory.fill. */
  volatile int64_t *fields = (int64_t *)kernel;
#pragma GCC unroll 64
  for (size_t i = 0; i < sizeof *kernel / sizeof *fields; i++) fields[i] = OCC_NONE;
}

bool EXPORT(is_flag_key)(occ_key key) {
  return key_rows[key].kind == FLAG;
}

static uint32_t find_keys_with_trait(int trait) {
  uint32_t keys = 0;
  for (occ_key key = 0; key < OCC_KEY_COUNT; key++)
    if (key_rows[key].traits & trait) keys |= BIT(key);
  return keys;
}

uint32_t EXPORT(occ_get_launch_keys)(void) {
  return find_keys_with_trait(LAUNCH);
}

uint32_t EXPORT(occ_get_reported_keys)(void) {
  return find_keys_with_trait(REPORTED);
}

/* Whether a kernel's barrier count can limit its blocks. */
bool EXPORT(occ_counts_barriers)(const occ_device *device) {
  return key_applies(device, OCC_KEY_BARRIERS) && device->barriers_per_sm != OCC_NONE;
}

/* Returns the start of the array of series. */
const occ_series *EXPORT(set_series)(size_t index, occ_key key, const int32_t *values,
                                     size_t length) {
  series[index] = (occ_series){key, values, length};
  return series;
}

/* Writes each field of occ_tile_needs as a column of tile_count values, for occ_batch. */
void EXPORT(predict_tiles)(const occ_device *device, const occ_tile *tiles, size_t tile_count,
                           int32_t *columns) {
  const matrix_unit *unit = occ_find_matrix_unit(device);
  for (size_t i = 0; i < tile_count; i++) {
    occ_tile_needs needs = occ_predict_tile(device, unit, &tiles[i]);
#pragma GCC unroll 8
    for (size_t field = 0; field < sizeof needs / sizeof(int64_t); field++)
      columns[field * tile_count + i] = (int32_t)((const int64_t *)&needs)[field];
  }
}
