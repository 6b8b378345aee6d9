// Times kernels at every block size, to evaluate block size advice. Prints CSV.
#include "check.cuh"
#include "timed_kernels.cuh"

#include <algorithm>
#include <array>

struct Kernel {
  const char *name;
  void (*entry)(const float *, float *, int);
  int shared_per_thread, shared_per_block;

  __host__ __device__ int operator()(int block) const { // Dynamic shared bytes.
    return shared_per_block + shared_per_thread * block;
  }
};

static const Kernel kernels[] = {
    {"saxpy", saxpy},
    {"gather", gather},
    {"stencil", stencil, 4, 64},
    {"reduce", reduce, 4},
    {"scan", scan, 4},
    {"mandelbrot", mandelbrot},
    {"nbody", nbody, 4},
    {"transcendental", transcendental},
    {"mixing40", mixing<40>},
    {"mixing72", mixing<72>},
    {"mixing150", mixing<150>},
};

constexpr int MAX_ITEMS = 1 << 24;

static float *in, *out;
static cudaStream_t stream;
static cudaEvent_t start, stop;

// The median of five replays of a graph, which excludes the launch overhead.
static float time_launch_us(const Kernel &kernel, int items, int block) {
  int repeats = items == MAX_ITEMS ? 2 : 40, grid = (items + block - 1) / block;
  cudaGraph_t graph;
  cudaGraphExec_t replay;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < repeats; i++)
    kernel.entry<<<grid, block, kernel(block), stream>>>(in, out, items);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&replay, graph));

  std::array<float, 5> milliseconds;
  for (float &time : milliseconds) {
    CHECK(cudaEventRecord(start, stream));
    CHECK(cudaGraphLaunch(replay, stream));
    CHECK(cudaEventRecord(stop, stream));
    CHECK(cudaEventSynchronize(stop));
    CHECK(cudaEventElapsedTime(&time, start, stop));
  }
  CHECK(cudaGraphExecDestroy(replay));
  CHECK(cudaGraphDestroy(graph));
  std::sort(milliseconds.begin(), milliseconds.end());
  return milliseconds[2] * 1000 / repeats;
}

static void time_every_block_size(const Kernel &kernel, int items) {
  cudaFuncAttributes attributes;
  int grid, best;
  CHECK(cudaFuncGetAttributes(&attributes, kernel.entry));
  CHECK(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &best, kernel.entry, kernel));
  for (int block = 32; block <= attributes.maxThreadsPerBlock; block += 32)
    printf("%s,%d,%d,%d,%d,%d,%.2f\n", kernel.name, items, block, attributes.numRegs, kernel(block),
           best, time_launch_us(kernel, items, block));
}

int main() {
  for (float **buffer : {&in, &out}) {
    CHECK(cudaMalloc(buffer, MAX_ITEMS * sizeof(float)));
    fill_random<<<MAX_ITEMS / 256, 256>>>(*buffer, MAX_ITEMS);
  }
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  puts("kernel,items,block_size,registers,dynamic_shared,runtime_best_block_size,microseconds");
  for (const Kernel &kernel : kernels)
    for (int items : {20000, 300000, MAX_ITEMS}) time_every_block_size(kernel, items);
}
