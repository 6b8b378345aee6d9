/* Arithmetic on non-negative counts that saturates instead of overflowing. */
#pragma once

#include "../gpu_occupancy.h"

#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(index) (1U << (index))
/* A struct of the public header with OCC_NONE in every field. */
#define UNSET_RECORD(type) (*(type *)memset(&(type){0}, OCC_NONE, sizeof(type)))
/* For hot paths: the WebAssembly build optimizes for size, and otherwise inlines little. */
#define INLINE static inline __attribute__((always_inline))

/* Sets of vendors. */
enum {
  NVIDIA = BIT(OCC_VENDOR_NVIDIA),
  AMD = BIT(OCC_VENDOR_AMD),
  INTEL = BIT(OCC_VENDOR_INTEL),
  ALL_VENDORS = NVIDIA | AMD | INTEL,
};

INLINE int64_t min_int64(int64_t a, int64_t b) {
  return a < b ? a : b;
}

INLINE int64_t max_int64(int64_t a, int64_t b) {
  return a > b ? a : b;
}

INLINE int64_t get_or_default(int64_t value, int64_t fallback) {
  return value == OCC_NONE ? fallback : value;
}

INLINE void set_default(int64_t *value, int64_t fallback) {
  *value = get_or_default(*value, fallback);
}

static inline int64_t multiply_saturating(int64_t a, int64_t b) {
  return (a | b) >> 31 && b > 0 && a > INT64_MAX / b ? INT64_MAX : a * b;
}

static inline int64_t divide_up(int64_t a, int64_t b) {
  return a ? (a - 1) / b + 1 : 0;
}

static inline int64_t round_up(int64_t a, int64_t unit) {
  return multiply_saturating(divide_up(a, unit), unit);
}

static inline int64_t round_down(int64_t a, int64_t unit) {
  return a / unit * unit;
}

INLINE bool is_power_of_two(int64_t a) {
  return a > 0 && !(a & (a - 1));
}

INLINE bool is_in_range(int64_t value, int64_t min, int64_t max) {
  return value >= min && value <= max;
}

static inline bool is_count(int64_t a) {
  return a >= 0 && a <= OCC_MAX_COUNT;
}

static inline bool is_optional_count(int64_t a) {
  return a >= OCC_NONE && a <= OCC_MAX_COUNT;
}

/* An unset axis is 1. */
static inline int64_t get_axis_size(const int64_t extent[3], int axis) {
  return get_or_default(extent[axis], 1);
}

INLINE bool is_scalar_extent(const int64_t extent[3]) {
  return (extent[1] & extent[2]) == OCC_NONE;
}

/* Returns OCC_NONE if the extent is unset. */
static inline int64_t get_volume(const int64_t extent[3]) {
  if (is_scalar_extent(extent)) return extent[0];
  return multiply_saturating(multiply_saturating(extent[0], get_axis_size(extent, 1)),
                             get_axis_size(extent, 2));
}

__attribute__((pure)) static inline int get_list_length(const int64_t *list, int capacity) {
  int length = 0;
  while (length < capacity && list[length] != OCC_NONE) length++;
  return length;
}

/* The public header's structs are arrays of int64_t. */
static inline bool has_only_optional_counts(const void *record, size_t size) {
  for (size_t i = 0; i < size / sizeof(int64_t); i++)
    if (!is_optional_count(((const int64_t *)record)[i])) return false;
  return true;
}
