/* The arithmetic in which the rules are written, once, for one kernel or for four at a time.
 *
 * Integers are held as floating point, because no SIMD unit divides integers, and a rounded
 * quotient has the exact floor while both operands are below half the significand's range. Batches
 * use four floats: custom.c keeps every limit below 2^23, and an input too large to be exact is
 * too large to launch. Single calls define ONE_LANE and use a double, exact to 2^53.
 * "No limit" is infinity, which division by zero gives. */
#pragma once

#include "../hardware/counts.h"

#include <float.h>
#include <math.h>
#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

/* Exact quotients, infinity and the order of additions all matter here. */
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) ||             \
    defined(__RECIPROCAL_MATH__)
#error "gpu-occupancy needs IEEE arithmetic: compile it with -fno-fast-math"
#endif
#if FLT_EVAL_METHOD == 2
#error "gpu-occupancy cannot use x87 arithmetic: compile it with -msse2 -mfpmath=sse"
#endif
/* Clang's individual fast-math options define no macro, so they are disabled instead. */
#if defined(__clang__) && !defined(__wasm__)
#pragma float_control(precise, on)
#endif

#ifdef ONE_LANE
typedef double lane, lanes;
typedef int mask;

INLINE lanes select_lanes(mask condition, lanes if_true, lanes if_false) {
  return condition ? if_true : if_false;
}
INLINE bool any_lane(mask condition) {
  return condition;
}
#else
typedef float lane;
typedef float lanes __attribute__((vector_size(16)));
typedef int32_t mask __attribute__((vector_size(16)));
enum { LANES = sizeof(lanes) / sizeof(lane) };

INLINE lanes select_lanes(mask condition, lanes if_true, lanes if_false) {
  return (lanes)(((mask)if_true & condition) | ((mask)if_false & ~condition));
}
INLINE bool any_lane(mask condition) {
#ifdef __wasm_simd128__
  return wasm_v128_any_true((v128_t)condition);
#else
  return condition[0] | condition[1] | condition[2] | condition[3];
#endif
}
#endif

/* The same value in every lane. */
INLINE lanes splat(lane value) {
  return value - (lanes){0};
}

__attribute__((const)) INLINE lanes splat_integer(int32_t value) {
#ifdef ONE_LANE
  return value;
#else
  return __builtin_convertvector(value - (mask){0}, lanes);
#endif
}

#define UNLIMITED splat(INFINITY)

#if defined(__wasm_simd128__) && !defined(ONE_LANE)
/* LLVM turns a bitwise operation on a comparison into a select, which V8 compiles to three
 * instructions. Saturating byte arithmetic clears or sets the same bits in one. */
INLINE lanes zero_if(mask condition, lanes value) {
  return (lanes)wasm_u8x16_sub_sat((v128_t)value, (v128_t)condition);
}
INLINE lanes min_lanes(lanes a, lanes b) {
  return (lanes)wasm_f32x4_pmin((v128_t)a, (v128_t)b);
}
INLINE lanes max_lanes(lanes a, lanes b) {
  return (lanes)wasm_f32x4_pmax((v128_t)a, (v128_t)b);
}
/* All bits set is NaN, which pmin ignores in its second operand. */
INLINE lanes min_lanes_unless(mask condition, lanes a, lanes b) {
  return min_lanes(a, (lanes)wasm_u8x16_add_sat((v128_t)b, (v128_t)condition));
}
#else
INLINE lanes zero_if(mask condition, lanes value) {
  return select_lanes(condition, splat(0), value);
}
INLINE lanes min_lanes(lanes a, lanes b) {
  return select_lanes(b < a, b, a);
}
INLINE lanes max_lanes(lanes a, lanes b) {
  return select_lanes(b > a, b, a);
}
INLINE lanes min_lanes_unless(mask condition, lanes a, lanes b) {
  return select_lanes(condition, a, min_lanes(a, b));
}
#endif

#ifdef __wasm__
INLINE lanes floor_lanes(lanes a) {
  return __builtin_elementwise_floor(a);
}
INLINE lanes ceil_lanes(lanes a) {
  return __builtin_elementwise_ceil(a);
}
#else
/* For a >= 0. Every value from min_integral on is an integer, so adding it rounds without libm. */
INLINE lanes round_lanes(lanes a) {
  lanes min_integral = splat(sizeof(lane) == sizeof(float) ? 0x1p23F : 0x1p52F);
  return select_lanes(a < min_integral, a + min_integral - min_integral, a);
}
INLINE lanes floor_lanes(lanes a) {
  return round_lanes(a) - zero_if(round_lanes(a) <= a, splat(1));
}
INLINE lanes ceil_lanes(lanes a) {
  return round_lanes(a) + zero_if(round_lanes(a) >= a, splat(1));
}
#endif

INLINE lanes divide_floor(lanes a, lanes b) {
  return floor_lanes(a / b);
}

/* Rounds up. `unit` is at most 2^16 and usually constant over a batch, so a batch multiplies by the
 * float just below its reciprocal. That is exact for a <= 2^22, and a larger `a` stays above 2^22,
 * which exceeds every pool. tests/c/core/lanes.c checks every unit. */
INLINE lanes divide_ceil(lanes a, lanes unit) {
#ifdef ONE_LANE
  return ceil_lanes(a / unit);
#else
  return ceil_lanes(a * (1 / unit * (1 - 0x1p-24F)));
#endif
}

INLINE lanes round_up_lanes(lanes a, lanes unit) {
  return divide_ceil(a, unit) * unit;
}
