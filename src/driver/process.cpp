#include "driver/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <future>
#include <mutex>
#include <sstream>
#include <system_error>
#include <thread>

#include "driver/user_folders.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

std::vector<char*> ArgumentVector(const Command& command) {
  std::vector<char*> arguments;
  for (const std::string& argument : command)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);
  return arguments;
}

[[noreturn]] void FailToRun(const Command& command, int error) {
  throw std::system_error(error, std::generic_category(), "cannot run " + command.front());
}

constexpr int kStopSignals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
constexpr std::string_view kScratchPrefix = "ascsim-scratch-";

std::atomic<int> pending_signal = 0;
// A terminal's Ctrl-C reaches children too, and a second one would cut their last words short.
std::atomic<bool> children_know = false;

// Counts the live temporary directories. While there are any, stop signals are only noted.
void DeferSignals(int change) {
  static std::mutex mutex;
  static int holders = 0;
  static struct sigaction earlier[std::size(kStopSignals)];
  const std::lock_guard lock(mutex);
  const bool first = holders == 0;
  holders += change;
  if (!first && holders != 0) return;
  struct sigaction note {};
  note.sa_flags = SA_SIGINFO;
  note.sa_sigaction = [](int signal, siginfo_t* origin, void* /*context*/) {
    children_know = signal == SIGINT && origin->si_code == SI_KERNEL;
    pending_signal = signal;
  };
  for (size_t i = 0; i < std::size(kStopSignals); ++i) {
    if (first) sigaction(kStopSignals[i], nullptr, &earlier[i]);
    if (earlier[i].sa_handler != SIG_IGN)
      sigaction(kStopSignals[i], first ? &note : &earlier[i], nullptr);
  }
  if (!first && pending_signal != 0) raise(pending_signal.exchange(0));
}

// The descriptor that holds the lock, or -1 if another process does.
int LockDirectory(const fs::path& directory) {
  const int descriptor = open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0) return descriptor;
  close(descriptor);
  return -1;
}

void RemoveAbandoned(const fs::path& parent) {
  // A directory exists for a moment before its owner locks it.
  const auto settled = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  std::error_code gone;
  for (const fs::path& entry : fs::directory_iterator(parent, gone)) {
    if (entry.filename().string().rfind(kScratchPrefix, 0) != 0 ||
        fs::last_write_time(entry, gone) > settled) {
      continue;
    }
    if (const int lock = LockDirectory(entry); lock >= 0) {
      fs::remove_all(entry, gone);
      close(lock);
    }
  }
}

// Gives the child's id, or the negated error. `redirect` adds file actions.
template <typename Redirect>
pid_t Spawn(const Command& command, Redirect redirect) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  redirect(&actions);
  pid_t child = 0;
  const int error = posix_spawnp(&child, command.front().c_str(), &actions, nullptr,
                                 ArgumentVector(command).data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error == 0 ? child : -error;
}

// Passes on the signals that ask to stop, and gives the child's raw status.
int WaitForEnd(const Command& command, pid_t child) {
  // One that came before the child existed has not reached it.
  if (pending_signal != 0) kill(child, pending_signal);
  int status = 0;
  while (waitpid(child, &status, 0) != child) {
    if (errno != EINTR) FailToRun(command, errno);
    if (pending_signal != 0 && !children_know) kill(child, pending_signal);
  }
  return status;
}

int ExitCodeOf(int status) {
  if (pending_signal != 0) throw Interruption{pending_signal};
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

int RunCommand(const Command& command, const fs::path& output, const fs::path& errors) {
  const pid_t child = Spawn(command, [&](posix_spawn_file_actions_t* actions) {
    const auto redirect = [&](int stream, const fs::path& file) {
      if (file.empty()) return;
      posix_spawn_file_actions_addopen(actions, stream, file.c_str(), O_WRONLY | O_CREAT | O_TRUNC,
                                       0666);
    };
    redirect(STDOUT_FILENO, output);
    redirect(STDERR_FILENO, errors);
  });
  if (child < 0) FailToRun(command, -child);
  return ExitCodeOf(WaitForEnd(command, child));
}

void RunInterruptibly(std::function<void()> work) {
  std::packaged_task<void()> task(std::move(work));
  std::future<void> done = task.get_future();
  std::thread(std::move(task)).detach();
  for (bool ready = false; !ready;) {
    ready = done.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
    if (pending_signal != 0) throw Interruption{pending_signal};
  }
  done.get();
}

Transcript RunQuietly(const Command& command) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) FailToRun(command, errno);
  const pid_t child = Spawn(command, [&](posix_spawn_file_actions_t* actions) {
    posix_spawn_file_actions_adddup2(actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(actions, ends[1], STDERR_FILENO);
  });
  close(ends[1]);
  std::string output;
  char chunk[4096];
  for (ssize_t got = 0; (got = read(ends[0], chunk, sizeof(chunk))) > 0;) output.append(chunk, got);
  close(ends[0]);
  constexpr int kNotFound = 127;
  return {child < 0 ? kNotFound : ExitCodeOf(WaitForEnd(command, child)), output};
}

std::optional<std::string> OutputOf(const Command& command) {
  Transcript transcript = RunQuietly(command);
  if (transcript.status != 0) return std::nullopt;
  return std::move(transcript.output);
}

void ExecuteCommand(const Command& command) {
  execvp(command.front().c_str(), ArgumentVector(command).data());
  FailToRun(command, errno);
}

fs::path FindProgram(const std::string& name) {
  if (name.find('/') != std::string::npos) return access(name.c_str(), X_OK) == 0 ? name : "";
  const char* path = std::getenv("PATH");
  std::istringstream directories(path != nullptr ? path : "/usr/bin:/bin");
  for (std::string directory; std::getline(directories, directory, ':');) {
    fs::path candidate = fs::path(directory.empty() ? "." : directory) / name;
    if (access(candidate.c_str(), X_OK) == 0 && !is_directory(candidate)) return candidate;
  }
  return {};
}

std::string ShellQuote(const std::string& text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string Literal(const std::string& text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    const bool plain = c >= ' ' && c != '"' && c != '\\';
    literal += plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return literal + '"';
}

TemporaryDirectory::TemporaryDirectory() : TemporaryDirectory(PrivateTemporaryFolder()) {}

TemporaryDirectory::TemporaryDirectory(const fs::path& parent) {
  if (!parent.empty()) RemoveAbandoned(parent);
  std::string pattern = (parent.empty() ? fs::temp_directory_path() : parent) / kScratchPrefix;
  pattern += "XXXXXX";
  DeferSignals(+1);
  if (mkdtemp(pattern.data()) == nullptr) {
    const int error = errno;
    DeferSignals(-1);
    throw std::system_error(error, std::generic_category(), "cannot create " + pattern);
  }
  path_ = pattern;
  lock_ = LockDirectory(path_);
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  if (lock_ >= 0) close(lock_);
  DeferSignals(-1);
}

}  // namespace ascsim
