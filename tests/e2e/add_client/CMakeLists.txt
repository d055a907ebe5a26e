# Another project that uses the operator, as ops/add/README.md describes.
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(client LANGUAGES ASC CXX)
set(CMAKE_CXX_FLAGS -Werror)

add_subdirectory(../../../ops/add add)
add_executable(client client.cpp)
target_link_libraries(client PRIVATE custom_add)
add_executable(batch batch.cpp)
target_link_libraries(batch PRIVATE custom_add)

# As a Python extension would use it.
add_library(extension SHARED client.cpp)
target_link_libraries(extension PRIVATE custom_add)

set_target_properties(client batch extension PROPERTIES LINKER_LANGUAGE ASC)
