#include "driver/op/project.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <set>

#include "driver/flag_text.h"
#include "driver/rewrite/lexer.h"
#include "support/files.h"

namespace ascsim::op {
namespace {

bool IsSource(const fs::path& file) {
  const fs::path extension = file.extension();
  return extension == ".cpp" || extension == ".cc" || extension == ".asc";
}

bool HasSuffix(const fs::path& file, std::string_view suffix) {
  const std::string& name = file.native();
  return name.size() >= suffix.size() && name.substr(name.size() - suffix.size()) == suffix;
}

bool ServesGraphs(const fs::path& file) {
  return IsSource(file) && file.filename().native().find("fallback") != std::string::npos;
}

// In a fixed order, without tests, hand-written aclnn wrappers, the fallbacks of graphs, or what
// editors leave behind.
std::vector<fs::path> FilesIn(const fs::path& folder, bool in_repository) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename();
    if (name.front() == '.' || name == "op_api" || name == "testcases" || name == "tests" ||
        (in_repository && (IsForOtherChips(name) || ServesGraphs(entry->path())))) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files.push_back(entry->path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

// These choose debug output and optimisation for the chip's binary, which is not built here.
bool ChangesNoResult(const std::string& flag) {
  return flag == "-g" || flag == "-sanitizer" || flag.rfind("-O", 0) == 0 ||
         flag == "--save-temp-files" || flag == "-Werror" ||
         flag.rfind("--op_relocatable_kernel_binary", 0) == 0;
}

// One of CMake's arguments may hold several flags, as "-DA -I inc" does. Other spaces belong to a
// path or a value.
Command SplitFlags(const std::string& argument) {
  Command flags = {""};
  bool quoted = false;
  for (size_t at = 0; at < argument.size(); ++at) {
    quoted ^= argument[at] == '"';
    const size_t next = argument.find_first_not_of(" \t\n", at);
    const bool ends =
        next != at && !quoted &&
        (next == std::string::npos || argument[next] == '-' ||
         IsAnyOf(flags.back(), {"", "-D", "-U", "-I", "-include", "-isystem", "-iquote"}));
    if (!ends) {
      flags.back() += argument[at];
    } else if (!flags.back().empty()) {
      flags.emplace_back();
    }
  }
  if (flags.back().empty()) flags.pop_back();
  return flags;
}

// The first argument of each use of the macro.
std::set<std::string> ArgumentsOf(const char* macro, const std::vector<fs::path>& files) {
  std::set<std::string> arguments;
  for (const fs::path& file : files) {
    const std::string text = ReadFile(file);
    const std::vector<Token> tokens = Tokenize(text);
    for (size_t at = 0; at + 2 < tokens.size(); ++at) {
      if (tokens[at].Is(macro) && tokens[at + 1].Is("(")) arguments.emplace(tokens[at + 2].text);
    }
  }
  return arguments;
}

// The line where the file defines that function, or 0.
int LineOfEntry(const fs::path& file, const std::string& entry) {
  const std::string text = ReadFile(file);
  const std::vector<Token> tokens = Tokenize(text);
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    if (tokens[at - 1].Is("void") && tokens[at].Is(entry) && tokens[at + 1].Is("("))
      return 1 + static_cast<int>(std::count(text.data(), tokens[at].text.data(), '\n'));
  }
  return 0;
}

}  // namespace

Project::Project(const fs::path& folder)
    : root_(fs::weakly_canonical(fs::absolute(folder))),
      host_(root_ / "op_host"),
      kernels_(root_ / "op_kernel") {
  if (!is_directory(root_)) throw std::runtime_error(folder.string() + ": no such folder");
  for (const fs::path& part : {host_, kernels_}) {
    if (is_directory(part)) continue;
    throw std::runtime_error(
        fmt::format("{} has no {} folder; name the folder that holds op_host and op_kernel",
                    folder.string(), part.filename().string()));
  }
  const std::optional<fs::path> repository = FindRepository(root_);
  cmake_ = ReadCMakeFiles(root_, repository.has_value());
  if (repository && !cmake_.modules.empty()) repository_.emplace(*repository, root_, cmake_);
}

HostSources Project::FindHostSources() const {
  const bool top_only = cmake_.listed_host_folders == 1;
  const auto infers = [](const fs::path& file) {
    return file.filename().native().find("_infershape") != std::string::npos;
  };
  HostSources sources;
  for (const fs::path& file : FilesIn(host_, in_repository())) {
    if (!IsSource(file) || (top_only && file.parent_path() != host_)) continue;
    (repository_ && infers(file) ? sources.inference : sources.required).push_back(file);
  }
  if (sources.required.empty()) throw std::runtime_error(host_.string() + " holds no .cpp file");
  if (!repository_) return sources;
  // Code for other chips is often called under a test of the chip.
  const auto add_other_chips = [&](const fs::path& folder) {
    for (const fs::path& file : FilesIn(folder, false)) {
      if (IsSource(file) && IsForOtherChips(file.lexically_relative(folder)))
        sources.helpers.push_back(file);
    }
  };
  add_other_chips(host_);
  const std::set<std::string> operators = ArgumentsOf("OP_ADD", sources.required);
  for (const auto& [name, folder] : repository_->dependencies()) {
    if (!is_directory(folder / "op_host")) continue;
    add_other_chips(folder / "op_host");
    const std::vector<fs::path> files = FilesIn(folder / "op_host", true);
    const auto defines = [](const fs::path& file) { return HasSuffix(file, "_def.cpp"); };
    // A folder that defines no operator holds code that others share.
    const bool shared = std::none_of(files.begin(), files.end(), defines);
    for (const fs::path& file : files) {
      if (!IsSource(file) || defines(file)) continue;
      const auto serves = [&](const char* macro) {
        const std::set<std::string> served = ArgumentsOf(macro, {file});
        return std::find_first_of(served.begin(), served.end(), operators.begin(),
                                  operators.end()) != served.end();
      };
      if (infers(file)) {
        (serves("IMPL_OP_INFERSHAPE") ? sources.inference : sources.helpers).push_back(file);
      } else {
        (shared || serves("IMPL_OP_OPTILING") ? sources.required : sources.helpers).push_back(file);
      }
    }
  }
  for (const fs::path& folder : repository_->CommonSourceFolders()) {
    const std::vector<fs::path> files = FilesIn(folder, true);
    std::copy_if(files.begin(), files.end(), std::back_inserter(sources.helpers), IsSource);
  }
  return sources;
}

std::string Project::HandWrittenHeader(const std::string& entry) const {
  const std::string header = "aclnn_" + entry + ".h";
  for (const fs::path& file : {root_ / "op_api" / header, host_ / "op_api" / header}) {
    if (!exists(file)) continue;
    fmt::print(stderr,
               "{}: warning: hand-written aclnn functions are not built. Generated ones take their "
               "names, and a caller gets wrong results unless the two have the same parameters\n",
               file.string());
    return ReadFile(file);
  }
  return "";
}

Command Project::HostFlags() const {
  Command flags = {"-I", host_, "-I", kernels_};
  if (repository_) Append(flags, repository_->HostFlags());
  return flags;
}

KernelSource Project::FindKernel(const std::string& op, const std::string& entry) const {
  std::vector<KernelSource> found;
  std::vector<std::string> names;
  for (const fs::path& file : FilesIn(kernels_, in_repository())) {
    if (!IsSource(file)) continue;
    const int line = LineOfEntry(file, entry);
    if (file.stem() == entry && file.parent_path() == kernels_) return {file, std::max(line, 1)};
    if (line == 0) continue;
    found.push_back({file, line});
    names.push_back(file);
  }
  if (found.size() == 1) return found.front();
  throw std::runtime_error(
      found.empty() ? fmt::format("{0} has no kernel: expected the function {1} in {2}/{1}.cpp", op,
                                  entry, kernels_.string())
                    : fmt::format("the kernel {} is defined in several files: {}", entry,
                                  fmt::join(names, ", ")));
}

bool Project::NeedsConstantKeys() const {
  for (const fs::path& file : FilesIn(kernels_, in_repository())) {
    std::string text = ReadFile(file);
    text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
    if (text.find("constexpr(TILING_KEY_") != std::string::npos) return true;
    for (size_t at = 1; (at = text.find("TILING_KEY_VAR", at)) != std::string::npos; ++at) {
      if (text[at - 1] != '"') return true;  // REGISTER_TILING_FOR_TILINGKEY quotes it.
    }
  }
  return false;
}

Command Project::KernelFlags(const std::string& op, const std::string& config,
                             const fs::path& scratch) const {
  Command flags = repository_ ? repository_->KernelFlags(config, scratch) : Command{};
  for (const Command& words : cmake_.kernel_options) {
    const auto options = std::find(words.begin(), words.end(), "OPTIONS");
    const auto units = std::find(words.begin(), options, "COMPUTE_UNIT");
    const bool for_op = std::any_of(
        words.begin(), units, [&](const std::string& word) { return word == "ALL" || word == op; });
    const bool for_chip = units == options || std::any_of(units, options, [&](const auto& word) {
                            return strcasecmp(word.c_str(), config.c_str()) == 0;
                          });
    if (options == words.end() || !for_op || !for_chip) continue;
    for (auto word = options + 1; word != words.end(); ++word) {
      for (const std::string& flag : SplitFlags(*word)) {
        if (flag.find(kUnknownOutput) != std::string::npos) {
          fmt::print(stderr,
                     "ascsim: warning: the kernel flag {} is left out, since the CMake files' "
                     "programs are not run; to use it, give it after --\n",
                     flag);
        } else if (!ChangesNoResult(flag)) {
          flags.push_back(flag);
        }
      }
    }
  }
  return flags;
}

std::string Project::Vendor() const {
  const auto name = cmake_.preset.find("vendor_name");
  return name == cmake_.preset.end() || name->second.empty() ? "customize" : name->second;
}

}  // namespace ascsim::op
