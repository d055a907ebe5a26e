#include "support/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

namespace ascsim {
namespace {

bool WriteAll(const std::string& path, const char* mode, std::string_view contents) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return false;
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  return std::fclose(file) == 0 && written;
}

[[noreturn]] void Fail(const char* verb, const std::string& path, int error) {
  throw std::system_error(error, std::generic_category(),
                          std::string("cannot ") + verb + " " + path);
}

}  // namespace

std::string ReadFile(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  if (!file) Fail("read", path, errno);
  std::string contents;
  char chunk[1 << 16];
  for (size_t got = 0; (got = std::fread(chunk, 1, sizeof(chunk), file.get())) != 0;)
    contents.append(chunk, got);
  if (std::ferror(file.get()) != 0) Fail("read", path, errno);
  return contents;
}

bool IsSpecialFile(const std::string& path) {
  struct stat status {};
  const bool own_stream = path.rfind("/dev/std", 0) == 0 || path.rfind("/dev/fd/", 0) == 0;
  return own_stream ||
         (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

void WriteFileAtomically(const std::string& path, std::string_view contents) {
  if (IsSpecialFile(path)) {
    if (!WriteAll(path, "abe", contents)) Fail("write", path, errno);
    return;
  }
  std::error_code no_target;
  const std::filesystem::path linked = std::filesystem::canonical(path, no_target);
  const std::string target = no_target ? path : linked.string();
  const std::string draft = target + ".tmp" + std::to_string(getpid());
  if (WriteAll(draft, "wbe", contents) && std::rename(draft.c_str(), target.c_str()) == 0) return;
  const int error = errno;
  std::remove(draft.c_str());
  Fail("write", path, error);
}

}  // namespace ascsim
