#error "ascsim: the pointer-based C API is not supported yet"
