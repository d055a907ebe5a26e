#include "driver/cache.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include "driver/user_folders.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kDefaultLimitMib = 512;

uint64_t LimitBytes() {
  uint32_t mib = kDefaultLimitMib;
  if (const char* text = std::getenv("ASCSIM_CACHE_MIB"); text != nullptr && *text != '\0') {
    const char* end = text + std::strlen(text);
    const auto [stop, error] = std::from_chars(text, end, mib);
    if (stop != end || error != std::errc())
      throw UsageError(fmt::format("ASCSIM_CACHE_MIB='{}': expected a number from 0", text));
  }
  return uint64_t{mib} << 20;
}

// Marks the entry as just used. An empty file is what a power cut leaves.
bool Reuse(const fs::path& program) {
  struct stat status {};
  return utimensat(AT_FDCWD, program.c_str(), nullptr, 0) == 0 &&
         stat(program.c_str(), &status) == 0 && status.st_size > 0;
}

// Removes the least recently used entries. Other runs may be doing the same.
void Trim(const fs::path& folder, uint64_t limit) {
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, gone)) {
    if (entry.is_regular_file(gone)) entries.emplace_back(entry.last_write_time(gone), entry);
  }
  std::sort(entries.rbegin(), entries.rend());
  // Another run may be about to start a program that it has just found here.
  const auto in_use_since = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  uint64_t total = 0;
  for (const auto& entry : entries) {
    const uint64_t bytes = fs::file_size(entry.second, gone);
    if (gone) continue;
    total += bytes;
    if (total > limit && fs::last_write_time(entry.second, gone) < in_use_since)
      fs::remove(entry.second, gone);
  }
}

}  // namespace

fs::path BuildCached(Compiler& compiler) {
  const uint64_t limit = LimitBytes();
  const fs::path cache = CacheFolder();
  if (cache.empty())
    throw std::runtime_error("found no folder to keep programs in; set XDG_CACHE_HOME to one");
  const fs::path folder = cache / "programs";
  fs::create_directories(folder);
  fs::path program = folder / Sha256(compiler.Prepare());
  if (Reuse(program)) return program;
  const TemporaryDirectory draft(folder);
  compiler.Build(draft.path() / "program");
  fs::rename(draft.path() / "program", program);
  Trim(folder, limit);
  return program;
}

}  // namespace ascsim
