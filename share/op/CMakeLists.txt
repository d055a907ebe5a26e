# `ascsim op build` has CMake read an operator project through this file. The project's variables,
# conditions, loops and functions work as usual. Every command that would build, write or run
# something is a stub, and the calls that matter to the build are appended to ASCSIM_CALLS.
cmake_minimum_required(VERSION 3.16)
project(ascsim_reader NONE)

string(ASCII 30 ASCSIM_END_OF_CALL)
string(ASCII 31 ASCSIM_END_OF_WORD)

function(ascsim_record)
  string(JOIN "${ASCSIM_END_OF_WORD}" call "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGV})
  _file(APPEND "${ASCSIM_CALLS}" "${call}${ASCSIM_END_OF_CALL}")
endfunction()

# Older projects carry their own definitions of these, so this runs again after each include.
function(ascsim_define_recorders)
  function(add_ops_compile_options)
    ascsim_record(options ${ARGV})
  endfunction()
  function(npu_op_kernel_options)
    ascsim_record(options ${ARGV})
  endfunction()
  function(aux_source_directory)
    ascsim_record(aux_source_directory)
  endfunction()
endfunction()

function(ascsim_stub name)
  function(${name})
  endfunction()
endfunction()

# The toolkit's modules are not loaded, so whatever the file calls may be undefined.
function(ascsim_stub_unknown_commands path)
  _file(READ "${path}" text)
  string(REGEX MATCHALL "[A-Za-z_][A-Za-z0-9_]*[ \t]*\\(" calls "${text}")
  foreach(call IN LISTS calls)
    string(REGEX MATCH "[A-Za-z0-9_]+" name "${call}")
    if(NOT COMMAND ${name})
      ascsim_stub(${name})
    endif()
  endforeach()
endfunction()

set(language
    block break cmake_host_system_information cmake_language cmake_parse_arguments cmake_path
    cmake_policy continue else elseif endblock endforeach endfunction endif endmacro endwhile
    find_file find_library find_path find_program foreach function get_cmake_property
    get_filename_component if list macro math option return separate_arguments set string unset while)
set(replaced add_subdirectory execute_process file get_property include project set_property)
get_cmake_property(commands COMMANDS)
foreach(command IN LISTS commands)
  if(NOT command IN_LIST language AND NOT command IN_LIST replaced AND NOT command MATCHES "^ascsim_")
    ascsim_stub(${command})
  endif()
endforeach()

# CMake keeps a command that has been replaced, under its name with a leading underscore.
macro(file)
  if("${ARGV0}" MATCHES "^(GLOB|GLOB_RECURSE|READ|STRINGS|REAL_PATH|RELATIVE_PATH|TO_.*_PATH)$")
    _file(${ARGV})
  endif()
endmacro()

# Targets and tests do not exist here.
macro(set_property)
  if("${ARGV0}" MATCHES "^(GLOBAL|DIRECTORY)$")
    _set_property(${ARGV})
  endif()
endmacro()
macro(get_property)
  if("${ARGV1}" MATCHES "^(GLOBAL|DIRECTORY)$")
    _get_property(${ARGV})
  endif()
endmacro()

function(execute_process)
  cmake_parse_arguments(given "" "OUTPUT_VARIABLE;RESULT_VARIABLE" "" ${ARGV})
  if(given_OUTPUT_VARIABLE)
    set(${given_OUTPUT_VARIABLE} "${ASCSIM_UNKNOWN}" PARENT_SCOPE)
  endif()
  if(given_RESULT_VARIABLE)
    set(${given_RESULT_VARIABLE} 0 PARENT_SCOPE)
  endif()
endfunction()

macro(project name)
  set(PROJECT_NAME "${name}")
  set(PROJECT_SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  set(${name}_SOURCE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
endmacro()

# Only files are read. Modules look for compilers and the like.
macro(include name)
  get_filename_component(ascsim_path "${name}" ABSOLUTE)
  if(EXISTS "${ascsim_path}" AND NOT IS_DIRECTORY "${ascsim_path}")
    ascsim_stub_unknown_commands("${ascsim_path}")
    _include("${ascsim_path}")
    ascsim_define_recorders()
  endif()
endmacro()

macro(ascsim_enter folder)
  string(MD5 ascsim_id "${folder}")
  _get_property(ascsim_entered GLOBAL PROPERTY ascsim_${ascsim_id} SET)
  if(NOT ascsim_entered AND EXISTS "${folder}/CMakeLists.txt")
    _set_property(GLOBAL PROPERTY ascsim_${ascsim_id} ON)
    ascsim_define_recorders()
    ascsim_stub_unknown_commands("${folder}/CMakeLists.txt")
    _add_subdirectory("${folder}" ${ascsim_id})
  endif()
endmacro()

macro(add_subdirectory name)
  get_filename_component(ascsim_path "${name}" ABSOLUTE)
  _file(RELATIVE_PATH ascsim_part "${ASCSIM_PROJECT}" "${ascsim_path}")
  if(ascsim_part MATCHES "^op_(host|kernel)(/|$)")
    ascsim_enter("${ascsim_path}")
  endif()
endmacro()

set(CMAKE_SOURCE_DIR "${ASCSIM_PROJECT}")
set(PROJECT_SOURCE_DIR "${ASCSIM_PROJECT}")
if(ASCSIM_READ_TOP)
  ascsim_enter("${ASCSIM_PROJECT}")
endif()
ascsim_enter("${ASCSIM_PROJECT}/op_kernel")
ascsim_enter("${ASCSIM_PROJECT}/op_host")
