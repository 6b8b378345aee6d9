// Counts the resident blocks on each SM, and records the CUDA runtime's prediction with them.
//   probe DIRECTORY SEED ROWS
// writes residency.csv, clusters.csv and advice.csv, and prints the cluster layout as a JSON list.
#include "check.cuh"
#include "probe_kernels.cuh"

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>
#include <string>

struct Launch {
  Kernel kernel;
  cudaFuncAttributes attributes;
  int block, dynamic_shared, opt_in, carveout;
  int cluster; // 0 for a launch without clusters.
};

struct Counts {
  cudaError_t error;
  int min, max, total, sms_used;
};

static cudaDeviceProp device;
static Counters *device_counters, counters;
static std::mt19937 generator;

// Some calls are expected to fail. This clears the error, so that it does not affect the next call.
static bool has_failed(cudaError_t error) {
  cudaGetLastError();
  return error != cudaSuccess;
}

static const char *get_error_name(cudaError_t error) {
  return error ? cudaGetErrorName(error) : "";
}

// ---- Launching and counting

static Launch create_launch(const Kernel &kernel) {
  Launch launch{kernel};
  CHECK(cudaFuncGetAttributes(&launch.attributes, kernel.entry));
  launch.carveout = cudaSharedmemCarveoutDefault;
  return launch;
}

static void configure_kernel(const Launch &launch) {
  size_t limit = std::max(device.sharedMemPerBlock, launch.opt_in * device.sharedMemPerBlockOptin);
  auto entry = launch.kernel.entry;
  CHECK(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             limit - launch.attributes.sharedSizeBytes));
  CHECK(
      cudaFuncSetAttribute(entry, cudaFuncAttributePreferredSharedMemoryCarveout, launch.carveout));
  if (device.clusterLaunch)
    CHECK(cudaFuncSetAttribute(entry, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
}

// The grid has more blocks than can be resident on the device.
static cudaLaunchConfig_t create_config(const Launch &launch, cudaLaunchAttribute *cluster) {
  unsigned size = std::max(launch.cluster, 1);
  cluster->id = cudaLaunchAttributeClusterDimension;
  cluster->val.clusterDim = {size, 1, 1};
  cudaLaunchConfig_t config{};
  config.gridDim =
      device.multiProcessorCount * (device.maxBlocksPerMultiProcessor + 2) / size * size;
  config.blockDim = launch.block;
  config.dynamicSmemBytes = launch.dynamic_shared;
  config.attrs = cluster;
  config.numAttrs = launch.cluster > 0;
  return config;
}

static Counts measure_launch(const Launch &launch) {
  cudaLaunchAttribute cluster;
  cudaLaunchConfig_t config = create_config(launch, &cluster);
  CHECK(cudaMemset(device_counters, 0, sizeof counters));
  cudaError_t error =
      cudaLaunchKernelEx(&config, launch.kernel.entry, device_counters, (volatile float *)nullptr);
  if (has_failed(error)) return {error};
  CHECK(cudaMemcpy(&counters, device_counters, sizeof counters, cudaMemcpyDeviceToHost));

  // SM ids need not be contiguous, so the highest counts are those of the device's SMs.
  std::vector<int> counts(counters.resident, counters.resident + MAX_SM_IDS);
  std::sort(counts.begin(), counts.end(), std::greater<>());
  counts.resize(device.multiProcessorCount);
  int idle = std::count(counts.begin(), counts.end(), 0);
  return {error, counts.back(), counts.front(), std::accumulate(counts.begin(), counts.end(), 0),
          device.multiProcessorCount - idle};
}

// ---- Random launches, biased toward the boundaries of each limit

static int generate_int(int low, int high) {
  return low + (int)(generator() % (high - low + 1));
}

static int select_random(const std::vector<int> &values) {
  return values[generator() % values.size()];
}

// Returns dynamic shared bytes at which some block count just fits, or just exceeds, a carve-out.
static int generate_shared_boundary(int static_shared) {
  int pool =
      std::min<int>(select_random({8, 16, 32, 64, 100, 132, 164, 196, 228, 228, 228, 228}) * 1024,
                    device.sharedMemPerMultiprocessor);
  int allocation = pool / generate_int(1, select_random({4, 12, 33})) / 128 * 128;
  return allocation - (int)device.reservedSharedMemPerBlock - static_shared +
         select_random({-1, 0, 0, 1, 128});
}

static Launch generate_launch(const std::vector<Kernel> &kernels) {
  Launch launch = create_launch(kernels[generator() % kernels.size()]);
  int static_shared = launch.attributes.sharedSizeBytes;
  launch.block =
      select_random({32 * generate_int(1, 4), 32 * generate_int(1, 8), 32 * generate_int(1, 32),
                     32 << generate_int(0, 5), generate_int(1, 1030)});
  int boundary = generate_shared_boundary(static_shared),
      above_pool = device.sharedMemPerMultiprocessor + 1528;
  launch.dynamic_shared =
      std::max(0, select_random({0, 0, boundary, boundary, generate_int(0, 8192),
                                 generate_int(0, 50000), generate_int(0, above_pool)}));
  bool needs_opt_in = launch.dynamic_shared + static_shared > (int)device.sharedMemPerBlock;
  launch.opt_in = needs_opt_in ? generate_int(0, 9) > 0 : generate_int(0, 1);
  launch.carveout = select_random(
      {-1, -1, -1, -1, -1, select_random({0, 25, 50, 75, 100}), generate_int(0, 100)});
  return launch;
}

// ---- The CSV files

static FILE *open_csv(const std::string &path, const char *outputs) {
  FILE *file = fopen(path.c_str(), "w");
  if (!file) {
    perror(path.c_str());
    exit(1);
  }
  fprintf(file, "block_size,registers,static_shared,dynamic_shared,opt_in,carveout,barriers,%s\n",
          outputs);
  return file;
}

static void write_inputs(FILE *file, const Launch &launch) {
  fprintf(file, "%d,%d,%zu,%d,%d,%d,%d,", launch.block, launch.attributes.numRegs,
          launch.attributes.sharedSizeBytes, launch.dynamic_shared, launch.opt_in, launch.carveout,
          launch.kernel.barriers);
}

// Returns the runtime's blocks per SM, or -1 if it gave an error.
static int record_residency(FILE *file, const Launch &launch) {
  int predicted = 0;
  if (has_failed(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
          &predicted, launch.kernel.entry, launch.block, launch.dynamic_shared)))
    predicted = -1;
  Counts counts = measure_launch(launch);
  write_inputs(file, launch);
  fprintf(file, "%d,%d,%d,%s\n", predicted, counts.min, counts.max, get_error_name(counts.error));
  return predicted;
}

// Launches with the shared memory that the runtime reports as available, to verify that value.
static void record_advice(FILE *file, Launch launch, int predicted) {
  int grid = 0, best = 0, requested = generate_int(1, predicted);
  size_t available = 0;
  auto entry = launch.kernel.entry;
  CHECK(cudaOccupancyMaxPotentialBlockSize(&grid, &best, entry, launch.dynamic_shared));
  if (has_failed(
          cudaOccupancyAvailableDynamicSMemPerBlock(&available, entry, requested, launch.block)))
    available = 0;
  write_inputs(file, launch);
  launch.dynamic_shared = available;
  fprintf(file, "%d,%d,%d,%zu,%d\n", best, grid, requested, available, measure_launch(launch).max);
}

static void record_clusters(FILE *file, Launch launch, int predicted) {
  launch.cluster = select_random({2, 4, 8, 16, generate_int(1, 8), generate_int(1, 17)});
  cudaLaunchAttribute cluster;
  cudaLaunchConfig_t config = create_config(launch, &cluster);
  int clusters = 0;
  if (has_failed(cudaOccupancyMaxActiveClusters(&clusters, launch.kernel.entry, &config)))
    clusters = -1;
  Counts counts = measure_launch(launch);
  write_inputs(file, launch);
  fprintf(file, "%d,%d,%d,%d,%d,%d,%s\n", launch.cluster, predicted, clusters,
          counts.total / launch.cluster, counts.max, counts.sms_used, get_error_name(counts.error));
}

static void record_launches(const std::vector<Kernel> &kernels, const std::string &directory,
                            int rows) {
  FILE *residency = open_csv(directory + "/residency.csv",
                             "runtime_blocks_per_sm,measured_min,measured_max,launch_error");
  FILE *clusters = open_csv(directory + "/clusters.csv",
                            "cluster_size,runtime_blocks_per_sm,runtime_max_clusters,"
                            "measured_clusters,measured_max,measured_sms_used,launch_error");
  FILE *advice =
      open_csv(directory + "/advice.csv", "runtime_best_block_size,runtime_min_grid,wanted_blocks,"
                                          "runtime_available_shared,measured_with_available");
  for (int row = 0; row < rows; row++) {
    Launch launch = generate_launch(kernels);
    configure_kernel(launch);
    int predicted = record_residency(residency, launch);
    if (predicted <= 0) continue;
    if (row % 8 == 0) record_advice(advice, launch, predicted);
    if (row % 4 == 1 && device.clusterLaunch) record_clusters(clusters, launch, predicted);
  }
  for (FILE *file : {residency, clusters, advice}) fclose(file);
}

// ---- The cluster layout

// A cluster runs within one group, so two SMs that share a cluster are in the same group.
static std::vector<int> find_cluster_groups(const Kernel &kernel) {
  std::vector<int> sm_groups(MAX_SM_IDS, -1), sizes;
  Launch launch = create_launch(kernel);
  launch.block = 128;
  configure_kernel(launch);
  int blocks = device.multiProcessorCount * device.maxBlocksPerMultiProcessor;
  for (launch.cluster = 1; launch.cluster <= 16; launch.cluster++) {
    if (measure_launch(launch).error) break; // Not every chip supports 16.
    for (int block = 0; block < blocks; block++) {
      int sm = counters.sm_of_block[block];
      if (sm_groups[sm] < 0) sm_groups[sm] = sm;
      int group = sm_groups[sm],
          first = sm_groups[counters.sm_of_block[block - block % launch.cluster]];
      if (group != first) std::replace(sm_groups.begin(), sm_groups.end(), group, first);
    }
  }
  for (int group = 0; group < MAX_SM_IDS; group++)
    if (int size = std::count(sm_groups.begin(), sm_groups.end(), group)) sizes.push_back(size);
  std::sort(sizes.begin(), sizes.end(), std::greater<>());
  return sizes;
}

int main(int argc, char **argv) {
  if (argc != 4) {
    fprintf(stderr, "usage: probe DIRECTORY SEED ROWS\n");
    return 2;
  }
  generator.seed(atoi(argv[2]));
  CHECK(cudaGetDeviceProperties(&device, 0));
  CHECK(cudaMalloc(&device_counters, sizeof counters));
  std::vector<Kernel> kernels = list_kernels();
  record_launches(kernels, argv[1], atoi(argv[3]));

  std::string list;
  if (device.clusterLaunch)
    for (int size : find_cluster_groups(kernels[0]))
      list += (list.empty() ? "" : ", ") + std::to_string(size);
  printf("[%s]\n", list.c_str());
}
