cmake_minimum_required(VERSION 3.20)
project(ascsim VERSION 0.1.0 LANGUAGES CXX)

option(ASCSIM_BUILD_TESTS "Build the unit tests" OFF)
option(ASCSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-strict-aliasing)
if(ASCSIM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(ASCSIM_SANITIZE)
  add_link_options(-fsanitize=address,undefined)
endif()

# The build folder has the same layout as an installed tree, so both are used in the same way.
set(ASCSIM_TOOLKIT_DIR lib/ascsim/toolkit)
set(ASCSIM_BUILT_TOOLKIT "${PROJECT_BINARY_DIR}/${ASCSIM_TOOLKIT_DIR}")

add_subdirectory(src)
include(cmake/Toolkit.cmake)

if(ASCSIM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
