# cpack runs this on the staged tree. It lets Debian's Python import ascsim from the .deb without
# `ascsim env`. The toolkit's other packages have the vendor's names, so they stay private.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(public "${CPACK_TEMPORARY_DIRECTORY}/usr/lib/python3/dist-packages")
file(MAKE_DIRECTORY "${public}")
foreach(name ascsim "ascsim-${CPACK_PACKAGE_VERSION}.dist-info")
  file(CREATE_LINK "../../ascsim/toolkit/python/site-packages/${name}" "${public}/${name}" SYMBOLIC)
endforeach()
