// A source's second compile, for the cube cores. See ascsim/abi/sides.h for how the sides meet.
//
// Its failure is no failure of the build: the source's vector kernels and host code still work, and
// the launch of a kernel that has cube cores reports it.
#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "driver/process.h"
#include "driver/rewrite/rewriter.h"

namespace ascsim {

struct HostCompiler;

class CubeUnit {
 public:
  // Its other files go beside `rewritten`.
  explicit CubeUnit(std::filesystem::path rewritten) : rewritten_(std::move(rewritten)) {}

  // Adds its headers to the file that `dependency_flags` name. Returns all that it depends on.
  std::string Prepare(Command preprocessor, const Command& dependency_flags,
                      RewriteOptions options);
  void Compile(Command compiler, bool is_clang);
  // The text that ends the vector side, once this one is compiled.
  std::string Definition() const;
  void WarnOfFailure(const std::string& source) const;
  // Adds this side to the vector side's object.
  void JoinInto(const std::filesystem::path& object, const HostCompiler& host) const;

 private:
  std::filesystem::path Beside(const char* extension) const;
  void Run(Command command);

  std::filesystem::path rewritten_;
  std::string errors_;  // Empty while all goes well.
};

}  // namespace ascsim
