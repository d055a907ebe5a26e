#include "driver/toolkit.h"

#include <fmt/core.h>
#include <unistd.h>

#include <stdexcept>

#include "driver/process.h"
#include "driver/user_folders.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

// Several shells may do this at once, so a link is replaced in one step.
void KeepLinked(const fs::path& link, const fs::path& target) {
  std::error_code absent;
  if (fs::read_symlink(link, absent) == target) return;
  const fs::path draft = fmt::format("{}.{}", link.string(), getpid());
  fs::remove(draft);
  fs::create_symlink(target, draft);
  fs::rename(draft, link);
}

}  // namespace

fs::path OwnExecutable() { return fs::canonical("/proc/self/exe"); }

fs::path ToolkitRoot() {
  fs::path root = OwnExecutable().parent_path().parent_path() / ASCSIM_TOOLKIT_DIR;
  if (!exists(root / "include" / "kernel_operator.h")) {
    throw std::runtime_error("the toolkit folder " + root.string() +
                             " is missing; move bin and lib together, or install again");
  }
  return root;
}

fs::path OperatorRoot() {
  const fs::path data = DataFolder();
  if (data.empty())
    throw std::runtime_error("found no folder to keep operators in; set XDG_DATA_HOME to one");
  fs::create_directories(data / "opp" / "vendors");
  return data / "opp";
}

fs::path UserToolkitRoot() {
  fs::path shared = ToolkitRoot();
  const fs::path data = DataFolder();
  if (data.empty()) return shared;
  constexpr size_t kNameLength = 8;
  fs::path root = data / "toolkits" / Sha256(shared.string()).substr(0, kNameLength) / "latest";
  fs::create_directories(root);
  for (const fs::path& entry : fs::directory_iterator(shared)) {
    KeepLinked(root / entry.filename(), entry.filename() == "opp" ? OperatorRoot() : entry);
  }
  KeepLinked(root / "opp" / "version.info", shared / "version.info");
  KeepLinked(root.parent_path() / "set_env.sh", shared / "set_env.sh");
  return root;
}

bool IsSimulatedToolkit(const fs::path& root) {
  std::error_code ignored;
  return exists(root / "lib64" / "libascsim.so", ignored);
}

std::string PrependLine(const char* variable, const std::string& folders) {
  return fmt::format(
      "case \"${{{0}-}}:\" in {1}:*) ;; *) export {0}={1}\"${{{0}:+:${0}}}\" ;; esac;\n", variable,
      ShellQuote(folders));
}

std::string EnvironmentScript() {
  const fs::path root = UserToolkitRoot();
  std::string script;
  // Each line ends in a semicolon, so that an eval without quotes works too.
  const auto set = [&](const char* name, const fs::path& value) {
    script += fmt::format("export {}={};\n", name, ShellQuote(value));
  };
  for (const char* name :
       {"ASCEND_HOME_PATH", "ASCEND_HOME", "ASCEND_HOME_DIR", "ASCEND_TOOLKIT_HOME",
        "ASCEND_INSTALL_PATH", "ASCEND_CANN_PACKAGE_PATH", "ASCEND_AICPU_PATH", "DDK_PATH"}) {
    set(name, root);
  }
  set("ASCEND_OPP_PATH", root / "opp");
  set("NPU_HOST_LIB", root / "lib64");
  script += PrependLine("PATH", root / "bin");
  script +=
      PrependLine("LD_LIBRARY_PATH",
                  fmt::format("{0}/lib64:{0}/opp/vendors/customize/op_api/lib", root.string()));
  script += PrependLine("CMAKE_PREFIX_PATH", root / "cmake");
  script += PrependLine("PYTHONPATH", root / "python" / "site-packages");
  return script;
}

}  // namespace ascsim
