# cmake -B build && cmake --build build --target occupancy
cmake_minimum_required(VERSION 3.18)

# Real targets, since PTX alone has no register counts.
set(CMAKE_CUDA_ARCHITECTURES 80-real 90-real CACHE STRING "The GPUs to build for")
project(cmake_gate LANGUAGES CUDA)

add_library(kernels STATIC kernels.cu)

find_program(GPU_OCCUPANCY gpu-occupancy REQUIRED)
set(baseline "${PROJECT_SOURCE_DIR}/occupancy-baseline.json")

# The library is read instead of the build's log, because it has every kernel even after an
# incremental or cached build. The launches are in gpu-occupancy.json, in the working directory.
add_custom_target(occupancy
  COMMAND "${GPU_OCCUPANCY}" "$<TARGET_FILE:kernels>" --baseline "${baseline}"
          --format markdown --output "${PROJECT_BINARY_DIR}/occupancy.md"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Checking occupancy; the summary is in occupancy.md"
  VERBATIM)

add_custom_target(occupancy-baseline
  COMMAND "${GPU_OCCUPANCY}" "$<TARGET_FILE:kernels>" --save-baseline "${baseline}" --quiet
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Saving the current kernels as the baseline"
  VERBATIM)

add_dependencies(occupancy kernels)
add_dependencies(occupancy-baseline kernels)
