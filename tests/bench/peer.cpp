// Times NVIDIA's calculator on sm_90: peer JOB FILE. The file holds three columns of int32, each
// after its length: block sizes, registers and dynamic shared memory. For a grid they are its axes.
// Prints nanoseconds per result and the sum of the results, which core.js compares with the core's.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cuda_occupancy.h>
#include <fstream>
#include <numeric>
#include <string>
#include <vector>

static std::vector<int32_t> read_column(std::ifstream &file) {
  int32_t length = 0;
  file.read(reinterpret_cast<char *>(&length), sizeof length);
  std::vector<int32_t> column(length);
  file.read(reinterpret_cast<char *>(column.data()), std::streamsize{4} * length);
  return column;
}

// A program reads these from the driver, so the compiler must not fold them in. It may still see
// that each is a multiple, which makes the header a fifth faster than with entirely unknown limits.
static cudaOccDeviceProp create_hopper_properties() {
  static volatile int one = 1;
  cudaOccDeviceProp device;
  device.computeMajor = 9 * one;
  device.computeMinor = one - 1;
  device.maxThreadsPerBlock = 1024 * one;
  device.maxThreadsPerMultiprocessor = 2048 * one;
  device.regsPerBlock = device.regsPerMultiprocessor = 65536 * one;
  device.warpSize = 32 * one;
  device.sharedMemPerBlock = 49152 * one;
  device.sharedMemPerMultiprocessor = 233472 * one;
  device.numSms = 132 * one;
  device.sharedMemPerBlockOptin = 232448 * one;
  device.reservedSharedMemPerBlock = 1024 * one;
  return device;
}

// With three callers the header is not inlined without flatten, and takes 1.5x as long.
template <class Work>
[[gnu::flatten]] static void print_best_round(const std::vector<int16_t> &out, Work work) {
  std::chrono::duration<double, std::nano> best = std::chrono::hours(1);
  for (int round = 0; round < 5; round++) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  printf("%f %lld\n", best.count() / double(out.size()),
         std::accumulate(out.begin(), out.end(), 0LL));
}

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  const std::string job = argv[1];
  std::ifstream file(argv[2], std::ios::binary);
  const auto sizes = read_column(file), registers = read_column(file), shared = read_column(file);
  const cudaOccDeviceProp device = create_hopper_properties();
  const cudaOccDeviceState state;
  // Attributes created for each call let the compiler fold their constants, which is the fastest.
  auto create_attributes = [](int count) {
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.numRegs = count;
    kernel.numBlockBarriers = 1;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = 232448;
    return kernel;
  };
  auto compute_occupancy = [&](int size, int count, int bytes) {
    const cudaOccFuncAttributes kernel = create_attributes(count);
    cudaOccResult result{};
    cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, size, bytes);
    return result;
  };
  auto find_best_size = [&](int count, int bytes) {
    const cudaOccFuncAttributes kernel = create_attributes(count);
    int grid = 0, size = 0;
    cudaOccMaxPotentialOccupancyBlockSize(&grid, &size, &device, &kernel, &state, size_t(bytes));
    return int16_t(size);
  };

  std::vector<int16_t> out(sizes.size() * (job == "grid" ? registers.size() * shared.size() : 1));
  if (job == "grid") {
    print_best_round(out, [&] {
      size_t i = 0;
      for (int size : sizes)
        for (int count : registers)
          for (int bytes : shared)
            out[i++] = int16_t(compute_occupancy(size, count, bytes).activeBlocksPerMultiprocessor);
    });
  } else if (job == "best") {
    print_best_round(out, [&] {
      for (size_t i = 0; i < out.size(); i++) out[i] = find_best_size(registers[i], shared[i]);
    });
  } else {
    std::vector<uint16_t> limiters(out.size()); // A batch gives these too.
    print_best_round(out, [&] {
      for (size_t i = 0; i < out.size(); i++) {
        const cudaOccResult result = compute_occupancy(sizes[i], registers[i], shared[i]);
        out[i] = int16_t(result.activeBlocksPerMultiprocessor);
        limiters[i] = uint16_t(result.limitingFactors);
      }
    });
  }
}
