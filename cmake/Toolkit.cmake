# Lays out the private folder that stands in for the vendor's toolkit. The vendor's names exist only
# there, so installing ascsim never shadows a real CANN.

# Other names for `target`. All are paths within the toolkit. Links are relative, so that the tree
# can move, and none leads back to a folder that holds it, so that tools can follow them all.
function(ascsim_toolkit_links target)
  foreach(name IN LISTS ARGN)
    get_filename_component(link "${ASCSIM_BUILT_TOOLKIT}/${name}" ABSOLUTE)
    get_filename_component(parent "${link}" DIRECTORY)
    get_filename_component(absolute "${ASCSIM_BUILT_TOOLKIT}/${target}" ABSOLUTE)
    file(RELATIVE_PATH relative "${parent}" "${absolute}")
    file(MAKE_DIRECTORY "${parent}")
    file(CREATE_LINK "${relative}" "${link}" SYMBOLIC)
  endforeach()
endfunction()

# A header that exists only in the toolkit. It is rewritten only when its text changes.
function(ascsim_toolkit_header name text)
  file(CONFIGURE OUTPUT "${ASCSIM_BUILT_TOOLKIT}/include/${name}" CONTENT "${text}" @ONLY)
  set_property(GLOBAL APPEND PROPERTY ASCSIM_TOOLKIT_HEADERS "${name}")
  get_filename_component(folder "${ASCSIM_TOOLKIT_DIR}/include/${name}" DIRECTORY)
  install(FILES "${ASCSIM_BUILT_TOOLKIT}/include/${name}" DESTINATION "${folder}")
endfunction()

# Fills the toolkit's include folder with the aliases, and with links to our own headers.
function(ascsim_toolkit_headers)
  set(built "${ASCSIM_BUILT_TOOLKIT}/include")
  set(source "${PROJECT_SOURCE_DIR}/include")
  # Old links go first, so that nothing is ever written through one into the sources.
  if(IS_SYMLINK "${built}")
    file(REMOVE "${built}")
  endif()
  file(GLOB_RECURSE leftovers RELATIVE "${built}" "${built}/*")
  foreach(name IN LISTS leftovers)
    if(IS_SYMLINK "${built}/${name}")
      file(REMOVE "${built}/${name}")
    endif()
  endforeach()
  include("${PROJECT_SOURCE_DIR}/cmake/HeaderAliases.cmake")
  get_property(aliases GLOBAL PROPERTY ASCSIM_TOOLKIT_HEADERS)
  list(REMOVE_ITEM leftovers ${aliases})
  foreach(name IN LISTS leftovers)
    file(REMOVE "${built}/${name}")
  endforeach()

  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${source}" "${source}/*.h")
  list(FILTER headers EXCLUDE REGEX "^ascsim/")
  foreach(name IN LISTS headers ITEMS ascsim)
    get_filename_component(parent "${built}/${name}" DIRECTORY)
    file(MAKE_DIRECTORY "${parent}")
    file(CREATE_LINK "${source}/${name}" "${built}/${name}" SYMBOLIC)
  endforeach()
endfunction()

# Headers and data are linked in the build folder, and copied on installation.
file(MAKE_DIRECTORY "${ASCSIM_BUILT_TOOLKIT}")
ascsim_toolkit_headers()
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/share" "${ASCSIM_BUILT_TOOLKIT}/share" SYMBOLIC)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/share"
        DESTINATION "${ASCSIM_TOOLKIT_DIR}" USE_SOURCE_PERMISSIONS)

# These find the toolkit by their own real path, so they are always copies.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/cmake/toolkit"
     "${PROJECT_SOURCE_DIR}/cmake/toolkit/cmake/*/*" "${PROJECT_SOURCE_DIR}/cmake/toolkit/bin/*")
if(IS_SYMLINK "${ASCSIM_BUILT_TOOLKIT}/cmake/ASC")
  file(REMOVE "${ASCSIM_BUILT_TOOLKIT}/cmake/ASC")
endif()
foreach(module IN LISTS modules)
  configure_file("cmake/toolkit/${module}" "${ASCSIM_BUILT_TOOLKIT}/${module}" COPYONLY)
endforeach()
configure_file(cmake/toolkit/version.info.in "${ASCSIM_BUILT_TOOLKIT}/version.info" @ONLY)
ascsim_toolkit_links(bin/setenv.bash set_env.sh ../set_env.sh)
ascsim_toolkit_links(version.info compiler/version.info runtime/version.info toolkit/version.info
                     opp/version.info)

ascsim_toolkit_links(../../../bin/ascsim bin/ascsim bin/bisheng bin/ccec bin/msprof bin/npu-smi
                     tools/opbuild/op_build)
ascsim_toolkit_links(bin compiler/bin compiler/ccec_compiler/bin tools/ccec_compiler/bin
                     tools/bisheng_compiler/bin)

# One library does the work of all those that projects link by name.
foreach(library
    acl_op_compiler acl_rt alog ascend_dump ascend_hal ascendalog ascendcl c_sec cpudebug
    error_manager exe_graph ge_common_base graph graph_base mmpa msprofiler nnopbase npu_drv_camodel
    opapi pem_davinci platform profapi register rt2_registry runtime runtime_camodel tikcpp_debug
    tikicpulib_cceprint tikicpulib_npuchk tikicpulib_stubreg tiling_api unified_dlog)
  ascsim_toolkit_links(lib64/libascsim.so lib64/lib${library}.so devlib/lib${library}.so)
endforeach()
ascsim_toolkit_links(lib64/libascsim.so devlib/libascsim.so)
foreach(library ascendc_runtime tiling_api)
  file(CONFIGURE OUTPUT "${ASCSIM_BUILT_TOOLKIT}/lib64/lib${library}.a" CONTENT "!<arch>\n")
endforeach()
ascsim_toolkit_links(devlib lib64/stub)
ascsim_toolkit_links(cmake lib64/cmake)

foreach(package acllib atc compiler fwkacllib runtime aarch64-linux x86_64-linux)
  ascsim_toolkit_links(include ${package}/include)
  ascsim_toolkit_links(lib64 ${package}/lib64)
endforeach()
foreach(system aarch64-linux x86_64-linux)
  ascsim_toolkit_links(bin ${system}/bin ${system}/ccec_compiler/bin)
  ascsim_toolkit_links(devlib ${system}/devlib)
  ascsim_toolkit_links(tools/tikcpp ${system}/tikcpp)
  ascsim_toolkit_links(tools/simulator ${system}/simulator)
  ascsim_toolkit_links(include ${system}/asc/include)
  ascsim_toolkit_links(version.info ${system}/ascend_toolkit_install.info)
endforeach()
ascsim_toolkit_links(include tools/tikcpp/tikcfw tools/tikicpulib/lib/include asc/include)
ascsim_toolkit_links(tools/tikcpp compiler/tikcpp)
ascsim_toolkit_links(tools toolkit/tools)
ascsim_toolkit_links(cmake/ASC tools/tikcpp/ascendc_kernel_cmake ascendc_devkit/tikcpp/samples/cmake)
ascsim_toolkit_links(cmake/tikicpulib tools/tikicpulib/lib/cmake)

# Scripts look for a folder per chip.
set(chip_table "${PROJECT_SOURCE_DIR}/src/machine/chip.cpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${chip_table}")
file(STRINGS "${chip_table}" chips REGEX "^ *\\{\"Ascend[^\"]+\", +&")
list(TRANSFORM chips REPLACE "^[^\"]*\"([^\"]+)\".*" "\\1")
foreach(chip IN LISTS chips)
  ascsim_toolkit_links(devlib tools/simulator/${chip}/lib tools/tikicpulib/lib/${chip})
endforeach()

install(TARGETS ascsim RUNTIME DESTINATION bin)
install(TARGETS ascsim_library LIBRARY DESTINATION "${ASCSIM_TOOLKIT_DIR}/lib64")
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/ascsim" DESTINATION lib USE_SOURCE_PERMISSIONS
        REGEX "${ASCSIM_TOOLKIT_DIR}/(include|share|python|lib64/libascsim\\.so)$" EXCLUDE)
