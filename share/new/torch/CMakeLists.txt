cmake_minimum_required(VERSION 3.16)

set(CMAKE_ASC_ARCHITECTURES "dav-2201" CACHE STRING "The chip's architecture")
find_package(ASC REQUIRED)
project(my_op LANGUAGES ASC CXX)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
execute_process(
  COMMAND "${Python3_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/find_torch.py" "${PROJECT_BINARY_DIR}/torch.cmake"
  RESULT_VARIABLE failure)
if(failure)
  message(FATAL_ERROR "${Python3_EXECUTABLE} lacks torch or torch_npu; name another with -DPython3_EXECUTABLE=")
endif()
include("${PROJECT_BINARY_DIR}/torch.cmake")

add_library(my_op_torch SHARED kernel/my_op_kernel.asc binding/my_op_binding.cpp)
# Only the Ascend C compiler links the runtime that launches kernels.
set_target_properties(my_op_torch PROPERTIES CXX_STANDARD 20 LINKER_LANGUAGE ASC)
target_compile_definitions(my_op_torch PRIVATE _GLIBCXX_USE_CXX11_ABI=${TORCH_CXX11_ABI})
target_compile_options(my_op_torch PRIVATE
  $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${CMAKE_ASC_ARCHITECTURES}>)
target_include_directories(my_op_torch PRIVATE include "$ENV{ASCEND_HOME_PATH}/include")
target_include_directories(my_op_torch SYSTEM PRIVATE ${TORCH_INCLUDE_DIRS})
target_link_directories(my_op_torch PRIVATE ${TORCH_LIBRARY_DIRS})
target_link_libraries(my_op_torch PRIVATE c10 torch_cpu torch_npu)
