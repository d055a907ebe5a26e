// Where ascsim's own files are. Everything is found relative to the running program, so an
// installed tree can be moved.
#pragma once

#include <filesystem>
#include <string>

namespace ascsim {

std::filesystem::path OwnExecutable();
// The private folder that stands in for the vendor's toolkit: include, lib64, bin, cmake, share.
std::filesystem::path ToolkitRoot();
// The user's own `opp` folder, where operators are installed. It outlives an upgrade.
std::filesystem::path OperatorRoot();
// The toolkit as projects see it: links to all of ToolkitRoot, except that `opp` is OperatorRoot.
std::filesystem::path UserToolkitRoot();
// Whether the folder is the toolkit of any copy of ascsim, rather than a real CANN.
bool IsSimulatedToolkit(const std::filesystem::path& root);

// POSIX shell lines that point a project's scripts at UserToolkitRoot.
std::string EnvironmentScript();
// A shell line that puts the folders at the front of a search path, unless they are there.
std::string PrependLine(const char* variable, const std::string& folders);

}  // namespace ascsim
