#include "driver/cache.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

namespace ascsim {

namespace fs = std::filesystem;

fs::path BuildCached(Compiler& compiler) {
  const char* xdg = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  const fs::path root =
      (xdg != nullptr ? fs::path(xdg) : fs::path(home != nullptr ? home : "/tmp") / ".cache") /
      "ascsim";
  fs::create_directories(root);
  const std::string identity = compiler.Prepare();
  fs::path program = root / fmt::format("{:016x}", std::hash<std::string>()(identity));
  if (!identity.empty() && fs::exists(program)) return program;
  const std::string draft = fmt::format("{}.{}", program.string(), getpid());
  compiler.Build(draft);
  fs::rename(draft, program);
  return program;
}

}  // namespace ascsim
