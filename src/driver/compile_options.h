// The command line of `ascsim cc`: a C++ compiler's, plus the vendor compiler's own flags.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "driver/process.h"
#include "driver/rewrite/rewriter.h"
#include "machine/chip.h"

namespace ascsim {

// A mistake on the command line. The driver exits 2 for these.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct CompileOptions {
  enum class Goal : uint8_t { kPreprocess, kSyntax, kAssembly, kObject, kArchive, kLink };
  enum class Language : uint8_t { kNone, kC, kCxx, kDevice };

  // A source, or a file or flag for the linker, which cares about their order.
  struct Input {
    std::string text;
    Language language;
  };

  Goal goal = Goal::kLink;
  std::string output;
  std::vector<Input> inputs;
  Command preprocessor_flags;
  Command dependency_flags;
  Command flags;  // For every step.
  const Chip* chip = nullptr;
  bool chip_named = false;
  RewriteOptions rewrite;
  std::string launch_index;  // See WriteLaunchHeaders.
  std::vector<std::string> warnings;

  // Throws UsageError.
  static CompileOptions Parse(const Command& arguments);
};

// Whether the name is that of a source, an object or a library.
bool IsCompilerInput(const std::string& file);
// Also knows older spellings, such as ascend310p. Throws UsageError.
const Chip& ChipNamed(const std::string& name);
// The older spelling that means this chip, or nothing.
std::string ShortChipName(const Chip& chip);
// What sources are compiled with, as NAME=VALUE.
Command TargetMacros(const Chip& chip, bool named, CoreKind side = CoreKind::kVector);
// The one of them that host code needs too. See ascsim/abi/guard.h.
std::string HeadersMacro();

}  // namespace ascsim
