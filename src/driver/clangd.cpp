#include "driver/clangd.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "driver/toolkit.h"
#include "support/files.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBegin = "# From here on, `ascsim clangd` writes this file.\n";
constexpr std::string_view kEnd = "# Up to here.\n";

// JSON is YAML too.
std::string YamlList(const Command& words) {
  std::string text;
  for (const std::string& word : words) text += "\n    - " + nlohmann::json(word).dump();
  return text;
}

std::string Settings(const CompileOptions& options) {
  const fs::path toolkit = ToolkitRoot();
  // With no toolkit to find, clang launches through the one function that the prelude declares.
  Command added = {"-xcuda",
                   "--cuda-host-only",
                   "--cuda-path=/nonexistent",
                   "-nocudainc",
                   "-nocudalib",
                   "-Xclang",
                   "-fcuda-allow-variadic-functions",
                   "-std=gnu++17",
                   "-Wno-c++11-narrowing",
                   "-Wno-unknown-pragmas",
                   "-isystem" + (toolkit / "include").string(),
                   "-include" + (toolkit / "share/clangd/prelude.h").string()};
  for (const std::string& macro : TargetMacros(*options.chip, options.chip_named))
    added.push_back("-D" + macro);
  Append(added, options.preprocessor_flags);
  // These are for the vendor's compiler, in a compile_commands.json.
  const Command removed = {"-x",      "-mllvm",      "--npu-*",     "--cce-*",        "--asc-*",
                           "--soc=*", "--run-mode*", "--sanitizer", "--launch-index*"};
  return fmt::format(
      "{}---\n"
      "If:\n  PathExclude: '.*\\.c'\n"
      "CompileFlags:\n  Compiler: clang++\n  Remove:{}\n  Add:{}\n"
      "---\n"
      "If:\n  PathExclude: '.*\\.(c|cc|cpp|cxx)'\n"
      "CompileFlags:\n  Add: [-DASCSIM_DEVICE_LANGUAGE]\n"
      "---\n"
      "If:\n  PathMatch: '(.*/)?op_kernel/.*'\n"
      "CompileFlags:\n  Add: [-DASCSIM_DEVICE_LANGUAGE, -includeascsim/op/kernel.h]\n"
      "{}",
      kBegin, YamlList(removed), YamlList(added), kEnd);
}

}  // namespace

void WriteClangdSettings(const fs::path& file, const CompileOptions& options) {
  std::string text = fs::exists(file) ? ReadFile(file) : "";
  const size_t begin = text.find(kBegin);
  const size_t end = text.find(kEnd, begin);
  if (end != std::string::npos) {
    text.replace(begin, end + kEnd.size() - begin, Settings(options));
  } else {
    text += (text.empty() || text.back() == '\n' ? "" : "\n") + Settings(options);
  }
  WriteFileAtomically(file, text);
}

}  // namespace ascsim
