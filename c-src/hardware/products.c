/* The product rows, kept as one run of text and one of numbers: a pointer for each string would
 * be a tenth of the whole WebAssembly download. */
#include "tables.h"

#include <string.h>

#define PRODUCT(name, arch, units, gib, count_source, memory_source, aliases, note)                \
  name "\0" arch "\0" aliases "\0" note "\0"
static const char text[] =
#include "products.def"
    ;
#undef PRODUCT

enum { DEVICE, VENDOR, REPORT, DATABASE, RECALLED, CONFIRMED, SHARED };
static const char sources[][10] = {"device",   "vendor",    "report", "database",
                                   "recalled", "confirmed", "shared"};

#define PRODUCT(name, arch, units, gib, count_source, memory_source, ...)                          \
  {units, gib, count_source, memory_source},
static const struct {
  uint32_t units : 12, memory_gib : 12, count_source : 4, memory_source : 4;
} figures[] = {
#include "products.def"
};
#undef PRODUCT

/* SMs in each group, measured with tools/hardware. */
static const struct {
  const char *product;
  uint16_t groups[16];
} cluster_layouts[] = {
    {"H200 SXM", {18, 18, 16, 16, 16, 16, 16, 8, 2, 2, 2, 2}},
};

int occ_product_count(void) {
  return LENGTH(figures);
}

product occ_next_product(product_cursor *cursor) {
  product row = {.units = figures[cursor->index].units,
                 .memory_gib = figures[cursor->index].memory_gib,
                 .sm_count_source = sources[figures[cursor->index].count_source],
                 .memory_source = sources[figures[cursor->index].memory_source]};
  const char **fields[] = {&row.name, &row.arch, &row.aliases, &row.note};
  for (size_t i = 0; i < LENGTH(fields); i++) {
    *fields[i] = &text[cursor->text_offset];
    cursor->text_offset += strlen(*fields[i]) + 1;
  }
  cursor->index++;
  return row;
}

void occ_cluster_layout(const product *row, occ_device *device) {
  for (size_t i = 0; i < LENGTH(cluster_layouts); i++)
    if (!strcmp(cluster_layouts[i].product, row->name))
      occ_copy_list(device->cluster_groups, cluster_layouts[i].groups,
                    LENGTH(cluster_layouts[i].groups), 1);
}
