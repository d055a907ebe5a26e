#include <fmt/core.h>

#include <algorithm>

#include "driver/commands/commands.h"
#include "driver/compiler.h"
#include "driver/flag_text.h"
#include "support/files.h"

namespace ascsim {
namespace {

constexpr const char* kHelp = R"(Compile and link Ascend C, like a C++ compiler.
Usage: ascsim cc [OPTIONS] FILES

FILES are .asc, .cpp and .c sources, objects and libraries. Options:
  -o FILE                Write the program, library or object here
  -c                     Compile without linking
  -shared, -lib          Make a shared or a static library
  -D NAME[=VALUE]        Define a macro
  -I DIR                 Look for headers here
  --soc CHIP             The chip to compile for (default Ascend910B1)
  --npu-arch=ARCH        The same by architecture, such as dav-2201
  --cce-auto-sync=off    Check as if the device compiler added no synchronisation
  --no-pointer-checks    Compile faster, and leave raw pointers unchecked
  --cce-no-dcache-flush  Check as if it did not flush the data cache after a kernel

The vendor compiler's other options are honoured or refused; see docs/toolchain.md.
The rest go to the host compiler, after -O2 -g. ASCSIM_CXX chooses that compiler.

Example:
  ascsim cc add.asc main.cpp -o add && ./add
)";

// Build tools ask these of any compiler.
bool IsQuestion(const std::string& flag) {
  return flag == "-v" || flag.rfind("-dump", 0) == 0 || flag.rfind("-print-", 0) == 0;
}

// A compiler replaces whatever -o names, which after a slip such as `-o add.asc main.cpp` is a
// source.
void RequireNoSource(const CompileOptions& options) {
  const std::filesystem::path output = options.output;
  const bool is_source = IsAnyOf(output.extension().string(),
                                 {".asc", ".cce", ".cpp", ".cc", ".cxx", ".c", ".h", ".hpp"});
  if (!is_source || !is_regular_file(output) || is_empty(output)) return;
  // Line markers show that the preprocessor wrote it. With -P there are none to go by.
  const bool preprocessed = options.goal == CompileOptions::Goal::kPreprocess &&
                            (StartsWith(ReadFile(output), "# ") ||
                             std::count(options.flags.begin(), options.flags.end(), "-P") != 0);
  if (!preprocessed) throw UsageError("-o would overwrite the input or source " + options.output);
}

// For the CMake modules. A line for each chip: its name, its short name, and its macros.
void PrintTargets() {
  for (const Chip& chip : AllChips()) {
    fmt::print("{}|{}", chip.name, ShortChipName(chip));
    for (const std::string& macro : TargetMacros(chip, true)) fmt::print("|{}", macro);
    fmt::print("\n");
  }
}

}  // namespace

void CompileCommand(const Command& arguments) {
  const auto has = [&](const char* flag) {
    return std::count(arguments.begin(), arguments.end(), flag) != 0;
  };
  if (has("--help") || has("-help") || has("-h")) return fmt::print("{}", kHelp);
  if (has("--version")) return fmt::print("ascsim {}\n", ASCSIM_VERSION);
  if (has("--print-targets")) return PrintTargets();
  const CompileOptions options = CompileOptions::Parse(arguments);
  if (options.inputs.empty() && std::any_of(arguments.begin(), arguments.end(), IsQuestion)) {
    Command question = {FindHostCompiler().path};
    Append(question, options.flags);
    ExecuteCommand(question);
  }
  RequireNoSource(options);
  Compiler compiler(options);
  compiler.Prepare();
  compiler.Build(options.output);
  if (std::count(options.flags.begin(), options.flags.end(), "-w") != 0) return;
  for (const Refusal& refusal : compiler.Refusals()) fmt::print(stderr, "{}", Describe(refusal));
}

}  // namespace ascsim
