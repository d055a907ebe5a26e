#error "ascsim: the Tensor API is not supported yet"
