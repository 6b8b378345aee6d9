// Prints the first visible GPU as JSON, so that the other programs can be built for it.
#include "check.cuh"

int main() {
  int count = 0;
  if (cudaError_t error = cudaGetDeviceCount(&count)) {
    printf("{\"error\": \"%s\"}\n", cudaGetErrorString(error));
    return 0;
  }
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  printf("{\"name\": \"%s\", \"arch\": \"sm_%d%d\", \"multiProcessorCount\": %d}\n", device.name,
         device.major, device.minor, device.multiProcessorCount);
}
