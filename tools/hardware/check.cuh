// Exits with a message if a CUDA call fails.
#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(call) check_status((call), #call)

inline void check_status(cudaError_t error, const char *call) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(error));
  exit(1);
}
