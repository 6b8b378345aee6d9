/* Numbers the products and the three vendors' architectures as one list. */
#include "tables.h"

int occ_catalogue_count(void) {
  return occ_product_count() + occ_nvidia_count + occ_amd_count + occ_intel_count;
}

occ_vendor occ_get_architecture_vendor(int entry) {
  int index = entry - occ_product_count();
  if (index < occ_nvidia_count) return OCC_VENDOR_NVIDIA;
  return index < occ_nvidia_count + occ_amd_count ? OCC_VENDOR_AMD : OCC_VENDOR_INTEL;
}

static architecture_text describe_architecture(int entry, occ_device *device) {
  int index = entry - occ_product_count();
  switch (occ_get_architecture_vendor(entry)) {
  case OCC_VENDOR_NVIDIA: return occ_describe_nvidia(index, device);
  case OCC_VENDOR_AMD: return occ_describe_amd(index - occ_nvidia_count, device);
  default: return occ_describe_intel(index - occ_nvidia_count - occ_amd_count, device);
  }
}

architecture_text occ_get_architecture_text(int entry) {
  return describe_architecture(entry, NULL);
}

int occ_find_architecture(const char *name) {
  for (int entry = occ_product_count(); entry < occ_catalogue_count(); entry++)
    if (!strcmp(occ_get_architecture_text(entry).name, name)) return entry;
  return OCC_NONE;
}

/* An architecture's row is a product with no known values. */
static const product *get_product_row(int entry) {
  static const product empty_row;
  return entry < occ_product_count() ? &occ_products[entry] : &empty_row;
}

const char *occ_get_entry_name(int entry) {
  return entry < occ_product_count() ? occ_products[entry].name
                                     : occ_get_architecture_text(entry).name;
}

int occ_get_entry_architecture(int entry) {
  return entry < occ_product_count() ? occ_find_architecture(occ_products[entry].arch) : entry;
}

static bool is_entry(int entry) {
  return entry >= 0 && entry < occ_catalogue_count();
}

occ_status occ_device_at(int entry, occ_device *out) {
  if (!is_entry(entry)) return OCC_STATUS_UNKNOWN_DEVICE;
  const product *row = get_product_row(entry);
  int architecture = occ_get_entry_architecture(entry);
  memset(out, OCC_NONE, sizeof *out);
  out->entry = entry;
  out->vendor = occ_get_architecture_vendor(architecture);
  out->carveout_rule = OCC_CARVEOUT_IGNORED;
  out->agpr_file = OCC_AGPR_NONE;
  out->maturity = describe_architecture(architecture, out).status;
  out->max_blocks_per_grid = get_volume(out->max_grid_dim);

  if (row->units)
    out->multi_processor_count = row->units / get_or_default(out->compute_units_per_sm, 1);
  if (row->units && out->vendor == OCC_VENDOR_AMD) out->compute_units = row->units;
  if (row->memory_gib) out->global_mem_capacity_bytes = (int64_t)row->memory_gib << 30;
  if (row->cluster_groups)
    occ_copy_list(out->cluster_groups, row->cluster_groups, OCC_MAX_GROUPS, 1);
  return OCC_STATUS_OK;
}

const char *occ_entry_text(int entry, occ_text text) {
  static const char statuses[][12] = {"established", "provisional", "generic"};
  static const char sources[][12] = {
      [DEVICE] = "device",     [VENDOR] = "vendor",     [REPORT] = "report",
      [DATABASE] = "database", [RECALLED] = "recalled", [CONFIRMED] = "confirmed",
      [SHARED] = "shared",
  };
  if (!is_entry(entry)) return "";
  const product *row = get_product_row(entry);
  switch (text) {
  case OCC_TEXT_NAME: return occ_get_entry_name(entry);
  case OCC_TEXT_SM_COUNT_SOURCE: return sources[row->count_source];
  case OCC_TEXT_MEMORY_SOURCE: return sources[row->memory_source];
  case OCC_TEXT_NOTE: return row->note ? row->note : "";
  default: break;
  }
  architecture_text architecture = occ_get_architecture_text(occ_get_entry_architecture(entry));
  switch (text) {
  case OCC_TEXT_ARCH: return architecture.name;
  case OCC_TEXT_FAMILY: return architecture.family;
  case OCC_TEXT_STATUS: return statuses[architecture.status];
  case OCC_TEXT_SOURCES: return architecture.sources;
  default: return "";
  }
}

bool occ_is_well_known(int entry) {
  return is_entry(entry) && get_product_row(entry)->is_well_known;
}

bool occ_is_recent_in_rocprof(const occ_device *device) {
  return occ_get_entry_architecture((int)device->entry) == occ_find_architecture("gfx950");
}
