cmake_minimum_required(VERSION 3.16)

set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING
    "The chip: dav-2201 (910B), dav-2002 (310P), dav-3002 (310B) or dav-1001 (910A)")

find_package(ASC QUIET)
if(NOT ASC_FOUND)
  message(FATAL_ERROR "Found no Ascend C toolkit. Set up its environment in this shell first.")
endif()
project(add LANGUAGES ASC CXX)

# CANN's modules choose Release themselves, and then clear its flags.
if(NOT CMAKE_BUILD_TYPE OR NOT CMAKE_CXX_FLAGS_RELEASE)
  set(CMAKE_CXX_FLAGS_RELEASE -O2)
endif()
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# The operator. Other programs and shared libraries link this and include custom_ops/add.h.
add_library(custom_add STATIC
    src/custom_ops/host/add.cpp
    src/custom_ops/host/chip.cpp
    src/custom_ops/host/input_plan.cpp
    src/custom_ops/host/tiling.cpp
    src/custom_ops/host/type_rules.cpp)
set_target_properties(custom_add PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(custom_add PUBLIC include PRIVATE src)
target_compile_features(custom_add PUBLIC cxx_std_17)
target_compile_options(custom_add PRIVATE
    $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra>)
target_include_directories(custom_add SYSTEM PUBLIC $ENV{ASCEND_HOME_PATH}/include)
target_link_directories(custom_add PUBLIC $ENV{ASCEND_HOME_PATH}/lib64)
target_link_libraries(custom_add PUBLIC ascendcl)

add_executable(add_host
    src/custom_ops/host/add_host.cpp
    src/custom_ops/host/command_line.cpp
    src/utils/array_file.cpp
    src/utils/cast.cpp
    src/utils/file.cpp
    src/utils/npy.cpp
    src/utils/other_formats.cpp)
target_compile_definitions(add_host PRIVATE DATASETS_DIR="${PROJECT_SOURCE_DIR}/datasets")
target_compile_options(add_host PRIVATE -Wall -Wextra)
target_include_directories(add_host PRIVATE src)
target_link_libraries(add_host PRIVATE custom_add)

set(kernel ${PROJECT_SOURCE_DIR}/src/custom_ops/kernel/add_kernel.asc)
if(CMAKE_ASC_ARCHITECTURES MATCHES "^dav-(3002|1001)$")
  include(older_chips.cmake)
else()
  target_sources(custom_add PRIVATE ${kernel})
  # Only the Ascend C compiler links the runtime that launches kernels.
  set_target_properties(add_host PROPERTIES LINKER_LANGUAGE ASC)
endif()
