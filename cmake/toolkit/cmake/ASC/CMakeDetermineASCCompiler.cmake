if(NOT CMAKE_ASC_COMPILER)
  set(CMAKE_ASC_COMPILER "${ASCSIM_TOOLKIT_ROOT}/bin/bisheng" CACHE FILEPATH "The Ascend C compiler")
endif()
if(NOT CMAKE_ASC_SOURCE_FILE_EXTENSIONS)
  set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc)
endif()
set(CMAKE_ASC_COMPILER_ENV_VAR ASC)
# A project with no other language still needs an archiver for its static libraries.
find_program(CMAKE_AR ar)
find_program(CMAKE_RANLIB ranlib)
configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in"
               "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY)
