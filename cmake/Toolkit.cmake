# Lays out the private folder that stands in for the vendor's toolkit. The vendor's names exist only
# there, so installing ascsim never shadows a real CANN.

# A folder of the source tree: linked in the build folder, copied on installation.
function(ascsim_toolkit_folder source name)
  get_filename_component(parent "${ASCSIM_BUILT_TOOLKIT}/${name}" DIRECTORY)
  file(MAKE_DIRECTORY "${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${source}" "${ASCSIM_BUILT_TOOLKIT}/${name}" SYMBOLIC)
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/${source}/" DESTINATION "${ASCSIM_TOOLKIT_DIR}/${name}"
          USE_SOURCE_PERMISSIONS)
endfunction()

# Another name for something in the toolkit. `target` is relative to the link.
function(ascsim_toolkit_link name target)
  get_filename_component(parent "${name}" DIRECTORY)
  file(MAKE_DIRECTORY "${ASCSIM_BUILT_TOOLKIT}/${parent}")
  file(CREATE_LINK "${target}" "${ASCSIM_BUILT_TOOLKIT}/${name}" SYMBOLIC)
  install(FILES "${ASCSIM_BUILT_TOOLKIT}/${name}" DESTINATION "${ASCSIM_TOOLKIT_DIR}/${parent}")
endfunction()

install(TARGETS ascsim RUNTIME DESTINATION bin)
install(TARGETS ascsim_library LIBRARY DESTINATION "${ASCSIM_TOOLKIT_DIR}/lib64")

ascsim_toolkit_folder(include include)
ascsim_toolkit_folder(share share)
ascsim_toolkit_folder(cmake/ASC cmake/ASC)
foreach(program ascsim bisheng ccec)
  ascsim_toolkit_link(bin/${program} ../../../../bin/ascsim)
endforeach()
foreach(library ascendcl runtime tiling_api register platform ascendalog graph_base)
  ascsim_toolkit_link(lib64/lib${library}.so libascsim.so)
endforeach()
