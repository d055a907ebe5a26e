// The steps of an operator build that only run the host's tools.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "driver/process.h"

namespace ascsim::op {

namespace fs = std::filesystem;

// Compiles plain C++, with the toolkit's headers and without the device's macros.
void CompileHost(const fs::path& source, const fs::path& object, const Command& flags);
// The same, for a source that the build can do without. It prints nothing.
bool TryCompileHost(const fs::path& source, const fs::path& object, const Command& flags);

// Adds to the archive, if it exists.
void MakeArchive(const std::vector<fs::path>& objects, const fs::path& archive);

// Joins objects into one that shows only the `exported` symbols. Classes and inline functions of
// the same name can then differ from one such object to the next.
void Seal(const std::vector<fs::path>& objects, const std::vector<std::string>& exported,
          const fs::path& sealed);

void LinkLibrary(const std::vector<fs::path>& objects, const fs::path& library,
                 const std::string& soname);
// Prints nothing.
Transcript TryLinkLibrary(const std::vector<fs::path>& objects, const fs::path& library);

// Calls run(0) to run(count - 1) on up to `jobs` threads. After a failure it starts no more, and
// throws the first.
void RunInParallel(size_t count, unsigned jobs, const std::function<void(size_t)>& run);

}  // namespace ascsim::op
