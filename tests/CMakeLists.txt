find_package(GTest REQUIRED)

# The tests' own code gains nothing from optimisation, and builds in a third of the time without.
add_compile_options(-O0)
# They hold kernels, and so get what the driver gives those.
add_compile_options(-fstack-clash-protection)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(ascsim_test_support STATIC ${support_sources})
target_include_directories(ascsim_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(ascsim_test_support PUBLIC ascsim_whole_runtime GTest::gtest GTest::gmock)

# Each folder that holds *_test.cpp files is one program.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
add_custom_target(unit_tests)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE ascsim_test_support)
  list(LENGTH sources count)
  if(count GREATER 2)
    target_precompile_headers(${folder}_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h> <random>)
  endif()
  if(folder STREQUAL "driver")
    target_link_libraries(${folder}_tests PRIVATE ascsim_driver)
  endif()
  add_test(NAME ${folder} COMMAND ${folder}_tests --gtest_brief=1)
  set_tests_properties(${folder} PROPERTIES TIMEOUT 300)
  add_dependencies(unit_tests ${folder}_tests)
endforeach()

# Built on request, with clang: cmake --build BUILD --target rewriter_fuzzer
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  file(GLOB rewriter_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/driver/rewrite/*.cpp")
  add_executable(rewriter_fuzzer EXCLUDE_FROM_ALL fuzz/rewriter_fuzzer.cpp ${rewriter_sources})
  target_include_directories(rewriter_fuzzer PRIVATE
    "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
  target_compile_definitions(rewriter_fuzzer PRIVATE _GLIBCXX_ASSERTIONS)
  target_compile_options(rewriter_fuzzer PRIVATE -O1 -g -fsanitize=fuzzer,address,undefined)
  target_link_options(rewriter_fuzzer PRIVATE -fsanitize=fuzzer,address,undefined)
  target_link_libraries(rewriter_fuzzer PRIVATE fmt)
endif()
