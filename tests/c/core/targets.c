/* The readers are built without the tables of limits, so targets.c repeats a few of their facts. */
#include "../../../c-src/hardware/targets.h"
#include "vectors.h"

#include <stdio.h>
#include <string.h>

static void check_nvidia(const char *arch, const occ_device *device) {
  char specific[16];
  snprintf(specific, sizeof specific, "%sa", arch);
  occ_nvidia_target target = occ_parse_nvidia_target(specific);
  CHECK_EQUAL(target.has_tensor_memory, device->tensor_memory_columns > 0);
  CHECK_EQUAL(target.can_reallocate_registers, device->has_specific_targets > 0);
}

static void check_amd(const char *arch, const occ_device *device) {
  bool has_number = false;
  for (uint32_t machine = 0; machine <= UINT8_MAX; machine++)
    has_number |= strcmp(occ_find_amd_processor(machine), arch) == 0;
  CHECK(has_number);
  occ_amd_target target = occ_find_amd_target(arch, (uint32_t)device->warp_size);
  CHECK_EQUAL(target.has_wgp_mode, device->compute_units_per_sm > 1);
  CHECK_EQUAL(target.agpr_alignment > 0, device->agpr_file == OCC_AGPR_UNIFIED);
}

TEST(the_readers_agree_with_every_architecture) {
  for (int entry = occ_product_count(); entry < occ_catalogue_count(); entry++) {
    occ_device device;
    CHECK_EQUAL(occ_device_at(entry, &device), OCC_STATUS_OK);
    const char *arch = check_context = occ_entry_text(entry, OCC_TEXT_ARCH);
    if (device.vendor == OCC_VENDOR_NVIDIA)
      check_nvidia(arch, &device);
    else if (device.vendor == OCC_VENDOR_AMD)
      check_amd(arch, &device);
    else
      CHECK_EQUAL(occ_get_target_vendor(arch), OCC_TARGET_INTEL);
  }
}
