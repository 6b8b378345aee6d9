/* The internal interface of the hardware tables. */
#pragma once

#include "counts.h"

enum { KIB = 1024 };

/* Short aliases for the tables' columns. */
enum {
  ESTABLISHED = OCC_MATURITY_ESTABLISHED,
  PROVISIONAL = OCC_MATURITY_PROVISIONAL,
  GENERIC = OCC_MATURITY_GENERIC,
};

typedef struct {
  const char *name, *family, *sources;
  int status;
} architecture_text;

/* One vendor's architectures. Each function also fills in `device`, unless it is NULL. */
extern const int occ_nvidia_count, occ_amd_count, occ_intel_count;
architecture_text occ_describe_nvidia(int index, occ_device *device);
architecture_text occ_describe_amd(int index, occ_device *device);
architecture_text occ_describe_intel(int index, occ_device *device);

/* The sources of a product's values; products.c defines each. */
enum { UNKNOWN, DEVICE, VENDOR, REPORT, DATABASE, RECALLED, CONFIRMED, SHARED };

typedef struct {
  char name[52], arch[12];
  uint16_t units;      /* SMs, CUs or Xe-cores; 0 if unknown. */
  uint16_t memory_gib; /* 0 if unknown, or shared with the CPU. */
  uint8_t count_source, memory_source;
  bool is_well_known, has_mig;
  uint16_t other_gib;             /* Another memory size that the same GPU is sold with, or 0. */
  const char *aliases;            /* Other names, separated by '|'; may be NULL. */
  const char *note;               /* May be NULL. */
  const uint16_t *cluster_groups; /* The SMs in each group, terminated by 0; may be NULL. */
} product;
extern const product occ_products[];

/* Names that identify only the architecture, separated by '|'. */
typedef struct {
  char arch[12];
  const char *names;
} architecture_names;
extern const architecture_names occ_architecture_names[]; /* The last has no names. */

/* The catalogue entry of the architecture with exactly this name, or OCC_NONE. */
int occ_find_architecture(const char *name);
occ_vendor occ_get_architecture_vendor(int entry);
architecture_text occ_get_architecture_text(int entry);

/* These take a product's entry or an architecture's. */
const char *occ_get_entry_name(int entry);
int occ_get_entry_architecture(int entry);

/* Whether only rocprof versions from May 2026 on know the device's target. A profile does not
 * record the version. */
bool occ_is_recent_in_rocprof(const occ_device *device);

/* Copies a table's list, which ends at its first 0 after index 0, multiplied by `scale`. */
static inline void occ_copy_list(int64_t *to, const uint16_t *from, int capacity, int scale) {
  for (int i = 0; i < capacity && (i == 0 || from[i]); i++) to[i] = (int64_t)from[i] * scale;
}
