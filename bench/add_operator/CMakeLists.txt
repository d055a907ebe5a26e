cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(operator_benchmarks LANGUAGES ASC CXX)

add_subdirectory(../../ops/add add)

add_executable(launches launches.asc)
target_link_libraries(launches PRIVATE custom_add)

add_executable(rows ../../calibration/kernels/vector.asc)

add_executable(on_cpu on_cpu.cpp)
target_compile_options(on_cpu PRIVATE -O2 -march=native)
target_include_directories(on_cpu PRIVATE ../add)
target_link_libraries(on_cpu PRIVATE custom_add pthread)
set_target_properties(launches on_cpu PROPERTIES LINKER_LANGUAGE ASC)
