# A script that writes to OUTPUT the definition of HeadersId(): a digest of the headers in FOLDER.
# It leaves out comments and spacing, so that only a change of code makes users rebuild.
file(GLOB_RECURSE headers RELATIVE "${FOLDER}" "${FOLDER}/*.h" "${FOLDER}/*.def")
list(SORT headers)
set(digest "")
foreach(header IN LISTS headers)
  file(READ "${FOLDER}/${header}" text)
  string(REGEX REPLACE "//[^\n]*" "" text "${text}")
  string(REGEX REPLACE "[ \r\n]+" " " text "${text}")
  string(SHA256 digest "${digest} ${header} ${text}")
endforeach()
string(SUBSTRING "${digest}" 0 16 digest)
file(WRITE "${OUTPUT}" "#include \"support/headers_id.h\"\n"
                       "uint64_t ascsim::HeadersId() { return 0x${digest}U; }\n")
