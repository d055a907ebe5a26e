#include "utils/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstring>
#include <utility>

#include "custom_ops/types.h"

namespace custom_ops {
namespace {

[[noreturn]] void Fail(const std::string& path, const char* action) {
  const char* cause = std::strerror(errno);
  throw Error(path + ": cannot " + action + ": " + cause);
}

std::string FolderOf(const std::string& path) { return path.substr(0, path.rfind('/') + 1); }

// Also where the last link points at a file that does not exist yet.
std::string FollowLinks(std::string path) {
  char link[PATH_MAX];
  for (ssize_t length; (length = readlink(path.c_str(), link, sizeof link)) > 0;) {
    path = (link[0] == '/' ? "" : FolderOf(path)).append(link, length);
  }
  return path;
}

std::atomic<const char*> unfinished_path{nullptr};

void RemoveUnfinishedAndDie(int signal) {
  if (const char* path = unfinished_path) unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void RemoveOnInterrupt(const char* path) {
  unfinished_path = path;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    if (std::signal(signal, RemoveUnfinishedAndDie) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

mode_t DefaultMode() {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

}  // namespace

bool IsSameFile(const std::string& a, const std::string& b) {
  struct stat first {};
  struct stat second {};
  return stat(a.c_str(), &first) == 0 && stat(b.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

InputFile::InputFile(std::string path) : path_(std::move(path)) {
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0) Fail(path_, "read");
  if (S_ISDIR(status.st_mode)) throw Error(path_ + ": cannot read: it is a directory");
  if (!S_ISREG(status.st_mode)) throw Error(path_ + ": cannot read: it is not a regular file");
  size_ = status.st_size;
  descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor_ < 0) Fail(path_, "read");
}

InputFile::~InputFile() { close(descriptor_); }

void InputFile::Read(uint64_t offset, char* to, uint64_t bytes) const {
  for (uint64_t done = 0; done < bytes;) {
    const ssize_t count = pread(descriptor_, to + done, bytes - done, offset + done);
    if (count == 0) throw Error(path_ + ": truncated while it was being read");
    if (count < 0 && errno != EINTR) Fail(path_, "read");
    if (count > 0) done += count;
  }
}

std::string InputFile::ReadStart(uint64_t most_bytes) const {
  std::string start(std::min(size_, most_bytes), '\0');
  Read(0, start.data(), start.size());
  return start;
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file sizes is then an error like any other.
  struct stat status {};
  const bool exists = stat(path_.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) Fail(path_, "write");
  // The shell may have opened a file as standard output in order to append to it.
  const bool is_stdout = IsSameFile(path_, "/dev/stdout");
  if (is_stdout || (exists && !S_ISREG(status.st_mode))) {
    descriptor_ = is_stdout ? dup(STDOUT_FILENO) : open(path_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) Fail(path_, "write");
    return;
  }
  if (exists && access(path_.c_str(), W_OK) != 0) Fail(path_, "write");
  target_ = FollowLinks(path_);
  temporary_ = FolderOf(target_) + ".unfinished-XXXXXX";
  descriptor_ = mkstemp(temporary_.data());
  if (descriptor_ < 0) Fail(path_, "write");
  RemoveOnInterrupt(temporary_.c_str());
  // Some file systems have no modes, which is no reason to fail.
  static_cast<void>(fchmod(descriptor_, exists ? status.st_mode & 0777 : DefaultMode()));
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (const char* path = unfinished_path.exchange(nullptr)) unlink(path);
}

void OutputFile::Write(const char* from, uint64_t bytes) {
  for (uint64_t done = 0; done < bytes;) {
    const ssize_t count = write(descriptor_, from + done, bytes - done);
    if (count < 0 && errno != EINTR) Fail(path_, "write");
    if (count > 0) done += count;
  }
}

void OutputFile::Commit() {
  // A network file system may report a full disk only now.
  if (close(std::exchange(descriptor_, -1)) != 0) Fail(path_, "write");
  if (!is_stream() && rename(temporary_.c_str(), target_.c_str()) != 0) Fail(path_, "write");
  unfinished_path = nullptr;
}

}  // namespace custom_ops
