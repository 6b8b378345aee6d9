/* LLVM's reported occupancy, and how it differs from HIP's and the hardware's. */
#include "vectors.h"

TEST(compiler_waves_match_llvm) {
  int cannot_launch = 0, below_compiler = 0;
  vectors file;
  for (open_vectors(&file, "amd/occupancy", 8120); read_next_row(&file);) {
    const occ_device *device = get_row_device(&file);
    occ_kernel kernel = create_kernel(get_number(&file, "block_size"), get_number(&file, "vgprs"),
                                      get_number(&file, "lds_bytes"));
    kernel.accumulation_registers = get_number(&file, "agprs");
    kernel.scalar_registers = get_number(&file, "sgprs");
    kernel.wave_size = get_number(&file, "wave_size");
    kernel.cu_mode = get_number(&file, "cu_mode");
    occ_result result = compute_result(device, &kernel);
    CHECK_EQUAL(result.compiler_waves_per_simd, get_number(&file, "compiler_waves_per_simd"));

    occ_breakdown breakdown;
    CHECK_EQUAL(occ_explain(device, &kernel, &breakdown), OCC_STATUS_OK);
    int64_t resident_waves =
        (result.active_warps + breakdown.partitions - 1) / breakdown.partitions;
    CHECK(resident_waves <= result.compiler_waves_per_simd);
    cannot_launch += !resident_waves;
    below_compiler += resident_waves && resident_waves < result.compiler_waves_per_simd;

    kernel.max_threads = kernel.block_size[0];
    CHECK_EQUAL(compute_result(device, &kernel).compiler_waves_per_simd,
                get_number(&file, "compiler_waves_launch_bounds"));
  }
  /* Counted when the vectors were made, by another implementation of the residency rule. */
  CHECK_EQUAL(cannot_launch, 243);
  CHECK_EQUAL(below_compiler, 1806);
}

TEST(compiler_hardware_and_hip_differ) {
  static const struct {
    const char *arch;
    int threads, vgprs, agprs, sgprs, lds, wave_size, cu_mode, compiler, resident, hip;
  } cases[] = {
      {"gfx942", 64, 32, 0, 92, 0, 64, 0, 8, 28, 32},
      {"gfx942", 256, 5, 128, 32, 0, 64, 0, 3, 3, 3},
      {"gfx942", 256, 32, 0, 32, 13000, 64, 0, 5, 4, 5},
      {"gfx950", 256, 32, 0, 32, 32768, 64, 0, 5, 4, 5},
      {"gfx90a", 512, 96, 0, 32, 0, 64, 0, 5, 2, 2},
      {"gfx906", 256, 24, 0, 32, 0, 64, 0, 10, 8, 8},
      {"gfx900", 1024, 128, 0, 32, 0, 64, 0, 2, 0, 0},
      {"gfx1010", 256, 32, 0, 32, 0, 32, 0, 20, 10, 8},
      {"gfx1030", 128, 32, 0, 32, 10300, 32, 0, 12, 11, 6},
      {"gfx1100", 256, 97, 0, 32, 0, 32, 0, 12, 6, 6},
      {"gfx1100", 256, 32, 0, 32, 32768, 32, 0, 8, 4, 2},
      {"gfx1201", 128, 64, 0, 32, 0, 64, 1, 10, 10, 10},
  };
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    occ_device device = find_device(check_context = cases[i].arch);
    occ_kernel kernel = create_kernel(cases[i].threads, cases[i].vgprs, cases[i].lds);
    kernel.accumulation_registers = cases[i].agprs;
    kernel.scalar_registers = cases[i].sgprs;
    kernel.wave_size = cases[i].wave_size;
    kernel.cu_mode = cases[i].cu_mode;
    occ_result result = compute_result(&device, &kernel);
    CHECK_EQUAL(result.compiler_waves_per_simd, cases[i].compiler);
    CHECK_EQUAL(result.blocks_per_sm, cases[i].resident);
    CHECK_EQUAL(result.runtime_blocks_per_sm, cases[i].hip);
  }
}
