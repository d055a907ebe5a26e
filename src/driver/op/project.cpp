#include "driver/op/project.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "driver/rewrite/lexer.h"
#include "support/files.h"

namespace ascsim::op {
namespace {

bool IsSource(const fs::path& file) {
  const fs::path extension = file.extension();
  return extension == ".cpp" || extension == ".cc" || extension == ".asc";
}

// In a fixed order, without tests, hand-written aclnn wrappers or what editors leave behind.
std::vector<fs::path> FilesIn(const fs::path& folder) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename();
    if (name.front() == '.' || name == "op_api" || name == "testcases" || name == "tests") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files.push_back(entry->path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::string ReadIfThere(const fs::path& file) { return exists(file) ? ReadFile(file) : ""; }

struct CMakeCall {
  std::string name;
  Command arguments;
  bool conditional;
};

std::vector<CMakeCall> CallsIn(const fs::path& list_file) {
  std::istringstream lines(ReadIfThere(list_file));
  std::string text;
  for (std::string line; std::getline(lines, line);) text += line.substr(0, line.find('#')) + ' ';
  std::vector<CMakeCall> calls;
  int depth = 0;
  for (size_t start = 0, open = 0; (open = text.find('(', start)) != std::string::npos;) {
    CMakeCall call{"", {}, depth > 0};
    std::istringstream(text.substr(start, open - start)) >> call.name;
    for (char& c : call.name) c = static_cast<char>(std::tolower(c));
    std::string inside;
    int nesting = 1;
    for (start = open + 1; start < text.size() && nesting > 0; ++start) {
      const char c = text[start];
      nesting += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (nesting > 0 && c != '"') inside += c == ';' ? ' ' : c;
    }
    std::istringstream words(inside);
    for (std::string word; words >> word;) call.arguments.push_back(word);
    depth += call.name == "if" ? 1 : call.name == "endif" ? -1 : 0;
    calls.push_back(call);
  }
  return calls;
}

// These choose debug output and optimisation for the chip's binary, which is not built here.
bool ChangesNoResult(const std::string& flag) {
  return flag == "-g" || flag == "-sanitizer" || flag.rfind("-O", 0) == 0 ||
         flag == "--save-temp-files" || flag == "-Werror";
}

std::string ExpandFolders(std::string flag, const fs::path& kernels) {
  for (const auto& [variable, folder] :
       {std::pair("${CMAKE_CURRENT_SOURCE_DIR}", kernels),
        std::pair("${CMAKE_CURRENT_LIST_DIR}", kernels),
        std::pair("${CMAKE_SOURCE_DIR}", kernels.parent_path()),
        std::pair("${PROJECT_SOURCE_DIR}", kernels.parent_path())}) {
    if (const size_t at = flag.find(variable); at != std::string::npos)
      flag.replace(at, std::string_view(variable).size(), folder);
  }
  return flag;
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
}

std::vector<fs::path> Project::HostSources() const {
  const std::vector<CMakeCall> calls = CallsIn(host_ / "CMakeLists.txt");
  const bool top_only = std::count_if(calls.begin(), calls.end(), [](const CMakeCall& call) {
                          return call.name == "aux_source_directory";
                        }) == 1;
  std::vector<fs::path> sources;
  for (const fs::path& file : FilesIn(host_)) {
    if (IsSource(file) && (!top_only || file.parent_path() == host_)) sources.push_back(file);
  }
  if (sources.empty()) throw std::runtime_error(host_.string() + " holds no .cpp file");
  return sources;
}

KernelSource Project::FindKernel(const std::string& op, const std::string& entry) const {
  std::vector<KernelSource> found;
  std::vector<std::string> names;
  for (const fs::path& file : FilesIn(kernels_)) {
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
  for (const fs::path& file : FilesIn(kernels_)) {
    std::string text = ReadFile(file);
    text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
    if (text.find("constexpr(TILING_KEY_") != std::string::npos) return true;
    for (size_t at = 1; (at = text.find("TILING_KEY_VAR", at)) != std::string::npos; ++at) {
      if (text[at - 1] != '"') return true;  // REGISTER_TILING_FOR_TILINGKEY quotes it.
    }
  }
  return false;
}

Command Project::KernelFlags(const std::string& op, const std::string& config) const {
  Command flags;
  for (const CMakeCall& call : CallsIn(kernels_ / "CMakeLists.txt")) {
    if (call.name != "add_ops_compile_options" && call.name != "npu_op_kernel_options") continue;
    const Command& words = call.arguments;
    const auto options = std::find(words.begin(), words.end(), "OPTIONS");
    const auto units = std::find(words.begin(), options, "COMPUTE_UNIT");
    const bool for_op = std::any_of(
        words.begin(), units, [&](const std::string& word) { return word == "ALL" || word == op; });
    const bool for_chip = units == options || std::any_of(units, options, [&](const auto& word) {
                            return strcasecmp(word.c_str(), config.c_str()) == 0;
                          });
    if (options == words.end() || !for_op || !for_chip) continue;
    for (auto word = options + 1; word != words.end(); ++word) {
      const std::string flag = ExpandFolders(*word, kernels_);
      if (ChangesNoResult(flag)) continue;
      if (!call.conditional && flag.find("${") == std::string::npos) {
        flags.push_back(flag);
        continue;
      }
      fmt::print(stderr,
                 "ascsim: warning: {} in op_kernel/CMakeLists.txt depends on CMake's variables "
                 "and is left out; to use it, give it after --\n",
                 flag);
    }
  }
  return flags;
}

std::string Project::Vendor() const {
  const std::string text = ReadIfThere(root_ / "CMakePresets.json");
  const std::vector<Token> tokens = Tokenize(text);
  const auto named = [](const char* key) {
    return [key](const Token& token) { return token.Is(key); };
  };
  auto key = std::find_if(tokens.begin(), tokens.end(), named("\"vendor_name\""));
  if (tokens.end() - key > 2 && key[2].Is("{"))
    key = std::find_if(key, tokens.end(), named("\"value\""));
  if (tokens.end() - key <= 2 || key[2].text.size() <= 2) return "customize";
  return std::string(key[2].text.substr(1, key[2].text.size() - 2));
}

}  // namespace ascsim::op
