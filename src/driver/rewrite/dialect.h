// The device compiler is a clang, and some sources use what only clang accepts.
#pragma once

#include <string>
#include <string_view>

namespace ascsim {

// The "file:line" of the first `template <>` inside a class, which g++ refuses. Empty for none.
std::string FindSpecializationInClass(std::string_view preprocessed);

}  // namespace ascsim
