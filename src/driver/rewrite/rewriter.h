// Turns preprocessed Ascend C into C++. See ascsim/abi/launch.h for what it turns into.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim {

struct RewriteOptions {
  bool auto_sync = true;
  bool dcache_flush = true;
  bool mixed_by_default = false;  // A kernel that names no type gets two vector cores a block.
  bool launchers = false;         // Define aclrtlaunch_<kernel> for each plain kernel.
  bool device_only = false;  // Empty the host functions that launch, as an operator build does.
  size_t workspace_from_end = 0;  // Which argument is the system workspace: 1 is the last, 0 none.
};

struct Launcher {
  std::string kernel;
  std::string declaration;  // Valid C, without a semicolon.
};

// Adds the launchers that it defines to `launchers`. Throws SourceError.
std::string Rewrite(std::string_view preprocessed, const RewriteOptions& options,
                    std::vector<Launcher>* launchers = nullptr);

}  // namespace ascsim
