# Provides gpu_occupancy::gpu_occupancy and gpu_occupancy::readers, to add_subdirectory and, once
# installed, to find_package and pkg-config. BUILD_SHARED_LIBS chooses between static and shared.
cmake_minimum_required(VERSION 3.18...3.31)

file(STRINGS gpu_occupancy.h version_lines REGEX "^#define OCC_VERSION_(MAJOR|MINOR|PATCH) ")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts . version)
project(gpu_occupancy VERSION ${version} LANGUAGES C)

if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
  message(FATAL_ERROR "gpu_occupancy needs the vector extensions of GCC or Clang. "
                      "Set CMAKE_C_COMPILER to one of them; on Windows, to clang-cl.")
endif()

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(GPU_OCCUPANCY_INSTALL "Install the gpu_occupancy libraries and headers" ${is_top_level})
if(is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()

include(GNUInstallDirs)

# The rules divide in floating point and rely on exact results. These options undo whatever a parent
# project relaxes, and without link-time optimization its callers cannot relax them again.
set(exact_options -fno-fast-math -fno-unsafe-math-optimizations -fno-associative-math
                  -fno-reciprocal-math -fno-finite-math-only -ffp-contract=off -fno-lto)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  list(APPEND exact_options -fno-single-precision-constant)
endif()
if(MSVC)
  list(TRANSFORM exact_options PREPEND /clang:)
endif()

function(gpu_occupancy_add_library target public_name)
  add_library(${target} ${ARGN})
  add_library(gpu_occupancy::${public_name} ALIAS ${target})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  # A source's options come last on the command line, after all that a parent can add.
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${exact_options}")
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${public_name}
    PUBLIC_HEADER ${target}.h
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    C_STANDARD 11
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    UNITY_BUILD OFF
    DEFINE_SYMBOL OCC_BUILD_SHARED)
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS hardware/*.c occupancy/*.c launch/*.c models/*.c)
list(FILTER core_sources EXCLUDE REGEX "/hardware/targets\\.c$")
file(GLOB_RECURSE reader_sources CONFIGURE_DEPENDS readers/*.c)
gpu_occupancy_add_library(gpu_occupancy gpu_occupancy ${core_sources})
gpu_occupancy_add_library(gpu_occupancy_readers readers ${reader_sources} hardware/targets.c)

if(GPU_OCCUPANCY_INSTALL)
  include(cmake/install.cmake)
endif()
