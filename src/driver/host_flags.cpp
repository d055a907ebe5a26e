#include "driver/host_flags.h"

#include "driver/flag_text.h"

namespace ascsim {
namespace {

// These shape only messages and debug information, or tell clang where g++ is,
// so the program is the same without them.
bool IsOnlyForClang(const std::string& flag, const HostCompiler& gcc) {
  if (flag == "-stdlib=libstdc++" ||
      IsAnyOf(flag.substr(0, flag.find('=')),
              {"-fcolor-diagnostics", "-fno-color-diagnostics", "-ferror-limit",
               "-Qunused-arguments", "--gcc-toolchain", "-fstandalone-debug",
               "-fno-limit-debug-info", "-gline-tables-only"})) {
    return true;
  }
  const bool names_warning = StartsWith(flag, "-W") && flag.find(',') == std::string::npos;
  const bool surely_taken = IsAnyOf(flag, {"-Wall", "-Wextra", "-Werror"}) ||
                            (StartsWith(flag, "-Wno-") && !StartsWith(flag, "-Wno-error="));
  return names_warning && !surely_taken &&
         !OutputOf({gcc.path, flag, "-fsyntax-only", "-xc++", "/dev/null"});
}

Command FitToGcc(const Command& flags, const HostCompiler& gcc) {
  // The comments that would excuse a fall-through are gone after preprocessing.
  Command fitted = {"-Wno-implicit-fallthrough"};
  // Code that is clean under clang's -Wall may have these, so -Werror must not fail it.
  for (const char* warning :
       {"array-bounds", "attributes", "comment", "format-overflow", "format-truncation",
        "maybe-uninitialized", "restrict", "sign-compare", "stringop-overflow",
        "stringop-truncation", "type-limits", "unused-but-set-variable", "unused-result"}) {
    fitted.push_back(std::string("-Wno-error=") + warning);
  }
  for (const std::string& flag : flags) {
    if (!IsOnlyForClang(flag, gcc)) fitted.push_back(flag == "-flto=thin" ? "-flto" : flag);
  }
  fitted.emplace_back("-Wno-narrowing");
  return fitted;
}

Command FitToClang(Command flags) {
  // It excuses the last three in a macro, but preprocessing has expanded those.
  Append(flags, {"-Wno-c++11-narrowing", "-Wno-unused-lambda-capture", "-Qunused-arguments",
                 "-Wno-parentheses-equality", "-Wno-constant-logical-operand", "-Wno-self-assign"});
  return flags;
}

}  // namespace

Command FitToHost(const Command& flags, const HostCompiler& host) {
  // The device compiler has its narrowing error off, and knows its own pragmas.
  Command fitted = host.is_clang ? FitToClang(flags) : FitToGcc(flags, host);
  fitted.emplace_back("-Wno-unknown-pragmas");
  return fitted;
}

}  // namespace ascsim
