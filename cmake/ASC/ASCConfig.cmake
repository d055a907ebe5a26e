# find_package(ASC) comes before project(), and makes the language ASC known to it.
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
get_filename_component(ASCSIM_TOOLKIT_ROOT "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
set(ASCSIM_TOOLKIT_ROOT "${ASCSIM_TOOLKIT_ROOT}" CACHE INTERNAL "ascsim's toolkit folder")

# ACL is linked without being named, also into programs that a C++ compiler links.
include_directories(SYSTEM "$<$<NOT:$<COMPILE_LANGUAGE:ASC>>:${ASCSIM_TOOLKIT_ROOT}/include>")
link_directories("${ASCSIM_TOOLKIT_ROOT}/lib64")
link_libraries("${ASCSIM_TOOLKIT_ROOT}/lib64/libascsim.so")
