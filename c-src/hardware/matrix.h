/* How each architecture loads and multiplies tiles. */
#pragma once

#include "counts.h"

/* How a tile gets from global to shared memory. */
typedef enum {
  COPY_THROUGH_REGISTERS, /* NVIDIA before cp.async: a load cannot run ahead of its use. */
  COPY_ASYNCHRONOUS,      /* NVIDIA's cp.async. */
  COPY_PREFETCHED,        /* AMD: the next tile is prefetched into registers. */
} tile_copy;

/* The widest group of threads that one matrix instruction serves. */
typedef enum {
  MMA_NONE,
  MMA_WARP,
  MMA_WARPGROUP,     /* Four warps, with the operands in shared memory. */
  MMA_TENSOR_MEMORY, /* A block, with the accumulator in tensor memory. */
} mma_scope;

/* The evidence that a rule holds on an architecture. */
typedef enum {
  BASIS_COMPILED,  /* Compared with Triton's own allocation. */
  BASIS_SIMILAR,   /* It has the properties of one that was compared. */
  BASIS_UNCHECKED, /* The rule was fitted to a few samples. */
} rule_basis;

typedef struct {
  char arch[8];              /* A '?' matches any character. */
  uint8_t copy, mma;         /* tile_copy, mma_scope */
  uint8_t rows_per_warp;     /* Result rows per matrix instruction. */
  uint8_t matrix_types;      /* The set of occ_tile_type that matrix instructions accept. */
  uint8_t unsupported_types; /* The set of types that Triton does not compile. */
  bool has_stmatrix;         /* It stores a warp's matrix fragments in one instruction. */
  bool has_direct_to_lds;    /* Wide loads can bypass the registers. */
  bool pads_depth;           /* Triton compiles a tl.dot with K below an instruction's. */
  uint8_t matmul_basis;      /* rule_basis */
  uint8_t attention_basis;   /* rule_basis */
} matrix_unit;

/* NULL for an architecture that the tile rules do not cover. */
const matrix_unit *occ_find_matrix_unit(const occ_device *device);
