# CANN 8.5 compiles .asc sources for neither the 310B nor the 910A. Its older flow, ascendc_library,
# serves both. That takes a chip's name and a .cpp file, and links the launch runtime itself.
if(CMAKE_ASC_ARCHITECTURES STREQUAL "dav-3002")
  set(default_chip Ascend310B1)
else()
  set(default_chip Ascend910A)
endif()
if(NOT SOC_VERSION)
  set(SOC_VERSION ${default_chip})
endif()
if(NOT ASCEND_CANN_PACKAGE_PATH)
  set(ASCEND_CANN_PACKAGE_PATH $ENV{ASCEND_HOME_PATH})
endif()
include(${ASCEND_CANN_PACKAGE_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)

# Copied only when it changes, so that configuring again rebuilds nothing.
file(WRITE ${PROJECT_BINARY_DIR}/add_kernel.cpp.in "#include \"${kernel}\"\n")
configure_file(${PROJECT_BINARY_DIR}/add_kernel.cpp.in add_kernel.cpp COPYONLY)

ascendc_library(custom_add_kernel STATIC ${PROJECT_BINARY_DIR}/add_kernel.cpp)
ascendc_include_directories(custom_add_kernel PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
ascendc_compile_definitions(custom_add_kernel PRIVATE ADD_HAS_GENERATED_LAUNCHER)

set(launch src/custom_ops/host/generated_launch.cpp)
set_source_files_properties(${launch} PROPERTIES COMPILE_DEFINITIONS ADD_HAS_GENERATED_LAUNCHER)
target_sources(custom_add PRIVATE ${launch})
target_link_libraries(custom_add PRIVATE custom_add_kernel)
