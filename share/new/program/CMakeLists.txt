cmake_minimum_required(VERSION 3.16)

set(CMAKE_ASC_ARCHITECTURES "dav-2201" CACHE STRING "The chip's architecture")
find_package(ASC REQUIRED)
project(my_op LANGUAGES ASC CXX)

add_executable(my_op_host kernel/my_op_kernel.asc host/my_op_host.cpp)
# Only the Ascend C compiler links the runtime that launches kernels.
set_target_properties(my_op_host PROPERTIES CXX_STANDARD 17 LINKER_LANGUAGE ASC)
target_include_directories(my_op_host PRIVATE include "$ENV{ASCEND_HOME_PATH}/include")
target_compile_options(my_op_host PRIVATE
  $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>)

enable_testing()
add_test(NAME my_op_matches_numpy
         COMMAND bash "${PROJECT_SOURCE_DIR}/test.sh" $<TARGET_FILE:my_op_host>)
