/* The internal interface of occ_advise. Kernels must be valid. */
#pragma once

#include "search.h"

/* A launch's constraints on a changed kernel, besides fitting an SM. All zeros is none. */
typedef struct {
  bool fails;            /* The unchanged launch fails. */
  bool size_is_guess;    /* The kernel may be launched with more threads, or fewer. */
  int64_t blocks_per_sm; /* A cooperative grid needs at least this many. */
  bool (*accepts)(const occ_device *, const occ_kernel *, const occ_launch *);
  const occ_launch *launch;
} launch_constraints;

void occ_advise_launch(const occ_device *device, const occ_kernel *kernel,
                       const occ_result *current, const launch_constraints *constraints,
                       occ_advice *out);

typedef struct {
  const occ_device *device;
  const occ_kernel *kernel;
  const launch_constraints *constraints;
  occ_advice *advice;
  unsigned fixed_keys; /* The set of the keys that must not change. */
  int64_t baseline_warps;
  bool size_is_rejected;
} advice_context;

/* Suggests each minimal change to the resources of `base` that guarantees `blocks`. */
void occ_suggest_resource_changes(const advice_context *context, const occ_kernel *base,
                                  int64_t blocks);

/* Adds the change that gives `changed`, unless it is no improvement or a duplicate. */
void occ_suggest_change(const advice_context *context, const occ_kernel *changed);

void occ_add_line(occ_code *code, occ_line_kind kind, int64_t first, int64_t second);

/* Adds the snippet that caps the kernel at its registers, which allow `blocks`. */
void occ_add_register_line(const advice_context *context, const occ_kernel *kernel, int64_t blocks,
                           occ_code *code);

/* Adds the shared memory opt-in, if the kernel needs it and its launcher does not opt in. */
void occ_add_opt_in_line(const occ_device *device, const occ_kernel *kernel, occ_code *code);

/* Fills in change->code and adds its conditions. The other fields must be filled in. */
void occ_generate_code(const advice_context *context, const occ_kernel *after, occ_change *change);
