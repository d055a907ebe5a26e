#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <memory>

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
void CreateProject(const fs::path& folder, const OperatorName& name) {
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
    WriteProject(templates, draft, name);
    fs::rename(draft, folder);
  } catch (const std::system_error& cause) {
    fs::remove_all(draft, error);
    throw std::system_error(cause.code(), failure);
  }
}

void NewCommand(fs::path folder) {
  if (!folder.has_filename()) folder = folder.parent_path();
  const OperatorName name = ParseName(folder.filename());
  CreateProject(folder, name);
  fmt::print(
      "Wrote {0}. Its kernel, kernel/{1}_kernel.asc, computes z = x + y for now.\n"
      "Build and test it with:\n"
      "  cd {2}\n"
      "  eval \"$(ascsim env)\"\n"
      "  cmake -B build && cmake --build build\n"
      "  ./test.sh\n",
      folder.string(), name.snake, ShellQuote(folder));
}

void AddNewCommand(CLI::App& app, const Command& /*trailing*/) {
  CLI::App* command = app.add_subcommand("new", "Write a small working project for a new operator");
  const auto folder = std::make_shared<std::string>();
  command->add_option("NAME", *folder, "The operator's name, which is also the new folder's")
      ->required()
      ->type_name("");
  command->footer(
      "The project has a kernel, its tiling, a host, data scripts, CMake and a test, and uses "
      "only\n"
      "what CANN has. NAME may be a path. Nothing that exists is changed.\n\n"
      "Example:\n  ascsim new leaky_relu");
  command->callback([folder] { NewCommand(*folder); });
}

const Subcommand kNew(35, AddNewCommand);

}  // namespace
}  // namespace ascsim
