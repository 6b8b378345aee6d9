/* Finds devices by the names that users type and drivers print. A name must have a product's entire
 * model: "GTX 1050" does not match "GTX 1050 Ti". */
#include "name_parser.h"

/* From worst to best. In a partial match, the query omits a trait or the memory size. */
typedef enum {
  MATCH_NONE,
  MATCH_PARTIAL_ARCHITECTURE,
  MATCH_OTHER_MEMORY,
  MATCH_PARTIAL,
  MATCH_EXACT_ARCHITECTURE,
  MATCH_EXACT,
} match_quality;

enum {
  FORM_FACTORS = TRAIT_PCIE | TRAIT_SXM | TRAIT_NVL,
  PARTITION_TRAITS = TRAIT_MIG | TRAIT_COMPUTE_INSTANCE | TRAIT_VGPU,
  ONLY_NVIDIA = PARTITION_TRAITS | TRAIT_RTX | TRAIT_GTX | TRAIT_QUADRO,
};

/* The entries with the best match quality so far. */
typedef struct {
  const parsed_name *query;
  int64_t *entries;
  int count;
  match_quality best_quality;
} device_search;

static match_quality match_traits(const parsed_name *query, const parsed_name *name) {
  unsigned specified = query->traits & ~PARTITION_TRAITS;
  if (name->traits & TRAIT_LAPTOP && specified & TRAIT_MAX_Q)
    specified = (specified & ~TRAIT_MAX_Q) | TRAIT_LAPTOP;
  /* A card with one form factor also matches "PCIe". */
  unsigned allowed = name->traits | (name->traits & FORM_FACTORS ? 0 : TRAIT_PCIE);
  unsigned omitted = name->traits_before_bracket & ~specified;
  if (specified & ~allowed || omitted & (TRAIT_LAPTOP | TRAIT_MIG)) return MATCH_NONE;
  if (!omitted && !(specified & ~name->traits)) return MATCH_EXACT;
  return query->length ? MATCH_PARTIAL : MATCH_NONE; /* "Arc" is a name, but not "PCIe". */
}

/* row is NULL for the name of an architecture. */
static match_quality match_memory(const parsed_name *query, const parsed_name *name,
                                  const product *row) {
  if (query->gib == name->gib) return MATCH_EXACT;
  if (!query->gib) return MATCH_PARTIAL;
  if (name->gib) return MATCH_NONE;
  if (!row || row->memory_source == SHARED || query->gib == row->memory_gib) return MATCH_EXACT;
  return query->gib == row->other_gib || !row->memory_gib ? MATCH_OTHER_MEMORY : MATCH_NONE;
}

/* Returns the best match among `names`, which are separated by '|'. */
static match_quality match_names(const parsed_name *query, const char *names, const product *row) {
  int64_t best = MATCH_NONE;
  for (const char *end = names; names && *end; names = end + 1) {
    for (end = names; *end && *end != '|';) end++;
    if (!occ_may_have_model(names, end, query)) continue;
    parsed_name name;
    occ_parse_name(names, end, &name);
    if (query->length != name.length && query->length != name.length_before_bracket) continue;
    if (!strncmp(query->model, name.model, (size_t)query->length))
      best =
          max_int64(best, min_int64(match_traits(query, &name), match_memory(query, &name, row)));
  }
  return (match_quality)best;
}

static match_quality match_product(const parsed_name *query, const product *row) {
  return (match_quality)max_int64(match_names(query, row->name, row),
                                  match_names(query, row->aliases, row));
}

static void add_candidate(device_search *search, int entry, match_quality quality) {
  if (!quality || quality < search->best_quality || !occ_matches_vendor(search->query, entry))
    return;
  if (quality > search->best_quality) search->count = 0;
  search->best_quality = quality;
  if (search->count + 1 < OCC_MAX_MATCHES) search->entries[search->count++] = entry;
  search->entries[search->count] = OCC_NONE;
}

static void search_products(device_search *search) {
  const parsed_name *query = search->query;
  /* A vGPU is named after its chip, not its board: "H800-80C" is any board with an H800. */
  match_quality max = query->traits & TRAIT_VGPU ? MATCH_PARTIAL : MATCH_EXACT;
  for (int entry = 0; entry < occ_product_count(); entry++) {
    const product *row = &occ_products[entry];
    if (query->traits & TRAIT_MIG && !row->has_mig) continue;
    /* vGPU and MIG profiles round their memory up, some above the table's memory_gib. */
    if (query->partition_gib <= row->memory_gib + row->memory_gib / 16)
      add_candidate(search, entry, (match_quality)min_int64(match_product(query, row), max));
  }
}

static void match_architecture(device_search *search, const char *arch, const char *names) {
  match_quality quality = match_names(search->query, names, NULL);
  if (quality)
    add_candidate(search, occ_find_architecture(arch),
                  quality == MATCH_EXACT ? MATCH_EXACT_ARCHITECTURE : MATCH_PARTIAL_ARCHITECTURE);
}

static void search_architectures(device_search *search) {
  for (int entry = occ_product_count(); entry < occ_catalogue_count(); entry++) {
    architecture_text text = occ_get_architecture_text(entry);
    if (text.status != GENERIC) match_architecture(search, text.name, text.family);
  }
  for (const architecture_names *row = occ_architecture_names; row->names; row++)
    match_architecture(search, row->arch, row->names);
}

/* Finds the rows of the query's MIG profile on any of these GPUs. */
static void search_slices(device_search *search, const int64_t *gpus) {
  for (int entry = 0; entry < occ_product_count(); entry++) {
    const product *row = &occ_products[entry];
    if (row->memory_gib != search->query->partition_gib) continue;
    parsed_name slice;
    occ_parse_name(row->name, row->name + strlen(row->name), &slice);
    if (!slice.slice_count || slice.slice_count != search->query->slice_count) continue;
    const int64_t *gpu = gpus;
    while (*gpu != OCC_NONE && !match_product(&slice, &occ_products[*gpu])) gpu++;
    if (*gpu != OCC_NONE) add_candidate(search, entry, MATCH_EXACT);
  }
}

/* Merges products of one architecture. A field in which they differ becomes OCC_NONE. */
static occ_status merge_devices(const int64_t *entries, occ_device *out) {
  int architecture = occ_get_entry_architecture((int)entries[0]);
  occ_device_at((int)entries[0], out);
  for (const int64_t *entry = entries + 1; *entry != OCC_NONE; entry++) {
    if (occ_get_entry_architecture((int)*entry) != architecture) return OCC_STATUS_AMBIGUOUS_DEVICE;
    occ_device other;
    occ_device_at((int)*entry, &other);
    for (size_t i = 0; i < sizeof other / sizeof(int64_t); i++)
      if (((int64_t *)out)[i] != ((int64_t *)&other)[i]) ((int64_t *)out)[i] = OCC_NONE;
    out->entry = architecture;
  }
  return OCC_STATUS_OK;
}

/* Replaces the matched GPUs by their MIG slices. A slice without a published SM count resolves to
 * the architecture, because SMs do not divide evenly. */
static void select_slice(const parsed_name *query, occ_matches *matches) {
  int64_t gpus[OCC_MAX_MATCHES];
  memcpy(gpus, matches->entries, sizeof gpus);
  device_search search = {.query = query, .entries = matches->entries};
  if (!(query->traits & TRAIT_COMPUTE_INSTANCE)) search_slices(&search, gpus);
  matches->is_variant = !search.count;
  if (!search.count) add_candidate(&search, occ_get_entry_architecture((int)gpus[0]), MATCH_EXACT);
}

static bool is_plausible(const parsed_name *query) {
  if (!query->length && !(query->traits & ~PARTITION_TRAITS)) return false;
  if (query->traits & TRAIT_VGPU && !query->partition_gib) return false; /* GRID M40 is not M40. */
  return query->slice_count <= 4 || query->slice_count == 7;
}

static occ_status find_by_name(parsed_name *query, occ_device *out, occ_matches *matches) {
  device_search search = {.query = query, .entries = matches->entries};
  if (query->traits & ONLY_NVIDIA) query->vendors &= BIT(OCC_VENDOR_NVIDIA);
  if (is_plausible(query)) {
    search_products(&search);
    if (search.best_quality < MATCH_EXACT && !(query->traits & TRAIT_MIG))
      search_architectures(&search);
  }
  if (!search.count) {
    matches->suggestion = occ_suggest_entry(query);
    return OCC_STATUS_UNKNOWN_DEVICE;
  }
  matches->is_variant = search.best_quality == MATCH_OTHER_MEMORY || query->traits & TRAIT_VGPU;
  if (query->traits & TRAIT_MIG) select_slice(query, matches);
  occ_status status = merge_devices(matches->entries, out);
  int64_t gib = query->traits & PARTITION_TRAITS ? query->partition_gib : query->gib;
  if (matches->is_variant) out->global_mem_capacity_bytes = gib ? gib << 30 : OCC_NONE;
  return status;
}

occ_status occ_find_device(const char *name, occ_device *out, occ_matches *matches) {
  occ_matches unused_matches;
  if (!matches) matches = &unused_matches;
  matches->suggestion = matches->entries[0] = matches->entries[1] = OCC_NONE;
  matches->is_variant = matches->name_start = 0;
  matches->name_end = (int64_t)strlen(name);
  if (matches->name_end > OCC_MAX_NAME) return OCC_STATUS_UNKNOWN_DEVICE;
  if (occ_find_target(name, out)) {
    matches->entries[0] = out->entry;
    return OCC_STATUS_OK;
  }
  const char *start = name, *end = name + matches->name_end;
  occ_extract_name(&start, &end);
  matches->name_start = start - name;
  matches->name_end = end - name;
  parsed_name query;
  occ_parse_name(start, end, &query);
  return find_by_name(&query, out, matches);
}
