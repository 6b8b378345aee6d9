// Kernels that use a given amount of each resource, and count their resident blocks.
#pragma once

#include <vector>

constexpr int MAX_SM_IDS = 512, MAX_BLOCKS = MAX_SM_IDS * 34;
constexpr unsigned long long WINDOW_NS = 300000;

struct Counters {
  unsigned long long first_start;
  int resident[MAX_SM_IDS];
  int sm_of_block[MAX_BLOCKS];
};

__device__ __forceinline__ unsigned long long read_timer() {
  unsigned long long nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

// No warp exits before two windows have passed, so the blocks that start within the first one
// are resident together.
__device__ __forceinline__ void count_and_wait(Counters *counters) {
  unsigned long long start = read_timer(),
                     first = *(volatile unsigned long long *)&counters->first_start;
  if (!first) first = atomicCAS(&counters->first_start, 0ull, start);
  if (!first) first = start;
  if (threadIdx.x == 0) {
    unsigned sm;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    counters->sm_of_block[blockIdx.x] = sm;
    if (start < first + WINDOW_NS) atomicAdd(&counters->resident[sm], 1);
  }
  while (read_timer() < first + 2 * WINDOW_NS) {
#if __CUDA_ARCH__ >= 700
    __nanosleep(2000);
#endif
  }
}

// The minimum for __maxnreg__. With Registers = 0, a kernel uses only what counting needs.
constexpr int MIN_REGISTERS = 24;

// The branch on `null_buffer` is not taken; it only makes the compiler allocate the resources.
template <int Registers, int Barriers, int StaticShared>
__global__ __maxnreg__(Registers ? Registers
                                 : MIN_REGISTERS) void use_resources(Counters *counters,
                                                                     volatile float *null_buffer) {
  if (null_buffer) {
    if constexpr (Registers > 0) {
      float live[Registers + 8];
#pragma unroll
      for (int i = 0; i < Registers + 8; i++) live[i] = null_buffer[i];
#pragma unroll
      for (int i = 0; i < Registers + 8; i++) null_buffer[Registers + 7 - i] = live[i];
    }
    if constexpr (Barriers > 0) asm volatile("bar.sync %0;" ::"n"(Barriers - 1));
    if constexpr (StaticShared > 0) {
      __shared__ volatile char bytes[StaticShared];
      bytes[threadIdx.x] = (char)null_buffer[0];
      null_buffer[1] = bytes[blockIdx.x];
    }
  }
  count_and_wait(counters);
}

struct Kernel {
  void (*entry)(Counters *, volatile float *);
  int barriers;
};

template <int Barriers, int StaticShared, int... Registers>
void add_kernels(std::vector<Kernel> &kernels) {
  (kernels.push_back({use_resources<Registers, Barriers, StaticShared>, Barriers}), ...);
}

// Register counts on both sides of each step, then barriers, then static shared memory.
inline std::vector<Kernel> list_kernels() {
  std::vector<Kernel> kernels;
  add_kernels<1, 0, 0, 24, 25, 31, 32, 33, 39, 40, 41, 48, 49, 56, 57, 64, 65, 72, 73, 80, 81, 88,
              89, 96, 97, 104, 112, 120, 128, 129, 136, 144, 160, 168, 169, 200, 232, 255>(kernels);
  add_kernels<0, 0, 0, 24, 32, 40, 64, 96>(kernels);
  add_kernels<2, 0, 0, 32, 56>(kernels);
  add_kernels<3, 0, 0, 32, 48>(kernels);
  add_kernels<4, 0, 0, 32, 72>(kernels);
  add_kernels<5, 0, 0, 40>(kernels);
  add_kernels<7, 0, 0, 32>(kernels);
  add_kernels<8, 0, 0, 64>(kernels);
  add_kernels<11, 0, 0, 24>(kernels);
  add_kernels<16, 0, 0, 32, 128>(kernels);
  add_kernels<1, 4, 0, 32>(kernels);
  add_kernels<1, 1000, 0, 40, 72>(kernels);
  add_kernels<1, 4224, 24, 64>(kernels);
  add_kernels<2, 16384, 32, 96>(kernels);
  add_kernels<1, 33000, 32, 168>(kernels);
  add_kernels<1, 49152, 24, 128>(kernels);
  return kernels;
}
