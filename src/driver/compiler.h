// Preprocesses, rewrites, and hands the result to the host's C++ compiler.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "driver/compile_options.h"
#include "driver/extra_side.h"
#include "driver/host_compiler.h"
#include "driver/portability/refusal.h"
#include "driver/process.h"

namespace ascsim {

// The host compiler failed, and has said why.
struct CompilerFailure {
  int status;
};

// Links objects into one object.
void JoinObjects(const HostCompiler& host, const std::vector<std::filesystem::path>& objects,
                 const std::filesystem::path& joined);

class Compiler {
 public:
  explicit Compiler(CompileOptions options);

  // Preprocesses and rewrites every source. Returns all that the output depends on, as text. If
  // it links libraries whose contents are not known here, the text is different every time.
  std::string Prepare();
  // Compiles what Prepare made, and links it if the options ask for that.
  void Build(const std::string& output);
  // What Build has found that the device compiler would refuse. The output reports it too.
  std::vector<Refusal> Refusals() const;

 private:
  struct Host {
    HostCompiler compiler;
    Command flags;  // The user's, as this compiler takes them.
  };
  struct Unit {
    size_t input;
    CompileOptions::Input source;
    const Host* host;
    std::filesystem::path rewritten{};
    bool has_kernel = false;
    bool infers_kinds = false;
    std::string identity{};  // All that its object depends on.
    std::vector<Launcher> launchers{};
    std::vector<std::string> warnings{};  // Shown if it is compiled, like the compiler's own.
    std::vector<ExtraSide> sides{};
    std::string device_code{};  // The preprocessed text, if it is to be inspected.
    std::vector<Refusal> refusals{};
  };

  // What takes over where g++ cannot compile a source. Null if there is none, or if the user has
  // chosen the compiler.
  const Host* Clang();
  // Gives the text.
  std::string Preprocess(Unit& unit) const;
  void RewriteUnit(Unit& unit, std::string text) const;
  // After g++ has refused it. Changes nothing unless clang accepts all its sides.
  bool MoveToClang(Unit& unit);
  Command Preprocessor(const Unit& unit, CoreKind side) const;
  Command DependencyFlags(const std::string& source) const;
  // Gives what they depend on, besides the main side's text.
  std::string PrepareSides(Unit& unit, const std::string& preprocessed, const Rewritten& main_side,
                           const RewriteOptions& options) const;
  // Gives what it has found so far.
  std::string PrepareInspection(Unit& unit, const std::string& preprocessed) const;
  void Compile(Unit& unit, const std::string& object);
  void FinishObject(const Unit& unit, const std::string& object) const;
  void AddRefusalsTo(const std::string& object, const Unit& unit) const;
  static Command CompileFlags(const Unit& unit);
  static Command StepFlags(const Host& host, CompileOptions::Language language);
  std::string OutputFor(const std::string& source, const std::string& output) const;
  std::string ToolIdentity() const;
  std::string LinkerInputIdentity(const std::string& input) const;
  void Link(const std::string& output) const;
  void Archive(const std::string& output) const;

  CompileOptions options_;
  Host host_;
  std::optional<Host> clang_;
  std::filesystem::path toolkit_;
  TemporaryDirectory scratch_;
  std::vector<Unit> units_;
};

}  // namespace ascsim
