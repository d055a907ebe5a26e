#include "driver/host_compiler.h"

#include <fmt/core.h>

#include <cstdlib>

#include "driver/process.h"
#include "driver/toolkit.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

std::string Chosen() {
  const char* name = std::getenv("ASCSIM_CXX");
  return name != nullptr ? name : "";
}

fs::path FindHostCompilerPath() {
  if (const std::string chosen = Chosen(); !chosen.empty()) {
    fs::path found = FindProgram(chosen);
    if (found.empty() || fs::equivalent(found, OwnExecutable())) {
      throw std::runtime_error(
          fmt::format("ASCSIM_CXX names {}, which is not a host C++ compiler", chosen));
    }
    return found;
  }
  for (const char* name : {"g++", "c++", "clang++"}) {
    if (fs::path found = FindProgram(name); !found.empty()) return found;
  }
  throw std::runtime_error(
      "no C++ compiler on PATH; install g++ 12 or clang 14 or newer, or set ASCSIM_CXX");
}

std::optional<HostCompiler> Identify(const fs::path& path) {
  // Its name says little: c++, or a wrapper such as ccache.
  const std::optional<std::string> version = OutputOf({path, "--version"});
  if (!version) return std::nullopt;
  return {{path, *version, version->find("clang") != std::string::npos}};
}

}  // namespace

HostCompiler FindHostCompiler() {
  const fs::path path = FindHostCompilerPath();
  if (const std::optional<HostCompiler> found = Identify(path)) return *found;
  throw std::runtime_error(path.string() +
                           " --version fails; set ASCSIM_CXX to a compiler that works");
}

std::optional<HostCompiler> FindClang() {
  constexpr int kOldest = 14;
  constexpr int kNewest = 30;
  if (!Chosen().empty()) return std::nullopt;
  fs::path path = FindProgram("clang++");
  for (int major = kNewest; path.empty() && major >= kOldest; --major)
    path = FindProgram(fmt::format("clang++-{}", major));
  return path.empty() ? std::nullopt : Identify(path);
}

std::string WhyClangIsNeeded(const std::string& place) {
  return fmt::format(
      "{}: error: this source specialises a template inside a class, which needs clang; {}", place,
      Chosen().empty() ? "install it, as with `apt install clang', and ascsim will use it"
                       : "unset ASCSIM_CXX, or set it to clang++");
}

}  // namespace ascsim
