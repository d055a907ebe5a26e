#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <memory>

#include "driver/clangd.h"
#include "driver/commands/commands.h"
#include "driver/compile_options.h"
#include "driver/toolkit.h"
#include "support/files.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

// The operator's name in both spellings. The templates always add a prefix or a suffix to it, so a
// keyword such as "and" or a library function such as "exp" is a good name too.
struct OperatorName {
  std::string snake;
  std::string camel;
};

struct Starter {
  std::vector<const char*> folders;  // Of share/new. The project has the files of all.
  const char* contents;
  std::vector<const char*> steps;  // That build and test it.
  const char* headers = "include";
};

const std::map<std::string, Starter>& Starters() {
  constexpr const char* kAdd = "kernel/my_op_kernel.asc, computes z = x + y";
  constexpr const char* kCmake = "cmake -B build && cmake --build build";
  constexpr const char* kPytest = "python3 -m pytest";
  static const std::map<std::string, Starter> starters = {
      {"program", {{"add_kernel", "program"}, kAdd, {kCmake, "./test.sh"}}},
      {"python", {{"python"}, "my_op_kernel.asc, computes each row's softmax", {kPytest}}},
      {"torch", {{"add_kernel", "torch"}, kAdd, {kCmake, kPytest}}},
      {"aclnn",
       {{"aclnn"},
        "op_kernel/my_op_custom.cpp, computes y = x * scale",
        {"ascsim op build . -o build", "./test.sh"},
        "build/include"}}};
  return starters;
}

constexpr std::string_view kSnakePlaceholder = "my_op";
constexpr std::string_view kCamelPlaceholder = "MyOp";
constexpr size_t kLongestName = 64;

bool IsNameCharacter(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; }

// "leaky_relu", "leaky-relu" and "LeakyRelu" all name the same operator.
OperatorName ParseName(const std::string& text) {
  if (text.empty() || std::isalpha(static_cast<unsigned char>(text.front())) == 0 ||
      !std::all_of(text.begin(), text.end(), IsNameCharacter)) {
    throw UsageError(fmt::format(
        "'{}' cannot name an operator: start with a letter, and use only letters, digits, _ and -",
        text));
  }
  if (text.size() > kLongestName) {
    throw UsageError(fmt::format("an operator's name has at most {} characters", kLongestName));
  }
  OperatorName name;
  char previous = '_';
  for (const char c : text) {
    if (std::isalnum(c) != 0) {
      const bool starts_word =
          std::isalnum(previous) == 0 || (std::isupper(c) != 0 && std::islower(previous) != 0);
      if (starts_word && !name.snake.empty()) name.snake += '_';
      name.snake += static_cast<char>(std::tolower(c));
      name.camel += static_cast<char>(starts_word ? std::toupper(c) : c);
    }
    previous = c;
  }
  return name;
}

// One pass, since the name may itself contain a placeholder.
std::string Substitute(std::string_view text, const OperatorName& name) {
  const auto take = [&text](std::string_view prefix) {
    const bool found = text.substr(0, prefix.size()) == prefix;
    if (found) text.remove_prefix(prefix.size());
    return found;
  };
  std::string result;
  while (!text.empty()) {
    if (take(kSnakePlaceholder)) {
      result += name.snake;
    } else if (take(kCamelPlaceholder)) {
      result += name.camel;
    } else {
      result += text.front();
      text.remove_prefix(1);
    }
  }
  return result;
}

void WriteProject(const fs::path& templates, const fs::path& folder, const OperatorName& name) {
  constexpr auto kExecutable =
      fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(templates)) {
    if (entry.path().string().find("/__pycache__", templates.string().size()) != std::string::npos)
      continue;
    const fs::path target =
        folder / Substitute(entry.path().lexically_relative(templates).string(), name);
    if (entry.is_directory()) {
      fs::create_directory(target);
      continue;
    }
    WriteFileAtomically(target, Substitute(ReadFile(entry.path()), name));
    // The new folder's permissions reflect the umask.
    const fs::perms execute =
        entry.status().permissions() & fs::status(folder).permissions() & kExecutable;
    fs::permissions(target, execute, fs::perm_options::add);
  }
}

// The project is written beside its place and then renamed, so it appears whole or not at all.
void CreateProject(const fs::path& folder, const OperatorName& name, const Starter& starter) {
  const fs::path templates = ToolkitRoot() / "share/new";
  if (!fs::is_directory(templates)) {
    throw std::runtime_error(
        fmt::format("{} is missing; install ascsim again", templates.string()));
  }
  std::error_code error;
  if (fs::exists(fs::symlink_status(folder, error))) {
    throw std::runtime_error(
        fmt::format("{} already exists; choose another name", folder.string()));
  }
  const std::string failure = "cannot create " + folder.string();
  const fs::path draft = folder.parent_path() / fmt::format(".{}.tmp{}", name.snake, getpid());
  if (!fs::create_directory(draft, error)) {
    throw std::system_error(error ? error : make_error_code(std::errc::file_exists), failure);
  }
  try {
    for (const char* part : starter.folders) WriteProject(templates / part, draft, name);
    WriteClangdSettings(draft / ".clangd",
                        CompileOptions::Parse({"-I", fs::absolute(folder / starter.headers)}));
    fs::rename(draft, folder);
  } catch (const std::system_error& cause) {
    fs::remove_all(draft, error);
    throw std::system_error(cause.code(), failure);
  }
}

void NewCommand(fs::path folder, const Starter& starter) {
  if (!folder.has_filename()) folder = folder.parent_path();
  const OperatorName name = ParseName(folder.filename());
  CreateProject(folder, name, starter);
  fmt::print(
      "Wrote {}. Its kernel, {} for now.\n"
      "Build and test it with:\n"
      "  cd {}\n"
      "  eval \"$(ascsim env)\"\n",
      folder.string(), Substitute(starter.contents, name), ShellQuote(folder));
  for (const char* step : starter.steps) fmt::print("  {}\n", step);
}

void AddNewCommand(CLI::App& app, const Command& /*trailing*/) {
  CLI::App* command = app.add_subcommand("new", "Write a small working project for a new operator");
  const auto folder = std::make_shared<std::string>();
  command->add_option("NAME", *folder, "The operator's name, which is also the new folder's")
      ->required()
      ->type_name("");
  const auto kind = std::make_shared<std::string>("program");
  command->add_option("--kind", *kind, "The kind of project")
      ->check(CLI::IsMember(Starters()).description(""))
      ->type_name("KIND");
  command->footer(
      "The kinds are:\n"
      "  program  A kernel, a C++ host, data scripts and CMake. This is the default\n"
      "  python   A kernel that works row by row, tested from Python\n"
      "  torch    A PyTorch operator\n"
      "  aclnn    An operator project, and a program that calls it\n"
      "NAME may be a path. Nothing that exists is changed.\n\n"
      "Example:\n  ascsim new leaky_relu --kind python");
  command->callback([=] { NewCommand(*folder, Starters().at(*kind)); });
}

const Subcommand kNew(35, AddNewCommand);

}  // namespace
}  // namespace ascsim
