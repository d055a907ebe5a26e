// Users' text, as it is really saved.
#pragma once

#include <string>
#include <string_view>

namespace ascsim {

// Text that is UTF-8 only loses its byte order mark. Any other is taken for GBK, which Chinese
// editions of Windows save, line by line. Bytes that fit neither become U+FFFD.
std::string ToUtf8(std::string_view text);

}  // namespace ascsim
