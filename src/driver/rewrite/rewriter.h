// Turns preprocessed Ascend C into C++. See ascsim/abi/launch.h for what it turns into.
#pragma once

#include <string>
#include <string_view>

namespace ascsim {

struct RewriteOptions {
  bool auto_sync = true;
  bool dcache_flush = true;
};

// Throws SourceError.
std::string Rewrite(std::string_view preprocessed, const RewriteOptions& options);

}  // namespace ascsim
