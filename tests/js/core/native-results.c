/* Reads lines of "architecture blocks key value key value ... -1", and prints the native core's
 * results, which native.test.js compares with those of the WebAssembly core. */
#include "../../../c-src/gpu_occupancy.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int64_t read_number(char **position) {
  return strtoll(*position, position, 10);
}

static void print_value(int64_t value) {
  printf("%" PRId64 " ", value);
}

static void print_result(const occ_device *device, const occ_kernel *kernel) {
  occ_result result;
  if (occ_occupancy(device, kernel, &result)) abort();
  print_value(result.blocks_per_sm);
  print_value(result.active_warps);
  for (int i = OCC_LIMITER_WARPS; i < OCC_LIMITER_COUNT; i++) print_value(result.limits[i]);
  print_value(result.allocated_registers);
  print_value(result.allocated_shared);
  print_value(result.runtime_blocks_per_sm);
  print_value(result.compiler_waves_per_simd);
}

static void print_searches(const occ_device *device, const occ_kernel *kernel, int64_t blocks) {
  occ_best_size best;
  int64_t shared = 0, registers = 0;
  occ_advice advice;
  static occ_point curve[OCC_MAX_POINTS];
  size_t points = 0;
  if (occ_max_occupancy_block_size(device, kernel, &best) ||
      occ_available_shared(device, kernel, blocks, &shared) ||
      occ_register_budget(device, kernel, blocks, &registers) ||
      occ_advise(device, kernel, &advice) ||
      occ_curve(device, kernel, OCC_KEY_DYNAMIC_SHARED, curve, OCC_MAX_POINTS, &points))
    abort();
  print_value(best.block_size);
  print_value(shared);
  print_value(registers);
  for (int i = 0; i < advice.change_count; i++) print_value(advice.changes[i].blocks_per_sm);
  for (int i = 0; i < advice.headroom_count; i++) print_value(advice.headroom[i].value);
  for (size_t i = 0; i < points; i++) print_value(curve[i].value);
}

int main(void) {
  char line[1024];
  while (fgets(line, sizeof line, stdin)) {
    char *position = line + strcspn(line, " ");
    *position++ = '\0';
    occ_device device;
    if (occ_find_device(line, &device, NULL)) return 1;
    int64_t blocks = read_number(&position);
    occ_kernel kernel = occ_default_kernel();
    for (int64_t key = read_number(&position); key != OCC_NONE; key = read_number(&position))
      occ_kernel_set(&kernel, (occ_key)key, read_number(&position));
    print_result(&device, &kernel);
    print_searches(&device, &kernel, blocks);
    puts("");
  }
  return 0;
}
