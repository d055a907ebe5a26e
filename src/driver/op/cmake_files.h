// What an operator project's CMake files say, as CMake itself reads them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "driver/op/tools.h"

namespace ascsim::op {

// Stands for the output of a program that the CMake files would run.
inline constexpr const char* kUnknownOutput = "<output-of-execute_process>";

struct CMakeSettings {
  // The cache variables of the preset that the project's build.sh uses.
  std::map<std::string, std::string> preset;
  // The arguments of each call of add_ops_compile_options or npu_op_kernel_options, in order.
  std::vector<Command> kernel_options;
  // How many folders op_host/CMakeLists.txt lists with aux_source_directory.
  int listed_host_folders = 0;
  // In a repository: the arguments of each call that adds the operator, and that adds a kernel.
  std::vector<Command> modules{};
  std::vector<Command> kernel_sources{};
};

// Runs CMake with the stubs in share/op. Warns of what it cannot read.
CMakeSettings ReadCMakeFiles(const fs::path& project, bool in_repository);

}  // namespace ascsim::op
