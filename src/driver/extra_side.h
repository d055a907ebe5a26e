// One more compile of a source, of which only the kernels' bodies are used: for the cube cores, or
// with hooks that show raw pointers to the checker, or both. See ascsim/abi/sides.h.
//
// Its failure is no failure of the build. The launch of a kernel that needs a failed cube side
// reports it, and a kernel whose watched side has failed runs without it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "driver/process.h"
#include "driver/rewrite/rewriter.h"

namespace ascsim {

struct HostCompiler;

class ExtraSide {
 public:
  // Its files go beside `main_side`, the rewritten text of that.
  ExtraSide(const std::filesystem::path& main_side, CoreKind kind, bool watched);

  // Gives the text, or nothing if that fails. Adds its headers to the file that `dependency_flags`
  // name.
  std::string Preprocess(Command preprocessor, const Command& dependency_flags);
  Rewritten Rewrite(const std::string& preprocessed, RewriteOptions options);
  void Compile(Command compiler, bool is_clang);
  void WarnOfFailure(const std::string& source) const;

  CoreKind kind() const { return kind_; }
  bool watched() const { return watched_; }
  const std::string& errors() const { return errors_; }  // Empty while all goes well.
  const std::filesystem::path& rewritten() const { return rewritten_; }
  std::filesystem::path object() const { return Beside(".o"); }

 private:
  std::filesystem::path Beside(const char* extension) const;
  void Run(Command command);

  std::filesystem::path rewritten_;
  CoreKind kind_;
  bool watched_;
  std::string errors_;
};

// The text that ends the main side, once the cube side is compiled.
std::string DefinitionOf(const std::vector<ExtraSide>& sides);
// Marks the bodies in one side's object that have no work for its kind of core.
void MarkIdleBodies(const std::filesystem::path& object, CoreKind kind);
// Adds the sides to the main side's object. `hooks` is the archive of src/hooks.
void JoinSides(const std::vector<ExtraSide>& sides, const std::filesystem::path& object,
               const HostCompiler& host, const std::filesystem::path& hooks);

}  // namespace ascsim
