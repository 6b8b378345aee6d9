/* The error that each runtime returns for a problem. CUDA's were observed on a GPU or are in its
 * headers; the others are from the sources of HIP (ROCm/clr) and of Intel's compute-runtime. */
#include "../hardware/counts.h"

/* Which of the two depends on the runtime's version and on the launch call. */
#define CUDA_BAD_BLOCK "cudaErrorInvalidValue cudaErrorInvalidConfiguration"
#define HIP_BAD_SIZE "hipErrorInvalidConfiguration hipErrorInvalidValue"
#define CUDA_BAD_CLUSTER "cudaErrorInvalidClusterSize"
#define ZE_BAD_GROUP "ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION"
#define ZE_NO_MEMORY "ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY"

// clang-format off
static const char *const errors[][3] = {
//                                       NVIDIA                                AMD                                  Intel
  [OCC_PROBLEM_EMPTY_GRID] =            {"cudaErrorInvalidConfiguration",      HIP_BAD_SIZE,                        NULL},
  [OCC_PROBLEM_GRID_AXIS] =             {"cudaErrorInvalidConfiguration",      HIP_BAD_SIZE,                        NULL},
  [OCC_PROBLEM_BLOCK_AXIS] =            {CUDA_BAD_BLOCK,                       HIP_BAD_SIZE,                        ZE_BAD_GROUP},
  [OCC_PROBLEM_THREADS_PER_BLOCK] =     {CUDA_BAD_BLOCK,                       HIP_BAD_SIZE,                        ZE_BAD_GROUP},
  [OCC_PROBLEM_THREADS_PER_GRID_AXIS] = {NULL,                                 "hipErrorInvalidConfiguration",      NULL},
  [OCC_PROBLEM_LAUNCH_BOUNDS] =         {NULL,                                 "hipErrorLaunchFailure",             NULL},
  [OCC_PROBLEM_REQUIRED_BLOCK_SIZE] =   {NULL,                                 NULL,                                ZE_BAD_GROUP},
  [OCC_PROBLEM_LARGE_GRF_BLOCK] =       {NULL,                                 NULL,                                ZE_BAD_GROUP},
  [OCC_PROBLEM_SHARED_MEMORY] =         {"cudaErrorInvalidValue",              "hipErrorInvalidValue",              ZE_NO_MEMORY},
  [OCC_PROBLEM_SHARED_OPT_IN] =         {"cudaErrorInvalidValue",              NULL,                                NULL},
  [OCC_PROBLEM_REGISTERS_PER_BLOCK] =   {"cudaErrorLaunchOutOfResources",      NULL,                                ZE_BAD_GROUP},
  [OCC_PROBLEM_CLUSTER_SIZE] =          {CUDA_BAD_CLUSTER,                     NULL,                                NULL},
  [OCC_PROBLEM_CLUSTER_OPT_IN] =        {CUDA_BAD_CLUSTER,                     NULL,                                NULL},
  [OCC_PROBLEM_CLUSTER_DIVISIBILITY] =  {CUDA_BAD_CLUSTER,                     NULL,                                NULL},
  [OCC_PROBLEM_COOPERATIVE_GRID] =      {"cudaErrorCooperativeLaunchTooLarge", "hipErrorCooperativeLaunchTooLarge", NULL},
  [OCC_PROBLEM_GLOBAL_MEMORY] =         {"cudaErrorMemoryAllocation",          "hipErrorOutOfMemory",               ZE_NO_MEMORY},
};
// clang-format on

const char *occ_runtime_errors(const occ_device *device, const occ_kernel *kernel,
                               occ_problem_code code) {
  /* Triton checks these two itself, before the runtime sees the launch. */
  bool is_memory = code == OCC_PROBLEM_SHARED_MEMORY || code == OCC_PROBLEM_TENSOR_MEMORY;
  if (kernel->is_triton > 0 && is_memory) return "OutOfResources";
  bool is_listed = (size_t)code < LENGTH(errors) && (size_t)device->vendor < LENGTH(errors[0]);
  return is_listed && errors[code][device->vendor] ? errors[code][device->vendor] : "";
}
