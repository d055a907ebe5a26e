// Where ascsim's own files are. Everything is found relative to the running program, so an
// installed tree can be moved.
#pragma once

#include <filesystem>

namespace ascsim {

std::filesystem::path OwnExecutable();
// The private folder that stands in for the vendor's toolkit: include, lib64, bin, cmake.
std::filesystem::path ToolkitRoot();

}  // namespace ascsim
