#pragma once

#include <set>
#include <string>
#include <string_view>

#include "driver/rewrite/source.h"

namespace ascsim {

// The names that data members may have, in the structs that `text` names and in those that these
// name in turn. Scopes are ignored, so there may be more names than members.
std::set<std::string> PossibleMembers(const Source& source, std::string_view text);

}  // namespace ascsim
