#include "driver/extra_side.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "driver/compiler.h"
#include "driver/flag_text.h"
#include "driver/object_file.h"
#include "driver/rewrite/source.h"
#include "support/files.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

// As ascsim/abi/sides.h spells them.
constexpr std::string_view kSideVariable = "ascsim_extra_sides";
constexpr std::string_view kRegistrationPrefix = "AscsimRegister";
constexpr std::string_view kBodyVariable = "ascsim_side_body";

// Whether the symbol is an entry point or a namespace of the runtime that gives such a core work.
bool GivesWork(std::string_view symbol, CoreKind kind) {
  const auto is_any_of = [&](std::initializer_list<std::string_view> names) {
    return std::any_of(names.begin(), names.end(), [&](std::string_view name) {
      return StartsWith(symbol, fmt::format("_ZN6ascsim{}{}", name.size(), name));
    });
  };
  if (kind == CoreKind::kCube) {
    return is_any_of({"matmul", "Multiply", "LoadFractals", "LoadTransposed", "LoadImage",
                      "FillCubeMemory", "StoreProduct", "CopyProduct"});
  }
  return is_any_of({"matmul", "library", "Issue", "IssueLanewise", "IssueDense", "IssueLoad",
                    "IssueStore", "IssueReduction", "CopyNdToNz", "CopyNzToNd", "CopySlice",
                    "SetCoreFlag", "AwaitCoreFlag", "MeetAllCores"});
}

std::string FirstError(const std::string& diagnostics) {
  std::istringstream lines(diagnostics);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("error: ") != std::string::npos) return line;
  }
  return diagnostics.substr(0, diagnostics.find('\n'));
}

}  // namespace

ExtraSide::ExtraSide(const fs::path& main_side, CoreKind kind, bool watched)
    : rewritten_(fs::path(main_side).replace_extension(
          fmt::format(".{}{}.ii", NameOf(kind), watched ? "-watched" : ""))),
      kind_(kind),
      watched_(watched) {}

fs::path ExtraSide::Beside(const char* extension) const {
  return fs::path(rewritten_).replace_extension(extension);
}

void ExtraSide::Run(Command command) {
  // The main side gives the warnings of all the text that the two have in common.
  Append(command, {"-w", "-fdiagnostics-color=never"});
  const Transcript transcript = RunQuietly(command);
  if (transcript.status == 0) return;
  errors_ = transcript.output.empty()
                ? fmt::format("the compiler ended with status {}\n", transcript.status)
                : transcript.output;
}

std::string ExtraSide::Preprocess(Command preprocessor, const Command& dependency_flags) {
  const auto named = std::find(dependency_flags.rbegin(), dependency_flags.rend(), "-MF");
  Append(preprocessor, dependency_flags);
  if (named != dependency_flags.rend()) Append(preprocessor, {"-MF", Beside(".d")});
  Append(preprocessor, {"-o", rewritten_});
  Run(preprocessor);
  if (exists(Beside(".d")) && fs::is_regular_file(*named.base()))
    WriteFileAtomically(*named.base(), ReadFile(*named.base()) + ReadFile(Beside(".d")));
  return errors_.empty() ? ReadFile(rewritten_) : "";
}

Rewritten ExtraSide::Rewrite(const std::string& preprocessed, RewriteOptions options) {
  options.side = kind_;
  options.watched = watched_;
  try {
    Rewritten rewritten = ascsim::Rewrite(preprocessed, options);
    WriteFileAtomically(rewritten_, rewritten.text);
    return rewritten;
  } catch (const SourceError& error) {
    errors_ = fmt::format("{}\n", error.what());
    return {};
  }
}

void ExtraSide::Compile(Command compiler, bool is_clang) {
  if (!errors_.empty()) return;
  // Variables must be reached one by one, since the main side's take their place.
  compiler.emplace_back("-fdata-sections");
  if (!is_clang) compiler.emplace_back("-fno-section-anchors");
  if (watched_) {
    // At higher levels, loads lose their source lines.
    const auto is_level = [](const std::string& flag) { return flag.rfind("-O", 0) == 0; };
    const std::string level = *std::find_if(compiler.rbegin(), compiler.rend(), is_level);
    Append(compiler, {level == "-O0" || level == "-Og" ? level : "-O1", "-fsanitize=thread"});
    Append(compiler,
           is_clang ? Command{"-mllvm", "-tsan-instrument-func-entry-exit=0", "-mllvm",
                              "-tsan-instrument-read-before-write"}
                    : Command{"--param=tsan-instrument-func-entry-exit=0", "-fno-builtin-memcpy",
                              "-fno-builtin-memmove", "-fno-builtin-memset"});
  }
  Append(compiler, {rewritten_, "-c", "-o", object()});
  Run(compiler);
}

void ExtraSide::WarnOfFailure(const std::string& source) const {
  if (errors_.empty()) return;
  fmt::print(stderr, "ascsim: warning: {} does not compile {}. The compiler says:\n{}", source,
             watched_ ? "with hooks, so its raw pointers are not checked"
                      : "for the cube cores, so its kernels that have any cannot be launched",
             errors_);
}

std::string DefinitionOf(const std::vector<ExtraSide>& sides) {
  std::string failure = "nullptr";
  for (const ExtraSide& side : sides) {
    if (!side.watched() && !side.errors().empty()) failure = Literal(FirstError(side.errors()));
  }
  return fmt::format(
      "\n::ascsim::ExtraSides {0} = {{{1}, nullptr}};\n"
      "[[maybe_unused]] static const bool ascsim_side_tables = ::ascsim::PlaceSideTables({0});\n",
      kSideVariable, failure);
}

void MarkIdleBodies(const fs::path& object, CoreKind kind) {
  ObjectFile edited(object);
  edited.ClearUnlessTheyReach(kBodyVariable,
                              [&](std::string_view symbol) { return GivesWork(symbol, kind); });
  edited.Save(object);
}

void JoinSides(const std::vector<ExtraSide>& sides, const fs::path& object,
               const HostCompiler& host, const fs::path& hooks) {
  const fs::path scratch = fs::path(sides.front().object()).replace_extension(".joined");
  ObjectFile main_side(object);
  std::set<std::string, std::less<>> hidden = main_side.ExportStaticVariables();
  hidden.emplace(kSideVariable);
  main_side.Save(object);
  // The others come first, so that they have registered by the time that any initialiser runs.
  std::vector<fs::path> objects;
  for (const ExtraSide& side : sides) {
    if (!side.errors().empty()) continue;
    ObjectFile edited(side.object());
    // The host's variables exist once, and are initialised once.
    edited.KeepOnlyConstructors(kRegistrationPrefix);
    edited.BorrowVariablesOf(main_side);
    if (side.watched()) {
      edited.Save(scratch);
      JoinObjects(host, {scratch, hooks}, side.object());
      edited = ObjectFile(side.object());
    }
    edited.Hide([](std::string_view /*name*/) { return true; });
    edited.Save(side.object());
    objects.push_back(side.object());
  }
  objects.push_back(object);
  JoinObjects(host, objects, scratch);
  ObjectFile joined(scratch);
  joined.Hide([&](std::string_view name) { return hidden.count(name) != 0; });
  joined.Save(object);
}

}  // namespace ascsim
