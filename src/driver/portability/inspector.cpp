#include "driver/portability/inspector.h"

#include "driver/portability/device_code.h"
#include "support/files.h"

namespace ascsim {

Inspector::Inspector(const std::string& preprocessed, Command& compile, bool is_clang,
                     const std::filesystem::path& listing)
    : listing_(listing),
      outline_(std::async(std::launch::async, [&preprocessed] { return Outline(preprocessed); })) {
  if (!is_clang) {
    compile.push_back("-fdump-tree-ssa-lineno-asmname=" + listing.string());
    return;
  }
  Command command = compile;
  Append(command, {"-w", "-O0", "-gline-tables-only", "-fno-sanitize=all", "-S", "-emit-llvm",
                   "-Xclang", "-disable-llvm-passes", "-o", listing});
  clang_ = std::async(std::launch::async, RunQuietly, command);
}

std::vector<Refusal> Inspector::Finish() {
  const bool is_clang = clang_.valid();
  // g++ writes none for a source without code, and nor does a compiler cache.
  if ((is_clang && clang_.get().status != 0) || !exists(listing_)) return {};
  const Outline outline = outline_.get();
  return RefusalsIn((is_clang ? ReadLlvm : ReadGimple)(ReadFile(listing_), outline), outline);
}

}  // namespace ascsim
