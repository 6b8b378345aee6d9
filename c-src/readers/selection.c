#include "selection.h"

occ_read_status occ_reader_keep_target(occ_reader *reader, const char *target) {
  uint32_t arch = occ_intern_target(reader, occ_wrap_string(target));
  OCC_PUSH(reader, &reader->targets, arch);
  return reader->status;
}

occ_read_status occ_reader_add_device(occ_reader *reader, const char *architecture) {
  if (reader->device_count == OCC_MAX_DEVICES)
    occ_reader_fail(reader, OCC_READ_TOO_MANY_DEVICES);
  else
    reader->devices[reader->device_count++] =
        occ_intern_target(reader, occ_wrap_string(architecture));
  return reader->status;
}

static const char *get_device_name(const occ_reader *reader, uint32_t device) {
  return occ_get_target_name(reader, reader->devices[device]);
}

static uint32_t get_priority(const occ_reader *reader, uint32_t arch, uint32_t device) {
  return occ_get_code_priority(occ_get_target_name(reader, arch), get_device_name(reader, device));
}

bool occ_is_target_requested(occ_reader *reader, uint32_t arch) {
  if (!reader->targets.size || !occ_is_set(arch)) return true;
  uint32_t sm_number = occ_parse_nvidia_target(occ_get_target_name(reader, arch)).number;
  OCC_FOR_EACH(uint32_t, target, reader->targets) {
    occ_nvidia_target requested = occ_parse_nvidia_target(occ_get_target_name(reader, *target));
    if (*target == arch || (sm_number && requested.number == sm_number && !requested.suffix))
      return true;
  }
  occ_add_diagnostic(reader, OCC_NOTE_OTHER_TARGET, arch, 0);
  return false;
}

bool occ_is_target_selected(occ_reader *reader, uint32_t arch) {
  if (!occ_is_target_requested(reader, arch)) return false;
  if (!reader->device_count || !occ_is_set(arch)) return true;
  for (uint32_t device = 0; device < reader->device_count; device++)
    if (get_priority(reader, arch, device)) return true;
  occ_add_diagnostic(reader, OCC_NOTE_OTHER_TARGET, arch, 0);
  return false;
}

void occ_add_kernel(occ_reader *reader, const occ_compiled_kernel *kernel) {
  /* The merge needs every variant of a kernel to select for a device, and the compile report to
   * find a link report's target. It drops the unselected ones itself. */
  bool is_needed_by_merge = reader->device_count || kernel->origin == OCC_ORIGIN_PTXAS ||
                            kernel->origin == OCC_ORIGIN_NVLINK;
  if (!occ_is_set(kernel->loaded_by) && !occ_is_target_selected(reader, kernel->arch) &&
      !is_needed_by_merge)
    return;
  if (OCC_ITEM_COUNT(occ_compiled_kernel, reader->kernels) == OCC_MAX_KERNELS)
    occ_reader_fail(reader, OCC_READ_TOO_MANY_KERNELS);
  if (reader->status) return;
  occ_compiled_kernel added = *kernel;
  added.file = reader->file;
  added.packaging = reader->packaging;
  OCC_PUSH(reader, &reader->kernels, added);
}

occ_read_status occ_reader_append(occ_reader *reader, const occ_compiled_kernel *kernels,
                                  size_t count, const char *text) {
  for (size_t i = 0; i < count; i++) {
    occ_compiled_kernel kernel = kernels[i];
    if (occ_is_set(kernel.name)) kernel.name = occ_intern_string(reader, text + kernel.name);
    if (occ_is_set(kernel.arch)) kernel.arch = occ_intern_string(reader, text + kernel.arch);
    occ_add_kernel(reader, &kernel);
  }
  return reader->status;
}

static bool has_vendor(const occ_reader *reader, uint32_t arch, occ_target_vendor vendor) {
  return !vendor || occ_get_target_vendor(occ_get_target_name(reader, arch)) == vendor;
}

uint32_t occ_find_only_target(const occ_reader *reader, occ_target_vendor vendor) {
  size_t target_count = OCC_ITEM_COUNT(uint32_t, reader->targets);
  uint32_t only_target = OCC_UNSTATED;
  for (size_t i = 0; i < target_count + reader->device_count; i++) {
    uint32_t target = i < target_count ? OCC_ITEMS(uint32_t, reader->targets)[i]
                                       : reader->devices[i - target_count];
    if (!has_vendor(reader, target, vendor)) continue;
    if (occ_is_set(only_target) && only_target != target) return OCC_UNSTATED;
    only_target = target;
  }
  return only_target;
}

uint32_t occ_get_vendor_mask(const occ_reader *reader, occ_target_vendor vendor) {
  uint32_t devices = 0;
  for (uint32_t device = 0; device < reader->device_count; device++)
    if (has_vendor(reader, reader->devices[device], vendor)) devices |= 1U << device;
  return devices;
}

void occ_rank_code(const occ_reader *reader, occ_selection *selection, uint32_t arch,
                   bool is_portable) {
  const char *target = occ_get_target_name(reader, arch);
  occ_target_vendor vendor = occ_get_target_vendor(target);
  if (vendor) selection->vendor_mask |= occ_get_vendor_mask(reader, vendor);
  for (uint32_t device = 0; device < reader->device_count; device++) {
    uint32_t priority = is_portable ? 0 : get_priority(reader, arch, device);
    if (priority > selection->max_priority[device]) selection->max_priority[device] = priority;
    if (is_portable && occ_can_compile_for(target, get_device_name(reader, device)))
      selection->jit_mask |= 1U << device;
  }
}

uint32_t occ_get_loader_mask(const occ_reader *reader, const occ_selection *selection,
                             uint32_t arch) {
  uint32_t devices = 0;
  for (uint32_t device = 0; device < reader->device_count; device++)
    if (selection->max_priority[device] &&
        selection->max_priority[device] == get_priority(reader, arch, device))
      devices |= 1U << device;
  return devices;
}

void occ_count_missing_code(occ_reader *reader, const occ_selection *selection) {
  for (uint32_t device = 0; device < reader->device_count; device++) {
    if (selection->max_priority[device] || !(selection->vendor_mask >> device & 1)) continue;
    if (selection->jit_mask >> device & 1)
      reader->gaps[device].compiled++;
    else
      reader->gaps[device].missing++;
  }
}
