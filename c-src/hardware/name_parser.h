/* Parses device names into the fields that distinguish products. */
#pragma once

#include "tables.h"

/* The keywords that a name can have besides its model, in any order. */
enum {
  /* The series. "Quadro RTX" is separate, because Quadro 6000 and Quadro RTX 6000 differ. */
  TRAIT_RTX = BIT(0),
  TRAIT_GTX = BIT(1),
  TRAIT_QUADRO = BIT(2),
  TRAIT_QUADRO_RTX = BIT(3),
  TRAIT_RX = BIT(4),
  TRAIT_PRO = BIT(5),
  TRAIT_ARC = BIT(6),
  TRAIT_ADA = BIT(7),
  TRAIT_BLACKWELL = BIT(8),
  /* The form factor. */
  TRAIT_PCIE = BIT(9),
  TRAIT_SXM = BIT(10),
  TRAIT_NVL = BIT(11),
  TRAIT_WORKSTATION = BIT(12),
  TRAIT_SERVER = BIT(13),
  TRAIT_MAX_Q = BIT(14),
  TRAIT_LAPTOP = BIT(15),
  /* A partition of the GPU that the rest of the name identifies. */
  TRAIT_MIG = BIT(16),
  TRAIT_COMPUTE_INSTANCE = BIT(17),
  TRAIT_VGPU = BIT(18),
};

/* Longer than any model in the tables, so a truncated one matches none. */
enum { MODEL_BYTES = 64 };

typedef struct {
  char model[MODEL_BYTES]; /* The other tokens, concatenated in lower case: "4070tisuper". */
  int length;
  int length_before_bracket;
  int number;       /* The first number in the model, or 0. */
  unsigned vendors; /* The set of vendors that match the brand tokens. */
  unsigned traits, traits_before_bracket;
  int gib;                        /* The memory size in the name, or 0. */
  int slice_count, partition_gib; /* Of a MIG or vGPU profile, or 0: 3 and 20 in "3g.20gb". */
} parsed_name;

static inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/* Parses the bytes in [text, end). */
void occ_parse_name(const char *text, const char *end, parsed_name *out);

/* A fast filter before parsing: false if the name in [text, end) cannot have the query's model. */
bool occ_may_have_model(const char *text, const char *end, const parsed_name *query);

/* Whether the name's brand tokens match the entry's vendor. */
static inline bool occ_matches_vendor(const parsed_name *name, int entry) {
  return name->vendors & BIT(occ_get_architecture_vendor(occ_get_entry_architecture(entry)));
}

/* Finds an architecture by its target, such as "sm_90a", "9.0" or "gfx942:xnack-". */
bool occ_find_target(const char *text, occ_device *out);

/* Narrows a renderer string, or a line of nvidia-smi or PyTorch, to the device's name in it. */
void occ_extract_name(const char **text, const char **end);

/* Returns the entry with the name most similar to `query`, or OCC_NONE. */
int occ_suggest_entry(const parsed_name *query);
