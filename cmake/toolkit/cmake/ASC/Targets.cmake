# What the toolkit's CMake modules share: where the toolkit is, and which chips it knows.

# Projects reach this file through many links.
get_filename_component(_ascsim_modules "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_ascsim_root "${_ascsim_modules}/../.." ABSOLUTE)
set(ASCSIM_TOOLKIT_ROOT "${_ascsim_root}" CACHE INTERNAL "ascsim's toolkit folder")

# Sets `rows` to a list with one "name|short name|macro|..." for each chip.
function(ascsim_list_targets rows)
  execute_process(COMMAND "${ASCSIM_TOOLKIT_ROOT}/bin/bisheng" --print-targets
                  OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${ASCSIM_TOOLKIT_ROOT}/bin/bisheng does not run: ${status}")
  endif()
  # The macros name the version of the headers, so an upgrade must configure the project again.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${ASCSIM_TOOLKIT_ROOT}/bin/bisheng")
  string(REPLACE "\n" ";" output "${output}")
  set(${rows} "${output}" PARENT_SCOPE)
endfunction()

# Sets `macros` to those of the chip, whose name may be in any letter case, or to nothing.
function(ascsim_target_macros chip macros)
  ascsim_list_targets(rows)
  string(TOLOWER "${chip}" wanted)
  set(${macros} "" PARENT_SCOPE)
  foreach(row IN LISTS rows)
    string(REGEX MATCH "^([^|]*)\\|([^|]*)\\|(.*)" row "${row}")
    string(TOLOWER "${CMAKE_MATCH_1}" name)
    if(wanted STREQUAL name OR (wanted AND wanted STREQUAL "${CMAKE_MATCH_2}"))
      string(REPLACE "|" ";" found "${CMAKE_MATCH_3}")
      set(${macros} "${found}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

function(ascsim_require_run_mode variable)
  if(NOT "${${variable}}" MATCHES "^(cpu|sim|npu)$")
    message(FATAL_ERROR "${variable} is '${${variable}}'; it must be cpu, sim or npu")
  endif()
endfunction()
