#include "driver/doctor.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>

#include "driver/compiler.h"
#include "driver/toolkit.h"
#include "driver/user_folders.h"
#include "support/files.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

constexpr const char* kUseToolkit = "for projects written for CANN, run: eval \"$(ascsim env)\"";

// Something that only some projects need is a warning.
struct Problem {
  bool fatal;
  std::string what;
  std::string fix;
};

std::string FirstLine(const std::string& text) { return text.substr(0, text.find('\n')); }

std::string CheckToolkit() {
  if (!IsSimulatedToolkit(ToolkitRoot()))
    throw Problem{true, "lib64/libascsim.so is missing", "install ascsim again"};
  return ToolkitRoot();
}

std::string CheckCompiler() {
  constexpr int kOldestGcc = 12;
  constexpr int kOldestClang = 14;
  const HostCompiler compiler = FindHostCompiler();
  int major = 0;
  std::sscanf(OutputOf({compiler.path, "-dumpversion"}).value_or("").c_str(), "%d", &major);
  if (major < (compiler.is_clang ? kOldestClang : kOldestGcc)) {
    throw Problem{false, FirstLine(compiler.version) + " is older than those tested",
                  "install g++ 12 or clang 14 or newer, and name it in ASCSIM_CXX"};
  }
  return FirstLine(compiler.version);
}

std::string CheckCache() {
  const fs::path folder = CacheFolder();
  if (folder.empty()) throw Problem{true, "no writable folder", "set XDG_CACHE_HOME to one"};
  return folder;
}

std::string CheckKernel() {
  const TemporaryDirectory scratch;
  const std::string program = scratch.path() / "probe";
  try {
    Compiler compiler(CompileOptions::Parse({ToolkitRoot() / "share" / "doctor" / "probe.asc"}));
    compiler.Prepare();
    compiler.Build(program);
  } catch (const CompilerFailure&) {
    throw Problem{true, "a small kernel does not compile",
                  "see the compiler's errors above; g++ or libstdc++-dev may be missing"};
  }
  // The probe is built for the default chip, and its report is of no use to anyone.
  if (RunCommand({"env", "-u", "ASCSIM_SOC", "-u", "ASCSIM_REPORT", program}) != 0) {
    throw Problem{true, "a small kernel compiles but does not run",
                  "see the message above; look at ASCSIM_* variables and LD_LIBRARY_PATH"};
  }
  return "a small kernel compiles, runs and adds correctly";
}

std::string CheckChip() {
  const char* chosen = std::getenv("ASCSIM_SOC");
  if (chosen == nullptr || *chosen == '\0') return AllChips().front().name;
  if (const Chip* chip = FindChip(chosen)) return fmt::format("{}, from ASCSIM_SOC", chip->name);
  throw Problem{true, fmt::format("ASCSIM_SOC names the unknown chip {}", chosen),
                "unset it, or choose one of " + ChipNames()};
}

std::string CheckCMake() {
  std::string version = FirstLine(OutputOf({"cmake", "--version"}).value_or(""));
  std::pair<int, int> number;
  std::sscanf(version.c_str(), "cmake version %d.%d", &number.first, &number.second);
  if (number < std::pair(3, 16)) {
    throw Problem{false, version.empty() ? "not found" : version + " is too old",
                  "for CMake projects, install cmake 3.16 or newer"};
  }
  if (FindProgram("make").empty() && FindProgram("ninja").empty())
    throw Problem{false, "found neither make nor ninja", "for CMake projects, install make"};
  return version;
}

std::string CheckPython() {
  const auto numpy_of = [](const char* python) {
    return OutputOf({python, "-c", "import numpy; print(numpy.__version__)"});
  };
  if (const auto version = numpy_of("python3")) return "NumPy " + FirstLine(*version);
  throw Problem{false, "the python3 on PATH has no NumPy, which projects' scripts use",
                numpy_of("/usr/bin/python3") ? "/usr/bin/python3 has it: put /usr/bin first on PATH"
                                             : "install python3-numpy"};
}

std::string CheckEnvironment() {
  const char* home = std::getenv("ASCEND_HOME_PATH");
  if (home == nullptr || *home == '\0')
    throw Problem{false, "ASCEND_HOME_PATH is not set", kUseToolkit};
  const auto is_ours = [](const fs::path& compiler) {
    std::error_code missing;
    return fs::equivalent(compiler, OwnExecutable(), missing);
  };
  for (const char* name : {"ASCEND_HOME_PATH", "ASCEND_INSTALL_PATH"}) {
    const char* root = std::getenv(name);
    if (root != nullptr && !is_ours(fs::path(root) / "bin" / "bisheng"))
      throw Problem{false, fmt::format("{} names another toolkit, {}", name, root), kUseToolkit};
  }
  if (!is_ours(FindProgram("bisheng")))
    throw Problem{false, "the bisheng on PATH is missing, or another toolkit's", kUseToolkit};
  return home;
}

}  // namespace

bool RunDoctor() {
  bool healthy = true;
  struct NamedCheck {
    const char* name;
    std::string (*run)();
  };
  const NamedCheck checks[] = {{"toolkit", CheckToolkit}, {"compiler", CheckCompiler},
                               {"cache", CheckCache},     {"chip", CheckChip},
                               {"kernel", CheckKernel},   {"cmake", CheckCMake},
                               {"python", CheckPython},   {"environment", CheckEnvironment}};
  for (const auto& [name, check] : checks) {
    const auto print = [name = name](const char* verdict, const std::string& text) {
      fmt::print("{:<8} {:<12} {}\n", verdict, name, text);
      std::fflush(stdout);
    };
    try {
      print("ok", check());
    } catch (const Problem& problem) {
      print(problem.fatal ? "error" : "warning", problem.what + "\n  fix: " + problem.fix);
      healthy = healthy && !problem.fatal;
    } catch (const std::exception& error) {
      print("error", error.what());
      healthy = false;
    }
  }
  return healthy;
}

}  // namespace ascsim
