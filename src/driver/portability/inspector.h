#pragma once

#include <filesystem>
#include <future>
#include <string>
#include <vector>

#include "driver/portability/outline.h"
#include "driver/portability/refusal.h"
#include "driver/process.h"

namespace ascsim {

// Looks for refusals in one source's device code while that is being compiled.
class Inspector {
 public:
  // `compile` is the compiler's command, up to and including the rewritten source. g++ writes its
  // listing on the way, and the command gains a flag for that. clang needs a run of its own.
  Inspector(const std::string& preprocessed, Command& compile, bool is_clang,
            const std::filesystem::path& listing);

  // Call it once the command has succeeded.
  std::vector<Refusal> Finish();

 private:
  std::filesystem::path listing_;
  std::future<Outline> outline_;
  std::future<Transcript> clang_;
};

}  // namespace ascsim
