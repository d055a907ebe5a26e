// Which of the host's C++ compilers builds users' code.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace ascsim {

struct HostCompiler {
  std::filesystem::path path;
  std::string version;  // All that it prints for --version.
  bool is_clang;
};

// ASCSIM_CXX, or the first C++ compiler on PATH.
HostCompiler FindHostCompiler();
// For a source that g++ cannot compile. Nothing if ASCSIM_CXX has made the choice.
std::optional<HostCompiler> FindClang();
// The error for a specialisation in a class at `place`, when FindClang gives nothing.
std::string WhyClangIsNeeded(const std::string& place);

}  // namespace ascsim
