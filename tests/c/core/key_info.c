/* The facts about keys and profiles that front ends query. */
#include "../../../c-src/models/rocprof.h"
#include "../../../c-src/occupancy/keys.h"
#include "vectors.h"

/* Clusters need sm_90, and tensor memory sm_100 (the CUDA programming guide). */
TEST(a_feature_is_missing_only_where_the_kernel_uses_it) {
  const occ_device ampere = find_device("sm_80"), hopper = find_device("sm_90");
  occ_kernel kernel = occ_default_kernel();
  kernel.cluster_size[0] = 1;
  kernel.tensor_memory = 0;
  CHECK_EQUAL(occ_find_missing_features(&ampere, &kernel), 0);
  kernel.cluster_size[1] = 2;
  kernel.tensor_memory = 128;
  CHECK_EQUAL(occ_find_missing_features(&ampere, &kernel),
              BIT(OCC_KEY_CLUSTER_SIZE) | BIT(OCC_KEY_TENSOR_MEMORY));
  CHECK_EQUAL(occ_find_missing_features(&hopper, &kernel), BIT(OCC_KEY_TENSOR_MEMORY));
}

TEST(static_shared_memory_above_48_kib_requires_a_specific_target) {
  const occ_device hopper = find_device("sm_90"), cdna = find_device("gfx942");
  occ_kernel kernel = create_kernel(128, 32, 49152);
  CHECK(!occ_requires_specific_target(&hopper, &kernel));
  kernel.static_shared++;
  CHECK(occ_requires_specific_target(&hopper, &kernel));
  CHECK(!occ_requires_specific_target(&cdna, &kernel));
}

/* CDNA3 and CDNA4 allocate VGPRs in granules of 8, from 512 per lane (AMDGPUUsage). */
TEST(a_dispatch_indicates_the_scale_of_its_register_counts) {
  static const struct {
    const char *arch;
    int vgprs, block_size, assumes_granule;
    occ_rocprof_scale scale;
  } cases[] = {
      {"gfx906", 36, 256, 1, OCC_SCALE_FULL},    {"gfx942", 40, 256, 1, OCC_SCALE_HALVED},
      {"gfx942", 36, 256, 0, OCC_SCALE_FULL},    {"gfx950", 36, 256, 0, OCC_SCALE_HALVED},
      {"gfx950", 40, 256, 0, OCC_SCALE_UNKNOWN}, {"gfx950", 128, 1024, 0, OCC_SCALE_FULL},
  };
  for (size_t i = 0; i < LENGTH(cases); i++) {
    const occ_device device = find_device(check_context = cases[i].arch);
    const occ_rocprof_counts counts = {cases[i].vgprs,           0, 32, cases[i].block_size,
                                       cases[i].assumes_granule, 0};
    occ_rocprof_registers decoded;
    occ_decode_rocprof(&device, &counts, &decoded);
    CHECK_EQUAL(decoded.scale, cases[i].scale);
    CHECK_EQUAL(decoded.allocation, cases[i].vgprs);
  }
}
