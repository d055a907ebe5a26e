# What is installed beside the toolkit, and the .deb and the tarball that `cpack` makes of it all.

install(DIRECTORY examples ops DESTINATION share/ascsim OPTIONAL USE_SOURCE_PERMISSIONS
        PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN "*.bin" EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/ascsim)
install(FILES README.md README.zh.md LICENSE DESTINATION share/doc/ascsim OPTIONAL)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs and checks Ascend C kernels on an ordinary CPU")
set(CPACK_PACKAGE_DESCRIPTION
    "Compiles unchanged Ascend C, runs it on simulated cores, reports what would\ngo wrong on the chip, and predicts its time.")
set(CPACK_PACKAGE_CONTACT "The ascsim authors")
set(CPACK_PACKAGE_FILE_NAME "ascsim-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:12) | clang (>= 1:14), binutils")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, make, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang, gdb")
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/DebianPython.cmake")
include(CPack)
