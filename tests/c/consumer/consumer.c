/* A user's program, valid as C and as C++. It reads a kernel from a log, and prints its blocks per
 * SM on an H100 for each block size: alone, and in a batch. */
#include <gpu_occupancy.h>
#include <gpu_occupancy_readers.h>
#include <stdio.h>

enum { SIZES = 32, WARP = 32 };

static int64_t read_registers_from_log(void) {
  static const char LOG[] = "ptxas info    : Compiling entry function 'scan' for 'sm_90'\n"
                            "ptxas info    : Used 33 registers, used 1 barriers\n";
  occ_reader *reader = occ_reader_new();
  int64_t registers = OCC_NONE;
  if (reader && !occ_read_log(reader, (const uint8_t *)LOG, sizeof LOG - 1, true) &&
      !occ_reader_merge(reader))
    registers = occ_reader_findings(reader).kernels[0].registers;
  occ_reader_free(reader);
  return registers;
}

int main(void) {
  occ_device device;
  if (occ_find_device("H100", &device, NULL)) return 1;
  occ_kernel kernel = occ_default_kernel();
  kernel.registers = read_registers_from_log();

  int32_t sizes[SIZES];
  for (int i = 0; i < SIZES; i++) sizes[i] = (i + 1) * WARP;
  occ_series column = {OCC_KEY_BLOCK_SIZE, sizes, SIZES};
  uint8_t blocks[SIZES], limiters[SIZES];
  if (occ_batch(&device, &kernel, &column, 1, blocks, limiters)) return 1;

  printf("%d.%d.%d\n", OCC_VERSION_MAJOR, OCC_VERSION_MINOR, OCC_VERSION_PATCH);
  for (int i = 0; i < SIZES; i++) {
    occ_result result;
    kernel.block_size[0] = sizes[i];
    if (occ_occupancy(&device, &kernel, &result)) return 1;
    printf("%d: %d %d\n", (int)sizes[i], (int)result.blocks_per_sm, blocks[i]);
  }
  return 0;
}
