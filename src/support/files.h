// Whole-file reads and writes. Failures throw std::system_error, with the path in the message.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ascsim {

std::string ReadFile(const std::string& path);
// Readers see the old contents or the new, never a part. Special files are written in place.
void WriteFileAtomically(const std::string& path, std::string_view contents);
// Paths and contents.
using FileSet = std::vector<std::pair<std::string, std::string>>;
// Writes drafts of all before it replaces any, so a full disk leaves every old file as it was.
void WriteFilesTogether(const FileSet& files);
// Throws unless the path is free, or holds an empty file or one with `mark` in it. The mark is text
// that ascsim puts in every file of that kind.
void RequireOwnFile(const std::string& path, std::string_view mark);
// Whether the path names a pipe, a device or anything else that exists but is no regular file.
bool IsSpecialFile(const std::string& path);

}  // namespace ascsim
