/* Finds architectures by the names that compilers give them. */
#include "name_parser.h"

/* Returns the text after `prefix` in `model`, or NULL. Punctuation in `prefix` is ignored. */
static const char *skip_prefix(const char *model, const char *prefix) {
  for (; *prefix; prefix++)
    if (*prefix != '_' && *prefix != '-' && *prefix != *model++) return NULL;
  return model;
}

/* Returns the text after `target` in `model`, or NULL. "sm_90" is also "compute_90" and "9.0". */
static const char *skip_target(const char *model, const char *target) {
  static const char prefixes[][20] = {"", "sm", "cc", "compute", "computecapability"};
  const char *version = skip_prefix(target, "sm");
  if (!version) return skip_prefix(model, target);
  for (size_t i = 0; i < LENGTH(prefixes); i++) {
    const char *rest = skip_prefix(model, prefixes[i]);
    if (rest && is_digit(*rest)) return skip_prefix(rest, version);
  }
  return NULL;
}

bool occ_find_target(const char *text, occ_device *out) {
  /* A triple may come before it and features after: "amdgcn-amd-amdhsa--gfx942:xnack-". */
  const char *end = text;
  for (; *end && *end != ':'; end++)
    if (end[0] == '-' && end[1] == '-') text = end;
  parsed_name name;
  occ_parse_name(text, end, &name);
  if (name.traits || name.gib) return false;

  for (int entry = occ_product_count(); entry < occ_catalogue_count(); entry++) {
    const char *suffix = skip_target(name.model, occ_get_entry_name(entry));
    if (!suffix || !occ_matches_vendor(&name, entry)) continue;
    if (*suffix && ((*suffix != 'a' && *suffix != 'f') || suffix[1])) continue;
    occ_device_at(entry, out);
    if (!*suffix) return true;
    out->target_suffix = (unsigned char)*suffix;
    /* ptxas raises the limit on static shared memory for architecture-specific targets. */
    if (*suffix == 'a') out->max_static_shared_bytes = out->shared_mem_per_block_opt_in_bytes;
    return out->has_specific_targets > 0;
  }
  return false;
}
