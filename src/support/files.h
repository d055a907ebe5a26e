// Whole-file reads and writes. Failures throw std::system_error, with the path in the message.
#pragma once

#include <string>
#include <string_view>

namespace ascsim {

std::string ReadFile(const std::string& path);
// Readers see the old contents or the new, never a part. Special files are written in place.
void WriteFileAtomically(const std::string& path, std::string_view contents);
// Whether the path names a pipe, a device or anything else that exists but is no regular file.
bool IsSpecialFile(const std::string& path);

}  // namespace ascsim
