#include "driver/cube_side.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "driver/compiler.h"
#include "driver/object_file.h"
#include "driver/rewrite/source.h"
#include "support/files.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

// As ascsim/abi/sides.h spells them.
constexpr std::string_view kSideVariable = "ascsim_cube_side";
constexpr std::string_view kRegistrationPrefix = "AscsimRegister";

std::string FirstError(const std::string& diagnostics) {
  std::istringstream lines(diagnostics);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("error: ") != std::string::npos) return line;
  }
  return diagnostics.substr(0, diagnostics.find('\n'));
}

}  // namespace

fs::path CubeUnit::Beside(const char* extension) const {
  return fs::path(rewritten_).replace_extension(extension);
}

void CubeUnit::Run(Command command) {
  // The vector side gives the warnings of all the text that the two have in common.
  Append(command, {"-w", "-fdiagnostics-color=never"});
  const Transcript transcript = RunQuietly(command);
  if (transcript.status == 0) return;
  errors_ = transcript.output.empty()
                ? fmt::format("the compiler ended with status {}\n", transcript.status)
                : transcript.output;
}

std::string CubeUnit::Prepare(Command preprocessor, const Command& dependency_flags,
                              RewriteOptions options) {
  const auto named = std::find(dependency_flags.rbegin(), dependency_flags.rend(), "-MF");
  Append(preprocessor, dependency_flags);
  if (named != dependency_flags.rend()) Append(preprocessor, {"-MF", Beside(".d")});
  Append(preprocessor, {"-o", rewritten_});
  Run(preprocessor);
  if (exists(Beside(".d")) && fs::is_regular_file(*named.base()))
    WriteFileAtomically(*named.base(), ReadFile(*named.base()) + ReadFile(Beside(".d")));
  if (!errors_.empty()) return errors_;

  options.side = CoreKind::kCube;
  try {
    std::string text = Rewrite(ReadFile(rewritten_), options).text;
    WriteFileAtomically(rewritten_, text);
    return text;
  } catch (const SourceError& error) {
    return errors_ = fmt::format("{}\n", error.what());
  }
}

void CubeUnit::Compile(Command compiler, bool is_clang) {
  if (!errors_.empty()) return;
  // Variables must be reached by name, since the vector side's take their place.
  if (!is_clang) compiler.emplace_back("-fno-section-anchors");
  Append(compiler, {rewritten_, "-c", "-o", Beside(".o")});
  Run(compiler);
}

std::string CubeUnit::Definition() const {
  return fmt::format(
      "\n::ascsim::CubeSide {0} = {{{1}, nullptr}};\n"
      "[[maybe_unused]] static const bool ascsim_cube_tables = ::ascsim::PlaceCubeTables({0});\n",
      kSideVariable, errors_.empty() ? "nullptr" : Literal(FirstError(errors_)));
}

void CubeUnit::WarnOfFailure(const std::string& source) const {
  if (errors_.empty()) return;
  fmt::print(stderr,
             "ascsim: warning: {} does not compile for the cube cores, so its kernels that have "
             "any cannot be launched. The compiler says:\n{}",
             source, errors_);
}

void CubeUnit::JoinInto(const fs::path& object, const HostCompiler& host) const {
  if (errors_.empty()) {
    ObjectFile cube(Beside(".o"));
    // The host's variables exist once, and are initialised once.
    cube.KeepOnlyConstructors(kRegistrationPrefix);
    cube.BorrowVariablesOf(ObjectFile(object));
    cube.Hide([](std::string_view /*name*/) { return true; });
    cube.Save(Beside(".o"));
    // First, so that it has registered by the time that any other initialiser runs.
    JoinObjects(host, {Beside(".o"), object}, Beside(".joined"));
  }
  ObjectFile joined(errors_.empty() ? Beside(".joined") : object);
  joined.Hide([](std::string_view name) { return name == kSideVariable; });
  joined.Save(object);
}

}  // namespace ascsim
