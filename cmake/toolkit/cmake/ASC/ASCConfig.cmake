# find_package(ASC) comes before project(), and makes the language ASC known to it.
include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")
if(_ascsim_language_known)
  return()
endif()
set(_ascsim_language_known TRUE)
list(APPEND CMAKE_MODULE_PATH "${ASCSIM_TOOLKIT_ROOT}/cmake/ASC")

if(NOT ASCEND_CANN_PACKAGE_PATH)
  set(ASCEND_CANN_PACKAGE_PATH "$ENV{ASCEND_HOME_PATH}")
endif()
if(SOC_VERSION)
  ascsim_target_macros("${SOC_VERSION}" _ascsim_macros)
  if(_ascsim_macros MATCHES "__NPU_ARCH__=([0-9]+)")
    set(CCE_AICORE_ARCH "dav-${CMAKE_MATCH_1}")
  endif()
endif()

# ACL is linked without being named, also into programs that a C++ compiler links. A project's
# exported targets do not mention it, so they hold no path of the machine that built them.
include_directories(SYSTEM "$<$<NOT:$<COMPILE_LANGUAGE:ASC>>:${ASCSIM_TOOLKIT_ROOT}/include>")
link_directories("${ASCSIM_TOOLKIT_ROOT}/lib64")
link_libraries("$<BUILD_INTERFACE:${ASCSIM_TOOLKIT_ROOT}/lib64/libascsim.so>")

include("${ASCSIM_TOOLKIT_ROOT}/cmake/ASC/npu_op.cmake")
