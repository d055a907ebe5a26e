// Any bytes would pass for raw elements, so the files that people give by mistake are recognised.
#pragma once

#include <string_view>

namespace custom_ops {

// `start` is the beginning of a file. Gives, say, "a gzip archive", or null.
const char* ContainerFormat(std::string_view start);

// A guess, which raw elements can fool.
bool LooksLikeText(std::string_view start);

}  // namespace custom_ops
