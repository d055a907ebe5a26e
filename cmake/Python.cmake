# The toolkit's Python packages, where CANN has its own. `ascsim env` puts them on PYTHONPATH.

set(packages "${ASCSIM_TOOLKIT_DIR}/python/site-packages")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${packages}")

# A package is linked in the build folder, and copied on installation. Its metadata comes from the
# files in python/metadata/NAME.
function(ascsim_python_package name version)
  set(source "${PROJECT_SOURCE_DIR}/python/${name}")
  file(CREATE_LINK "${source}" "${PROJECT_BINARY_DIR}/${packages}/${name}" SYMBOLIC)
  set(metadata "${PROJECT_BINARY_DIR}/${packages}/${name}-${version}.dist-info")
  file(GLOB files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/python/metadata/${name}/*")
  foreach(file IN LISTS files)
    get_filename_component(file_name "${file}" NAME)
    configure_file("${file}" "${metadata}/${file_name}" @ONLY)
  endforeach()
  install(DIRECTORY "${source}" "${metadata}" DESTINATION "${packages}" PATTERN __pycache__ EXCLUDE)
endfunction()

ascsim_python_package(ascsim "${PROJECT_VERSION}")
ascsim_python_package(torch_npu "2.0.0+ascsim")
