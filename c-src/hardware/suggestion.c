/* Selects the "did you mean" suggestion for an unknown name. */
#include "name_parser.h"

/* Each letter of the two models' common prefix also subtracts 1 from the cost. */
enum { EDIT_COST = 16, CONTRADICTION_COST = 8, OMISSION_COST = 4 };

/* A transposition is one edit. The table has a row for each letter of b; three are kept. */
static int compute_edit_distance(const char *a, int a_length, const char *b, int b_length) {
  int rows[3][MODEL_BYTES];
  for (int j = 0; j <= b_length; j++) {
    int *row = rows[j % 3];
    const int *above = rows[(j + 2) % 3], *two_above = rows[(j + 1) % 3];
    for (int i = 0; i <= a_length; i++) {
      if (!i || !j) {
        row[i] = i + j;
        continue;
      }
      int64_t cost =
          min_int64(min_int64(above[i], row[i - 1]) + 1, above[i - 1] + (a[i - 1] != b[j - 1]));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost = min_int64(cost, two_above[i - 2] + 1);
      row[i] = (int)cost;
    }
  }
  return rows[b_length % 3][a_length];
}

/* Without "Laptop", such a name reads "MX450", "GTX 970M", "Arc A770M" or "RX 7700S". */
static bool is_laptop_part(const parsed_name *name) {
  if (name->traits & (TRAIT_LAPTOP | TRAIT_MAX_Q)) return !(name->traits & TRAIT_WORKSTATION);
  const char *position = name->model;
  if (position[0] == 'm' && position[1] == 'x') return true;
  while (*position && !is_digit(*position)) position++;
  while (is_digit(*position)) position++;
  return name->number >= 100 && (*position == 'm' || (*position == 's' && name->traits & TRAIT_RX));
}

/* Returns INT32_MAX if `name` must not be suggested. */
static int compute_cost(const parsed_name *query, const parsed_name *name, int gib) {
  if (name->traits & TRAIT_MIG || (is_laptop_part(query) && !is_laptop_part(name)))
    return INT32_MAX;
  int length = name->length_before_bracket, common = 0;
  while (common < length && query->model[common] == name->model[common]) common++;
  /* A suffix that only one of them has, such as "XTX", is one edit. */
  bool differs_by_suffix =
      query->number && query->number == name->number && common == min_int64(length, query->length);
  if (!differs_by_suffix && query->length > 2 * length) return INT32_MAX;
  int edits = differs_by_suffix
                  ? query->length != length
                  : compute_edit_distance(query->model, query->length, name->model, length);
  if (3 * edits > query->length) return INT32_MAX;
  bool contradicts = query->traits & ~name->traits || (query->gib && gib && query->gib != gib);
  return EDIT_COST * edits - common + (contradicts ? CONTRADICTION_COST : 0) +
         (name->traits & ~query->traits ? OMISSION_COST : 0);
}

int occ_suggest_entry(const parsed_name *query) {
  int nearest = OCC_NONE, min_cost = INT32_MAX;
  for (int entry = 0; query->length && entry < occ_catalogue_count(); entry++) {
    const char *text = occ_get_entry_name(entry);
    parsed_name name;
    occ_parse_name(text, text + strlen(text), &name);
    int cost = compute_cost(query, &name,
                            entry < occ_product_count() ? occ_products[entry].memory_gib : 0);
    if (cost >= min_cost || !occ_matches_vendor(query, entry)) continue;
    min_cost = cost;
    nearest = entry;
  }
  return nearest;
}
