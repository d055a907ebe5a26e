# ascendc_library and its companions: libraries of kernels, with a launch header for each kernel.
# It reads SOC_VERSION and RUN_MODE. Every run mode runs on the simulated chip.
include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")
include(GNUInstallDirs)

# Without this, Ninja rebuilds a subfolder's kernels every time. It holds for this file alone.
cmake_policy(PUSH)
if(POLICY CMP0116)
  cmake_policy(SET CMP0116 NEW)
endif()

if(NOT RUN_MODE)
  set(RUN_MODE npu)
endif()
ascsim_require_run_mode(RUN_MODE)
if(NOT SOC_VERSION)
  message(FATAL_ERROR "Set SOC_VERSION to a chip, such as Ascend910B1; `ascsim chips` lists them")
endif()
ascsim_target_macros("${SOC_VERSION}" _ascsim_macros)
if(NOT _ascsim_macros)
  message(FATAL_ERROR "SOC_VERSION is '${SOC_VERSION}', which `ascsim chips` does not list")
endif()
if(RUN_MODE STREQUAL "cpu")
  include("${ASCSIM_TOOLKIT_ROOT}/cmake/tikicpulib/tikicpulibConfig.cmake")
endif()

if(NOT TARGET host_intf_pub)
  add_library(host_intf_pub INTERFACE IMPORTED GLOBAL)
  set_target_properties(host_intf_pub PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${ASCSIM_TOOLKIT_ROOT}/include"
    INTERFACE_LINK_DIRECTORIES "${ASCSIM_TOOLKIT_ROOT}/lib64"
    INTERFACE_LINK_LIBRARIES "${ASCSIM_TOOLKIT_ROOT}/lib64/libascsim.so")
endif()

# The options are generator expressions, since the calls that set them come after ascendc_library.
function(_ascendc_flags target result)
  foreach(kind DEFINITIONS OPTIONS)
    set(${kind} "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},ASCENDC_${kind}>>")
  endforeach()
  set(macros "${DEFINITIONS}$<SEMICOLON>$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
  set(bare "$<FILTER:${macros},INCLUDE,^[^-]>")
  set(folders "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,INCLUDE,.>")
  set(${result}
      "$<FILTER:${macros},INCLUDE,^->"
      "$<$<BOOL:${bare}>:-D$<JOIN:${bare},$<SEMICOLON>-D>>"
      "$<$<BOOL:${folders}>:-I$<JOIN:${folders},$<SEMICOLON>-I>>"
      "$<$<CONFIG:Debug>:-O0>" "$<FILTER:${OPTIONS},INCLUDE,.>" PARENT_SCOPE)
endfunction()

function(ascendc_library target)
  set(sources ${ARGN})
  set(kind STATIC)
  if(ARGV1 MATCHES "^(STATIC|SHARED)$")
    list(POP_FRONT sources kind)
  endif()
  list(FILTER sources EXCLUDE REGEX "\\.(h|hpp)$")
  if(NOT sources)
    message(FATAL_ERROR "ascendc_library(${target}) has no sources")
  endif()
  list(REMOVE_DUPLICATES sources)

  set(compiler "${ASCSIM_TOOLKIT_ROOT}/bin/bisheng")
  set(headers "${CMAKE_BINARY_DIR}/include/${target}")
  set(work "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.kernels")
  file(MAKE_DIRECTORY "${headers}" "${work}")
  _ascendc_flags(${target} flags)
  if(NOT RUN_MODE STREQUAL "cpu")
    list(PREPEND flags -DTILING_KEY_VAR=0)
  endif()
  set(objects "")
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE)
    string(MD5 id "${source}")
    string(SUBSTRING "${id}" 0 8 id)
    set(object "${work}/${id}.o")
    set(index "${headers}/launchers_${id}.h")
    if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.20)
      set(dependencies DEPFILE "${object}.d")
      set(rule_name "${object}")
    elseif(CMAKE_GENERATOR MATCHES "Ninja")
      set(dependencies DEPFILE "${object}.d")
      file(RELATIVE_PATH rule_name "${CMAKE_BINARY_DIR}" "${object}")
    else()
      set(dependencies IMPLICIT_DEPENDS CXX "${source}")
      set(rule_name "${object}")
    endif()
    add_custom_command(
      OUTPUT "${object}" BYPRODUCTS "${index}"
      COMMAND "${compiler}" "--soc=${SOC_VERSION}" "--run-mode=${RUN_MODE}" -fPIC ${flags}
              "--launch-index=${index}" -MD -MF "${object}.d" -MQ "${rule_name}"
              -x asc -c "${source}" -o "${object}"
      DEPENDS "${source}" "${compiler}" ${dependencies}
      COMMENT "Building Ascend C object for ${source}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${object}")
  endforeach()

  add_library(${target} ${kind} ${objects})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  if(NOT CMAKE_LIBRARY_OUTPUT_DIRECTORY)
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
  endif()
  if(NOT CMAKE_ARCHIVE_OUTPUT_DIRECTORY)
    set_target_properties(${target} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
  endif()
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${headers}>")
  # Properties, so that the project may use either form of target_link_libraries on this target.
  foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
    set_property(TARGET ${target} APPEND PROPERTY ${property} "$<BUILD_INTERFACE:host_intf_pub>")
  endforeach()
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "${ASCSIM_TOOLKIT_ROOT}/lib64")
  install(TARGETS ${target} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}"
          ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  install(DIRECTORY "${headers}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endfunction()

function(ascendc_fatbin_library target)
  message(FATAL_ERROR "ascendc_fatbin_library(${target}) asks for a device binary, which ascsim "
                      "cannot make; use ascendc_library")
endfunction()

function(_ascendc_append target property)
  set(values ${ARGN})
  list(FILTER values EXCLUDE REGEX "^(PRIVATE|PUBLIC|INTERFACE)$")
  set_property(TARGET ${target} APPEND PROPERTY ${property} ${values})
endfunction()

function(ascendc_compile_definitions target)
  _ascendc_append(${target} ASCENDC_DEFINITIONS ${ARGN})
endfunction()

function(ascendc_compile_options target)
  foreach(option IN LISTS ARGN)
    if(option MATCHES "^SHELL:(.*)")
      separate_arguments(option UNIX_COMMAND "${CMAKE_MATCH_1}")
    endif()
    _ascendc_append(${target} ASCENDC_OPTIONS ${option})
  endforeach()
endfunction()

function(ascendc_include_directories target)
  if(ARGV1 MATCHES "^(PRIVATE|PUBLIC|INTERFACE)$")
    target_include_directories(${target} ${ARGN})
  else()
    target_include_directories(${target} PRIVATE ${ARGN})
  endif()
endfunction()

cmake_policy(POP)
