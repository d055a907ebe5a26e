#include "support/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <list>
#include <memory>
#include <stdexcept>
#include <system_error>

namespace ascsim {
namespace {

bool WriteAndClose(std::FILE* file, std::string_view contents) {
  if (file == nullptr) return false;
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  return std::fclose(file) == 0 && written;
}

[[noreturn]] void Fail(const char* verb, const std::string& path, int error) {
  throw std::system_error(error, std::generic_category(),
                          std::string("cannot ") + verb + " " + path);
}

// A file's next contents, beside it. They go again unless they are put in its place.
class Draft {
 public:
  Draft(std::string path, std::string_view contents) : path_(std::move(path)) {
    std::error_code no_target;
    const std::filesystem::path linked = std::filesystem::canonical(path_, no_target);
    target_ = no_target ? path_ : linked.string();
    if (!no_target && is_directory(linked)) Fail("write", path_, EISDIR);
    std::FILE* file = nullptr;
    for (int number = getpid(); file == nullptr; ++number) {
      draft_ = target_ + ".tmp" + std::to_string(number);
      file = std::fopen(draft_.c_str(), "wbxe");
      if (file == nullptr && errno != EEXIST) Fail("write", path_, errno);
    }
    if (WriteAndClose(file, contents)) return;
    const int error = errno;
    std::remove(draft_.c_str());
    Fail("write", path_, error);
  }
  ~Draft() {
    if (!draft_.empty()) std::remove(draft_.c_str());
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  void Commit() {
    if (std::rename(draft_.c_str(), target_.c_str()) != 0) Fail("write", path_, errno);
    draft_.clear();
  }

 private:
  std::string path_;
  std::string target_;  // Where a link leads.
  std::string draft_;
};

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
  if (!IsSpecialFile(path)) return Draft(path, contents).Commit();
  if (!WriteAndClose(std::fopen(path.c_str(), "abe"), contents)) Fail("write", path, errno);
}

void WriteFilesTogether(const FileSet& files) {
  std::list<Draft> drafts;
  for (const auto& [path, contents] : files) drafts.emplace_back(path, contents);
  for (Draft& draft : drafts) draft.Commit();
}

void RequireOwnFile(const std::string& path, std::string_view mark) {
  if (access(path.c_str(), F_OK) != 0) return;
  if (!IsSpecialFile(path)) {
    const std::string contents = ReadFile(path);
    if (contents.empty() || contents.find(mark) != std::string::npos) return;
  }
  throw std::runtime_error(path + " was not written by ascsim, and would be lost; move it away, " +
                           "or choose another place for the output");
}

}  // namespace ascsim
