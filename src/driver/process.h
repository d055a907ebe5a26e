// Running other programs.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ascsim {

using Command = std::vector<std::string>;

// The exit code, or 128 plus the signal. With `output`, stdout goes to that file.
int RunCommand(const Command& command, const std::filesystem::path& output = {});
// Replaces this process.
[[noreturn]] void ExecuteCommand(const Command& command);
// The first executable of this name on PATH, or an empty path.
std::filesystem::path FindProgram(const std::string& name);
// Quoted so that a POSIX shell reads it back as it is.
std::string ShellQuote(const std::string& text);

inline void Append(Command& command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
}

// A private directory that goes when this does.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace ascsim
