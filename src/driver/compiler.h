// Preprocesses, rewrites, and hands the result to the host's C++ compiler.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "driver/compile_options.h"
#include "driver/process.h"

namespace ascsim {

// The host compiler failed, and has said why.
struct CompilerFailure {
  int status;
};

class Compiler {
 public:
  explicit Compiler(CompileOptions options);

  // Preprocesses and rewrites every source. Returns all that the output depends on, as text, or
  // nothing if it links files whose contents are not known here.
  std::string Prepare();
  // Compiles what Prepare made, and links it if the options ask for that.
  void Build(const std::string& output);

 private:
  struct Unit {
    size_t input;
    std::filesystem::path rewritten;
  };

  Command Preprocessor(const CompileOptions::Input& source) const;
  Command StepFlags(CompileOptions::Language language) const;
  std::string OutputFor(const std::string& source, const std::string& output) const;
  void Link(const std::string& output) const;

  CompileOptions options_;
  std::filesystem::path host_compiler_;
  bool is_clang_;
  std::filesystem::path toolkit_;
  TemporaryDirectory scratch_;
  std::vector<Unit> units_;
};

// ASCSIM_CXX, or the first C++ compiler on PATH.
std::filesystem::path FindHostCompiler();

}  // namespace ascsim
