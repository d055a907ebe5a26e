// Running other programs.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace ascsim {

using Command = std::vector<std::string>;

// RunCommand throws this after a signal that asks to stop, so that temporary directories go.
struct Interruption {
  int signal;
};

// The exit code, or 128 plus the signal. stdout and stderr go to the files, where those are given.
int RunCommand(const Command& command, const std::filesystem::path& output = {},
               const std::filesystem::path& errors = {});
// Runs `work` on a thread, and throws Interruption as soon as a signal asks to stop. The thread
// then runs on until the process ends, so `work` must own all that it uses.
void RunInterruptibly(std::function<void()> work);

struct Transcript {
  int status;
  std::string output;  // Both stdout and stderr.
};
// Gives status 127 if the program does not exist.
Transcript RunQuietly(const Command& command);
// All that the program prints, or nothing if it fails or does not exist.
std::optional<std::string> OutputOf(const Command& command);
// Replaces this process.
[[noreturn]] void ExecuteCommand(const Command& command);
// The first executable of this name on PATH, or an empty path.
std::filesystem::path FindProgram(const std::string& name);
// Quoted so that a POSIX shell reads it back as it is.
std::string ShellQuote(const std::string& text);
// The text as a C++ string literal.
std::string Literal(const std::string& text);

inline void Append(Command& command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
}

// A private directory that goes when this does. A signal that asks the process to stop takes effect
// once the last one has gone. What a killed process leaves, a later one removes.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  explicit TemporaryDirectory(const std::filesystem::path& parent);
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  int lock_ = -1;  // Tells other processes that the owner is alive.
};

}  // namespace ascsim
