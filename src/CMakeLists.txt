find_package(Boost 1.74 REQUIRED COMPONENTS context)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

# A layer is a folder. It can include only the layers that it names: its include path holds a link
# to each of those and to nothing else.
function(ascsim_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/driver/(main\\.cpp$|commands/)")
  add_library(ascsim_${name} STATIC ${sources})
  set(window "${CMAKE_CURRENT_BINARY_DIR}/layers/${name}")
  file(MAKE_DIRECTORY "${window}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${name}" "${window}/${name}" SYMBOLIC)
  target_include_directories(ascsim_${name} PUBLIC "${window}" "${PROJECT_SOURCE_DIR}/include")
  target_link_libraries(ascsim_${name} PUBLIC ${ARGN})
endfunction()

ascsim_add_layer(support fmt::fmt)
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS
     "${PROJECT_SOURCE_DIR}/include/*.h" "${PROJECT_SOURCE_DIR}/include/*.def")
set(digest_script "${PROJECT_SOURCE_DIR}/cmake/HeadersId.cmake")
add_custom_command(OUTPUT headers_id.cpp DEPENDS "${digest_script}" ${public_headers}
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/include" -DOUTPUT=headers_id.cpp
          -P "${digest_script}" VERBATIM)
target_sources(ascsim_support PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/headers_id.cpp")
ascsim_add_layer(machine ascsim_support Boost::context Threads::Threads ${CMAKE_DL_LIBS})
ascsim_add_layer(exec ascsim_machine hwy::hwy)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_path(ASCSIM_XBYAK_DIR xbyak/xbyak.h REQUIRED)
  target_include_directories(ascsim_exec SYSTEM PRIVATE "${ASCSIM_XBYAK_DIR}")
endif()
ascsim_add_layer(check ascsim_machine nlohmann_json::nlohmann_json)
ascsim_add_layer(timing ascsim_machine nlohmann_json::nlohmann_json)
ascsim_add_layer(engine ascsim_exec)
ascsim_add_layer(lowering ascsim_engine)
ascsim_add_layer(host ascsim_engine ascsim_check ascsim_timing nlohmann_json::nlohmann_json)
ascsim_add_layer(driver ascsim_machine nlohmann_json::nlohmann_json)

# Most of a small source's compile time goes on these.
foreach(layer machine check timing lowering host driver)
  target_precompile_headers(ascsim_${layer} PRIVATE <algorithm> <filesystem> <functional> <map>
    <memory> <mutex> <optional> <set> <string> <unordered_map> <vector> <fmt/format.h>)
endforeach()

# Joining fields that were just stored one by one into a wide load stalls the processor.
target_compile_options(ascsim_engine PRIVATE -fno-tree-slp-vectorize)
target_compile_options(ascsim_lowering PRIVATE -fno-tree-slp-vectorize)
set_source_files_properties(exec/forward/forwarder.cpp exec/forward/background_store.cpp
  PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
# SSSE3 would add build time for processors that the SSE4 and scalar targets already cover.
# The kernels need vectors of a known size, which SVE's are not; its processors have NEON too.
target_compile_definitions(ascsim_exec PUBLIC
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
target_compile_definitions(ascsim_driver PUBLIC
  ASCSIM_VERSION="${PROJECT_VERSION}" ASCSIM_TOOLKIT_DIR="${ASCSIM_TOOLKIT_DIR}")
# The driver waits for the compiler, and its option parser is slow to optimise.
target_compile_options(ascsim_driver PRIVATE -O1)

# These layers hold the entry points, which nothing in the library calls.
add_library(ascsim_whole_runtime INTERFACE)
target_link_libraries(ascsim_whole_runtime INTERFACE
  -Wl,--whole-archive $<TARGET_FILE:ascsim_host> $<TARGET_FILE:ascsim_lowering>
  $<TARGET_FILE:ascsim_engine> -Wl,--no-whole-archive ascsim_host ascsim_lowering)

add_library(ascsim_library SHARED released_symbols.cpp)
target_link_libraries(ascsim_library PRIVATE ascsim_whole_runtime)
# It owns threads, signal handlers and the exit code, so it must outlive a dlclose.
target_link_options(ascsim_library PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
set_target_properties(ascsim_library PROPERTIES
  OUTPUT_NAME ascsim LIBRARY_OUTPUT_DIRECTORY "${ASCSIM_BUILT_TOOLKIT}/lib64")

# It is linked into users' code, so it takes no sanitizer.
add_library(ascsim_hooks STATIC hooks/pointer_hooks.cpp)
target_include_directories(ascsim_hooks PRIVATE
  "${CMAKE_CURRENT_BINARY_DIR}/layers/engine" "${PROJECT_SOURCE_DIR}/include")
target_compile_options(ascsim_hooks PRIVATE -O2 -g0 -fno-sanitize=all -fno-builtin)
set_target_properties(ascsim_hooks PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${ASCSIM_BUILT_TOOLKIT}/lib64")

file(GLOB commands CONFIGURE_DEPENDS driver/commands/*.cpp)
add_executable(ascsim driver/main.cpp ${commands})
target_link_libraries(ascsim PRIVATE ascsim_driver ascsim_check ascsim_timing CLI11::CLI11)
target_compile_options(ascsim PRIVATE -O0)
target_precompile_headers(ascsim PRIVATE <CLI/CLI.hpp> <fmt/format.h>)
set_target_properties(ascsim PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_dependencies(ascsim ascsim_library ascsim_hooks)

# What calibration/refit.py drives. It is not installed.
add_executable(ascsim_replay "${PROJECT_SOURCE_DIR}/calibration/replay.cpp")
target_link_libraries(ascsim_replay PRIVATE ascsim_timing)
set_target_properties(ascsim_replay PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
