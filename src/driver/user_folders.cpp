#include "driver/user_folders.h"

#include <nettle/sha2.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cstdlib>

namespace ascsim {
namespace {

namespace fs = std::filesystem;

// Programs are run from these folders, so nobody else may be able to write there.
bool MakePrivate(const fs::path& folder, bool may_be_link) {
  std::error_code ignored;
  fs::create_directories(folder.parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  if ((may_be_link ? stat : lstat)(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid()) {
    return false;
  }
  const mode_t others = S_IRWXG | S_IRWXO;
  if ((status.st_mode & others) != 0 && chmod(folder.c_str(), status.st_mode & S_IRWXU) != 0) {
    return false;
  }
  return access(folder.c_str(), W_OK | X_OK) == 0;
}

bool AllowsPrograms(const fs::path& folder) {
  struct statvfs status {};
  return statvfs(folder.c_str(), &status) == 0 && (status.f_flag & ST_NOEXEC) == 0;
}

// Relative paths count as unset, as the XDG specification asks.
fs::path AbsoluteVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value == '/' ? value : "";
}

fs::path UserFolder(const char* variable, const char* under_home, const char* fallback_name) {
  fs::path base = AbsoluteVariable(variable);
  if (const fs::path home = AbsoluteVariable("HOME");
      base.empty() && access(home.c_str(), X_OK) == 0)
    base = home / under_home;
  if (fs::path usual = base / "ascsim";
      !base.empty() && MakePrivate(usual, true) && AllowsPrograms(usual)) {
    return usual;
  }
  const fs::path temporary = PrivateTemporaryFolder();
  const fs::path fallback = temporary / fallback_name;
  return !temporary.empty() && MakePrivate(fallback, false) ? fallback : fs::path();
}

}  // namespace

fs::path CacheFolder() { return UserFolder("XDG_CACHE_HOME", ".cache", "cache"); }
fs::path DataFolder() { return UserFolder("XDG_DATA_HOME", ".local/share", "data"); }

fs::path PrivateTemporaryFolder() {
  std::error_code missing;
  const fs::path base = fs::temp_directory_path(missing);
  const fs::path folder =
      fs::absolute(missing ? "/tmp" : base) / ("ascsim-" + std::to_string(geteuid()));
  return MakePrivate(folder, false) ? folder : fs::path();
}

std::string Sha256(std::string_view bytes) {
  sha256_ctx context{};
  sha256_init(&context);
  sha256_update(&context, bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data()));
  uint8_t digest[SHA256_DIGEST_SIZE];
  sha256_digest(&context, sizeof(digest), digest);
  constexpr char kDigits[] = "0123456789abcdef";
  std::string text;
  for (const uint8_t byte : digest) text += {kDigits[byte >> 4], kDigits[byte & 15]};
  return text;
}

}  // namespace ascsim
