cmake_minimum_required(VERSION 3.16)

set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "The chip; see ../CMakeLists.txt")
find_package(ASC REQUIRED)
project(custom_add_torch LANGUAGES ASC CXX)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
function(ask_python variable module expression)
  execute_process(COMMAND "${Python3_EXECUTABLE}" -c "import ${module}; print(${expression})"
                  OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failure)
  if(failure)
    message(FATAL_ERROR "${Python3_EXECUTABLE} has no ${module}; name another with -DPython3_EXECUTABLE=")
  endif()
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()
ask_python(torch_prefix torch torch.utils.cmake_prefix_path)
ask_python(torch_npu torch_npu torch_npu.__path__[0])
find_package(Torch REQUIRED HINTS "${torch_prefix}")

add_subdirectory(.. add EXCLUDE_FROM_ALL)

add_library(custom_add_torch SHARED binding.cpp)
# Only the Ascend C compiler links the runtime that launches kernels.
set_target_properties(custom_add_torch PROPERTIES LINKER_LANGUAGE ASC)
target_include_directories(custom_add_torch SYSTEM PRIVATE "${torch_npu}/include")
target_link_directories(custom_add_torch PRIVATE "${torch_npu}/lib")
target_link_libraries(custom_add_torch PRIVATE custom_add ${TORCH_LIBRARIES} torch_npu)
