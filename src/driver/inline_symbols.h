// The device compiler inlines device code, so two kernel files may each have their own KernelAdd.
// A host linker would keep one file's member functions and constants, and run them for both.
#pragma once

#include <string>

namespace ascsim {

// Makes an ELF object use its own inline functions and constants, except the standard library's.
// Other objects can still use them, and variables stay shared. Any other file is left as it is.
void KeepOwnInlineSymbols(const std::string& object_file);

}  // namespace ascsim
