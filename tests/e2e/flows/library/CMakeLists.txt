cmake_minimum_required(VERSION 3.16)
project(library CXX)

include($ENV{ASCEND_HOME_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
ascendc_library(kernels ${KIND} ../scale.cpp)
ascendc_compile_definitions(kernels PRIVATE HAVE_WORKSPACE $<$<BOOL:ON>:-DHAVE_TILING>)
ascendc_compile_options(kernels PRIVATE -Wall -Werror "SHELL:-mllvm -cce-aicore-addr-transform")
ascendc_include_directories(kernels PRIVATE ..)

add_executable(program ../main.cpp)
target_compile_definitions(program PRIVATE LAUNCH_HEADER)
target_compile_options(program PRIVATE -Wall -Werror)
target_link_libraries(program PRIVATE host_intf_pub kernels)
install(TARGETS program RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})
