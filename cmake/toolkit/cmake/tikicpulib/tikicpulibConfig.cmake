# The CPU twin: a target tikicpulib::<chip> lets the project's own C++ compiler build kernels.
get_filename_component(_ascsim_twin "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${_ascsim_twin}/../ASC/Targets.cmake")

function(ascsim_add_twin_targets)
  # Kernels are written for the device compiler: see the same flags in the driver.
  set(options -fno-strict-aliasing -ffp-contract=off -fstack-clash-protection -Wno-unknown-pragmas
      -fno-optimize-sibling-calls
      "$<$<COMPILE_LANGUAGE:CXX>:-includeascsim/twin_prelude.h>"
      "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpermissive>"
      "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-narrowing>"
      "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-c++11-narrowing>")
  ascsim_list_targets(rows)
  foreach(row IN LISTS rows)
    string(REGEX MATCH "^(A([^|]*))\\|([^|]*)\\|(.*)" row "${row}")
    string(TOLOWER "${CMAKE_MATCH_1}" lower)
    string(REPLACE "|" ";" macros "${CMAKE_MATCH_4}")
    foreach(name ${CMAKE_MATCH_1} a${CMAKE_MATCH_2} ${lower} ${CMAKE_MATCH_3})
      if(TARGET tikicpulib::${name})
        continue()
      endif()
      add_library(tikicpulib::${name} INTERFACE IMPORTED GLOBAL)
      set_target_properties(tikicpulib::${name} PROPERTIES
        INTERFACE_COMPILE_DEFINITIONS "ASCENDC_CPU_DEBUG=1;__CCE_KT_TEST__=1;${macros}"
        INTERFACE_COMPILE_FEATURES cxx_std_17
        INTERFACE_COMPILE_OPTIONS "${options}"
        INTERFACE_INCLUDE_DIRECTORIES "${ASCSIM_TOOLKIT_ROOT}/include"
        INTERFACE_LINK_DIRECTORIES "${ASCSIM_TOOLKIT_ROOT}/lib64"
        INTERFACE_LINK_LIBRARIES "${ASCSIM_TOOLKIT_ROOT}/lib64/libascsim.so")
    endforeach()
  endforeach()
endfunction()

ascsim_add_twin_targets()
