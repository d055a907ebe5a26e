// The aclrtlaunch_<kernel>.h files that hosts include to launch a library's kernels.
#pragma once

#include <filesystem>
#include <vector>

#include "driver/rewrite/rewriter.h"

namespace ascsim {

// Writes the headers beside `index`. Each includes that file, which changes whenever one of them
// does: a build tool cannot know their names in advance, but it can watch the index.
void WriteLaunchHeaders(const std::filesystem::path& index, const std::vector<Launcher>& launchers);

}  // namespace ascsim
